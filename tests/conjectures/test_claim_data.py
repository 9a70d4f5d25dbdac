"""A checkpoint is refused once the data of its claim have changed, even if no answer has."""

import os
import runpy
import shutil
import subprocess
import sys

import pytest

import symtrek as st
from symtrek.conjectures.sweeps import job

HEAD = """
import functools, json, os, subprocess, sys
from pathlib import Path
import symtrek as st
DATA = Path(__file__).with_name("data.txt")
"""
IN_THE_TEST = "@st.claim\ndef mine(graph): return str(graph) not in DATA.read_text()"
ON_LOADING = """
class Table: pass
TABLE = Table()
TABLE.text = DATA.read_text()
@st.claim
def mine(graph): return str(graph) not in TABLE.text
"""
CACHED = """
@functools.cache
def text(): return DATA.read_text()
@st.claim
def mine(graph): return str(graph) not in text()
"""


def sweep(claim, folder, **options):
    return st.sweep(claim, **{"vertices": 3, "workers": 1, **options}, checkpoint=folder / "job.json")


def falsify(claim, folder):
    return st.falsify(claim, vertices=2, cases=20, checkpoint=folder / "job.json")


def write(folder, source):
    (folder / "claims.py").write_text(HEAD + source)
    (folder / "data.txt").write_text("7")
    return f"{folder}/claims.py:mine"


@pytest.mark.parametrize("search", [sweep, falsify])
@pytest.mark.parametrize("source", [IN_THE_TEST, ON_LOADING, CACHED], ids=["test", "loading", "cached"])
def test_a_changed_file_is_named(tmp_path, search, source):
    claim = write(tmp_path, source)
    assert search(claim, tmp_path).cases == search(claim, tmp_path).cases
    (tmp_path / "data.txt").write_text("8")
    with pytest.raises(st.FileError, match=r"has changed in the file .*data\.txt"):
        search(claim, tmp_path)


def test_a_file_that_only_the_workers_read(tmp_path, monkeypatch):
    monkeypatch.setattr(job, "_GRAPH_TESTS_PER_TASK", 1)
    claim = write(tmp_path, IN_THE_TEST)
    sweep(claim, tmp_path, workers=2)
    (tmp_path / "data.txt").write_text("8")
    with pytest.raises(st.FileError, match=r"data\.txt"):
        sweep(claim, tmp_path)


def test_a_file_that_was_missing(tmp_path):
    claim = write(
        tmp_path,
        "@st.claim\ndef mine(graph):\n"
        "    try: return str(graph) not in DATA.with_name('more.txt').read_text()\n"
        "    except OSError: return True\n",
    )
    assert sweep(claim, tmp_path) == sweep(claim, tmp_path)
    (tmp_path / "more.txt").write_text("8")
    with pytest.raises(st.FileError, match=r"more\.txt"):
        sweep(claim, tmp_path)


def test_the_data_are_sought_beside_a_claim_that_has_moved(tmp_path):
    (tmp_path / "old").mkdir()
    first = sweep(write(tmp_path / "old", IN_THE_TEST), tmp_path / "old")
    new = shutil.copytree(tmp_path / "old", tmp_path / "new")
    (tmp_path / "old/data.txt").unlink()
    assert sweep(f"{new}/claims.py:mine", new) == first
    (new / "data.txt").write_text("8")
    with pytest.raises(st.FileError, match=r"data\.txt"):
        sweep(f"{new}/claims.py:mine", new)


@pytest.mark.parametrize(
    "loading",
    [
        "int(DATA.read_text())",
        "DATA.read_text()",
        "{'limits': {int(DATA.read_text()), 'a'}}",
        "[st.parse_graph(f'1 -> {DATA.read_text()}')]",
        "__import__('numpy').loadtxt(DATA)",
        "__import__('pandas').read_csv(DATA, header=None)",
    ],
)
def test_what_a_script_loaded_before_the_search(tmp_path, loading):
    source = (
        f"KNOWN = {loading}\ndef get(): return KNOWN\n@st.claim\ndef mine(graph): return get() is not None"
    )
    write(tmp_path, source)

    def run():
        return sweep(runpy.run_path(str(tmp_path / "claims.py"))["mine"], tmp_path)

    assert run() == run()
    (tmp_path / "data.txt").write_text("8")
    with pytest.raises(st.FileError, match="has changed in the value of KNOWN"):
        run()


def test_a_script_resumes_whatever_the_order_of_its_sets(tmp_path):
    write(
        tmp_path,
        "NAMES = set('abcdefgh')\n@st.claim\ndef mine(graph): return str(graph) not in NAMES\n"
        "st.sweep(mine, vertices=2, checkpoint=DATA.with_name('job.json'))",
    )
    for seed in "12":
        script = [sys.executable, tmp_path / "claims.py"]
        subprocess.run(script, env={**os.environ, "PYTHONHASHSEED": seed}, check=True)


def test_what_the_claim_itself_changes_is_no_data(tmp_path):
    source = """
MEMO, SEEN, CALLS = {}, [], 0
@st.claim
def mine(graph):
    global CALLS
    CALLS += 1
    SEEN.append(graph)
    MEMO[graph] = DATA.read_text()
    DATA.write_text(str(CALLS))
    return True
"""
    claim = st.find_claim(write(tmp_path, source))
    assert sweep(claim, tmp_path) == sweep(claim, tmp_path) == sweep(claim, tmp_path)

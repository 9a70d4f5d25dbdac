"""Checkpoints, worker processes and Dask, with real processes that are really killed."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest
from support import OWN_CONSOLE, press_ctrl_c, run_cli

from symtrek.cli import progress
from symtrek.conjectures.claim import claim
from symtrek.conjectures.sweeps import job, sweep
from symtrek.conjectures.workers import run_on_workers
from symtrek.errors import FileError, QueryError, Undecided

# Six tasks of one graph each. On the graphs with two or more edges a worker leaves its process id in the
# folder `held`, and waits there for as long as the file `gate` exists.
CLAIMS = """
import os, time
from pathlib import Path
from symtrek.conjectures.claim import claim
import beside

@claim(max_size=1, symmetry="sets", reads_labels=False)
def gated(graph, sides):
    while len(graph.edges) > 1 and Path({folder!r}, "gate").exists():
        Path({folder!r}, "held", str(os.getpid())).touch()
        time.sleep(0.02)
    return len(graph.edges) < beside.LIMIT or sides[0] != sides[1]
"""
RANGE = ["--order", "7", "--vertices", "3", "--size", "1"]
COMMAND = [sys.executable, "-m", "symtrek", "sweep"]


def until(condition):
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def started(*command, **options):
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", **options
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def gated(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/claims.py").write_text(CLAIMS.format(folder=str(tmp_path)), encoding="utf-8")
    (tmp_path / "mine/beside.py").write_text("LIMIT = 2\n")
    (tmp_path / "held").mkdir()
    (tmp_path / "gate").touch()
    return [*COMMAND, f"{tmp_path}/mine/claims.py:gated", *RANGE, "--json"]


def held(folder, count):
    until(lambda: len(os.listdir(folder / "held")) >= count)
    return [int(name) for name in os.listdir(folder / "held")]


def assert_whole(output):
    """Of the six DAGs on three vertices four have two or more edges; a third of the choices fail on those."""
    report = json.loads(output)
    assert (report["graphs"], report["cases"], report["counterexamples"]) == (6, 6 * 3**7, 4 * 3**6)
    return report


@pytest.mark.parametrize("ending", [press_ctrl_c, subprocess.Popen.kill])
def test_a_killed_sweep_leaves_no_worker_and_resumes(gated, tmp_path, ending):
    command = [*gated, "--workers", "2", "--checkpoint", str(tmp_path / "job.json")]
    with started(*command, **OWN_CONSOLE) as process:
        workers = held(tmp_path, 2)
        ending(process)
        assert process.communicate() == ("", "")
        until(lambda: not any(map(is_running, workers)))
    (tmp_path / "gate").unlink()
    assert_whole(subprocess.run(command, capture_output=True, encoding="utf-8").stdout)


def test_a_killed_worker_is_replaced(gated, tmp_path):
    with started(*gated, "--workers", "2") as process:
        psutil.Process(held(tmp_path, 2)[0]).kill()
        (tmp_path / "gate").unlink()
        assert_whole(process.communicate()[0])


def test_a_dask_cluster_needs_no_file_and_survives_a_killed_worker(gated, tmp_path):
    dask, address_file = [sys.executable, "-m", "dask"], tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", str(address_file)]
    worker = [*dask, "worker", *local, "--nthreads", "1", "--no-nanny", "--local-directory", str(tmp_path)]
    with (
        started(*dask, "scheduler", *local, "--port", "0", cwd=tmp_path),
        started(*worker, cwd=tmp_path) as victim,
        started(*worker, cwd=tmp_path),
    ):
        until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        with started(*gated, "--scheduler", json.loads(address_file.read_text())["address"]) as process:
            # On Windows the Python of a virtual environment starts the real one as its child.
            family = {victim.pid, *(child.pid for child in psutil.Process(victim.pid).children())}
            assert family & set(held(tmp_path, 2))
            victim.kill()
            (tmp_path / "gate").unlink()
            assert_whole(process.communicate()[0])


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    status, _, err = run_cli("sweep", "theorem-18", *RANGE, "--scheduler", "tcp://127.0.0.1:1")
    assert status == 2
    assert 'pip install ".[cluster]"' in err


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "script.py").write_text(
        "from symtrek.conjectures.claim import claim\n"
        "from symtrek.conjectures.sweeps import sweep\n"
        "print('started')\n"
        "def few(graph): return len(graph.edges) < 3\n"
        "mine = claim(lambda graph, sides: few(graph), symmetry='sets')\n"
        "print(sweep(mine, order=7, vertices=3, size=1, workers=2).counterexamples)\n"
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["started", str(3**7)], "")


def test_workers_give_the_report_of_one_process(monkeypatch):
    monkeypatch.setattr(job, "_MOST_GRAPHS_PER_TASK", 64)
    reports = [sweep("theorem-18", order=3, vertices=5, size=2, workers=workers) for workers in (1, 2)]
    assert reports[0] == reports[1]


def test_a_worker_is_a_direct_child_in_the_same_environment():
    """Killing a launcher that stands in between, as on Windows, could leave the worker behind."""
    questions = ["__import__('os').getppid()", "__import__('sys').prefix"]
    assert list(run_on_workers(eval, questions, 1)) == [os.getpid(), sys.prefix]


def test_what_goes_wrong_in_a_worker_is_reported():
    with pytest.raises(QueryError, match="ZeroDivisionError"):
        sweep(claim(lambda graph, sides: 1 / 0), order=7, vertices=3, size=1, workers=2)
    with pytest.raises(Undecided, match="a worker died 3 times"):
        sweep(claim(lambda graph, sides: os._exit(1)), order=7, vertices=3, size=1, workers=2)


@pytest.mark.parametrize("stop", [64, 256, 302])
def test_a_resumed_sweep_gives_the_same_report(tmp_path, monkeypatch, stop):
    monkeypatch.setattr(job, "_MOST_GRAPHS_PER_TASK", 64)
    options = {"order": 4, "vertices": 5, "size": 2, "workers": 1, "minimal": True}

    def interrupt(done, total):
        if done == stop:
            raise KeyboardInterrupt

    monkeypatch.setattr("symtrek.conjectures.sweeps.run._SECONDS_BETWEEN_SAVES", -1)
    with pytest.raises(KeyboardInterrupt):
        sweep("conjecture-42", **options, checkpoint=tmp_path / "job.json", progress=interrupt)
    seen = []
    resumed = sweep(
        "conjecture-42", **options, checkpoint=tmp_path / "job.json", progress=lambda *at: seen.append(at)
    )
    assert seen[0] == (stop, 302)
    assert resumed == sweep("conjecture-42", **options)


def small(checkpoint, claim="theorem-18", **changes):
    return sweep(claim, **{"order": 3, "vertices": 3, "size": 2, **changes}, checkpoint=checkpoint)


@pytest.mark.parametrize(
    "change",
    [{"claim": "theorem-32"}, {"order": 2}, {"vertices": 2}, {"size": 1}, {"exact": True}, {"seed": 1}],
    ids=str,
)
def test_the_checkpoint_of_another_job_is_refused_and_kept(tmp_path, change):
    path = tmp_path / "job.json"
    small(path)
    before = path.read_text()
    with pytest.raises(FileError, match=f"different job: its {next(iter(change))} is"):
        small(path, **change)
    assert path.read_text() == before


EDITABLE = """
from symtrek.conjectures.claim import claim
LIMITS = {"edges": 2}
class Rule:
    def __init__(self, slack): self.slack, self.itself = slack, self
    def holds(self, count): return count < LIMITS["edges"] + self.slack
RULE = Rule(0)
def small(graph): return RULE.holds(len(graph.edges))
@claim(max_size=1)
def mine(graph, sides):
    return small(graph) or sides[0] in {(1,), (2,)}
"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" or ", " and "),
        ("(2,)", "(3,)"),
        (": 2", ": 3"),
        ("count <", "count >"),
        ("(0)", "(1)"),
        ("=1", "=2"),
    ],
)
def test_an_edited_claim_is_a_different_job(tmp_path, old, new):
    file, path = tmp_path / "claims.py", tmp_path / "job.json"
    file.write_text(EDITABLE)
    first = small(path, f"{file}:mine")
    file.write_text("# a comment changes nothing\n" + EDITABLE)
    assert small(path, f"{file}:mine") == first
    file.write_text(EDITABLE.replace(old, new))
    with pytest.raises(FileError, match="the claim has changed"):
        small(path, f"{file}:mine")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-40], "damaged"),
        (lambda text: text.replace('"cases": 216', '"cases": 217'), "checksum"),
        (lambda text: text.replace('"version": 3', '"version": 99'), "version 99"),
        (lambda text: "[1, 2]", "not the checkpoint"),
    ],
)
def test_a_damaged_checkpoint_is_refused(tmp_path, damage, message):
    path = tmp_path / "job.json"
    small(path)
    path.write_text(damage(path.read_text()))
    with pytest.raises(FileError, match=message):
        small(path)


def test_a_checkpoint_that_cannot_be_written_is_known_before_the_work(tmp_path):
    with pytest.raises(FileError, match="cannot write"):
        small(tmp_path / "absent/job.json", progress=lambda *at: pytest.fail("the work began"))


def test_progress_shows_the_time_left_of_resumed_work(monkeypatch, capsys):
    clock = iter([0, 0, 10, 40])
    monkeypatch.setattr(progress.time, "monotonic", lambda: next(clock))
    with progress.progress_bar("graphs") as update:
        for done in (500, 550, 600):
            update(done, 1000)
    monkeypatch.undo()
    assert capsys.readouterr() == ("", "graphs: 60% (600 of 1,000), 0:02:40 left\n")


@pytest.mark.parametrize(
    ("reading", "file", "before", "after"),
    [
        ("import helper; limit = helper.LIMIT", "helper.py", "LIMIT = 9", "LIMIT = 8"),
        ("import afar; limit = afar.LIMIT", "elsewhere/afar.py", "LIMIT = 9", "LIMIT = 8"),
        ("limit = int(Path(__file__).with_name('data.txt').read_text())", "data.txt", "9", "6"),
    ],
)
def test_an_edited_helper_or_data_file_is_noticed(tmp_path, monkeypatch, reading, file, before, after):
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    (tmp_path / "claims.py").write_text(
        "import symtrek as st\nfrom pathlib import Path\n@st.claim(reads_labels=False)\n"
        f"def mine(graph, sides):\n    {reading}\n    return len(graph.edges) < limit\n"
    )
    job = {"checkpoint": tmp_path / "job.json", "claim": f"{tmp_path}/claims.py:mine", "workers": 1}
    (tmp_path / file).write_text(before)
    assert small(**job, vertices=4, size=1) == small(**job, vertices=4, size=1)
    (tmp_path / file).write_text(after)
    with pytest.raises(FileError, match="the claim has changed"):
        small(**job, vertices=4, size=1)


@pytest.mark.parametrize(("before", "after"), [(9, 3), (3, 9), (3, 2)])
def test_state_that_no_file_shows_is_noticed_by_the_sample(tmp_path, before, after):
    def test(graph, sides):
        return len(graph.edges) < test.limit

    test.limit = before
    small(tmp_path / "job.json", claim(test), size=1)
    test.limit = after
    with pytest.raises(FileError, match="now gives another answer"):
        small(tmp_path / "job.json", claim(test), size=1)


@pytest.mark.parametrize(
    ("setup", "complaint"),
    [
        ("import sys; sys.modules['symtrek'] = None", "no symtrek"),
        ("import symtrek; symtrek.__version__ = '0.0.1'", "symtrek 0.0.1"),
    ],
)
def test_a_dask_worker_that_differs_is_named(tmp_path, setup, complaint):
    address_file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    local += ["--scheduler-file", str(address_file)]
    dask = [sys.executable, "-c", f"{setup}; from dask.__main__ import main; main()"]
    with (
        started(*dask, "scheduler", *local, "--port", "0", cwd=tmp_path),
        started(*dask, "worker", *local, "--no-nanny", "--local-directory", str(tmp_path), cwd=tmp_path),
    ):
        until(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        for _ in range(2):  # the worker may join during the first sweep, and is there before the second
            status, _, err = run_cli("sweep", "theorem-18", *RANGE, "--scheduler", address)
            assert (status, err.count("\n")) == (2, 1) and complaint in err

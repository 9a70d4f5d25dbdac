"""Each notebook runs, and gives the text that it has stored."""

import os
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def shown(notebook):
    """Pictures are left out, since their layout depends on the machine's fonts."""
    return [
        "".join(output.get("text") or output["data"]["text/plain"] for output in cell.outputs)
        for cell in notebook.cells
        if cell.cell_type == "code"
    ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_runs_as_stored(path, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    stored = nbformat.read(path, as_version=4)
    fresh = NotebookClient(
        deepcopy(stored), timeout=600, resources={"metadata": {"path": tmp_path}}
    ).execute()
    assert all(shown(stored))
    assert shown(fresh) == shown(stored)

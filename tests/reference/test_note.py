"""proofs/corrections.tex and its generated polynomials."""

import re
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

PROOFS = Path(__file__).parents[2] / "proofs"


def test_the_stored_polynomials_are_current():
    generator = runpy.run_path(str(PROOFS / "polynomials.py"))
    stored = (PROOFS / "polynomials.tex").read_text(encoding="utf-8")
    assert stored == generator["source"](), "run python -m proofs.polynomials"
    used = set(re.findall(r"\\([A-Za-z]+)", (PROOFS / "corrections.tex").read_text(encoding="utf-8")))
    assert generator["values"]().keys() <= used


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_note_compiles_cleanly(tmp_path):
    for source in PROOFS.glob("*.tex"):
        shutil.copy(source, tmp_path)
    for _ in range(3):  # the later passes resolve the references
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "corrections.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
    log = (tmp_path / "corrections.log").read_text(errors="replace")
    assert re.findall(r".*(?:Overfull|undefined|multiply.defined|Missing character|Rerun to).*", log) == []

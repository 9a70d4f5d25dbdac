"""Runs every benchmark, and rewrites docs/performance.md."""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from symtrek.files import write_atomically

ROOT = Path(__file__).parents[1]

#: Each title, its module, and the options whose values that module takes.
SECTIONS = [
    ("Expansions", "expansions", []),
    ("Ideals and dimensions", "ideals", []),
    ("Identifiability", "identification", ["graphs"]),
    ("The test on data", "data", ["models", "data"]),
    ("Constraints", "constraints", ["networks"]),
    ("The criterion on large graphs", "large_graphs", ["networks"]),
    ("Sweeps", "sweeps", []),
    ("Falsifying and verifying", "searches", []),
    ("Text, LaTeX and SymPy", "rendering", []),
    ("Growth", "scaling", []),
    ("Start-up, memory and limits", "limits", []),
]

INTRODUCTION = """\
# Performance

Measured on {machine}. Ratios are taken within one run. On a shared machine the times themselves can vary \
twofold.

`python -m benchmarks [MODULE...]` rewrites this page, or those sections, on Linux. All of it takes about an
hour. Public inputs and some peers are not shipped here. What needs them is left out unless they are named:

| named by | what |
|---|---|
| `--networks FOLDER` | from the bnlearn repository: `adjmat_hepar2.csv` (rows are parents), \
`tetrad_andes.txt` and `bnlearn_munin.modelstring` |
| `--graphs FILE` | the 1,000 random graphs of NilsSturma/DegBoundedIdentifiability, as JSON |
| `--models FOLDER`, `--data FOLDER` | semopy's examples: `semopy_holzinger.lav` and `semopy_democracy.lav`; \
`holzinger.csv` and `democracy.csv` |
| the variable `SYMTREK_MACAULAY2` | a Macaulay2 that has the package MultigradedImplicitization |
| the variable `RSCRIPT` | an Rscript that has dagitty |
"""


def machine():
    cpuinfo = Path("/proc/cpuinfo").read_text().splitlines()
    processor = next(
        (line.split(":")[1].strip() for line in cpuinfo if "model name" in line), platform.machine()
    )
    libraries = ", ".join(f"{name} {version(name)}" for name in ("python-flint", "numpy", "ortools", "sympy"))
    return f"{os.cpu_count()} cores of {processor}, with Python {platform.python_version()}, {libraries}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "networks", "graphs", "models", "data":
        parser.add_argument(f"--{name}", help="public inputs, which docs/performance.md describes")
    parser.add_argument("modules", nargs="*", help="rewrite only the sections of these")
    options = parser.parse_args()
    measured = {}
    for title, module, inputs in SECTIONS:
        if options.modules and module not in options.modules:
            continue
        print(title, file=sys.stderr)
        paths = filter(None, (getattr(options, name) for name in inputs))
        command = [sys.executable, "-m", f"benchmarks.{module}", *paths]
        text = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout
        measured[title] = f"\n`python -m benchmarks.{module}`\n\n{text.strip()}\n"
    page = ROOT / "docs" / "performance.md"
    kept = dict(part.split("\n", 1) for part in page.read_text().split("\n## ")[1:]) | measured
    sections = (f"## {title}\n{kept[title]}" for title, _, _ in SECTIONS if title in kept)
    write_atomically(page, "\n".join([INTRODUCTION.format(machine=machine()), *sections]))


if __name__ == "__main__":
    main()

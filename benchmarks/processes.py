"""Running one piece of work in a process of its own, under a cap on memory."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

CAP = 4 * 10**9
SYMTREK = [sys.executable, "-m", "symtrek"]


class Run(NamedTuple):
    status: int
    seconds: float
    megabytes: float
    out: str  # the last of the output
    err: str


def run(command, folder=None):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))

    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        start = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=out, stderr=err, preexec_fn=limit
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        for stream in (out, err):
            stream.seek(max(stream.seek(0, os.SEEK_END) - 100_000, 0))
        texts = (stream.read().decode(errors="replace").strip() for stream in (out, err))
        return Run(process.returncode, seconds, usage.ru_maxrss / 1000, *texts)


def run_python(code, folder=None):
    root = str(Path(__file__).parents[1])
    return run([sys.executable, "-c", f"import sys; sys.path.append({root!r}); {code}"], folder)


def write_graphs(folder, shapes):
    """In another process, since a child's peak memory is never reported below its parent's."""
    writes = "; ".join(f"st.write_graph({shape}, '{name}.json')" for name, shape in shapes.items())
    if (done := run_python(f"from benchmarks.shapes import *; {writes}", folder)).status:
        raise RuntimeError(done.err)


def duration(seconds):
    return f"{seconds * 1000:.2g} ms" if seconds < 0.0995 else f"{seconds:.2f} s"

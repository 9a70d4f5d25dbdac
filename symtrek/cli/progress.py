"""Progress on standard error: a bar on a terminal, an occasional line in a log."""

from __future__ import annotations

import datetime
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_QUIET_SECONDS = 0.5  # work that ends sooner shows nothing
_LOG_SECONDS = 30.0
_BAR = 24


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields `update(done, total)`. The first call marks the start, so resumed work has the right time left.

    The bar is one line that leaves the terminal's modes alone, since Ctrl-C ends the process at once.
    """
    terminal = sys.stderr.isatty()
    start: tuple[float, int] | None = None
    due = time.monotonic() + (_QUIET_SECONDS if terminal else _LOG_SECONDS)
    width = 0

    def update(done: int, total: int) -> None:
        nonlocal start, due, width
        now = time.monotonic()
        start = start or (now, done)
        if now < due or done == start[1]:
            return
        due = now + (0.1 if terminal else _LOG_SECONDS)
        left = datetime.timedelta(seconds=round((now - start[0]) * (total - done) / (done - start[1])))
        status = f"{100 * done // total}% ({done:,} of {total:,}), {left} left"
        if terminal:
            line = f"{label} [{'#' * (_BAR * done // total):-<{_BAR}}] {status}".ljust(width)
            width = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
        else:
            print(f"{label}: {status}", file=sys.stderr, flush=True)

    try:
        yield update
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)

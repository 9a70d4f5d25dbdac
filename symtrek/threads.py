"""Keeping NumPy's matrix products on one core.

BLAS shares each product among all cores and waits for the slowest. Where there are thousands of products of
middling size, that gains little on an idle machine, and costs many times over if another program is running.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import numpy  # noqa: F401 (only a BLAS that is loaded can be found)
from threadpoolctl import ThreadpoolController


@contextmanager
def on_one_core() -> Iterator[None]:
    """Limit BLAS within a block or a function. Only the main thread does so, as all share the setting."""
    is_main = threading.current_thread() is threading.main_thread()
    with _libraries().limit(limits=1, user_api="blas") if is_main else nullcontext():
        yield


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()

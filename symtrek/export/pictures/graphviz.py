"""Calling the Graphviz that comes inside the pygraphviz wheel."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_TURN = threading.Lock()


@contextmanager
def new_graph(**attributes: Any) -> Iterator[Any]:
    """An `AGraph`, for one thread at a time since Graphviz has global state.

    Meanwhile standard error is closed off: the bundled fontconfig complains there about newer systems.
    """
    import pygraphviz

    with _TURN, open(os.devnull, "wb") as nowhere:
        stderr = os.dup(2)
        os.dup2(nowhere.fileno(), 2)
        try:
            yield pygraphviz.AGraph(**attributes)
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)

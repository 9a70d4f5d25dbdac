"""Noting which files a user's code opens, so that a checkpoint can tell when its data have changed."""

from __future__ import annotations

import functools
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from symtrek.evidence import IN_USER_CODE


@dataclass
class OpenedFiles:
    """Each path is as the code gave it, so it may be relative."""

    read: set[str] = field(default_factory=set)
    missing: set[str] = field(default_factory=set)  # it tried to read these, and they did not exist
    written: set[str] = field(default_factory=set)

    def add(self, more: OpenedFiles) -> None:
        self.read |= more.read
        self.missing |= more.missing
        self.written |= more.written


#: Where the files are being noted, if anywhere.
NOTED_IN: ContextVar[OpenedFiles | None] = ContextVar("opened files", default=None)


@contextmanager
def noting_files(opened: OpenedFiles) -> Iterator[OpenedFiles]:
    """Enter in `opened` every file that a user's code opens through Python within the block."""
    _listen()
    token = NOTED_IN.set(opened)
    try:
        yield opened
    finally:
        NOTED_IN.reset(token)


@functools.cache
def _listen() -> None:
    sys.addaudithook(_note)  # a hook cannot be removed, so there is only ever this one


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "open" or (opened := NOTED_IN.get()) is None or not IN_USER_CODE.get():
        return
    file, _, flags = arguments
    if isinstance(file, str | bytes | os.PathLike):  # and not the number of a file that is open already
        path = os.fsdecode(file)
        if flags & (os.O_WRONLY | os.O_RDWR):
            opened.written.add(path)
        else:
            (opened.read if os.path.exists(path) else opened.missing).add(path)

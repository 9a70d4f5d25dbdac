"""Reading and writing whole files."""

from __future__ import annotations

import errno
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from symtrek.errors import FileError, option

MAX_BYTES = 20_000_000
_BLOCK = 1 << 20

_SECONDS_TO_WAIT = 2.0
_SECONDS_BETWEEN_TRIES = 0.02
_IN_USE = (5, 32)  # Windows' codes for "access is denied" and "being used by another process"

FilePath = str | os.PathLike[str]


class FileInUse(FileError):
    """Windows does not replace a file that is open, as in a viewer, a virus scanner or OneDrive."""


def read_text(path: FilePath, *, max_bytes: int = MAX_BYTES) -> str:
    """The text of a UTF-8 file, with or without a BOM."""
    try:
        with open(path, "rb") as stream:
            return read_stream(stream, str(path), max_bytes=max_bytes)
    except OSError as error:
        # Windows calls a name with a character such as `>` or `*` an invalid argument.
        is_bad_name = error.errno == errno.EINVAL and not os.path.exists(path)
        reason = os.strerror(errno.ENOENT) if is_bad_name else error.strerror
        raise FileError(f"cannot read {path}: {reason}") from None


def read_stream(stream: BinaryIO, name: str, *, max_bytes: int = MAX_BYTES) -> str:
    data = bytearray()
    while len(data) <= max_bytes and (block := stream.read(_BLOCK)):  # `read(n)` reserves n bytes at once
        data += block
    if len(data) > max_bytes:
        limit = f"the limit of {max_bytes:,} bytes"
        raise FileError(f"{name} is larger than {limit}; raise it with {option('max_bytes')}")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{name}, line {line}: the text is not UTF-8; save the file as UTF-8") from None


def write_atomically(path: FilePath, content: str | bytes, *, wait: bool = True) -> None:
    """Replace the file in one step, so that a failure leaves what was there before."""
    with replacing(path, wait=wait) as stream:
        stream.write(content.encode() if isinstance(content, str) else content)


@contextmanager
def replacing(path: FilePath, *, wait: bool = True) -> Iterator[BinaryIO]:
    """A stream whose content replaces the file in one step, if the block ends without an error.

    With `wait`, a program that has the file open is given a moment to close it.
    """
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            with open(path, "wb") as stream:
                yield stream
            return
        target = Path(path).resolve()
        if target.exists() and not os.access(target, os.W_OK):  # a replacement would get round this
            raise FileError(f"cannot write {path}: the file is read-only")
        scratch = target.with_name(f".symtrek-{os.urandom(8).hex()}.tmp")  # one for each thread that writes
        try:
            with open(scratch, "xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if os.name == "posix" and target.exists():
                shutil.copymode(target, scratch)
            deadline = time.monotonic() + (_SECONDS_TO_WAIT if wait else 0)
            while not _try_to_replace(scratch, target):
                if time.monotonic() >= deadline:
                    raise FileInUse(f"cannot write {path}: another program has it open")
                time.sleep(_SECONDS_BETWEEN_TRIES)
        finally:
            with suppress(OSError):
                scratch.unlink()
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror}") from None


def _try_to_replace(scratch: Path, target: Path) -> bool:
    """Replace the target, or return False if one of the two files is in use."""
    try:
        scratch.replace(target)
    except PermissionError as error:
        if getattr(error, "winerror", None) not in _IN_USE:
            raise
        return False
    return True

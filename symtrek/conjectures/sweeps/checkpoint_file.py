"""What the checkpoints of all searches share: a format, a version, a checksum, a job and data."""

from __future__ import annotations

import hashlib
import json
import os
import warnings
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from symtrek.conjectures.opened_files import noting_files
from symtrek.conjectures.sweeps.claim_data import ClaimData
from symtrek.errors import FileError, SymtrekWarning
from symtrek.files import FileInUse, FilePath, read_text, write_atomically

_MAX_BYTES = 1_000_000_000
_ADVICE = "name another file, or delete it to start again"


@dataclass
class CheckpointFile:
    path: FilePath
    format: str
    version: int
    search: str  # what kind of search it belongs to, such as "a sweep"
    job: dict[str, Any]  # what must be the same for a search to resume from it
    data: ClaimData | None  # None if the claim's answers are known without them
    _is_first_save: bool = field(default=True, init=False)
    _is_failing: bool = field(default=False, init=False)

    def noting_data(self) -> AbstractContextManager[object]:
        """The block in which the search runs, so that each save knows which files the claim has read."""
        return noting_files(self.data.opened) if self.data else nullcontext()

    def write(self, tally: dict[str, Any]) -> None:
        """Save the tally. A failure is only a warning, so that the search keeps its work and its result.

        The first save comes before the work, and raises unless the file is merely in use.
        """
        stored = {"format": self.format, "version": self.version, "job": self.job, "tally": tally}
        if self.data:
            stored["data"] = self.data.to_json()
        text = json.dumps({**stored, "checksum": _checksum(stored)}) + "\n"
        try:
            write_atomically(self.path, text, wait=not self._is_failing)
        except FileError as error:
            if self._is_first_save and not isinstance(error, FileInUse):
                raise
            if not self._is_failing:
                note = f"{error}; the result is not affected, but the checkpoint lags until a save succeeds"
                warnings.warn(note, SymtrekWarning, stacklevel=2)
            self._is_failing = True
        else:
            self._is_failing = False
        self._is_first_save = False

    def read(self) -> dict[str, Any] | None:
        """Its "version", "job" and "tally", or None if the file is absent or empty."""
        text = read_text(self.path, max_bytes=_MAX_BYTES) if os.path.exists(self.path) else ""
        if not text.strip():
            return None
        try:
            stored = json.loads(text)
        except (ValueError, RecursionError):
            raise FileError(
                f"{self.path} is damaged, or is no checkpoint: it is not JSON; {_ADVICE}"
            ) from None
        if not isinstance(stored, dict) or stored.get("format") != self.format:
            raise FileError(f"{self.path} is not the checkpoint of {self.search}; name another file")
        if stored.get("version") not in range(1, self.version + 1):
            raise FileError(
                f"{self.path} has checkpoint version {stored.get('version')!r:.20}, "
                f"and this symtrek reads versions up to {self.version}; {_ADVICE}"
            )
        if stored.pop("checksum", None) != _checksum(stored):
            raise FileError(f"{self.path} is damaged: its checksum does not match; {_ADVICE}")
        return stored

    def check_same_job(self, stored: dict[str, Any]) -> None:
        """Refuse what `read` gave, unless it is for the same range, claim and data."""
        theirs = stored["job"]
        for name, ours in self.job.items():
            if theirs[name] == ours:
                continue
            if name == "sources":
                edited = min(place for place, _ in ours.items() ^ theirs[name].items())
                raise self.changed(f"in {edited}")
            if name in ("digest", "labellings"):
                raise self.changed("in its options or its truth table")
            raise self._different_job(f"its {name} is {theirs[name]}, not {ours}")
        if self.data and "data" in stored and (change := self.data.find_change(stored["data"])):
            raise self.changed(f"in {change}")

    def changed(self, where: str) -> FileError:
        return self._different_job(f"the claim has changed {where}")

    def _different_job(self, why: str) -> FileError:
        return FileError(f"{self.path} is the checkpoint of a different job: {why}; {_ADVICE}")


def _checksum(stored: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(stored, sort_keys=True).encode()).hexdigest()

import os
import stat
import time
from contextlib import ExitStack

import pytest
from support import ON_WINDOWS, held_open

from symtrek import files
from symtrek.errors import FileError
from symtrek.files import read_text, write_atomically


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file.txt"


def test_the_size_limit_is_exact_and_can_be_raised_at_will(path):
    path.write_text("12345")
    assert read_text(path, max_bytes=5) == read_text(path, max_bytes=10**30) == "12345"
    with pytest.raises(FileError, match=r"limit of 4 bytes.*max_bytes"):
        read_text(path, max_bytes=4)


@pytest.mark.parametrize(
    ("data", "line"), [("a\né".encode("cp1252"), 2), (b"\xef\xbb\xbfa\n\n\xe9", 3), ("a".encode("utf-16"), 1)]
)
def test_another_encoding_is_refused_with_its_line(path, data, line):
    path.write_bytes(data)
    with pytest.raises(FileError, match=f"line {line}: the text is not UTF-8"):
        read_text(path)


def test_a_folder_is_neither_read_nor_written(tmp_path):
    with pytest.raises(FileError, match="cannot read"):
        read_text(tmp_path)
    with pytest.raises(FileError, match="cannot write"):
        write_atomically(tmp_path, "x")


@pytest.mark.skipif(ON_WINDOWS, reason="Windows has no modes, and lets few users make a link")
def test_writing_keeps_the_mode_and_follows_a_link(path):
    path.write_text("old")
    path.chmod(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    write_atomically(link, "né")
    assert (read_text(path), stat.S_IMODE(path.stat().st_mode), link.is_symlink()) == ("né", 0o600, True)


def test_writing_waits_for_a_program_that_has_the_file_open(path, monkeypatch):
    path.write_text("old")
    with ExitStack() as scanner:
        scanner.enter_context(held_open(path))
        monkeypatch.setattr(time, "sleep", lambda seconds: scanner.close())
        write_atomically(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["new"]


def test_a_file_that_stays_open_is_kept_and_the_cause_is_named(path, monkeypatch):
    monkeypatch.setattr(files, "_SECONDS_TO_WAIT", 0.05)
    path.write_text("old")
    with held_open(path), pytest.raises(FileError, match="another program has it open"):
        write_atomically(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_read_only_file_is_kept(path, monkeypatch):
    path.write_text("old")
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # a mode would not stop the superuser
    with pytest.raises(FileError, match="read-only"):
        write_atomically(path, "new")
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_failed_write_leaves_what_was_there(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FileError, match="No space"):
        write_atomically(path, "new")
    assert [(file.name, file.read_text()) for file in path.parent.iterdir()] == [("file.txt", "old")]

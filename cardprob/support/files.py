"""Opening text files as people really save them, and writing files safely."""

import codecs
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4

from .errors import BadType, BadValue, CardprobError

FilePath = str | os.PathLike[str]
SNIFFED = 2**16


class FileProblem(CardprobError, OSError, ValueError):
    """A file cannot be read or written."""


class FileMissing(FileProblem, FileNotFoundError):
    """A file or its folder does not exist."""


@contextmanager
def file_errors(verb: str, path: Any) -> Iterator[None]:
    if not isinstance(path, str | os.PathLike):
        raise BadType(f"Expected a file's path, not {path!r}.")
    try:
        yield
    except OSError as error:
        if isinstance(error, CardprobError):
            raise
        kind = FileMissing if isinstance(error, FileNotFoundError) else FileProblem
        raise kind(f"Cannot {verb} {os.fspath(path)}: {error.strerror or error}.") from None


def open_text(path: FilePath) -> TextIO:
    """UTF-8, UTF-16 or Windows text, with any line endings, and without its byte order mark."""
    with file_errors("read", path):
        binary: Any = open(path, "rb", buffering=SNIFFED)  # noqa: SIM115
        start = binary.peek(SNIFFED)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
        binary.close()
        raise BadValue(f"{os.fspath(path)} is a workbook or an archive. Save it as CSV or plain text.")
    return io.TextIOWrapper(binary, _encoding(start), errors="replace")


def read_text(path: FilePath) -> str:
    with open_text(path) as file:
        return file.read()


def check_folder(path: FilePath) -> None:
    """Refuse a file whose folder does not exist."""
    with file_errors("write", path):
        Path(path).parent.stat()


def write_file(path: FilePath, content: str | bytes) -> None:
    """Write all of it or nothing: a failure leaves any earlier file as it was."""
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    with file_errors("write", path):
        if Path(path).exists() and not Path(path).is_file():  # a device or a pipe cannot be replaced
            Path(path).write_bytes(data)
            return
        target = Path(path).resolve()
        draft = target.with_name(f".{uuid4().hex}.tmp")
        try:
            with open(draft, "xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            os.replace(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def _encoding(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-be" if start[0] == 0 else "utf-16-le"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"


@contextmanager
def at_line(source: Any, number: int) -> Iterator[None]:
    """Put the place in front of any complaint about the input."""
    try:
        yield
    except CardprobError as error:
        error.args = (f"{source}, line {number}: {error}",)
        raise

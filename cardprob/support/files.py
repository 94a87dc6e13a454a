"""Opening text files as people really save them, and writing files safely."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4

from .errors import BadType, BadValue, CardprobError

FilePath = str | os.PathLike[str]
# With more to choose from, short files are misread.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
PADDING = b"\0\x1a"  # with which old programs end a file
OPENING = 2**16  # the bytes by which a streamed file's encoding is known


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


def _encoding(data: bytes, path: FilePath) -> str:
    import chardet

    sample = data.rstrip(PADDING).replace(b"\x1b", b" ")  # padding and a terminal's colours look binary
    found = chardet.detect(sample, include_encodings=ENCODINGS, max_bytes=len(data) + 1)
    if found["encoding"] is None:
        raise BadValue(
            f"{os.fspath(path)} is not UTF-8, UTF-16 or Windows text. "
            "Save it as UTF-8, or as CSV if it is a workbook."
        )
    return found["encoding"].replace("ascii", "utf-8")  # a suit's sign may come later in a stream


def open_text(path: FilePath) -> TextIO:
    """As `read_text`, for a file too long to hold."""
    with file_errors("read", path), ExitStack() as on_failure:
        binary: Any = on_failure.enter_context(open(path, "rb", buffering=OPENING))
        opening = binary.peek(OPENING)
        if len(opening) >= OPENING:  # cut at a space or a line's end, and so between two characters
            end = max(map(opening.rfind, b" ,\r\n"))
            opening = opening[: end + end % 2] if end > 0 else opening
        text = io.TextIOWrapper(binary, _encoding(opening, path), errors="replace")
        on_failure.pop_all()
    return text


def read_text(path: FilePath) -> str:
    """UTF-8, UTF-16 or Windows text, without its byte order mark, and with every line ending as \\n."""
    with file_errors("read", path):
        data = Path(path).read_bytes()
    return io.TextIOWrapper(io.BytesIO(data), _encoding(data, path), errors="replace").read()


def check_folder(path: FilePath) -> None:
    """Refuse a file whose folder does not exist."""
    with file_errors("write", path):
        Path(path).parent.stat()


def write_file(path: FilePath, content: str | bytes) -> None:
    """Write all of it or nothing: a failure leaves any earlier file as it was."""
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    with file_errors("write", path):
        if (descriptor := _descriptor(Path(path))) is not None:
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(data)
            return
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


def _descriptor(path: Path) -> int | None:
    """The open stream that a path such as /dev/stdout names. The file behind it must not be replaced."""
    if path.name.isdecimal() and path.parent.resolve() == Path("/dev/fd").resolve():
        return int(path.name)
    return _descriptor(path.parent / path.readlink()) if path.is_symlink() and path.exists() else None

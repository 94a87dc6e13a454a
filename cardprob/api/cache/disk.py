"""The disk cache of results. Whatever goes wrong with it costs a warning and a fresh solve, no more."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import diskcache
import platformdirs

from cardprob.results.result import Result
from cardprob.results.saved.loading import loads
from cardprob.support.errors import BadType, OutOfTime, warn
from cardprob.support.files import file_errors

from .reads import Reads, still_hold

SIZE_LIMIT = 2**29


class _PlainDisk(diskcache.Disk):
    """Holds strings, in the database only. diskcache's own would unpickle, and follow a row to any file."""

    def put(self, key: str) -> tuple[str, bool]:
        return key, True

    def get(self, key: Any, raw: bool) -> Any:
        return key

    def store(self, value: str, read: bool, key: Any = None) -> tuple[int, int, None, str]:
        return 0, diskcache.core.MODE_RAW, None, value

    def fetch(self, mode: int, filename: Any, value: Any, read: bool) -> str:
        if mode != diskcache.core.MODE_RAW or not isinstance(value, str):
            raise ValueError("an entry is not plain text")
        return value

    def remove(self, file_path: Any) -> None:
        pass


def folder() -> Path:
    return Path(os.environ.get("CARDPROB_CACHE_DIR") or platformdirs.user_cache_dir("cardprob")).expanduser()


def _open() -> Any:
    if _files():  # diskcache's constructor would wait a whole minute for a lock, so try for one first
        with closing(sqlite3.connect(folder() / diskcache.core.DBNAME, timeout=1)) as database:
            database.execute("BEGIN IMMEDIATE")
    return diskcache.Cache(str(folder()), timeout=1, disk=_PlainDisk, size_limit=SIZE_LIMIT)


def _files() -> list[Path]:
    return [
        file for end in ("", "-wal", "-shm") if (file := folder() / f"{diskcache.core.DBNAME}{end}").exists()
    ]


@contextmanager
def _forgiven() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        warn(f"The cache in {folder()} could not be used: {str(error) or type(error).__name__}.")
        if type(error) is sqlite3.DatabaseError:  # damaged, rather than busy or read-only
            with suppress(OSError):
                clear()


def _seal(key: str, text: str) -> str:
    """diskcache has no checksums. This one covers the key too, so that no entry can answer for another."""
    return hashlib.sha256(f"{key}\n{text}".encode()).hexdigest() + text


def fetch(key: str) -> Result | None:
    with _forgiven(), _open() as store:
        sealed = store.get(key)
        if sealed is None:
            return None
        if sealed != _seal(key, sealed[64:]):
            raise ValueError("an entry is damaged")
        reads, _, text = sealed[64:].partition("\n")
        return loads(text, "An entry") if still_hold(json.loads(reads)) else None
    return None


def keep(key: str, result: Result, reads: Reads) -> None:
    """The entry answers only while the files that were read stay as they were."""
    # An outcome that would not come back as itself, such as an enum's member, just goes uncached.
    # So does a result whose fractions there is no time left to reduce.
    with _forgiven(), suppress(BadType, OutOfTime), _open() as store:
        store.set(key, _seal(key, f"{json.dumps(reads)}\n{result.saved_text(with_members=False)}"))


def info() -> str:
    entries = 0
    with _forgiven():
        if _files():
            with _open() as store:
                entries = len(store)
    size = 0
    with suppress(OSError):
        size = sum(file.stat().st_size for file in _files())
    return f"folder: {folder()}\nentries: {entries}\nsize: {size / 1e6:.2f} MB"


def clear() -> None:
    """Removes the cache's own files, damaged or not, and nothing else in the folder."""
    with file_errors("clear", folder()):
        for file in _files():
            file.unlink(missing_ok=True)

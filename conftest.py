"""For the tests and the doctests alike."""

import os
import sys

import pytest

os.environ.setdefault("MPLBACKEND", "agg")


def stay_on_this_machine(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(address := arguments[1], tuple):
        assert address[0] in ("127.0.0.1", "::1", "localhost"), f"A test aims a socket at {address}."


sys.addaudithook(stay_on_this_machine)


@pytest.fixture(autouse=True)
def cache_folder(tmp_path, monkeypatch):
    """Each test starts with an empty cache, and none touches the user's."""
    monkeypatch.setenv("CARDPROB_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"

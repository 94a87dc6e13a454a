import pytest

import cardprob as cp
from cardprob.support.files import OPENING, open_text, read_text

TEXTS = ["payout,count\n−1,50000\n1,50000\n", "4 Imp ☆\n", "A♥ K♠\n", "3 Dúnedain\n", "×2,15\n½,7\n"]


def streamed(path):
    with open_text(path) as file:
        return file.read()


@pytest.fixture(params=[read_text, streamed])
def read(request, tmp_path):
    def read(data):
        (tmp_path / "file").write_bytes(data)
        return request.param(tmp_path / "file")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", TEXTS)
def test_unicode(read, text, encoding):
    assert read(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_text_without_a_mark(read, encoding):
    assert read("3 Dúnedain\n4 Opt\n".encode(encoding)) == "3 Dúnedain\n4 Opt\n"


@pytest.mark.parametrize("text", ["", "4 Opt\n\x1a", "4 Opt\n\0\0\0", "\x1b[32m4 Opt\x1b[0m"])
def test_padding_and_colours_are_text(read, text):
    assert read(text.encode()) == text


@pytest.mark.parametrize("before", [OPENING - 2, OPENING - 1, 4 * OPENING])
def test_a_sign_at_the_end_of_the_opening_or_after_it(read, before):
    text = ("Ah Kd\n" * OPENING)[:before] + "♥\n"
    assert read(text.encode()) == text


def test_a_workbook_is_refused(read):
    with pytest.raises(cp.CardprobError, match="as CSV"):
        read(b"PK\3\4" + bytes(range(256)))

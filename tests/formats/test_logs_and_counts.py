import random
from collections import Counter

import pytest

import cardprob as cp
from cardprob.formats.counts.reading import read_counts

RACE = cp.Race(cp.Deck.standard().by("rank"), {"C": cp.seq("9T"), "D": cp.seq("TJ")})
DEALS = [random.Random(seed).sample(list(cp.Deck.standard()), 52) for seed in range(40)]
PLAYED = Counter(map(RACE.play, DEALS))
CARDS = {
    "ranks": lambda card: card.rank,
    "lower case": lambda card: card.rank.lower(),
    "tens": lambda card: card.rank.replace("T", "10"),
    "suits": str,
    "upper case with tens": lambda card: card.upper().replace("T", "10"),
    "signs": lambda card: card.rank + "♣♦♥♠"["cdhs".index(card.suit)],
}


def log(spell=CARDS["ranks"], between=""):
    return [between.join(map(spell, deal)) for deal in DEALS]


def saved(tmp_path, lines, encoding="utf-8", newline="\n"):
    file = tmp_path / "file.txt"
    file.write_bytes(newline.join(lines).encode(encoding))
    return file


@pytest.mark.parametrize("between", ["", " ", ",", ", ", ";", "\t"])
@pytest.mark.parametrize("cards", CARDS)
def test_spellings_of_a_log(tmp_path, cards, between):
    assert cp.replay(RACE, saved(tmp_path, log(CARDS[cards], between))) == PLAYED


@pytest.mark.parametrize("newline", ["\r\n", "\r", "\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_of_a_log(tmp_path, encoding, newline):
    assert cp.replay(RACE, saved(tmp_path, ["Mélanges", *log(), ""], encoding, newline)) == PLAYED


@pytest.mark.parametrize(
    "header",
    [
        "deal",
        "data",
        "SHUFFLE",
        "# seed 1",
        ",".join(f"card{i}" for i in range(52)),
        ",".join(map(str, range(52))),
    ],
)
def test_headers(tmp_path, header):
    assert cp.replay(RACE, saved(tmp_path, [header, *log(between=",")])) == PLAYED


@pytest.mark.parametrize("header", ["round,c1,c2,c3", "Game No.,first,second,third", ",0,1,2"])
def test_deal_numbers_are_not_cards(header):
    assert cp.replay("dealer", [header, "1,10,10,10", "2,10,10,10"]) == {"bust": 2}


@pytest.mark.parametrize("line", ["A K Q J T", "HA HK HQ HJ HT", "ahkhqhjh1h"])
def test_a_damaged_first_deal_is_no_header(line):
    with pytest.raises(ValueError, match="line 1"):
        cp.replay("poker", [line, "Ah Kh Qh Jh Th # royal"])


def test_a_column_of_deal_numbers(tmp_path):
    assert (
        cp.replay(RACE, saved(tmp_path, ["id,cards", *(f"{i},{line}" for i, line in enumerate(log()))]))
        == PLAYED
    )


@pytest.mark.parametrize("at", [0, 25])
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("23456789TJQKA" * 3 + "23456789TJQKK", "'K' is taken 5 times"),
        (" ".join([*DEALS[0][:51], DEALS[0][0]]), f"'{DEALS[0][0]}' is taken twice"),
        ("23456789TJQKA" * 3 + "23456789XJQKA", "Unknown label 'X'"),
        ("2468", "stops after 4 cards"),
    ],
)
def test_a_bad_deal_is_refused_by_its_line(tmp_path, at, line, message):
    lines = log(str, " ") if " " in line else log()
    with pytest.raises(ValueError, match=f"line {at + 1}: .*{message}"):
        cp.replay(RACE, saved(tmp_path, [*lines[:at], line, *lines[at:]]))


@pytest.mark.parametrize("name", ["poker", "blackjack"])
def test_real_cards_in_other_games(tmp_path, name):
    assert cp.replay(name, saved(tmp_path, log(str, " "))) == Counter(map(cp.problem(name).play, DEALS))


@pytest.mark.parametrize(
    "text",
    [
        '{"C": 1529, "D": 1578}',
        '[["C", 1529], ["D", 1578.0]]',
        "C,1529\nD,1578",
        'My run\n\noutcome,count\nc,"1,529"\nd,"1,578"\nTotal,"3,107"\n,\n',
        "sep=;\nWinner;Count;\nC;1 529;\nD;1578,00;",
        "outcome\tcount\tshare\nC\t1529\t0.49\nD\t1578\t0.51",
        ",outcome,count\n0,C,1529\n1,D,1578",
        "C: 1529\nD: 1578",
        "C 1529\nD 1578",
        "C,D\n1529,1578",
        "C: 1,529\nD: 1,578",
        "C 1 529\nD 1,578",
        "   1529 C\n   1578 D",
        "outcome  count  share\n-------  -----  -----\nC        1,529   0.49\nD        1,578   0.51",
        '[{"count": 1529, "outcome": "C"}, {"outcome": "D", "count": 1578}]',
        '{"seed": 4, "trials": 3107, "C": 1529, "D": 1578}',
    ],
)
def test_counts_as_people_save_them(tmp_path, text):
    assert read_counts(saved(tmp_path, [text], "utf-8-sig"), ["C", "D"]) == {"C": 1529, "D": 1578}


@pytest.mark.parametrize(
    "text", ['"(12, 3)",5\nTRUE,6\n17.0,7', "(12,3),5\ntrue,6\n17,7", "[[[12,3],5],[true,6],[17,7]]"]
)
def test_counts_match_printed_forms(tmp_path, text):
    assert read_counts(saved(tmp_path, [text]), [(12, 3), True, 17]) == {(12, 3): 5, True: 6, 17: 7}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("C,152.981", "line 1: '152.981' is not a count"),
        ("C,1\nD,1.53E+05", "line 2: .* has been rounded"),
        ("C,many\nD,1", "line 1: 'many' is not a count"),
        ("C,153,158\nD,158,160", "head the right one 'count'"),
        ("outcome,expected,simulated\nC,153,400", "head the right one 'count'"),
        ("C,-1", "not a count"),
        ("C,1\nc,2", "listed twice"),
        ("C,1\nD,2\ntotal,4", "not the sum"),
        ('{"C": 1,', "not valid JSON"),
        ("", "holds no counts"),
    ],
)
def test_counts_that_are_refused(tmp_path, text, message):
    with pytest.raises(cp.CardprobError, match=message):
        read_counts(saved(tmp_path, [text]), ["C", "D"])


def test_the_command_lines_verdicts(cli, tmp_path):
    def verify(text, *options):
        return cli("verify", "race", "--counts", saved(tmp_path, [text]), *options)[0]

    assert verify(cli("simulate", "race", "--trials", "1e6", "--seed", 1, "--format", "json")[1]) == 0
    assert verify("C,470\nD,484", "--trials", "3e6") == 0
    assert verify("none,1000000") == 1
    assert verify("none,lots") == 2
    assert verify("none,100") == 3
    assert cli("verify", "race", "--shuffles", saved(tmp_path, log()))[0] == 3
    assert "Cannot read" in cli("verify", "race", "--shuffles", tmp_path / "missing")[2]

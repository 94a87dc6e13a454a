"""Logs with ids, with headers of digits, with the suit first, and in PBN."""

import random
from collections import Counter

import pandas as pd
import pytest

import cardprob as cp

DIGITS = cp.Game(cp.Deck(dict.fromkeys(range(10), 4)), (), lambda s, c: cp.End((*s, c)) if s else (c,))
PAIRS = [tuple(random.Random(seed).sample(range(10), 2)) for seed in range(300)]
FRAME = pd.DataFrame(PAIRS, columns=["c1", "c2"])


def rows(header, row, start=1):
    return "\n".join([header, *(row.format(i, a, b) for i, (a, b) in enumerate(PAIRS, start))])


LOGS = {
    "index": FRAME.to_csv(),
    "no index": FRAME.to_csv(index=False),
    "numbered columns": pd.DataFrame(PAIRS).to_csv(),
    "shuffled index": FRAME.sample(frac=1, random_state=1).to_csv(),
    "index and id": rows(",deal_id,c1,c2", "{0},10{0},{1},{2}"),
    "cards headed deal": rows("id,deal,draw", "{},{},{}"),
    "printed": FRAME.to_string(),
    "printed with numbered columns": pd.DataFrame(PAIRS).to_string(),
    "write.csv": rows('"","V1","V2"', '"{}",{},{}'),
    "write.table": rows('"V1" "V2"', '"{}" {} {}', start=5),
    "any name": rows("Runde;erste;zweite", "{};{};{}", start=1001),
    "named deals": rows("gameId,first,second", "g-{},{},{}"),
    "no header": rows("", "{} {} {}"),
    "cards only": rows("first,second", "{1},{2}"),
}


@pytest.mark.parametrize("log", LOGS)
def test_ids_among_digits(log):
    assert cp.replay(DIGITS, LOGS[log].splitlines()) == Counter(PAIRS)


def test_a_dataframe_of_deals():
    assert cp.replay(DIGITS, FRAME) == cp.replay(DIGITS, pd.DataFrame(PAIRS)) == Counter(PAIRS)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["0,1", "7,8", "9,9"], "line 1: This may be a header"),
        (["run,c1,c2", "5,7,8", "6,9,9"], "line 1: The first column could"),
        (["run,c1,c2", "4821,7,8", "1937,9,9"], "line 1: The first column could"),
        (["1,7,8", "2,9,9", "3,4,4"], "line 1: The first column could"),
        (["c2,c1", "7,8"], "line 1: c2 comes before c1"),
        (["c1,deal_id,c2", "7,1001,8"], "line 1: .* seems to hold ids"),
        (["id,c1,c2", "1001,#N/A,8", "1002,9,9"], "line 2"),
        (["c1,c2", "7,8", "#DIV/0!,8"], "line 3"),
        (["7 8", "1" * 20_000_000], "line 2: This line is past the limit"),
    ],
)
def test_two_readings_are_refused(lines, message):
    with pytest.raises(cp.CardprobError, match=message):
        cp.replay(DIGITS, lines)


def test_a_header_settles_it():
    assert cp.replay(DIGITS, ["card1,card2", "0,1", "1,8", "2,9"]) == {(0, 1): 1, (1, 8): 1, (2, 9): 1}
    assert cp.replay(DIGITS, ["id,card1,card2", "5,7,8", "6,9,9"]) == {(7, 8): 1, (9, 9): 1}


HANDS = [random.Random(seed).sample(list(cp.Deck.standard()), 5) for seed in range(200)]


@pytest.mark.parametrize("header", ["", "c1,c2,c3,c4,c5", "My deals"])
@pytest.mark.parametrize("between", ["", " ", ","])
@pytest.mark.parametrize("suits", ["CDHS", "cdhs", "♣♦♥♠"])
@pytest.mark.parametrize("ten", ["T", "10"])
def test_suit_first(header, between, suits, ten):
    def spell(card):
        return suits["cdhs".index(card.suit)] + card.rank.replace("T", ten)

    lines = [header, *(between.join(map(spell, hand)) for hand in HANDS)]
    assert cp.replay("poker", lines) == Counter(map(cp.problem("poker").play, HANDS))


def test_suit_first_changes_nothing_else():
    tosses = cp.Game(cp.Deck({"H": 1, "T": 1}), (), lambda s, c: cp.End(c), replace=True)
    assert cp.replay(tosses, ["HT", "HT"]) == {"H": 2}
    assert cp.replay("poker", ["c2,c3,c4,c5,c6", "AhKhQhJhTh"]) == {"royal flush": 1}
    assert cp.replay("poker", ["C2 C3 C4 C5 C6", "HA HK HQ HJ HT"]) == {"straight flush": 1, "royal flush": 1}


@pytest.mark.parametrize("second", ["HA HK HQ HJ HT", "Ah Kh Qh Jh Th"])
def test_a_damaged_suit_first_deal_is_no_header(second):
    with pytest.raises(cp.CardprobError, match="line 1"):
        cp.replay("poker", ["H2 D2 C9 S5 H1", second])


POINTS = cp.Deck.standard().by(lambda card: {"A": 4, "K": 3, "Q": 2, "J": 1}.get(card.rank, 0))
N, E, S, W = "AKQJ.AKQ.432.432", "T98.JT9.AKQ.8765", "765.8765.JT9.AKQ", "432.432.8765.JT9"  # 19, 10, 10, 1
PBN = f"""\ufeff% PBN 2.1 {{
[Event "Club; night {{1"]
[Dealer "E"]
[Deal "N:{N} {E} {S} {W}"] ; [Deal "N:- - - -"]
[Auction "N"]
1S Pass {{ a comment
[Deal "N:- - - -"]
}} Pass Pass

[Board "2"][Deal "W:{W} {N} {E} {S}"]
[Deal "S:{S} - {N} {E}"]
[Deal "#"]
"""


def test_pbn_hands_go_by_seat(tmp_path):
    (tmp_path / "deals.pbn").write_text(PBN, encoding="utf-8")
    seats = cp.Deal(POINTS, {"west": 13, "north": 13}, lambda west, north: (sum(west), sum(north)))
    others = cp.Deal(POINTS, {"a": 13, "b": 13}, lambda a, b: (sum(a), sum(b)))
    assert cp.replay(seats, tmp_path / "deals.pbn") == {(1, 19): 4}
    assert cp.replay(others, tmp_path / "deals.pbn") == {(19, 10): 4}


@pytest.mark.parametrize(
    ("hands", "line", "message"),
    [
        ({"north": 13}, f'[Deal "E:{E} - {W} -"]', "no cards for the hand 'north'"),
        ({"hand": 5}, f'[Deal "N:{N} - - -"]', "only whole ones"),
        ({"north": 13}, f'[Deal "N:{N} {N} - -"]', "dealt 2 times"),
        ({"north": 13}, '[Deal "N:AKX - - -"]', "is not a hand"),
        ({"north": 13}, f'[Deal "N:{N}', "is not a deal"),
        ({"north": 13}, "{ oops", "never ends"),
    ],
)
def test_pbn_that_is_refused(hands, line, message):
    with pytest.raises(cp.CardprobError, match=f"line 2: .*{message}"):
        cp.replay(cp.Deal(POINTS, hands, sum), ['[Board "1"]', line])


def test_pbn_has_no_order():
    with pytest.raises(cp.CardprobError, match="hands are sorted"):
        cp.replay("race", PBN.splitlines())


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("player,card1,card2", "{},7,8"),
        ("Seat;c1;c2", "{};7;8"),
        ("winner card1 card2", "{} 7 8"),
        ("player,seat,card1,card2", '"Lee, J",{},7,8'),
        ("card1,card2,anything", "7,8,{}"),
        ("seat,card1,card2,score", "{},7,8,77777"),
        ("upcard,card1,card2", "7,8,{}"),
    ],
)
def test_columns_beside_numbered_cards(header, row):
    assert cp.replay(DIGITS, [header, *[row.format(1), row.format(2)] * 100]) == {(7, 8): 200}


def test_a_dataframe_with_a_column_of_players():
    assert cp.replay(DIGITS, FRAME.assign(player=1)[["player", "c1", "c2"]]) == Counter(PAIRS)


@pytest.mark.parametrize("header", ["dealer,card1,card2", "card1,bet,card2", "card1,winner"])
def test_a_column_that_may_hold_cards(header):
    row = ",".join("178"[: header.count(",") + 1])
    with pytest.raises(cp.CardprobError, match=r"line 1: .*may or may not hold cards"):
        cp.replay(DIGITS, [header, row, row])


@pytest.mark.parametrize("header", ["c1,c2,c3,turn,river", "player,dealer,c1,c2,c3"])
def test_suits_show_a_column_of_cards(header):
    assert cp.replay("poker", [header, "As,Ks,Qs,Js,Ts"]) == {"royal flush": 1}

import random

import numpy as np
import pandas as pd
import pytest

import cardprob as cp
from cardprob.cli.program import main

CARDS = list(cp.Deck.standard())
RANKS = [card.rank for card in CARDS]


def swapped(low, high, trials=200_000):
    """Each place i is swapped with one from low(i) to under high(i)."""
    rng, rows, decks = (
        np.random.default_rng(1),
        np.arange(trials),
        np.tile(np.arange(52, dtype="i1"), (trials, 1)),
    )
    for i in range(52):
        if low(i) < high(i):
            j = rng.integers(low(i), high(i), trials)
            decks[rows, i], decks[rows, j] = decks[rows, j], decks[rows, i]
    return decks


def shuffled(deck, trials=30):
    rng = random.Random(1)
    return [rng.sample(deck, len(deck)) for _ in range(trials)]


@pytest.mark.parametrize(
    ("low", "verdict"),
    [(lambda i: i, "consistent"), (lambda i: 0, "inconsistent"), (lambda i: i + 1, "inconsistent")],
    ids=["Fisher-Yates", "any position", "Sattolo"],
)
def test_shuffles_by_swaps(low, verdict):
    report = cp.verify_shuffle(swapped(low, lambda i: 52))
    assert (report.verdict, report.trials, report.exact) == (verdict, 200_000, False)
    assert len(report.table().rows) == 52 * 52 + 52 * 51 and str(report).count("\n") < 20


def test_a_cut_shows_only_in_what_follows():
    off = cp.verify_shuffle(CARDS[n:] + CARDS[:n] for n in list(range(52)) * 40).off
    assert off and all(" after " in name for name in off)


def test_one_list_shuffled_in_place():
    def orders(deck, rng):
        for _ in range(6000):
            rng.shuffle(deck)
            yield deck

    assert cp.verify_shuffle(orders(list("abcd"), random.Random(1)))


def test_repeated_labels():
    assert cp.verify_shuffle(shuffled(list("aaaabbc"), 30_000))
    clumped = [[card for pair in order for card in pair] for order in shuffled(["aa", "bb", "cc"], 500)]
    assert "a after a" in cp.verify_shuffle(clumped).off


@pytest.mark.parametrize("at", [0, 7, 2000])
@pytest.mark.parametrize("damaged", [CARDS[1:], ["Ah", *CARDS[1:]], ["joker", *CARDS[1:]]])
def test_an_order_of_other_cards_is_refused(tmp_path, at, damaged):
    orders = shuffled(CARDS) * 70
    orders[at] = damaged
    with pytest.raises(cp.CardprobError, match=f"order {at + 1}: .* lacks {CARDS[0]}"):
        cp.verify_shuffle(orders)
    (tmp_path / "log").write_text("cards\n" + "\n".join(map(" ".join, orders)))
    with pytest.raises(cp.CardprobError, match=f"line {at + 2}: .* lacks {CARDS[0]}"):
        cp.verify_shuffle(tmp_path / "log")


@pytest.mark.parametrize(
    "deck",
    [CARDS, RANKS, ["land", "spell"] * 9, list(map(str, range(52)))],
    ids=["cards", "ranks", "names", "numbers"],
)
@pytest.mark.parametrize(
    "written",
    [
        lambda rows: [" ".join(row).lower() for row in rows],
        lambda rows: [str(list(row)) for row in rows],
        lambda rows: ["My shuffles", "", *(f"Deal {i}: {' '.join(row)} # ok" for i, row in enumerate(rows))],
        lambda rows: [f"g{i};{';'.join(row)};{i / 7:.3f}" for i, row in enumerate(rows)],
        lambda rows: pd.DataFrame(rows).to_csv().splitlines(),
        lambda rows: pd.DataFrame(rows).to_csv(index=False).splitlines(),
        lambda rows: pd.DataFrame(rows).add_prefix("c").to_csv(index_label="id", sep="\t").splitlines(),
    ],
)
def test_a_log_reads_as_its_orders(deck, written):
    orders = shuffled([str(card) for card in deck])
    named = [["10" if card == "T" else card for card in order] for order in orders]
    assert cp.verify_shuffle(written(orders)) == cp.verify_shuffle(named)


@pytest.mark.parametrize("spell", [str, lambda card: card[::-1], lambda card: card.replace("T", "10")])
def test_cards_run_together(spell):
    orders = shuffled(CARDS)
    lines = [f"{i},{''.join(map(spell, order))}" for i, order in enumerate(orders)]
    assert cp.verify_shuffle(lines) == cp.verify_shuffle(orders)


@pytest.mark.parametrize(
    ("orders", "message"),
    [
        ([], "no orders"),
        ([None], "returns None"),
        (np.arange(5), "sequence of cards"),
        ([{1, 2}], "sequence of cards"),
        ([[[1], [2]]], "hashable"),
        ([[1, 1]], "two different"),
        ([" ".join(order[:5]) for order in shuffled(CARDS)], "not a rearrangement"),
        ([" ".join(order[1:]) for order in shuffled(CARDS)], "not a rearrangement"),
        ([" of ".join(map(" ".join, order)) for order in shuffled(CARDS)], "part of a card"),
        ([" ".join(["monday", *order]) for order in shuffled(CARDS)], "same place in every line"),
    ],
)
def test_what_is_not_orders(orders, message):
    with pytest.raises(cp.CardprobError, match=message):
        cp.verify_shuffle(orders)


@pytest.mark.parametrize(
    ("orders", "status"), [(shuffled("abc", 3000), 0), (["abc"] * 99, 1), ([], 2), (shuffled("abc"), 3)]
)
def test_from_a_shell(tmp_path, orders, status):
    (tmp_path / "log").write_text("\n".join(map(",".join, orders)))
    assert main(["verify-shuffle", str(tmp_path / "log")]) == status

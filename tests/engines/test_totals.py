"""A result always sums to 1, so an engine that miscounts must notice by itself."""

import pytest

import cardprob as cp
from cardprob.engines import matches
from cardprob.engines.hands import deals
from cardprob.engines.sweep import orders as sweep
from cardprob.engines.walk import orders as walk
from cardprob.maths.chain import Chain

DECK = cp.Deck({"a": 3, "b": 3})
RACE = cp.Race(DECK, {"x": cp.seq("ab")})


def doubled(found):
    """Whatever an engine counted, twice over."""
    if isinstance(found, dict):
        return {key: doubled(value) for key, value in found.items()}
    return [doubled(item) for item in found] if isinstance(found, list) else 2 * found


def last_card(**options):
    return cp.Game(DECK, "", lambda last, card: cp.End(1) if last + card == "aa" else card, str, **options)


@pytest.mark.parametrize(
    ("problem", "engine", "owner", "counter"),
    [
        (RACE, "sweep", sweep, "evaluate"),
        (cp.Count(DECK, cp.seq("ab")), "sweep", sweep, "evaluate"),
        (RACE, "draw-order", walk, "evaluate"),
        (cp.Deal(DECK, {"hand": 2}, len), "auto", deals, "listed"),
        (cp.problem("tysiac"), "auto", deals, "folded"),
        (cp.Matches(DECK, "abab"), "auto", matches, "_count_matches"),
        (last_card(replace=True), "auto", Chain, "moment"),
        (last_card(replace=True, draws=1000), "auto", Chain, "weight_at"),
    ],
)
def test_a_miscount_is_never_returned(monkeypatch, problem, engine, owner, counter):
    right = getattr(owner, counter)
    monkeypatch.setattr(owner, counter, lambda *arguments: doubled(right(*arguments)))
    with pytest.raises(cp.CardprobError, match="do not add up"):
        cp.solve(problem, engine=engine)

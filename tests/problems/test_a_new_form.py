"""A form is one class and one line in the registry. docs/contributing.md points here for an example."""

from fractions import Fraction

import pytest

import cardprob as cp
from cardprob.engines.registry import FORMS
from cardprob.problems.problem import Drawn
from cardprob.results.details import Source


class Top(Drawn):
    """The label of the top card."""

    def __init__(self, deck):
        super().__init__(deck, draws=1, replace=False)

    def score(self, order, whole=False):
        turned = self._turned(order)
        self._require_all(len(turned))
        return turned[0]

    def __repr__(self):
        return f"Top({len(self.deck)} cards)"


def solve_top(top, job):
    return cp.Result(top.deck.counts, top.outcomes, {}, Source(repr(top), "counts"))


@pytest.fixture
def top(monkeypatch):
    monkeypatch.setitem(FORMS, Top, {"counts": solve_top})
    return Top(cp.Deck({"a": 1, "b": 3}))


def test_it_is_solved_and_mixed(top):
    assert cp.solve(top, engine="counts")["a"] == Fraction(1, 4)
    assert cp.solve(cp.Mix([top, Top(cp.Deck({"a": 1}))]))["a"] == Fraction(5, 8)
    with pytest.raises(ValueError, match="cannot take a Top"):
        cp.solve(top, engine="sweep")


def test_it_is_checked(top):
    assert top.play("b a") == "b"
    assert cp.verify(top, cp.simulate(top, 5000, seed=1), tolerance=0.06).verdict == "consistent"
    assert cp.replay(top, ["abbb", "babb", "bbba"]) == {"a": 1, "b": 2}
    assert cp.audit(top, lambda order: order[1]).verdict == "inconsistent"


def test_without_its_line_it_is_refused():
    with pytest.raises(cp.CardprobError, match="No engine takes a Top"):
        cp.solve(Top(cp.Deck({"a": 1})))

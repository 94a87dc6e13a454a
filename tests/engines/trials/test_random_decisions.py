"""Small random trials with decisions, against a search over every strategy that uses no part of cardprob."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod
from types import SimpleNamespace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from programs import compiled, filled

import cardprob as cp
from cardprob.engines.walk import tails

HEADER = """
def play(pile, a, b):
    for _ in range(2):
        if cp.choose([0, 1], knowing={"a": a}):
            return (a + pile.draw()) % 3
    return b

def trial():
    pile = cp.Deck({0: 4, 1: 3, 2: 5}).shuffled()
    a, b, c = pile.draw(), random.randrange(2), 0
    score = 0
"""
NAME = st.sampled_from("abc")
KNOWING = st.sampled_from(["{}", "{'a': a}", "{'b': b}", "{'a': a, 'c': c}", "{'odd': (a + b) % 2}"])
OPTIONS = st.sampled_from(["[0, 1]", "[1, 0]", "range(1 + b % 2)", "(2, 0)"])
CHOICE = filled(
    "cp.choose({}, knowing={}, minimise={})", OPTIONS, KNOWING, st.sampled_from([0, 0, "c == 1", 1])
)
STATEMENT = st.one_of(
    filled("{} = {}", NAME, CHOICE),
    filled("score += {} == {}", CHOICE, NAME),
    filled("{} = pile.draw()", NAME),
    filled("{0} = ({0} + random.randrange(2)) % 3", NAME),
    filled("if {} == {}: return {}", NAME, NAME, st.sampled_from(["score", "1", "score + b"])),
    filled("for _ in range(2):\n        if {}: break\n        {} = pile.draw()", CHOICE, NAME),
    filled("{} = play(pile, {}, 1)", NAME, NAME),
)
ENDINGS = [
    "score",
    "score + (a == c)",
    "a * c - b",
    "(a + b + c) % 3",
    "c - pile.draw() * a",
    "score - pile.draw()",
]
SOURCES = st.tuples(st.lists(STATEMENT, min_size=1, max_size=3), st.sampled_from(ENDINGS)).map(
    lambda parts: HEADER + "".join(f"    {line}\n" for line in [*parts[0], f"return {parts[1]}"])
)


class Script:
    """Stands for both `cp` and `random`. It follows some picks, and takes the first option after those."""

    def __init__(self, picks):
        self.picks, self.widths, self.chance, self.history = picks, [], Fraction(1), ()

    def pick(self, width):
        self.widths.append(width)
        self.picks += [0] * (len(self.widths) - len(self.picks))
        return self.picks[len(self.widths) - 1]

    def randrange(self, n):
        self.chance /= n
        return self.pick(n)

    def choose(self, options, knowing, minimise=False):
        told = self.history, tuple(options), tuple(knowing.items()), bool(minimise)
        self.history = (*self.history, (told, self.pick(len(options))))
        return options[self.history[-1][1]]

    def Deck(self, counts):
        left = Counter(counts)

        def draw():
            label = list(+left)[self.pick(len(+left))]
            self.chance *= Fraction(left[label], left.total())
            left[label] -= 1
            return label

        return SimpleNamespace(shuffled=lambda: SimpleNamespace(draw=draw))


def plays(source):
    picks, scope = [], {}
    exec(source, scope)
    while True:
        scope["cp"] = scope["random"] = script = Script(picks)
        outcome = scope["trial"]()
        yield script.history, script.chance * outcome
        while picks and picks[-1] + 1 == script.widths[len(picks) - 1]:
            picks.pop()
        if not picks:
            return
        picks[-1] += 1


def value_by_search(source):
    """The most that the player can be sure of, against every strategy of the opponent."""
    earnings = Counter()
    for history, earned in plays(source):
        earnings[history] += earned
    decisions = list({told: None for history in earnings for told, _ in history})
    assume(prod(len(told[1]) for told in decisions) * len(earnings) <= 20_000)

    def strategies(minimise):
        own = [told for told in decisions if told[3] == minimise]
        return [dict(zip(own, picks, strict=True)) for picks in product(*(range(len(t[1])) for t in own))]

    def value(picks):
        return sum(earned for history, earned in earnings.items() if all(picks[t] == p for t, p in history))

    return max(min(value(mine | theirs) for theirs in strategies(True)) for mine in strategies(False))


@given(SOURCES)
def test_the_value_is_the_best_of_every_strategy(source):
    assert value_by_search(source) == cp.solve(compiled(source)).mean()


@settings(max_examples=50)
@given(SOURCES, st.booleans())
def test_merging_equals_the_plain_engine(source, with_tails):
    trial = compiled(source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tails, "FEWEST", 0 if with_tails else 10**9)
        merged, plain = cp.solve(trial), cp.solve(trial, engine="replay")
        assert merged == plain
        if plain.source.policy:
            assert cp.solve(trial, policy=merged.policy) == plain
            columns = plain.policy.table().columns
            assert set(merged.policy.table().columns) == set(columns)
            rows = [dict(zip(t.columns, row, strict=True)) for t in [merged.policy.table()] for row in t.rows]
            assert {tuple(map(row.get, columns)) for row in rows} == set(plain.policy.table().rows)

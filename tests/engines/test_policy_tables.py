"""Tables of policies that a person could be misled by."""

import random
from fractions import Fraction

import pytest

import cardprob as cp


def rows_of(problem):
    table = cp.solve(problem).policy.table()
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def test_symmetry_leaves_a_table_as_it_is():
    def step(seen, card):
        return cp.End(0) if card in seen else cp.Choose({"stop": cp.End(len(seen) + 1), "go": seen | {card}})

    def game(symmetric):
        return cp.Game(cp.Deck({"A": 1, "B": 2, "C": 5}), frozenset(), step, lambda _: 0, symmetric=symmetric)

    assert rows_of(game(True)) == rows_of(game(False))
    assert any((row["chance"], row["go"]) == (Fraction(5, 8), Fraction(6, 7)) for row in rows_of(game(True)))


def test_a_policy_plays_a_game_that_is_built_again():
    def game():
        def step(total, face):
            if face == 1:
                return cp.End(0)
            total += face
            return cp.Choose({"bank": cp.End(total), "roll": total}) if total < 5 else cp.End(total)

        return cp.Game(cp.Deck({1: 1, 2: 1, 3: 1}), 0, step, replace=True)

    best = cp.solve(game())
    assert cp.solve(game(), policy=best.policy) == best


def test_a_decision_within_a_decision_is_spelled_out():
    def step(_, card):
        return cp.Choose({"quit": cp.End(3), "play": cp.Choose({"a": cp.End(card), "b": cp.End(0)})})

    shown = cp.solve(cp.Game(cp.Deck({1: 1, 5: 1}), 0, step)).policy.table().to_text()
    assert "Choose({'a': End(5), 'b': End(0)})" in shown


def test_a_rule_can_go_by_the_options_offered_before():
    def trial():
        is_heads = random.randint(0, 1)
        if cp.choose(["go", "quit"] if is_heads else ["go"], knowing={}) == "quit":
            return -1
        return int(cp.choose([0, 1], knowing={"last": True}) == is_heads)

    assert "if the previous list of options was" in rows_of(trial)[-1]["best"]


def test_to_be_told_none_is_not_to_be_told_nothing():
    def trial():
        first = cp.choose("pq", knowing={"x": random.choice([None, 1])})
        return (first == "p") + (cp.choose("pq", knowing={}) == "q")

    assert {row["x"]: row["best"] for row in rows_of(trial)} == {None: "p", 1: "p", "not told": "q"}


def test_a_mix_says_where_its_tables_are():
    mix = cp.Mix([cp.Trial(lambda: cp.choose([0, 1], knowing={}))] * 2)
    with pytest.raises(ValueError, match=r"policy\[0\]"):
        cp.solve(mix).policy.table()


def test_each_part_of_a_wide_table_names_its_rows():
    long = Fraction(3**60, 2**100)
    table = cp.Table(["player", "card", *"abcdef"], [[1, "king", *[long] * 6]]).styled("fraction")
    for shown in table.to_text(), table.to_latex():
        assert shown.count("king") == shown.count("player") > 1

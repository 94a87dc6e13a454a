"""Exact values that were computed apart from this code."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import cardprob as cp

CASES = json.loads((Path(__file__).parents[1] / "data/games.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['game']}{case['parameters']}")
def test_reference_value(case):
    result = cp.solve(case["game"], **case["parameters"])
    assert dict(result) == {tuple(o) if isinstance(o, list) else o: Fraction(p) for o, p in case["outcomes"]}
    for outcome, mean in case.get("mean_length", {}).items():
        assert result.length(outcome).mean() == Fraction(mean)
    for seat, mean in zip("ABCD", case.get("expected_cards", []), strict=False):
        assert result.tally(seat).mean() == Fraction(mean)

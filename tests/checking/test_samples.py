"""Samples in memory: each is read rightly, or refused with a way to choose."""

import json
from collections import Counter
from enum import Enum

import numpy as np
import pandas as pd
import pytest

import cardprob as cp
from cardprob.checking.samples.counting import counts_of

EXACT = cp.Distribution({0: 1, 1: 5, 2: 5, 3: 1})
RIGHT = np.random.default_rng(1).hypergeometric(5, 5, 3, 6000)
SHAPES = {
    "array": lambda a: a,
    "column": lambda a: a.reshape(-1, 1),
    "strings": lambda a: a.astype(str),
    "series": pd.Series,
    "filtered": lambda a: pd.Series(a, index=np.arange(len(a)) * 3),
    "joined": lambda a: pd.concat([pd.Series(a[:9]), pd.Series(a[9:])]),
    "a column called count": lambda a: pd.Series(a, name="count"),
    "frame": pd.DataFrame,
    "value_counts": lambda a: pd.Series(a).value_counts(),
    "reindexed": lambda a: pd.Series(a).value_counts().reindex(range(30), fill_value=0),
    "series of a dict": lambda a: pd.Series(dict(enumerate(np.bincount(a)))),
    "frame's value_counts": lambda a: pd.DataFrame(a).value_counts(),
    "frame of counts": lambda a: pd.Series(a).value_counts().to_frame(),
    "reset": lambda a: pd.Series(a).value_counts().reset_index(),
    "size": lambda a: pd.DataFrame({"k": a}).groupby("k", as_index=False).size(),
    "unique": lambda a: np.unique(a, return_counts=True),
    "stacked": lambda a: np.column_stack(np.unique(a, return_counts=True)),
    "zipped": lambda a: zip(*np.unique(a, return_counts=True), strict=True),
    "most_common": lambda a: Counter(a).most_common(),
    "items": lambda a: Counter(a).items(),
    "values by trial": lambda a: dict(enumerate(a)).values(),
    "JSON": lambda a: json.loads(json.dumps(Counter(a.tolist()))),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape):
    assert +Counter(counts_of(SHAPES[shape](RIGHT), EXACT)) == Counter(RIGHT.tolist())


@pytest.mark.parametrize("wrong", [RIGHT + 1, RIGHT + 10, RIGHT // 2, RIGHT * 0], ids=range(4))
@pytest.mark.parametrize("shape", SHAPES)
def test_a_wrong_simulator_stays_wrong(shape, wrong):
    assert cp.verify(EXACT, SHAPES[shape](wrong)).verdict == "inconsistent"


@pytest.mark.parametrize(
    ("sample", "message"),
    [
        (np.bincount(RIGHT), r"dict\(enumerate"),
        (Counter(RIGHT).values(), "counts without their outcomes"),
        (Counter(RIGHT).keys(), "a dict of counts"),
        (pd.Series([1, 2, 2]), r"to_dict\(\).*tolist\(\)"),
        (pd.Series(RIGHT).value_counts(normalize=True), "whole number"),
        (pd.DataFrame({"a": RIGHT, "b": RIGHT}), "which columns"),
        (RIGHT.reshape(-1, 100), "flat list"),
        (np.histogram(RIGHT, range(5)), "flat list"),
        ([(1, 50), (1, 60)], "twice"),
    ],
)
def test_refusals(sample, message):
    with pytest.raises(cp.CardprobError, match=message):
        counts_of(sample, EXACT)


def test_counts_that_are_outcomes_too():
    wide = cp.Distribution(dict.fromkeys(range(200), 1))
    draws = np.random.default_rng(1).integers(200, size=20_000)
    assert counts_of(pd.Series(draws).value_counts(), wide) == Counter(draws.tolist())
    assert counts_of(draws[:100], wide) == Counter(draws[:100].tolist())
    with pytest.raises(cp.CardprobError, match="bincount"):
        counts_of(np.bincount(draws), wide)


def test_outcomes_that_are_pairs():
    exact, rows = cp.Distribution({(12, 2): 1, (12, 3): 1}), [(12, 2), (12, 3), (12, 3)]
    frame = pd.DataFrame(rows, columns=["total", "cards"])
    for sample in rows, np.array(rows), frame, frame.value_counts(), frame.value_counts().reset_index():
        assert counts_of(sample, exact) == Counter(rows)


def test_names_from_programs():
    exact, hand = cp.Distribution({"full house": 1, "pair": 1}), Enum("Hand", "FULL_HOUSE PAIR")
    for sample in list(hand), ["FULL_HOUSE", "PAIR"], {"FullHouse": 1, "Pair": 1}:
        assert counts_of(sample, exact) == {"full house": 1, "pair": 1}
    assert counts_of({"true": 3, "false": 4}, cp.Distribution({True: 1, False: 1})) == {True: 3, False: 4}


@pytest.mark.parametrize("dtype", ["float64", "Int64"])
@pytest.mark.parametrize("shape", [pd.Series, list, Counter, lambda s: s.value_counts(dropna=False)])
def test_missing_values(shape, dtype):
    sample = shape(pd.Series([None, 1] * 500, dtype=dtype))
    assert counts_of(sample, cp.Distribution({None: 1, 1: 1})) == {None: 500, 1: 500}
    with pytest.raises(cp.CardprobError, match="missing"):
        counts_of(sample, EXACT)

"""Files of counts as pandas, R and numpy write them."""

import json
import time
from enum import Enum
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import cardprob as cp
from cardprob.formats.counts.reading import read_counts


@pytest.fixture
def read(tmp_path):
    def read(text, outcomes, trials=None):
        (tmp_path / "counts.txt").write_text(text, encoding="utf-8")
        return read_counts(tmp_path / "counts.txt", outcomes, trials)

    return read


SAMPLES = {
    "from zero": {0: 120, 1: 530, 2: 510, 3: 110},
    "from one": {1: 166, 2: 170, 3: 150},
    "small counts": {0: 3, 1: 1, 2: 2, 3: 7},
    "mixed": {17: 1603, 18: 1036, "bust": 4259},
    "truths": {True: 331, False: 668},
    "words": {"full house": 37, "pair": 10982},
    "floats": {-1.0: 500, 0.5: 70, 1.2: 301},
}
PANDAS = {
    "series": lambda s: pd.Series(s.value_counts().to_dict()).to_csv(),
    "value_counts": lambda s: s.value_counts().to_csv(),
    "unnamed": lambda s: s.rename(None).value_counts().to_csv(),
    "named 0": lambda s: s.rename(0).value_counts().to_csv(),
    "reset": lambda s: s.value_counts().reset_index().to_csv(),
    "reset unnamed": lambda s: s.rename(None).value_counts().reset_index().to_csv(),
    "reset twice": lambda s: s.value_counts().reset_index().reset_index().to_csv(),
    "sorted": lambda s: s.value_counts().reset_index().sort_values("count").to_csv(),
    "with shares": lambda s: s.rename(None).value_counts().to_frame().assign(share=0.25).to_csv(),
    "size": lambda s: s.to_frame().groupby("total", sort=False).size().to_csv(),
    "size reset": lambda s: s.to_frame().groupby("total", sort=False).size().reset_index().to_csv(),
    "size column": lambda s: s.to_frame().groupby("total", sort=False, as_index=False).size().to_csv(),
    "items": lambda s: pd.DataFrame(s.value_counts().items()).to_csv(),
    "json": lambda s: s.value_counts().to_json(),
    "frame json": lambda s: s.value_counts().to_frame().to_json(),
    "reset json": lambda s: s.value_counts().reset_index().to_json(),
    "records": lambda s: s.value_counts().reset_index().to_json(orient="records"),
    "split": lambda s: s.value_counts().reset_index().to_json(orient="split"),
    "printed": lambda s: str(s.value_counts()),
    "printed frame": lambda s: str(s.value_counts().to_frame()),
    "printed reset": lambda s: str(s.value_counts().reset_index()),
}


def one_by_one(counts):
    return pd.Series([outcome for outcome, n in counts.items() for _ in range(n)], name="total")


@pytest.mark.parametrize("writer", PANDAS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_what_pandas_writes(read, sample, writer):
    counts = SAMPLES[sample]
    assert read(PANDAS[writer](one_by_one(counts)), counts) == counts


@pytest.mark.parametrize("writer", PANDAS)
def test_a_wrong_outcome_is_not_bent_to_fit(read, writer):
    assert read(PANDAS[writer](one_by_one({1: 500, 2: 400, 7: 300})), range(4)) == {1: 500, 2: 400, "7": 300}


@pytest.mark.parametrize(
    "write",
    [
        lambda frame: frame.value_counts().to_csv(),
        lambda frame: frame.value_counts().to_json(),
        lambda frame: frame.value_counts().reset_index().to_csv(),
        lambda frame: frame.value_counts().reset_index().to_json(),
        lambda frame: frame.groupby(["total", "cards"]).size().to_csv(),
        lambda frame: frame.groupby(["total", "cards"]).size().reset_index().to_csv(),
        lambda frame: pd.Series(frame.value_counts().to_dict()).to_csv(),
    ],
)
def test_tuples_across_columns(read, write):
    frame = pd.DataFrame([(12, 2), (12, 3), (12, 3), (13, 2)], columns=["total", "cards"])
    counts = {(12, 2): 1, (12, 3): 2, (13, 2): 1}
    assert read(write(frame), counts) == counts


R = {
    "write.csv": ('"","Var1","Freq"', '"{i}","{name}",{n}'),
    "write.csv without row names": ('"Var1","Freq"', '"{name}",{n}'),
    "write.csv2": ('"";"Var1";"Freq"', '"{i}";"{name}";{n}'),
    "write.table": ('"Var1" "Freq"', '"{i}" "{name}" {n}'),
    "write.table with tabs": ('"Var1"\t"Freq"', '"{i}"\t"{name}"\t{n}'),
    "a named vector": ('"","x"', '"{name}",{n}'),
    "a named vector's table": ('"x"', '"{name}" {n}'),
    "dplyr": ('"","x","n"', '"{i}","{name}",{n}'),
    "dplyr with shares": ("total,n,freq", "{name},{n},0.25"),
}


@pytest.mark.parametrize("writer", R)
@pytest.mark.parametrize("sample", SAMPLES)
def test_what_r_writes(read, sample, writer):
    counts, (header, row) = SAMPLES[sample], R[writer]
    rows = [row.format(i=i, name=str(o).upper(), n=n) for i, (o, n) in enumerate(counts.items(), 1)]
    assert read("\n".join([header, *rows]), counts) == counts


@pytest.mark.parametrize("delimiter", [" ", ","])
def test_what_numpy_writes(tmp_path, delimiter):
    np.savetxt(tmp_path / "counts", [[0, 100_000], [1, 500_001]], delimiter=delimiter)
    assert read_counts(tmp_path / "counts", [0, 1]) == {0: 100_000, 1: 500_001}


@pytest.mark.parametrize(
    ("text", "counts"),
    [
        ("index,won,count\n0,True,33\n1,False,67", {True: 33, False: 67}),
        ("x\n  17   18   19 \n1603 1036 1145 ", {17: 1603, 18: 1036, 19: 1145}),
        (",C,D\n0,15,16", {"C": 15, "D": 16}),
        ("0,1\n0,40\n1,60", {0: 40, 1: 60}),
        (",total,count\n,1,33\n#REF!,2,67\n2,0,5", {1: 33, 2: 67, 0: 5}),
        ("Freq,Var1,note\n33,1,x\n67,2,y", {1: 33, 2: 67}),
        ("seed: 4\nk | wins\n4 | 1603\n5 | 4259", {4: 1603, 5: 4259}),
        ("outcome,C,D\ncount,15,16", {"C": 15, "D": 16}),
        ("count\n1200 0\n5300 1", {0: 1200, 1: 5300}),
        (",index,count\n0,1,166\n1,2,170", {1: 166, 2: 170}),
        ("pair | 3 of a kind | flush\n37 | 10 | 5", {"pair": 37, "3 of a kind": 10, "flush": 5}),
        ("n,wins\n1,40\n2,60", {1: 40, 2: 60}),
        ("face count\n1 16 666\n2 16 700", {1: 16666, 2: 16700}),
        ("Var1 Freq\n1 2 1666\n2 1 1700", {2: 1666, 1: 1700}),
        ('"";"Var1";"Freq"\n"1";"0,5";1,2e+07\n"2";"1";1e+05', {0.5: 12 * 10**6, 1: 10**5}),
    ],
)
def test_layouts(read, text, counts):
    assert read(text, counts) == counts


@pytest.mark.parametrize(
    "name", ["FULL_HOUSE", "Hand.FULL_HOUSE", "<Hand.FULL_HOUSE: 7>", "FullHouse", "full-house", "full.house"]
)
def test_names_from_programs(read, name):
    assert read(f"{name},5\nPAIR,6", ["full house", "pair"]) == {"full house": 5, "pair": 6}


@pytest.mark.parametrize(
    ("name", "outcome"),
    [
        ("1.2", Fraction(6, 5)),
        ("6/5", 1.2),
        ("0.50", Fraction(1, 2)),
        ("0.3333333333333333", Fraction(1, 3)),
        ("0.333333333333333", Fraction(1, 3)),
        ("1/3", 1 / 3),
        ("1e+05", 100_000),
        ("(1.5)", -1.5),
        ("\uff11\uff17", 17),
        ("(np.int64(12), 3.0)", (12, 3)),
        ("PAIR", Enum("Hand", "PAIR").PAIR),
    ],
)
def test_names_match_by_value(read, name, outcome):
    assert read(json.dumps({name: 50}), [outcome, "other"]) == {outcome: 50}


@pytest.mark.parametrize("name", ["-1", "0.33", "1-2", "1 2", "1_2"])
def test_near_names_do_not_match(read, name):
    assert read(json.dumps({name: 50}), [1, 12, Fraction(1, 3)]) == {name: 50}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1\n2,40\n3,60", "line 1: this may be a header"),
        ("hits,misses,count\n0,3,10\n1,2,50", "line 2: .* Head the right one 'outcome'"),
        ("outcome,wins,n\n0,30,100\n1,70,100", "head the right one 'count'"),
        ("outcome,count\n1,16,666\n2,16,700", "line 2: expected an outcome"),
        ("Var1 Freq\n1 1 166\n2 2 170", "two ways"),
        ("   2 0\n 500 1\n 400 3", "could hold counts or outcomes"),
        (pd.Series([1, 2, 2, 0, 1, 3]).to_csv(), "one by one"),
        (pd.Series([1, 2, 2, 0, 1, 3]).to_json(), "one by one"),
        (str(pd.Series(range(100, 200))), "not a count|expected an outcome"),
        ("outcome,count\n1,1.53e+05", "rounded"),
        (",total\n0,1\n1,2\n2,0", "one by one"),
        ("1,1.00E+05", "rounded"),
        ("1,1.23457e+11", "rounded"),
        ("1,152.000", "not a count"),
        ('{"1": 2, "1": 3}', "listed twice"),
    ],
)
def test_two_readings_are_refused(read, text, message):
    with pytest.raises(cp.CardprobError, match=message):
        read(text, range(4))


def test_a_name_with_two_meanings_is_refused(read):
    with pytest.raises(cp.CardprobError, match="could be 'a b' or 'a-b'"):
        read("A_B,5", ["a b", "a-b"])


DAMAGED = {
    "long count": "C," + "9" * 5000,
    "long JSON count": '{"C": ' + "9" * 5000 + "}",
    "large exponent": "C,1e999999999",
    "infinity": '{"C": 1e999}',
    "deep": "[" * 100_000,
    "deep name": "[[" + "[" * 900 + "]" * 900 + ", 1]]",
    "long line": "C," + "x " * 200_000,
    "spaces": "C" + " " * 100_000 + "x",
    "brackets": "(" * 100_000,
    "NUL": "C,1\0\0002\nD,3",
    "wide": ",".join(map(str, range(20_000))) + "\n" + "1," * 20_000 + "\nC",
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_damaged_files_are_refused(read, kind):
    with pytest.raises(cp.CardprobError, match=r"counts\.txt"):
        read(DAMAGED[kind], ["C", "D"])


def test_many_outcomes_take_linear_time(read):
    counts, start = {f"hand {i}": i for i in range(10_000)}, time.process_time()
    assert read("\n".join(f"HAND_{i},{i}" for i in range(10_000)), counts) == counts
    assert time.process_time() - start < 10


@pytest.mark.parametrize("write", [str, lambda v: v.reset_index().to_json()])
def test_names_that_pandas_rounds(read, write):
    counts = {Fraction(1, 3): 700, Fraction(-200, 3): 500, Fraction(1, 128): 300}
    series = pd.Series([float(o) for o, n in counts.items() for _ in range(n)])
    assert read(write(series.value_counts()), counts) == counts


def test_rounding_needs_digits_and_one_meaning(read):
    third = Fraction(1, 3)
    assert read("0.33,50\n0.333334,60", [third]) == {"0.33": 50, "0.333334": 60}
    assert read('"(0.333333, 2)",50', [(third, 1), (third, 2)]) == {(third, 2): 50}
    with pytest.raises(cp.CardprobError, match=r"line 1: .*could be"):
        read("0.333333,50", [third, third + Fraction(1, 10**8)])


@pytest.mark.parametrize("write", [str, pd.Series.to_csv, pd.Series.to_json])
def test_missing_names(read, write):
    text = write(pd.Series([None, 1] * 500 + [None]).value_counts(dropna=False))
    assert read(text, [None, 1]) == {None: 501, 1: 500}
    with pytest.raises(cp.CardprobError, match="missing"):
        read(text, [1, 2])


def test_a_row_without_a_name(read):
    assert read(",50\n1,50", [None, 1]) == read("None,50\n1,50\n,100", [None, 1]) == {None: 50, 1: 50}
    assert read("1,50\nNA,0", [1, 2]) == read("1,50\n,50", [1, 2]) == {1: 50}
    with pytest.raises(cp.CardprobError, match=r"line 2: .*None, or be the total"):
        read("1,50\n,50", [None, 1])


HANDS = ["pair", "flush", "other"]


@pytest.mark.parametrize(
    "text",
    [
        "Dealt 1000000 hands:\n\n pair: 422569\nflush:   1965",
        "Results of 1,000,000 deals\noutcome,count\npair,422569\nflush,1965",
        "# seed 987654321, n=1e6\npair,422569\nflush,1965",
        "pair,422569\nflush,1965\n# 10^6 hands",
        *(
            f"# {total} hands\npair,422569\nflush,1965"
            for total in ("10*10^5", "2.5 x 4e5", "10×10⁵", "10x10**5", "1000^2", "4 * 250k", "10^{6}")
        ),
        "1 million hands\npair,flush\n422569,1965",
        "outcome,hits in 1M\npair,422569\nflush,1965",
        "Hands dealt: 1000000\npair: 422569\nflush: 1965",
        "pair,422569\nflush,1965\ntotal,1000000",
        '{"deals": 1000000, "pair": 422569, "flush": 1965}',
    ],
)
def test_a_larger_total_asks_for_trials(read, text):
    with pytest.raises(cp.CardprobError, match=r"pass trials=1000000\."):
        read(text, HANDS)
    assert read(text, HANDS, 10**6) == {"pair": 422569, "flush": 1965}


@pytest.mark.parametrize(
    "title", ["Dealt 45 hands", "# seed = 12345", "Run of 2024-03-01", "52 cards, run 7"]
)
def test_titles_that_give_no_larger_total(read, title):
    assert read(f"{title}\noutcome,count\npair,50\nflush,3", HANDS) == {"pair": 50, "flush": 3}


def test_large_numbers_that_are_not_totals(read):
    assert read("Of 2598960 hands\npair,4\nflush,0\nother,5", HANDS) == {"pair": 4, "flush": 0, "other": 5}
    assert read("0,1,5000\n70,29,1", [0, 1, 2, 5000]) == {0: 70, 1: 29, 5000: 1}
    assert read("pair,4\nbug,9\ntotal,13", HANDS) == {"pair": 4, "bug": 9}


def test_a_gap_in_a_file_is_named_as_a_cause(tmp_path):
    (path := tmp_path / "counts.csv").write_text("# two thousand hands\npair,500\nflush,500")
    report = cp.verify({"pair": 0.25, "flush": 0.25, "other": 0.5}, path)
    assert "'other' is never counted in the file" in str(report) and "trials=n" in str(report)

"""A Series or a DataFrame as counts or as outcomes. Its values decide: the type of its index says nothing."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from cardprob.formats.text.headings import COUNT_HEADINGS, bare, is_count_heading
from cardprob.support.errors import BadValue

from .values import ExpectedOutcomes, is_count, is_missing, plain

Unpacked = dict[Any, Any] | list[Any]  # counts, or outcomes one by one


def unpack_series(series: Any, expected: ExpectedOutcomes) -> Unpacked:
    labels, values = series.index.tolist(), [plain(value) for value in series.tolist()]
    are_numbers = all(isinstance(value, int | float) and not isinstance(value, bool) for value in values)
    if are_numbers and _holds_counts(labels, values, series.name, expected):
        return counts_by_label(labels, values)
    return values


def _holds_counts(labels: list[Any], values: list[Any], name: Any, expected: ExpectedOutcomes) -> bool:
    # Counts are often filled out with zeros or NaN, which are evidence for neither reading.
    seen = [
        (label, value) for label, value in zip(labels, values, strict=True) if value and not is_missing(value)
    ]
    labels_fit = expected.has_most(label for label, _ in seen)
    values_fit = expected.has_most(value for _, value in seen)
    if not seen or not all(map(is_count, values)) or len(set(labels)) < len(labels):
        return labels_fit and not values_fit
    is_named = name == "count"  # as value_counts names its result
    is_short = len(seen) <= len(expected)
    if not values_fit:
        if not is_named and len(seen) == len(labels) and _may_be_positions(labels, expected):
            raise _two_readings("Index it by outcome, and pass sample.to_dict()")
        return labels_fit or is_short
    if labels_fit and is_named and expected.overlap(dict(seen)) > expected.overlap(Counter(values)):
        return True
    if labels_fit or (is_named and is_short):
        raise _two_readings()
    return False


def _may_be_positions(labels: list[Any], expected: ExpectedOutcomes) -> bool:
    """Six counts labelled 0 to 5 may be those of the outcomes 1 to 6."""
    is_numbered = labels == list(range(len(labels)))
    return is_numbered and len(labels) <= len(expected) and not all(map(expected.has, labels))


def _two_readings(for_counts: str = "Pass sample.to_dict()") -> BadValue:
    return BadValue(
        f"This Series can be read in two ways. {for_counts} if it holds counts, "
        "or pass sample.tolist() if it holds the outcomes one by one."
    )


def unpack_frame(frame: Any, expected: ExpectedOutcomes) -> Unpacked:
    if frame.shape[1] == 1:
        return unpack_series(frame.iloc[:, 0], expected)
    rows = [tuple(map(plain, row)) for row in frame.itertuples(index=False, name=None)]
    count_at = _count_column([str(heading) for heading in frame.columns])
    are_outcomes = any(map(expected.has, rows))
    if are_outcomes and (count_at is None or not any(expected.has(row[:count_at]) for row in rows)):
        return rows
    if count_at is not None and not are_outcomes:
        labels = [row[0] if count_at == 1 else row[:count_at] for row in rows]
        if any(map(expected.has, labels)) or frame.shape[1] == 2 == count_at + 1:
            return counts_by_label(labels, [row[count_at] for row in rows])
    raise BadValue(
        "It is not clear which columns of this DataFrame to test. Pass "
        "dict(zip(frame['outcome'], frame['count'])) for counts, or frame['outcome'].tolist() for outcomes."
    )


def _count_column(headings: list[str]) -> int | None:
    headed = [at for at, heading in enumerate(headings) if bare(heading) in COUNT_HEADINGS]
    if len(headed) == 1:
        return headed[0]
    if headings == ["0", "1"] or (headings and is_count_heading(headings[-1])):
        return len(headings) - 1
    return None


def counts_by_label(labels: Iterable[Any], values: Iterable[Any]) -> dict[Any, Any]:
    counts = {}
    for label, value in zip(labels, values, strict=True):
        if label in counts:
            raise BadValue(f"The sample lists {label!r} twice. Add its counts together, and pass a dict.")
        counts[label] = value
    return counts

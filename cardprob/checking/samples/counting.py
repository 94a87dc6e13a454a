"""Counts from a sample in memory, whatever its shape. One that can be read in two ways is refused."""

from collections import Counter
from collections.abc import Collection, Iterable, KeysView, Mapping
from typing import Any

import numpy as np

from cardprob.formats.counts.names import is_missing_name, missing_values
from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution
from cardprob.support.errors import BadType, BadValue
from cardprob.support.extras import is_pandas
from cardprob.support.inputs import hashable, whole

from .from_pandas import counts_by_label, unpack_frame, unpack_series
from .values import ExpectedOutcomes, is_count, is_missing, plain

FEWEST_TRIALS = 100  # that anyone would hand over as bare counts
CLOSE_FIT = 0.9  # an overlap that does not come about by chance


def counts_of(sample: Any, exact_values: Distribution) -> dict[Outcome, int]:
    """Counts, from a mapping of them, from pairs, from pandas or numpy, or from the outcomes one by one."""
    expected = ExpectedOutcomes(exact_values)
    if is_pandas(sample, "DataFrame"):
        sample = unpack_frame(sample, expected)
    elif is_pandas(sample, "Series"):
        sample = unpack_series(sample, expected)
    elif _is_values_and_counts(sample, expected):
        sample = counts_by_label(map(plain, sample[0]), sample[1])
    if not hasattr(sample, "items"):
        sample = _counted(sample, expected)
    counts = {plain(key): whole(f"The count of {key!r}", plain(n)) for key, n in sample.items()}
    return _by_outcome(counts, expected)


def _by_outcome(counts: dict[Any, int], expected: ExpectedOutcomes) -> dict[Outcome, int]:
    meant = {key: expected.meant(key) for key in counts}
    if any(count and _is_gap(key) and not expected.has(key) for key, count in counts.items()):
        raise missing_values("The sample")
    if all(_is_slip(key, outcome) for key, outcome in meant.items() if key is not outcome):
        return counts
    merged = dict.fromkeys(meant.values(), 0)
    for key, count in counts.items():
        merged[meant[key]] += count
    return merged


def _is_gap(key: Any) -> bool:
    if isinstance(key, tuple):
        return any(map(is_missing, key))
    return is_missing_name(key) if isinstance(key, str) else is_missing(key)


def _is_slip(key: Any, outcome: Outcome) -> bool:
    """A stray capital is left for the report to point out. Any other change is a way of naming."""
    return isinstance(outcome, str) and key == outcome.capitalize()


def _is_values_and_counts(sample: Any, expected: ExpectedOutcomes) -> bool:
    """Is it the two arrays that np.unique gives with return_counts?"""
    if not (isinstance(sample, tuple) and len(sample) == 2):
        return False
    if not all(isinstance(part, np.ndarray) and part.ndim for part in sample):
        return False
    values, counts = ([plain(item) for item in part] for part in sample)
    if expected.has(tuple(values)):
        return False
    if len(values) != len(counts) or not all(map(is_count, counts)):
        return False
    return len(set(values)) == len(values)


def _counted(sample: Any, expected: ExpectedOutcomes) -> Mapping[Any, Any]:
    if isinstance(sample, np.ndarray | np.generic):
        sample = sample.tolist()
    if not isinstance(sample, Iterable) or isinstance(sample, KeysView | set | frozenset):
        raise BadType(
            f"A sample is a dict of counts, a list of outcomes or a file of counts, not {sample!r}."
        )
    seen: Counter[Any] = Counter(hashable("An outcome", plain(item)) for item in sample)
    if _are_pairs(seen, expected):
        pairs = list(seen.elements())
        return counts_by_label((plain(pair[0]) for pair in pairs), (pair[1] for pair in pairs))
    if _are_rows(seen, expected):
        raise BadValue(
            "This sample holds rows of values, and no row is an outcome. Pass a dict of counts, "
            "or the outcomes in one flat list, as from sample.ravel()."
        )
    if isinstance(sample, Collection) and _may_be_counts(sample, seen, expected):
        raise BadValue(
            "These numbers may be counts without their outcomes. If so, pass a dict, such as "
            "dict(enumerate(sample)) after np.bincount. If they are outcomes, pass Counter(sample)."
        )
    return seen


def _are_pairs(seen: Counter[Any], expected: ExpectedOutcomes) -> bool:
    """Is each item an outcome and its count, as from Counter.most_common?"""
    if not all(isinstance(item, tuple) and len(item) == 2 for item in seen):
        return False
    labels = [plain(label) for label, _ in seen]
    if not any(map(expected.has, labels)):
        return False
    if not any(map(expected.has, seen)):
        return True
    if len(set(labels)) == seen.total() and all(map(expected.has, labels)):
        raise BadValue(
            "These pairs could be outcomes, or each an outcome and its count. "
            "Pass Counter(sample) for outcomes, or dict(sample) for counts."
        )
    return False


def _are_rows(seen: Counter[Any], expected: ExpectedOutcomes) -> bool:
    """Is it outcomes in batches, or arrays of something else, such as np.histogram gives?"""
    if not all(isinstance(item, tuple) and len(item) > 2 for item in seen):
        return False
    return not any(map(expected.has, seen)) and any(map(expected.has_most, seen))


def _may_be_counts(sample: Collection[Any], seen: Counter[Any], expected: ExpectedOutcomes) -> bool:
    """Do the numbers make more sense as counts, as from np.bincount or a dict's values, than as outcomes?"""
    if not all(map(is_count, seen)) or not 1 < seen.total() - seen[0] <= len(expected):
        return False
    numbers = [int(plain(item)) for item in sample]
    if sum(numbers) >= FEWEST_TRIALS and not expected.has_most(filter(None, numbers)):
        return True
    as_counts = expected.overlap(dict(enumerate(numbers)))
    return sum(numbers) > 2 * len(numbers) and as_counts > max(CLOSE_FIT, expected.overlap(seen))

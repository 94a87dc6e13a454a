"""Renaming the labels in states and moves."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from typing import Any

from cardprob.cards.counts import Label
from cardprob.problems.moves import ENDED, PLAYING, Add, Choose, Move
from cardprob.problems.rule import Rule

Names = dict[Label, Label]


def renamed(value: Any, names: Names) -> Any:
    """The value with its labels renamed, wherever they stand in tuples, frozensets and options."""
    if value in names:
        return names[value]
    if type(value) is frozenset and names.keys() >= value:  # much the quicker for a large set
        return frozenset(map(names.__getitem__, value))
    if isinstance(value, tuple | frozenset):
        return getattr(value, "_make", type(value))([renamed(item, names) for item in value])
    if isinstance(value, Add | Choose):
        return value.renamed(partial(renamed, names=names))
    return value


@dataclass(frozen=True)
class _Sealed:
    """Keeps a value from being renamed."""

    value: Any


def shape(move: Move, rule: Rule) -> Any:
    """What a move comes to, in tuples and frozensets.

    The order of a decision's options is left out, since it only settles ties. An outcome is never renamed.
    """
    if move.kind == PLAYING:
        return move.state
    if move.kind == ENDED:
        return _Sealed(move.state)
    options = rule.options(move.state).items()
    return frozenset((name, _Sealed((inner.kind, inner.gain)), shape(inner, rule)) for name, inner in options)


def places_in(value: Any, labels: list[Label]) -> dict[Label, list[tuple[int, ...]]]:
    """The paths to each label that stands in the value. Labels that play the same part get the same paths."""
    places: dict[Label, list[tuple[int, ...]]] = defaultdict(list)
    _find(value, dict.fromkeys(labels), (), places)
    return {label: sorted(paths) for label, paths in places.items()}


def standard_names(value: Any, labels: list[Label]) -> Names:
    """A renaming of the value's labels, after which values that differ only in names are mostly equal."""
    places = places_in(value, labels)
    return dict(zip(sorted(places, key=places.__getitem__), labels, strict=False))


def _find(
    value: Any, blanks: Names, path: tuple[int, ...], places: dict[Label, list[tuple[int, ...]]]
) -> None:
    """Note the path to each label. A member of a set has no index, so it goes by its shape."""
    if value in blanks:
        places[value].append(path)
    elif isinstance(value, tuple):
        for i, item in enumerate(value):
            _find(item, blanks, (*path, i), places)
    elif isinstance(value, Add):
        _find(value.state, blanks, path, places)
    elif isinstance(value, Choose):
        _find(value.options, blanks, path, places)
    elif isinstance(value, frozenset):
        for item in value:
            _find(item, blanks, (*path, hash(renamed(item, blanks))), places)

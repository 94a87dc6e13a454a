"""Renaming the labels in states and moves."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from cardprob.cards.deck import Label
from cardprob.problems.moves import ENDED, PLAYING, Add, Choose, Move
from cardprob.problems.rule import Rule

Names = dict[Label, Label]


def renamed(value: Any, names: Names) -> Any:
    """The value with its labels renamed, wherever they stand in tuples, frozensets and options."""
    if value in names:
        return names[value]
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

"""What a trial returns, as real outcomes. One of them, or one part of a tuple, may be the counter."""

from typing import Any, NamedTuple

import numpy as np

from cardprob.maths.diagrams.diagram import apply, leaves_of
from cardprob.program.flow import spread
from cardprob.program.state import now
from cardprob.program.values.base import is_plain
from cardprob.program.values.counters import Tallied, are_amounts
from cardprob.program.values.lists.rows import Row, is_solid, pair
from cardprob.program.values.operations import entries

from .copies import exported


class WithCounter(NamedTuple):
    """An outcome that holds all the gains so far, plus `offset`."""

    offset: Any
    before: tuple[Any, ...] | None = None  # the parts of the tuple around it, if it is in one
    after: tuple[Any, ...] = ()


def outcome_for(returned: Any, has_counted: bool) -> Any:
    """Until there has been a gain, any number that is returned can be taken for the counter's."""
    if not is_plain(returned) and any(map(_counters_in, leaves_of(returned))):
        return spread(returned, _with_counter)
    is_early = now.plan.counter is not None and now.plan.has_counters and not has_counted
    return apply(_as_counter, exported(returned)) if is_early else exported(returned)


def _as_counter(outcome: Any) -> Any:
    return (
        WithCounter(outcome) if are_amounts(outcome) and not isinstance(outcome, bool | np.bool_) else outcome
    )


def _counters_in(leaf: Any) -> list[int]:
    parts = [value for _, value in entries(leaf)] if type(leaf) in (tuple, Row) else [leaf]
    return [
        place for place, part in enumerate(parts) if any(isinstance(own, Tallied) for own in leaves_of(part))
    ]


def _with_counter(leaf: Any) -> Any:
    if isinstance(leaf, Tallied):
        return apply(WithCounter, leaf.returned())
    if not ((places := _counters_in(leaf)) and is_solid(row := entries(leaf))):
        return exported(leaf)
    parts = [value for _, value in row]
    place = next((i for i in places if _is_chosen(parts[i])), places[0])
    for other in (
        own for i in places if i != place for own in leaves_of(parts[i]) if isinstance(own, Tallied)
    ):
        other.returned()
    before, after = exported(pair(*parts[:place])), exported(pair(*parts[place + 1 :]))

    def whole(part: Any) -> Any:
        if isinstance(part, Tallied):
            return apply(WithCounter, part.returned(), before, after)
        return apply(lambda first, middle, last: (*first, middle, *last), before, exported(part), after)

    return spread(parts[place], whole)


def _is_chosen(part: Any) -> bool:
    return any(isinstance(leaf, Tallied) and leaf.offset is not None for leaf in leaves_of(part))

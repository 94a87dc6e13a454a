"""Telling which of a trial's variables make it too large, and noticing early one that grows without end."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from cardprob.engines.diagrams.solving import Running
from cardprob.maths.arrays import Array, enumerated, uniques
from cardprob.program.state import Restart, Unsupported, now
from cardprob.support.errors import TooLarge

from .graph import as_bytes
from .states import Waiting

LONGEST = 20_000  # legs in a play that does not come back to an earlier state
LOOKS_AT = {8, 24, 100, 1000}  # the legs of one template after which growth without end is looked for
FEW_STATES, BATCH = 200, 4000


def culprits(templates: Iterable[Waiting]) -> str:
    """A sentence on why the states have not merged."""
    values, states = Counter[str](), 0
    for waiting in templates:
        states += waiting.data.size
        for name, column in zip(waiting.names, waiting.data.rows.T, strict=False):
            values[name] = max(values[name], len(uniques(column)))
    ranked = values.most_common(4)
    many = [(name, count) for name, count in ranked if count**2 >= ranked[0][1] > 1]
    if states < FEW_STATES or not many:
        return "It is the different cards dealt, or left in the piles, that are multiplying."
    listed = ", ".join(f"{name} ({count:,} or more)" for name, count in many)
    return f"The variables whose values are multiplying are: {listed}."


def too_long(variables: str) -> TooLarge:
    after_deciding = " After a decision, every return must include it." if now.plan.decides else ""
    error = TooLarge(
        f"A play can go past {LONGEST:,} turns without coming back to an earlier state, and may never end. "
        f"{variables} One count may go unbounded: a number that is only added to, and is then returned, "
        f"alone or in a tuple.{after_deciding}"
    )
    error.advice = "a bound on the loop, keeping a lead in place of two scores, or cardprob.simulate"
    return error


def refuse_endless_growth(running: Running, waiting: Waiting, row: Array) -> None:
    """If a leg can add to some numbers and change nothing else, see whether it can do so again and again.

    A policy need not play that way, and a pile would run out.
    """
    if len(waiting.legs) not in LOOKS_AT or running.has_policy or waiting.template.piles:
        return
    leaves = running.interpreter.catalogue.leaves
    with suppress(Unsupported):
        steps = [
            _steps(leaves, row[: len(waiting.names)], later)
            for later in _successors(running, waiting, row[None])[:100]
        ]
        for step in sorted(filter(None, steps), key=len)[:3]:
            if _goes_on(running, waiting, row, step):
                _refuse([waiting.names[place] for place in step])


def _steps(leaves: list[Any], row: Array, later: Array) -> dict[int, tuple[Any, Any]]:
    """The two values in each column that differs, if they are all numbers."""
    ends = {
        place: (leaves[own], leaves[later[place]]) for place, own in enumerate(row) if own != later[place]
    }
    return ends if all(type(end) in (int, Fraction) for pair in ends.values() for end in pair) else {}


def _goes_on(running: Running, waiting: Waiting, row: Array, steps: dict[int, tuple[Any, Any]]) -> bool:
    number, width = running.interpreter.catalogue.number, len(waiting.names)

    def after(turns: range) -> Array:
        rows = np.tile(row, (len(turns), 1))
        for place, (first, second) in steps.items():
            rows[:, place] = [number(first + turn * (second - first)) for turn in turns]
        return rows

    batches = [range(first, first + BATCH) for first in range(0, LONGEST, BATCH)]
    for turns in [range(LONGEST, LONGEST + 1), *batches]:  # one turn far on rules out most loops
        reached = _successors(running, waiting, after(turns))
        wanted = after(range(turns.start + 1, turns.stop + 1))
        if not len(reached) or not set(as_bytes(wanted[:, :width])) <= set(as_bytes(reached[:, :width])):
            return False
    return True


def _successors(running: Running, waiting: Waiting, rows: Array) -> Array:
    """The rows of the same template that one leg can lead to."""
    options = (
        len(running.interpreter.catalogue.leaves[rows[0, -waiting.template.told]])
        if waiting.template.told
        else 1
    )
    owner, option = enumerated(np.full(len(rows), options))
    leg = running.leg_from(waiting.template, rows[owner], option)
    found = [stop.rows for stop in leg.stops if stop.template == waiting.template]
    return np.concatenate(found) if found else rows[:0]


def _refuse(growing: list[str]) -> None:
    """Of two numbers that are both returned, the wrong one may have been taken for the counter."""
    plan = now.plan
    if plan.rivals and plan.counter is not None:
        plan.not_counters = (plan.not_counters | {plan.counter}) - {plan.rivals[-1]}
        plan.counter = plan.rivals.pop()
        raise Restart
    raise too_long(f"What keeps growing is {', '.join(dict.fromkeys(growing))}.")

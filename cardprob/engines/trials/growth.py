"""Telling which of a trial's variables make it too large, and noticing early one that grows without end."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, cycle, islice, pairwise
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.problems.moves import CHOOSING, ENDED, MEASURING, PLAYING
from cardprob.support.errors import Retry, TooLarge

from .checkpoints import Site
from .nodes import Explorer, Node
from .program import Program
from .questions import Answer, Question
from .runs import Run
from .simplifying import EACH, FRAME
from .trial_space import TrialSpace

LONGEST = 20_000  # random events in a play that does not come back to an earlier state
LOOKS_AT = {16, 48, 384, 3072}  # the levels at which growth without end is looked for
MANY_RUNS = 5000  # after which it is looked for once too, since the states may multiply at every level
LONGEST_ROUND = 6  # questions in a round of play that is tried again and again
RECENT = 4000  # states, by which the variables are judged


def culprits(explorer: Explorer) -> str:
    """A sentence on why the states have not merged."""
    face_up = any("face down" in obstacle for obstacle in explorer.program.obstacles)
    if face_up or len(explorer.unmerged) > 4 * len(explorer.nodes):
        causes = [cause for cause, _ in explorer.program.obstacles.most_common(2)]
        return f"Plays could not be merged, since {'; and '.join(causes) or _in_one_statement(explorer)}."
    values = defaultdict(set)
    for key in islice(reversed(explorer.nodes), RECENT):
        for variable, value in _variables(key):
            values[variable].add(value)
    ranked = sorted(values, key=lambda variable: -len(values[variable]))
    many = [variable for variable in ranked[:4] if len(values[variable]) ** 2 >= len(values[ranked[0]]) > 1]
    if len(explorer.nodes) < 200 or not many:
        return "It is the different cards dealt, or left in the piles, that are multiplying."
    listed = ", ".join(f"{variable} ({len(values[variable]):,} or more)" for variable in many)
    return f"The variables whose values are multiplying are: {listed}."


def _in_one_statement(explorer: Explorer) -> str:
    node: Node | None = explorer.unmerged[-1]
    while node and node.key is None:
        node = node.parent
    site = node.key[-2][0] if node else None
    where = f"line {site.line}, in {site.function}," if site else "one statement"
    return f"{where} makes many random picks at once"


def _variables(key: Any) -> Iterator[tuple[str, Any]]:
    *frames, loops = key
    for site, values, _, _ in frames:
        for name, value in zip(site.live, values, strict=True):
            yield _described(name, site), value
    yield "the items left in a loop, or a shuffled list", loops


def _described(name: str, site: Site) -> str:
    if site.function.startswith(EACH):
        return f"the comprehension at line {site.line}"
    return f"{'a loop' if name.startswith(FRAME) else name} in {site.function}"


def too_long(variables: str) -> TooLarge:
    return TooLarge(
        f"A play can go past {LONGEST:,} random events without coming back to an earlier state, and may "
        f"never end. {variables} Try a bound on the loop, or cardprob.simulate. One count may go unbounded: "
        "a plain variable that is only added to, and is returned as the trial's whole outcome, by "
        "`return n` in the trial or in a helper that the trial calls as `return helper()`. After a decision, "
        "every return must include it."
    )


def too_deep() -> TooLarge:
    return TooLarge("The trial calls itself more deeply than can be followed. Write that as a loop.")


class Lookout:
    """Watches the newest states of a long play."""

    def __init__(self, space: TrialSpace, has_policy: bool) -> None:
        """A round that is tried again and again need not be one that a policy would play."""
        self.space, self._to_look_at = space, set() if has_policy else {*LOOKS_AT, MANY_RUNS}

    def look(self, states: Array, depth: int) -> None:
        """Refuse a play that has gone on too long, or is sure to."""
        space, explorer = self.space, self.space.explorer
        newest = states[space.kind[states] != ENDED].max(initial=-1)
        is_due = depth in self._to_look_at or (MANY_RUNS in self._to_look_at and explorer.runs > MANY_RUNS)
        if newest >= 0 and is_due and not explorer.program.has_shuffles:
            self._to_look_at.remove(depth if depth in self._to_look_at else MANY_RUNS)
            # A decision may lie just past the way out of the loop that grows.
            by_chance = states[~np.isin(space.kind[states], [ENDED, CHOOSING])].max(initial=-1)
            for state in sorted({newest, by_chance} - {-1}):
                _refuse_endless_growth(explorer, space.states[state].node)
        if newest >= 0 and depth > LONGEST:
            raise too_long(culprits(explorer))


def _refuse_endless_growth(explorer: Explorer, node: Node) -> None:
    """Give the last few answers on the way to a node again and again, and see if a variable keeps growing."""
    _, path = node.path(from_start=True)
    steps = [(before.question, after.answer) for before, after in pairwise(path)]
    rounds = [
        steps[-length - skip : len(steps) - skip] for length in range(1, LONGEST_ROUND + 1) for skip in (0, 3)
    ]
    lasting = (again for again in rounds if again and _pumped(explorer.program, steps, again, 500))
    for again in islice(lasting, 2):
        runs = [_pumped(explorer.program, steps, again, LONGEST // part) for part in (4, 2, 1)]
        if not all(runs):
            continue
        standings = [run.standing for run in runs if run and run.standing]
        if len(standings) < 3:
            if len(explorer.unmerged) > 4 * len(explorer.nodes):
                raise too_long(culprits(explorer))
        elif growing := _growing(*(dict(_variables(standing.frozen.key)) for standing in standings)):
            raise too_long(f"What keeps growing is {', '.join(growing)}.")


def _pumped(
    program: Program, steps: list[tuple[Question, Answer]], again: list[Any], events: int
) -> Run | None:
    """A run of the steps, and then of about so many more in rounds. None if play does not go that way."""
    answers = len(steps) + events - events % len(again)
    planned = islice(chain(steps, cycle(again)), answers)

    def script(question: Question, stack: Any) -> Answer:
        expected, answer = next(planned, (None, ()))
        if expected is None or not _takes_the_same_answers(expected, question):
            return None
        if question.kind == MEASURING:
            return sum(stack.counts)
        is_possible = question.kind != PLAYING or run.asked <= len(steps) or _holds(stack.counts, answer)
        return answer if is_possible else None

    run = Run(program, script)
    try:
        reached = run.recompiled(None, answers)
    except Retry:
        raise
    except RecursionError:
        raise too_deep() from None
    except Exception:  # if play can really go this way, the walk will come to it
        return None
    return run if type(reached) is Question and run.asked > answers else None


def _takes_the_same_answers(expected: Question, question: Question) -> bool:
    if expected.kind == question.kind == CHOOSING:  # what the player is told may be the very thing that grows
        return len(expected.detail.told.options) == len(question.detail.told.options)
    return expected.is_like(question)


def _holds(counts: Sequence[int], hand: Sequence[int]) -> bool:
    return all(place < len(counts) and counts[place] >= hand.count(place) for place in hand)


def _growing(early: dict[str, Any], middle: dict[str, Any], late: dict[str, Any]) -> list[str]:
    """The variables that have grown steadily, at a quarter, a half and the whole of a long play."""
    sizes = {name: [_size(values.get(name)) for values in (early, middle, late)] for name in late}
    return [
        name for name, (a, b, c) in sizes.items() if b - a > LONGEST / 100 and 10 * (c - b) > 18 * (b - a)
    ]


def _size(frozen: Any) -> int:
    """How much a frozen value holds, counting a number as its size."""
    if isinstance(frozen, tuple | frozenset):
        return len(frozen) + sum(map(_size, frozen))
    if isinstance(frozen, str):
        return (
            int(min(abs(float(frozen)), 1e300))
            if re.fullmatch(r"-?\d+\.\d+(e\+\d+)?", frozen)
            else len(frozen)
        )
    return abs(int(frozen)) if isinstance(frozen, int | Fraction) else 0

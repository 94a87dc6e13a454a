"""Following some of the plays for a while, and then all that are left.

Nothing is copied at a branch. The guard narrows, and what is written meanwhile remembers that guard.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import islice
from typing import Any, NoReturn

from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    both,
    diagram,
    either,
    in_group,
    negated,
    select,
)
from cardprob.maths.diagrams.shapes import Shape, crossed

from .state import Exit, Guard, Impure, Stopped, Uncuttable, Unsupported, Way, Zone, now, refuse

RECENT = 6  # conditions of the guard that a failure is checked against. Any that slips by weighs nothing.
BRANCH_SECONDS, CONDITION_SECONDS = 6e-6, 2e-7
FAR = (Way.RAISE, Way.REJECT, Way.DOUBT, Way.CUT)  # ways that leave a function's caller too


def narrowed(guard: Guard, condition: Condition) -> Guard | None:
    """None if it is plain that no play is left."""
    if type(condition) is not Diagram:
        return guard if condition else None
    group = condition.leaves.index(True)
    if condition.shape in guard:
        return guard if guard[condition.shape] == group else None
    return {**guard, condition.shape: group}


def joined(first: Guard, second: Guard) -> Guard | None:
    if second.items() <= first.items():
        return first
    return (
        None if any(first.get(shape, group) != group for shape, group in second.items()) else first | second
    )


def place(guard: Guard) -> None:
    """Give its variables their levels, so that a scan's cards lie in the order in which it read them."""
    for shape in guard:
        shape.variable.place()


def known(value: Any) -> Any:
    """The value, as a single leaf if the guard settles it."""
    if type(value) is Diagram and value.shape in now.guard:
        return value.leaves[now.guard[value.shape]]
    return value


def all_of(groups: tuple[tuple[Shape, int], ...]) -> Condition:
    """Guards grow at the end, so most of the work has been done before."""
    memo, done = now.store.memo, len(groups)
    while done and groups[:done] not in memo:
        done -= 1
    condition = memo[groups[:done]] if done else True
    for last in range(done, len(groups)):
        condition = memo[groups[: last + 1]] = both(condition, in_group(*groups[last]))
    return condition


def holds(guard: Guard, given: Guard) -> Condition:
    """Whether a play is under a guard, for plays that are known to be under another."""
    now.store.spend(CONDITION_SECONDS * len(guard))
    groups = tuple([group for group in guard.items() if given.get(group[0]) != group[1]])
    return False if any(shape in given for shape, _ in groups) else all_of(groups)


def any_of(conditions: Iterable[Condition]) -> Condition:
    return reduce(either, conditions, False)


def is_possible(condition: Condition = True, depth: int | None = None) -> bool:
    """False only if no play is under the guard with this condition, whatever cards the decks hold."""
    if (condition := known(condition)) is False:
        return False
    place(now.guard)
    for shape, group in islice(reversed(now.guard.items()), depth):
        if condition is False:
            break
        condition = both(condition, in_group(shape, group))
    return condition is not False


def possible(value: Any, where: Condition) -> Any:
    """Without the leaves that it has only where the condition fails."""
    if type(value) is not Diagram or type(where) is not Diagram:
        return value
    _, left, right = crossed(where.shape, value.shape)
    kept = set(right[left == where.leaves.index(True)].tolist())
    if len(kept) == len(value.leaves):
        return value
    return diagram(value.shape, [leaf if i in kept else NOTHING for i, leaf in enumerate(value.leaves)])


class _Side:
    """Around code that only some plays run. Impossible plays run too, and what they meet does not count."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: Any, error: Any, trace: Any) -> bool:
        if isinstance(error, Unsupported) and not error.can_happen:
            error.can_happen = is_possible()
            return not error.can_happen
        return kind is Stopped


SIDE = _Side()


def resume(guard: Guard | None) -> None:
    guard = joined(guard, now.base) if guard is not None and now.base else guard
    if guard is None:
        raise Stopped
    now.guard = guard


def rejoin(before: Guard, mark: int) -> None:
    """Go on with the plays of an earlier guard, but for those in the exits after the first `mark`."""
    now.store.spend(BRANCH_SECONDS + CONDITION_SECONDS * len(before))
    resume(before)
    if len(now.exits) > mark:
        resume(
            narrowed(now.guard, negated(any_of(holds(exit.guard, now.guard) for exit in now.exits[mark:])))
        )


def taken_back(mark: int, *ways: Way) -> list[Exit]:
    """Remove the exits of these ways since a mark, because their plays have come back."""
    recent = now.exits[mark:]
    now.exits[mark:] = [exit for exit in recent if exit.way not in ways]
    return [exit for exit in recent if exit.way in ways]


def leave(way: Way, condition: Condition = True, value: Any = None) -> None:
    """The plays in which the condition holds leave."""
    before = now.guard
    if (guard := narrowed(before, condition)) is not None:
        place(guard)
        now.exits.append(Exit(way, guard, value, now.activation.stack() if way in FAR else ()))
    resume(narrowed(before, negated(condition)))


def fail_if(condition: Condition, error: Any) -> None:
    """`error` is an exception, or the interpreter's value for one."""
    if condition is not False and is_possible(condition, RECENT):
        leave(Way.RAISE, condition, error)
    elif condition is True:
        raise Stopped


def fail(error: Any) -> NoReturn:
    fail_if(True, error)
    raise Stopped


def when(condition: Condition, action: Callable[..., Any], *arguments: Any) -> Any:
    """Its value in the plays where the condition holds."""
    if type(condition) is not Diagram:
        return action(*arguments) if condition else NOTHING
    before, mark, value = now.guard, len(now.exits), NOTHING
    with SIDE:
        resume(narrowed(before, condition))
        value = action(*arguments)
    rejoin(before, mark)
    return value


def steps_when(condition: Condition, steps: Iterator[Any]) -> Iterator[Any]:
    """As `when`, for statements, which may yield."""
    if type(condition) is not Diagram:
        if condition:
            yield from steps
        return
    before, mark = now.guard, len(now.exits)
    with SIDE:
        resume(narrowed(before, condition))
        yield from steps
    rejoin(before, mark)


def for_each_leaf(value: Diagram, action: Callable[[Any], Any]) -> list[Any]:
    before, mark, results = now.guard, len(now.exits), []
    now.store.spend((BRANCH_SECONDS + CONDITION_SECONDS / 4 * len(before)) * value.shape.size)
    for group, leaf in enumerate(value.leaves):
        now.guard, result = {**before, value.shape: group}, NOTHING
        with SIDE:
            result = action(leaf)
        results.append(result)
    rejoin(before, mark)
    return results


def spread(value: Any, action: Callable[[Any], Any]) -> Any:
    """The action on each thing that a value may be, in the plays where it is that."""
    value = known(value)
    if type(value) is not Diagram:
        return action(value)
    return alive(select(value.shape, for_each_leaf(value, action)))


def obstacle_to(cut: Callable[[], NoReturn]) -> Uncuttable:
    """Try a cut. If it cannot be made for all the current plays, they all go on, and this says why."""
    before, mark = now.guard, len(now.exits)
    try:
        cut()
    except Uncuttable as obstacle:
        now.guard, now.exits[mark:] = before, []
        return obstacle


def alive(value: Any) -> Any:
    if value is NOTHING:
        raise Stopped
    return value


@contextmanager
def purely(what: str, zone: Zone | None = None) -> Iterator[None]:
    """Around code that is run at another time, or in another order, than Python would run it."""
    outer, before, mark = now.zone, now.guard, len(now.exits)
    now.zone = zone or Zone(outer)
    try:
        yield
    except Stopped:
        _forbid_exits(what, mark)
        raise
    finally:
        now.zone, now.guard = outer, before
    _forbid_exits(what, mark)


def _forbid_exits(what: str, mark: int) -> None:
    if any(holds(exit.guard, {}) is not False for exit in taken_back(mark, *Way)):
        refuse(f"an error in {what}", Impure)

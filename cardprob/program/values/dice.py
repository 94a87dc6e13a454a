"""Where randomness enters: each roll and each card is a new variable."""

import operator
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from math import lcm
from typing import Any, NoReturn

import numpy as np

from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, if_else, in_group, leaves_of, select
from cardprob.maths.diagrams.distinct import numbered
from cardprob.maths.diagrams.shapes import TOP, Urn, Variable, extended, merged
from cardprob.program.cells import Cell
from cardprob.program.flow import alive, holds, known
from cardprob.program.state import Guard, Impure, Restart, ShownValue, now, refuse
from cardprob.support.errors import TooLarge
from cardprob.support.exactness import Exact, stands_for
from cardprob.support.exactness import exact as checked_exact
from cardprob.support.limits import MOST_OPTIONS

from .base import Builtin, Entry, Value

NOTHING_LEFT = object()
FEW_FACES = 12  # up to which a die always shows its faces


def new_variable(weights: Sequence[int], urn: Urn | None = None) -> Variable:
    if now.plan.trace:
        refuse("some randomness other than one pile from deck.shuffled()")
    zone = now.zone
    while zone:
        if not zone.may_roll:
            refuse("a random call in a comparison or a cached function", Impure)
        zone = zone.outer
    now.draws += 1
    return Variable(now.store, weights, urn, tuple(now.guard))


def check_options(options: int) -> None:
    if options > MOST_OPTIONS:
        raise TooLarge(f"One random call has more than {MOST_OPTIONS:,} values, which is the limit.")


def exact(number: Any) -> Exact:
    if type(number) is int:
        return number
    if (key := (exact, type(number), number)) not in now.memo:
        now.memo[key] = checked_exact("A number", stands_for(number, now.doubtful))
    return now.memo[key]


def pick(weights: Any) -> Any:
    """The place of one option. `weights` is a tuple of whole numbers, or a diagram of such tuples.

    All the leaves share one variable: a point on a line, which each of them cuts into parts in its own way.
    """
    weights = known(weights)
    rows = [row if any(row) else (1,) for row in leaves_of(weights)]
    line = lcm(*map(sum, rows))
    now.store.spend(3e-7 * sum(map(len, rows)))
    ends = [[end * step for end in accumulate(row)] for row in rows for step in [line // sum(row)]]
    cuts = sorted({0}.union(*ends))
    if len(cuts) == 2:
        return apply(lambda row: next((i for i, weight in enumerate(row) if weight), 0), weights)
    now.rolls += 1
    variable = new_variable([high - low for low, high in pairwise(cuts)])
    shape = extended(weights.shape if type(weights) is Diagram else TOP, variable)
    face_at = {cut: face for face, cut in enumerate(cuts)}
    widths = [face_at[high] - face_at[low] for row in ends for low, high in pairwise([0, *row])]
    options = np.repeat(np.concatenate([np.arange(len(row)) for row in ends]), widths)
    groups, firsts = numbered(options, max(map(len, ends)))
    shape = merged(shape, groups, len(firsts))
    return int(options[0]) if shape is TOP else Diagram(shape, options[firsts].tolist())


def below(bound: Any) -> Any:
    """A whole number from 0 up to a bound, which may be random."""
    check_options(max(leaves_of(bound)))
    return pick(apply(lambda size: (1,) * size, bound))


def shown(value: Any) -> Any:
    now.shown.append(ShownValue(now.guard, value))
    return value


def chosen(place: Any, options: Sequence[Any]) -> Any:
    """The option at a random place. The options may be random too."""
    if type(place) is not Diagram:
        return options[place] if place < len(options) else alive(NOTHING)
    return select(place.shape, [options[leaf] if leaf < len(options) else NOTHING for leaf in place.leaves])


def roll(faces: Sequence[Any]) -> Any:
    """One of these, all equally likely."""
    check_options(len(faces))
    if now.plan.hides_faces and len(faces) > FEW_FACES and not now.zone and _can_be_hidden(faces):
        return _hidden_roll(faces if type(faces) is range else tuple(faces))
    return shown(chosen(below(len(faces)), faces))


def _can_be_hidden(faces: Sequence[Any]) -> bool:
    if type(faces) is range:
        return True
    return (
        len(kinds := set(map(type, faces))) == 1
        and kinds <= {int, str, np.int64}
        and len(set(faces)) == len(faces)
    )


class HiddenFace(Value):
    """The n-th different face that a large die has shown. Any use but `==` brings the faces back.

    Which rolls are equal has the same distribution, and 23 birthdays then have 23 values where they had 365.
    """

    is_a_guess = True

    def __init__(self, die: Any) -> None:
        self.die = die

    @property
    def kind(self) -> Any:
        return show_faces()

    def refuse(self, what: str) -> NoReturn:
        show_faces()

    def sort_for(self, name: str) -> Any:
        return (self.die, self.die.tests[name]) if name in self.die.tests else show_faces()

    def operate(self, name: str, *others: Any) -> Any:
        if name not in ("eq", "ne") or type(others[0]) is not HiddenFace or others[0].die is not self.die:
            show_faces()
        return self.die.tests[name].call([self, *others], {})


def are_faces_of_one_die(values: list[Any]) -> bool:
    return all(type(value) is HiddenFace and value.die is values[0].die for value in values)


def show_faces() -> NoReturn:
    now.plan.hides_faces = False
    raise Restart


def _hidden_roll(faces: Any) -> Any:
    if (key := (HiddenFace, type(faces[0]), faces)) not in now.memo:
        now.memo[key], now.memo[HiddenFace] = _LargeDie(type(faces[0])), True
    die = now.memo[key]
    die.faces.append(HiddenFace(die))
    seen = settled(die.seen.get())
    number = pick(apply(lambda count: (*[1] * count, len(faces) - count), seen))
    die.seen.set(apply(lambda count, face: max(count, face + 1), seen, number))
    die.rolls.append((now.guard, face := chosen(number, die.faces)))
    return face


def faces_shown(row: list[Entry]) -> list[Entry] | None:
    """The different faces in a row, if it is all the rolls of one die so far."""
    die = getattr(leaves_of(row[0][1])[0], "die", None) if row else None
    if die is None or len(row) != len(die.rolls):
        return None
    for (present, value), (guard, face) in zip(row, die.rolls, strict=True):
        if present is not True or value is not face or holds(guard, now.guard) is not True:
            return None
    return [(apply(operator.gt, die.seen.get(), number), face) for number, face in enumerate(die.faces)]


class _LargeDie:
    def __init__(self, kind: type) -> None:
        self.kind, answer = kind, np.bool_ if kind is np.int64 else bool
        self.tests = {
            "eq": Builtin(partial(apply, lambda first, second: answer(first is second))),
            "ne": Builtin(partial(apply, lambda first, second: answer(first is not second))),
        }
        self.faces: list[HiddenFace] = []
        self.rolls: list[tuple[Guard, Any]] = []
        self.seen = Cell(0)  # different faces
        self.seen.birth = {}


def settled(value: Any) -> Any:
    """As one leaf, if the guard's latest condition leaves it only one. A new birthday is then not random."""
    if type(value) is not Diagram or not now.guard:
        return value
    left = if_else(in_group(*next(reversed(now.guard.items()))), value, NOTHING_LEFT)
    leaves = [leaf for leaf in leaves_of(left) if leaf is not NOTHING_LEFT]
    return leaves[0] if len(leaves) == 1 else value


def settled_face(value: Any) -> Any:
    return settled(value) if type(value) is Diagram and type(value.leaves[0]) is HiddenFace else value


def new_urn(faces: list[Any], counts: list[int]) -> Urn:
    if sum(counts) >= 2**62:
        refuse("a deck of too many cards")
    now.rolls += 1
    new_variable(counts)  # for its checks
    return Urn(faces, counts)


def card_from(urn: Urn, is_dealt: bool = True) -> Any:
    """Any card that has not yet been named will do, since the unseen cards are all alike."""
    if len(urn.faces) == 1:
        return urn.faces[0]
    variable = new_variable(urn.counts, urn)
    card = Diagram(extended(TOP, variable), urn.faces)
    now.shown.append(ShownValue(now.guard, card, None if is_dealt else variable))
    return card


def urn_of(values: list[Any]) -> Urn | None:
    """The urn, if these are different cards from one, just as they came."""
    first = values[0] if values else None
    urn = first.shape.variable.urn if type(first) is Diagram else None
    if urn and all(
        type(value) is Diagram and value.leaves is urn.faces and value.shape.above is TOP for value in values
    ):
        variables = {value.shape.variable for value in values}
        return urn if len(variables) == len(values) and all(v.urn is urn for v in variables) else None
    return None

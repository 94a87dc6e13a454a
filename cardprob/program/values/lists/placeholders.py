"""Placeholders: variables for what a cut has forgotten of a hand, which is its order and its cards' names.

If a hand can be thousands of things, its labels are taken to be *alike*, and its order to be of no account,
so a state keeps a count for each class. The next leg lays the cards out with *placeholders*: variables that
range over every order and every name that those counts allow. The true hand is one of their values. So if
the diagram of where the leg leads has no layer for a placeholder, nothing that was forgotten matters. If it
has one, that layer's columns say which labels must be told apart, or else that the order is needed at this
cut, and the solve starts again. Draws from the piles must not tell a class's labels apart either. Three
things keep the placeholders out of that diagram: a hand remembers which values are sure to be in it, a loop
over a hand is not cut between its turns, and whichever of those turns draws first gets the same variable.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from cardprob.maths.diagrams.diagram import Diagram, apply, key_of, leaves_of, select
from cardprob.maths.diagrams.shapes import TOP, Shape, Urn, Variable, extended
from cardprob.program.state import Restart, now

from .forms import is_countable
from .rows import Row

FEW_LABELS = 7  # which may as well be kept apart


@dataclass(frozen=True, eq=False)
class Alike:
    """Two or more labels that the trial has not been seen to tell apart. It stands for any of them."""

    labels: tuple[Any, ...]

    def card(self) -> Diagram:
        return Diagram(extended(TOP, new_placeholder(self.labels)), list(self.labels))


class Placeholder(NamedTuple):
    labels: Sequence[Any]  # one for each face
    site: Any  # the place in the code of the hand, if it also picks which card comes next


def new_placeholder(labels: Sequence[Any], site: Any = None) -> Variable:
    variable = Variable(now.store, [1] * len(labels))
    now.placeholders[variable] = Placeholder(labels, site)
    return variable


def _is_a_name(leaf: Any) -> bool:
    """Numbers are seldom only names."""
    return isinstance(leaf, str | tuple | Enum) and is_countable(leaf)


def lump(values: Iterable[Any]) -> bool:
    """Take the labels among these to be alike, if many are new. Were they?"""
    plan = now.plan
    names = dict.fromkeys(leaf for value in values for leaf in leaves_of(value) if _is_a_name(leaf))
    new = [name for name in names if name not in plan.alike]
    if not plan.has_placeholders or len(new) <= FEW_LABELS:
        return False
    _regroup([new])
    return True


def is_lumped(leaf: Any) -> bool:
    """Is this one of the labels that have been lumped, and not only equal to one?"""
    return any(key_of(label) == key_of(leaf) for label in now.plan.alike)


def _regroup(groups: Iterable[Sequence[Any]]) -> None:
    for labels in groups:
        now.plan.alike.update(dict.fromkeys(labels, Alike(tuple(labels)) if len(labels) > 1 else None))


def class_of(leaf: Any) -> Any:
    """The `Alike` that has a label equal to this, or else the leaf itself."""
    return (now.plan.alike.get(leaf) or leaf) if _is_a_name(leaf) else leaf


def blurred(value: Any) -> Any:
    """With each label's class in its place."""

    def blur(leaf: Any) -> Any:
        own = class_of(leaf)
        if own is not leaf and key_of(own.labels[own.labels.index(leaf)]) != key_of(leaf):
            # It is equal to a label, as "Ah" is to a Card, and so no placeholder could be it.
            set_apart([leaf])
        return own

    return apply(blur, value) if now.plan.alike else value


def unblurred(value: Any) -> Any:
    """With a new placeholder in place of each class."""
    if Alike not in map(type, leaves_of(value)):
        return value
    options = [leaf.card() if type(leaf) is Alike else leaf for leaf in leaves_of(value)]
    return select(value.shape, options) if type(value) is Diagram else options[0]


def is_picked_by_placeholders(value: Any) -> bool:
    """Does it depend on the order of a hand?"""
    if not now.placeholders:
        return False
    if type(value) is Row:  # as from `enumerate`
        return any(is_picked_by_placeholders(part) for _, part in value.entries())
    layers = value.shape.layers() if type(value) is Diagram else ()
    return any(placeholder.site for layer in layers if (placeholder := now.placeholders.get(layer.variable)))


def labels_in(leaves: Iterable[Any]) -> list[Any]:
    return [label for leaf in leaves for label in (leaf.labels if type(leaf) is Alike else [leaf])]


def set_apart(labels: Sequence[Any]) -> None:
    """Start again, if any of these is alike to another label."""
    if _split(labels, range(len(labels))):
        raise Restart


def _split(faces: Sequence[Any], columns: Iterable[int]) -> bool:
    """Labels stay alike only if they are in one column, or are all missing. Has any class come apart?"""
    column_of = {
        face: column for face, column in zip(faces, columns, strict=True) if class_of(face) is not face
    }
    has_split = False
    for alike in dict.fromkeys(map(class_of, column_of)):
        parts = defaultdict(list)
        for label in alike.labels:
            parts[column_of.get(label)].append(label)
        if len(parts) > 1:
            _regroup(parts.values())
            has_split = True
    return has_split


def check_placeholders(shape: Shape, piles: Container[Urn]) -> None:
    """`shape` says where a leg leads. The walk knows the cards of these piles only by class."""
    has_split, sites = False, []
    for layer in shape.layers() if now.placeholders or now.plan.alike else ():
        placeholder, urn = now.placeholders.get(layer.variable), layer.variable.urn
        if placeholder:
            has_split |= _split(placeholder.labels, layer.columns.tolist())
            sites.append(placeholder.site)
        elif urn and urn in piles:
            has_split |= _split(urn.faces, layer.columns.tolist())
    if not has_split:  # or else the order may matter only for the sake of the names
        now.plan.in_order.update(sites)
    if has_split or sites:
        raise Restart


def give_up_placeholders() -> None:
    """If the leg has any, since they may be what made it too large."""
    if now.placeholders:
        now.plan.has_placeholders, now.plan.alike, now.plan.crowded = False, {}, set()
        raise Restart

"""What is left of a deck once a hand is taken out, as by `[card for card in deck if card not in hand]`.

To draw from it is to draw more cards from the hand's own shuffle, if that shuffle has no other cards in play.
Whether it has is known only at the end.
"""

from functools import reduce
from typing import Any, NamedTuple

from cardprob.maths.diagrams.diagram import Diagram, both, key_of, negated
from cardprob.maths.diagrams.shapes import TOP, Urn, Variable, extended
from cardprob.program.cells import has_leaf
from cardprob.program.state import needs_order, now
from cardprob.program.values.base import Entry


class Remainder(NamedTuple):
    urn: Urn
    gone: frozenset[Variable]


class Claim(NamedTuple):
    """That no card of the urn is in play but those that are gone, and those that are drawn from the rest."""

    remainder: Remainder
    drawn: list[Variable]
    site: Any


def is_deck_of(row: list[Entry], urn: Urn) -> bool:
    """Are its values the urn's cards, which are all different?"""
    are_single = len(row) == len(urn.faces) == sum(urn.counts)
    return are_single and {key_of(value) for _, value in row} == set(map(key_of, urn.faces))


def remainder_in(row: list[Entry]) -> Remainder | None:
    first = row[0][0] if row else None
    gone = [layer.variable for layer in first.shape.layers()] if type(first) is Diagram else []
    urn = gone[0].urn if gone else None
    if not urn or any(variable.urn is not urn for variable in gone) or not is_deck_of(row, urn):
        return None
    cards = [Diagram(extended(TOP, variable), urn.faces) for variable in gone]
    faces = {key_of(face): face for face in urn.faces}
    for present, value in row:
        is_left = reduce(both, (negated(has_leaf(card, faces[key_of(value)])) for card in cards))
        if type(present) is not Diagram or (present.shape, present.leaves) != (is_left.shape, is_left.leaves):
            return None
    return Remainder(urn, frozenset(gone))


def without(row: list[Entry], card: Diagram) -> list[Entry]:
    """The card is taken to differ from those that are gone already, which `check_claims` sees to."""
    now.memo.setdefault(without, set()).add(card.shape.variable)
    faces = {key_of(face): face for face in card.leaves}
    return [(both(present, negated(has_leaf(card, faces[key_of(value)]))), value) for present, value in row]


def check_claims(in_play: set[Variable]) -> None:
    """Each later hand must have been drawn from what all the earlier ones left."""
    claims: list[Claim] = now.memo.get(Claim, [])
    in_play = in_play.union(now.memo.get(without, ()), *(claim.remainder.gone for claim in claims))
    for (urn, gone), drawn, site in claims:
        mine = gone | in_play.intersection(drawn)
        later = {variable for other in claims if mine <= other.remainder.gone for variable in other.drawn}
        if mine > gone and any(variable.urn is urn for variable in in_play - mine - later):
            needs_order(site)

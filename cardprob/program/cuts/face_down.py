"""Which of the cards that a cut finds can stay face down, to be drawn from their pile in a later leg.

A card can if it is held in one place only, and if nothing else that the cut keeps depends on it.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from cardprob.maths.diagrams.diagram import Condition, Diagram, both, if_else, negated
from cardprob.maths.diagrams.shapes import Shape, Urn, Variable
from cardprob.program.flow import any_of, holds
from cardprob.program.state import now
from cardprob.program.values.dice import urn_of

ELSEWHERE = object()


@dataclass(frozen=True)
class FaceDown:
    """A leaf of a state: the next card of the pile in this slot."""

    slot: int


next_card_in = cache(FaceDown)  # so that equal ones are one leaf


class Item(NamedTuple):
    """A value that a cut keeps. In the plays where `is_bare` holds, it is a card just as it was drawn."""

    present: Condition
    value: Any
    card: Variable | None = None
    is_bare: Condition = False
    is_read: Condition = False  # where it lies


class HeldCards:
    def __init__(self, in_hand: Condition) -> None:
        self.in_hand = in_hand
        self.turned_up: Urn | None = None  # all of whose cards must be, but for those of one list
        self.left_down: set[Variable] = set()
        self._kept: set[Shape] = set()
        self._values: list[Diagram] = []
        self._holders: Counter[Variable] = Counter()
        self._variables_of = cache(_variables_of)
        self.keep(in_hand)

    def keep(self, value: Any) -> Any:
        """Note that the cut keeps this."""
        if type(value) is Diagram and value.shape not in self._kept:
            self._kept.add(value.shape)
            self._values.append(value)
        return value

    def item(self, present: Condition, held: Any, flat: Any) -> Item:
        is_bare, card = now.face_down.get(held, (True, held)) if type(held) is Diagram else (False, held)
        if not (now.plan.keeps_face_down and urn_of([card])):
            return Item(self.keep(present), self.keep(flat))
        is_read = any_of(both(holds(guard, {}), also) for guard, also in now.looks.get(held, ()))
        self._holders[card.shape.variable] += 1
        return Item(self.keep(present), flat, card.shape.variable, is_bare, self.keep(is_read))

    def is_face_down(self, item: Item, even_if_turned_up: bool = False) -> Condition:
        """Only once all that the cut keeps has been noted."""
        card = item.card
        if card is None or self._holders[card] > 1 or (card.urn is self.turned_up and not even_if_turned_up):
            return False
        for condition in item.is_bare, both(item.is_bare, negated(item.is_read)):
            if self._is_unseen(card, both(item.present, condition)):
                self.left_down.add(card)
                return condition
        return False

    def _is_unseen(self, card: Variable, condition: Condition) -> bool:
        now.store.spend(2e-7 * len(self._values))
        readers = [value for value in self._values if card in self._variables_of(value.shape)]
        where = both(self.in_hand, condition) if readers else False
        narrowed = (if_else(where, value, ELSEWHERE) for value in readers)
        return not any(type(value) is Diagram and card in _variables_of(value.shape) for value in narrowed)


def _variables_of(shape: Shape) -> set[Variable]:
    return {layer.variable for layer in shape.layers()}

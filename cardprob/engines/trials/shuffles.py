"""`shuffle` and `sample` with face-down cards. Moving one asks nothing, and using one asks which it is.

The run then stops, and the next one has the real card there from the shuffle on.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from enum import Enum
from typing import Any, NoReturn

from cardprob.cards.chance import Halt
from cardprob.support.errors import BadValue, Retry
from cardprob.support.mutation import can_change

from .attributes import attributes_of
from .guards import outlives
from .program import Loan, Program
from .stand_ins import NAMED, Place, face_down, forgotten, is_stand_in, place_of

MOST_LABELS = 2000  # different cards in a list that is laid face down

Hand = tuple[frozenset[int], tuple[int, ...]]  # positions that were counted together, and their labels


@dataclass(frozen=True)
class Lot:
    """The cards of one shuffle."""

    stack: Any
    cards: list[Any]  # one for each label
    key: Any  # their frozen form, if they can never change
    size: int
    order: list[Any]  # the shuffled list itself
    hands: Mapping[int, Hand]  # by position
    is_reshuffled: bool = False


class Shuffles:
    """The face-down cards of one run."""

    def __init__(self, run: Any, turned: Mapping[Place, int]) -> None:
        """`turned` has the label of each card that this play has asked for."""
        self.run, self.program, self.turned = run, run.program, turned
        self.lots: dict[int, Lot] = {}

    def halt(self, reason: Any) -> NoReturn:
        self.run.halt(reason)
        raise Halt

    def shuffled(self, items: Sequence[Any], size: int, into: list[Any]) -> bool:
        """Fill a list with so many of the items, in random order. False if they cannot lie face down."""
        items = self._own(items, into)
        origin, real = self._taken_back(items)
        known = [] if origin is None else origin.cards
        cards, counts, names = _labelled(known, real)
        if len(cards) > MOST_LABELS or not self.program.may_lie_face_down(cards):
            return False
        stack = self.run.stack(counts, origin and origin.stack)
        key = names and self.program.name_for(names)
        self.lots[stack.serial] = Lot(stack, cards, key, len(items), into, {})
        into[:] = [self.card_at((stack.serial, position), cards) for position in range(size)]
        if not all(map(is_stand_in, into)):
            self.run.standing = None  # the play as it stood does not show which cards these are
        return True

    def card_at(self, place: Place, cards: list[Any]) -> Any:
        return cards[self.turned[place]] if place in self.turned else face_down(*place)

    def _own(self, items: Sequence[Any], into: list[Any]) -> Sequence[Any]:
        """A list that outlives the trial is borrowed: it joins the state, and is put back afterwards."""
        if id(into) in self.program.surroundings.reached and id(into) not in self.program.borrowed:
            self.program.borrow(into)
            self.halt(Retry())
        for loan in self.program.borrowed.values():
            if len(items) == len(loan.original) and all(item is loan.filler for item in items):
                return loan.original
        return items

    def _taken_back(self, items: Sequence[Any]) -> tuple[Lot | None, list[Any]]:
        """The real items, and any lot whose every face-down card is here, and so need not be asked for."""
        real, unseen = self.with_hands_shown(items)
        if not unseen:
            return None, real
        serial = unseen[0][0]
        lot = self.lots[serial]
        is_one_lot = all(other == serial for other, _ in unseen)
        is_whole = is_one_lot and len(set(unseen)) == len(unseen) == self.unseen(serial)
        if not (is_whole and self.program.reshuffles):
            self.used(face_down(*unseen[0]))
        self.lots[serial] = replace(lot, is_reshuffled=True)
        return lot, real

    def unseen(self, serial: int) -> int:
        lot = self.lots[serial]
        return lot.size - len(lot.hands) - sum(1 for turned, _ in self.turned if turned == serial)

    def with_hands_shown(self, items: Iterable[Any]) -> tuple[list[Any], list[Place]]:
        """The items whose values are known, in no order, and the places of the rest."""
        real, unseen, counted = [], [], Counter[Any]()
        for item in items:
            if not is_stand_in(item):
                real.append(item)
            elif (place := place_of(item)) is None:
                self.used(item)
            elif place[1] in self.lots[place[0]].hands:
                counted[place] += 1
            else:
                unseen.append(place)
        for serial, (positions, labels) in {
            (s, self.lots[s].hands[position]): None for s, position in counted
        }:
            if any(counted[serial, position] != 1 for position in positions):
                self.order_matters()
            real += [self.lots[serial].cards[label] for label in labels]
        return real, unseen

    def count_together(self, serial: int, positions: list[int]) -> list[Any]:
        """Ask only which cards these are between them."""
        lot = self.lots[serial]
        labels = tuple(lot.stack.take(len(positions)))
        hand = frozenset(positions), labels
        self.lots[serial] = replace(lot, hands={**lot.hands, **dict.fromkeys(positions, hand)})
        return [lot.cards[label] for label in labels]

    def order_matters(self) -> NoReturn:
        self._retry("counts_hands", False)

    def _retry(self, setting: str, value: Any) -> NoReturn:
        if self.run.halted is None:
            setattr(self.program, setting, value)
        self.halt(Retry())

    def used(self, stand_in: Any) -> NoReturn:
        place = place_of(stand_in)
        if stand_in is forgotten():
            self._retry("remembered", self.program.remembered[1:])
        if place is None:
            self.halt(_looks_first(self.program))
        lot = self.lots[place[0]]
        if place[1] in lot.hands:
            self.order_matters()
        if lot.is_reshuffled:
            self._retry("reshuffles", False)
        self.run.ask_for(place)
        raise Halt

    def blame(self, error: Exception) -> None:
        """C code that checks a card's type names its stand-in in the error, and that counts as a use."""
        if named := NAMED.search(str(error.args)):
            self.used(face_down(int(named[1]), int(named[2])) if named[1] else forgotten())
        if self.lots and "read-only" in str(error.args):
            advice = "Work on a copy, such as list(rng.permutation(deck))."
            self.halt(BadValue(f"The trial writes to an array of shuffled cards. {advice}"))

    def forget(self) -> bool:
        """Overwrite the cards already read in each shuffled list, so that plays merge. True if any was."""
        if not self.program.remembered:
            return False
        kept, forgot = self.program.remembered[0], False
        for order in (lot.order for lot in self.lots.values()):
            for i in [i for i, card in enumerate(order) if not is_stand_in(card)]:
                nearby = order[max(i - kept, 0) : i + kept + 1]
                if not any(is_stand_in(card) and card is not forgotten() for card in nearby):
                    order[i], forgot = forgotten(), True
        return forgot

    def check_loans(self) -> None:
        """At the end of a play, a borrowed list must hold the cards that it began with."""
        for loan in self.program.borrowed.values():
            if len(loan.items) != len(loan.original) or not self._holds_its_cards(loan):
                self.halt(outlives([loan.name]))

    def _holds_its_cards(self, loan: Loan) -> bool:
        if all(item is loan.filler for item in loan.items):
            return True
        places = [place for item in loan.items if is_stand_in(item) and (place := place_of(item))]
        lot = next((lot for lot in reversed(self.lots.values()) if lot.order is loan.items), None)
        if lot is None:
            return False
        turned = {place: label for place, label in self.turned.items() if place[0] == lot.stack.serial}
        seen = Counter(id(item) for item in loan.items if not is_stand_in(item))
        all_down = {(lot.stack.serial, position) for position in range(lot.size)} - turned.keys()
        return sorted(places) == sorted(all_down) and seen <= Counter(
            id(lot.cards[i]) for i in turned.values()
        )


def _looks_first(program: Program) -> BadValue:
    names = ", ".join(loan.name for loan in program.borrowed.values())
    return BadValue(
        f"The trial looks at {names} before it shuffles it, and so could see the last play's order. "
        "Shuffle first, or work on a copy."
    )


def _labelled(known: list[Any], items: list[Any]) -> tuple[list[Any], list[int], Any]:
    """One card for each label, the items that bear each, and a key for them all if none can change.

    Equal cards share a label only if nothing could tell them apart. Those that can change never do.
    """
    every = [*known, *items]
    names = [
        (type(card).__qualname__, repr(card)) if type(card) in (int, str) else _name(card) for card in every
    ]
    is_plain = all(isinstance(name, tuple) for name in names)
    cards = dict(zip(names, every, strict=True))
    new, counts = list(cards)[len(known) :], Counter(names[len(known) :])
    labels = [*names[: len(known)], *(sorted(new) if is_plain else new)]
    return (
        [cards[name] for name in labels],
        [counts[name] for name in labels],
        tuple(labels) if is_plain else None,
    )


def _name(card: Any) -> Any:
    """Text that only cards with the same types and values share, or the identity of one that can change."""
    kind: Any = type(card)
    if isinstance(card, tuple) and not hasattr(card, "__dict__"):
        parts = list(map(_name, card))
    elif is_dataclass(card) and kind.__dataclass_params__.frozen and kind.__dataclass_params__.eq:
        parts = [_name(held) for _, held in attributes_of(card)]
    elif isinstance(card, Enum):
        parts = [(card.name,)]
    else:
        is_value = (
            not can_change([card]) and not isinstance(card, frozenset) and not hasattr(card, "__dict__")
        )
        parts = [(repr(card),) if is_value else id(card)]
    return (
        id(card)
        if any(isinstance(part, int) for part in parts)
        else (f"{kind.__qualname__} {id(kind)}", repr(parts))
    )

"""Running a trial with its cards unread. Each score is a variable, and so is a comparison of two.

A run follows a script of the options taken so far, and each play stops at its first decision after those.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn, Protocol

from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile, check_dealt, too_few
from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, leaves_of
from cardprob.maths.diagrams.shapes import TOP, Variable, extended
from cardprob.problems.score import Score, cards_in, in_order

from .cells import Cell
from .flow import fail_if, holds, leave, spread
from .state import Stopped, Way, now, refuse
from .values.base import Copy, Value, is_plain, native
from .values.lists.rows import pair, tuple_of
from .values.mappings.dicts import Dict
from .values.operations import OPERATORS, collapsed, entries, item, total

READ = "a card that is read other than by a score or in knowing"


class CardSlot(NamedTuple):
    """A card, by its place in the pile."""

    place: int
    hand: range  # the places of the cards with which it has been sorted


class Values(Protocol):
    """A score of every hand of one size."""

    values: list[Any]

    def ties_with(self, rival: Any) -> Any:
        """None unless the two can be compared."""


class Reading(NamedTuple):
    """A score of some cards. Its faces are the table's values."""

    table: Any
    slots: frozenset[CardSlot]


class Relation(NamedTuple):
    """Its faces say that the first is less than the second, equal to it, or greater."""

    first: Reading
    second: Reading


class Pending(NamedTuple):
    """A decision at which some plays have stopped. Its values are collapsed."""

    number: int  # among the decisions of its run
    options: tuple[Any, ...]
    knowing: dict[Any, Any]
    where: str


class Unread(Value):
    is_a_guess = True

    def __init__(self, slot: CardSlot, deck: Deck) -> None:
        self.slot, self._deck = slot, deck

    @property
    def kind(self) -> Any:
        kinds = set(map(type, self._deck.labels))
        return kinds.pop() if len(kinds) == 1 else refuse(READ)

    def refuse(self, what: str) -> NoReturn:
        refuse(READ)

    def attribute(self, name: str) -> NoReturn:
        refuse(READ)

    def operate(self, name: str, *others: Any) -> Any:
        """In a deck without copies, a card equals only itself."""
        if name in ("eq", "ne") and type(others[0]) is Unread and max(self._deck.sizes) == 1:
            return (others[0].slot.place == self.slot.place) == (name == "eq")
        refuse(READ)


class UnreadPile(Value):
    kind = Pile

    def __init__(self, trace: "Trace", deck: Deck) -> None:
        self._trace, self._deck, self._taken = trace, deck, Cell(0)

    def length(self) -> Any:
        return apply(len(self._deck).__sub__, self._taken.get())

    def truth(self) -> Condition:
        return apply(bool, self.length())

    def _take(self, verb: str, n: Any, is_sorted: bool) -> Any:
        def cards(first: int, size: int) -> tuple[Unread, ...]:
            places = range(first, first + size)
            return tuple(
                self._trace.card(CardSlot(i, places if is_sorted else range(i, i + 1))) for i in places
            )

        n, first = (
            native(check_dealt, verb, n) if is_plain(n) else self.refuse("a count for"),
            self._taken.get(),
        )
        fail_if(apply(int.__gt__, n, self.length()), apply(too_few, n))
        self._taken.set(total([n], first))
        return apply(cards, first, n)

    def do_draw(self) -> Any:
        return item(self._take("deal", 1, False), 0)

    def do_deal(self, n: Any) -> Any:
        return self._take("deal", n, False)

    def do_hand(self, n: Any) -> Any:
        return self._take("deal", n, True)

    def do_burn(self, n: Any = 1) -> None:
        self._take("burn", n, False)


class Trace:
    """One run. `script` has the option to take at some of its decisions, by their numbers."""

    def __init__(self, script: dict[int, int], tabulate: Callable[[Score, Deck, int, Any], Values]) -> None:
        self._script, self._tabulate = script, tabulate
        self.deck: Any = None
        self.meanings: dict[Variable, Reading | Relation] = {}
        self.follows_script: Condition = True  # in which plays
        self._decisions = 0
        self._cards: dict[CardSlot, Unread] = {}
        self._values: dict[Reading | Relation, Any] = {}
        self._readings: dict[Any, Reading] = {}  # by the diagram that is one, just as it came

    def shuffled(self, deck: Deck) -> UnreadPile:
        if self.deck is not None:
            refuse("a second shuffle")
        if not is_plain(deck) or any(list(cards_in(label)) != [label] for label in deck.labels):
            refuse("a deck whose labels are objects or tuples")
        self.deck = deck
        return UnreadPile(self, deck)

    def card(self, slot: CardSlot) -> Unread:
        return self._cards.setdefault(slot, Unread(slot, self.deck))

    def _variable(self, meaning: Reading | Relation, faces: list[Any]) -> Any:
        if meaning not in self._values and len(faces) > 1:
            self.meanings[variable := Variable(now.store, [1] * len(faces))] = meaning
            self._values[meaning] = Diagram(extended(TOP, variable), list(faces))
        return self._values.get(meaning, faces[0])

    def scored(self, score: Score, hands: list[Any]) -> Any:
        return spread(collapsed(pair(*hands)), lambda own: self._reading(score, own))

    def _reading(self, score: Score, hands: tuple[Any, ...]) -> Any:
        cards = [card for hand in hands for card in (hand.items if type(hand) is Copy else cards_in(hand))]
        slots = [card.slot for card in cards if type(card) is Unread]
        others = [card for card in cards if type(card) is not Unread]
        if not is_plain(tuple(others)) or len(set(slots)) < len(slots):
            refuse("a score of something that is no hand")
        if not slots:
            return native(score.of, in_order(others))
        table = self._tabulate(score, self.deck, len(slots), in_order(others))
        if not is_plain(tuple(table.values)):
            refuse("a score whose values are objects")
        value = self._variable(reading := Reading(table, frozenset(slots)), table.values)
        self._readings.update({value: reading} if type(value) is Diagram else {})
        return value

    def compared(self, name: str, left: Any, right: Any) -> Any:
        """None unless these are two scores. Their pairs of values would be far too many."""
        first, second = (
            self._readings.get(side) if type(side) is Diagram else None for side in (left, right)
        )
        if not first or not second or first == second:
            return None
        if first.table.ties_with(second.table) is None or second.table.ties_with(first.table) is None:
            return None
        if Relation(second, first) in self._values:
            return apply(OPERATORS[name], 0, self._values[Relation(second, first)])
        return apply(OPERATORS[name], self._variable(Relation(first, second), [-1, 0, 1]), 0)

    def choose(self, options: Any, knowing: Any = None, *, minimise: Any = False, player: Any = None) -> Any:
        if minimise is not False or player is not None:
            refuse("a decision of an opponent's")
        if type(knowing) is not Dict or not knowing.is_certain():
            refuse("a knowing that is no plain dict")
        names, values = (knowing.parts(part, True) for part in ("key", "value"))
        facts = {name: collapsed(value) for (_, name), (_, value) in zip(names, values, strict=True)}
        if not all(is_plain(value) or type(value) is not Diagram for value in facts.values()):
            refuse("a knowing whose cards depend on a score")
        options = tuple_of(entries(options))
        return spread(collapsed(options), lambda own: item(options, self._decide(own, facts)))

    def _decide(self, options: tuple[Any, ...], knowing: dict[Any, Any]) -> int:
        if not options or not all(map(_is_simple, [options, *knowing, *knowing.values()])):
            refuse(
                "a decision with no options, or one that is told more than cards, tuples, lists and numbers"
            )
        number, self._decisions = self._decisions, self._decisions + 1
        if number in self._script:
            self.follows_script = holds(now.guard, {})
            return self._script[number]
        call = next(now.activation.outwards())
        leave(
            Way.CUT,
            True,
            Pending(number, options, knowing, f"line {call.statement.lineno}, in {call.function},"),
        )
        raise Stopped


def _is_simple(value: Any) -> bool:
    def one(leaf: Any) -> bool:
        if type(leaf) is tuple or (type(leaf) is Copy and leaf.kind is list):
            return all(map(one, leaf.items if type(leaf) is Copy else leaf))
        return type(leaf) is Unread or is_plain(leaf)

    return all(map(one, leaves_of(value)))

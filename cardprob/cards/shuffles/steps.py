"""The steps of an imperfect shuffle. Each can be performed, and can say where it sends cards.

A *move* is one rearrangement: for each place from the top, the earlier place of the card that comes there.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations, product
from math import comb, factorial
from typing import Any

Rearrangements = dict[tuple[int, ...], int]  # each with its weight


@dataclass(frozen=True)
class ShuffleStep(ABC):
    """Something that is done so many `times`. The methods are for once."""

    times: int

    @abstractmethod
    def performed(self, cards: list[Any], generator: Any) -> list[Any]:
        """As by hand, with a generator of random numbers."""

    @abstractmethod
    def ways(self, cards: int) -> int:
        """That it can go, all equally likely. The weights below add up to this."""

    @abstractmethod
    def moves(self, cards: int) -> Rearrangements: ...

    def most_moves(self, cards: int) -> int:
        return self.ways(cards)

    @abstractmethod
    def landings(self, cards: int, start: int) -> list[int]:
        """For the card at one place, the weight of each place to which it may go."""


@dataclass(frozen=True)
class Riffle(ShuffleStep):
    """The model of Gilbert, Shannon and Reeds: every cut and interleaving is equally likely."""

    def performed(self, cards: list[Any], generator: Any) -> list[Any]:
        return _interleaved(cards, bin(generator.getrandbits(len(cards)) | 1 << len(cards))[3:])

    def ways(self, cards: int) -> int:
        return int(2**cards)

    def moves(self, cards: int) -> Rearrangements:
        return Counter(tuple(_interleaved(range(cards), hands)) for hands in product("01", repeat=cards))

    def landings(self, cards: int, start: int) -> list[int]:
        """In the upper packet, all the cards that were above it fall above it. The lower is its mirror."""
        last = cards - 1
        return [
            (comb(place, start) << (last - place)) + (comb(last - place, last - start) << place)
            for place in range(cards)
        ]

    def __repr__(self) -> str:
        return f"Shuffle.riffle({self.times})"


def _interleaved(cards: Sequence[Any], hands: Sequence[str]) -> list[Any]:
    """`hands` says from which each card falls."""
    cut = hands.count("0")
    packets = {"0": iter(cards[:cut]), "1": iter(cards[cut:])}
    return [next(packets[hand]) for hand in hands]


@dataclass(frozen=True)
class DeckCut(ShuffleStep):
    """Any card is as likely to come to the top, even the one that is there."""

    def performed(self, cards: list[Any], generator: Any) -> list[Any]:
        cut = generator.randrange(len(cards))
        return cards[cut:] + cards[:cut]

    def ways(self, cards: int) -> int:
        return cards

    def moves(self, cards: int) -> Rearrangements:
        return {(*range(cut, cards), *range(cut)): 1 for cut in range(cards)}

    def landings(self, cards: int, start: int) -> list[int]:
        return [1] * cards

    def __repr__(self) -> str:
        return "Shuffle.cut()"


@dataclass(frozen=True)
class TopToRandom(ShuffleStep):
    """The top card goes to any place, even its own."""

    def performed(self, cards: list[Any], generator: Any) -> list[Any]:
        cards.insert(generator.randrange(len(cards)), cards.pop(0))
        return cards

    def ways(self, cards: int) -> int:
        return cards

    def moves(self, cards: int) -> Rearrangements:
        return {(*range(1, place + 1), 0, *range(place + 1, cards)): 1 for place in range(cards)}

    def landings(self, cards: int, start: int) -> list[int]:
        if not start:
            return [1] * cards
        return [{start - 1: cards - start, start: start}.get(place, 0) for place in range(cards)]

    def __repr__(self) -> str:
        return f"Shuffle.top_to_random({self.times})"


@dataclass(frozen=True)
class Shelves(ShuffleStep):
    """Each card, from the bottom up, goes on or under the cards of a random shelf. Then those are stacked."""

    shelves: int

    def performed(self, cards: list[Any], generator: Any) -> list[Any]:
        halves = [generator.randrange(2 * self.shelves) for _ in cards]  # an odd one is a shelf's underside
        places = sorted(range(len(cards)), key=lambda i: (halves[i], -i if halves[i] % 2 else i))
        return [cards[place] for place in places]

    def ways(self, cards: int) -> int:
        return int((2 * self.shelves) ** cards)

    def ways_with(self, cards: int, valleys: int) -> int:
        """To give one order with so many valleys, by Diaconis, Fulman and Holmes."""
        free, spare = cards - 1 - 2 * valleys, self.shelves - 1 - valleys
        terms = (comb(cards + spare - i, cards) * comb(free, i) for i in range(min(free, spare) + 1))
        return sum(terms) << (2 * valleys + 1)

    def moves(self, cards: int) -> Rearrangements:
        weights = [self.ways_with(cards, valleys) for valleys in range((cards + 1) // 2)]
        found = ((move, weights[_valleys(move)]) for move in permutations(range(cards)))
        return {move: weight for move, weight in found if weight}

    def most_moves(self, cards: int) -> int:
        return factorial(cards)

    def landings(self, cards: int, start: int) -> list[int]:
        """Given its half shelf, each other card comes ahead of it or not, independently. x counts those."""
        from flint import fmpz_poly

        def others(count: int, ahead: int) -> Any:
            return fmpz_poly([2 * self.shelves - ahead, ahead]) ** count

        found: Any = sum(
            others(start, half + 1 - half % 2) * others(cards - 1 - start, half + half % 2)
            for half in range(2 * self.shelves)
        )
        return [int(found[place]) for place in range(cards)]

    def __repr__(self) -> str:
        return f"Shuffle.shelves({self.shelves})"


def _valleys(order: Sequence[int]) -> int:
    return sum(
        before > card < after for before, card, after in zip(order, order[1:], order[2:], strict=False)
    )


@dataclass(frozen=True)
class ShuffleSteps:
    """All that piles and the interpreter know of a `Shuffle`."""

    steps: tuple[ShuffleStep, ...]

    def performed(self, cards: list[Any], generator: Any) -> list[Any]:
        for step in self.steps if cards else ():
            for _ in range(step.times):
                cards = step.performed(cards, generator)
        return cards

    def simplified(self) -> list[ShuffleStep]:
        """Fewer steps that give each order with the same chance."""
        steps: list[ShuffleStep] = []
        for step in (step for step in self.steps if step.times):
            match [*steps[-2:], step]:
                case [*_, DeckCut(), DeckCut()] | [DeckCut(), Riffle(), DeckCut()]:
                    pass  # an order's chance after a cut and riffles is already that of its rotations
                case [*_, Shelves() as last, Shelves() as this]:
                    steps[-1] = Shelves(1, 2 * last.shelves * this.shelves)
                case [*_, last, _] if type(last) is type(step):
                    steps[-1] = type(step)(last.times + step.times)
                case _:
                    steps.append(step)
        return steps

    def __repr__(self) -> str:
        return " + ".join(map(repr, self.steps))

"""An imperfect shuffle, and what can be asked of one."""

from collections.abc import Callable
from fractions import Fraction
from math import factorial
from types import MethodType
from typing import Any

from cardprob.cards.shuffles.orders import landings_after
from cardprob.cards.shuffles.steps import DeckCut, Riffle, Shelves, ShuffleStep, ShuffleSteps, TopToRandom
from cardprob.maths.rationals import ratio
from cardprob.results.distribution import Distribution
from cardprob.support.errors import BadType
from cardprob.support.inputs import whole
from cardprob.support.limits import MOST_SHUFFLED, within_limit

from .classes import classes_of

MOST_RIFFLES, MOST_SHELVES, MOST_INSERTIONS = 1000, 1000, 10_000


class _Chainable:
    """A static method that makes a shuffle. On one, as in `riffle(7).cut()`, it comes after that one."""

    def __init__(self, make: Any) -> None:
        self._make = make.__func__

    def __get__(self, earlier: "Shuffle | None", _: type) -> Callable[..., "Shuffle"]:
        return self._make if earlier is None else MethodType(self._after, earlier)

    def _after(self, earlier: "Shuffle", *arguments: Any, **keywords: Any) -> "Shuffle":
        return earlier + self._make(*arguments, **keywords)


class Shuffle(ShuffleSteps):
    """An imperfect shuffle, made by `riffle`, `cut`, `shelves` or `top_to_random`. `a + b` is a, and then b.

    `deck.shuffled(shuffle)` does its `steps` to a deck.

    >>> round(float(Shuffle.riffle(7).distance(52)), 3)
    0.334
    """

    def __init__(self, steps: tuple[ShuffleStep, ...] = ()) -> None:
        if not (isinstance(steps, tuple) and steps and all(isinstance(own, ShuffleStep) for own in steps)):
            raise BadType(
                "Make a shuffle with Shuffle.riffle(7), .cut(), .shelves(10) or .top_to_random(100)."
            )
        super().__init__(steps)

    @_Chainable
    @staticmethod
    def riffle(times: int = 1) -> "Shuffle":
        """So many `times`, cut near the middle and drop cards from each packet in proportion to its size."""
        return Shuffle((Riffle(_counted("riffles", times, 0, MOST_RIFFLES)),))

    @_Chainable
    @staticmethod
    def cut() -> "Shuffle":
        """Bring a random card to the top, with all those below it. It may be the top card."""
        return Shuffle((DeckCut(1),))

    @_Chainable
    @staticmethod
    def shelves(n: int) -> "Shuffle":
        """One pass through a machine that puts each card on or under the cards of one of `n` shelves."""
        return Shuffle((Shelves(1, _counted("shelves", n, 1, MOST_SHELVES)),))

    @_Chainable
    @staticmethod
    def top_to_random(times: int = 1) -> "Shuffle":
        """So many `times`, put the top card in a random place, which may be the top."""
        return Shuffle((TopToRandom(_counted("insertions", times, 0, MOST_INSERTIONS)),))

    def __add__(self, other: Any) -> "Shuffle":
        return Shuffle(self.steps + other.steps) if isinstance(other, Shuffle) else NotImplemented

    def distance(self, cards: int) -> Fraction:
        """The total variation distance from a perfect shuffle, of so many different `cards`.

        That is the most by which the chance of any event differs.
        """
        classes, total = classes_of(self, cards := _cards(cards))
        orders = factorial(cards)
        return ratio(sum(size * max(ways * orders - total, 0) for size, ways in classes), total * orders)

    def separation(self, cards: int) -> Fraction:
        """The share of its fair chance that the rarest order lacks, for so many different `cards`."""
        classes, total = classes_of(self, cards := _cards(cards))
        return ratio(total - factorial(cards) * min(ways for size, ways in classes if size), total)

    def places(self, cards: int) -> dict[int, Distribution]:
        """For each place among so many `cards`, where the card that starts there lands. The top is 1."""
        rows = landings_after(self.steps, _cards(cards))
        return {
            start: Distribution(dict(enumerate(row, 1)), name="place") for start, row in enumerate(rows, 1)
        }


def _counted(what: str, count: Any, least: int, most: int) -> int:
    within_limit(f"The number of {what}", count := whole(f"The number of {what}", count, least), most)
    return count


def _cards(cards: Any) -> int:
    if hasattr(cards, "shuffled"):
        raise BadType("Give the number of cards, such as 52, and not a deck. They count as all different.")
    return _counted("cards", cards, 1, MOST_SHUFFLED)

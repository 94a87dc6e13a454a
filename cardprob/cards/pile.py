"""A shuffled pile, which a trial draws from."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NoReturn

from cardprob.support.errors import BadType, BadValue, Unknown
from cardprob.support.inputs import hashable, whole
from cardprob.support.limits import MOST_DEALT

from .chance import CURRENT, REAL, Stack


class EmptyPile(BadValue, IndexError):
    """More cards were wanted than the pile holds."""


class Pile:
    """Cards in a random order, for use inside a trial. `deck.shuffled()` makes one, and `len` counts it.

    Args:
        deck: The cards.

    >>> from cardprob import Deck
    >>> pile = Deck({"a": 2, "b": 1}).shuffled()
    >>> pile.hand(3), len(pile)
    (('a', 'a', 'b'), 0)
    """

    __slots__ = ("deck", "labels", "stack")

    def __init__(self, deck: Any) -> None:
        if not hasattr(deck, "shuffled"):
            raise BadType(f"A pile is made from a Deck, with deck.shuffled(), not from {deck!r}.")
        if not deck.is_whole:
            raise BadValue("A deck whose counts are symbols or Fractions cannot be shuffled.")
        self.deck = deck
        self.labels: tuple[Any, ...] = deck.labels  # the deck's, then any others that are shuffled in
        self.stack = CURRENT.get().stack(deck.sizes)

    def draw(self) -> Any:
        """Take the top card, and give its label."""
        label = self.labels[self._take(1)[0]]
        self.stack.chance.note(label)
        return label

    def deal(self, n: int) -> tuple[Any, ...]:
        """Take `n` cards, and give a tuple of their labels in the order drawn."""
        chance, places = self.stack.chance, self._take(check_dealt("deal", n))
        cards = tuple(map(self.labels.__getitem__, chance.arranged(places)))
        chance.note(cards)
        return cards

    def hand(self, n: int) -> tuple[Any, ...]:
        """Take `n` cards, as a hand with no order of its own: a tuple of labels in the deck's order."""
        places, own = self._take(check_dealt("deal", n)), len(self.deck.labels)
        hand = tuple(map(self.labels.__getitem__, places))
        if len(self.labels) > own + 1:  # the order in which other labels joined the pile must not show
            first = sum(place < own for place in places)
            hand = (*hand[:first], *sorted(hand[first:], key=repr))
        self.stack.chance.note(hand)
        return hand

    def burn(self, n: int = 1) -> None:
        """Discard `n` cards unseen."""
        if not self._own_stack().burn(check_dealt("burn", n)):
            raise too_few(n)

    def shuffle_in(self, cards: Any) -> None:
        """Put cards into the pile, and shuffle it.

        Args:
            cards: A list of labels, a dict of counts, or one label. A list or a dict may bring new labels.
        """
        stack, counts = self._own_stack(), shuffled_in(self.deck, self.labels, cards)
        self.labels += tuple(label for label in counts if label not in self.labels)
        stack.add([counts[label] for label in self.labels])

    def _take(self, cards: int) -> Sequence[int]:
        places = self._own_stack().take(cards) if cards else ()
        if places is None:
            raise too_few(cards)
        return places

    def _own_stack(self) -> Stack:
        chance = CURRENT.get()
        if self.stack.chance is not chance and chance is not REAL:
            chance.halt(
                BadValue(
                    "A pile that was shuffled outside the trial is used in it. Call deck.shuffled() inside."
                )
            )
        return self.stack

    def __len__(self) -> int:
        return self._own_stack().size()

    def __iter__(self) -> NoReturn:
        raise BadType("A pile lies face down. Use pile.draw() while len(pile), or pile.deal(len(pile)).")

    def __reduce__(self) -> NoReturn:
        raise BadType("A pile cannot be copied or pickled, since its order is settled only as it is drawn.")

    def __repr__(self) -> str:
        return "<a shuffled pile>"


def shuffled_in(deck: Any, labels: tuple[Any, ...], cards: Any) -> Counter[Any]:
    """How many cards of each label `shuffle_in` adds to a pile of this deck, with these labels so far."""
    counts: Counter[Any] = Counter()
    for label, count in _listed(deck, labels, cards):
        counts[_as_known(deck, labels, label)] += whole(f"The count of {label!r}", count)
    return counts


def _listed(deck: Any, labels: tuple[Any, ...], cards: Any) -> Iterable[tuple[Any, int]]:
    is_label = cards in deck.counts or (isinstance(cards, str) and cards in labels)
    if is_label or not isinstance(cards, Iterable):
        return [(cards, 1)]
    if isinstance(cards, str):
        return [(label, 1) for label in _spelt(deck, cards)]
    return cards.items() if isinstance(cards, Mapping) else [(label, 1) for label in cards]


def _spelt(deck: Any, text: str) -> Iterable[Any]:
    try:
        return deck.order(text, replace=True)
    except Unknown as error:
        raise Unknown(f"{error} To shuffle in a new label, put it in a list: [{text!r}].") from None


def _as_known(deck: Any, labels: tuple[Any, ...], label: Any) -> Any:
    if hashable("A label", label) in labels:
        return labels[labels.index(label)]
    found = deck.spelling.find(label) if deck.playing_cards else None  # in a deck that has been relabelled
    return found[0] if found else label


def check_dealt(verb: str, n: Any) -> int:
    return n if type(n) is int and 0 <= n <= MOST_DEALT else whole(f"The cards to {verb}", n, 0, MOST_DEALT)


def too_few(cards: int) -> EmptyPile:
    lack = "is empty" if cards == 1 else f"has fewer than {cards} cards left"
    return EmptyPile(f"The pile {lack}. Test len(pile) first, or put cards back with pile.shuffle_in.")

"""A shuffled pile, which a trial draws from."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Set
from typing import Any, NoReturn

from cardprob.support.errors import BadType, BadValue, TooLarge, Unknown, nearest, unknown
from cardprob.support.inputs import hashable, whole
from cardprob.support.limits import MOST_DEALT, MOST_SHUFFLED, within_limit

from .card import read_card
from .chance import CURRENT, REAL
from .shuffles.packets import in_blocks, starts_of, tokens_of
from .shuffles.steps import ShuffleSteps
from .spelling import LabelledCards


class EmptyPile(BadValue, IndexError):
    """More cards were wanted than the pile holds."""


class Pile:
    """Cards in a random order, for use inside a trial. `deck.shuffled()` makes one, and `len` counts it.

    Args:
        deck: The cards.
        shuffle: A `Shuffle`. By default every order is equally likely.

    >>> from cardprob import Deck
    >>> pile = Deck({"a": 2, "b": 1}).shuffled()
    >>> pile.hand(3), len(pile)
    (('a', 'a', 'b'), 0)
    """

    __slots__ = ("_bottom", "_chance", "_middle", "_top", "deck", "labels")

    def __init__(self, deck: LabelledCards, shuffle: ShuffleSteps | None = None) -> None:
        if not hasattr(deck, "shuffled"):
            raise BadType(f"A pile is made from a Deck, with deck.shuffled(), not from {deck!r}.")
        if not deck.is_whole:
            raise BadValue("A deck whose counts are symbols or Fractions cannot be shuffled.")
        self.deck, self._chance = deck, CURRENT.get()
        self.labels: tuple[Any, ...] = deck.labels  # the deck's, then any others that have joined it
        # A card is known by the place of its label. The middle has no order until it is drawn from.
        self._top: list[int] = []
        self._middle: list[int] = list(deck.sizes)  # a count for each label
        self._bottom: list[int] = []
        if shuffle is not None:
            check_shuffle(deck, shuffle)
            self._top, self._middle = self._order_after(shuffle), [0] * len(self.labels)

    def _order_after(self, shuffle: ShuffleSteps) -> list[int]:
        chance, sizes = self._chance, self.deck.sizes
        if not chance.is_exact:
            return shuffle.performed(in_blocks(sizes), chance.generator)
        try:
            starts = starts_of(shuffle, sizes)
        except TooLarge as refusal:
            chance.halt(refusal)
        packets = list(starts)[chance.hand(list(starts.values()), 1)[0]]
        left = list(map(iter, packets))
        return [next(left[token]) for token in chance.arranged(tokens_of(packets))]

    def draw(self) -> Any:
        """Take the top card, and give its label."""
        label = self.labels[self._take(1)[0]]
        self._chance.note(label)
        return label

    def deal(self, n: int) -> tuple[Any, ...]:
        """Take `n` cards, and give a tuple of their labels in the order drawn."""
        return self._shown(self._take(check_dealt("deal", n), in_order=True))

    def hand(self, n: int) -> tuple[Any, ...]:
        """Take `n` cards, as a hand with no order of its own: a tuple of labels in the deck's order."""
        places, own = sorted(self._take(check_dealt("deal", n))), len(self.deck.labels)
        if len(self.labels) > own + 1:  # the order in which other labels joined the pile must not show
            places.sort(key=lambda place: (place, "") if place < own else (own, repr(self.labels[place])))
        return self._shown(places)

    def burn(self, n: int = 1) -> None:
        """Discard `n` cards unseen."""
        self._take(check_dealt("burn", n))

    def peek(self, n: int | None = None) -> Any:
        """The top card, or a tuple of the top `n`. They stay where they are."""
        places = self._take(1 if n is None else check_dealt("peek at", n), in_order=True)
        self._top[:0] = places
        return self._shown(places)[0] if n is None else self._shown(places)

    def put_on_top(self, cards: Any) -> None:
        """Put a list of `cards`, or one label, on the pile. The first of them is drawn first."""
        self._top[:0] = self._joining(stacked(self.deck, self.labels, cards))

    def put_on_bottom(self, cards: Any) -> None:
        """Put a list of `cards`, or one label, under the pile. The first of them is drawn first."""
        self._bottom += self._joining(stacked(self.deck, self.labels, cards))

    def shuffle_in(self, cards: Any) -> None:
        """Put cards into the pile, and shuffle it.

        Args:
            cards: A list of labels, a dict of counts, or one label. A list or a dict may bring new labels.
        """
        counts = shuffled_in(self.deck, self.labels, cards)
        for place, count in zip(self._joining(counts), counts.values(), strict=True):
            self._middle[place] += count
        self._shuffle()

    def remove(self, card: Any) -> None:
        """Search for one `card`, take it out, and shuffle. If there is none, it raises a ValueError."""
        if not self.count(card):
            raise not_found(self.deck, card)
        self._shuffle()
        self._middle[self.labels.index(sought(self.deck, self.labels, card))] -= 1

    def count(self, card: Any) -> int:
        """How many of this `card` are left. `card in pile` says whether any is."""
        self._check_owner()
        if (label := sought(self.deck, self.labels, card)) not in self.labels:
            return 0
        place = self.labels.index(label)
        return self._top.count(place) + self._middle[place] + self._bottom.count(place)

    def _take(self, cards: int, in_order: bool = False) -> list[int]:
        """It takes none if there are too few."""
        if cards > self._size():
            raise too_few(cards)
        upper = self._top[:cards]
        unknown = min(cards - len(upper), sum(self._middle))
        middle = self._chance.hand(self._middle, unknown) if unknown else ()
        lower = self._bottom[: cards - len(upper) - unknown]
        del self._top[: len(upper)], self._bottom[: len(lower)]
        for place in middle:
            self._middle[place] -= 1
        return [*upper, *(self._chance.arranged(middle) if in_order else middle), *lower]

    def _shown(self, places: list[int]) -> tuple[Any, ...]:
        cards = tuple(map(self.labels.__getitem__, places))
        self._chance.note(cards)
        return cards

    def _joining(self, labels: Collection[Any]) -> list[int]:
        """The places of cards that are about to join the pile."""
        self._check_owner()
        self.labels += tuple(label for label in dict.fromkeys(labels) if label not in self.labels)
        self._middle += [0] * (len(self.labels) - len(self._middle))
        return list(map(self.labels.index, labels))

    def _shuffle(self) -> None:
        for place in self._top + self._bottom:
            self._middle[place] += 1
        self._top, self._bottom = [], []

    def _size(self) -> int:
        self._check_owner()
        return len(self._top) + sum(self._middle) + len(self._bottom)

    def _check_owner(self) -> None:
        chance = CURRENT.get()
        if self._chance is not chance and chance is not REAL:
            chance.halt(
                BadValue(
                    "A pile that was shuffled outside the trial is used in it. Call deck.shuffled() inside."
                )
            )

    def __contains__(self, card: Any) -> bool:
        return self.count(card) > 0

    def __len__(self) -> int:
        return self._size()

    def __iter__(self) -> NoReturn:
        raise BadType("A pile lies face down. Use pile.draw() while len(pile), or pile.deal(len(pile)).")

    def __reduce__(self) -> NoReturn:
        raise BadType("A pile cannot be copied or pickled, since its order is settled only as it is drawn.")

    def __repr__(self) -> str:
        return "<a shuffled pile>"


def shuffled_in(deck: LabelledCards, labels: tuple[Any, ...], cards: Any) -> Counter[Any]:
    """How many cards of each label `shuffle_in` adds to a pile of this deck, with these labels so far."""
    counts: Counter[Any] = Counter()
    for label, count in _listed(deck, labels, cards):
        counts[_as_known(deck, labels, label)] += whole(f"The count of {label!r}", count)
    return counts


def stacked(deck: LabelledCards, labels: tuple[Any, ...], cards: Any) -> list[Any]:
    """The labels that `put_on_top` or `put_on_bottom` adds, in order."""
    if isinstance(cards, Set | Mapping) and cards not in deck.labels:
        raise BadType(f"Cards are stacked in order, so give them as a list, not a {type(cards).__name__}.")
    if not isinstance(cards, Iterable) and cards not in labels:
        raise Unknown(f"Unknown label {cards!r}. To add a new label, put it in a list: [{cards!r}].")
    return [_as_known(deck, labels, label) for label, _ in _listed(deck, labels, cards)]


def sought(deck: LabelledCards, labels: tuple[Any, ...], card: Any) -> Any:
    """The label that a search is for."""
    is_several = isinstance(card, Collection) and not isinstance(card, (str, *map(type, labels)))
    if (is_several or callable(card)) and card not in labels:
        raise BadType(f"A pile is searched for one label at a time, not for a {type(card).__name__}.")
    label = _as_known(deck, labels, card)
    if card not in labels and label in labels and read_card(card) not in (None, label):
        raise BadValue(
            f"This pile knows {card!r} only as {label!r}. Search for that, or keep the cards apart."
        )
    if label not in labels and deck.spelling.label(card):  # it differs only in case or in type
        raise unknown("label", card, labels)
    return label


def _listed(deck: LabelledCards, labels: tuple[Any, ...], cards: Any) -> Iterable[tuple[Any, int]]:
    is_label = cards in deck.counts or (isinstance(cards, str) and cards in labels)
    if is_label or not isinstance(cards, Iterable):
        return [(cards, 1)]
    if isinstance(cards, str):
        return [(label, 1) for label in _spelt(deck, cards)]
    return cards.items() if isinstance(cards, Mapping) else [(label, 1) for label in cards]


def _spelt(deck: LabelledCards, text: str) -> Iterable[Any]:
    try:
        return deck.order(text, replace=True)
    except Unknown as error:
        raise Unknown(f"{error} To add a new label, put it in a list: [{text!r}].") from None


def _as_known(deck: LabelledCards, labels: tuple[Any, ...], label: Any) -> Any:
    if hashable("A label", label) in labels:
        return labels[labels.index(label)]
    found = deck.spelling.find(label) if deck.playing_cards else None  # in a deck that has been relabelled
    return found[0] if found else label


def check_shuffle(deck: LabelledCards, shuffle: Any) -> None:
    if not isinstance(shuffle, ShuffleSteps):
        raise BadType(f"shuffled takes a Shuffle, such as Shuffle.riffle(7), not {shuffle!r}.")
    within_limit("The number of cards for an imperfect shuffle", sum(deck.sizes), MOST_SHUFFLED)


def check_dealt(verb: str, n: Any) -> int:
    return n if type(n) is int and 0 <= n <= MOST_DEALT else whole(f"The cards to {verb}", n, 0, MOST_DEALT)


def too_few(cards: int) -> EmptyPile:
    lack = "is empty" if cards == 1 else f"has fewer than {cards} cards left"
    return EmptyPile(f"The pile {lack}. Test len(pile) first, or put cards back with pile.shuffle_in.")


def not_found(deck: LabelledCards, card: Any) -> BadValue:
    if card in deck.labels or (deck.playing_cards and deck.spelling.find(card)):
        return BadValue(f"The pile has no {card!r} left. Test `card in pile` first.")
    return BadValue(f"The pile has no {card!r}. {nearest(card, deck.labels)}")

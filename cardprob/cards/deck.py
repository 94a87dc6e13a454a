"""A deck: how many cards bear each label."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from math import inf, lcm
from typing import Any

from cardprob.formats.decklists import read_decklist
from cardprob.support.errors import BadType, BadValue, unknown
from cardprob.support.exactness import has_symbols
from cardprob.support.files import FilePath
from cardprob.support.inputs import hashable, whole
from cardprob.support.limits import MOST_CARDS, MOST_LISTED, within_limit

from .card import RANKS, SUITS, Card, pieces, read_card, read_rank
from .counts import Counts, Label
from .pile import Pile
from .relabelling import By, relabelling
from .shuffles.steps import ShuffleSteps
from .spelling import Spelling

Order = tuple[Label, ...]
Drawing = tuple[Label, Card | None]  # a card's label, and the playing card if one was named in its place

PlayingCards = dict[Card, tuple[Label, int]]  # each one's label, and its count

SIMPLE_LABELS = {int, bool, str, Card, type(None)}  # for which equal values of one type are alike
MOST_OFFSPRING = 64


class Deck:
    """Cards with any hashable labels, kept in the order given.

    Args:
        counts: Each label, and the number of cards that bear it. Under `replace=True` it may be a Fraction,
            as a weight, and for `closed_form` a sympy expression.

    >>> deck = Deck({"land": 24, "spell": 36})
    >>> len(deck), deck.counts["land"]
    (60, 24)
    >>> Deck.standard().without("Ah Kd").by("colour") * 2
    Deck({'black': 52, 'red': 48})
    """

    def __init__(self, counts: Mapping[Label, Any]) -> None:
        if not isinstance(counts, Mapping):
            raise BadType(
                f"A deck is made from a dict of counts, such as {{'land': 24, 'spell': 36}}, not {counts!r}. "
                "For a list of cards, use collections.Counter."
            )
        if not counts:
            raise BadValue("A deck needs at least one label.")
        self.counts = Counts(counts)
        self.labels, self.sizes = tuple(counts), tuple(self.counts.values())
        self._offspring: dict[Any, Deck] = {}
        if self.is_whole:
            within_limit("The number of cards in the deck", sum(self.counts.values()), MOST_CARDS)
        # After `by`, each playing card's label and count, so that real cards can still be named.
        self.playing_cards: PlayingCards = {
            label: (label, count) for label, count in self.counts.items() if isinstance(label, Card)
        }

    @classmethod
    def standard(cls, ranks: Iterable[str] = RANKS) -> "Deck":
        """Four suits of each rank: 2c 2d 2h 2s 3c ... As.

        Args:
            ranks: The ranks to keep, as a string such as "9TJQKA" or as a list.
        """
        if not isinstance(ranks, Iterable):
            raise BadType(f"ranks must name the ranks, such as '9TJQKA', not {ranks!r}.")
        names = pieces(ranks) if isinstance(ranks, str) else [str(rank) for rank in ranks]
        chosen: list[str] = []
        for name in names:
            rank = read_rank(name)
            if rank is None:
                raise unknown("rank", name, RANKS)
            if rank in chosen:
                raise BadValue(f"The rank {rank!r} is listed twice. For more copies, multiply the deck.")
            chosen.append(rank)
        return _standard(tuple(chosen)) if cls is Deck else cls(_standard(tuple(chosen)).counts)

    @classmethod
    def read(cls, path: FilePath) -> "Deck":
        """The decklist in the file at `path`. Repeats merge, and a sideboard is left out."""
        return cls(read_decklist(path))

    def by(self, key: By) -> "Deck":
        """The deck under new labels. Cards whose new labels are equal merge.

        Args:
            key: "rank", "suit", "colour", or a function from each label to its new one. Or a dict, whose
                keys may be labels, ranks, suits or colours, and must cover every label once.
        """
        if isinstance(key, str):
            return self._derived(self._by_property, (key,))
        return self._derived(self._relabelled, tuple(map(relabelling(key, self), self.labels)))

    def _by_property(self, keys: tuple[str, ...]) -> "Deck":
        return self._relabelled(tuple(map(relabelling(keys[0], self), self.labels)))

    def _relabelled(self, labels: tuple[Label, ...]) -> "Deck":
        names = {old: hashable("A label", new) for old, new in zip(self.labels, labels, strict=True)}
        counts = dict.fromkeys(names.values(), 0)
        for label, count in self.counts.items():
            counts[names[label]] += count
        cards = self.playing_cards or self._spelled_cards()
        return self._remembering(counts, {card: (names[label], n) for card, (label, n) in cards.items()})

    def _spelled_cards(self) -> PlayingCards:
        """The playing cards of a deck whose labels are all strings such as "Qh"."""
        cards: dict[Any, Any] = {read_card(label): (label, count) for label, count in self.counts.items()}
        return cards if None not in cards and len(cards) == len(self.counts) else {}

    def without(self, cards: str | Iterable[Label]) -> "Deck":
        """The deck with some cards taken out.

        Args:
            cards: A string such as "Ah Kd", a list of cards or labels, or a dict of counts.
        """
        return self._derived(self._less_each, tuple(cards)) if type(cards) is list else self._less(cards)

    def _less_each(self, cards: tuple[Label, ...]) -> "Deck":
        return self._less(list(cards))  # a tuple could itself be a label

    def _less(self, cards: Any) -> "Deck":
        labels, named = self._checked(self._counted(cards), replace=False)
        counts = {label: count - labels[label] for label, count in self.counts.items()}
        # A card that was taken by its label is gone too, if that label has no other.
        cards_left = {
            card: (label, min(n - named[card], counts[label]) if self.is_whole else n - named[card])
            for card, (label, n) in self.playing_cards.items()
        }
        return self._remembering(counts, cards_left)

    @staticmethod
    def _remembering(counts: dict[Label, int], cards: PlayingCards) -> "Deck":
        deck = Deck(counts)
        deck.playing_cards = cards
        return deck

    def shuffled(self, shuffle: ShuffleSteps | None = None) -> Pile:
        """A new pile of these cards, for a trial. A `shuffle` starts from the deck's own order."""
        return Pile(self, shuffle)

    def _derived(self, method: Callable[[Any], "Deck"], values: tuple[Any, ...]) -> "Deck":
        """`method(values)`, remembered, since a trial makes the same decks in every play."""
        kinds = tuple(map(type, values))
        if not SIMPLE_LABELS.issuperset(kinds):
            return method(values)
        key = method.__name__, values, kinds
        if (deck := self._offspring.get(key)) is None:
            if len(self._offspring) >= MOST_OFFSPRING:
                self._offspring.clear()
            deck = self._offspring[key] = method(values)
        return deck

    def order(self, cards: str | Iterable[Label], replace: bool = False) -> Order:
        """The labels of some cards, checked to be a start that the deck can give.

        Args:
            cards: A string such as "Ah Kd", or a list of cards or labels.
            replace: Whether each card goes back, so that it may come any number of times.
        """
        taken = self._named(cards)
        self._checked(Counter(taken), replace)
        return tuple(label for label, _ in taken)

    def _named(self, cards: str | Iterable[Label]) -> list[Drawing]:
        if not isinstance(cards, Iterable):
            raise BadType(f"Give the cards as a string or a list, not {cards!r}.")
        names = self.spelling.split(cards) if isinstance(cards, str) else cards
        return [self.spelling.drawn(name) for name in names]

    def _counted(self, cards: Any) -> Counter[Drawing]:
        if not isinstance(cards, Mapping | Deck):
            return Counter(self._named([cards] if cards in self.counts else cards))
        taken: Counter[Drawing] = Counter()
        for name, count in (cards if isinstance(cards, Deck) else Deck(cards)).counts.items():
            if count:
                taken[self.spelling.drawn(name)] += count
        return taken

    def _checked(self, taken: Counter[Drawing], replace: bool) -> tuple[Counter[Label], Counter[Card]]:
        """How many are taken of each label and of each playing card, if the deck has so many."""
        labels, cards = Counter[Label](), Counter[Card]()
        for (label, card), n in taken.items():
            labels[label] += n
            if card:
                cards[card] += n
        counts = [(card, n, self.playing_cards[card][1]) for card, n in cards.items()]
        counts += [(label, n, self.counts[label]) for label, n in labels.items()]
        for name, wanted, held in counts:
            if isinstance(held, int) and wanted > held and not (replace and held):
                times = {1: "once", 2: "twice"}.get(wanted, f"{wanted} times")
                raise BadValue(f"{name!r} is taken {times}, but the deck holds {held or 'none'} of it.")
        return labels, cards

    @cached_property
    def spelling(self) -> Spelling:
        return Spelling(list(self.counts), {card: label for card, (label, _) in self.playing_cards.items()})

    @cached_property
    def symbolic(self) -> bool:
        return any(map(has_symbols, self.sizes))

    @cached_property
    def is_whole(self) -> bool:
        return all(isinstance(count, int) for count in self.sizes)

    def in_whole_numbers(self) -> "Deck":
        """With any Fractions scaled up, which changes nothing where the cards are put back."""
        if self.is_whole or self.symbolic:
            return self
        scale = lcm(*(count.denominator for count in self.sizes))
        return self._times((scale,))

    def require_cards(self) -> None:
        """Refuse counts that are no numbers of cards."""
        if self.symbolic:
            raise BadValue("This deck's counts are symbols, which only closed_form can take.")
        if not self.is_whole:
            raise BadValue("A count that is a Fraction is a weight, which needs a form with replace=True.")

    def most_cards(self) -> float:
        """How many can be dealt. That is `inf` if it depends on some symbols."""
        if not self.symbolic:
            return len(self)
        total = sum(self.sizes).expand()  # type: ignore[attr-defined]
        can_be_counted = has_symbols(total) or (total.is_Integer and total > 0)
        if not can_be_counted or any(isinstance(count, Fraction) for count in self.sizes):
            raise BadValue(
                f"The counts {list(self.sizes)} are no numbers of cards. As weights, they need replace=True."
            )
        return inf if has_symbols(total) else int(total)

    def __len__(self) -> int:
        self.require_cards()
        return sum(self.counts.values())

    def __iter__(self) -> Iterator[Label]:
        within_limit("The number of cards to list", len(self), MOST_LISTED)
        return (label for label, count in self.counts.items() for _ in range(count))

    def __contains__(self, label: object) -> bool:
        return label in self.counts and self.counts[label] != 0

    def __mul__(self, decks: int) -> "Deck":
        return self._derived(self._times, (whole("The number of decks", decks, least=1),))

    def _times(self, factors: tuple[int, ...]) -> "Deck":
        (decks,) = factors
        return self._remembering(
            {label: count * decks for label, count in self.counts.items()},
            {card: (label, n * decks) for card, (label, n) in self.playing_cards.items()},
        )

    __rmul__ = __mul__

    def __add__(self, other: "Deck") -> "Deck":
        """Both decks' cards, with this one's labels first."""
        decks = [self, as_deck(other)]
        if self.playing_cards or other.playing_cards:
            decks = list(map(_with_real_cards, decks))
        real = {label: label for deck in decks for label in deck.labels if isinstance(label, Card)}
        counts: dict[Label, Any] = {}
        for label, count in [*decks[0].counts.items(), *decks[1].counts.items()]:
            counts[real.get(label, label)] = counts.get(label, 0) + count
        return self._remembering(counts, _joined(decks[0].playing_cards, decks[1].playing_cards))

    def __radd__(self, other: Any) -> "Deck":
        return self if isinstance(other, int) and other == 0 else as_deck(other) + self  # as `sum` begins

    def __sub__(self, other: "Deck") -> "Deck":
        if not isinstance(other, Deck):
            raise BadType(
                f"Only a Deck can be taken from a deck, not {other!r}. For cards, use deck.without."
            )
        return self.without(other)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Deck) and list(self.counts.items()) == list(other.counts.items())

    def __hash__(self) -> int:
        return hash(tuple(self.counts.items()))

    def __getstate__(self) -> dict[str, Any]:
        """Without what it has remembered, which would change the hash of a function that uses it."""
        return {key: vars(self)[key] for key in ("counts", "labels", "sizes", "playing_cards")} | {
            "_offspring": {}
        }

    def __repr__(self) -> str:
        return f"Deck({self.counts!r})"


def _joined(first: PlayingCards, second: PlayingCards) -> PlayingCards:
    """None are kept if a card has two labels, since it can then no longer stand for one."""
    cards = dict(first)
    for card, (label, n) in second.items():
        own, held = cards.get(card, (label, 0))
        if own != label and card in (own, label):
            raise BadValue(
                f"One deck holds {card!r} as {own!r}, and the other as {label!r}. "
                "Add the decks first, and then use by."
            )
        if own != label:
            return {}
        cards[card] = label, held + n
    return cards


@lru_cache(64)
def _standard(ranks: tuple[str, ...]) -> Deck:
    return Deck({Card(rank + suit): 1 for rank in ranks for suit in SUITS})


def _with_real_cards(deck: Deck) -> Deck:
    """With a label such as "10h" read as the playing card, as `without` would read it."""
    return deck if deck.playing_cards else Deck(deck.by(lambda label: read_card(label) or label).counts)


def as_deck(deck: Any) -> Deck:
    if not isinstance(deck, Deck):
        raise BadType(f"The deck must be a Deck, such as Deck.standard() or Deck({{'H': 1}}), not {deck!r}.")
    return deck

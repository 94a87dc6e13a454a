"""cardprob's own piles, decks and conditions, as a trial uses them."""

import operator
from collections.abc import Callable, Iterator
from math import prod
from typing import Any

from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile, check_dealt, shuffled_in, too_few
from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Diagram,
    apply,
    if_else,
    key_of,
    leaves_of,
    negated,
    select,
)
from cardprob.problems.decisions import choose
from cardprob.problems.trial import given
from cardprob.program.cells import Cell
from cardprob.program.flow import fail_if, for_each_leaf, leave, spread, when
from cardprob.program.state import Way, cut_for_a_pile, now, refuse, start_cutting
from cardprob.program.values.base import Builtin, Callee, Copy, Entry, Value, is_plain, kind_of, native, view
from cardprob.program.values.forms import Form, Tally
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.lists import List
from cardprob.program.values.operations import call, collapsed, entries, in_any_order, mapped, total, truth
from cardprob.program.values.rows import Row, tuple_of
from cardprob.program.values.shuffles import pile_of

from .copies import thawed
from .foreign import foreign
from .models import model_of
from .ordering import sorted_form

FEW_PILES = 2000  # that the cards left may be


@model_of(choose)
def choose_(*arguments: Any, **keywords: Any) -> None:
    """Once play is being cut, a decision never comes as far as this."""
    if now.plan.decides:
        refuse("a decision in a place where play cannot be cut")
    now.plan.decides = True
    start_cutting()


@model_of(given)
def given_(condition: Any) -> None:
    if any(isinstance(view(leaf), Pulled | Callee) for leaf in leaves_of(condition)):
        refuse("a given whose condition is no truth value")
    leave(Way.REJECT, negated(truth(condition)))


class FaceDownPile(Value):
    kind = Pile

    def __init__(self, deck: Deck, cards: Cell, new_labels: Cell) -> None:
        """`new_labels` is a tuple of those that have been shuffled in, and that the deck lacks."""
        self.deck, self.cards, self.new_labels = deck, cards, new_labels
        self._place = {key_of(label): place for place, label in enumerate(_labels_of(deck))}

    def attribute(self, name: str) -> Any:
        return now.host.adopt(self.deck, "a deck") if name == "deck" else super().attribute(name)

    def length(self) -> Any:
        return spread(self.cards.get(), lambda cards: cards.length())

    def _surely_has(self, cards: int) -> bool:
        return all(getattr(form, "least", 0) >= cards for form in leaves_of(self.cards.get()))

    def truth(self) -> Any:
        return self._surely_has(1) or apply(bool, self.length())

    def do_draw(self) -> Any:
        return spread(self.cards.get(), lambda cards: cards.take(too_few(1)))

    def do_shuffle_in(self, cards: Any) -> None:
        """The cards left become part of every later draw's diagram, so a cut is often quicker."""
        added = self.listed(cards)
        forms = self.cards.get()
        tallies = (
            for_each_leaf(forms, lambda form: form.tally()) if type(forms) is Diagram else [forms.tally()]
        )
        labels = {
            key_of(label): label for tally in [*tallies, added] if tally is not NOTHING for _, label in tally
        }
        counts = {}
        for key in labels:
            own = [
                total(n for n, label in tally if key_of(label) == key) if tally is not NOTHING else NOTHING
                for tally in tallies
            ]
            left = select(forms.shape, own) if type(forms) is Diagram else own[0]
            counts[key] = total((n for n, label in added if key_of(label) == key), left)
        if not now.plan.is_cut and prod(len(leaves_of(count)) for count in counts.values()) > FEW_PILES:
            cut_for_a_pile()
        self.cards.set(pile_of([(counts[key], labels[key]) for key in labels]))

    def listed(self, cards: Any) -> Tally:
        """The count of each label that `shuffle_in` adds."""
        is_a_row = all(issubclass(kind_of(leaf), list | tuple | Iterator) for leaf in leaves_of(cards))
        is_ambiguous = any(isinstance(label, tuple) for label in self.deck.labels) and not isinstance(
            cards, List
        )
        if self._are_labels(cards) or not is_a_row or is_ambiguous:
            return self._counted(cards, lambda real: real)
        lots = [
            (present, when(present, self._counted, card, lambda real: [real]))
            for present, card in in_any_order(cards)
        ]
        counts: dict[Any, tuple[Any, Any]] = {}
        for present, lot in lots:
            for count, label in () if lot is NOTHING else lot:
                so_far, _ = counts.get(key_of(label), (0, label))
                counts[key_of(label)] = total([if_else(present, count, 0)], so_far), label
        return list(counts.values())

    def _are_labels(self, cards: Any) -> bool:
        return all(key_of(leaf) in self._place for leaf in leaves_of(cards))

    def _counted(self, cards: Any, as_argument: Callable[[Any], Any]) -> Tally:
        if self._are_labels(cards):
            return [(apply(lambda leaf, own=own: int(leaf is own), cards), own) for own in leaves_of(cards)]
        if not is_plain(self.deck):
            self.refuse("new labels, or a dict, beside labels that are objects in")

        def counts_of(new: tuple[Any, ...], leaf: Any) -> tuple[Any, ...]:
            real = list(leaf.items) if type(leaf) is Copy and leaf.kind in (set, frozenset) else thawed(leaf)
            return tuple(shuffled_in(self.deck, self.deck.labels + new, as_argument(real)).items())

        lots = native(counts_of, self.new_labels.get(), collapsed(cards))
        if not is_plain(lots):
            self.refuse("new labels that are objects in")
        self.new_labels.set(apply(self._with_new_labels, self.new_labels.get(), lots))
        labels = {key_of(label): label for lot in leaves_of(lots) for label, _ in lot}
        return [
            (apply(lambda lot, key=key: sum(n for own, n in lot if key_of(own) == key), lots), label)
            for key, label in labels.items()
        ]

    def _with_new_labels(self, new: tuple[Any, ...], lot: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(
            sorted([*new, *(label for label, _ in lot if label not in self.deck.labels + new)], key=repr)
        )

    def _take(self, verb: str, n: Any) -> list[Entry]:
        """It takes none if there are too few."""
        if not is_plain(n):
            self.refuse("a number of cards that is an object, for")
        n = native(check_dealt, verb, n)
        if not self._surely_has(max(leaves_of(n))):
            fail_if(apply(operator.gt, n, self.length()), apply(too_few, n))
        return mapped(entries(apply(range, n)), lambda _: self.do_draw())

    def do_deal(self, n: Any) -> Any:
        return tuple_of(self._take("deal", n))

    def do_burn(self, n: Any = 1) -> None:
        self._take("burn", n)

    def do_hand(self, n: Any) -> Any:
        def rank(label: Any) -> tuple[int, str]:
            is_new = key_of(label) not in self._place
            return (len(self._place), repr(label)) if is_new else (self._place[key_of(label)], "")

        place = Builtin(lambda card: apply(rank, card))
        return SortedHand(sorted_form(Row(self._take("deal", n)), place))

    def text(self, method: str) -> Any:
        return "<a shuffled pile>"


def _labels_of(deck: Deck) -> list[Any]:
    return [now.host.adopt(label, "a label") for label in deck.labels]


def _shuffled(deck: Deck) -> FaceDownPile:
    native(Pile, deck)  # for its errors
    return FaceDownPile(deck, Cell(pile_of(list(zip(deck.sizes, _labels_of(deck), strict=True)))), Cell(()))


class SortedHand(Row):
    """A tuple that is put in order only if its order is read."""

    def __init__(self, form: Form) -> None:
        self._form = form

    def entries(self) -> list[Entry]:
        return self._form.in_order().entries()

    def jumbled(self) -> list[Entry] | None:
        return self._form.jumbled()


def deck_method(deck: Any, name: str) -> Any:
    """None for those that are called as they are."""
    if name == "shuffled":
        return Builtin(lambda: _shuffled(deck))
    return Builtin(lambda key: _relabelled(deck, key)) if name == "by" and is_plain(deck) else None


def _relabelled(deck: Deck, key: Any) -> Any:
    if not isinstance(view(key), Callee):
        return foreign(deck.by, [key], {})
    labels = {label: call(key, [label]) for label in deck.labels}
    if not all(type(label) is not Diagram and is_plain(label) for label in labels.values()):
        refuse("a deck whose labels are random, or are objects")
    return native(deck.by, labels.__getitem__)


model_of(Pile)(
    lambda deck: spread(
        deck, lambda leaf: _shuffled(leaf) if type(leaf) is Deck else refuse("a pile of no deck")
    )
)

"""cardprob's own piles, decks and conditions, as a trial uses them."""

import operator
from math import prod
from typing import Any

from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile, check_dealt, too_few
from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, both, key_of, leaves_of, negated, select
from cardprob.problems.decisions import choose
from cardprob.problems.trial import given
from cardprob.program.cells import Cell
from cardprob.program.flow import fail_if, for_each_leaf, leave, spread
from cardprob.program.state import LongLoop, Way, now, refuse
from cardprob.program.values.base import Builtin, Callee, Entry, Value, is_plain, kind_of, native, view
from cardprob.program.values.forms import Form, Tally
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.operations import call, entries, in_any_order, mapped, total, truth
from cardprob.program.values.rows import Row, tuple_of
from cardprob.program.values.shuffles import pile_of

from .foreign import foreign
from .models import model_of
from .ordering import sorted_form

FEW_PILES = 2000  # that the cards left may be


@model_of(choose)
def choose_(*arguments: Any, **keywords: Any) -> None:
    refuse("a decision")


@model_of(given)
def given_(condition: Any) -> None:
    if any(isinstance(view(leaf), Pulled | Callee) for leaf in leaves_of(condition)):
        refuse("a given whose condition is no truth value")
    leave(Way.REJECT, negated(truth(condition)))


class FaceDownPile(Value):
    kind = Pile

    def __init__(self, deck: Deck) -> None:
        native(Pile, deck)  # for its errors
        self._deck, labels = deck, [now.host.adopt(label, "a label") for label in deck.labels]
        self._place = {key_of(label): place for place, label in enumerate(labels)}
        self._cards = Cell(pile_of(list(zip(deck.sizes, labels, strict=True))))

    def attribute(self, name: str) -> Any:
        return now.host.adopt(self._deck, "a deck") if name == "deck" else super().attribute(name)

    def length(self) -> Any:
        return spread(self._cards.get(), lambda cards: cards.length())

    def _surely_has(self, cards: int) -> bool:
        return all(getattr(form, "least", 0) >= cards for form in leaves_of(self._cards.get()))

    def truth(self) -> Any:
        return self._surely_has(1) or apply(bool, self.length())

    def do_draw(self) -> Any:
        return spread(self._cards.get(), lambda cards: cards.take(too_few(1)))

    def do_shuffle_in(self, cards: Any) -> None:
        """The cards left become part of every later draw's diagram, so the walk is often quicker."""
        added = self._listed(cards)
        tallies = (
            for_each_leaf(forms, lambda form: form.tally())
            if type(forms := self._cards.get()) is Diagram
            else [forms.tally()]
        )
        counts, labels = (
            {},
            {
                key_of(label): label
                for tally in [*tallies, added]
                if tally is not NOTHING
                for _, label in tally
            },
        )
        for key in labels:
            own = [
                total(n for n, label in tally if key_of(label) == key) if tally is not NOTHING else NOTHING
                for tally in tallies
            ]
            left = select(forms.shape, own) if type(forms) is Diagram else own[0]
            counts[key] = total((n for n, label in added if key_of(label) == key), left)
        if not now.plan.is_patient and prod(len(leaves_of(count)) for count in counts.values()) > FEW_PILES:
            refuse("a pile that is shuffled again in many different states", LongLoop)
        self._cards.set(pile_of([(counts[key], labels[key]) for key in labels]))

    def _listed(self, cards: Any) -> Tally:
        """Only the deck's own labels are taken, singly or in a list."""
        are_labels = {key_of(leaf) in self._place for leaf in leaves_of(cards)}
        are_rows = all(issubclass(kind_of(leaf), list | tuple) for leaf in leaves_of(cards))
        is_ambiguous = any(type(label) is tuple for label in self._deck.labels)
        row = (
            [(True, cards)]
            if are_labels == {True}
            else in_any_order(cards)
            if are_rows and not is_ambiguous
            else None
        )
        if row is None or any(key_of(leaf) not in self._place for _, card in row for leaf in leaves_of(card)):
            self.refuse("new labels, or a dict, shuffled into")
        faces = {key_of(leaf): leaf for _, card in row for leaf in leaves_of(card)}
        return [
            (
                total(
                    both(present, apply(lambda leaf, k=key: key_of(leaf) == k, card)) for present, card in row
                ),
                face,
            )
            for key, face in faces.items()
        ]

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
        place = Builtin(lambda card: apply(lambda label: self._place[key_of(label)], card))
        return SortedHand(sorted_form(Row(self._take("deal", n)), place))

    def text(self, method: str) -> Any:
        return "<a shuffled pile>"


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
        return Builtin(lambda: FaceDownPile(deck))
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
        deck, lambda leaf: FaceDownPile(leaf) if type(leaf) is Deck else refuse("a pile of no deck")
    )
)

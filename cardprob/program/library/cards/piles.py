"""cardprob's own piles, decisions and conditions, as a trial uses them."""

import operator
from collections.abc import Callable
from functools import partial
from math import prod
from typing import Any

from cardprob.cards.pile import Pile, check_dealt, not_found, too_few
from cardprob.cards.shuffles.packets import Packets
from cardprob.maths.diagrams.diagram import (
    NOTHING,
    Condition,
    Diagram,
    apply,
    both,
    if_else,
    in_group,
    leaves_of,
    negated,
)
from cardprob.problems.decisions import choose
from cardprob.problems.trial import given
from cardprob.program.cells import Cell
from cardprob.program.flow import fail_if, for_each_leaf, is_possible, leave, spread, when
from cardprob.program.library.models import model_of
from cardprob.program.library.python.ordering import sorted_form
from cardprob.program.state import Restart, Way, cut_for_a_pile, now, refuse, running_loops, start_cutting
from cardprob.program.values.base import Builtin, Callee, Entry, Value, is_plain, native, view
from cardprob.program.values.dice import chosen, shown
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.lists.forms import CardCounts
from cardprob.program.values.lists.lazy_rows import LazyRow
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.rows import Row, size_of, tuple_of
from cardprob.program.values.lists.shuffled import UNKNOWN, Shuffled, pile_of
from cardprob.program.values.operations import entries, mapped, matches, total, truth

from .pile_labels import PileLabels, by_label
from .searched_out import SearchedOut

FEW_PILES = 2000  # that the cards left may be
QUICK = 0.8  # estimated seconds


@model_of(choose)
def choose_(*arguments: Any, **keywords: Any) -> Any:
    """Once play is being cut, a decision never comes as far as this."""
    if now.plan.trace:
        return now.plan.trace.choose(*arguments, **keywords)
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
    """The cards that have been peeked at or stacked lie in lists, above and below those with no order."""

    kind = Pile

    def __init__(
        self,
        labels: PileLabels,
        top: List,
        middle: Cell,
        bottom: List,
        under: Cell,
        tokens: "FaceDownPile | None" = None,
        packets: Any = None,
    ) -> None:
        """`under` counts the bottom cards, so that a cut can forget which they are.

        After riffles, the middle is empty, and in its place are a pile of `tokens` and a cell of `packets`.
        """
        self.tokens, self.packets = tokens, packets
        self.labels, self.top, self.middle, self.bottom, self.under = labels, top, middle, bottom, under
        self.gone = SearchedOut()

    def attribute(self, name: str) -> Any:
        return now.host.adopt(self.labels.deck, "a deck") if name == "deck" else super().attribute(name)

    def text(self, method: str) -> Any:
        return "<a shuffled pile>"

    # Counting

    def length(self) -> Any:
        return total([self.stacked_size()], self._middle_size())

    def stacked_size(self) -> Any:
        return total([self.top.length()], self.under.get())

    def _middle_size(self) -> Any:
        if self.tokens:
            return self.tokens.length()
        return apply(operator.sub, spread(self.middle.get(), lambda form: form.length()), self.gone.size())

    def surely_has(self, cards: int) -> bool:
        if self.tokens:
            return bool(self.tokens.surely_has(cards))
        return all(
            getattr(form, "least", 0) >= cards + self.gone.most for form in leaves_of(self.middle.get())
        )

    def truth(self) -> Any:
        return self.surely_has(1) or apply(bool, self.length())

    def contains(self, item: Any) -> Any:
        return apply(bool, self.do_count(item))

    def do_count(self, card: Any) -> Any:
        self.lay_out_packets()
        label = self.labels.sought(card)
        within = spread(self.middle.get(), lambda form: spread(label, form.count))
        return total(matches(self.stacked(), label), apply(operator.sub, within, self.gone.count(label)))

    def stacked(self) -> list[Entry]:
        """The top and bottom cards, in any order."""
        return self.top.unordered() + self.bottom.unordered()

    # Taking

    def do_draw(self) -> Any:
        return _either(self.top.truth(), lambda: self.top.do_pop(0), self._draw_lower)

    def _draw_lower(self) -> Any:
        has_bottom = not self.surely_has(1) and apply(bool, self.under.get())
        is_reached = has_bottom is not False and both(has_bottom, apply(operator.not_, self._middle_size()))
        return _either(is_reached, self._draw_bottom, self._draw_middle)

    def _draw_middle(self) -> Any:
        if self.tokens:
            token, packets = self.tokens.do_draw(), self.packets.get()
            self.packets.set(apply(_less_a_card, packets, token))
            return shown(chosen(apply(_top_card, packets, token), self.labels.own))
        return spread(self.middle.get(), lambda form: self.gone.next_of(form, partial(form.take, too_few(1))))

    def _draw_bottom(self) -> Any:
        self.under.set(total([-1], self.under.get()))
        return self.bottom.do_pop(0)

    def _take(self, verb: str, n: Any) -> list[Entry]:
        """It takes none if there are too few."""
        if not is_plain(n):
            self.refuse("a number of cards that is an object, for")
        n = native(check_dealt, verb, n)
        if not self.surely_has(max(leaves_of(n))):
            fail_if(apply(operator.gt, n, self.length()), apply(too_few, n))
        return mapped(entries(apply(range, n)), lambda _: self.do_draw())

    def do_deal(self, n: Any) -> Any:
        return tuple_of(self._take("deal", n))

    def do_burn(self, n: Any = 1) -> None:
        self._take("burn", n)

    def do_hand(self, n: Any) -> Any:
        place = Builtin(lambda card: apply(self.labels.rank, card))
        return LazyRow(sorted_form(Row(self._take("deal", n)), place))

    def do_peek(self, n: Any = None) -> Any:
        if type(n) is Diagram and None in n.leaves:
            return spread(n, self.do_peek)
        self.lay_on_top(cards := self._take("peek at", 1 if n is None else n))
        return cards[0][1] if n is None else tuple_of(cards)

    # Stacking

    def do_put_on_top(self, cards: Any) -> None:
        self.lay_on_top(self.labels.stacked(cards))

    def lay_on_top(self, cards: list[Entry]) -> None:
        for present, card in reversed(cards):
            when(present, self.top.do_insert, 0, card)

    def do_put_on_bottom(self, cards: Any) -> None:
        row = self.labels.stacked(cards)
        for present, card in row:
            when(present, self.bottom.do_append, card)
        self.under.set(total([size_of(row)], self.under.get()))

    # Shuffling

    def lay_out_packets(self) -> None:
        """To be searched or shuffled again, a riffled pile must have all its cards laid out."""
        if self.tokens:
            need_no_packets()

    def do_shuffle_in(self, cards: Any) -> None:
        self.lay_out_packets()
        self._shuffle(self.labels.shuffled_in(cards))

    def do_remove(self, card: Any) -> None:
        self.check_found(card, self.contains(card))
        if self.can_pass_over():
            self.gone.add(self.labels.sought(card))
        else:
            self._shuffle([(-1, self.labels.sought(card))])

    def can_pass_over(self) -> bool:
        """A card that is taken out. In a long game, a cut is quicker."""
        plan, forms = now.plan, leaves_of(self.middle.get())
        is_known = all(type(form) is Shuffled and UNKNOWN not in form.urn.counts for form in forms)
        is_quick = plan.unrolls_loops or (not plan.is_cut and now.store.work < QUICK)
        is_short = is_quick or not any(loop.counts_turns for loop in running_loops())
        return (
            plan.passes_over and is_known and is_short and not is_possible(apply(bool, self.stacked_size()))
        )

    def check_found(self, card: Any, is_found: Any) -> None:
        def error() -> Any:
            return apply(partial(not_found, self.labels.deck), card if is_plain(card) else "such card")

        if is_found is not True:
            fail_if(negated(is_found), error())

    def _shuffle(self, added: CardCounts) -> None:
        """The cards left become part of every later draw's diagram, so a cut is often quicker."""
        left = merged_counts(self.middle.get())
        gone = [(apply(operator.neg, count), label) for count, label in self.gone.card_counts()]
        card_counts = by_label([*left, *gone, *self.stacked(), *added])
        if not now.plan.is_cut and prod(len(leaves_of(count)) for count, _ in card_counts) > FEW_PILES:
            cut_for_a_pile()
        self.middle.set(pile_of([(apply(lambda n: max(n, 0), count), label) for count, label in card_counts]))
        self.gone.clear()
        self.unstack()

    def unstack(self) -> None:
        """Once the top and bottom cards have joined the others."""
        for cards in self.top, self.bottom:
            if cards.truth() is not False:
                cards.do_clear()
        self.under.set(0)


def need_no_packets() -> None:
    if now.plan.has_packets:
        now.plan.has_packets = False
        raise Restart


def merged_counts(forms: Any) -> CardCounts:
    if type(forms) is not Diagram:
        return forms.card_counts()
    each_counts = for_each_leaf(forms, lambda form: form.card_counts())
    return [
        (if_else(in_group(forms.shape, group), count, 0), label)
        for group, card_counts in enumerate(each_counts)
        if card_counts is not NOTHING
        for count, label in card_counts
    ]


def _either(condition: Condition, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
    return spread(condition, lambda holds: then() if holds else otherwise())


def _top_card(packets: Packets, token: int) -> int:
    return packets[token][0] if token < len(packets) else 0  # no play has a token without its packet


def _less_a_card(packets: Packets, token: int) -> Packets:
    return tuple(own[1:] if place == token and own[1:] else own for place, own in enumerate(packets))

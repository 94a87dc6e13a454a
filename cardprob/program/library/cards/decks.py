"""A deck's methods, as a trial uses them: above all, making a pile."""

import operator
from functools import partial
from itertools import groupby
from math import inf
from typing import Any

from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile, check_shuffle
from cardprob.cards.shuffles.packets import Packets, starts_of, tokens_of
from cardprob.maths.diagrams.diagram import Diagram, apply, leaves_of
from cardprob.program.cells import Cell
from cardprob.program.flow import spread
from cardprob.program.library.foreign import foreign
from cardprob.program.library.models import model_of
from cardprob.program.library.python import prelude
from cardprob.program.state import now, refuse
from cardprob.program.values.base import Builtin, Callee, is_plain, native, view
from cardprob.program.values.dice import chosen, pick
from cardprob.program.values.lists.lists import List
from cardprob.program.values.lists.shuffled import pile_of
from cardprob.program.values.operations import call, entries, mapped

from .pile_labels import PileLabels
from .piles import FaceDownPile, need_no_packets


def _shuffled(deck: Deck, shuffle: Any = None) -> Any:
    native(Pile, deck)  # for its errors
    if type(shuffle) is Diagram and None in shuffle.leaves:
        need_no_packets()  # which would have to be cut in only some plays
        return spread(shuffle, partial(_shuffled, deck))
    if shuffle is not None:
        return _imperfectly_shuffled(deck, shuffle)
    return now.plan.trace.shuffled(deck) if now.plan.trace else _new_pile(deck, deck.sizes)


def _new_pile(deck: Deck, sizes: tuple[int, ...]) -> FaceDownPile:
    labels, top, bottom = PileLabels(deck, Cell(())), List([]), List([])
    top.site, bottom.site = (top.site, "top"), (bottom.site, "bottom")
    now.plan.in_order.add(top.site)  # since all of it is about to be read
    now.plan.remembered[top.site] = inf
    return FaceDownPile(
        labels, top, Cell(pile_of(list(zip(sizes, labels.own, strict=True)))), bottom, Cell(0)
    )


def _imperfectly_shuffled(deck: Deck, shuffle: Any) -> Any:
    if not is_plain(shuffle) or now.plan.trace:
        refuse("a shuffle that is not a perfect one")
    native(partial(check_shuffle, deck), shuffle)
    start = spread(shuffle, lambda own: _picked(starts_of(own, deck.sizes)))
    pile, most = _new_pile(deck, (0,) * len(deck.sizes)), max(map(len, leaves_of(start)))
    if most == 1:
        pile.lay_on_top(
            mapped(entries(apply(operator.itemgetter(0), start)), partial(chosen, options=pile.labels.own))
        )
        return pile
    tokens = _new_pile(Deck(dict.fromkeys(range(most), 1)), (1,) + (0,) * (most - 1))
    tokens.do_burn()  # which leaves an urn for the others to join
    pile.tokens, pile.packets = tokens, Cell(apply(lambda own: tuple(map(_shortened, own)), start))
    if now.plan.has_packets:
        return call(prelude.with_tokens, [pile, tokens, apply(tokens_of, start)])
    tokens.do_shuffle_in(apply(tokens_of, start))
    cards = [(True, pile.do_draw()) for _ in range(len(deck))]
    pile.tokens = pile.packets = None
    pile.lay_on_top(cards)
    return pile


def _picked(starts: dict[Packets, int]) -> Any:
    return chosen(pick(tuple(starts.values())), list(starts))


def _shortened(packet: tuple[int, ...]) -> tuple[int, ...]:
    """Its last card stands for all the like ones after it, which the tokens count."""
    *_, (label, run) = ((label, len(list(run))) for label, run in groupby(packet))
    return (*packet[:-run], label)


def deck_method(deck: Any, name: str) -> Any:
    """None for those that are called as they are."""
    if name == "shuffled":
        return Builtin(lambda shuffle=None: _shuffled(deck, shuffle), is_direct=True)
    return Builtin(lambda key: _relabelled(deck, key)) if name == "by" and is_plain(deck) else None


def _relabelled(deck: Deck, key: Any) -> Any:
    if not isinstance(view(key), Callee):
        return foreign(deck.by, [key], {})
    labels = {label: call(key, [label]) for label in deck.labels}
    if not all(type(label) is not Diagram and is_plain(label) for label in labels.values()):
        refuse("a deck whose labels are random, or are objects")
    return native(deck.by, labels.__getitem__)


@model_of(Pile)
def pile_(deck: Any, shuffle: Any = None) -> Any:
    return spread(
        deck, lambda own: _shuffled(own, shuffle) if type(own) is Deck else refuse("a pile of no deck")
    )

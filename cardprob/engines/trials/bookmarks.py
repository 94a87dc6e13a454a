"""Copies of a play at a checkpoint. A run that starts from one need not replay all that came before."""

from collections import Counter, OrderedDict, defaultdict, deque
from copy import copy
from dataclasses import replace
from enum import Enum
from fractions import Fraction
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile
from cardprob.problems.holders import contents
from cardprob.problems.numpy_random import NumpyGenerator
from cardprob.support.mutation import can_change

from .asides import Aside
from .attributes import attributes_of
from .checkpoints import Site
from .frames import Frame
from .freezing import LIST_ITERATOR, SEQUENCE_ITERATORS
from .gathering import Cycle, Gathering
from .program import Program
from .shuffles import Lot
from .stand_ins import FaceDownArray, Noticing, array_of, parts_of, place_of
from .templates import Template

UNCHANGING = {
    int,
    str,
    bool,
    type(None),
    float,
    Card,
    bytes,
    Fraction,
    range,
    Gathering,
    NumpyGenerator,
    Aside,
}
RANGE_ITERATOR = type(iter(range(0)))


class _Uncopyable(Exception):
    """A value of which a copy might behave differently. A set's, for one, may be in another order."""


class Bookmark(NamedTuple):
    function: Any
    template: Template
    site: Site
    values: dict[str, Any]
    loans: list[list[Any]]  # what each borrowed list held
    lots: dict[int, Lot]
    stacks_made: int

    def resume(self, run: Any) -> Any:
        run.stacks_made = self.stacks_made
        copier = _Copier(run.program, self.lots, run)
        values = [
            (name, held if type(held) in UNCHANGING else copier.copied(held))
            for name, held in self.values.items()
        ]
        for loan, held in zip(run.program.borrowed.values(), self.loans, strict=True):
            loan.items[:] = map(copier.copied, held)
        if self.lots:
            run.shuffles.lots = copier.lots()
        return Frame(run, self.function, self.template, is_tail=True).play(values, self.site)


def bookmark_at(frame: Frame, stacks_made: int) -> Bookmark | None:
    """None if the frame's variables cannot be copied faithfully. It must be a tail frame."""
    program = frame.run.program
    if frame.function.__closure__ and id(frame.function) not in program.surroundings.reached:
        return None
    copier = _Copier(program, frame.run.shuffles.lots, None)
    live = [name for name in frame.site.live if name not in frame.template.free]
    try:
        values = {name: copier.copied(value) for name in live for value in contents(frame.cells[name])}
        loans = [list(map(copier.copied, loan.items)) for loan in program.borrowed.values()]
        return Bookmark(frame.function, frame.template, frame.site, values, loans, copier.lots(), stacks_made)
    except (_Uncopyable, RecursionError):
        return None


class _Copier:
    def __init__(self, program: Program, lots: dict[int, Lot], run: Any) -> None:
        """A copy for a `run` has the cards that it has turned over in place of their stand-ins."""
        self.constants, self.plain_decks, self.borrowed = (
            program.surroundings.reached,
            program.decks,
            program.borrowed,
        )
        self.run, self.turned = run, run.shuffles.turned if run else {}
        self.all_lots, self.lots_met = lots, set[int]()
        self.copies: dict[int, Any] = {}  # by the id of the original
        self.originals: list[Any] = []  # held, so that nothing else takes those ids

    def copied(self, value: Any) -> Any:
        kind = type(value)
        if kind in UNCHANGING or id(value) in self.constants:
            return value
        if type(kind) is Noticing:
            return self._stand_in(value)
        if id(value) not in self.copies:
            self.copies[id(value)] = self._new(value)
            self.originals.append(value)
        return self.copies[id(value)]

    def _stand_in(self, stand_in: Any) -> Any:
        if place := place_of(stand_in):
            self.lots_met.add(place[0])
        if place is None or place not in self.turned:
            return stand_in
        return self._card(self.all_lots[place[0]], self.turned[place])

    def _card(self, lot: Lot, label: int) -> Any:
        return lot.cards[label] if lot.key else self.copied(lot.cards[label])

    def lots(self) -> dict[int, Lot]:
        """Copies of those still in use, once all else is copied. A list that is out of use is dropped."""
        copies = {}
        for serial, lot in self.all_lots.items():
            is_borrowed = id(lot.order) in self.borrowed
            if serial in self.lots_met or is_borrowed or id(lot.order) in self.copies:
                cards = lot.cards if lot.key else [self._card(lot, label) for label in range(len(lot.cards))]
                order = lot.order if is_borrowed else self.copies.get(id(lot.order), [])
                copies[serial] = replace(lot, stack=self._stack(lot.stack), cards=cards, order=order)
        return copies

    def _stack(self, stack: Any) -> Any:
        new = object.__new__(type(stack))
        vars(new).update(vars(stack), chance=self.run)
        if self.run:
            self.run.stacks[new.serial] = new
        return new

    def _new(self, value: Any) -> Any:
        """A value that holds itself ends in a RecursionError."""
        kind, copied = type(value), self.copied
        if kind is Pile:
            return self._pile(value)
        if kind is FaceDownArray:
            cards, dtype = parts_of(value)
            return array_of(copied(cards), dtype, writable=False)
        if kind is enumerate:
            _, (items, start) = value.__reduce__()
            return enumerate(copied(items), start)
        if kind is deque:
            return deque(map(copied, value), value.maxlen)
        if isinstance(value, Enum | np.generic) or (kind is Deck and self._is_plain(value)):
            return value
        if kind in (list, tuple) and UNCHANGING.issuperset(map(type, value)):
            return value[:]
        if kind is Cycle and not can_change(value.items):
            return copy(value)
        if isinstance(value, tuple | frozenset) and not hasattr(value, "__dict__") and not can_change(value):
            return value
        if kind is list or kind is tuple:
            return kind(map(copied, value))
        if kind in (dict, Counter, defaultdict, OrderedDict) and not getattr(value, "__dict__", None):
            new: Any = kind(copied(value.default_factory)) if kind is defaultdict else kind()
            for key, item in value.items():
                new[copied(key)] = copied(item)
            return new
        if kind in (LIST_ITERATOR, RANGE_ITERATOR) or kind in SEQUENCE_ITERATORS:
            _, (items,), *place = value.__reduce__()
            iterator: Any = iter(copied(items))
            iterator.__setstate__(sum(filter(None, place)))
            return iterator
        return self._instance(value)

    def _is_plain(self, deck: Deck) -> bool:
        return id(deck) in self.plain_decks or not can_change(deck.labels)

    def _pile(self, pile: Pile) -> Pile:
        if not self._is_plain(pile.deck) or (pile.labels is not pile.deck.labels and can_change(pile.labels)):
            raise _Uncopyable
        new = object.__new__(Pile)
        new.deck, new.labels, new.stack = pile.deck, pile.labels, self._stack(pile.stack)
        return new

    def _instance(self, value: Any) -> Any:
        kind: Any = type(value)
        if kind is FunctionType and not (value.__closure__ or value.__defaults__ or value.__kwdefaults__):
            return value
        if isinstance(value, type) and value.__module__ == "builtins":
            return value
        if id(kind) not in self.constants or kind.__new__ is not object.__new__:
            raise _Uncopyable
        new = object.__new__(kind)
        for key, held in attributes_of(value):
            object.__setattr__(new, key, self.copied(held))
        return new

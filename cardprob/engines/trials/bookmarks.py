"""Copies of a play at a checkpoint. A run that starts from one need not replay all that came before."""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Callable
from copy import copy
from enum import Enum
from fractions import Fraction
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from cardprob.cards.card import Card
from cardprob.cards.deck import Deck
from cardprob.cards.pile import Pile
from cardprob.problems.holders import contents
from cardprob.support.mutation import can_change

from .checkpoints import Site
from .frames import Frame, Program
from .freezing import LIST_ITERATOR, SEQUENCE_ITERATORS, attributes_of
from .gathering import Cycle, Gathering
from .templates import Template

UNCHANGING = {int, str, bool, type(None), float, Card, bytes, Fraction, range, Gathering}
RANGE_ITERATOR = type(iter(range(0)))


class _Uncopyable(Exception):
    """A value of which a copy might behave differently. A set's, for one, may be in another order."""


class Bookmark(NamedTuple):
    function: Any
    template: Template
    site: Site
    values: dict[str, Any]
    stacks_made: int

    def resume(self, run: Any) -> Any:
        run.stacks_made = self.stacks_made
        copier = _Copier(run.program, partial(_copied_stack, chance=run))
        values = [(name, copier.copied(value)) for name, value in self.values.items()]
        return Frame(run, self.function, self.template, is_tail=True).play(values, self.site)


def bookmark_at(frame: Frame, stacks_made: int) -> Bookmark | None:
    """None if the frame's variables cannot be copied faithfully. It must be a tail frame."""
    program = frame.run.program
    if frame.function.__closure__ and id(frame.function) not in program.surroundings.reached:
        return None
    copier = _Copier(program, partial(_copied_stack, chance=None))
    live = [name for name in frame.site.live if name not in frame.template.free]
    try:
        values = {name: copier.copied(value) for name in live for value in contents(frame.cells[name])}
    except (_Uncopyable, RecursionError):
        return None
    return Bookmark(frame.function, frame.template, frame.site, values, stacks_made)


def _copied_stack(stack: Any, chance: Any) -> Any:
    new = object.__new__(type(stack))
    vars(new).update(vars(stack), chance=chance)
    return new


class _Copier:
    def __init__(self, program: Program, copy_stack: Callable[[Any], Any]) -> None:
        self.constants, self.copy_stack = program.surroundings.reached, copy_stack
        self.plain_decks = program.decks
        self.copies: dict[int, Any] = {}

    def copied(self, value: Any) -> Any:
        if type(value) in UNCHANGING or id(value) in self.constants:
            return value
        if id(value) not in self.copies:
            self.copies[id(value)] = self._new(value)
        return self.copies[id(value)]

    def _new(self, value: Any) -> Any:
        """A value that holds itself ends in a RecursionError."""
        kind, copied = type(value), self.copied
        if kind is Pile:
            return self._pile(value)
        if isinstance(value, Enum) or (kind is Deck and self._is_plain(value)):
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
        new.deck, new.labels, new.stack = pile.deck, pile.labels, self.copy_stack(pile.stack)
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

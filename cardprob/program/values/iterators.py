"""Iterators, generators and exceptions."""

import ast
from collections import deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from itertools import count
from types import GeneratorType
from typing import Any

from cardprob.maths.diagrams.diagram import Condition, Diagram, both, leaves_of, negated
from cardprob.program.cells import Cell
from cardprob.program.flow import FAR, holds, is_possible, joined, purely, rejoin
from cardprob.program.state import (
    Activation,
    Exit,
    Stopped,
    Way,
    Zone,
    now,
    refuse,
    restart_with,
)

from .base import Entry, Value, is_plain, kind_of, native
from .lists.forms import at_birth
from .lists.lists import by_index
from .operations import call, collapsed, item, length, stream
from .text import UNSAID, Text, text_of


class Pulled(Value):
    """What can be read only once."""

    kind, has_its_kind = GeneratorType, False

    def truth(self) -> Condition:
        return True

    def contains(self, item: Any) -> Condition:
        return call(now.host.method(object, "search"), [self, item])

    def text(self, method: str) -> Any:
        return Text([UNSAID])


class Cursor(Pulled):
    """A place in a sequence, which each play moves on for itself."""

    def __init__(self, sequence: Any, start: Any = 0, step: int = 1) -> None:
        self.sequence, self.index, self.step = sequence, Cell(start), step

    def stream(self) -> Iterator[Entry]:
        return by_index(self.sequence, self.index, self.step)


class Suspended(Pulled):
    """A generator. It runs once for all plays, so one that has been left behind cannot come back to it.

    Where plays read it at different speeds, it runs ahead for all of them, if it has no side effects.
    """

    def __init__(
        self, body: list[ast.stmt], scope: Callable[[], Any], activation: Activation, site: Any
    ) -> None:
        self.body, self.new_scope, self.activation, self.site = body, scope, activation, site
        self.thawed_at: Any = None  # where an earlier leg left it
        self._has_yielded: Condition = True  # at the place where it now waits. None once it has ended.
        self._steps: Iterator[Entry] | None = None
        self._anchor, self._base = Cell(None), now.guard
        self._exits: list[Exit] = []
        self._escaped, self._is_running = 0, False
        self._ahead: list[tuple[Cell, Any]] = []
        self._zone = Zone(now.zone, may_roll=True, fixes=True)
        self.pulls_another = False  # iterator, which others may hold too
        self.converts_stop = True  # a StopIteration inside it becomes a RuntimeError

    def stream(self) -> Iterator[Entry]:
        self._check_reopening()
        if self.site in now.plan.run_ahead:
            return self._from_ahead()
        return iter(self._pull, None)

    def _check_reopening(self) -> None:
        """`map` and `zip` are written as generators, but the real ones can go on after an error or an end."""
        ways = (
            ()
            if self.activation.is_users
            else (Way.RAISE, Way.RETURN)
            if self.pulls_another
            else (Way.RAISE,)
        )
        if any(is_possible(holds(exit.guard, now.guard)) for exit in self._exits if exit.way in ways):
            refuse("a second use of a map, a zip or the like that has stopped")

    def _pull(self) -> Entry | None:
        self._anchor.will_change()
        base = joined(self._base, now.guard)
        if base is None or (base is not now.guard and is_possible(negated(holds(self._base, now.guard)))):
            restart_with(now.plan.run_ahead, self.site)
        self._base = base
        return self._step()

    def _step(self) -> Entry | None:
        if self._is_running:
            refuse("a generator that reads itself")
        outer = now.guard, now.base, now.exits, now.activation
        self.activation.caller, self.activation.depth = now.activation, now.activation.depth + 1
        now.guard = now.base = self._base
        now.exits, now.activation, self._is_running = self._exits, self.activation, True
        try:
            if not self._steps:
                self.activation.scope = self.new_scope()
                self._steps = now.host.execute(self.body, self.activation.scope)
            entry = next(self._steps, None)
        except Stopped:
            entry = None
        finally:
            now.guard, now.base, now.exits, now.activation = outer
            self._is_running = False
        self._has_yielded = entry and entry[0]
        if self._exits:
            self._pass_on_errors()
        return entry

    def is_in_step(self) -> bool:
        """Are all the current plays at the place where it waits, or is running?"""
        if self.site in now.plan.run_ahead or self._has_yielded is None:
            return False
        is_there = self._is_running or both(self._has_yielded, holds(self._base, now.guard))
        return not is_possible(negated(is_there))

    def _pass_on_errors(self) -> None:
        errors, mark = [exit for exit in self._exits if exit.way in FAR][self._escaped :], len(now.exits)
        self._escaped += len(errors)
        for exit in errors:
            is_stop = exit.way is Way.RAISE and issubclass(class_of_error(exit.value), StopIteration)
            if is_stop and self.converts_stop and not self.activation.is_users:
                refuse("a StopIteration inside a map or the like")
            error = (
                RuntimeError("generator raised StopIteration")
                if is_stop and self.converts_stop
                else exit.value
            )
            now.exits.append(exit._replace(value=error))
        rejoin(now.guard, mark)

    def _from_ahead(self) -> Iterator[Entry]:
        for place in count():
            if place == len(self._ahead) and not at_birth(self._anchor, self._run_ahead):
                return
            is_left, value = self._ahead[place]
            if (present := is_left.get()) is not False:
                is_left.set(False)
                yield present, value

    def _run_ahead(self) -> bool:
        with purely("a generator that plays read at different speeds", self._zone):
            if (entry := self._step()) is None:
                return False
            if any(map(self._is_its_own, leaves_of(collapsed(entry[1])))):
                refuse("a generator of new objects that plays read at different speeds")
        self._ahead.append((Cell(entry[0], self._anchor), entry[1]))
        return True

    def _is_its_own(self, leaf: Any) -> bool:
        """Could the generator still change it, once it has been read?"""
        if is_plain(leaf) or type(leaf) is tuple:
            return type(leaf) is tuple and any(map(self._is_its_own, leaf))
        return not hasattr(leaf, "fields") or self._zone.holds(leaf.anchor.zone)


class Watched(Pulled):
    """The iterator of a dict, a set or an object."""

    def __init__(self, items: Iterator[Entry], source: Any = None) -> None:
        """With a `source`, the items are that one's, and can be read again after a cut."""
        self._items, self._anchor, self._base = items, Cell(None), now.guard
        self.source, self.passed = source, list[Any]()
        self._resized = len(_resizings(source))

    def is_in_step(self) -> bool:
        is_unchanged = self.source is not None and len(_resizings(self.source)) == self._resized
        return is_unchanged and not is_possible(negated(holds(self._base, now.guard)))

    def stream(self) -> Iterator[Entry]:
        return iter(self._pull, None)

    def _pull(self) -> Entry | None:
        self._anchor.will_change()
        if is_possible(negated(holds(self._base, now.guard))):
            refuse("an iterator over a dict or a set that plays read at different speeds")
        self._base = now.guard
        entry = next(self._items, None)
        self.passed += entry[:1] if entry else ()
        return entry


def _resizings(source: Any) -> Any:
    return getattr(getattr(source, "owner", source), "resizings", ())


def watched(items: Any) -> Watched:
    """An object's own `__iter__` cannot be called again."""
    is_repeatable = type(items) is not Diagram and not hasattr(items, "fields")
    return Watched(stream(items), items if is_repeatable else None)


def opened(items: Any) -> Any:
    """For what will be read lazily. Python opens it at once, so a later change to a dict is an error."""
    if is_plain(items):
        native(lambda leaf: iter(leaf) and None, items)  # for its error
    is_watched = any(
        issubclass(kind_of(leaf), dict | set | deque | KeysView | ValuesView | ItemsView)
        for leaf in leaves_of(items)
    )
    return watched(items) if is_watched or hasattr(items, "fields") else items


class Raised(Value):
    """An exception that the trial has made. Its arguments may be random."""

    def __init__(self, kind: type, arguments: Any, is_as_worded: bool) -> None:
        """The prelude's may be worded otherwise than Python's own."""
        self.kind, self.arguments, self.is_as_worded = kind, arguments, is_as_worded

    def truth(self) -> Condition:
        return True

    def attribute(self, name: str) -> Any:
        return (
            self.arguments
            if name == "args" and self.is_as_worded
            else self.refuse(f"the attribute {name} of")
        )

    def text(self, method: str) -> Any:
        is_usual = (
            self.is_as_worded and self.kind.__str__ is BaseException.__str__ and length(self.arguments) == 1
        )
        return text_of(item(self.arguments, 0)) if method == "__str__" and is_usual else Text([UNSAID])


def class_of_error(error: Any) -> type:
    """All the leaves of one exit's error are of one class."""
    return kind_of(leaves_of(error)[0])

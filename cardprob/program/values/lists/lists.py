"""Lists."""

import operator
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import Any

from cardprob.maths.diagrams.diagram import NOTHING, Condition, Diagram, apply, both, leaves_of, negated
from cardprob.maths.diagrams.shapes import Urn
from cardprob.program.cells import MISSING, Cell, glance_at
from cardprob.program.flow import (
    any_of,
    fail,
    fail_if,
    holds,
    is_possible,
    known,
    possible,
    purely,
    spread,
    when,
)
from cardprob.program.state import Guard, Zone, cut_for_a_pile, needs_order, now, restart_with
from cardprob.program.values.base import Copy, Entry
from cardprob.program.values.dice import below, roll, settled_face, urn_of
from cardprob.program.values.operations import (
    as_index,
    collapsed,
    entries,
    equal,
    item,
    length,
    mapped,
    one_row,
    stream,
    total,
    truth,
)

from .forgetting import Heap, ListEnd, looked_at
from .forms import Bag, ListForm, Slots, card_counts_of, is_countable, presence
from .remainders import Remainder, is_deck_of, remainder_in, without
from .rows import (
    Ordered,
    as_one_tuple,
    bounds_of,
    from_bound,
    is_slice,
    is_solid,
    most_present,
    packed,
    repeated,
    sliced,
    solid,
    whichever,
)
from .shuffled import SHORT_PILE, Mixture, Shuffled, shuffled


class List(Ordered):
    kind: Any = list
    is_being_sorted = False  # Python shows it as empty meanwhile

    def __init__(self, held: list[Entry] | ListForm) -> None:
        self.form = Cell(held if isinstance(held, ListForm) else Slots(held))
        self.site = now.activation.statement
        self.resizings: list[Guard] = []  # for a loop over it to notice
        self._last_pick: Any = None

    def like(self, row: list[Entry] | ListForm) -> Any:
        return List(row)

    # Reading

    def forms(self, glance: bool = False) -> Any:
        if self.is_being_sorted:
            self.refuse("a use, while it is sorted, of")
        forms = glance_at(self.form) if glance else self.form.get()
        return _latest(known(forms))

    def _by_form(self, action: Callable[[Any], Any], glance: bool = False) -> Any:
        return spread(self.forms(glance), lambda form: action(_latest(form)))

    def _slots(self, form: ListForm) -> Slots:
        """Part-dealt cards are laid out only for the current plays, in which their number may be settled."""
        is_dealt = (
            type(form) is Shuffled and not form.site and not form.is_whole and not form.size.is_certain()
        )
        if isinstance(form, Mixture) or (isinstance(form, Shuffled) and is_dealt):
            self.form.set(slots := form.slots())
            return slots
        return form.in_order()

    def entries(self) -> list[Entry]:
        return one_row(self.forms(), lambda form: self._slots(_latest(form)).entries())

    def jumbled(self) -> list[Entry] | None:
        forms = self.forms(glance=True)
        return self.unordered() if type(forms) is Diagram else forms.jumbled()

    def unordered(self) -> list[Entry]:
        """For a reader that is blind to order."""

        def read(form: ListForm) -> list[Entry]:
            row = _latest(form).jumbled()
            return self._slots(_latest(form)).entries() if row is None else row

        return one_row(self.forms(glance=True), read)

    def length(self) -> Any:
        return self._by_form(lambda form: form.length(), glance=True)

    def measured(self) -> Any:
        """As `length`, for the trial's own `len`, which may be a counter."""
        return self._by_form(
            lambda form: form.measured() if type(form) is ListEnd else form.length(), glance=True
        )

    def truth(self) -> Condition:
        def has_any(form: ListForm) -> Condition:
            if type(form) is ListEnd:
                return truth(form.measured())
            if type(form) is Slots:
                return any_of(present for present, _ in form.cells())
            return (type(form) is Shuffled and form.least > 0) or apply(bool, form.length())

        return self._by_form(has_any, glance=True)

    def stream(self) -> Iterator[Entry]:
        """Slot by slot. If the list changes in a play that is still reading it, by index from then on."""
        seen, passed = len(self.resizings), list[Condition]()
        cells = one_row(self.forms(), lambda form: self._slots(_latest(form)).cells())
        for present, cell in [*cells, (False, None)]:
            if any(is_possible(holds(guard, now.guard)) for guard in self.resizings[seen:]):
                yield from by_index(self, Cell(total(passed)))
                return
            seen = len(self.resizings)
            passed.append(present)
            if (value := when(present, spread, cell, looked_at)) is not NOTHING:
                yield present, value

    def item(self, index: Any) -> Any:
        if is_slice(index):
            return self._slice(index)
        if any(map(is_slice, leaves_of(index))):
            return spread(index, self.item)
        if self._is_dealt_by_picking(index):
            return self._by_form(lambda form: self._pick(form, index))
        if type(index := as_index(index)) is Diagram:
            self._close_gaps()
        error = f"{self.kind.__name__} index out of range"

        def one(form: ListForm) -> Any:
            if type(form) is Slots and not form.is_solid and min(leaves_of(index)) >= 0:  # in one scan
                return _value_at(form, known(index), error)
            return spread(index, lambda at: _value_at(self._from(form, at), at, error))

        return self._by_form(one)

    def _close_gaps(self) -> None:
        """If most of its slots are sure to be empty."""
        is_free = type(self.form) is Cell and self.form.is_certain() and not (now.zone or self.form.is_fixed)
        has_gaps = is_free and type(form := self.forms()) is Slots and not form.is_solid
        if has_gaps and 4 * most_present(form.cells()) <= len(form.slots):
            self.replace(packed(form.entries()))

    def _from(self, form: ListForm, start: Any) -> Slots:
        """Slots that hold its items from this index on."""
        is_recent = type(form) is ListEnd and type(start) is int and start < 0
        return form.end(-start) if is_recent else self._slots(form)  # type: ignore[attr-defined]

    def _slice(self, part: Any) -> Any:
        if self.kind is not list:
            self.refuse("a slice of")
        if part.start is part.stop is part.step is None:
            return self.do_copy()
        runs_to_the_end = part.step is None and (
            part.stop is None or (type(part.stop) is int and part.stop < 0)
        )
        start = part.start if runs_to_the_end else None
        self._close_gaps()
        cells = one_row(self.forms(), lambda form: self._from(_latest(form), start).cells())
        return List(mapped(sliced(cells, part), lambda cell: spread(cell, looked_at)))

    def do_copy(self) -> Any:
        form = self.forms()
        return self.like(form.copy() if isinstance(form, Bag) else self.entries())

    def contains(self, item: Any) -> Condition:
        forms = leaves_of(self.forms(glance=True))
        if not any(isinstance(form, Bag) for form in forms) or not is_countable(item):
            return super().contains(item)
        return self._by_form(
            lambda form: form.has(item) if isinstance(form, Bag) else Ordered.contains(self, item),
            glance=True,
        )

    def do_count(self, item: Any, /) -> Any:
        def one(form: ListForm) -> Any:
            return (
                form.count(item)
                if isinstance(form, Bag) and is_countable(item)
                else Ordered.do_count(self, item)
            )

        return self._by_form(one, glance=True)

    def collapsed(self) -> Any:
        return apply(lambda items: Copy(self.kind, items), as_one_tuple(mapped(self.entries(), collapsed)))

    # Changing

    def _resizing(self, action: Callable[[Any], Any]) -> Any:
        self.form.will_change()
        self.resizings.append(now.guard)
        return self._by_form(action)

    def _to_change(self, form: ListForm) -> Slots:
        slots = self._slots(form)
        if isinstance(form, Bag):  # whose counts would not follow
            self.form.set(slots)
        slots.has_changed = True
        return slots

    def replace(self, held: list[Entry] | ListForm) -> None:
        self.resizings.append(now.guard)
        self.form.set(held if isinstance(held, ListForm) else Slots(held))

    def do_clear(self) -> None:
        self.replace([])

    def do_reverse(self) -> None:
        self.replace(self.entries()[::-1])

    def do_append(self, value: Any, /) -> None:
        def one(form: ListForm) -> None:
            if isinstance(form, Bag):
                return form.add(value, 1)
            slots = form.slots if isinstance(form, Heap) else self._to_change(form)
            return slots.insert(len(slots.slots), settled_face(value))

        self._resizing(one)

    def do_extend(self, items: Any, /) -> None:
        for present, value in entries(items) if self in leaves_of(items) else stream(items):
            when(present, self.do_append, value)

    def do_insert(self, index: Any, value: Any, /) -> None:
        if type(index) is int and index == 0:
            self._resizing(lambda form: self._to_change(form).insert(0, value))
        else:
            self._splice(index := as_index(index), index, solid([value]))

    def _splice(self, start: Any, stop: Any, new: list[Entry]) -> None:
        row = self.entries()
        marks = list(zip(row, from_bound(row, start, True), from_bound(row, stop, False), strict=True))
        head = [(both(present, negated(inside)), value) for (present, value), inside, _ in marks]
        tail = [(both(present, both(inside, past)), value) for (present, value), inside, past in marks]
        self.replace(head + new + tail)

    def set_item(self, index: Any, value: Any) -> None:
        if is_slice(index) and self.kind is list:
            start, stop, step = bounds_of(index)
            new = [] if value is MISSING else entries(value)
            if step is not None:
                self.refuse("a change to a stepped slice of")
            return self.replace(new) if start is stop is None else self._splice(start, stop, new)
        if value is MISSING:
            self._pop(index, f"{self.kind.__name__} assignment index out of range")
            return None
        if type(index) is Diagram and (below, index) in now.memo:
            now.hints["random.shuffle in place of swapping by hand"] = None
        return self._by_form(lambda form: spread(as_index(index), lambda at: self._put(form, at, value)))

    def _put(self, form: ListForm, index: int, value: Any) -> None:
        slots = self._to_change(form)
        for is_here, place in slots.find(index, f"{self.kind.__name__} assignment index out of range"):
            when(is_here, slots.slots[place][1].set, value)

    def do_pop(self, index: Any = -1, /) -> Any:
        is_end = type(index) is int and index in (0, -1)
        return self._pop(
            index, f"pop from empty {self.kind.__name__}" if is_end else "pop index out of range"
        )

    def _pop(self, index: Any, error: str) -> Any:
        if self._is_dealt_by_picking(index):
            return self._resizing(lambda form: self._remove_picked(form, self._pick(form, index)))
        if self._is_a_pick(index) and self._could_be_dealt():
            restart_with(now.plan.picked_from, self.site)
        index = as_index(index)

        def one(form: ListForm) -> Any:
            is_end = type(index) is int and index in (0, -1)
            if isinstance(form, Shuffled | Mixture) and is_end and not _hides_order(form):
                return form.take(IndexError(error))
            if isinstance(form, Bag):
                return spread(
                    possible(index, holds(now.guard, {})), partial(_taken, form, form.in_order(), error)
                )
            slots = self._to_change(form)
            return spread(index, lambda at: _popped(slots, at, error))

        return self._resizing(one)

    def do_remove(self, item: Any, /) -> None:
        if item is self._last_pick and type(item) is Diagram and self._could_be_dealt():
            restart_with(now.plan.picked_from, self.site)

        def one(form: ListForm) -> None:
            if (
                not now.plan.is_cut
                and self.is_long_and_part_dealt(form)
                and self.site not in now.plan.picked_from
            ):
                cut_for_a_pile()  # since a search would turn over every card
            if type(form) is Shuffled and form.site:
                self._remove_picked(form, item)
            elif type(form) is Slots and self._is_the_deck_of(item, row := form.entries()):
                self.form.set(Slots(without(row, item)))
            elif bag := self._as_bag(form, item):
                bag.add(item, -1, self.lacks("remove"))
            else:
                slots = self._to_change(form)
                found = self.first_match([(presence(here), cell.get()) for here, cell in slots.slots], item)
                fail_if(negated(any_of(is_here for is_here, _ in found)), self.lacks("remove"))
                slots.take_out(found)

        self._resizing(one)

    @property
    def removal(self) -> Any:
        """The place, in the plan, of the guess that it is shuffled after each `remove`."""
        return self.site, "remove"

    def is_long_and_part_dealt(self, form: ListForm) -> bool:
        """Then a cut can look for a card in it."""
        if type(form) is not Shuffled or form.is_whole:
            return False
        is_simple = all(map(is_countable, form.urn.faces)) and not _has_twins(form.urn)
        return is_simple and form.picked.get() is None and max(leaves_of(form.length())) > SHORT_PILE

    def _is_the_deck_of(self, card: Any, row: list[Entry]) -> bool:
        """Is it the deck that a card was drawn from, less only other such cards? Then the card is there."""
        if not (urn := urn_of([card])) or not is_deck_of(row, urn):
            return False
        rest = Remainder(urn, frozenset()) if is_solid(row) else remainder_in(row)
        is_there = rest is not None and rest.urn is urn and card.shape.variable not in rest.gone
        return is_there and not _has_twins(urn)

    def _as_bag(self, form: ListForm, item: Any) -> Bag | None:
        """For a random hand of few different values."""
        if isinstance(form, Bag) or self.site in now.plan.in_order or isinstance(form, Shuffled):
            return form if isinstance(form, Bag) else None
        row = self.unordered()
        values = [leaf for _, value in row for leaf in leaves_of(value)]
        if Diagram not in (type(value) for _, value in row) or not all(map(is_countable, [item, *values])):
            return None
        card_counts = card_counts_of(row)
        if any(type(value) is Diagram for _, value in card_counts) or len({v for _, v in card_counts}) < len(
            card_counts
        ):
            return None
        self.form.set(bag := Bag(card_counts, self.site))
        return bag

    def operate(self, name: str, *others: Any) -> Any:
        if name == "iadd":
            self.do_extend(*others)
        elif name == "imul":
            self.replace(repeated(self.entries(), *others))
        else:
            return super().operate(name, *others)
        return self

    # Chance

    def shuffle(self) -> None:
        def anew(form: ListForm) -> ListForm:
            if type(form) is Shuffled and not form.is_whole:
                return Shuffled(form.urn, form.length())
            return shuffled(self.unordered(), self.site)

        forms = self.forms(glance=True)
        self.replace(anew(forms) if type(forms) is not Diagram else shuffled(self.unordered()))

    def choice(self, error: Exception) -> Any:
        if self.site in now.plan.picked_from and self.site not in now.plan.in_order:
            return self._by_form(lambda form: self._pick(form, None, error))
        self._last_pick = choice_from(self.unordered(), error)
        return self._last_pick

    # Dealing by `choice` and `remove`, or by `pop(randrange(len(deck)))`, is drawing from a shuffled deck,
    # provided that the order of what is left is never read.

    def _is_a_pick(self, index: Any) -> bool:
        """Is it a random number below the list's length, just as it came?"""
        if type(index) is not Diagram or (bound := now.memo.get((below, index))) is None:
            return False
        return not is_possible(apply(operator.ne, bound, self.length()))

    def _could_be_dealt(self) -> bool:
        if self.site in now.plan.in_order or self.site in now.plan.picked_from:
            return False
        row = self.unordered()
        return is_solid(row) and Diagram not in (type(value) for _, value in row)

    def _is_dealt_by_picking(self, index: Any) -> bool:
        if self.site not in now.plan.picked_from or self.site in now.plan.in_order:
            return False
        form = self.forms(glance=True)
        picked = form.picked.get() if type(form) is Shuffled else None
        return (type(picked) is _Picked and picked.index is index) or self._is_a_pick(index)

    def _pick(self, form: ListForm, index: Any, error: Exception | None = None) -> Any:
        if type(form) is not Shuffled:
            form = shuffled(self.unordered())
            self.form.set(form)
        if type(form) is not Shuffled or _has_twins(form.urn):
            needs_order(self.site)
        form.site = self.site
        if index is not None and type(picked := form.picked.get()) is _Picked and picked.index is index:
            return picked.card
        if index is not None:
            if index.shape.variable in now.spent:
                needs_order(self.site)
            now.spent[index.shape.variable] = self.site
        card = form.take(error or IndexError())
        form.picked.set(_Picked(card, index))
        return card

    def _remove_picked(self, form: ListForm, card: Any) -> Any:
        stock = self.forms()
        picked = stock.picked.get() if type(stock) is Shuffled else None
        if type(picked) is not _Picked or picked.card is not card:
            needs_order(getattr(stock, "site", None) or self.site)
        stock.picked.set(None)
        return card


class _Picked:
    def __init__(self, card: Any, index: Any) -> None:
        self.card, self.index = card, index


def _hides_order(form: Shuffled | Mixture) -> bool:
    """With one card left, there is no order to hide."""
    return type(form) is Shuffled and bool(form.site) and is_possible(apply(operator.gt, form.length(), 1))


def _latest(form: ListForm) -> ListForm:
    return form.successor() if type(form) is Shuffled else form


def _has_twins(urn: Urn) -> bool:
    """`remove` takes the first equal item, so it must be the one picked, or just like it."""
    if all(map(is_countable, urn.faces)):
        return len(set(urn.faces)) < len(urn.faces)
    if (key := (_has_twins, urn)) not in now.memo:  # so what `==` reads must never change
        with purely("a comparison", Zone(now.zone, fixes=True)):
            now.memo[key] = any(equal(*two) is not False for two in combinations(urn.faces, 2))
    return now.memo[key]


def _value_at(slots: Slots, index: Any, error: str) -> Any:
    found = slots.find(index, error)
    return whichever([(is_here, looked_at(slots.slots[place][1], is_here)) for is_here, place in found])


def _popped(slots: Slots, index: int, error: str) -> Any:
    found = slots.find(index, error)
    value = whichever([(is_here, slots.slots[place][1].get()) for is_here, place in found])
    slots.take_out(found)
    return value


def _taken(bag: Bag, slots: Slots, error: str, index: int) -> Any:
    bag.add(card := _value_at(slots, index, error), -1, IndexError(error))
    return card


def choice_from(row: list[Entry], error: Exception) -> Any:
    if not is_solid(row):
        return shuffled(row).take(error)
    if Diagram in (type(value) for _, value in row) and len(card_counts := card_counts_of(row)) < len(row):
        return Mixture(card_counts).take(error)  # for which only the counts matter
    return roll([value for _, value in row]) if row else fail(error)


def by_index(sequence: Any, index: Cell, step: int = 1) -> Iterator[Entry]:
    """As a list's own iterator reads it. Each play has its own place, and once at the end it stays there."""
    while True:
        place = index.get()
        has_more = apply(lambda at, size: 0 <= at < size, place, length(sequence))
        index.set(apply(lambda at, more: at + step if more else -1, place, has_more))
        if has_more is False or (type(has_more) is Diagram and not is_possible(has_more)):
            return
        place = apply(lambda at: at if at >= 0 else NOTHING, place)
        if (value := when(has_more, item, sequence, place)) is not NOTHING:
            yield has_more, value

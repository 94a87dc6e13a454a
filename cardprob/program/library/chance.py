"""The `random` module, with perfect randomness."""

import random
from collections import deque
from functools import cache
from itertools import pairwise
from math import comb
from typing import Any

import numpy as np

from cardprob.cards.chance import Unwatched, seeded_twice
from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, key_of, leaves_of, select
from cardprob.maths.rationals import in_whole_numbers
from cardprob.program.cells import MISSING, Cell, LastingCell, glance_at
from cardprob.program.flow import fail, fail_if, for_each_leaf, is_possible, spread, when
from cardprob.program.state import now, refuse
from cardprob.program.values.arrays import NumpyArray
from cardprob.program.values.base import (
    Builtin,
    Entry,
    Value,
    is_plain,
    kind_of,
    native,
    special_methods,
    view,
)
from cardprob.program.values.continuous import Continuous, Point
from cardprob.program.values.dice import (
    below,
    check_options,
    chosen,
    exact,
    new_variable,
    pick,
    roll,
    shown,
)
from cardprob.program.values.iterators import Pulled
from cardprob.program.values.lists.forms import at_birth, card_counts_of
from cardprob.program.values.lists.lists import List, choice_from
from cardprob.program.values.lists.rows import is_solid, packed, pair, solid, tuple_of
from cardprob.program.values.lists.shuffled import Mixture, Shuffled, are_the_same_cards, shuffled
from cardprob.program.values.mappings.dicts import DictView
from cardprob.program.values.objects import Instance, special_method
from cardprob.program.values.operations import (
    as_index,
    binary,
    collapsed,
    entries,
    in_any_order,
    item,
    length,
    mapped,
    one_row,
    set_item,
)
from cardprob.program.values.text import UNSAID, Text

from .models import model_of

SPARE = Unwatched(0)  # for the real functions' errors


class RandomSource(Value):
    """Any generator of random numbers. They are all perfect, so they are all alike."""

    has_its_kind = False

    def __init__(self, seed: Any = None) -> None:
        self.do_seed(seed)

    def truth(self) -> Any:
        return True

    def attribute(self, name: str) -> Any:
        method = getattr(self, f"do_{name}", None)
        return Builtin(method) if method and hasattr(self.kind, name) else refuse(f"a use of random's {name}")

    def text(self, method: str) -> Any:
        return Text([UNSAID])

    def do_seed(self, a: Any = None, version: Any = 2) -> None:
        """A seed is ignored, unless the trial uses it to get the same numbers again."""
        if a is None:
            return
        seeds = seeds_used()
        if is_possible(seeds.contains(seed := pair(self.kind.__name__, a))):
            raise seeded_twice()
        seeds.do_append(seed)


def seeds_used() -> List:
    if seeds_used not in now.memo:
        now.memo[seeds_used] = at_birth(now.memo[Cell], lambda: List([]))
        now.memo[seeds_used].site = RandomSource
    return now.memo[seeds_used]


def plain(*values: Any) -> list[Any]:
    """Arguments that say how to draw, such as weights."""
    found = [
        collapsed(
            tuple_of(entries(value)) if isinstance(value, List | NumpyArray | Pulled | DictView) else value
        )
        for value in values
    ]
    return found if all(map(is_plain, found)) else refuse("a random call with objects for numbers")


def from_range(numbers: Any, kind: type = int) -> Any:
    """One number from a range, which may be random."""
    check_options(max(abs(leaf.stop - leaf.start) // abs(leaf.step) for leaf in leaves_of(numbers)))
    if type(numbers) is not Diagram:
        number = roll(numbers if kind is int else tuple(map(kind, numbers)))
    else:
        number = shown(
            apply(
                lambda own, i: own[min(i, len(own) - 1)] if own else NOTHING,
                numbers,
                below(apply(len, numbers)),
            )
        )
    if type(number) is Diagram and all(leaf.start == 0 and leaf.step == 1 for leaf in leaves_of(numbers)):
        now.memo[below, number] = apply(len, numbers)  # so that `pop` can tell a deal
    return number


def binomial(n: Any, p: Any) -> Any:
    def weights(tosses: int, chance: Any) -> tuple[int, ...]:
        check_options(tosses**2)
        chance = min(max(exact(chance), 0), 1)
        return in_whole_numbers(
            [comb(tosses, k) * chance**k * (1 - chance) ** (tosses - k) for k in range(max(tosses, 0) + 1)]
        )

    return shown(pick(apply(weights, apply(int, n), p)))


def as_row(population: Any) -> list[Entry]:
    """What the real functions would find by `len` and by index, in any order."""

    def check(leaf: Any) -> None:
        if not issubclass(kind_of(leaf), list | tuple | str | range | deque | np.ndarray):
            view(leaf).refuse("a random call on")
        if isinstance(view(leaf), Instance) and {"__len__", "__getitem__", "__iter__"} & special_methods(
            kind_of(leaf)
        ):
            view(leaf).refuse("a random call on")

    spread(population, check)
    return one_row(
        population, lambda leaf: leaf.unordered() if isinstance(leaf, List) else in_any_order(leaf)
    )


def _by_index(population: Any) -> Any:
    """An object of the user's own is a sequence by its `__len__` and `__getitem__`."""
    if isinstance(population, Instance) and special_method(population.kind, "getitem") is not MISSING:
        size = length(population)
        return List(
            [(present, when(present, item, population, i)) for present, i in entries(apply(range, size))]
        )
    return population


def _shuffled_copy(population: Any) -> Shuffled | Mixture:
    """Where it is random which list this is, each is counted by itself, or their counts would multiply."""
    if type(population) is Diagram and not is_plain(population):
        each_counts = for_each_leaf(population, lambda leaf: card_counts_of(as_row(leaf)))
        values = {
            key_of(value): value
            for card_counts in each_counts
            if card_counts is not NOTHING
            for _, value in card_counts
        }
        if Diagram not in map(type, values.values()):
            counts = [
                {} if card_counts is NOTHING else {key_of(value): n for n, value in card_counts}
                for card_counts in each_counts
            ]
            return Mixture(
                [
                    (select(population.shape, [own.get(key, 0) for own in counts]), values[key])
                    for key in values
                ]
            )
    return shuffled(as_row(population))


def dealt(pile: Shuffled | Mixture, size: Any, error: Exception) -> list[Entry]:
    """So many of its cards."""
    fail_if(apply(lambda wanted, held: not 0 <= wanted <= held, size, pile.length()), error)
    presences = [present for present, _ in entries(apply(lambda n: range(max(n, 0)), size))]
    return mapped([(present, None) for present in presences], lambda _: pile.take(error))


class StandardRandom(RandomSource):
    kind = random.Random

    def do_random(self) -> Continuous:
        new_variable([1])  # for its checks
        return Continuous(Point())

    def do_uniform(self, a: Any, b: Any) -> Any:
        return binary(
            "add",
            a,
            binary("mul", apply(lambda low, high: exact(high) - exact(low), *plain(a, b)), self.do_random()),
        )

    def do_randrange(self, start: Any, stop: Any = None, step: Any = 1) -> Any:
        def numbers(start: Any, stop: Any, step: Any) -> range:
            SPARE.randrange(start, stop, step)
            return range(int(start)) if stop is None else range(int(start), int(stop), int(step))

        return from_range(native(numbers, *plain(start, stop, step)))

    def do_randint(self, a: Any, b: Any) -> Any:
        return self.do_randrange(a, binary("add", b, 1))

    def do_getrandbits(self, k: Any, /) -> Any:
        native(SPARE.getrandbits, *plain(k))
        return from_range(apply(lambda bits: range(2 ** min(max(bits, 0), 62)), k))

    def do_binomialvariate(self, n: Any = 1, p: Any = 0.5) -> Any:
        native(lambda *given: SPARE.binomialvariate(*given) and None, *plain(n, p))
        return binomial(n, p)

    def do_choice(self, seq: Any) -> Any:
        error = IndexError("Cannot choose from an empty sequence")
        if isinstance(seq, List):
            return seq.choice(error)
        if type(seq) is range and seq:
            return from_range(seq)
        return choice_from(as_row(_by_index(seq)), error)

    def do_choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: Any = 1
    ) -> List:
        presences = [(present, None) for present, _ in entries(native(range, *plain(k)))]
        if weights is None and cum_weights is None:
            row = as_row(_by_index(population)) if type(population) is not range else None
            error = IndexError("list index out of range")
            return List(
                mapped(
                    presences,
                    lambda _: self.do_choice(population) if row is None else choice_from(row, error),
                )
            )
        as_row(population := _by_index(population))
        options = [value for _, value in packed(entries(population))]
        shares = native(_shares, length(population), *plain(weights, cum_weights))
        return List(mapped(presences, lambda _: shown(chosen(pick(shares), options))))

    def do_sample(self, population: Any, k: Any, *, counts: Any = None) -> List:
        if any(kind_of(leaf) is np.ndarray for leaf in leaves_of(population)):
            fail(TypeError("Population must be a sequence.  For dicts or sets, use sorted(d)."))
        error = ValueError("Sample larger than population or is negative")
        if counts is None:
            return List(dealt(_shuffled_copy(population), as_index(k), error))
        as_row(population)  # for its checks
        (copies,), row = plain(counts), entries(population)
        if type(copies) is Diagram or not is_solid(row):
            refuse("a sample with random counts")
        native(lambda: SPARE.sample(range(len(row)), 0, counts=copies))
        check_options(sum(copies))
        row = [entry for entry, count in zip(row, copies, strict=True) for _ in range(count)]
        return List(dealt(shuffled(row), as_index(k), error))

    def do_shuffle(self, x: Any) -> None:
        def one(leaf: Any) -> None:
            own = special_methods(kind_of(leaf)) & {"__len__", "__getitem__", "__setitem__"}
            if isinstance(core := getattr(leaf, "core", leaf), List) and not own:
                core.shuffle()
            elif isinstance(leaf, NumpyArray) and leaf.cells.ndim == 1:
                shuffle_cells(leaf)
            elif len(own) == 3 and type(size := length(leaf)) is int:
                cards = dealt(shuffled(solid(item(leaf, place) for place in range(size))), size, ValueError())
                for place, (_, card) in enumerate(cards):
                    set_item(leaf, place, card)
            else:
                view(leaf).refuse("a shuffle of")

        spread(x, one)


def _shares(size: int, weights: Any, cumulative: Any) -> tuple[int, ...]:
    SPARE.choices(range(size), weights, cum_weights=cumulative)
    shares = [exact(weight) for weight in (weights if cumulative is None else cumulative)]
    if cumulative is not None:
        shares = [high - low for low, high in pairwise([0, *shares])]
    if min(shares) < 0:
        raise ValueError("Weights cannot be negative")
    return in_whole_numbers(shares)


def shuffle_cells(array: NumpyArray) -> None:
    """An array that outlives the play may be shuffled where it lies, if it keeps its cards."""
    cells = list(array.cells)
    cards = [glance_at(cell) for cell in cells]
    pile = shuffled(solid(cards))
    for cell, (_, card) in zip(cells, pile.slots().entries(), strict=True):
        cell.set(card)
    if lasting := [cell for cell in cells if type(cell) is LastingCell]:
        check = cache(
            lambda: are_the_same_cards(
                solid(cell.glance() for cell in cells), [cell.first() for cell in lasting]
            )
        )
        for cell in lasting:
            cell.keeps_its_cards = check


model_of(random.Random, random.SystemRandom)(lambda x=None: StandardRandom(x))

"""A traced trial: a tree of its decisions, whose outcomes are functions of scores of unread cards."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

from cardprob.cards.deck import Deck
from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import NOTHING, Diagram, apply, if_else, leaves_of
from cardprob.maths.diagrams.shapes import Store
from cardprob.outside.watching import watched
from cardprob.problems.score import Score
from cardprob.problems.trial import Trial, outcome_of
from cardprob.program.interpreter import EarlyExit, Interpreter
from cardprob.program.plan import RunPlan
from cardprob.program.state import Restart, Unsupported, Way, now
from cardprob.program.tracing import CardSlot, Pending, Reading, Relation, Trace, Unread
from cardprob.program.values.base import Copy, kind_of
from cardprob.support.job import Job

from .tabulating import ScoreTable

MOST_RUNS = 3000
ENDS = -1  # in place of a next decision


class Failure(NamedTuple):
    """An outcome of plays that this engine cannot finish."""

    reason: str


class Lookup(NamedTuple):
    """A diagram whose variables are scores, and comparisons of them."""

    layers: tuple[tuple[Reading | Relation, Array, Array], ...]  # each with its columns and its table
    leaves: tuple[Any, ...]

    def readings(self) -> set[Reading]:
        meanings: list[Any] = [meaning for meaning, _, _ in self.layers]
        return {own for meaning in meanings for own in (meaning if type(meaning) is Relation else [meaning])}

    def at(self, column_of: Callable[[Any, Array], Any]) -> Any:
        """The place of the leaf, given the column of each layer, which may be an array."""
        node: Any = 0
        for meaning, columns, table in self.layers:
            node = table[node, column_of(meaning, columns)]
        return node

    def key(self, moved: Mapping[CardSlot, CardSlot]) -> Any:
        def named(meaning: Any) -> Any:
            if type(meaning) is Relation:
                return tuple(map(named, meaning))
            return meaning.table, frozenset(moved.get(slot, slot) for slot in meaning.slots)

        return self.leaves, *(
            (named(own), columns.tobytes(), table.tobytes()) for own, columns, table in self.layers
        )


@dataclass(eq=False)
class Choice:
    """A decision. Its options, and the leaves of what it knows, have slots in place of cards."""

    options: tuple[Any, ...]
    knowing: dict[Any, Lookup]
    where: str
    after: list["Stretch"]  # for each option

    def told(self) -> set[CardSlot]:
        return set(slots_in([self.options, *(fact.leaves for fact in self.knowing.values())]))


@dataclass(eq=False)
class Stretch:
    """Play from one option to the next decision, or to the end."""

    route: Lookup  # the place among `choices` of the one that comes next, or ENDS
    ending: Lookup | None
    choices: list[Choice]

    def whole(self) -> Iterator["Stretch"]:
        """This, and all that can follow."""
        yield self
        yield from (later for choice in self.choices for own in choice.after for later in own.whole())

    def readings(self) -> set[Reading]:
        facts = [fact for choice in self.choices for fact in choice.knowing.values()]
        return set().union(
            *(lookup.readings() for lookup in [self.route, *facts, *filter(None, [self.ending])])
        )

    def key(self, moved: Mapping[CardSlot, CardSlot]) -> Any:
        """Equal keys are the same game, but for the order of each decision's options."""
        choices = [
            (
                frozenset(moved.get(slot, slot) for slot in choice.told()),
                frozenset(Counter(own.key(moved) for own in choice.after).items()),
            )
            for choice in self.choices
        ]
        return self.route.key(moved), self.ending and self.ending.key(moved), *choices


def slots_in(held: Any) -> Iterator[CardSlot]:
    if type(held) is CardSlot:
        yield held
    elif type(held) in (tuple, list):
        yield from (slot for part in held for slot in slots_in(part))


class Tracer:
    """Runs the trial once for each list of options."""

    def __init__(self, trial: Trial, job: Job, fewest_cards: int) -> None:
        self.trial, self.job, self._fewest_cards = trial.following(None), job, fewest_cards
        self.deck: Any = None
        self.has_effects = False
        self._tables: dict[Any, ScoreTable] = {}
        self._plan, self._runs = RunPlan(unrolls_loops=True, hides_faces=False), count()

    def tree(self) -> Stretch:
        try:
            return self._stretch({})
        finally:
            now.end()

    def _tabulate(self, score: Score, deck: Deck, size: int, others: tuple[Any, ...]) -> ScoreTable:
        if len(deck) < self._fewest_cards:
            raise Unsupported("the deck is small, and no function is marked as a score")
        if (key := (score, deck, size, others)) not in self._tables:
            with watched(lambda: {score.name: score.function}):
                self._tables[key] = ScoreTable(score, deck, size, others, self.job)
        return self._tables[key]

    def _run(self, script: dict[int, int]) -> tuple[Trace, Any]:
        while next(self._runs) < MOST_RUNS:
            self._plan.trace = trace = Trace(script, self._tabulate)
            store = Store(min(self.job.max_memory, 2 * 10**9), lambda _: self.job.check_time())
            try:
                outcome = (interpreter := Interpreter(self.trial, self._plan, store)).first_leg().outcome
            except Restart:
                continue
            if trace.deck is None or self.deck not in (None, trace.deck):
                raise Unsupported("the trial does not deal from one deck.shuffled()")
            self.deck, self.has_effects = trace.deck, self.has_effects or interpreter.has_effects
            return trace, if_else(trace.follows_script, outcome, NOTHING)
        raise Unsupported(f"the trial has over {MOST_RUNS:,} ways to decide")

    def _stretch(self, script: dict[int, int]) -> Stretch:
        trace, outcome = self._run(script)
        stops = [leaf for leaf in leaves_of(outcome) if type(leaf) is EarlyExit and leaf.exit.way is Way.CUT]
        route = apply(
            lambda leaf: stops.index(leaf) if type(leaf) is EarlyExit and leaf in stops else ENDS, outcome
        )
        ending = apply(lambda leaf, place: _outcome(leaf) if place == ENDS else NOTHING, outcome, route)
        pendings: list[Pending] = [stop.exit.value for stop in stops]
        choices = [
            Choice(
                _with_slots(own.options),
                {name: _lookup(fact, trace) for name, fact in own.knowing.items()},
                own.where,
                [],
            )
            for own in pendings
        ]
        stretch = Stretch(
            _lookup(route, trace), None if ending is NOTHING else _lookup(ending, trace), choices
        )
        for choice, own in zip(choices, pendings, strict=True):
            choice.after += [
                self._stretch(script | {own.number: option}) for option in range(len(own.options))
            ]
        return stretch


def _outcome(leaf: Any) -> Any:
    if type(leaf) is not EarlyExit:
        return outcome_of(leaf)
    way, _, value, stack = leaf.exit
    what = (
        "a given"
        if way is Way.REJECT
        else value
        if way is Way.DOUBT
        else f"a {kind_of(leaves_of(value)[0]).__name__}"
    )
    return Failure(f"line {stack[0].line}, in {stack[0].function}, has {what}")


def _lookup(value: Any, trace: Trace) -> Lookup:
    layers = value.shape.layers() if type(value) is Diagram else []
    return Lookup(
        tuple((trace.meanings[layer.variable], layer.columns, layer.table) for layer in layers),
        tuple(map(_with_slots, leaves_of(value))),
    )


def _with_slots(held: Any) -> Any:
    if type(held) is Copy:
        return list(map(_with_slots, held.items))
    return (
        held.slot if type(held) is Unread else tuple(map(_with_slots, held)) if type(held) is tuple else held
    )

"""A trial as the walk sees it. A leg is run when the walk first comes to a state that is waiting for one."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple, NoReturn

import numpy as np

from cardprob.engines.diagrams.solving import Running
from cardprob.engines.walk.space import Arc, Classes
from cardprob.maths.arrays import Array, distinct_rows, enumerated, uniques
from cardprob.maths.diagrams.diagram import Diagram, Labelled, leaves_of, overlaid, reduced
from cardprob.maths.diagrams.shapes import TOP, Shape, Urn, Variable
from cardprob.maths.lookups import Numbering
from cardprob.problems.decisions import TrialDecision
from cardprob.problems.moves import CHOOSING, MEASURING, PLAYING, ROLLING
from cardprob.program.cuts.requests import decision_from
from cardprob.program.cuts.stops import StateTemplate, Stop
from cardprob.program.interpreter import EarlyExit, Leg
from cardprob.program.state import Restart, ShownValue, Unsupported, Way, now
from cardprob.program.values.lists.placeholders import check_placeholders

from .graph import TrialGraph, as_bytes
from .growth import LONGEST, culprits, refuse_endless_growth, too_long
from .leg_graphs import LegGraph
from .piles import KEPT
from .states import Burning, Editing, Growing, Waiting, amount_of, finish_for

EDIT_SECONDS = 1e-5
TOO_FULL, ANSWER = 0, 1  # what is found of a pile. The answer to a search is added to the last.


class Played(NamedTuple):
    """What is kept of a leg, to show the cards behind an error."""

    shape: Shape
    states: Array  # that its groups lead to
    top: Variable | None
    shown: list[ShownValue]
    faces: dict[Urn, list[Any]]  # the name of each, in the urns that the walk draws from


class TrialSpace(TrialGraph):
    def __init__(self, running: Running, first: Leg) -> None:
        super().__init__(running.job)
        self.running, self.catalogue = running, running.interpreter.catalogue
        self.waiting: dict[StateTemplate, Waiting] = {}
        self._editings: dict[Waiting, Editing] = {}
        self.played: list[Played] = []
        # By state: its place in its template, what is told, its leg, and its place there.
        self._notes = Growing(4)
        self._told: Numbering[tuple[int, ...]] = Numbering()
        self._decisions: list[Any] = []
        self.start = tuple(self._entries(first)[0].tolist())

    def notes(self) -> Array:
        if (more := len(self.states) - self._notes.size) > 0:
            self._notes.extend(np.zeros((more, 4)))
        return self._notes.rows

    # Legs

    def need_a_leg(self, states: Array) -> Array:
        return np.isin(self.kind[states], [CHOOSING, ROLLING]) & (self.spans()[states, 1] == 0)

    def branching(self, states: Array) -> tuple[Array, Array, Array]:
        by_template: dict[Waiting, list[int]] = {}
        for state in states[self.need_a_leg(states)].tolist():
            by_template.setdefault(self.states[state], []).append(state)
        for waiting, asked in by_template.items():
            self._run(waiting, np.array(asked))
        return super().branching(states)

    def _run(self, waiting: Waiting, states: Array) -> None:
        rows = waiting.data.rows[self.notes()[states, 0]]
        widths = (
            self._options(rows[:, -waiting.template.told])
            if waiting.template.told
            else np.ones(len(states), int)
        )
        owner, option = enumerated(widths)
        self.job.expect(waiting.work_ahead(len(states)))
        work = self.job.work
        leg = self.running.leg_from(
            waiting.template, rows[owner], option if waiting.template.told else rows[:, -1]
        )
        arcs = self._entries(leg)
        self.notes()[states, 2:] = np.column_stack(
            [np.full(len(states), len(self.played) - 1), np.cumsum(widths) - widths]
        )
        self.set_branches(states, widths, arcs)
        if not waiting.template.told:
            self._become_dice(states, arcs)
        waiting.legs.append((len(states), self.job.work - work))
        refuse_endless_growth(self.running, waiting, rows[-1])

    def _options(self, column: Array) -> Array:
        used, which = np.unique(column, return_inverse=True)
        return np.array([len(self.catalogue.leaves[number]) for number in used.tolist()])[which]

    def _become_dice(self, states: Array, arcs: Array) -> None:
        """A state that leads straight to a die has that die's branches, which halves a chain."""
        dice = [self.states[target] is None for target in arcs[:, 0].tolist()]
        is_die = np.array(dice) & (self.kind[arcs[:, 0]] == ROLLING) & ~arcs[:, 1:].any(axis=1)
        self.spans()[states[is_die]] = self.spans()[arcs[is_die, 0]]

    def _entries(self, leg: Leg) -> Array:
        with self.running.counting(leg):
            graph, parts, tables = LegGraph(self, leg.urns, self.catalogue), [], list[Array]()
            for plays, targets in [
                self._ends(leg.outcome),
                *(self._stopped(stop, graph) for stop in leg.stops),
            ]:
                shape, numbers = plays
                parts.append((shape, np.where(numbers < 0, -1, numbers + sum(map(len, tables)))))
                tables.append(targets)
            shape, numbers = overlaid(parts)
            targets = np.concatenate(tables)
            examples, which = distinct_rows(*targets.T)
            shape, numbers = reduced(shape, which[numbers])
            check_placeholders(shape, graph.faces)
            targets = targets[examples[numbers]]
            self.played.append(Played(shape, targets[:, 0], leg.top, leg.shown, graph.faces))
            return graph.entries(shape, targets, leg.top)

    def _ends(self, outcome: Any) -> tuple[Labelled, Array]:
        numbers, targets = [], list[tuple[int, int, int]]()
        for leaf in leaves_of(outcome):
            is_cut = type(leaf) is EarlyExit and leaf.exit.way is Way.CUT
            numbers.append(-1 if is_cut else len(targets))
            if not is_cut:
                finish, gain = finish_for(leaf)
                targets.append((self.end(finish), self.gains[gain,], 0))
        plays = reduced(outcome.shape if type(outcome) is Diagram else TOP, np.array(numbers))
        return plays, np.array(targets, int).reshape(-1, 3)

    def _stopped(self, stop: Stop, graph: LegGraph) -> tuple[Labelled, Array]:
        if stop.template not in self.waiting:
            self.waiting[stop.template] = Waiting(stop.template, stop.names)
        waiting, leaves = self.waiting[stop.template], self.catalogue.leaves
        rows = (
            stop.rows
            if stop.template.told
            else np.column_stack([stop.rows, np.zeros(len(stop.rows), np.int32)])
        )
        if leaves[stop.edits[0]] is None:
            states = self._states(waiting, rows)
        else:
            states = self._editing(waiting, stop)
        used, which = np.unique(stop.gains, return_inverse=True)
        gains = np.array([self.gains[amount_of(leaves[number]),] for number in used.tolist()])[which]
        return stop.plays, np.column_stack([states, gains, np.full(len(rows), graph.sources(stop.urns))])

    def _states(self, waiting: Waiting, rows: Array) -> Array:
        states, new = self.numbered(
            CHOOSING if waiting.template.told else ROLLING, as_bytes(rows), waiting.numbers, waiting
        )
        self.notes()[states[new], 0] = waiting.data.extend(rows[new]) + np.arange(len(new))
        if waiting.template.told and len(new):
            shown = rows[new, -waiting.template.told :]
            examples, which = distinct_rows(*shown.T)
            told = [self._told[tuple(row)] for row in shown[examples].tolist()]
            self.notes()[states[new], 1] = np.array(told)[which]
        return states

    def check_length(self, steps: int) -> None:
        if steps > LONGEST:
            raise too_long(culprits(self.waiting.values()))

    # Decisions

    def keep_counter_in_states(self) -> NoReturn:
        now.plan.has_counters = False
        raise Restart

    def decisions(self, states: Array, *columns: Array) -> tuple[list[TrialDecision], Array, Array]:
        told = self.notes()[states, 1]
        examples, which = distinct_rows(told, *columns)
        self._decisions += list(self._told)[len(self._decisions) :]
        return list(map(self._decision, told[examples].tolist())), examples, which

    def _decision(self, number: int) -> TrialDecision:
        if type(parts := self._decisions[number]) is tuple:
            self._decisions[number] = decision_from(*map(self.catalogue.leaves.__getitem__, parts))
        return self._decisions[number]

    # Cuts that look into a pile, or change it

    def _editing(self, waiting: Waiting, stop: Stop) -> Array:
        editing = self._editings.setdefault(waiting, Editing(waiting))
        rows = np.column_stack([stop.rows, stop.edits])
        changes = [self.catalogue.leaves[number] for number in uniques(stop.edits)]
        for label in {change.sought for change in changes} - {-1}:
            self.transfers.set_apart(self.transfers.labels[label])
        states, new = self.numbered(MEASURING, as_bytes(rows), editing.numbers, editing, changes[0].slot)
        self.notes()[states[new], 0] = editing.data.extend(rows[new]) + np.arange(len(new))
        return states

    def _edit_at(self, state: int) -> tuple[Any, Array]:
        row = self.states[state].data.rows[self._notes.rows[state, 0]]
        return self.catalogue.leaves[row[-1]], row

    def measured(self, states: Array, cards: Array, classes: Classes) -> Array:
        if (self.kind[states] == PLAYING).any():
            _ran_dry()
        distinct, which = np.unique(states, return_inverse=True)
        edits = [self._edit_at(state)[0] for state in distinct.tolist()]
        class_of = {label: i for i, labels in enumerate(classes) for label in labels}
        columns = [class_of[self.transfers.labels[edit.sought]] if edit.sought >= 0 else -1 for edit in edits]
        sizes, beside, most = np.array([(edit.size, edit.beside, edit.most) for edit in edits])[which].T
        held = cards.sum(axis=1)
        if (held < sizes).any():
            _ran_dry()
        copies = np.pad(cards, [(0, 0), (0, 1)])[np.arange(len(cards)), np.array(columns)[which]]
        return np.where(held > sizes, TOO_FULL, ANSWER + np.minimum(copies + beside, most))

    def settled(self, state: int, found: int) -> Arc:
        self.job.spend(EDIT_SECONDS)
        (edit, row), waiting = self._edit_at(state), self.states[state].waiting
        if found == TOO_FULL:
            return self._number(PLAYING, Burning(state), edit.slot), 0, KEPT
        answer, labels = found - ANSWER, self.transfers.labels
        key = row[:-1].tobytes() + np.int32(answer).tobytes()
        if key not in waiting.numbers:
            self._states(waiting, np.frombuffer(key, np.int32)[None])
        gained = Counter(() if edit.may_fail and not answer else edit.added)
        gained[edit.sought] -= edit.removes and answer
        lot = tuple((labels[label], count) for label, count in gained.items() if count)
        return waiting.numbers[key], 0, self.transfers.in_place(len(waiting.template.piles), edit.slot, lot)

    def _asked(self, states: list[int], labels: Iterable[int]) -> list[Arc]:
        """Any other state has all its arcs already, but for labels that cannot be in its pile."""
        return [
            (about.state, 0, KEPT)
            if type(about := self.states[state]) is Burning
            else tuple(self._arcs[state, 0].tolist())
            for state in states
        ]


def _ran_dry() -> NoReturn:
    """The walk has drawn a card, for the sake of other plays, that these ones still hold face down."""
    if not now.plan.keeps_face_down:
        raise Unsupported("the trial deals in a way that cannot be followed past a cut")
    now.plan.keeps_face_down = False
    raise Restart

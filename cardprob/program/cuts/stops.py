"""Making a cut: the current plays are frozen, with every call that they are in the middle of, and leave."""

import ast
import operator
from typing import Any, NamedTuple, NoReturn

from cardprob.maths.arrays import Array
from cardprob.maths.diagrams.diagram import Labelled, apply, leaves_of
from cardprob.maths.diagrams.shapes import TooManyValues, TooWide, Urn, Variable
from cardprob.program.cells import INHERITED, Cell, LastingCell
from cardprob.program.flow import for_each_leaf, holds, leave
from cardprob.program.library.chance import seeds_used
from cardprob.program.state import Activation, Restart, Stopped, Way, now
from cardprob.program.syntax.scopes import Scope
from cardprob.program.values.counters import are_amounts
from cardprob.program.values.iterators import Suspended
from cardprob.program.values.lists.forms import ListForm
from cardprob.program.values.mappings.keyed import KeyCells

from .catalogue import Catalogue
from .continuations import INNER, CodePlace, LoopPhase, original
from .edits import Edit, EditFreezer
from .frames import Calls, check_waiting, continuation, hold_classes_still
from .freezing import Differs, FrozenPart


class Request(NamedTuple):
    """Why an operation has stopped. It will give `finish(subject, answer)`."""

    finish: Any
    subject: Any = None
    told: tuple[Any, ...] = ()  # for a decision: all that the player is told, with the options first
    edit: Edit | None = None
    urn: Urn | None = None  # of the pile that is edited


class StateTemplate(NamedTuple):
    """All that some states have in common. The trial's own call is the first part."""

    parts: tuple[FrozenPart, ...]
    lasting: tuple[tuple[LastingCell, int], ...]  # what has been put in places that outlive the play
    seeds: int
    piles: tuple[tuple[int, ...], ...]  # the labels that each may hold
    has_counted: bool
    told: int  # columns, which come last


class Stop(NamedTuple):
    """The plays that have been cut at one place, with one template."""

    template: StateTemplate
    plays: Labelled  # the row of each
    rows: Array  # of numbers in the catalogue
    gains: Array
    edits: Array
    # Where the template's piles come from, with their faces' numbers.
    urns: list[tuple[Urn, list[int]] | None]
    face_down: set[Variable]
    names: list[str]


def stop(stack: Calls, request: Request | None, catalogue: Catalogue, has_counted: bool) -> NoReturn:
    if holds(now.guard, {}) is False:
        raise Stopped
    hold_classes_still()
    freezer = _Freezer(catalogue, has_counted, stack, request)
    try:
        made = freezer.frozen()
    except (TooWide, TooManyValues) as error:
        raise type(error)(f"keeps {freezer.variable or 'a state'}, which {error}") from None
    except Differs as difference:
        for_each_leaf(difference.value, lambda _: stop(stack, request, catalogue, has_counted))
    else:
        leave(Way.CUT, True, made)
    raise Stopped


class _Freezer(EditFreezer):
    def __init__(
        self, catalogue: Catalogue, has_counted: bool, stack: Calls, request: Request | None
    ) -> None:
        super().__init__(catalogue, has_counted, next(iter(stack.values()))[1:])
        self.stack, self.request = stack, request
        if request:
            self.edit, self.snapshot.cards.turned_up = request.edit, request.urn

    def frozen(self) -> Stop:
        snapshot, told = self.snapshot, self.request.told if self.request else ()
        now.store.spend(3e-4)
        self._call(list(self.stack)[-1])
        lasting = tuple(
            (cell, part) for cell in list(now.memo.get(LastingCell, ())) if (part := self._lasting(cell))
        )
        now.plan.in_order.add(seeds_used().site)
        seeds = self.value(seeds_used())
        for value in told:
            snapshot.cards.keep(value)
        self.finish()
        self.variable = ""
        factor = now.plan.factors.get(now.plan.counter, 1)
        gain = 0 if snapshot.gain is None else apply(operator.mul, snapshot.gain, factor)
        plays, rows = snapshot.rows([*snapshot.columns, *told, gain, self.edited])
        piles, has_counted = (
            tuple(pile.labels for pile in snapshot.piles),
            self.has_counted or snapshot.gain is not None,
        )
        template = StateTemplate(tuple(self.parts), lasting, seeds, piles, has_counted, len(told))
        urns = [(pile.urn, snapshot.classes_of(pile.urn)) if pile.urn else None for pile in snapshot.piles]
        return Stop(
            template,
            plays,
            rows[:, :-2],
            rows[:, -2],
            rows[:, -1],
            urns,
            snapshot.cards.left_down,
            snapshot.names,
        )

    def _lasting(self, cell: LastingCell) -> int | None:
        self.variable, value = cell.name, self.snapshot.possible(Cell.get(cell))
        if any(isinstance(leaf, ListForm | KeyCells) for leaf in leaves_of(value)):
            value = self.only(value)
        if value is INHERITED:
            return None
        if isinstance(value, ListForm | KeyCells):
            return self.form_in(cell, value, cell.name)
        return self.held(value, cell.name.rpartition(".")[2])

    def _call(self, call: Activation) -> int:
        """A call that will only return what a later call of the same function does is left out."""
        position, calls = self.stack[call], list(self.stack)
        callees = calls[: calls.index(call)]
        if (
            callees
            and position.phase is LoopPhase.DURING
            and _only_returns(position)
            and any(other.scope.outline is position.outline for other in callees)
        ):
            return self._call(callees[-1])
        number = self.part(())
        self.parts[number] = self._frame(position, call.scope, self._inner(position, callees))
        return number

    def _inner(self, position: CodePlace, callees: list[Activation]) -> Any:
        if position.phase is not LoopPhase.DURING:
            return lambda: None
        if callees:
            return lambda: self._call(callees[-1])
        request: Any = self.request
        return lambda: self.part(("answering", request.finish, self.value(request.subject)))

    def _frame(self, position: CodePlace, scope: Scope, inner: Any) -> FrozenPart:
        outline, live = position.outline, set(continuation(position).live)
        if "__class__" in live:  # `super()` reads the first parameter too
            live.update(outline.positional[:1])
        cells = {name: cell for name, cell in scope.cells.items() if name != INNER}
        for name in sorted(cells, key=_by_age):
            if name in live or cells[name].is_fixed:
                variable = name.partition(".")[0]
                self.variable = f"{variable or 'a part of a statement'} in {outline.name}"
                self._consider_as_counter(variable, cells[name], position)
                self.cell(cells[name], variable)

        def variables() -> FrozenPart:
            """One that is dead here may be alive in a function that was defined here."""
            kept = ((name, self.number_if_kept(cells[name])) for name in sorted(cells, key=_by_age))
            return "variables", tuple((name, number) for name, number in kept if number is not None)

        captured = self.captured(outline, scope.outer)
        return "frame", position, self.catalogued(scope.module), self.later(variables), captured, inner()

    def _consider_as_counter(self, name: str, cell: Cell, position: CodePlace) -> None:
        """Its `return` might otherwise be met only in the last leg."""
        plan = now.plan
        is_likely = (
            name in plan.added_to and name in position.outline.returned and name not in plan.not_counters
        )
        if is_likely and plan.counter is None and plan.has_counters and are_amounts(cell.get()):
            plan.counter = name
            raise Restart

    def generator(self, generator: Suspended) -> FrozenPart:
        call = generator.activation
        if call in self.stack:
            frame = self._call(call)
        else:
            scope = call.scope or generator.new_scope()
            waits_at = (
                CodePlace(scope.outline, original(call.statement), LoopPhase.AFTER)
                if call.scope
                else generator.thawed_at
            )
            position = waits_at or CodePlace(scope.outline, None, LoopPhase.BEFORE)
            check_waiting(position)
            frame = self.part(self._frame(position, scope, lambda: None))
        return "generator", frame, generator.site, generator.converts_stop, generator.pulls_another


def _by_age(name: str) -> tuple[str, int]:
    variable, _, serial = name.partition(".")
    return variable, int(serial) if serial.isdigit() else -1


def _only_returns(position: CodePlace) -> bool:
    first, *rest = continuation(position).body
    while (
        type(first) is ast.Assign
        and rest
        and type(first.targets[0]) is ast.Name
        and "." in first.targets[0].id
    ):
        if getattr(getattr(rest[0], "value", None), "id", None) != first.targets[0].id:
            return False
        first, *rest = rest
    return type(first) is ast.Return

"""A trial's states. Each is a question, with one way of reaching it that can be played again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cardprob.cards.chance import summed
from cardprob.problems.moves import ROLLING
from cardprob.problems.problem import Outcome
from cardprob.support.errors import Retry
from cardprob.support.exactness import Exact

from .bookmarks import Bookmark
from .frames import CountedOutcome
from .guards import refuse_changes, two_results
from .program import Program
from .questions import Answer, Question, Script
from .runs import Run, as_amount
from .stand_ins import Place

# A run is charged as if it held memory, so that one budget also bounds the time.
RUN_BYTES, ANSWER_BYTES = 4000, 150


@dataclass(eq=False, slots=True)
class Node:
    parent: "Node | None"
    answer: Answer  # to the parent's question
    question: Question
    piles: tuple[int, ...]  # the serial numbers of those in use
    stacks_made: int
    counted: Exact
    key: Any  # None if no checkpoint has come since the parent, so that nothing can merge with it
    bookmark: Bookmark | None
    gained: tuple[Sequence[int], ...]  # by each pile, on the way here
    turned: Mapping[Place, int]  # the label of each face-down card that has been asked for

    def turned_after(self, answer: Answer) -> Mapping[Place, int]:
        place = self.question.place
        return self.turned if place is None else {**self.turned, place: answer[0]}

    def path(self, from_start: bool = False) -> tuple[Bookmark | None, list["Node"]]:
        """Where a run can start, and the nodes that it then passes, this one last."""
        nodes = [self]
        while nodes[-1].parent and (from_start or not nodes[-1].bookmark):
            nodes.append(nodes[-1].parent)
        return None if from_start else nodes[-1].bookmark, nodes[::-1]


START = Node(None, None, Question(ROLLING, 0, 1), (), 0, 0, None, None, (), {})  # what comes before the first


class Finish(NamedTuple):
    """How a play ends."""

    outcome: Outcome = None
    counts: type | None = None  # if the outcome is the tally, int or float
    error: Exception | None = None  # the trial's own
    after: tuple[Node | None, Answer] = (None, None)  # the step in which it was raised

    def scored(self, tally: Exact) -> Outcome:
        if self.counts is None:
            return self.outcome
        return float(tally) if self.counts is float else tally


# For each pile of a target: which of the source's it is, or None for a new one, and the cards that it gains.
Transfer = tuple[tuple[int | None, tuple[int, ...]], ...]


class Step(NamedTuple):
    target: Node | Finish
    gain: Exact = 0
    transfer: Transfer = ()


class Explorer:
    """Finds where each answer leads, by running the trial."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.nodes: dict[Any, Node] = {}  # by key
        self.unmerged: list[Node] = []
        self.runs = self.charged = 0

    def step(self, node: Node | None, answer: Answer) -> Step:
        """With no node, the step from the start of play to its first question."""
        while True:
            lessons = self.program.lessons
            run, reached = self._run(node, answer)
            try:
                if type(reached) is not Question:
                    return self._finished(node, answer, reached)
                if not learnt_from(run, lessons):
                    return self._asked(node, answer, run, reached)
            finally:
                run.close()

    def _run(self, node: Node | None, answer: Answer) -> tuple[Run, Any]:
        bookmark, path = node.path() if node else (None, [])
        steps = steps_along(path, answer)
        run = Run(self.program, following(steps), node.turned_after(answer) if node else {})
        run.known = self.nodes
        self.runs, self.charged = self.runs + 1, self.charged + RUN_BYTES + ANSWER_BYTES * len(path)
        try:
            reached = run.recompiled(bookmark, len(steps))
        except Exception as error:
            if error is run.halted:
                raise
            reached = error
        if type(reached) is not Question:
            refuse_changes(self.program.surroundings, quickly=True)
        if run.answered < len(steps):
            raise two_results() from (reached if isinstance(reached, Exception) else None)
        return run, reached

    def _finished(self, node: Node | None, answer: Answer, reached: Any) -> Step:
        if isinstance(reached, Exception):
            return Step(Finish(error=reached, after=(node, answer)))
        if type(reached) is not CountedOutcome:
            return Step(Finish(reached))
        amount = as_amount(reached.value)
        if amount is None:
            self.program.counts = False
            raise Retry
        kind = float if type(reached.value) is float else int
        return Step(Finish(counts=kind), amount - (node.counted if node else 0))

    def _asked(self, node: Node | None, answer: Answer, run: Run, question: Question) -> Step:
        before = node or START
        piles, made, counted, key = before.piles, before.stacks_made, before.counted, None
        if run.standing:
            frozen, counted, made = run.standing
            key, piles = frozen.key, tuple([stack.serial for stack in frozen.stacks])
        piles += tuple(range(made + 1, run.stacks_made + 1))
        target = self.nodes.get(key)
        if target is None:
            gained = tuple([_gained(run, before, serial) for serial in piles])
            turned = run.shuffles.turned
            target = Node(
                node, answer, question, piles, run.stacks_made, counted, key, run.bookmark, gained, turned
            )
            if key is None:
                self.unmerged.append(target)
            else:
                self.nodes[key] = target
        elif not (target.question.is_like(question) and len(target.piles) == len(piles)):
            raise two_results()
        return Step(
            target, counted - before.counted, tuple([_source(run, before, serial) for serial in piles])
        )


def learnt_from(run: Run, lessons: int) -> bool:
    """Whether the run has shown where a question is asked, so that it would get further if made again."""
    program = run.program
    if run.latest is not None and run.latest not in program.hot:
        program.hot.add(run.latest)
        return True
    return program.lessons != lessons


def steps_along(path: list[Node], last_answer: Answer) -> list[tuple[Question, Answer]]:
    """The questions that a run asks on this path, with their answers. A card already turned asks none."""
    if len(path) == 1 and path[0].question.place is None:  # as it nearly always is
        return [(path[0].question, last_answer)]
    answers = zip(path, [*(later.answer for later in path[1:]), last_answer], strict=False)
    return [(passed.question, given) for passed, given in answers if passed.question.place is None]


def following(steps: list[tuple[Question, Answer]]) -> Script:
    """These answers in turn. Each question must be what it was before."""
    coming = iter(steps)

    def script(question: Question, _: Any) -> Answer:
        expected, answer = next(coming, (question, None))
        if expected != question:
            raise two_results()
        return answer

    return script


def _gained(run: Run, before: Node, serial: int) -> Sequence[int]:
    if serial in run.stacks:
        return run.stacks[serial].gained
    return before.gained[before.piles.index(serial)]  # it was out of use before the run's bookmark


def _source(run: Run, before: Node, serial: int) -> tuple[int | None, tuple[int, ...]]:
    """Which of a node's piles this one comes from, and the cards that it has gained since."""
    if serial in before.piles:
        pile = before.piles.index(serial)
        now, then = _gained(run, before, serial), before.gained[pile]
        return pile, () if now is then or now == then else tuple(summed(now, [-count for count in then]))
    if serial <= before.stacks_made:  # it was out of use by then, and is never drawn from again
        return None, ()
    stack = run.stacks[serial]
    origin, inherited = _source(run, before, stack.origin) if stack.origin else (None, ())
    return origin, tuple(summed(inherited, stack.gained) if inherited else stack.gained)

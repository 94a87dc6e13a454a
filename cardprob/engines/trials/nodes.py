"""A trial's states. Each is a question, with one way of reaching it that can be played again."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from cardprob.problems.problem import Outcome
from cardprob.support.exactness import Exact

from .bookmarks import Bookmark
from .frames import CountedOutcome, Program
from .guards import refuse_changes, two_results
from .runs import Answer, NotATally, Question, Run, Script, as_amount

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

    def path(self, from_start: bool = False) -> tuple[Bookmark | None, list["Node"]]:
        """Where a run can start, and the nodes that it then passes, this one last."""
        nodes = [self]
        while nodes[-1].parent and (from_start or not nodes[-1].bookmark):
            nodes.append(nodes[-1].parent)
        return None if from_start else nodes[-1].bookmark, nodes[::-1]


class Finish(NamedTuple):
    """How a play ends."""

    outcome: Outcome = None
    counts: type | None = None  # if the outcome is the tally, int or float
    error: Exception | None = None  # the trial's own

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
            if type(reached) is not Question:
                return self._finished(node, reached)
            if not learnt_from(run, lessons):
                return self._asked(node, answer, run, reached)

    def _run(self, node: Node | None, answer: Answer) -> tuple[Run, Any]:
        bookmark, path = node.path() if node else (None, [])
        run = Run(self.program, following(path, answer))
        run.known = self.nodes
        self.runs, self.charged = self.runs + 1, self.charged + RUN_BYTES + ANSWER_BYTES * len(path)
        try:
            reached = run.recompiled(bookmark, len(path))
        except Exception as error:
            if error is run.halted:
                raise
            reached = error
        if type(reached) is not Question:
            refuse_changes(self.program.surroundings, quickly=True)
        if run.asked < len(path):
            raise two_results() from (reached if isinstance(reached, Exception) else None)
        return run, reached

    def _finished(self, node: Node | None, reached: Any) -> Step:
        if isinstance(reached, Exception):
            return Step(Finish(error=reached))
        if type(reached) is not CountedOutcome:
            return Step(Finish(reached))
        amount = as_amount(reached.value)
        if amount is None:
            raise NotATally
        kind = float if type(reached.value) is float else int
        return Step(Finish(counts=kind), amount - (node.counted if node else 0))

    def _asked(self, node: Node | None, answer: Answer, run: Run, question: Question) -> Step:
        before = (node.piles, node.stacks_made, node.counted) if node else ((), 0, 0)
        (piles, made, counted), key = before, None
        if run.standing:
            key, counted, made = run.standing.frozen.key, run.standing.counted, run.standing.stacks_made
            piles = tuple([stack.serial for stack in run.standing.frozen.stacks])
        piles += tuple(range(made + 1, run.stacks_made + 1))
        target = self.nodes.get(key)
        if target is None:
            target = Node(node, answer, question, piles, run.stacks_made, counted, key, run.bookmark)
            if key is None:
                self.unmerged.append(target)
            else:
                self.nodes[key] = target
        elif (target.question.kind, target.question.detail, len(target.piles)) != (
            question.kind,
            question.detail,
            len(piles),
        ):
            raise two_results()
        sources = [None if serial > before[1] else before[0].index(serial) for serial in piles]
        added = [tuple(run.added.get(serial, ())) for serial in piles]
        return Step(target, counted - before[2], tuple(zip(sources, added, strict=True)))


def learnt_from(run: Run, lessons: int) -> bool:
    """Whether the run has shown where a question is asked, so that it would get further if made again."""
    program = run.program
    if run.latest is not None and run.latest not in program.hot:
        program.hot.add(run.latest)
        return True
    return program.lessons != lessons


def following(path: list[Node], last_answer: Answer) -> Script:
    """The answers that lead along a path, and one more. Each question must be what it was before."""
    steps = zip(path, [*(node.answer for node in path[1:]), last_answer], strict=False)

    def script(question: Question, _: Any) -> Answer:
        node, answer = next(steps, (None, None))
        if node and node.question != question:
            raise two_results()
        return answer

    return script

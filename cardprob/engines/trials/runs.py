"""One run of a trial: its questions are answered from a script, and it stops at the first one past that."""

from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import partial
from types import FrameType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from cardprob.cards.chance import Halt
from cardprob.problems.decisions import TrialDecision
from cardprob.problems.holders import contents
from cardprob.problems.moves import CHOOSING, MEASURING, PLAYING, ROLLING
from cardprob.problems.trial import outcome_of
from cardprob.support.errors import BadValue, Retry
from cardprob.support.exactness import Exact

from .asides import Aside
from .bookmarks import Bookmark, bookmark_at
from .checkpoints import Site
from .exact_random import SPARE, ExactChance, Odds
from .frames import CountedOutcome, Frame, call
from .freezing import Frozen, Unfreezable, freeze
from .guards import refuse_changes
from .program import Program
from .questions import SET_ASIDE, Answer, AskingStack, Choice, Question, Script, real_answer
from .shuffles import Shuffles
from .stand_ins import Place

MOST_STATEMENTS = 10**7  # with no question between them, after which a play is taken to be endless
FAR = 8  # answers replayed, past which a run is worth a bookmark


class Standing(NamedTuple):
    """The play, as it stood at the latest checkpoint that could be frozen."""

    frozen: Frozen
    counted: Exact
    stacks_made: int


class Run(ExactChance):
    """Plays the function as it is. `frames` stays empty, and `watching` false, unless it is `recompiled`."""

    def __init__(self, program: Program, script: Script, turned: Mapping[Place, int] = {}) -> None:
        super().__init__(program.floats)
        self.program, self.script = program, script
        self.asked = self.answered = self.stacks_made = self.statements = 0
        self.stacks: dict[int, AskingStack] = {}
        self.shuffles = Shuffles(self, turned)
        self.frames: list[Frame] = []
        self.watching, self.watch_from = False, -1
        self.standing: Standing | None = None
        self.latest: Site | None = None  # a checkpoint that has come after the standing
        self.bookmark: Bookmark | None = None
        self.wants_bookmark = False
        self.known: Collection[Any] = ()  # the keys of the states that need no bookmark

    def recompiled(self, start: Bookmark | None, answers: int) -> Any:
        """Play from the start or a bookmark, and watch the checkpoints once so many answers are given."""
        self.watch_from, self.watching, self.wants_bookmark = answers, not answers, answers >= FAR
        trial = self.program.trial
        begin = (
            partial(start.resume, self)
            if start
            else partial(call, self, trial.function, (), trial.parameters, True)
        )
        for loan in self.program.borrowed.values():
            loan.items[:] = [loan.filler] * len(loan.original)
        return self.play(partial(self._to_the_end, begin))

    def _to_the_end(self, begin: Callable[[], Any]) -> Any:
        try:
            returned = begin()
        except (TypeError, ValueError, IndexError) as error:
            self.shuffles.blame(error)
            raise
        self.shuffles.check_loans()
        return returned if type(returned) is CountedOutcome else outcome_of(returned)

    def close(self) -> None:
        """Drop the parts that point back here. Left to Python's collector, they cost a tenth of a solve."""
        del self.generator, self.shuffles, self.stacks, self.standing

    def stack(self, counts: Sequence[int], origin: AskingStack | None = None) -> AskingStack:
        self.stacks_made += 1
        self.stacks[self.stacks_made] = AskingStack(self, counts, origin)
        return self.stacks[self.stacks_made]

    def face_down(self, items: Sequence[Any], size: int, into: list[Any]) -> bool:
        return len(items) > 1 and self.shuffles.shuffled(items, size, into)

    def ignores_order(self, caller: FrameType, labels: Sequence[Any]) -> bool:
        return self.program.blind_deals.include(caller, labels)

    def why_face_up(self) -> str:
        reasons = [obstacle for obstacle in self.program.obstacles if "face down" in obstacle]
        return reasons[0] if reasons else "only a list of up to 2,000 different cards can lie face down"

    def choose(self, odds: Odds) -> int:
        return self.ask(Question(ROLLING, 0, odds), None)

    def decide(self, decision: TrialDecision) -> int:
        picked = self.ask(Question(CHOOSING, 0, Choice(decision.told(), decision)), None)
        self.note(f"(chose {decision.options[picked]})")
        return picked

    def size_of(self, aside: Aside) -> int:
        return self.ask(Question(MEASURING, aside.serial, SET_ASIDE), aside)

    def ask(self, question: Question, stack: Any) -> Answer:
        if self.halted is not None:  # a bare `except:` has caught the halt, so let the play run out
            return real_answer(question, stack, SPARE)
        self.asked += 1
        try:
            answer = self.script(question, stack)
            if answer is None:
                refuse_changes(self.program.surroundings, quickly=True)
        except BadValue as error:
            self.halt(error)
        if answer is None:
            self.halt(question)
        self.answered += 1
        self.watching = self.answered == self.watch_from
        return answer

    def ask_for(self, place: Place) -> NoReturn:
        """A face-down card is never answered in the run that asks for it."""
        self.asked += 1
        try:
            refuse_changes(self.program.surroundings, quickly=True)
        except BadValue as error:
            self.halt(error)
        self.halt(Question(PLAYING, place[0], 1, place))

    def checkpoint(self, frame: Frame) -> None:
        if self.halted is not None:
            raise Halt
        self.statements += 1
        if self.statements > MOST_STATEMENTS:
            site = frame.site
            self.halt(
                BadValue(
                    f"The trial never ends: it is stuck in a loop at line {site.line}, in {site.function}."
                )
            )
        self.latest = frame.site
        is_hot = frame.site in self.program.hot
        forgot = is_hot and frame.is_tail and bool(self.shuffles.lots) and self.shuffles.forget()
        if is_hot:
            self._freeze()
        is_new = is_hot and self.standing and self.standing.frozen.key not in self.known
        if frame.is_tail and (is_new or forgot or self.wants_bookmark):
            self.bookmark, self.wants_bookmark = bookmark_at(frame, self.stacks_made), False
        if forgot and self.bookmark is None:  # later runs would have the cards, and could read them unnoticed
            self.program.remembered = ()
            self.halt(Retry())

    def _freeze(self) -> None:
        first = max(i for i, frame in enumerate(self.frames) if frame.is_tail)
        frames = self.frames[first:]
        try:
            frozen = freeze(frames, self.program, self.shuffles)
        except (Unfreezable, RecursionError) as obstacle:
            self.program.obstacles[str(obstacle)] += 1
            return
        counter = contents(frames[0].cells[frames[0].counter]) if frames[0].counter else []
        amount = as_amount(counter[0]) if counter else 0
        if amount is None:
            self.program.counts = False
            self.halt(Retry())
        self.standing, self.latest = Standing(frozen, amount, self.stacks_made), None


def as_amount(value: Any) -> Exact | None:
    """None unless sums of such values are exact. Those of halves and quarters are, even in floats."""
    if type(value) in (int, bool, Fraction, np.int64):
        return value if type(value) is Fraction else int(value)
    is_round = type(value) is float and abs(value) < 2**30 and (value * 1024).is_integer()
    return Fraction(value) if is_round else None

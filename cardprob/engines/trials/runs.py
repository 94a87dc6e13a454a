"""One run of a trial: its questions are answered from a script, and it stops at the first one past that."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from cardprob.cards.chance import Chance, Halt, summed
from cardprob.problems.holders import contents
from cardprob.problems.moves import MEASURING, PLAYING, ROLLING
from cardprob.problems.trial import outcome_of
from cardprob.support.errors import BadValue
from cardprob.support.exactness import Exact

from .bookmarks import Bookmark, bookmark_at
from .checkpoints import Site
from .exact_random import SPARE, ExactChance, Odds
from .frames import CountedOutcome, Frame, Program, call
from .freezing import Frozen, Unfreezable, freeze
from .guards import refuse_changes

MOST_STATEMENTS = 10**7  # with no question between them, after which a play is taken to be endless
FAR = 8  # answers replayed, past which a run is worth a bookmark

Answer = Any  # for a pile, the places of the cards dealt, or its size; for a pick, the option's index


class Question(NamedTuple):
    kind: int  # PLAYING to deal cards, MEASURING to count a pile, or ROLLING to pick an option
    stack: int  # the pile's serial number in this play
    detail: Any  # the number of cards to deal, or the odds of the options


Script = Callable[[Question, Any], Answer]  # also given the stack. It returns None to stop the run.


class AskingStack:
    """A pile whose cards are whatever the script says. `counts` follows the play, but settles nothing."""

    def __init__(self, run: "Run", counts: Sequence[int]) -> None:
        self.chance: Any = run
        self.serial = run.stacks_made
        self.counts: Sequence[int] = ()
        self.burnt = 0  # cards discarded unseen. They stay in the counts, since any card could be among them.
        self.add(counts)

    def size(self) -> int:
        return self.chance.ask(Question(MEASURING, self.serial, None), self) - self.burnt

    def take(self, cards: int) -> Sequence[int] | None:
        if self.burnt and self.size() < cards:
            return None
        places = self._deal(cards)
        if len(places) == cards:
            return places
        self._put(tally(places))
        return None

    def _deal(self, cards: int) -> Sequence[int]:
        """Fewer than were wanted, if the pile runs out."""
        places = self.chance.ask(Question(PLAYING, self.serial, cards), self)
        self.counts = counts = list(self.counts)  # a bookmark may share the old ones
        for place in places:
            counts[place] -= 1
        return places

    def burn(self, cards: int) -> bool:
        enough = self.size() >= cards
        if enough:
            self.burnt += cards
        return enough

    def add(self, counts: Sequence[int]) -> None:
        if self.burnt:  # the new cards cannot be among those burnt, so now it matters which those were
            self._deal(self.burnt)
            self.burnt = 0
        self._put(counts)

    def _put(self, counts: Sequence[int]) -> None:
        self.counts = summed(self.counts, counts) if self.counts else counts
        added = self.chance.added
        added[self.serial] = summed(added[self.serial], counts) if self.serial in added else counts


def tally(places: Sequence[int]) -> list[int]:
    return [places.count(place) for place in range(max(places, default=-1) + 1)]


def real_answer(question: Question, stack: Any, generator: Any) -> Answer:
    """A random answer that this very play could get."""
    if question.kind == ROLLING:
        odds = question.detail
        return generator.randrange(odds) if isinstance(odds, int) else Chance(generator).hand(odds, 1)[0]
    counts = [max(count, 0) for count in stack.counts]
    if question.kind == MEASURING:
        return sum(counts)
    return tuple(Chance(generator).hand(counts, min(question.detail, sum(counts)))) if any(counts) else ()


class NotATally(Exception):
    """The counter has turned out to hold something other than an exact number."""


class Standing(NamedTuple):
    """The play, as it stood at the latest checkpoint that could be frozen."""

    frozen: Frozen
    counted: Exact
    stacks_made: int


class Run(ExactChance):
    """Plays the function as it is. `frames` stays empty, and `watching` false, unless it is `recompiled`."""

    def __init__(self, program: Program, script: Script) -> None:
        super().__init__(program.floats)
        self.program, self.script = program, script
        self.asked = self.stacks_made = self.statements = 0
        self.added: dict[int, Sequence[int]] = {}  # to each pile, since the last answer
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
        return self.play(lambda: _finished(begin()))

    def stack(self, counts: Sequence[int]) -> AskingStack:
        self.stacks_made += 1
        return AskingStack(self, counts)

    def choose(self, odds: Odds) -> int:
        return self.ask(Question(ROLLING, 0, odds), None)

    def ask(self, question: Question, stack: AskingStack | None) -> Answer:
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
        self.added, self.watching = {}, self.asked == self.watch_from
        return answer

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
        if is_hot:
            self._freeze()
        is_new = is_hot and self.standing and self.standing.frozen.key not in self.known
        if frame.is_tail and (is_new or self.wants_bookmark):
            self.bookmark, self.wants_bookmark = bookmark_at(frame, self.stacks_made), False

    def _freeze(self) -> None:
        first = max(i for i, frame in enumerate(self.frames) if frame.is_tail)
        frames = self.frames[first:]
        try:
            frozen = freeze(frames, self.program)
        except (Unfreezable, RecursionError) as obstacle:
            self.program.obstacles[str(obstacle)] += 1
            return
        counter = contents(frames[0].cells[frames[0].counter]) if frames[0].counter else []
        amount = as_amount(counter[0]) if counter else 0
        if amount is None:
            self.halt(NotATally())
        self.standing, self.latest = Standing(frozen, amount, self.stacks_made), None


def _finished(returned: Any) -> Any:
    return returned if type(returned) is CountedOutcome else outcome_of(returned)


def as_amount(value: Any) -> Exact | None:
    """None unless sums of such values are exact. Those of halves and quarters are, even in floats."""
    if type(value) in (int, bool, Fraction):
        return +value
    is_round = type(value) is float and abs(value) < 2**30 and (value * 1024).is_integer()
    return Fraction(value) if is_round else None

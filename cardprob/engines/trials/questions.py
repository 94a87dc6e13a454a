"""What a run asks, and the pile that asks it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cardprob.cards.chance import Chance, summed
from cardprob.problems.decisions import Told, TrialDecision
from cardprob.problems.moves import CHOOSING, MEASURING, PLAYING, ROLLING

from .stand_ins import Place

Answer = Any  # for a pile, the places of the cards dealt, or its size; for a pick, the option's index


SET_ASIDE = "set aside"  # the detail of a question that takes back values


@dataclass(frozen=True, slots=True)
class Choice:
    told: Told
    decision: TrialDecision = field(compare=False)  # as one play came to it


class Question(NamedTuple):
    kind: int  # PLAYING to deal cards, MEASURING to count a pile, ROLLING to pick at random, or CHOOSING
    stack: int  # the pile's serial number in this play
    detail: Any  # the number of cards to deal, the odds of the options, or a `Choice`
    place: Place | None = None  # of the face-down card that is asked for

    def is_like(self, other: "Question") -> bool:
        """Is it the same, but for its pile or card? Those are numbered differently in each play."""
        return (self.kind, self.detail) == (other.kind, other.detail)


Script = Callable[[Question, Any], Answer]  # also given the stack. It returns None to stop the run.


class AskingStack:
    """A pile whose cards are whatever the script says. `counts` follows the play, but settles nothing."""

    def __init__(self, run: Any, counts: Sequence[int], origin: "AskingStack | None") -> None:
        """It starts with these counts, and with whatever is left in the `origin`."""
        self.chance = run
        self.serial = run.stacks_made
        self.origin = origin.serial if origin else None
        self.counts: Sequence[int] = origin.counts if origin else ()
        self.gained: Sequence[int] = ()  # all the cards ever put in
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
        self.gained = summed(self.gained, counts) if self.gained else counts


def tally(places: Sequence[int]) -> list[int]:
    return [places.count(place) for place in range(max(places, default=-1) + 1)]


def real_answer(question: Question, stack: Any, generator: Any) -> Answer:
    """A random answer that this very play could get."""
    if question.kind == CHOOSING:
        return generator.randrange(len(question.detail.told.options))
    if question.kind == ROLLING:
        odds = question.detail
        return generator.randrange(odds) if isinstance(odds, int) else Chance(generator).hand(odds, 1)[0]
    counts = [max(count, 0) for count in stack.counts]
    if question.kind == MEASURING:
        return sum(counts)
    return tuple(Chance(generator).hand(counts, min(question.detail, sum(counts)))) if any(counts) else ()

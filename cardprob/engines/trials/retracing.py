"""Playing the untouched function along the states that were found: to check them, or to show its error."""

from collections import Counter
from contextlib import suppress
from itertools import islice
from typing import Any, NoReturn

from cardprob.cards.chance import Unwatched
from cardprob.engines.walk.space import Classes
from cardprob.problems.moves import PLAYING
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadValue

from .growth import too_deep
from .guards import plays_within, two_results
from .nodes import Finish, following, steps_along
from .program import Program
from .questions import SET_ASIDE, Answer, Question, real_answer
from .runs import Run
from .shuffles import Lot
from .stand_ins import Place
from .trial_space import TrialSpace

LONGEST_FOLLOWED = 2000  # questions in one play
MOST_FOLLOWED = 20_000  # in all


def check_states(space: TrialSpace, seconds: float) -> bool:
    """In random plays it must ask and end just as the states say. Gives whether all the plays were short."""
    generator, asked = Unwatched(0), 0
    for _ in plays_within(seconds):
        follower = _Follower(space, generator)
        run = Run(space.explorer.program, follower.answer)
        outcome = run.play(run.program.trial.once)
        asked += run.asked
        if type(outcome) is Question or asked > MOST_FOLLOWED:
            return False
        if not follower.ends_in(outcome):
            raise two_results()
    return True


class _Follower:
    def __init__(self, space: TrialSpace, generator: Any) -> None:
        self.space, self.generator = space, generator
        self.arcs = [space.start]

    def answer(self, question: Question, stack: Any) -> Answer:
        state = self.space.states[self.arcs[-1][0]]
        expected = None if isinstance(state, Finish) else state.node.question
        if expected is None or not expected.is_like(question):
            raise two_results()
        if len(self.arcs) > LONGEST_FOLLOWED:
            return None
        answer = real_answer(question, stack, self.generator)
        self.arcs.append(self.space.after(state.node, answer))
        return answer

    def ends_in(self, outcome: Outcome) -> bool:
        finish = self.space.states[self.arcs[-1][0]]
        if not isinstance(finish, Finish):
            return False
        if not finish.counts:
            return finish.outcome == outcome
        amounts = list(self.space.gains)
        return outcome == sum(amounts[gain][0] for _, gain, _ in self.arcs)


def raise_again(
    space: TrialSpace, route: list[tuple[int, int]], classes: Classes, error: Exception
) -> NoReturn:
    """The trial's own exception, from a play of the untouched function on cards that can really come."""
    steps = (step for step in route if space.states[step[0]].node.question.detail is not SET_ASIDE)

    def script(question: Question, stack: Any) -> Answer:
        if question.kind != PLAYING:
            return next(steps, (None, None))[1]
        counts, hand = list(stack.counts), []
        for _, drawn in islice(steps, question.detail):
            if not any(counts):  # this step is the pile's running out
                break
            hand.append(next(label for label in classes[drawn] if label < len(counts) and counts[label]))
            counts[hand[-1]] -= 1
        return tuple(sorted(hand))

    program = space.explorer.program
    Run(program, script).play(program.trial.once)
    if isinstance(error, RecursionError):
        raise too_deep() from None
    raise two_results() from error


def raise_with_cards_turned(program: Program, failure: Finish) -> NoReturn:
    """As `raise_again`, with face-down cards. The error is the trial's only if real cards cause it too."""
    node, answer = failure.after
    path = node.path(from_start=True)[1] if node else []
    steps = steps_along(path, answer)
    turned = dict(node.turned_after(answer)) if node else {}
    run = Run(program, following(steps), turned)
    with suppress(Exception):
        run.recompiled(None, len(steps))
    for serial, lot in run.shuffles.lots.items():
        _turn_over_the_rest(serial, lot, turned)
    dealt = [step for step in steps if step[0].kind != PLAYING or step[0].stack not in run.shuffles.lots]
    Run(program, following(dealt), turned).recompiled(None, len(dealt))
    raise BadValue(
        "The trial fails on a face-down card, though not on a real one, so it cannot be solved. "
        "Use deck.shuffled(), or copy the cards with list() before changing them."
    ) from failure.error


def _turn_over_the_rest(serial: int, lot: Lot, turned: dict[Place, int]) -> None:
    for positions, labels in lot.hands.values():
        turned.update(
            {(serial, position): label for position, label in zip(sorted(positions), labels, strict=True)}
        )
    seen = Counter(label for place, label in turned.items() if place[0] == serial)
    rest = (Counter(dict(enumerate(lot.stack.gained))) - seen).elements()
    for position in range(lot.size):
        if (serial, position) not in turned:
            turned[serial, position] = next(rest, 0)

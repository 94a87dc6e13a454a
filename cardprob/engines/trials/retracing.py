"""Playing the untouched function along the states that were found: to check them, or to show its error."""

from itertools import islice
from typing import Any, NoReturn

from cardprob.cards.chance import Unwatched
from cardprob.engines.walk.space import Classes
from cardprob.problems.moves import PLAYING
from cardprob.problems.problem import Outcome
from cardprob.support.errors import TooLarge

from .guards import plays_within, two_results
from .nodes import Finish
from .runs import Answer, Question, Run, real_answer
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
        if expected is None or (expected.kind, expected.detail) != (question.kind, question.detail):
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
    steps = iter(route)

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
        raise TooLarge(
            "The trial calls itself more deeply than can be followed. Write that as a loop."
        ) from None
    raise two_results() from error

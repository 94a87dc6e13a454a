"""Finding the states that play can come to, in such an order that as many as possible share each leg."""

from itertools import count

import numpy as np

from cardprob.engines.chains.network import numbered
from cardprob.engines.walk.steps import Situations
from cardprob.engines.walk.tails import Tails
from cardprob.maths.arrays import distinct_rows
from cardprob.maths.lookups import Numbering
from cardprob.problems.moves import ENDED

from .following import Following

SITUATION_SECONDS = 4e-7


def run_legs_in_rounds(steps: Following, tails: Tails) -> None:
    """A situation that needs a leg is held until every other has come to one too, or has ended.

    This stops early at a failure, or at a decision that no policy makes, and leaves those to the walk.
    """
    space, seen = steps.space, Numbering[bytes]()
    reached, held = steps.begin(space.start, steps.whole_deck()).reached, list[Situations]()
    rounds = count(1)
    while not (np.isin(reached.state, space.failures).any() or (space.has_choices and steps.policy is None)):
        reached = reached.take(distinct_rows(reached.state, *reached.left.T)[0])
        space.job.spend(SITUATION_SECONDS * len(reached.state))
        known = len(seen)
        is_open = (
            (numbered(reached, seen) >= known)
            & (space.kind[reached.state] != ENDED)
            & ~tails.among(reached, 0)
        )
        is_held = space.need_a_leg(reached.state)
        held.append(reached.take(np.flatnonzero(is_open & is_held)))
        going = reached.take(np.flatnonzero(is_open & ~is_held))
        if not len(going.state):
            going, held = Situations.joined(held), []
            if not len(going.state):
                return
            space.check_length(turns := next(rounds))
            space.job.report("Following every play, at turn", turns, 0)
        reached = steps.by_chance(going).reached

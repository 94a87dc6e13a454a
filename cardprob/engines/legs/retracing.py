"""Raising an error that the walk has come to, with the cards and choices of one play that leads there."""

from collections import Counter
from typing import Any, NoReturn

import numpy as np

from cardprob.engines.diagrams.solving import raise_for
from cardprob.engines.diagrams.witness import NoWitness, Witness
from cardprob.engines.walk.space import Classes
from cardprob.maths.diagrams.diagram import both, diagram, in_group
from cardprob.maths.diagrams.shapes import TOP, extended
from cardprob.problems.moves import CHOOSING, MEASURING, PLAYING
from cardprob.program.failures import events_in
from cardprob.program.values.lists.shuffled import UNKNOWN

from .states import Editing, Waiting
from .trial_space import Played, TrialSpace


def raise_again(space: TrialSpace, route: list[tuple[int, int]], end: int, classes: Classes) -> NoReturn:
    """`route` has each state on the way to the end, and the class drawn or the branch taken there."""
    played, face, events, drawn = space.played[0], 0, list[Any](), Counter[int]()
    piles, is_editing = space.transfers.after(space.start[2], []), False
    for state, answer in route:
        about = space.states[state]
        if isinstance(about, Waiting | Editing) and not is_editing:
            events += events_in(played.shown, _witness(space, played, face, state, drawn))
        is_editing |= type(about) is Editing
        if type(about) is Waiting:
            _, _, leg, face = space.notes()[state].tolist()
            played, drawn, is_editing = space.played[leg], Counter(), False
        if space.kind[state] == CHOOSING:
            (decision,), _, _ = space.decisions(np.array([state]))
            events.append(f"(chose {decision.told().options[answer]})")
            face += answer
        if space.kind[state] == PLAYING:  # any card of the class that is really there
            pile = piles[space.pile[state]]
            answer = next(label for label in classes[answer] if pile[label])
            pile[answer], drawn[answer] = pile[answer] - 1, drawn[answer] + 1
        piles = space.transfers.after(_arc(space, state, answer)[2], piles)
    raise_for(space.states[end].failure, _witness(space, played, face, end, drawn), played.shown, events)


def _arc(space: TrialSpace, state: int, answer: int) -> Any:
    if space.kind[state] == PLAYING:
        return space.arcs(np.array([state]), np.array([answer]))[0]
    return (
        space.settled(state, answer)
        if space.kind[state] == MEASURING
        else space.branching(np.array([state]))[1][answer]
    )


def _witness(space: TrialSpace, played: Played, face: int, state: int, drawn: Counter[int]) -> Witness:
    """One way through a leg to a state, with the cards that the walk has drawn in it."""
    condition = diagram(played.shape, (played.states == state).tolist())
    if played.top:
        condition = both(in_group(extended(TOP, played.top), face), condition)
    labels = space.transfers.labels
    cards = {urn: [drawn[labels.get(name, -1)] for name in names] for urn, names in played.faces.items()}
    try:
        return Witness(condition, cards)
    except NoWitness:  # the walk has skipped a draw that makes no difference there
        return Witness(
            condition, {urn: [UNKNOWN] * len(counts) for urn, counts in cards.items()}, knows_cards=False
        )

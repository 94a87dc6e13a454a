"""Raising an error that the walk has come to, with the cards and choices of one play that leads there."""

from collections import Counter
from typing import Any, NoReturn

import numpy as np

from cardprob.engines.diagrams.solving import raise_for
from cardprob.engines.diagrams.witness import NoWitness, Witness
from cardprob.engines.walk.space import Classes
from cardprob.maths.diagrams.diagram import both, diagram, in_group, key_of
from cardprob.maths.diagrams.shapes import TOP, extended
from cardprob.problems.moves import CHOOSING, PLAYING
from cardprob.program.failures import events_in

from .states import Editing, Waiting
from .trial_space import Played, TrialSpace


def raise_again(space: TrialSpace, route: list[tuple[int, int]], end: int, classes: Classes) -> NoReturn:
    """`route` has each state on the way to the end, and the class drawn or the branch taken there."""
    played, face, events = space.played[0], 0, list[Any]()
    drawn: list[list[int]] = []
    is_editing = False
    for state, answer in route:
        about = space.states[state]
        if isinstance(about, Waiting | Editing) and not is_editing:
            events += events_in(played.shown, _witness(space, played, face, state, drawn))
        is_editing |= type(about) is Editing
        if type(about) is Waiting:
            _, _, leg, face = space.notes()[state].tolist()
            played, drawn, is_editing = space.played[leg], [], False
            if space.kind[state] == CHOOSING:
                (decision,), _, _ = space.decisions(np.array([state]))
                events.append(f"(chose {decision.told().options[answer]})")
                face += answer
        elif space.kind[state] == PLAYING:
            drawn.append(classes[answer])
    raise_for(space.states[end].failure, _witness(space, played, face, end, drawn), played.shown, events)


def _witness(space: TrialSpace, played: Played, face: int, state: int, drawn: list[list[int]]) -> Witness:
    """One way through a leg to a state, with the cards that the walk has drawn if they will do."""
    condition = diagram(played.shape, (played.states == state).tolist())
    if played.top:
        condition = both(in_group(extended(TOP, played.top), face), condition)
    names, cards = list(space.transfers.labels), Counter[Any]()
    for labels in drawn:
        leaves = [space.catalogue.leaves[names[label]] for label in labels if type(names[label]) is int]
        cards[min(map(key_of, leaves), key=cards.__getitem__, default=None)] += 1
    try:
        return Witness(condition, cards)
    except NoWitness:
        return Witness(condition)

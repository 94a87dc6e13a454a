"""Solving a graph of decisions, and making one from the states of a game without end."""

from flint import fmpq

from cardprob.engines.chains.states import Successors
from cardprob.engines.walk.states import GameSpace
from cardprob.maths.rationals import to_flint
from cardprob.problems.moves import CHOOSING, ENDED
from cardprob.support.job import Job

from .backwards import told_in, worths_of
from .best_play import BestPlay
from .equilibrium import Equilibrium
from .graph import NO_DECISION, START, Decisions


def play_in(decisions: Decisions, job: Job) -> BestPlay | Equilibrium:
    return Equilibrium(decisions, job) if decisions.has_secrets() else BestPlay(decisions)


def graph_of(space: GameSpace, successors: Successors) -> Decisions:
    """With a node for every state, which must hold all the tallies."""
    graph, kind = Decisions(), space.kind
    node = {state: graph.add(told_in(space, state) or NO_DECISION) for state in successors}
    graph.lead((START, 0), node[space.start[0]], fmpq(1))
    for end, worth in worths_of([state for state in successors if kind[state] == ENDED], space).items():
        graph.end((node[end], 0), to_flint(worth))
    for state, targets in successors.items():
        if kind[state] == CHOOSING:
            for option, (target, _, _) in enumerate(space.options(state)):
                graph.lead((node[state], option), node[target], fmpq(1))
        else:
            for target, cards in targets.items():
                graph.lead((node[state], 0), node[target], fmpq(cards, targets.total()))
    return graph

"""The plain engine's decisions: a tree with a belief for every history, in which nothing merges."""

from collections import defaultdict
from collections.abc import Mapping
from fractions import Fraction

from cardprob.maths.rationals import to_flint
from cardprob.problems.decisions import Told
from cardprob.problems.problem import REJECTED, Outcome

from .graph import START, Decisions, Option, worth_of

History = tuple[tuple[Told, int], ...]  # each decision of a play, and the option taken


def tree_of(chances: Mapping[History, Mapping[Outcome, Fraction]]) -> Decisions:
    """`chances` has those of the outcomes of each whole history, if its options are taken."""
    graph, beliefs, last_option = Decisions(), dict[tuple[Option, Told], int](), {}
    masses: dict[int, Fraction] = defaultdict(Fraction, {START: Fraction(1)})
    for history, outcomes in chances.items():
        option = START, 0
        for depth, (told, picked) in enumerate(history):
            if (option, told) not in beliefs:
                beliefs[option, told] = graph.add(told)
            option = beliefs[option, told], picked
            if not any(later for _, later in history[depth:]):  # so that each play counts once
                masses[option[0]] += sum(outcomes.values())
        last_option[history] = option
    for (option, _), belief in beliefs.items():
        graph.lead(option, belief, to_flint(masses[belief] / masses[option[0]]))
    for history, option in last_option.items():
        earned = sum(worth_of(outcome) * chance for outcome, chance in chances[history].items())
        rejected, mass = chances[history].get(REJECTED, 0), masses[option[0]]
        graph.end(option, to_flint(earned / mass), to_flint(rejected / mass))
    return graph

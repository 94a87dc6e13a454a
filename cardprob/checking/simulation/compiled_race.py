"""A race as the tables that the compiled loops take."""

from collections import Counter

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.patterns.automaton import Automaton
from cardprob.patterns.goals import Goal, Seen, goals_of
from cardprob.problems.problem import Outcome, never_ends
from cardprob.problems.race import Race
from cardprob.support.errors import TooLarge

MOST_MOVES = 10**6
LONGEST_GAME = 10**9
WORDS = 2**15  # random 64-bit words drawn at a time


def compiled(race: Race) -> "CompiledRace | None":
    """None if the automaton is too large, or no card is drawn: such a race plays its plain definition."""
    if race.limit == 0:
        return None
    try:
        return CompiledRace(race)
    except TooLarge:
        return None


class CompiledRace:
    def __init__(self, race: Race) -> None:
        atoms, goals = goals_of(race.players.values())
        automaton = Automaton(race.deck, atoms)
        letters = range(len(automaton.letters))
        states = automaton.states(MOST_MOVES // len(letters))
        row = {state: i * len(letters) for i, state in enumerate(states)}
        emissions = {0: 0}
        steps = (automaton.step(state, letter) for state in states for letter in letters)
        self.moves = np.array(
            [row[to] | emissions.setdefault(e, len(emissions)) << 32 for to, e in steps], np.int64
        )
        self.goals = _counters(goals, list(emissions))
        self.counts, self.replace, self.outcomes = automaton.counts, race.replace, race.outcomes
        self.limit = -1 if race.limit is None else race.limit
        letter_of = {label: letter for letter in letters for label in automaton.letters[letter]}
        self.letters = np.array([letter_of.get(label, 0) for label in race.deck.counts], np.int32)

    def deal(self, random: np.random.Generator, trials: int) -> Counter[Outcome]:
        from .race_kernels import deal

        deck = np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)
        needs, wins = self.goals[3].copy(), np.zeros(len(self.outcomes), np.int64)
        place = np.array([trials, 0, 0])  # the deals to go, and the cards drawn and the state in this one
        word = "<u2" if len(deck) <= 1024 else "<u4"  # short ones go further, until too many are rejected
        while place[0]:
            words = random.bit_generator.random_raw(WORDS).astype("<u8", copy=False).view(word)
            deal(words, deck, self.limit, self.replace, self.moves, self.goals, needs, place, wins)
            if self.limit < 0 and place[1] > LONGEST_GAME:
                raise never_ends(LONGEST_GAME)
        return self._named(wins)

    def score(self, labels: Array, bounds: Array) -> Counter[Outcome] | None:
        """The outcomes of some orders of label numbers, or None if one is too short."""
        from .race_kernels import score

        wins = np.zeros(len(self.outcomes), np.int64)
        decided = score(self.letters[labels], bounds, self.limit, self.moves, self.goals, wins)
        return self._named(wins) if decided else None

    def _named(self, wins: Array) -> Counter[Outcome]:
        return Counter(dict(zip(self.outcomes, wins.tolist(), strict=True)))


def _counters(goals: tuple[Goal, ...], emissions: list[int]) -> tuple[Array, ...]:
    """The leaves that each emission counts down, and each counter's parent and first value."""
    parents, needs = [0] * len(goals), [1] * len(goals)
    atoms: dict[int, int] = {}

    def add(goal: Goal, parent: int) -> None:
        node = len(parents)
        parents.append(parent)
        if isinstance(goal, Seen):
            needs.append(goal.times)
            atoms[node] = goal.atom
        else:
            needs.append(len(goal.parts) if goal.every else 1)
            for part in goal.parts:
                add(part, node)

    for player, goal in enumerate(goals):
        add(goal, player)
    leaves = [[node for node, atom in atoms.items() if emitted >> atom & 1] for emitted in emissions]
    starts = np.cumsum([0, *map(len, leaves)])
    return tuple(
        np.array(a, np.int64) for a in (starts, [n for nodes in leaves for n in nodes], parents, needs)
    )

"""Segments: the stretches of a block that lie within one letter."""

from collections import Counter
from typing import NamedTuple

from cardprob.patterns.automaton import START
from cardprob.support.job import Job

from .links import Links
from .marks import Marks


class Segment(NamedTuple):
    entry: int
    exit: int
    cards: int
    mark: int
    ways: int  # a signed count of chains of moves, before the cards are chosen


def segments_of(links: Links, letter: int, most: int, marks: Marks, job: Job) -> list[Segment]:
    """Every chain of at most `most` moves on this letter that does not pass through START."""
    found: list[Segment] = []
    # The ways to each (entry, state reached, mark).
    chains = {(state, state, 0): 1 for state, row in enumerate(links) if row[letter]}
    for cards in range(1, most + 1):
        job.spend(1e-5 * len(chains))
        job.afford(5000 * len(chains), "The sweep")
        longer: Counter[tuple[int, int, int]] = Counter()
        for (entry, state, mark), ways in chains.items():
            for (target, atoms), sign in links[state][letter].items():
                moves = [marks.emit(atoms)]
                if target == START:  # a card that ends its block may instead be the deciding card
                    moves.append(marks.decide(atoms))
                for move in moves:
                    if move is not None and (both := marks.combine(mark, move)) is not None:
                        longer[entry, target, both] += ways * sign
        found += [Segment(entry, to, cards, mark, ways) for (entry, to, mark), ways in longer.items() if ways]
        chains = {chain: ways for chain, ways in longer.items() if ways and chain[1] != START}
        if not chains:
            break
    return found

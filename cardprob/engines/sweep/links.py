"""The signed moves that link a card to the one before it, and the order of letters that they suggest."""

from collections import Counter
from collections.abc import Hashable
from functools import cache, reduce
from math import comb
from operator import or_

from cardprob.maths.lookups import Numbering
from cardprob.maths.search import crawl
from cardprob.patterns.automaton import START, Automaton
from cardprob.support.job import Job

SignedMoves = dict[tuple[int, int], int]  # (next state, atoms emitted): sign
Links = list[list[SignedMoves]]  # by state, then by letter. START is the gap between blocks.
MOST_STATES = 5000
BEAM = 8


def links_of(automaton: Automaton, job: Job) -> Links:
    """The automaton in differences: state q stands for q - fail(q), so that most moves cancel."""
    letters = range(len(automaton.letters))

    @cache
    def moves(state: int) -> list[SignedMoves]:
        job.spend(5e-6 * len(letters))
        return [_moves(automaton, state, letter) for letter in letters]

    states = crawl([START], lambda state: (t for table in moves(state) for t, _ in table), MOST_STATES)
    return _merge_states({state: moves(state) for state in states})


def _moves(automaton: Automaton, state: int, letter: int) -> SignedMoves:
    target, emitted = automaton.step(state, letter)
    shorter, expected = automaton.step(automaton.fail(state), letter) if state else (START, 0)
    moves = {(target, emitted): 1} if target != shorter else {}
    while emitted != expected:
        moves[shorter, emitted], moves[shorter, expected] = 1, -1
        if shorter == START:
            break
        shorter = automaton.fail(shorter)
    return moves


def _merge_states(links: dict[int, list[SignedMoves]]) -> Links:
    """Number the states so that those with equal futures share a number. One with no future has none."""
    alive = {START}
    while more := {q for q in links.keys() - alive if any(t in alive for m in links[q] for t, _ in m)}:
        alive |= more
    number, count = {state: int(state != START) for state in links if state in alive}, 0
    while True:
        futures: Numbering[Hashable] = Numbering()
        rows = {
            state: [_renumber(moves, number) if moves else {} for moves in links[state]] for state in number
        }
        number = {q: futures[number[q], *(frozenset(m.items()) for m in row)] for q, row in rows.items()}
        if len(futures) == count:
            return list({number[state]: row for state, row in rows.items()}.values())
        count = len(futures)


def _renumber(moves: SignedMoves, number: dict[int, int]) -> SignedMoves:
    total: Counter[tuple[int, int]] = Counter()
    for (target, emitted), sign in moves.items():
        if target in number:
            total[number[target], emitted] += sign
    return {move: sign for move, sign in total.items() if sign}


def order_of_letters(links: Links, counts: list[int]) -> list[int]:
    """An order in which few links cross between finished and unfinished letters, by beam search."""
    letters = range(len(counts))
    entries = [sum(1 << q for q, row in enumerate(links) if q and row[letter]) for letter in letters]
    exits = [sum({1 << t for row in links for t, _ in row[letter] if t}) for letter in letters]
    cards = min(sorted(counts)[len(counts) // 2], 12)

    @cache
    def width(done: frozenset[int]) -> int:
        def among(states: list[int], finished: bool) -> int:
            return reduce(or_, (states[letter] for letter in letters if (letter in done) == finished), 0)

        waiting = (among(exits, True) & among(entries, False)).bit_count()
        needed = (among(entries, True) & among(exits, False)).bit_count()
        return comb(waiting + cards, cards) * comb(needed + cards, cards) * (2 if needed else 1)

    beam: list[tuple[int, list[int]]] = [(0, [])]
    for _ in letters:
        longer = [(c + width(frozenset([*o, r])), [*o, r]) for c, o in beam for r in letters if r not in o]
        best = {frozenset(order): (cost, order) for cost, order in sorted(longer, reverse=True)}
        beam = sorted(best.values())[:BEAM]
    return beam[0][1]

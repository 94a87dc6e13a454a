"""The signed moves that link a card to the one before it, and the order of letters that they suggest."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache
from math import comb
from typing import NamedTuple

from cardprob.maths.lookups import Numbering
from cardprob.maths.search import crawl, leading_to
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

    states = crawl([START], lambda state: _targets(moves(state)), MOST_STATES)
    return _merge_states({state: moves(state) for state in states})


def _targets(row: list[SignedMoves]) -> Iterator[int]:
    return (target for moves in row for target, _ in moves)


def _moves(automaton: Automaton, state: int, letter: int) -> SignedMoves:
    """The state's step on this letter, minus the step of the state without its longest prefixes."""
    target, emitted = automaton.step(state, letter)
    shorter, expected = automaton.step(automaton.fail(state), letter) if state != START else (START, 0)
    moves = {(target, emitted): 1} if target != shorter else {}
    if emitted == expected:
        return moves
    while True:  # a word has ended, so correct what each shorter state emits, down to START
        moves[shorter, emitted], moves[shorter, expected] = 1, -1
        if shorter == START:
            return moves
        shorter = automaton.fail(shorter)


def _merge_states(links: dict[int, list[SignedMoves]]) -> Links:
    """Number the states so that those with equal futures share a number. One with no future has none."""
    alive = leading_to([START], {state: _targets(row) for state, row in links.items()})
    number = {state: 0 if state == START else 1 for state in links if state in alive}
    count = 0
    while True:  # split the states that share a number, until none splits
        futures: Numbering[Hashable] = Numbering()
        rows = {}
        for state in number:
            rows[state] = [_renumber(moves, number) if moves else {} for moves in links[state]]
        number = {
            state: futures[number[state], *(frozenset(moves.items()) for moves in row)]
            for state, row in rows.items()
        }
        if len(futures) == count:
            return list({number[state]: row for state, row in rows.items()}.values())
        count = len(futures)


def _renumber(moves: SignedMoves, number: dict[int, int]) -> SignedMoves:
    """The moves between numbered states, without those that cancel or lead to a state with no number."""
    total: Counter[tuple[int, int]] = Counter()
    for (target, emitted), sign in moves.items():
        if target in number:
            total[number[target], emitted] += sign
    return {move: sign for move, sign in total.items() if sign}


class _Begun(NamedTuple):
    """The start of an order, with the signatures of the loose ends that later letters can tie."""

    cost: int
    order: list[int]
    later: int  # the fields of the letters to come
    waiting: set[int]
    needed: set[int]


def order_of_letters(links: Links, counts: list[int]) -> list[int]:
    """An order in which few links cross between finished and unfinished letters, by beam search."""
    letters = range(len(counts))
    entries = [{state for state, row in enumerate(links) if row[letter]} - {START} for letter in letters]
    exits = [{target for row in links for target, _ in row[letter]} - {START} for letter in letters]
    cards = min(sorted(counts)[len(counts) // 2], 12)  # of a typical letter
    leaving, arriving, field = _signatures(links)

    by_letter = [
        ({leaving[state] for state in exits[letter]}, {arriving[state] for state in entries[letter]})
        for letter in letters
    ]

    def with_letter(begun: _Begun, letter: int) -> _Begun:
        later = begun.later & ~field[letter]
        waiting = {signature & later for signature in begun.waiting | by_letter[letter][0]} - {0}
        needed = {signature & later for signature in begun.needed | by_letter[letter][1]} - {0}
        # Roughly how many multisets of fragments there are once these letters are done.
        width = comb(len(waiting) + cards, cards) * comb(len(needed) + cards, cards) * (2 if needed else 1)
        return _Begun(begun.cost + width, [*begun.order, letter], later, waiting, needed)

    beam = [_Begun(0, [], sum(field), set(), set())]
    for _ in letters:
        longer: dict[int, _Begun] = {}
        for begun in beam:  # the cheapest comes first, and is the one kept for each set of letters
            for letter in letters:
                if begun.later & field[letter] and (later := begun.later & ~field[letter]) not in longer:
                    longer[later] = with_letter(begun, letter)
        beam = sorted(longer.values())[:BEAM]
    return beam[0].order


def _signatures(links: Links) -> tuple[list[int], list[int], list[int]]:
    """Each state's moves out, and its moves in, as a number with a field for each letter; and the fields."""
    bits, letters = (2 * len(links)).bit_length(), range(len(links[0]))
    leaving, arriving = [0] * len(links), [0] * len(links)
    for letter in letters:
        moves_in: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        numbers: Numbering[Hashable] = Numbering({(): 0})
        for state, row in enumerate(links):
            if row[letter]:
                leaving[state] |= numbers[frozenset(row[letter].items())] << bits * letter
                for (target, atoms), sign in row[letter].items():
                    moves_in[target].append((state, atoms, sign))
        for target, moves in moves_in.items():
            arriving[target] |= numbers[tuple(moves)] << bits * letter
    return leaving, arriving, [2**bits - 1 << bits * letter for letter in letters]

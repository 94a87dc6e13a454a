"""The compiled loops that play races.

Goals are a tree of counters. Each emitted atom counts down its leaves, a counter that reaches zero counts
down its parent, and the first counters are the players. `wins` has a slot for each, then tie, then none.

`moves[state + card]` holds the next state in its low 32 bits. Above them is the number of what the card
emits, or 0 for nothing. Emission e counts down `leaves[starts[e] : starts[e + 1]]`.
"""

from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.support.compiling import kernel

GOING_ON = -1


@kernel
def _emit(first: int, stop: int, leaves: Array, parents: Array, needs: Array, players: int) -> int:
    """Count down, and give the slot of the outcome if the race is decided."""
    outcome = GOING_ON
    for leaf in range(first, stop):
        node = leaves[leaf]
        needs[node] -= 1
        while needs[node] == 0 and node >= players:
            node = parents[node]
            needs[node] -= 1
        if needs[node] == 0:
            outcome = node if outcome == GOING_ON else players
    return outcome


@kernel
def _below(words: Array, used: int, n: int) -> Any:
    """A uniform number below n from one random word, or -1 for the few words that would bias it (Lemire)."""
    bits = np.iinfo(words.dtype).bits
    product = np.int64(words[np.uint64(used)]) * n
    low = product & ((1 << bits) - 1)
    # The first test is there to spare nearly every word the division.
    return -1 if low < n and low < (1 << bits) % n else product >> bits


# These two run until a card emits. They are apart so that each loop is lean, and their indices are unsigned,
# which spares a test for -1.


@kernel
def _draw(words: Array, used: int, stop: int, deck: Array, drawn: int, moves: Array, state: int) -> Any:
    while used < stop and not state >> 32:
        pick, used = _below(words, used, len(deck) - drawn), used + 1
        if pick >= 0:
            top, there = np.uint64(drawn), np.uint64(drawn + pick)
            card = deck[there]
            deck[there], deck[top] = deck[top], card
            state, drawn = moves[np.uint64(state + card)], drawn + 1
    return used, drawn, state


@kernel
def _draw_with_replacement(
    words: Array, used: int, stop: int, deck: Array, drawn: int, moves: Array, state: int
) -> Any:
    while used < stop and not state >> 32:
        pick, used = _below(words, used, len(deck)), used + 1
        if pick >= 0:
            state, drawn = moves[np.uint64(state + deck[np.uint64(pick)])], drawn + 1
    return used, drawn, state


@kernel
def deal(
    words: Array,
    deck: Array,
    limit: int,
    replace: bool,
    moves: Array,
    goals: Any,
    needs: Array,
    place: Array,
    wins: Array,
) -> None:
    """Draw and score a card for each random word. `place` holds the deals to go, and the one in hand."""
    to_go, drawn, state = place[0], place[1], place[2]
    starts, leaves, parents, start = goals
    players, used, touched = len(wins) - 2, 0, True
    while to_go and used < len(words):
        stop = min(len(words), used + limit - drawn) if limit > 0 else len(words)
        if replace:
            used, drawn, state = _draw_with_replacement(words, used, stop, deck, drawn, moves, state)
        else:
            used, drawn, state = _draw(words, used, stop, deck, drawn, moves, state)
        state, emission = state & 0xFFFFFFFF, state >> 32
        outcome = GOING_ON
        if emission:
            outcome = _emit(starts[emission], starts[emission + 1], leaves, parents, needs, players)
            touched = True
        if outcome != GOING_ON or drawn == limit:
            wins[players + 1 if outcome == GOING_ON else outcome] += 1
            if touched:  # a deal that emits nothing leaves the counters as they were
                for node in range(len(needs)):
                    needs[node] = start[node]
            to_go, drawn, state, touched = to_go - 1, 0, 0, False
    place[0], place[1], place[2] = to_go, drawn, state


@kernel
def score(cards: Array, bounds: Array, limit: int, moves: Array, goals: Any, wins: Array) -> bool:
    """Score the orders `cards[bounds[i] : bounds[i + 1]]`. False if one stops before the race does."""
    starts, leaves, parents, start = goals
    players, needs = len(wins) - 2, start.copy()
    for i in range(len(bounds) - 1):
        state, drawn, outcome = 0, 0, GOING_ON
        for node in range(len(needs)):
            needs[node] = start[node]
        while outcome == GOING_ON and drawn != limit:
            if bounds[i] + drawn == bounds[i + 1]:
                return False
            move = moves[state + cards[bounds[i] + drawn]]
            state, emission = move & 0xFFFFFFFF, move >> 32
            drawn += 1
            if emission:
                outcome = _emit(starts[emission], starts[emission + 1], leaves, parents, needs, players)
        wins[players + 1 if outcome == GOING_ON else outcome] += 1
    return True

"""Many draws with replacement, with tallies. Each move's weight is then a polynomial in the tallies."""

from collections import Counter, defaultdict
from math import prod

from cardprob.engines.counting.packing import Packing
from cardprob.engines.endings import check_total
from cardprob.engines.walk.orders import NAME, Arrived, in_units
from cardprob.engines.walk.states import GameSpace
from cardprob.maths.rationals import simplest
from cardprob.problems.moves import PLAYING
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .long_runs import in_play_after
from .states import successors_of

FEW_DRAWS = 200
MOST_STATES, DRAWS_A_STATE = 60, 20


def long_tallied_run(space: GameSpace, draws: int, job: Job) -> list[Arrived] | None:
    """None if the walk is better, as it is if play can end early: each length then has its own tallies."""
    if draws <= FEW_DRAWS or not space.game.tallies or not space.is_chain:
        return None
    try:
        states = list(successors_of(space, min(MOST_STATES, draws / DRAWS_A_STATE)))
    except TooLarge:
        return None
    if any(space.kind[state] != PLAYING for state in states):
        return None
    units, gains = in_units(list(space.gains))
    least = tuple(map(min, zip(*gains, strict=True)))
    sizes = tuple(
        draws * (max(column) - low) + 1 for column, low in zip(zip(*gains, strict=True), least, strict=True)
    )
    packing = Packing((0,) * len(sizes), sizes, tuple(prod(sizes[:i]) for i in range(len(sizes))))
    if prod(sizes) > 100 * draws:  # the polynomials would be mostly zeros, or too long
        return None
    job.afford(
        2 * len(states) * prod(sizes) * draws * sum(space.counts).bit_length(), "Holding the answer's digits"
    )
    powers = [packing.index(gain) - packing.index(least) for gain in gains]
    floor = [first + draws * low for first, low in zip(gains[space.start[1]], least, strict=True)]
    arrived = []
    for end, weights in _weights_by_end(space, states, powers, draws).items():
        for power, weight in enumerate(weights):
            job.check_time()
            if weight:
                counts = zip(floor, packing.tallies(power), units, strict=True)
                arrived.append(
                    Arrived(end, draws, tuple([simplest((a + n) * unit) for a, n, unit in counts]), weight)
                )
    check_total((each.weight for each in arrived), sum(space.counts) ** draws, NAME)
    return arrived


def _weights_by_end(
    space: GameSpace, states: list[int], powers: list[int], draws: int
) -> dict[int, list[int]]:
    from flint import fmpz_poly

    from cardprob.maths.powers import weights_after

    number, moves = {state: i for i, state in enumerate(states)}, []
    for state in states:
        cards: Counter[tuple[int, int]] = Counter()
        for (target, gain, _), count in zip(space.arcs_from(state), space.counts, strict=True):
            cards[number[target], powers[gain]] += count
        moves.append([(target, fmpz_poly([n]).left_shift(power)) for (target, power), n in cards.items()])
    finishing = defaultdict(list)
    for i in in_play_after([[target for target, _ in leaving] for leaving in moves], draws):
        finishing[space.finish(states[i])].append(i)
    totals = weights_after(moves, draws, list(finishing.values()))
    return {end: list(map(int, total.coeffs())) for end, total in zip(finishing, totals, strict=True)}

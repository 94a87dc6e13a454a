"""Drawing with replacement: the cards left never change, so play is a chain on the game's states alone."""

from collections import Counter, defaultdict
from math import inf

from cardprob.display.numbers import printed
from cardprob.engines.endings import check_total
from cardprob.maths.chain import Chain
from cardprob.maths.rationals import raised
from cardprob.maths.search import crawl, has_cycle, leading_to
from cardprob.problems.moves import CHOOSING, PLAYING
from cardprob.problems.problem import NONE
from cardprob.results.arrival import Arrival
from cardprob.results.details import LENGTH, Detail, Share
from cardprob.results.distribution import Distribution
from cardprob.results.unlisted import Unlisted
from cardprob.support.deadline import check_time
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .orders import NAME
from .states import GameSpace

Successors = dict[int, Counter[int]]  # for each state, the cards (or options) that lead to each other
FEW_DRAWS = 400  # up to this the walk is quick, and lists every length
MOST_STATES = 1500


def successors_of(space: GameSpace, job: Job, most: float = inf) -> Successors:
    """Every state that can arise, from the start on. `TooLarge` if there are more than `most`."""
    successors: Successors = {}

    def expand(state: int) -> Counter[int]:
        # Each state's exact visits can have about as many digits as there are states.
        found = len(space.states)
        job.afford(found**2, f"Play without end, through {found:,} states and still more,")
        targets = successors[state] = Counter()
        if space.kind[state] == CHOOSING:
            targets.update(target for target, _, _ in space.options(state))
        elif space.kind[state] == PLAYING:
            for (target, _, _), count in zip(space.arcs_from(state), space.counts, strict=True):
                targets[target] += count
        return targets

    crawl([space.start[0]], expand, most)
    return successors


def chain_of(successors: Successors, start: int, space: GameSpace) -> tuple[Chain, list[int]]:
    """The chain from `start`, and the game's state behind each of its own."""
    states = list(crawl([start], successors.__getitem__))
    number = {state: i for i, state in enumerate(states)}
    moves = (
        tuple((number[target], cards) for target, cards in successors[state].items()) for state in states
    )
    return Chain(tuple(moves), sum(space.counts)), states


def endless(chain: Chain, states: list[int], space: GameSpace) -> list[Share]:
    """Each end's chance of ever coming, where its state holds its tallies."""
    shares = []
    for end in chain.ends:
        outcome, values = space.ending(states[end])
        tallies = zip(space.game.tallies, values, strict=True)
        certain = {name: Distribution({value: 1}, name=printed(name)) for name, value in tallies}
        shares.append(Share(outcome, chain.moment(end, 0), Detail(length_of(chain, end, None), certain)))
    return with_never_ending(shares, chain)


def with_never_ending(shares: list[Share], chain: Chain) -> list[Share]:
    """The shares of the ends, and what is left over if some play never ends."""
    can_end = leading_to(chain.ends, {state: dict(moves) for state, moves in enumerate(chain.moves)})
    if len(can_end) < len(chain.moves):
        shares = [*shares, Share(NONE, 1 - sum(share.weight for share in shares), Detail())]
    check_total((share.weight for share in shares), 1, NAME)
    return shares


def length_of(chain: Chain, end: int, limit: int | None) -> Distribution:
    return Distribution(Unlisted([(1, Arrival(chain, end, limit))]), name=LENGTH)


def long_run(space: GameSpace, draws: int, job: Job) -> list[Share] | None:
    """The outcomes after many draws, in time that follows the answer's size. None if the walk is better."""
    if draws <= FEW_DRAWS or space.game.tallies or not space.is_chain:
        return None
    try:
        successors = successors_of(space, job, min(MOST_STATES, draws // 4))
    except TooLarge:
        return None
    if space.has_choices or not has_cycle(successors):
        return None
    chain, states = chain_of(successors, space.start[0], space)
    job.afford(draws * chain.cards.bit_length() * (len(states) + 2) * 2, "Holding the answer's digits")
    shares = [
        Share(space.ending(states[end])[0], weight, Detail(length_of(chain, end, draws)))
        for end, weight in zip(chain.ends, chain.weight_by(draws, chain.ends), strict=True)
    ]
    finishing = defaultdict(list)
    for i in in_play_after([[target for target, _ in moves] for moves in chain.moves], draws):
        finishing[space.ending(space.finish(states[i]))[0]].append(i)
    sequences = raised(chain.cards, draws)
    if len(finishing) == 1:
        weights = [sequences - sum(share.weight for share in shares)]
    else:
        weights = chain.weight_at(draws, finishing.values())
    last = Detail(Distribution({draws: 1}, name=LENGTH))
    shares += [Share(outcome, weight, last) for outcome, weight in zip(finishing, weights, strict=True)]
    check_total((share.weight for share in shares), sequences, NAME)
    return shares


def in_play_after(successors: list[list[int]], draws: int) -> list[int]:
    """The states in which the draws can run out. The set of states reached after n draws soon repeats."""
    first_at: dict[frozenset[int], int] = {}
    states = frozenset([0])
    while states not in first_at and len(first_at) < draws:
        check_time()
        first_at[states] = len(first_at)
        states = frozenset(target for state in states for target in successors[state])
    if len(first_at) < draws:
        cycle = list(first_at)[first_at[states] :]
        states = cycle[(draws - first_at[states]) % len(cycle)]
    return sorted(state for state in states if successors[state])

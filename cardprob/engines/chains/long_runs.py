"""Many draws with replacement, by the recurrence of a game's chain."""

from collections import defaultdict

from cardprob.engines.endings import check_total
from cardprob.engines.walk.orders import NAME
from cardprob.engines.walk.states import GameSpace
from cardprob.maths.rationals import raised
from cardprob.maths.search import has_cycle
from cardprob.results.details import LENGTH, Detail, Share
from cardprob.results.distribution import Distribution
from cardprob.support.deadline import check_time
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .games import length_of
from .states import chain_of, successors_of

FEW_DRAWS = 400  # up to this the walk is quick, and lists every length
MOST_STATES = 1500


def long_run(space: GameSpace, draws: int, job: Job) -> list[Share] | None:
    """The outcomes after many draws, in time that follows the answer's size. None if the walk is better."""
    if draws <= FEW_DRAWS or space.game.tallies or not space.is_chain:
        return None
    try:
        successors = successors_of(space, min(MOST_STATES, draws // 4))
    except TooLarge:
        return None
    if space.has_choices or not has_cycle(successors):
        return None
    chain, states = chain_of(space, successors).by_cards(sum(space.counts)), list(successors)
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

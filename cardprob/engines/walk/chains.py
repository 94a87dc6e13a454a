"""Drawing with replacement: the cards left never change, so play is a chain on the game's states alone."""

from collections import Counter, defaultdict

from cardprob.display.numbers import printed
from cardprob.maths.chain import Chain
from cardprob.maths.lookups import Numbering
from cardprob.maths.search import has_cycle
from cardprob.problems.problem import NONE
from cardprob.results.arrival import Arrival
from cardprob.results.distribution import Distribution
from cardprob.results.result import Detail, Share
from cardprob.results.waiting import LENGTH, Waiting
from cardprob.support.errors import TooLarge
from cardprob.support.job import Job

from .rules import CHOOSING, ENDED, Rules

Successors = dict[int, Counter[int]]  # for each state, the cards (or options) that lead to each other
FEW_DRAWS = 400  # up to this the walk is quick, and lists every length
MOST_STATES = 1500


def successors_of(rules: Rules, job: Job, most: int | None = None) -> Successors:
    """Every state that can arise, from the start on. `TooLarge` if there are more than `most`."""
    successors: Successors = {}
    found, seen = [rules.start[0]], {rules.start[0]}
    for state in found:
        successors[state] = Counter()
        if rules.kind[state] == CHOOSING:
            successors[state].update(move[0] for move in rules.options(state))
        elif rules.kind[state] != ENDED:
            for target, count in zip(rules.targets(state), rules.counts, strict=True):
                successors[state][target] += count
        found += [target for target in successors[state] if target not in seen]
        seen.update(successors[state])
        if most is not None and len(found) > most:
            raise TooLarge(f"The game has more than {most:,} states.")
        # Each state's exact visits can have about as many digits as there are states.
        job.afford(len(found) ** 2, f"Play without end, through {len(found):,} states and still more,")
    return successors


def chain_of(successors: Successors, start: int, rules: Rules) -> tuple[Chain, list[int]]:
    """The chain from `start`, and the game's state behind each of its own."""
    numbers: Numbering[int] = Numbering({start: 0})
    states, moves = [start], []
    for state in states:
        states += [target for target in successors[state] if target not in numbers]
        moves.append(tuple((numbers[target], cards) for target, cards in successors[state].items()))
    return Chain(tuple(moves), sum(rules.counts)), states


def endless(chain: Chain, states: list[int], rules: Rules, tallies: tuple) -> list[Share]:
    """Each end's chance of ever coming. What is left over is play that never ends."""
    parts = []
    for end in chain.ends:
        outcome, values = rules.ending(states[end], ())
        known = {
            name: Distribution({n: 1}, name=printed(name)) for name, n in zip(tallies, values, strict=True)
        }
        parts.append(
            Share(outcome, chain.moment(end, 0), Detail(Waiting([(1, Arrival(chain, end, None))]), known))
        )
    return [*parts, Share(NONE, 1 - sum(part.weight for part in parts), Detail())]


def long_run(rules: Rules, draws: int, job: Job) -> list[Share] | None:
    """The outcomes after many draws, in time that follows the answer's size. None if the walk is better."""
    if draws <= FEW_DRAWS or rules.game.tallies or not rules.even:
        return None
    try:
        successors = successors_of(rules, job, min(MOST_STATES, draws // 4))
    except TooLarge:
        return None
    if rules.has_choices or not has_cycle(successors):
        return None
    chain, states = chain_of(successors, rules.start[0], rules)
    job.afford(draws * chain.cards.bit_length() * (len(states) + 2) * 2, "Holding the answer's digits")
    parts = [
        Share(rules.ending(states[end], ())[0], weight, Detail(Waiting([(1, Arrival(chain, end, draws))])))
        for end, weight in zip(chain.ends, chain.weight_by(draws, chain.ends), strict=True)
    ]
    finishing = defaultdict(list)
    for i in _in_play_after(chain, draws):
        finishing[rules.ending(rules.finish(states[i]), ())[0]].append(i)
    if len(finishing) == 1:
        weights = [chain.cards**draws - sum(part.weight for part in parts)]
    else:
        weights = chain.weight_at(draws, finishing.values())
    last = Detail(Distribution({draws: 1}, name=LENGTH))
    return parts + [Share(outcome, weight, last) for outcome, weight in zip(finishing, weights, strict=True)]


def _in_play_after(chain: Chain, draws: int) -> list[int]:
    """The states in which the draws can run out. The sets of states reached soon repeat."""
    seen: Numbering[frozenset[int]] = Numbering()
    states = frozenset([0])
    while states not in seen and seen[states] < draws:
        states = frozenset(target for state in states for target, _ in chain.moves[state])
    if seen[states] < draws:
        states = list(seen)[seen[states] + (draws - seen[states]) % (len(seen) - seen[states])]
    return sorted(state for state in states if chain.moves[state])

"""Play without end, as a chain. A game's states make one, and so do a trial's situations."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul

from cardprob.engines.walk.space import Space
from cardprob.maths.chain import Chain
from cardprob.maths.lookups import Memo
from cardprob.maths.search import leading_to
from cardprob.maths.tallied import TalliedChain, Total
from cardprob.support.errors import BadValue
from cardprob.support.exactness import Exact

Leaving = Counter[tuple[int, int]]  # the ways to each target, with each gain
Multipliers = tuple[Exact, ...]  # by which the tallies are multiplied, before they are added up


class Endless:
    """Play starts at node 0, and ends at those that it cannot leave."""

    def __init__(self, space: Space, states: Sequence[int], moves: Sequence[Leaving]) -> None:
        """`states` has the space's state at each node."""
        self.states, self.moves, self._gains = states, moves, list(space.gains)
        self._first_gain = self._gains[space.start[1]]
        self.ends = [node for node, leaving in enumerate(moves) if not leaving]
        self.tallied, self._total = Memo(self._tallied), Memo(Total)

    def _tallied(self, factors: Multipliers) -> TalliedChain:
        amounts = [sum(map(mul, factors, gain)) for gain in self._gains]
        return TalliedChain(
            [(target, Fraction(ways, whole), amounts[gain]) for (target, gain), ways in leaving.items()]
            for leaving, whole in zip(self.moves, map(Counter.total, self.moves), strict=True)
        )

    def at_start(self, factors: Multipliers) -> Exact:
        return sum(map(mul, factors, self._first_gain))

    def total(self, end: int, factors: Multipliers, constant: Exact = 0) -> Total:
        """A sum of the tallies, in the plays that come to this end."""
        return self._total(self.tallied(factors), end, constant + self.at_start(factors))

    def by_cards(self, cards: int) -> Chain:
        """If each move is a draw from so many cards."""
        targets = [Counter[int]() for _ in self.moves]
        for own, leaving in zip(targets, self.moves, strict=True):
            for (target, _), ways in leaving.items():
                own[target] += ways
        return Chain(tuple(tuple(own.items()) for own in targets), cards)

    @cached_property
    def stuck(self) -> list[int]:
        """The states from which play can never end."""
        targets = {node: [target for target, _ in leaving] for node, leaving in enumerate(self.moves)}
        can_end = leading_to(self.ends, targets)
        return [state for node, state in enumerate(self.states) if node not in can_end]


def never_ends(how_often: str = "", where: str = "") -> BadValue:
    return BadValue(
        f"The trial never ends{how_often}: it comes to a loop{where} that no cards or numbers can leave."
    )

"""Terms: the choices made on one letter, packed into one integer so that combining two is an addition.

From the lowest bit a term holds its mark, its blocks, its cards, a demand on each group of later letters,
and a count for each kind of fragment left. Cards and demands are biased so that too many set a guard bit.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, partial

from cardprob.maths.lookups import Memo
from cardprob.patterns.automaton import START

from .marks import Marks
from .segments import Segment

Fragment = tuple[int, int]  # the state needed on entry, and the state on exit; START is a finished end
Multiset = tuple[Fragment, ...]  # sorted
TermSum = dict[int, int]  # term: signed ways
Groups = list[tuple[int, dict[int, int]]]  # for each set of letters: its cards, and each state's demand

FINISHED = (START, START)
MARK_BITS = 24
MARK = (1 << MARK_BITS) - 1


class LooseEnds:
    """For one side of fragments: which later letters can tie an end in each state, and with how few cards."""

    def __init__(self, later: list[list[Segment]], counts: list[int], side: int) -> None:
        self.counts = counts
        self._ties: dict[int, list[tuple[int, ...]]] = defaultdict(list)
        for letter, segments in enumerate(later):
            for segment in segments:
                self._ties[segment[side]].append((letter, segment[1 - side], *segment[2:]))
        self.letters = {state: frozenset([tie[0] for tie in ties]) for state, ties in self._ties.items()}
        self.cards = {state: min([tie[2] for tie in ties]) for state, ties in self._ties.items()}

    def __contains__(self, state: int) -> bool:
        return state == START or state in self.letters

    @cached_property
    def alike(self) -> dict[int, int]:
        """For each state, the first that the same later segments can tie, and that can so stand for it."""
        firsts: dict[frozenset[tuple[int, ...]], int] = {}
        loose = sorted(self._ties.keys() - {START})
        return {START: START} | {
            state: firsts.setdefault(frozenset(self._ties[state]), state) for state in loose
        }

    def groups(self, states: set[int]) -> Groups:
        """For each set of letters, its cards, and the demand of each state that only they can tie."""
        states = {self.alike[state] for state in states if state != START and state in self.letters}
        groups = []
        for letters in {self.letters[state] for state in states}:
            cards = sum(self.counts[letter] for letter in letters)
            demands = {state: self.cards[state] for state in states if self.letters[state] <= letters}
            groups.append((cards, demands))
        return groups


class Terms:
    """The layout of terms on one letter. `groups` are those of loose needs, then those of loose exits."""

    def __init__(
        self, cards: int, deck: int, groups: list[Groups], marks: Marks, charge: Callable[[int], None]
    ) -> None:
        self.width = width = deck.bit_length() + 1
        self._field = (1 << width) - 1
        self.cards_at = MARK_BITS + width
        self.demands: list[Counter[int]] = [Counter(), Counter()]
        limits = [cards]
        for side in (0, 1):
            for limit, demand in groups[side]:
                at = self.cards_at + width * len(limits)
                self.demands[side].update({state: n << at for state, n in demand.items()})
                limits.append(limit)
        guard = 1 << (width - 1)
        places = [self.cards_at + width * i for i in range(len(limits))]
        self.guards = sum(guard << at for at in places)
        self.empty = sum((guard - 1 - limit) << at for limit, at in zip(limits, places, strict=True))
        self.fragments_at = self.cards_at + width * len(limits)
        self.kinds: dict[Fragment, int] = {}
        self.charge = charge  # is told how many terms were worked on
        self._steps = Memo(partial(_MarkSteps, marks))

    def option(self, segment: Segment | None, left: Fragment = FINISHED) -> int:
        """What a term gains by placing a segment, or none, and leaving this fragment for later letters."""
        gain = 0
        if segment:
            gain = segment.mark + (segment.cards << self.cards_at)
            if segment.entry == START:
                gain += 1 << MARK_BITS  # one more block
        if left != FINISHED:
            kind = self.kinds.setdefault(left, len(self.kinds))
            gain += 1 << (self.fragments_at + self.width * kind)
            gain += self.demands[0][left[0]] + self.demands[1][left[1]]
        return gain

    def joined(self, terms: Iterable[int], option: int) -> list[int | None]:
        """Each term with the option, or None where that is impossible."""
        steps, gain, guards = self._steps(option & MARK), option & ~MARK, self.guards
        return [
            None if (step := steps[term & MARK]) is None or (new := term + step + gain) & guards else new
            for term in terms
        ]

    def cards(self, term: int) -> int:
        return ((term - self.empty) >> self.cards_at) & self._field

    def label(self, term: int) -> tuple[int, int, int]:
        """The term's mark, blocks and cards."""
        return term & MARK, (term >> MARK_BITS) & self._field, self.cards(term)

    def multiset(self, fragments: int) -> Multiset:
        """The fragments that a term's bits from `fragments_at` up stand for."""
        found: list[Fragment] = []
        for kind in self.kinds:
            if fragments & self._field:
                found += [kind] * (fragments & self._field)
            fragments >>= self.width
        return tuple(sorted(found))


class _MarkSteps(dict[int, int | None]):
    """What to add to each mark to combine it with one other."""

    def __init__(self, marks: Marks, other: int) -> None:
        self.marks, self.other = marks, other

    def __missing__(self, mark: int) -> int | None:
        both = self.marks.combine(mark, self.other)
        self[mark] = None if both is None else both - mark
        return self[mark]

"""The sweep's planner: the edges between multisets of fragments, letter by letter."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import perm

import numpy as np

from cardprob.maths.arrays import Array, wide_enough
from cardprob.maths.lookups import Numbering
from cardprob.patterns.automaton import Automaton
from cardprob.support.job import Job

from .effort import Effort
from .letter import Letter
from .links import links_of, order_of_letters
from .marks import Marks
from .segments import Segment, segments_of
from .term_sums import TermSums, TermTable
from .terms import LooseEnds, Multiset, Terms, TermSum

BATCH = 400  # multisets, at first


@dataclass
class Stage:
    """Edges sorted by source: those out of node s are starts[s] : starts[s + 1]."""

    starts: Array
    target: Array
    ways: Array
    label: Array  # an index into `labels`
    labels: list[tuple[int, int, int]]  # a mark, the blocks begun and the cards used


def plan(automaton: Automaton, draws: int, marks: Marks, job: Job) -> list[Stage]:
    """Two stages for each letter: continue the fragments, then begin new ones."""
    links = links_of(automaton, job)
    order = order_of_letters(links, automaton.counts)
    counts = [automaton.counts[letter] for letter in order]
    usable = [min(count, draws) for count in counts]
    segments = [
        segments_of(links, letter, most, marks, job) for letter, most in zip(order, usable, strict=True)
    ]
    ends = [_loose_ends(segments[done:], usable[done:]) for done in range(1, len(order) + 1)]
    effort = Effort(ends, _states_met(segments, ends), sum(usable), job)
    stages: list[Stage] = []
    multisets: list[Multiset] = [()]
    for done, (needs, exits) in enumerate(ends):
        effort.begin(done, len(multisets))
        fragments = {f for multiset in multisets for f in multiset} | {s[:2] for s in segments[done]}
        groups = [needs.groups({f[0] for f in fragments}), exits.groups({f[1] for f in fragments})]
        terms = Terms(usable[done], sum(usable), groups, marks, effort.charge)
        letter = Letter(segments[done], needs, exits, terms, job)
        continuing, nodes = _stage(_continue(letter, multisets, effort), letter.table, terms.cards_at)
        beginning, left = _stage(
            letter.table.of(_begin(letter, nodes, counts[done])), letter.table, terms.fragments_at
        )
        stages += continuing, beginning
        multisets = [terms.multiset(packed) for packed in left]
    return stages


def _loose_ends(later: list[list[Segment]], cards: list[int]) -> tuple[LooseEnds, LooseEnds]:
    """The needs that a later segment's exit can tie, and the exits that its entry can."""
    return LooseEnds(later, cards, side=1), LooseEnds(later, cards, side=0)


def _states_met(
    segments: list[list[Segment]], ends: list[tuple[LooseEnds, LooseEnds]]
) -> list[list[set[int]]]:
    """The entries and the exits of the segments up to each letter, as they are known after it."""
    met: list[set[int]] = [set(), set()]
    by_letter = []
    for letter, loose in zip(segments, ends, strict=True):
        met = [met[side] | {segment[side] for segment in letter} for side in (0, 1)]
        by_letter.append([{loose[side].alike.get(state, state) for state in met[side]} for side in (0, 1)])
    return by_letter


def _continue(letter: Letter, multisets: list[Multiset], effort: Effort) -> TermSums:
    """A batch at a time, so that a hopeless letter is seen to be so early on."""
    sums, done = [letter.table.of([])], 0
    while done < len(multisets):
        batch = multisets[done : done + max(BATCH, done // 2)]
        sums.append(letter.continued(batch))
        done += len(batch)
        effort.share = done / len(multisets)
    effort.charge(sum(len(part.term) for part in sums), each=20)  # they are only copied
    return TermSums.joined(sums)


def _begin(letter: Letter, nodes: list[int], cards: int) -> Iterator[TermSum]:
    """From each (fragments, cards used) node: choose the cards used, then place the free ones."""
    terms, begun = letter.terms, letter.begun(cards)
    for node in nodes:
        base = node << terms.cards_at
        used = terms.cards(base)
        gain, chosen = base - terms.empty, perm(cards, used)
        term_sum = begun[cards - used]
        # The used cards count towards the guard, but are already tallied.
        tallied = used << terms.cards_at
        yield {t + gain - tallied: n * chosen for t, n in term_sum.items() if not (t + gain) & terms.guards}


def _stage(sums: TermSums, table: TermTable, node_at: int) -> tuple[Stage, list[int]]:
    """Each sum's terms as one source's edges. The bits from `node_at` up name the target."""
    nodes: Numbering[int] = Numbering()
    labels: Numbering[int] = Numbering()
    low, terms = (1 << table.terms.cards_at + table.terms.width) - 1, list(table.numbers)
    used = np.flatnonzero(np.bincount(sums.term))
    target, label = np.zeros((2, len(terms)), np.int32)
    target[used] = [nodes[terms[term] >> node_at] for term in used.tolist()]
    label[used] = [labels[terms[term] & low] for term in used.tolist()]
    ways = wide_enough(
        sums.ways, int(abs(sums.ways).max(initial=0)) * int(np.diff(sums.starts).max(initial=0))
    )
    return Stage(
        sums.starts, target[sums.term], ways, label[sums.term], [*map(table.terms.label, labels)]
    ), list(nodes)

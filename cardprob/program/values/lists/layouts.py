"""From the counts that a cut has kept back to cards, with ghosts for their names and their order."""

import operator
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from cardprob.maths.diagrams.diagram import Condition, Diagram, apply, diagram, either, leaves_of, reduced
from cardprob.maths.diagrams.distinct import numbered_rows
from cardprob.maths.diagrams.shapes import TOP, extended, merged
from cardprob.program.state import needs_order, now
from cardprob.program.values.base import Entry
from cardprob.program.values.operations import matches, total

from .forms import Tally, as_one_row, copies_in
from .ghosts import Alike, labels_in, new_ghost, unblurred

MOST_PART_HANDS = 50_000


def with_ghosts(tally: Tally) -> list[Entry]:
    return [(present, unblurred(value)) for present, value in copies_in(tally)]


def counts_by_name(tally: Tally, site: Any) -> Iterator[tuple[Any, Condition, Any]]:
    """For a dict: each name, whether it is a key, and its count. A ghost says if a count of 0 has a key."""
    by_class = {own: with_ghosts([(count, own)]) for count, own in tally if type(own) is Alike}
    alone = {own: count for count, own in tally}
    for name, alike in now.plan.alike.items():
        count = total(matches(by_class.get(alike, []), name)) if alike else alone.get(name, 0)
        has_key = Diagram(extended(TOP, new_ghost([False, True], site)), [False, True])
        yield name, either(apply(bool, count), has_key), count


def any_order(tally: Tally, site: Any) -> list[Entry]:
    if len(labels_in(value for _, value in tally)) < 2:
        return copies_in(tally)
    size = total(count for count, _ in tally)
    cards = islice(_picked(tally, site), max(leaves_of(size)))
    return [(apply(operator.gt, size, place), card) for place, card in enumerate(cards)]


def _picked(tally: Tally, site: Any) -> Iterator[Any]:
    """Each ghost names the next card. If none like that is left, the first that is left comes."""
    counts = as_one_row(tally)
    shape, left = getattr(counts, "shape", TOP), np.array(leaves_of(counts), np.int32)
    sizes = [len(labels_in([value])) for _, value in tally]
    own_count, first_label = np.repeat(np.arange(len(tally)), sizes), np.cumsum(sizes) - sizes
    labels = labels_in(value for _, value in tally)
    while len(left) <= MOST_PART_HANDS:
        has, shape = left > 0, extended(shape, ghost := new_ghost(labels, site))
        ghost.place()
        fallback = has.argmax(axis=1)[:, None]
        picked = np.where(has[:, own_count], np.arange(len(labels)), first_label[fallback])
        where, which = reduced(shape, picked.ravel())
        yield diagram(where, [labels[label] for label in which.tolist()])
        taken = np.eye(len(tally), dtype=np.int32)[np.where(has, np.arange(len(tally)), fallback)]
        after = np.maximum(left[:, None] - taken, 0).reshape(-1, len(tally))
        groups, firsts = numbered_rows(after)
        shape = merged(shape, groups.reshape(len(left), -1)[:, own_count].ravel(), len(firsts))
        left = after[firsts]
    needs_order(site)

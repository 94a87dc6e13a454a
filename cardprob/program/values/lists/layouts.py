"""From the counts that a cut has kept back to cards, with placeholders for their names and their order."""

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

from .forms import CardCounts, as_one_row, copies_in
from .placeholders import Alike, labels_in, new_placeholder, unblurred

MOST_PART_HANDS = 50_000


def with_placeholders(card_counts: CardCounts) -> list[Entry]:
    return [(present, unblurred(value)) for present, value in copies_in(card_counts)]


def counts_by_name(card_counts: CardCounts, site: Any) -> Iterator[tuple[Any, Condition, Any]]:
    """For a dict: each name, whether it is a key, and its count. A placeholder says if 0 has a key."""
    by_class = {own: with_placeholders([(count, own)]) for count, own in card_counts if type(own) is Alike}
    alone = {own: count for count, own in card_counts}
    for name, alike in now.plan.alike.items():
        count = total(matches(by_class.get(alike, []), name)) if alike else alone.get(name, 0)
        has_key = Diagram(extended(TOP, new_placeholder([False, True], site)), [False, True])
        yield name, either(apply(bool, count), has_key), count


def any_order(card_counts: CardCounts, site: Any) -> list[Entry]:
    if len(labels_in(value for _, value in card_counts)) < 2:
        return copies_in(card_counts)
    size = total(count for count, _ in card_counts)
    cards = islice(_picked(card_counts, site), max(leaves_of(size)))
    return [(apply(operator.gt, size, place), card) for place, card in enumerate(cards)]


def _picked(card_counts: CardCounts, site: Any) -> Iterator[Any]:
    """Each placeholder names the next card. If none like that is left, the first that is left comes."""
    counts = as_one_row(card_counts)
    shape, left = getattr(counts, "shape", TOP), np.array(leaves_of(counts), np.int32)
    sizes = [len(labels_in([value])) for _, value in card_counts]
    own_count, first_label = np.repeat(np.arange(len(card_counts)), sizes), np.cumsum(sizes) - sizes
    labels = labels_in(value for _, value in card_counts)
    while len(left) <= MOST_PART_HANDS:
        has, shape = left > 0, extended(shape, placeholder := new_placeholder(labels, site))
        placeholder.place()
        fallback = has.argmax(axis=1)[:, None]
        picked = np.where(has[:, own_count], np.arange(len(labels)), first_label[fallback])
        where, which = reduced(shape, picked.ravel())
        yield diagram(where, [labels[label] for label in which.tolist()])
        taken = np.eye(len(card_counts), dtype=np.int32)[np.where(has, np.arange(len(card_counts)), fallback)]
        after = np.maximum(left[:, None] - taken, 0).reshape(-1, len(card_counts))
        groups, firsts = numbered_rows(after)
        shape = merged(shape, groups.reshape(len(left), -1)[:, own_count].ravel(), len(firsts))
        left = after[firsts]
    needs_order(site)

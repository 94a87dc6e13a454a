"""Between rows of numbers and real decisions: what a policy is shown, and which cards a decision holds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any

import numpy as np

from cardprob.maths.arrays import Array
from cardprob.problems.decisions import Rememberer, TrialDecision
from cardprob.problems.problem import Policy
from cardprob.program.tracing import CardSlot
from cardprob.support.deadline import check_time

from .phases import Turn
from .playing import Rows
from .tree import Choice, slots_in


def decisions(choice: Choice, rows: Rows, cards: list[Any]) -> Iterator[TrialDecision]:
    """The one that each row is asked to make."""
    options = _filler(choice.options, rows.slots)
    facts = {
        name: [_filler(leaf, rows.slots) for leaf in fact.leaves] for name, fact in choice.knowing.items()
    }
    leaves = {name: rows.leaves(fact).tolist() for name, fact in choice.knowing.items()}
    for row, seen in enumerate(np.fromiter(cards, object)[rows.seen].tolist()):
        yield TrialDecision(
            options(seen), {name: own[leaves[name][row]](seen) for name, own in facts.items()}
        )


def _filler(held: Any, slots: tuple[CardSlot, ...]) -> Callable[[Sequence[Any]], Any]:
    """A function from a row's cards to the value. It is called millions of times."""
    if type(held) is CardSlot:
        return itemgetter(slots.index(held))
    if type(held) not in (tuple, list) or (type(held) is tuple and not any(slots_in(held))):
        return lambda seen: held
    if type(held) is tuple and len(held) > 1 and all(type(part) is CardSlot for part in held):
        return itemgetter(*map(slots.index, held))
    parts, kind = [_filler(part, slots) for part in held], type(held)
    return lambda seen: kind([part(seen) for part in parts])


def asking(policy: Policy, cards: list[Any], turn: Turn, rows: Rows) -> Array:
    """A `Picker` that puts each row to a policy."""
    picks = np.zeros((len(rows), len(turn.after)), bool)
    for row, decision in enumerate(decisions(turn.choice, rows, cards)):
        check_time()
        picks[row, decision.put_to(policy, partial(_memory, rows, row, cards))] = True
    return picks


def _memory(rows: Rows, row: int, cards: list[Any], rememberer: Rememberer) -> int:
    memory, one = 0, rows.take([row])
    for turn, option in rows.taken:
        memory = rememberer.after(memory, next(decisions(turn.choice, one, cards)).told(), option)
    return memory


def matched(held: Any, real: Any, labels: dict[CardSlot, Any]) -> bool:
    """Can the real value be this one? If so, the labels of its slots are added."""
    if type(held) is CardSlot:
        return bool(labels.setdefault(held, real) == real)
    if type(held) not in (tuple, list):
        return bool(held == real)
    is_as_long = isinstance(real, tuple | list) and len(real) == len(held)
    return is_as_long and all(matched(part, own, labels) for part, own in zip(held, real, strict=True))


def row_for(labels: Mapping[CardSlot, Any], cards: list[Any]) -> Rows | None:
    """None unless the deck has those cards."""
    slots, left = tuple(sorted(labels, key=itemgetter(0))), dict(enumerate(cards))
    seen = []
    for slot in slots:
        if (place := next((place for place, card in left.items() if card == labels[slot]), None)) is None:
            return None
        seen.append(place)
        del left[place]
    return Rows(len(cards), slots, np.array([seen], np.int16))

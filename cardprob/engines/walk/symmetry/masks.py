"""Proving a move symmetric, by making it with masks on the labels that notice any look under them."""

import re
from collections.abc import Callable
from typing import Any

from cardprob.cards.counts import Label
from cardprob.outside.surroundings import Surroundings
from cardprob.support.mutation import kinds_within

from .mask_limits import can_pick_from_a_deck, can_see_past_masks
from .renaming import Names, renamed

# Builtins that could spell a label out of something else.
SPELLING = {"str", "chr", "repr", "format", "eval", "open"}


class _Peeked(BaseException):
    """The rule did more with a label than compare it with another. No `except Exception` can hide this."""


class Masks:
    """A rule that never sees under a mask does the same under every naming of the labels."""

    def __init__(self, functions: dict[str, Any], start: Any, labels: list[Label]) -> None:
        self.labels = dict.fromkeys(labels)
        self.in_use = False  # a mask that a function has kept, in a cache say, must do no harm later
        self.hashed = False
        self._knows_labels = _can_name(Surroundings(functions), labels)
        self._proves_nothing = can_see_past_masks(Surroundings({**functions, "start": start}), labels)

    def answer(self, function: Callable[..., Any], *arguments: Any) -> tuple[Any, Names] | None:
        """What the function gives for masked arguments, and the label under each mask. None if it peeks."""
        if self._proves_nothing:
            return None
        masks = _Fitting(self)
        masked = renamed(arguments, masks)
        # A look-up among a few labels, or among hands, may find nothing to compare and so go unnoticed.
        looked_up = self._knows_labels and frozenset in kinds_within(masked) and masks.made
        self.hashed, self.in_use = False, True
        try:
            answer = function(*masked)
        except (_Peeked, Exception):
            return None
        finally:
            self.in_use = False
        if looked_up or (self._knows_labels and self.hashed):
            return None
        return answer, {mask: label for label, mask in masks.made.items()}


class _Fitting(dict[Label, Any]):
    """The renaming that puts a mask on each label."""

    def __init__(self, masks: Masks) -> None:
        super().__init__(masks.labels)
        self.masks = masks
        self.made: dict[Label, _Mask] = {}

    def __getitem__(self, label: Label) -> "_Mask":
        if label not in self.made:
            self.made[label] = _Mask(self.masks, hash(label))
        return self.made[label]


class _Mask:
    """It hashes as its label does, so that looking it up among all the real labels leads to a comparison."""

    __slots__ = ("_hash", "_masks")

    def __init__(self, masks: Masks, hashed_as: int) -> None:
        self._masks, self._hash = masks, hashed_as

    def __eq__(self, other: object) -> bool:
        if type(other) is _Mask or not self._masks.in_use:
            return self is other
        if type(other) in (int, bool, float, type(None)) or (
            type(other) is str and other not in self._masks.labels
        ):
            return False  # as it is for every label
        raise _Peeked

    def __hash__(self) -> int:
        self._masks.hashed = True
        return self._hash

    def __bool__(self) -> bool:
        if not all(self._masks.labels):
            raise _Peeked
        return True

    def _peek(self, *_: Any) -> Any:
        if self._masks.in_use:
            raise _Peeked
        return "a card"

    # Any other use of a mask raises a TypeError or an AttributeError.
    __repr__ = __format__ = __lt__ = __le__ = __gt__ = __ge__ = __int__ = __float__ = __getitem__ = _peek

    def __getattr__(self, name: str) -> Any:
        raise _Peeked if self._masks.in_use else AttributeError(name)

    @property  # type: ignore[misc]
    def __class__(self) -> type:  # which isinstance asks for
        self._peek()
        return _Mask


def _can_name(surroundings: Surroundings, labels: list[Label]) -> bool:
    """Could the rule single out some labels?"""
    if can_pick_from_a_deck(surroundings):
        return True
    if not all(isinstance(label, str) for label in labels) or SPELLING & surroundings.mentioned:
        return True
    known = set(labels)
    return any(
        text in known or known.issuperset(text or [None]) or not known.isdisjoint(re.split(r"[\s,]+", text))
        for text in surroundings.mentioned
    )

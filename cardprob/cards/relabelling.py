"""Reading `by=`, which gives each label of a deck a new one."""

from collections.abc import Callable, Mapping
from copy import copy
from operator import attrgetter
from typing import Any

from cardprob.support.errors import BadValue
from cardprob.support.inputs import function, one_of

from .card import Card, read_card, read_rank
from .counts import Label
from .spelling import LabelledCards

By = str | Callable[[Label], Label] | Mapping[Any, Label]


def relabelling(key: By, deck: LabelledCards) -> Callable[[Label], Label]:
    """The function that `by=` names."""
    if isinstance(key, Mapping):
        return _by_dict(key, deck).__getitem__
    if not isinstance(key, str):
        return function("by", key)
    one_of("property of a card", key, ["rank", "suit", "colour"])

    def rename(label: Label) -> Label:
        card = label if isinstance(label, Card) else read_card(label)
        if card is None:
            raise BadValue(f"The label {label!r} is not a playing card, so it has no {key}. Give a function.")
        return attrgetter(key)(card)

    return rename


def _by_dict(key: Mapping[Any, Label], deck: LabelledCards) -> dict[Label, Label]:
    """A name that the deck lacks is passed over, so that one dict can serve for a short deck too.

    But with a default, nothing else would show a misspelling, so then only a rank or a card may be lacking.
    """
    named: dict[Label, Any] = {}
    for name in key:
        labels = deck.spelling.named(name)
        if not labels and hasattr(key, "__missing__") and not (read_card(name) or read_rank(str(name))):
            raise BadValue(
                f"by has {name!r}, which names no card of this deck. If that is meant, give a function."
            )
        for label in labels:
            if key[named.setdefault(label, name)] != key[name]:
                raise BadValue(
                    f"by has both {named[label]!r} and {name!r} for {label!r}. Give a function instead."
                )
    missing = [label for label in deck.labels if label not in named]
    if missing and not hasattr(key, "__missing__"):
        raise BadValue(f"by has no entry for {missing[0]!r}. Add one, or give a defaultdict or a function.")
    defaults = copy(key)  # which a look-up may add to
    return {label: key[named[label]] if label in named else defaults[label] for label in deck.labels}

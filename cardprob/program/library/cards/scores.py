"""A call of a score. Unless the trial is being traced, it is an ordinary function of the sorted cards."""

from typing import Any, NoReturn

from cardprob.cards.poker import poker_strength
from cardprob.maths.diagrams.diagram import apply, if_else, leaves_of
from cardprob.problems.score import SEVERAL, Score, cards_in, in_order, score
from cardprob.program.cells import LastingCell
from cardprob.program.library.models import Declined, model_of
from cardprob.program.state import now, refuse
from cardprob.program.values.base import is_plain, kind_of, native
from cardprob.program.values.operations import call, collapsed, in_any_order

POKER = Score(poker_strength, batched=True)


@model_of(score)
def score_(*arguments: Any, **keywords: Any) -> NoReturn:
    refuse("a score that is marked inside the trial (mark it once, outside)")


@model_of(poker_strength)
def poker_strength_(*hands: Any) -> Any:
    if not now.plan.trace or is_plain(hands):
        raise Declined
    return scored(POKER, list(hands))


def scored(score: Score, hands: list[Any]) -> Any:
    if LastingCell in now.memo and (score.batched or now.plan.trace):  # which the real function would not see
        refuse("a score, after a change to something that outlives the play")
    if now.plan.trace:
        return now.plan.trace.scored(score, hands)
    whole: Any = ()
    for part in (part for hand in hands for part in _parts(hand)):
        whole = apply(lambda so_far, more: in_order(so_far + more), whole, part)
    return native(score.of, whole) if score.batched else call(score.function, [whole])


def _parts(hand: Any) -> list[Any]:
    """Each is a tuple of cards. A card at a time keeps the diagrams narrow."""
    is_a_row = not is_plain(hand) and all(issubclass(kind_of(leaf), SEVERAL) for leaf in leaves_of(hand))
    if not is_a_row:
        return [apply(lambda leaf: tuple(cards_in(leaf)), _plain(hand))]
    return [
        if_else(present, apply(lambda leaf: (leaf,), _plain(card)), ())
        for present, card in in_any_order(hand)
    ]


def _plain(card: Any) -> Any:
    return card if is_plain(card := collapsed(card)) else refuse("a score of cards that are objects")

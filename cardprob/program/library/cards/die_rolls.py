"""A distribution's `draw`, as one weighted die."""

from cardprob.cards.die import UNLISTED, Die
from cardprob.program.library.models import model_of
from cardprob.program.state import now, refuse
from cardprob.program.values.base import is_plain
from cardprob.program.values.dice import check_options, chosen, pick, shown
from cardprob.program.values.operations import attribute, call
from cardprob.support.errors import TooLarge


def drawn_from(die: Die, is_original: bool) -> object:
    """Unless it `is_original`, it may be a copy, and so may any objects among its outcomes."""
    try:
        outcomes, weights = die.faces
    except TooLarge:
        refuse(UNLISTED)
    check_options(len(outcomes))
    if not is_plain(outcomes):
        if not is_original:
            refuse("a draw from a distribution that it has made, and whose outcomes are objects")
        outcomes = tuple(now.host.adopt(outcome, "an outcome of a distribution") for outcome in outcomes)
    return shown(chosen(pick(weights), outcomes))


model_of(Die.draw)(lambda die: call(attribute(die, "draw"), []))

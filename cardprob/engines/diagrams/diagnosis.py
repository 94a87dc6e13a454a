"""Why a trial was too large for diagrams: the line, the value that grew, and what to try."""

import ast
from typing import Any

from cardprob.maths.diagrams.diagram import Diagram
from cardprob.maths.diagrams.shapes import TooManyValues, TooWide
from cardprob.program.state import now
from cardprob.support.errors import OverBudget

from .weighing import TooManyHands

MANY_LABELS = 16
LONGEST_QUOTE = 70
SIMULATE = "cardprob.simulate"


def diagnosed(error: OverBudget, outcome: Any) -> OverBudget:
    """`outcome` is its diagram, if the run had ended and only the count was left."""
    subject = _outcome(outcome) if type(outcome) is Diagram else _value()
    if isinstance(error, TooManyValues | TooWide | TooManyHands):
        found = OverBudget(f"{subject} {error}.")
    else:
        found = type(error)(f"{error} {subject} was still being worked out.")
    found.advice = advice(isinstance(error, TooManyValues), outcome)
    return found


def where_it_stands(outcome: Any) -> str:
    subject = _outcome(outcome) if type(outcome) is Diagram else _value()
    return f"{subject} was still being worked out. Try {advice(False, outcome)}, or a smaller game."


def _value() -> str:
    if now.culprit is None:
        return f"The outcome, {_returned()},"
    node, statement, function = now.culprit
    if (source := _as_written(statement)) is not statement:  # its parts are no longer the user's words
        node = statement = source
    within = "" if node is statement or _quoted(node) == _quoted(statement) else f", in {_quoted(statement)},"
    return f"At line {node.lineno}, in {function}, {_quoted(node)}{within}"


def _as_written(statement: Any) -> Any:
    whole = getattr(statement, "whole", statement)
    return getattr(whole, "source", whole)


def _returned() -> str:
    if now.returned is None:
        return "as the trial gives it"
    statement, function = now.returned
    return f"from {_quoted(_as_written(statement))} at line {statement.lineno}, in {function}"


def _outcome(outcome: Diagram) -> str:
    cards = sum(layer.variable.urn is not None for layer in outcome.shape.layers())
    draws = cards or len(outcome.shape.layers())
    return f"The outcome, {_returned()}, depends on {draws:,} draws, and its count"


def _quoted(node: ast.AST) -> str:
    text = ast.unparse(node).splitlines()[0].removesuffix(":")
    return f"`{text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 3] + '...'}`"


def advice(has_many_values: bool, outcome: Any) -> str:
    urns = {shown.value.shape.variable.urn for shown in now.shown if type(shown.value) is Diagram} - {None}
    labels = max((len(urn.faces) for urn in urns if urn), default=0)
    if has_many_values:
        change = "keeping only what is needed of it (a total, a count or a category)"
    elif type(outcome) is Diagram:
        change = "a question about fewer of the cards, or about fewer kinds of card"
    else:
        change = (
            "fewer cards in a hand, or fewer turns"
            if urns
            else "fewer random calls, or fewer values for each"
        )
    fewer = f"shuffling only what matters of the {labels} different cards (deck.by)"
    return ", ".join([*now.hints, change, *([fewer] if labels > MANY_LABELS else []), SIMULATE])

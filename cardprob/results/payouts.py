"""Tables of what each outcome pays: `payouts`, and the par sheet."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from math import isqrt, lcm
from numbers import Number
from typing import Any, NamedTuple

from cardprob.display.numbers import printed
from cardprob.display.table import Table
from cardprob.maths.rationals import ratio
from cardprob.problems.problem import Outcome
from cardprob.support.errors import BadType, BadValue
from cardprob.support.exactness import Exact, exact, exact_numbers
from cardprob.support.inputs import whole

from .laws.arithmetic import is_endless
from .laws.law import Law

Pays = Mapping[Outcome, Any] | Callable[[Outcome], Any] | None
OTHERS = "all others"


class PayLine(NamedTuple):
    outcome: Outcome
    pays: Exact
    chance: Fraction

    @property
    def share(self) -> Fraction:
        return self.pays * self.chance


def payouts(law: Law, pays: Pays, name: str, title: str) -> Table:
    if isinstance(pays, Mapping):
        listed = {line.outcome: line.pays for line in _listed(law, pays)}
        return payouts(law, lambda outcome: listed.get(outcome, 0), name, title)
    lines = _every_line(law, pays)
    mean, variance = _mean_and_variance(lines)
    kinds = {"pays": "plain", "probability": "probability", "share of return": "number"}
    below = [("mean", None, None, mean), ("standard deviation", None, None, square_root(variance))]
    table = Table([name, *kinds], [(*line, line.share) for line in lines], title, kinds, below)
    return table if pays is not None else table.select(name, "probability", "share of return")


def par_sheet(law: Law, pays: Pays, otherwise: Any, out_of: Any, name: str, title: str) -> Table:
    if isinstance(pays, Mapping):
        lines = _listed(law, pays)
        lines += _unlisted(law, lines, otherwise)
    elif otherwise is None:
        lines = sorted(_every_line(law, pays), key=lambda line: -line.pays)
    else:
        raise BadValue(
            "otherwise is for the outcomes that a dict of pays leaves out, so give pays as a dict."
        )
    deals = None if out_of is None else _deals(lines, out_of)
    mean, variance = _mean_and_variance(lines)
    hit = sum((line.chance for line in lines if line.pays > 0), Fraction(0))
    rows = [
        (line.outcome, line.pays, int(line.chance * (deals or 0)), line.chance, line.chance, line.share)
        for line in lines
    ]
    below = [
        ("total", None, deals, Fraction(1), None, mean),
        ("hit frequency", None, None, hit, hit, None),
        ("house edge", None, None, None, None, -mean),
        ("variance", None, None, None, None, variance),
        ("standard deviation", None, None, None, None, square_root(variance)),
    ]
    kinds = {"pays": "plain", "combinations": "number", "probability": "probability"}
    kinds |= {"1 in N": "one-in", "share of return": "share"}
    spreads = {"variance": "number", "standard deviation": "number"}
    table = Table([name, *kinds], rows, title, kinds | spreads, below)
    return table if deals else table.select(*(own for own in table.columns if own != "combinations"))


def _every_line(law: Law, pays: Any) -> list[PayLine]:
    if pays is None and not all(isinstance(outcome, Number) for outcome in law):
        raise BadType("These outcomes are not numbers, so say what each pays, as {outcome: amount}.")
    if not (pays is None or callable(pays)):
        raise BadType(f"pays must be a dict by outcome, or a function, not {pays!r}.")
    amounts = exact_numbers("A payout", law if pays is None else map(pays, law))
    return [PayLine(outcome, amount, law[outcome]) for outcome, amount in zip(law, amounts, strict=True)]


def _listed(law: Law, pays: Mapping[Outcome, Any]) -> list[PayLine]:
    chances = [law[outcome] for outcome in pays]  # which refuses a misspelt one
    lines = list(map(PayLine, map(law.own, pays), exact_numbers("A payout", pays.values()), chances))
    if len({line.outcome for line in lines}) < len(lines):
        raise BadValue("pays lists one outcome twice, spelt in two ways.")
    return lines


def _unlisted(law: Law, lines: list[PayLine], otherwise: Any) -> list[PayLine]:
    """One line for them all, if there are any."""
    amount = None if otherwise is None else exact("otherwise", otherwise)
    if not (chance := Fraction(1) - sum(line.chance for line in lines)):
        return []
    listed = {line.outcome for line in lines}
    others = [] if is_endless(law) else [outcome for outcome in law if outcome not in listed]
    if amount is None:
        named = ", ".join([*map(printed, others[:5]), *["others"] * (len(others) > 5)]) or "every outcome"
        raise BadValue(f"pays does not list {named}. Add what is missing, or give otherwise=-1 for a loss.")
    return [PayLine(others[0] if len(others) == 1 else OTHERS, amount, chance)]


def _deals(lines: list[PayLine], out_of: Any) -> int:
    deals, least = whole("out_of", out_of, 1), lcm(*(line.chance.denominator for line in lines))
    if deals % least:
        raise BadValue(
            f"Out of {deals:,}, the combinations are not whole. out_of must be a multiple of {least:,}."
        )
    return deals


def _mean_and_variance(lines: list[PayLine]) -> tuple[Fraction, Fraction]:
    mean = sum((line.share for line in lines), Fraction(0))
    return mean, sum(line.pays * line.share for line in lines) - mean**2


def square_root(variance: Fraction) -> float:
    top, bottom = variance.as_integer_ratio()
    return float(ratio(isqrt(top * bottom << 200), bottom << 100))  # the variance itself may not fit a float

"""Testing counts against an exact distribution."""

from collections.abc import Mapping
from fractions import Fraction
from numbers import Number
from typing import Any

from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution
from cardprob.support.errors import BadType, BadValue, nearest, unknown
from cardprob.support.exactness import approximate
from cardprob.support.inputs import trials_of

from . import power
from .report import OutcomeTest, Report

MOST_REMARKS = 10  # since finding the nearest spelling looks at every outcome


def verify(
    exact_values: Distribution,
    counts: Mapping[Outcome, int],
    trials: int | None,
    alpha: float,
    tolerance: float,
    relative: Mapping[Outcome, float] | None,
) -> Report:
    """Each of m outcomes gets exact binomial tails at alpha / 2m, so false alarms total at most alpha."""
    counts = exact_values.own_counts(counts)
    chances = {o: p for o, p in exact_values.items() if trials is None or o in counts}
    total = sum(counts.values())
    if not chances and not total:
        for outcome in counts:
            if not (exact_values.law.knows(outcome) or isinstance(outcome, Number)):
                raise unknown("outcome", outcome, exact_values.law.known())
        raise BadValue("With trials=, only the outcomes listed are tested, and none that can happen is.")
    trials = trials_of(total if trials is None else trials, least=total)
    level = float(share("alpha", alpha)) / (2 * max(len(chances), 1))
    errors = [(p, share("tolerance", tolerance, top=True)) for p in chances.values()]
    errors += _relative_errors(exact_values, chances, relative)
    needed = max(power.trials_to_catch(errors, level), _trials_against_monotony(exact_values, chances, level))
    reveals = power.detectable(list(chances.values()), trials, level)
    checks = [
        OutcomeTest(outcome, p, counts.get(outcome, 0), power.tail(counts.get(outcome, 0), trials, p), error)
        for (outcome, p), error in zip(chances.items(), reveals, strict=True)
    ]
    strays = [outcome for outcome, count in counts.items() if count and outcome not in exact_values]
    remarks = {outcome: _remark(outcome, exact_values) for outcome in strays[:MOST_REMARKS]}
    checks += [OutcomeTest(o, Fraction(0), counts[o], 0, None, remarks.get(o, "")) for o in strays]
    return Report(tuple(checks), trials, needed, alpha, level)


def share(name: str, value: Any, top: bool = False) -> Fraction:
    number = Fraction(approximate(name, value))
    if not (0 < number < 1 or (top and number == 1)):
        raise BadValue(f"{name} must be between 0 and 1, not {value!r}.")
    return number


def _relative_errors(
    exact_values: Distribution, chances: Mapping[Outcome, Fraction], relative: Any
) -> list[tuple[Fraction, Fraction]]:
    if not isinstance(relative, Mapping | None):
        raise BadType(
            f"relative must be a dict of outcomes and errors, such as {{'C': 0.2}}, not {relative!r}."
        )
    errors = []
    for outcome, error in (relative or {}).items():
        p, error = exact_values[outcome], approximate("A relative error", error)
        if exact_values.law.own(outcome) not in chances:
            raise BadValue(
                f"relative names {outcome!r}, which {'the counts leave out' if p else 'cannot happen'}."
            )
        if error <= 0:
            raise BadValue(f"The relative error for {outcome!r} must be positive.")
        errors.append((p, p * error))
    return errors


def _trials_against_monotony(
    exact_values: Distribution, chances: Mapping[Outcome, Fraction], level: float
) -> int:
    """The trials that expose a simulator which gives only the commonest outcome."""
    commonest = max(exact_values, key=exact_values.__getitem__)
    missing = max((1 - p if outcome == commonest else p for outcome, p in chances.items()), default=0)
    return power.trials_to_miss(Fraction(missing), level) if missing else 1


def _remark(outcome: Outcome, exact_values: Distribution) -> str:
    if exact_values.law.knows(outcome):
        return f"{outcome!r} cannot happen."
    return f"{outcome!r} is not an outcome. {nearest(outcome, exact_values)}"

"""Testing counts against an exact distribution."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Number
from typing import Any, NoReturn

from cardprob.display.numbers import printed
from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution
from cardprob.results.laws.law import Listed
from cardprob.results.laws.unbounded import Unbounded
from cardprob.support.errors import BadType, BadValue, nearest, unknown
from cardprob.support.exactness import approximate
from cardprob.support.inputs import trials_of

from . import power
from .jackpots import losses_to_show
from .pooling import POOLED, last_tested
from .report import OutcomeTest, Report, SummaryTest
from .summaries import NumericOutcomes

MOST_REMARKS = 10  # since finding the nearest spelling looks at every outcome


@dataclass(frozen=True)
class Demands:
    """The false alarms that a test may raise, and the errors that it must be able to catch."""

    alpha: float
    tolerance: float
    relative: Mapping[Outcome, float] | None
    mean: float | None

    def __post_init__(self) -> None:
        share("alpha", self.alpha)
        share("tolerance", self.tolerance, top=True)
        if not isinstance(self.relative, Mapping | None):
            raise BadType(
                f"relative must be a dict of outcomes and errors, such as {{'C': 0.2}}, "
                f"not {self.relative!r}."
            )
        if self.mean is not None and (isinstance(self.mean, bool) or approximate("mean", self.mean) <= 0):
            raise BadValue(f"mean is the error in the mean to catch, a positive number, not {self.mean!r}.")


def verify(
    whole: Distribution,
    tested: Distribution,
    counts: Mapping[Outcome, int],
    trials: int | None,
    demands: Demands,
) -> Report:
    """`tested` is the `whole` distribution with any endless tail pooled. False alarms total at most alpha.

    Each of m outcomes gets exact binomial tails at alpha / 2m, and the summaries get what those leave
    unspent. If the mean must be tested with some power, each side gets half of alpha instead.
    """
    counts = tested.own_counts(counts)
    total = sum(counts.values())
    trials = trials_of(total if trials is None else trials, least=total)
    # Counts that add up to the trials leave none for any other outcome.
    chances = {o: p for o, p in tested.items() if trials == total or o in counts}
    if not chances and not total:
        _refuse_untested(counts, tested)
    numeric = _numeric(whole, tested) if trials == total else None
    alpha = float(demands.alpha) / (1 if demands.mean is None else 2)
    level = alpha / (2 * max(len(chances), 1))
    needed = _trials_needed(whole, tested, chances, demands, level)
    if demands.mean is not None:
        if numeric is None:
            raise BadValue("mean= needs outcomes that are all numbers, and a sample that counts them all.")
        needed = max(needed, numeric.trials_to_catch(approximate("mean", demands.mean), alpha, level))
    checks = _outcome_tests(tested, chances, counts, trials, level)
    summaries: tuple[SummaryTest, ...] = ()
    if numeric and trials and len(checks) == len(chances):  # an impossible outcome settles it anyway
        if demands.mean is not None:
            summaries = numeric.tests(counts, trials, alpha)
        elif len(chances) > 2:
            spent = power.false_alarms(list(chances.values()), trials, level)
            summaries = numeric.tests(counts, trials, max(alpha - spent, 0))
    untested = tuple(outcome for outcome in tested if outcome not in chances)
    return Report(checks, trials, needed, demands.alpha, level, summaries, untested=untested)


def _refuse_untested(counts: Mapping[Outcome, int], tested: Distribution) -> NoReturn:
    for outcome in counts:
        if not (tested.law.knows(outcome) or isinstance(outcome, Number)):
            raise unknown("outcome", outcome, tested.law.known())
    raise BadValue("With trials=, only the outcomes listed are tested, and none that can happen is.")


def _numeric(whole: Distribution, tested: Distribution) -> NumericOutcomes | None:
    """The outcomes as numbers, if they all are. A pooled tail counts as the last value before it."""
    values, cap = {outcome: outcome for outcome in tested}, ""
    if isinstance(whole.law, Unbounded) and POOLED in values:
        values[POOLED] = last_tested(whole.law, tested)
        cap = f", capped at {printed(values[POOLED])},"
    try:
        numbers = {outcome: approximate("An outcome", value) for outcome, value in values.items()}
    except BadType:
        return None
    return NumericOutcomes(dict(tested), numbers, cap)


def _trials_needed(
    whole: Distribution,
    tested: Distribution,
    chances: Mapping[Outcome, Fraction],
    demands: Demands,
    level: float,
) -> int:
    tolerance = share("tolerance", demands.tolerance, top=True)
    errors = [(p, tolerance) for p in chances.values()] + _relative_errors(tested, chances, demands.relative)
    losses = [(chances[o], loss) for o, loss in losses_to_show(whole, tested).items() if o in chances]
    errors += [(p, loss) for p, loss in losses if loss < p]
    missed = max((power.trials_to_miss(p, level) for p, loss in losses if loss == p), default=1)
    return max(missed, power.trials_to_catch(errors, level), _trials_against_monotony(tested, chances, level))


def _outcome_tests(
    tested: Distribution,
    chances: Mapping[Outcome, Fraction],
    counts: Mapping[Outcome, int],
    trials: int,
    level: float,
) -> tuple[OutcomeTest, ...]:
    reveals = power.detectable(list(chances.values()), trials, level)
    checks = [
        OutcomeTest(outcome, p, counts.get(outcome, 0), power.tail(counts.get(outcome, 0), trials, p), error)
        for (outcome, p), error in zip(chances.items(), reveals, strict=True)
    ]
    strays = [outcome for outcome, count in counts.items() if count and outcome not in tested]
    remarks = dict(zip(strays, remarks_on(strays, tested), strict=False))
    return (*checks, *(OutcomeTest(o, Fraction(0), counts[o], 0, None, remarks.get(o, "")) for o in strays))


def share(name: str, value: Any, top: bool = False) -> Fraction:
    number = Fraction(approximate(name, value))
    if not (0 < number < 1 or (top and number == 1)):
        raise BadValue(f"{name} must be between 0 and 1, not {value!r}.")
    return number


def _relative_errors(
    exact_values: Distribution, chances: Mapping[Outcome, Fraction], relative: Any
) -> list[tuple[Fraction, Fraction]]:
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


def remarks_on(strays: list[Outcome], exact_values: Distribution) -> list[str]:
    """What to say of the first few outcomes that should never have come."""
    return [_remark(outcome, exact_values) for outcome in strays[:MOST_REMARKS]]


def _remark(outcome: Outcome, exact_values: Distribution) -> str:
    if exact_values.law.knows(outcome):
        return f"{outcome!r} cannot happen."
    known = exact_values if isinstance(exact_values.law, Listed) else exact_values.law.known()
    return f"{outcome!r} is not an outcome. {nearest(outcome, known) if known else ''}".rstrip()

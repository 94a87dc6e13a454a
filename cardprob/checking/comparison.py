"""Comparing a solved simulator with the exact answer, fraction by fraction."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import count
from typing import Any, NamedTuple

from cardprob.display.table import Table
from cardprob.problems.problem import Outcome
from cardprob.results.distribution import Distribution
from cardprob.results.laws.arithmetic import as_total, is_endless
from cardprob.results.laws.law import Law, Listed
from cardprob.results.laws.summaries import are_equal
from cardprob.results.laws.tuples import InTuple
from cardprob.results.laws.unbounded import Unbounded
from cardprob.support.errors import BadType, TooLarge

from .jackpots import numbers_among
from .report import MOST_ROWS, Verdict, named
from .samples.counting import counts_of
from .samples.values import ExpectedOutcomes, plain
from .verification import remarks_on

HEAD = 200  # values that are shown, of a result with no last one
UNSHOWN = Fraction(1, 10**9)  # a tail that is left to the moments, since its fractions can take minutes
REST = "any other value"
LONGEST_FRACTION = 10**40  # a denominator past which the print-out has decimals


class Compared(NamedTuple):
    outcome: Outcome
    expected: Fraction
    found: Fraction


@dataclass(frozen=True, repr=False)
class ExactReport(Verdict):
    """The verdict on a simulator that was solved. A difference under `slack` is put down to rounding."""

    rows: tuple[Compared, ...]
    slack: Fraction
    notes: tuple[str, ...]

    exact = True
    trials = trials_needed = 0

    def _differing(self) -> list[Compared]:
        return [r for r in self.rows if r.found != r.expected and abs(r.found - r.expected) >= self.slack]

    @property
    def off(self) -> tuple[Outcome, ...]:
        return tuple(row.outcome for row in self._differing())

    @property
    def verdict(self) -> str:
        return "inconsistent" if self.off else "consistent"

    def _headline(self) -> str:
        if self.off:
            return f"inconsistent: the simulator was solved exactly, and {named(self.off)} off."
        return "consistent: the simulator was solved exactly, and nothing differs."

    def _table_of(self, rows: Any, kind: str) -> Table:
        kinds = {"expected": kind, "simulator": kind, "difference": "rough"}
        cells = [(*row, row.found - row.expected) for row in rows]
        return Table(["outcome", *kinds], cells, self._headline(), kinds)

    def _table(self) -> Table:
        return self._table_of(self.rows, "number").styled("fraction")

    def __repr__(self) -> str:
        differing = self._differing()
        if not differing:
            return "\n".join([self._headline(), *self.notes])
        shown, notes = differing, list(self.notes)
        if len(differing) > MOST_ROWS:
            shown = sorted(differing, key=lambda row: -abs(row.found - row.expected))[:MOST_ROWS]
            notes.append(
                f"These are the worst {MOST_ROWS} of {len(differing):,}. report.table() has them all."
            )
        is_long = any(max(r.expected.denominator, r.found.denominator) > LONGEST_FRACTION for r in shown)
        if is_long:
            notes.append("The fractions are long. report.table() has them in full.")
        table = self._table_of(shown, "decimal" if is_long else "fraction")
        return "\n".join([table.to_text(), "", *notes]).rstrip()


def compare(expected: Distribution, found: Distribution, slack: Fraction) -> ExactReport:
    (wanted, wanted_ends), (got, got_ends) = _listed(expected), _listed(found)
    got = _renamed(got, expected)
    rows, is_whole = [], wanted_ends or got_ends
    for o in wanted | got:
        try:
            rows.append(
                Compared(o, _chance(o, wanted, expected, wanted_ends), _chance(o, got, found, got_ends))
            )
        except TooLarge:  # a value that is too far on, or of a total that runs off both ways
            is_whole = False
    notes = remarks_on([row.outcome for row in rows if not row.expected], expected)
    if rows and not (wanted_ends and got_ends):
        one = Fraction(1)
        rows.append(Compared(REST, one - sum(r.expected for r in rows), one - sum(r.found for r in rows)))
    if not is_whole:
        rows += _moments(expected, found)
        if not ExactReport(tuple(rows), slack, ()).off:
            rows += _moment_that_differs(_numbers(expected, expected), _numbers(found, expected), slack)
    if slack:
        notes.append(f"The expected values are floats, so differences under {float(slack):g} are ignored.")
    return ExactReport(tuple(rows), slack, tuple(notes))


def _listed(chances: Distribution) -> tuple[dict[Outcome, Fraction], bool]:
    """As many of the chances as can be listed, and whether that is all of them."""
    with suppress(TooLarge):  # it has no first value, or too many
        if isinstance(chances.law, Unbounded):
            return chances.law.head(HEAD, leaving=UNSHOWN), False
        return dict(chances), True
    known = chances.law.known()
    numbers = numbers_among(known)
    return {outcome: chances[outcome] for outcome in known if outcome not in numbers}, False


def _renamed(chances: dict[Outcome, Fraction], expected: Distribution) -> dict[Outcome, Fraction]:
    """With each outcome matched as it would be in a sample."""
    known = Distribution(dict.fromkeys(expected.law.known() or [0], 1))
    in_sample, names = counts_of(dict.fromkeys(chances, 1), known), ExpectedOutcomes(known)
    merged: Any = Counter()
    for outcome, p in chances.items():
        name = plain(outcome)
        merged[expected.law.own(name if name in in_sample else names.meant(name))] += p
    return dict(merged)


def _chance(outcome: Outcome, listed: dict[Outcome, Fraction], whole: Distribution, ends: bool) -> Fraction:
    if outcome in listed:
        return listed[outcome]
    return Fraction(0) if ends or not whole.law.knows(outcome) else whole[outcome]


def _moments(expected: Distribution, found: Distribution) -> list[Compared]:
    try:
        return [
            Compared("mean", expected.mean(), found.mean()),
            Compared("variance", expected.variance(), found.variance()),
        ]
    except BadType:  # some outcomes are not numbers
        return []


def _numbers(chances: Distribution, expected: Distribution) -> Law:
    """The law of those outcomes that are numbers. The others are few, and each has its row."""
    if not isinstance(chances.law, Unbounded | Listed):
        return chances.law
    parts: list[tuple[Fraction, Any]] = []
    for share, part in Unbounded([(1, chances.law)]).ingredients:
        if isinstance(part, InTuple):
            raise TooLarge("Tuples with no last value can be compared only part by part. Use map first.")
        if not isinstance(part, Listed):
            parts.append((share, part))
            continue
        listed = _renamed(dict(part), expected)
        parts += [(share * listed[o], Listed({n: 1})) for o, n in numbers_among(listed).items()]
    return Unbounded(parts)


def _moment_that_differs(expected: Law, found: Law, slack: Fraction) -> list[Compared]:
    """No row if the generating functions are equal. Tails fall geometrically, so else some moment tells."""
    if is_endless(expected) and is_endless(found) and are_equal(expected, found):
        return []
    wanted, got = as_total(expected), as_total(found)
    rows = (Compared(f"moment {k}", wanted.moment(k), got.moment(k)) for k in count(1))
    return [next(row for row in rows if abs(row.found - row.expected) > slack)]

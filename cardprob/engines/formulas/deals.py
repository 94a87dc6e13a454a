"""Formulas for a deal whose counts are symbols, derived by counting its hands."""

from collections import Counter, defaultdict
from itertools import product
from math import comb, prod
from typing import Any

import sympy

from cardprob.engines.hands.deals import count_deals, meeting_given, splits
from cardprob.problems.deal import Deal
from cardprob.problems.folds import Hands
from cardprob.problems.problem import Outcome
from cardprob.support.job import Job

FEW_LABELS = 8  # up to which inclusion and exclusion is tried


def formulas(deal: Deal, job: Job) -> dict[Outcome, Any]:
    """Ratios of polynomials in the counts, which vanish by themselves where a hand cannot be dealt."""
    counts = deal.deck.counts
    enough = {label: n if isinstance(n, int) else deal.limit for label, n in counts.items()}
    few = len(counts) <= FEW_LABELS
    marked = [label for label, n in counts.items() if few or not isinstance(n, int)]
    ring, *markers = sympy.ring([f"x{i}" for i in range(len(marked))], sympy.QQ)

    # Count with enough cards of each label. Taking m of them has C(n, m) as the only factor that depends
    # on their count n, so swap that factor for the marker x**m.
    def reweigh(hands: Hands) -> Any:
        taken = [
            (x, label, sum(h.count(label) for h in hands)) for x, label in zip(markers, marked, strict=True)
        ]
        return prod((x**m / comb(enough[label], m) for x, label, m in taken if m), start=ring.one)

    found = meeting_given(count_deals(deal, job, enough, reweigh))
    everything, sizes = sum(found.values()), [counts[label] for label in marked]
    total = _deals(deal, sum(counts.values())) if deal.given is None else _binomials(everything, sizes)

    def chance(ways: Any) -> Any:
        forms = [_binomials(ways, sizes)]
        if few and deal.given is None:
            forms.append(_by_presence(ways, everything, sizes, deal))
        return _tidy(min(forms, key=sympy.count_ops), total)

    return {
        outcome: min(chance(found[outcome]), 1 - chance(everything - found[outcome]), key=sympy.count_ops)
        for outcome in found
    }


def _deals(deal: Deal, cards: Any) -> Any:
    """The number of deals from so many cards."""
    sizes = deal.scoring().sizes
    return splits(sizes) * sympy.binomial(cards, sum(sizes))


def _binomials(ways: Any, counts: list[Any]) -> Any:
    return sympy.Add(
        *(sympy.QQ.to_sympy(n) * prod(map(sympy.binomial, counts, ms)) for ms, n in ways.terms())
    )


def _by_presence(ways: Any, everything: Any, counts: list[Any], deal: Deal) -> Any:
    """Where all deals that show just some labels count, take them by inclusion and exclusion."""
    showing: dict[tuple[bool, ...], dict] = defaultdict(dict)
    for taken, n in everything.terms():
        showing[tuple(map(bool, taken))][taken] = n
    signs: Counter[Any] = Counter()
    for present, terms in showing.items():
        if all(ways.get(taken) == n for taken, n in terms.items()):
            ways = ways - ways.ring(terms)
            for subset in product(*({False, shown} for shown in present)):
                cards = sum(count for count, kept in zip(counts, subset, strict=True) if kept)
                signs[cards] += (-1) ** (sum(present) - sum(subset))
    return _binomials(ways, counts) + sum(sign * _deals(deal, cards) for cards, sign in signs.items())


def _tidy(ways: Any, total: Any) -> Any:
    """The ratio in binomials, or in factors if that reads better."""
    ratio = ways / total
    forms = [sympy.factor_terms(ratio), sympy.Add(*(term / total for term in sympy.Add.make_args(ways)))]
    if len(ratio.free_symbols) <= 3:  # past that, factoring is slow and seldom shortens
        forms.append(sympy.factor(sympy.expand_func(ratio)))
    return min(forms, key=sympy.count_ops)

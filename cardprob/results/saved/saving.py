"""Writing results as versioned JSON. docs/saving.md describes the format."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from cardprob.maths.chain import Chain
from cardprob.maths.lookups import Numbering
from cardprob.maths.rationals import in_full
from cardprob.maths.tallied import TalliedChain, Total
from cardprob.problems.problem import Outcome
from cardprob.results.details import ANY, Detail, Source
from cardprob.results.distribution import Distribution
from cardprob.results.laws.arrival import Arrival
from cardprob.results.laws.law import Law
from cardprob.results.laws.tuples import InTuple
from cardprob.results.laws.unbounded import Unbounded
from cardprob.results.laws.unlisted import Unlisted
from cardprob.support.errors import BadType

from .policies import written
from .values import Members, to_json

FORMAT, VERSION = "cardprob result", 4


def dumps(result: Distribution, details: Mapping[Outcome, Detail], source: Source, with_members: bool) -> str:
    """Unless it is `with_members`, a member of an enum is refused, since it would load as a stand-in."""
    writer = _Writer()
    data: dict[str, Any] = {
        "format": FORMAT,
        "version": 1,
        "problem": source.description,
        "engine": source.engine,
        "declared": [writer.value(outcome) for outcome in result.declared],
        "outcomes": [],
    }
    if isinstance(result.law, Unbounded):
        data["unbounded"] = {"outcomes": writer.law(result.law), **writer.detail(details[ANY])}
    else:
        data["outcomes"] = [
            {"outcome": writer.value(outcome), "probability": in_full(p), **writer.detail(details[outcome])}
            for outcome, p in result.items()
        ]
    data["choices"] = writer.pairs(source.choices)
    data["chains"] = [{"cards": chain.cards, "moves": chain.moves} for chain in writer.chains]
    # A file has the lowest version that can hold it, so that as many releases as possible open it.
    if writer.tallied:
        data |= {"version": 2, "tallied chains": list(map(_write_tallied, writer.tallied))}
    if table := written(source.policy, writer.members):
        data |= {"version": 3, "policy table": table}
    if writer.members and not with_members:
        raise BadType("The result holds members of an enum.")
    if writer.has_tuples or writer.members:
        data["version"] = 4
    return json.dumps(data | {"sha256": checksum(data)}, indent=1)


def checksum(data: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


class _Writer:
    """Numbers the chains, so that each is written once however many laws use it."""

    def __init__(self) -> None:
        self.chains: Numbering[Chain] = Numbering()
        self.tallied: Numbering[TalliedChain] = Numbering()
        self.members: Members = {}
        self.has_tuples = False

    def value(self, value: Any) -> Any:
        return to_json(value, self.members)

    def pairs(self, values: Mapping[Any, Any]) -> list[list[Any]]:
        return [[self.value(value), in_full(p)] for value, p in values.items()]

    def detail(self, detail: Detail) -> dict[str, Any]:
        tallies = [
            {"name": self.value(name), "values": self.law(values.law)}
            for name, values in detail.tallies.items()
        ]
        return {"length": None if detail.length is None else self.law(detail.length.law), "tallies": tallies}

    def law(self, law: Law | Arrival | Total | InTuple) -> Any:
        if isinstance(law, Unlisted):
            return {"mixture": self._weighted(law.components, "length")}
        if isinstance(law, Unbounded):
            return {"unbounded": self._weighted(law.ingredients, "values")}
        if isinstance(law, Arrival):
            return {"chain": self.chains[law.chain], "end": law.end, "limit": law.limit}
        if isinstance(law, InTuple):
            self.has_tuples = True
            return {
                "before": self.value(law.before),
                "count": self.law(law.total),
                "after": self.value(law.after),
            }
        if isinstance(law, Total):
            return {"tallied chain": self.tallied[law.chain], "end": law.end, "shift": in_full(law.shift)}
        return self.pairs(law)

    def _weighted(self, parts: Iterable[tuple[Any, Any]], key: str) -> list[dict[str, Any]]:
        return [{"weight": in_full(weight), key: self.law(part)} for weight, part in parts]


def _write_tallied(chain: TalliedChain) -> list[Any]:
    return [[[target, in_full(p), in_full(gain)] for target, p, gain in moves] for moves in chain.moves]

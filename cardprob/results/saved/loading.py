"""Reading the results that `saving` writes."""

import json
from typing import Any

from cardprob.display.numbers import printed
from cardprob.maths.chain import Chain
from cardprob.maths.rationals import read_integer, simplest
from cardprob.maths.tallied import TalliedChain, TalliedMove, Total
from cardprob.results.details import ANY, LENGTH, Detail, Source
from cardprob.results.distribution import Distribution
from cardprob.results.laws.arrival import Arrival
from cardprob.results.laws.law import Listed
from cardprob.results.laws.tuples import InTuple
from cardprob.results.laws.unbounded import Unbounded
from cardprob.results.laws.unlisted import Unlisted
from cardprob.results.result import Result
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

from .policies import SavedPolicy
from .saving import FORMAT, VERSION, checksum
from .values import from_json, read_fraction


def load(path: FilePath) -> Result:
    """The result that `Result.save` wrote to the file at `path`. Loading never runs code.

    >>> load("missing.json")
    Traceback (most recent call last):
    cardprob.support.files.FileMissing: Cannot read missing.json: ...
    """
    return loads(read_text(path), str(path))


def loads(text: str, name: str) -> Result:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadValue(f"{name} is damaged, or is not JSON: {error}.") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise BadValue(f"{name} is not a result saved by cardprob.")
    version = data.get("version")
    if isinstance(version, int) and version > VERSION:
        raise BadValue(
            f"{name} has the newer format version {version}, and this reads {VERSION}. Upgrade cardprob."
        )
    if data.pop("sha256", None) != checksum(data):
        raise BadValue(f"{name} is damaged: its contents have changed since it was saved.")
    try:
        return _read_result(data)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise BadValue(f"{name} is damaged: {error!r}.") from None


def _read_result(data: dict[str, Any]) -> Result:
    reader, declared = _Reader(data), list(map(from_json, data["declared"]))
    choices = {from_json(name): read_fraction(value) for name, value in data["choices"]}
    policy = SavedPolicy(data["policy table"]) if "policy table" in data else None
    source = Source(data["problem"], data["engine"], choices, policy)
    if whole := data.get("unbounded"):
        return Result(
            Unbounded([(1, reader.law(whole["outcomes"]))], declared), (), {ANY: reader.detail(whole)}, source
        )
    entries = {from_json(entry["outcome"]): entry for entry in data["outcomes"]}
    weights = {outcome: read_fraction(entry["probability"]) for outcome, entry in entries.items()}
    return Result(
        weights, declared, {outcome: reader.detail(entry) for outcome, entry in entries.items()}, source
    )


class _Reader:
    def __init__(self, data: dict[str, Any]) -> None:
        self.chains = [
            Chain(tuple(tuple(map(tuple, row)) for row in c["moves"]), c["cards"]) for c in data["chains"]
        ]
        self.tallied = [TalliedChain(map(_read_moves, states)) for states in data.get("tallied chains", [])]

    def detail(self, entry: dict[str, Any]) -> Detail:
        length = Distribution(self.law(entry["length"]), name=LENGTH) if entry["length"] else None
        tallies = {from_json(tally["name"]): self.law(tally["values"]) for tally in entry["tallies"]}
        return Detail(length, {name: Distribution(law, name=printed(name)) for name, law in tallies.items()})

    def law(self, data: Any) -> Any:
        match data:
            case {"mixture": parts}:
                return Unlisted([(read_integer(part["weight"]), self.law(part["length"])) for part in parts])
            case {"unbounded": parts}:
                return Unbounded(
                    [(read_fraction(part["weight"]), self.law(part["values"])) for part in parts]
                )
            case {"before": before, "count": count, "after": after}:
                return InTuple(tuple(from_json(before)), self.law(count), tuple(from_json(after)))
            case {"chain": number, "end": end, "limit": limit}:
                return Arrival(self.chains[number], end, limit)
            case {"tallied chain": number, "end": end, "shift": shift}:
                return Total(self.tallied[number], end, simplest(read_fraction(shift)))
        return _read_pairs(data)


def _read_moves(moves: list[list[Any]]) -> list[TalliedMove]:
    return [(target, read_fraction(p), simplest(read_fraction(gain))) for target, p, gain in moves]


def _read_pairs(pairs: list[list[Any]]) -> Listed:
    return Listed({from_json(value): read_fraction(p) for value, p in pairs})

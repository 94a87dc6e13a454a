"""Reading the results that `saving` writes."""

import json
from typing import Any

from cardprob.display.numbers import printed
from cardprob.maths.chain import Chain
from cardprob.maths.rationals import read_integer
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

from .arrival import Arrival
from .details import LENGTH, Detail, Source
from .distribution import Distribution
from .laws import Listed
from .result import Result
from .saving import FORMAT, VERSION, checksum
from .unlisted import Unlisted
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
    chains = [Chain(tuple(tuple(map(tuple, row)) for row in c["moves"]), c["cards"]) for c in data["chains"]]
    entries = {from_json(entry["outcome"]): entry for entry in data["outcomes"]}
    weights = {outcome: read_fraction(entry["probability"]) for outcome, entry in entries.items()}
    details = {outcome: _read_detail(entry, chains) for outcome, entry in entries.items()}
    choices = {from_json(name): read_fraction(value) for name, value in data["choices"]}
    source = Source(data["problem"], data["engine"], choices)
    return Result(weights, map(from_json, data["declared"]), details, source)


def _read_detail(entry: dict[str, Any], chains: list[Chain]) -> Detail:
    length = Distribution(_read_length(entry["length"], chains), name=LENGTH) if entry["length"] else None
    tallies = {from_json(tally["name"]): _read_pairs(tally["values"]) for tally in entry["tallies"]}
    return Detail(length, {name: Distribution(law, name=printed(name)) for name, law in tallies.items()})


def _read_length(data: Any, chains: list[Chain]) -> Any:
    if isinstance(data, list):
        return _read_pairs(data)
    if "mixture" in data:
        return Unlisted(
            [(read_integer(p["weight"]), _read_length(p["length"], chains)) for p in data["mixture"]]
        )
    return Arrival(chains[data["chain"]], data["end"], data["limit"])


def _read_pairs(pairs: list[list[Any]]) -> Listed:
    return Listed({from_json(value): read_fraction(p) for value, p in pairs})

"""Results as versioned JSON. docs/saving.md describes the format."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from cardprob.display.numbers import printed
from cardprob.maths.chain import Chain
from cardprob.maths.rationals import in_full, read_integer
from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, read_text

from .arrival import Arrival
from .distribution import Distribution
from .result import Detail, Result, Source
from .values import decode, encode, read_fraction
from .waiting import LENGTH, Waiting

FORMAT, VERSION = "cardprob result", 1


def dumps(result: Result) -> str:
    chains: dict[Chain, int] = {}
    data = {
        "format": FORMAT,
        "version": VERSION,
        "problem": result.description,
        "engine": result.engine,
        "declared": [encode(outcome) for outcome in result._declared],
        "outcomes": [
            {
                "outcome": encode(outcome),
                "probability": in_full(p),
                **_write_detail(result._details[outcome], chains),
            }
            for outcome, p in result.items()
        ],
        "choices": _write_pairs(result.choices),
        "chains": [{"cards": chain.cards, "moves": chain.moves} for chain in chains],
    }
    return _laid_out(data | {"sha256": _checksum(data)})


def _laid_out(data: Any, indent: str = "") -> str:
    """JSON with each pair on a line of its own, so that a difference is easy to read."""
    inner = indent + " "
    if isinstance(data, dict) and data:
        lines, ends = [f"{json.dumps(key)}: {_laid_out(value, inner)}" for key, value in data.items()], "{}"
    elif (
        isinstance(data, list | tuple)
        and data
        and all(isinstance(item, list | tuple | dict) for item in data)
    ):
        lines, ends = [_laid_out(item, inner) for item in data], "[]"
    else:
        return json.dumps(data)
    if sum(map(len, lines)) < 60 and not any("\n" in line for line in lines):
        return json.dumps(data)
    return ends[0] + "\n" + ",\n".join(inner + line for line in lines) + "\n" + indent + ends[1]


def _checksum(data: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _write_detail(detail: Detail, chains: dict[Chain, int]) -> dict[str, Any]:
    tallies = [
        {"name": encode(name), "values": _write_pairs(values)} for name, values in detail.tallies.items()
    ]
    return {
        "length": None if detail.length is None else _write_length(detail.length, chains),
        "tallies": tallies,
    }


def _write_length(length: Distribution | Arrival, chains: dict[Chain, int]) -> Any:
    if isinstance(length, Waiting):
        return {
            "mixture": [
                {"weight": in_full(w), "length": _write_length(part, chains)} for w, part in length.parts
            ]
        }
    if isinstance(length, Arrival):
        return {
            "chain": chains.setdefault(length.chain, len(chains)),
            "end": length.end,
            "limit": length.limit,
        }
    return _write_pairs(length)


def _write_pairs(values: Mapping[Any, Any]) -> list[list[Any]]:
    return [[encode(value), in_full(p)] for value, p in values.items()]


def load(path: FilePath) -> Result:
    """A result that `Result.save` wrote. Loading never runs code.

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
    if data.pop("sha256", None) != _checksum(data):
        raise BadValue(f"{name} is damaged: its contents have changed since it was saved.")
    try:
        return _read_result(data)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        raise BadValue(f"{name} is damaged: {error!r}.") from None


def _read_result(data: dict[str, Any]) -> Result:
    chains = [Chain(tuple(tuple(map(tuple, row)) for row in c["moves"]), c["cards"]) for c in data["chains"]]
    entries = data["outcomes"]
    details = {
        decode(entry["outcome"]): Detail(
            entry["length"] and _read_length(entry["length"], chains),
            {
                decode(t["name"]): _read_pairs(t["values"], printed(decode(t["name"])))
                for t in entry["tallies"]
            },
        )
        for entry in entries
    }
    choices = {decode(name): read_fraction(value) for name, value in data["choices"]}
    weights = {decode(entry["outcome"]): read_fraction(entry["probability"]) for entry in entries}
    return Result(
        weights, map(decode, data["declared"]), details, Source(data["problem"], data["engine"], choices)
    )


def _read_length(data: Any, chains: list[Chain]) -> Any:
    if isinstance(data, list):
        return _read_pairs(data, LENGTH)
    if "mixture" in data:
        return Waiting(
            [(read_integer(p["weight"]), _read_length(p["length"], chains)) for p in data["mixture"]]
        )
    return Arrival(chains[data["chain"]], data["end"], data["limit"])


def _read_pairs(pairs: list[list[Any]], name: str) -> Distribution:
    return Distribution({decode(value): read_fraction(p) for value, p in pairs}, name=name)

"""Writing results as versioned JSON. docs/saving.md describes the format."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from cardprob.maths.chain import Chain
from cardprob.maths.rationals import in_full
from cardprob.problems.problem import Outcome

from .arrival import Arrival
from .details import Detail, Source
from .distribution import Distribution
from .laws import Law
from .unlisted import Unlisted
from .values import to_json

FORMAT, VERSION = "cardprob result", 1


def dumps(result: Distribution, details: Mapping[Outcome, Detail], source: Source) -> str:
    chains: dict[Chain, int] = {}
    data = {
        "format": FORMAT,
        "version": VERSION,
        "problem": source.description,
        "engine": source.engine,
        "declared": [to_json(outcome) for outcome in result.declared],
        "outcomes": [
            {
                "outcome": to_json(outcome),
                "probability": in_full(p),
                **_write_detail(details[outcome], chains),
            }
            for outcome, p in result.items()
        ],
        "choices": _write_pairs(source.choices),
        "chains": [{"cards": chain.cards, "moves": chain.moves} for chain in chains],
    }
    return json.dumps(data | {"sha256": checksum(data)}, indent=1)


def checksum(data: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _write_detail(detail: Detail, chains: dict[Chain, int]) -> dict[str, Any]:
    tallies = [
        {"name": to_json(name), "values": _write_pairs(values)} for name, values in detail.tallies.items()
    ]
    return {
        "length": None if detail.length is None else _write_length(detail.length.law, chains),
        "tallies": tallies,
    }


def _write_length(length: Law | Arrival, chains: dict[Chain, int]) -> Any:
    if isinstance(length, Unlisted):
        return {
            "mixture": [
                {"weight": in_full(w), "length": _write_length(part, chains)} for w, part in length.components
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
    return [[to_json(value), in_full(p)] for value, p in values.items()]

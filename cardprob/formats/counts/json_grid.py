"""JSON as a grid: an object of counts, pairs, records, or a DataFrame's columns."""

import json
import re
from collections import Counter
from functools import partial
from typing import Any

from cardprob.display.numbers import printed
from cardprob.formats.text.lines import shown
from cardprob.support.errors import BadValue

from .grid import CountsGrid, GridRow

OBJECT_START = re.compile(r"\s*\{\s*[\"'}]")
LIST_START = re.compile(r"\s*\[\s*[\[\]{]")  # of pairs or records, where `[12, 3],5` would be CSV
PAIR = ["outcome", ""]  # the first of two is the outcome, whatever the values


def is_json(text: str) -> bool:
    return bool(OBJECT_START.match(text) or LIST_START.match(text))


def grid_of_json(text: str, source: str) -> CountsGrid:
    try:
        data = json.loads(text, object_pairs_hook=partial(_object, source))
        headings, entries = _of_object(data, source) if isinstance(data, dict) else _of_list(data, source)
        rows = [_row(entry, len(headings), f"{source}, entry {i}") for i, entry in enumerate(entries, 1)]
    except BadValue:
        raise
    except (ValueError, RecursionError) as error:
        raise BadValue(f'{source} is not valid JSON: {error}. Write counts as {{"name": 12}}.') from None
    return CountsGrid([str(heading) for heading in headings], rows)


def _object(source: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """json itself would keep only the last of a repeated key."""
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise BadValue(f"{source}: {shown(key)} is listed twice. Add its counts together.")
    return dict(pairs)


def _of_object(data: dict[str, Any], source: str) -> tuple[list[Any], list[Any]]:
    if _all_are(dict, data.values()):  # DataFrame.to_json: each column, by the index
        columns = list(data.values())
        if any(column.keys() != columns[0].keys() for column in columns):
            raise BadValue(f"{source}: its objects have different keys. Save one object of counts.")
        return ["", *data], [[key, *(column[key] for column in columns)] for key in columns[0]]
    if _all_are(list, [data.get("columns"), data.get("data")]):  # orient="split"
        return data["columns"], data["data"]
    if _all_are(list, data.values()) and len(set(map(len, data.values()))) == 1:
        return list(data), [list(entry) for entry in zip(*data.values(), strict=True)]
    return PAIR, [list(item) for item in data.items()]


def _of_list(data: list[Any], source: str) -> tuple[list[Any], list[Any]]:
    if not _all_are(dict, data):
        return PAIR, data
    for i, record in enumerate(data, 1):
        if record.keys() != data[0].keys() or len(record) < 2:
            raise BadValue(f"{source}, entry {i}: expected an outcome and its count, under the same keys.")
    return list(data[0]), [[record[key] for key in data[0]] for record in data]


def _all_are(kind: type, values: Any) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _row(entry: Any, width: int, place: str) -> GridRow:
    if not isinstance(entry, list) or len(entry) != width or width < 2:
        raise BadValue(f"{place}: expected an outcome and its count.")
    return GridRow(place, [printed(_plain(value)) for value in entry])


def _plain(value: Any) -> Any:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return tuple(map(_plain, value)) if isinstance(value, list) else value

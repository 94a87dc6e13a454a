"""The number of trials that a title or a comment may give, as in 'Dealt 1,000,000 hands'."""

import re
from decimal import Decimal

SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
SEED = re.compile(r"seed\w{0,2}\W{0,9}(?:(?:with|of|is) )?\d+", re.IGNORECASE)
DATE = re.compile(r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)")
NUMBER = re.compile(
    r"(?<![\w.])(?:10(?:\^|\*\*)(?P<power>\d\d?)"
    r"|(?P<grouped>[1-9]\d{0,2}(?:[,.'’_\s]\d{3}){1,6})"
    rf"|(?P<decimal>\d{{1,19}}(?:\.\d{{1,19}})?(?:e\+?\d\d?)?)(?: ?(?P<scale>{'|'.join(SCALES)}))?)\b",
    re.IGNORECASE,
)


def largest_number(title: str) -> int:
    """Of those that are not a seed or a date. It is 0 if there are none."""
    return max(map(_value, NUMBER.finditer(DATE.sub("", SEED.sub("", title)))), default=0)


def _value(found: re.Match[str]) -> int:
    if found["power"]:
        return 10 ** int(found["power"])
    if found["grouped"]:
        return int(re.sub(r"\D", "", found["grouped"]))
    return int(Decimal(found["decimal"]).scaleb(SCALES.get((found["scale"] or "").lower(), 0)))

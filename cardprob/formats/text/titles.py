"""The number of trials that a title or a comment may give, as in 'Dealt 1,000,000 hands'."""

import re
import unicodedata
from decimal import Decimal

from cardprob.support.limits import MOST_TRIALS

SCALES = {"k": 3, "thousand": 3, "m": 6, "million": 6, "b": 9, "bn": 9, "billion": 9}
SEED = re.compile(r"seed\w{0,2}\W{0,9}(?:(?:with|of|is) )?\d+", re.IGNORECASE)
DATE = re.compile(r"\b(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})(?!\d)")
RAISED = re.compile("[⁰¹²³⁴-⁹]+")
TIMES = re.compile(r"(?<=[\dkm]) ?(?:[*x×·⋅]|\\times|\\cdot) ?(?=\d)", re.IGNORECASE)
NUMBER = re.compile(
    r"(?<![\w.])(?:(?P<base>\d{1,9}) ?(?:\^|\*\*) ?[{(]?(?P<power>\d\d?)"
    r"|(?P<grouped>[1-9]\d{0,2}(?:[,.'’_\s]\d{3}){1,6})"
    rf"|(?P<decimal>\d{{1,19}}(?:\.\d{{1,19}})?(?:e\+?\d\d?)?)(?: ?(?P<scale>{'|'.join(SCALES)}))?)\b",
    re.IGNORECASE,
)


def largest_number(title: str) -> int:
    """Of those that are no seed or date, or else 0. A product, such as 2*10^5, is one number."""
    text = RAISED.sub(lambda raised: "^" + unicodedata.normalize("NFKC", raised[0]), title)
    text = TIMES.sub("×", DATE.sub("", SEED.sub("", text)))
    largest, product, end = Decimal(0), Decimal(1), 0
    for found in NUMBER.finditer(text):
        is_factor = text[end : found.start()] == "×"
        product = min(_value(found) * (product if is_factor else 1), Decimal(MOST_TRIALS))
        largest, end = max(largest, product), found.end()
    return int(largest)


def _value(found: re.Match[str]) -> Decimal:
    if found["power"]:
        return Decimal(int(found["base"]) ** int(found["power"]))
    if found["grouped"]:
        return Decimal(re.sub(r"\D", "", found["grouped"]))
    return Decimal(found["decimal"]).scaleb(SCALES.get((found["scale"] or "").lower(), 0))

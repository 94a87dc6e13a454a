"""Tables as LaTeX that needs only booktabs, amsmath and longtable, and that fits the page.

Nothing is scaled. A wide table gets smaller type, then its long cells go on to further lines, and at last
its columns are shared among several tables.
"""

import re
import unicodedata
from itertools import zip_longest
from typing import NamedTuple

from .cells import Cell
from .text import Grid, one_line

PAGE = 340  # points: just under the article class's line, which is as narrow as any in one column
NARROWEST = 110  # points, below which a cell is not broken
LONGEST_UNBROKEN = 38  # lines, past which the table may break across pages


class Size(NamedTuple):
    command: str
    scale: float
    padding: int  # points on each side of a cell

    def fits(self, widths: list[float]) -> bool:
        return self.scale * sum(widths) + 2 * self.padding * len(widths) <= PAGE


SIZES = [
    Size("", 1, 6),
    Size(r"\small", 0.93, 4),
    Size(r"\footnotesize", 0.86, 4),
    Size(r"\scriptsize", 0.8, 3),
]

_SPECIAL = {c: "\\" + c for c in "#$%&{}"} | {c: "{" + c + "}" for c in "[*"}
_SPECIAL |= {c: rf"\texttt{{\char{ord(c)}}}" for c in '~^"`'} | {"_": r"\_", "\xa0": "~"}
_NAMES = "\\textbackslash <textless >textgreater |textbar łl ŁL øo ØO ßss æae ÆAE œoe ŒOE ıi …dots £pounds"
_NAMES += " –textendash —textemdash ‘textquoteleft ’textquoteright “textquotedblleft ”textquotedblright"
_SPECIAL |= {name[0]: rf"\{name[1:]}{{}}" for name in _NAMES.split()}
_SIGNS = "♣clubsuit ♦diamondsuit ♥heartsuit ♠spadesuit ♢diamondsuit ♡heartsuit ×times ≤le ≥ge ±pm →to"
_SIGNS += " αalpha βbeta γgamma δdelta λlambda μmu πpi σsigma"
_SPECIAL |= {sign[0]: rf"$\{sign[1:]}$" for sign in _SIGNS.split()} | {"\ufe0f": ""}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        "`'^~=u.\"rHvcc",
        strict=True,
    )
)


def escaped(text: str) -> str:
    """Text that pdflatex prints as it stands. A character that it has no glyph for becomes [U+XXXX]."""
    letters = "".join(map(_letter, unicodedata.normalize("NFC", one_line(text))))
    return re.sub(r"(-(?=-)|'(?='))", r"\1{}", letters)  # no ligatures


def _letter(letter: str) -> str:
    if letter in _SPECIAL or letter.isascii():
        return _SPECIAL.get(letter, letter)
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(letter):04X}]"


def _points(text: str) -> float:
    """A generous width in 10-point Computer Modern."""
    return sum(_letter_points(letter) for letter in text)


def _letter_points(letter: str) -> float:
    for letters, points in (
        ("0123456789/acegkorsvxyzJ$*", 5.3),
        (" .,:;'!()-|[]fijltI", 3.9),
        ("MW—…Œœ", 10.5),
    ):
        if letter in letters:
            return points - 0.3 * letter.isdigit()
    if "U+" in _letter(letter):
        return 52
    return 5.6 if letter in "bdhnpqu" else 8.4


def _width(cell: Cell) -> float:
    if not cell.numeric:
        return _points(cell.text)
    return max(map(_points, cell.text.split("/"))) + 3 * ("/" in cell.text) + 16 * ("e" in cell.text)


def _number(text: str) -> str:
    if fraction := re.fullmatch(r"(-?)(\d+)/(\d+)", text):
        return r"${}\dfrac{{{}}}{{{}}}$".format(*fraction.groups())
    text = re.sub(r"^-(?=\d)", "$-$", text.replace("%", r"\%"))
    return "--" if text == "-" else re.sub(r"e(-?\d+)", r"${}\\times10^{\1}$", text)


def _lines(cell: Cell, room: float) -> list[str]:
    if _width(cell) <= room:
        return [_number(cell.text) if cell.numeric else escaped(cell.text)]
    if cell.numeric:
        digits = int(room / 5) - 5
        chunks = re.findall(rf"/?[^/e]{{1,{digits}}}(?:e-?\d+)?%?", cell.text)
        return [_number(chunk) for chunk in chunks]
    lines, word_room = [""], max(1, int(room / max(map(_letter_points, cell.text))))
    for word in one_line(cell.text).split():
        for piece in [word] if _points(word) <= room else re.findall(f".{{1,{word_room}}}", word):
            if lines[-1] and _points(f"{lines[-1]} {piece}") > room:
                lines.append("")
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return [escaped(line) for line in lines]


class _Column:
    def __init__(self, cells: tuple[Cell, ...], right: bool) -> None:
        head, *values = self.cells = cells
        self.align = "lr"[right]
        self.whole = max(map(_width, cells))
        # A heading may break between its words, so that the values set the width.
        self.wanted = max([*map(_points, head.text.split()), min(_width(head), 50), *map(_width, values)])
        self.least = min(self.wanted, NARROWEST)


def latex(grid: Grid) -> str:
    columns = list(map(_Column, zip(grid.header, *grid.rows, strict=True), grid.right))
    size = next((size for size in SIZES if size.fits([column.wanted for column in columns])), SIZES[2])
    groups = [[columns[0]]]
    for column in columns[1:]:
        if len(groups[-1]) > 1 and not size.fits([c.least for c in [*groups[-1], column]]):
            groups.append([columns[0]])
        groups[-1].append(column)
    title = [f"% {escaped(grid.title)}"] * bool(grid.title)
    opening = rf"\begingroup{size.command}\setlength{{\tabcolsep}}{{{size.padding}pt}}"
    tables = "\n\\par\\medskip\n".join(_table(group, size) for group in groups)
    return "\n".join([*title, opening, tables, r"\endgroup"])


def _rooms(columns: list[_Column], size: Size) -> list[float]:
    """Each column's width, with the widest cut down until they fit."""
    if size.fits(whole := [column.whole for column in columns]):
        return whole
    cut = ([min(column.wanted, most) for column in columns] for most in range(2 * PAGE, 0, -1))
    return next(filter(size.fits, cut))


def _table(columns: list[_Column], size: Size) -> str:
    rooms = _rooms(columns, size)
    header, *rows = (_row(row, rooms) for row in zip(*(column.cells for column in columns), strict=True))
    tall = any(len(row) > 1 or "dfrac" in row[0] for row in rows)
    body = [line for i, row in enumerate(rows) for line in [r"\addlinespace"] * (tall and i > 0) + row]
    layout, head = "".join(column.align for column in columns), [r"\toprule", *header, r"\midrule"]
    if sum(1 + ("dfrac" in line) for line in head + body) <= LONGEST_UNBROKEN:
        return "\n".join(
            [rf"\noindent\begin{{tabular}}{{{layout}}}", *head, *body, r"\bottomrule", r"\end{tabular}"]
        )
    # A killed row sets the widths, which longtable would otherwise learn only on a second run.
    sizing = " & ".join(rf"\hspace*{{{room * size.scale:.1f}pt}}" for room in rooms) + r" \kill"
    ends = [r"\endhead", r"\bottomrule", r"\endfoot"]
    return "\n".join([rf"\begin{{longtable}}{{{layout}}}", sizing, *head, *ends, *body, r"\end{longtable}"])


def _row(row: tuple[Cell, ...], rooms: list[float]) -> list[str]:
    lines = zip_longest(*map(_lines, row, rooms), fillvalue="")
    # A bracket that opens a line would be read as an option of booktabs' rules.
    return [re.sub(r"^\(", "{(}", " & ".join(line)) + r" \\" for line in lines]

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

# fmt: off
_TEXT_COMMANDS = {
    "\\": "textbackslash", "<": "textless", ">": "textgreater", "|": "textbar", "…": "dots", "£": "pounds",
    "ł": "l", "Ł": "L", "ø": "o", "Ø": "O", "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ı": "i",
    "–": "textendash", "—": "textemdash", "‘": "textquoteleft", "’": "textquoteright",
    "“": "textquotedblleft", "”": "textquotedblright",
}
_MATH_COMMANDS = {
    "♣": "clubsuit", "♦": "diamondsuit", "♥": "heartsuit", "♠": "spadesuit", "♢": "diamondsuit",
    "♡": "heartsuit", "×": "times", "≤": "le", "≥": "ge", "±": "pm", "→": "to", "α": "alpha", "β": "beta",
    "γ": "gamma", "δ": "delta", "λ": "lambda", "μ": "mu", "π": "pi", "σ": "sigma",
}
_ACCENTS = {  # the command for each combining mark
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c",
}
# fmt: on
_SPECIAL = {
    **{sign: "\\" + sign for sign in "#$%&{}_"},
    **{sign: "{" + sign + "}" for sign in "[*"},  # or the row before would take it for an option
    **{sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '~^"`'},
    **{sign: rf"\{name}{{}}" for sign, name in _TEXT_COMMANDS.items()},
    **{sign: rf"$\{name}$" for sign, name in _MATH_COMMANDS.items()},
    "\N{NO-BREAK SPACE}": "~",
    "\N{VARIATION SELECTOR-16}": "",  # follows a suit that was typed as an emoji
}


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
    if base.isascii() and marks == ["\N{COMBINING OGONEK}"]:  # LaTeX's default fonts have none
        return rf"{{\fontencoding{{T1}}\selectfont\k{{{base}}}}}"
    return f"{{[}}U+{ord(letter):04X}]"


def _points(text: str) -> float:
    """A generous width in 10-point Computer Modern."""
    return sum(_letter_points(letter) for letter in text)


def _letter_points(letter: str) -> float:
    if letter in "0123456789":
        return 5
    if letter in "/acegkorsvxyzJ$*":
        return 5.3
    if letter in " .,:;'!()-|[]fijltI":
        return 3.9
    if letter in "MW—…Œœ":
        return 10.5
    if "U+" in _letter(letter):
        return 52
    return 5.6 if letter in "bdhnpqu" else 8.4


def _width(cell: Cell) -> float:
    if not cell.numeric:
        return _points(cell.text)
    points = max(map(_points, cell.text.split("/")))  # a fraction is stacked
    if "/" in cell.text:
        points += 3
    if "e" in cell.text:  # set as a power of ten
        points += 16
    return points


def _number(text: str) -> str:
    if fraction := re.fullmatch(r"(-?)(\d+)/(\d+)", text):
        return r"${}\dfrac{{{}}}{{{}}}$".format(*fraction.groups())
    text = re.sub(r"^-(?=\d)", "$-$", text.replace("%", r"\%"))
    return "--" if text == "-" else re.sub(r"e\+?(-?)0*(\d+)", r"${}\\times10^{\1\2}$", text)


def _lines(cell: Cell, room: float) -> list[str]:
    """The cell as LaTeX, in lines of at most `room` points."""
    if _width(cell) <= room:
        return [_number(cell.text) if cell.numeric else escaped(cell.text)]
    if cell.numeric:
        digits = int(room / 5) - 5
        chunks = re.findall(rf"/?[^/e]{{1,{digits}}}(?:e-?\d+)?%?", cell.text)
        return [_number(chunk) for chunk in chunks]
    return [escaped(line) for line in _wrapped(cell.text, room)]


def _wrapped(text: str, room: float) -> list[str]:
    """Break between words, and within a word only if it is too long for a line."""
    most_letters = max(1, int(room / max(map(_letter_points, text))))
    lines = [""]
    for word in one_line(text).split():
        pieces = [word] if _points(word) <= room else re.findall(f".{{1,{most_letters}}}", word)
        for piece in pieces:
            if lines[-1] and _points(f"{lines[-1]} {piece}") > room:
                lines.append("")
            lines[-1] = f"{lines[-1]} {piece}".lstrip()
    return lines


class _Column:
    """Its widths: `whole` breaks no cell, `wanted` only the heading, and `least` long values too."""

    def __init__(self, cells: tuple[Cell, ...], right: bool) -> None:
        self.cells = cells
        head, *values = cells
        self.align = "r" if right else "l"
        self.whole = max(map(_width, cells))
        # A heading may break between its words, so that the values set the width.
        self.wanted = max([*map(_points, head.text.split()), min(_width(head), 50), *map(_width, values)])
        self.least = min(self.wanted, NARROWEST)


def latex(grid: Grid) -> str:
    columns = list(map(_Column, zip(grid.header, *grid.rows, strict=True), grid.right))
    wanted = [column.wanted for column in columns]
    # The smallest type is worth it only if it saves breaking cells.
    size = next((size for size in SIZES if size.fits(wanted)), SIZES[-2])
    title = [f"% {escaped(grid.title)}"] if grid.title else []
    opening = rf"\begingroup{size.command}\setlength{{\tabcolsep}}{{{size.padding}pt}}"
    tables = "\n\\par\\medskip\n".join(_table(group, size) for group in _shared_out(columns, size))
    return "\n".join([*title, opening, tables, r"\endgroup"])


def _shared_out(columns: list[_Column], size: Size) -> list[list[_Column]]:
    """The columns in groups that fit the page. Every group repeats the first column."""
    first, *others = columns
    groups = [[first]]
    for column in others:
        widths = [member.least for member in [*groups[-1], column]]
        if len(groups[-1]) > 1 and not size.fits(widths):
            groups.append([first])
        groups[-1].append(column)
    return groups


def _rooms(columns: list[_Column], size: Size) -> list[float]:
    """Each column's width, with the widest cut down until they fit."""
    whole = [column.whole for column in columns]
    if size.fits(whole):
        return whole
    cut = ([min(column.wanted, most) for column in columns] for most in range(2 * PAGE, 0, -1))
    return next(filter(size.fits, cut))


def _table(columns: list[_Column], size: Size) -> str:
    rooms = _rooms(columns, size)
    header, *rows = (_row(row, rooms) for row in zip(*(column.cells for column in columns), strict=True))
    layout = "".join(column.align for column in columns)
    head, body = [r"\toprule", *header, r"\midrule"], _body(rows)
    height = sum(2 if "dfrac" in line else 1 for line in head + body)
    if height <= LONGEST_UNBROKEN:
        opening = rf"\noindent\begin{{tabular}}{{{layout}}}"
        return "\n".join([opening, *head, *body, r"\bottomrule", r"\end{tabular}"])
    # A killed row sets the widths, which longtable would otherwise learn only on a second run.
    sizing = " & ".join(rf"\hspace*{{{room * size.scale:.1f}pt}}" for room in rooms) + r" \kill"
    ends = [r"\endhead", r"\bottomrule", r"\endfoot"]
    return "\n".join([rf"\begin{{longtable}}{{{layout}}}", sizing, *head, *ends, *body, r"\end{longtable}"])


def _body(rows: list[list[str]]) -> list[str]:
    """The rows' lines, with space between the rows if any is taller than a line."""
    tall = any(len(row) > 1 or "dfrac" in row[0] for row in rows)
    lines: list[str] = []
    for row in rows:
        if tall and lines:
            lines.append(r"\addlinespace")
        lines += row
    return lines


def _row(row: tuple[Cell, ...], rooms: list[float]) -> list[str]:
    lines = zip_longest(*map(_lines, row, rooms), fillvalue="")
    # A bracket that opens a line would be read as an option of booktabs' rules.
    return [re.sub(r"^\(", "{(}", " & ".join(line)) + r" \\" for line in lines]

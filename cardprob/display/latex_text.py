"""Text and mathematics as LaTeX, and how wide they are when set."""

import re
import unicodedata

from .text import one_line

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


def points(text: str) -> float:
    """A generous width in 10-point Computer Modern."""
    return sum(letter_points(letter) for letter in text)


def letter_points(letter: str) -> float:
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


def math_points(latex: str) -> float:
    """A rough width. A fraction is as wide as its wider part, and a power is in smaller type."""
    text = re.sub(r"\\left|\\right|\\[,;! ]|\s", "", latex)
    text = re.sub(r"\\(?!d?frac|binom)[a-zA-Z]+", "x", re.sub(r"[-+=]", "xxx", text))
    innermost = re.compile(r"\\(?:d?frac|binom)\{([^{}]*)\}\{([^{}]*)\}|(?<![}cm])\{([^{}]*)\}")
    while (simpler := innermost.sub(_as_wide, text)) != text:
        text = simpler
    return 4.7 * len(re.sub(r"\\[a-z]+|[\^_{}]", "", text))


def _as_wide(group: re.Match[str]) -> str:
    return group[3] if group[3] is not None else "x" + max(group[1], group[2], key=len)

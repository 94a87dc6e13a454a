"""The words that head a part of a list, and the lines that hold them."""

import re
from string import digits

from cardprob.formats.text.lines import FileLine, single_spaced

from .items import HeadingKind, ListHeading, count_in, is_comment

WORDS: dict[HeadingKind, str] = {
    "main": "deck, decklist, main, main deck, main board, library",
    "side": "side, side board, side deck, sb, maybe board, considering, extra deck",
    "tokens": "tokens",
    "command": "commander, commanders, companion",
    "total": "total, total cards, grand total, grand total cards, cards, cards total, totals, "
    "subtotal, sum, total count",
    "type": "creature, creatures, noncreature, noncreatures, land, lands, basic land, basic lands, spell, "
    "spells, other spell, other spells, instant, instants, sorcery, sorceries, instants and sorc., "
    "instants and sorceries, artifact, artifacts, enchantment, enchantments, planeswalker, planeswalkers, "
    "battle, battles, other, pokemon, pokémon, trainer, trainers, energy",
}
KINDS = {word.replace(" ", ""): kind for kind, words in WORDS.items() for word in words.split(",")}
UNDECORATED = re.compile(r"[^\W_].*[^\W_]")  # from the first letter or digit to the last
BEFORE_SIZE = " :–-(["


def kind_of(word: str) -> HeadingKind | None:
    return KINDS.get(word.casefold().replace(" ", ""))


def undecorated(line: FileLine) -> str:
    """The line without the marks around it, as in '== Lands =='."""
    match = UNDECORATED.search(single_spaced(line.text))
    return match[0] if match else ""


def split_size(text: str) -> tuple[str, str, str]:
    """The word, the separator and the number of a text such as 'Lands: 24'. The last two may be empty."""
    if text.lower().endswith(" cards") and text[: -len(" cards")][-1:].isdecimal():
        text = text[: -len(" cards")]
    stem = text.rstrip(digits)
    word = stem.rstrip(BEFORE_SIZE)
    return word, stem[len(word) :].strip(), text[len(stem) :]


def read_heading(line: FileLine) -> ListHeading | None:
    """The blank, comment or known heading on this line, if that is what it holds."""
    text = undecorated(line)
    if not any(character.isalnum() for character in line.text) and not is_comment(line):
        return ListHeading(line, "comment" if line.text else "blank")
    heading = _word_first(line, text) or _size_first(line, text)
    if heading is None and is_comment(line):
        return ListHeading(line, "comment")
    return heading


def _word_first(line: FileLine, text: str) -> ListHeading | None:
    word, separator, size = split_size(text)
    kind = kind_of(word)
    if kind is None:
        return None
    if not size:
        return ListHeading(line, "comment" if kind == "total" else kind)
    if kind == "type" and separator in ("", ":"):  # "Lands: 24" may be a card
        return None
    if kind == "main" and not separator and is_comment(line):  # "# Deck 2" is a title
        return ListHeading(line, kind)
    return ListHeading(line, kind, count_in(line, size))


def _size_first(line: FileLine, text: str) -> ListHeading | None:
    size, _, word = text.partition(" ")
    kind = kind_of(word)
    if size.isdecimal() and kind in ("main", "side", "tokens", "total"):
        return ListHeading(line, kind, count_in(line, size))
    return None

"""Reading decklists as people type and export them."""

import csv
import re
import unicodedata
from dataclasses import dataclass, field
from itertools import takewhile

from cardprob.support.errors import BadValue
from cardprob.support.files import FilePath, at_line, read_text

MAIN = r"deck(list)?|main ?(deck|board)?|library"
TYPES = (
    r"(non)?creatures?|(basic )?lands?|(other )?spells?|instants?|sorcery|sorceries|artifacts?|enchantments?"
    r"|planeswalkers?|battles?|other|pok[eé]mon|trainers?|energy"
)
SIDE = r"side ?(board|deck)?|sb|maybe ?board|considering|tokens|extra deck"
APART = r"companion|commanders?|about"  # these last only to the next blank line
SIZE = r"[\s:–-]*[(\[]?\d+( cards)?[)\]]?"
HEADING = re.compile(
    rf"[\W_]*(\d+ (?={MAIN}|{SIDE}))?((?P<main>{MAIN})|(?P<side>{SIDE})|(?P<apart>{APART})|(?P<type>{TYPES}))"
    rf"(?(type)(\s*[(\[]\d+[)\]])?|({SIZE})?)[\W_]*",
    re.IGNORECASE,
)
COUNT_FIRST = re.compile(r"(?:[-*•]\s+)?(?P<count>\d+)\s*(?:[xX×]\s+|\s|[x×](?=[A-Z]))\s*(?P<name>\S.*)")
COUNT_LAST = re.compile(r"(?:[-*•]\s+)?(?P<name>[^\s,].*?)(?:\s+[xX×]\s*|\s*:\s*|(?<=\D),)(?P<count>\d+)")
TAGS = re.compile(r"^\[\w{2,6}\]\s*|(\s+(\[[^\]]*\]|<[^>]*>|\^[^^]*\^|\*\w+\*|\(F\)))+$")
PRINTING = re.compile(r"\s+(\([A-Z0-9_]{2,6}\)|[(\[]\w{2,6}[)\]]\s+\S*\d\S*)$")
LEFT_OUT = re.compile(r"^SB:|\[[^\]]*(sideboard|maybeboard|commander|noDeck)", re.IGNORECASE)
COLUMNS = [
    {"name", "card", "card name", "cardname", "label"},
    {"count", "quantity", "qty", "copies", "amount", "number", "n", "#"},
    {"board", "section", "category"},
]
Entry = tuple[str, int]


@dataclass
class _Block:
    """Lines with no blank one between them."""

    entries: list[Entry] = field(default_factory=list)
    headed: bool = False


def read_decklist(path: FilePath) -> dict[str, int]:
    reader = _Reader()
    for number, line in enumerate(read_text(path).split("\n"), 1):
        with at_line(path, number):
            reader.read(unicodedata.normalize("NFC", line).replace("\xa0", " ").strip("\ufeff\x1a\0 \t"))
    blocks = [block for block in reader.blocks if block.entries]
    # Some programs mark the sideboard with nothing but a blank line after a full deck.
    if len(blocks) == 2 and not (reader.has_sideboard or blocks[1].headed):
        first, second = (_size(_cards(block.entries)) for block in blocks)
        blocks = blocks[:1] if (first == 40 or first >= 60) and second <= 15 else blocks
    spellings: dict[str, str] = {}
    counts: dict[str, int] = {}
    for name, count in _cards([entry for block in blocks for entry in block.entries]):
        name = spellings.setdefault(name.casefold().replace("’", "'"), name)
        counts[name] = counts.get(name, 0) + count
    if not counts:
        raise BadValue(
            f"{path} lists no cards, outside any sideboard. Write lines such as '4 Lightning Bolt'."
        )
    return counts


def _cards(entries: list[Entry]) -> list[Entry]:
    """Leave out totals. "24 Lands" is one only if the cards listed under it come to 24."""

    def is_card(entry: Entry) -> bool:
        return not re.fullmatch(TYPES, entry[0], re.IGNORECASE)

    entries = [
        entry
        for entry in entries
        if not re.fullmatch(r"(grand )?total( cards)?|cards( total)?", entry[0], re.I)
    ]
    return [
        e
        for i, e in enumerate(entries)
        if is_card(e) or not 0 < e[1] == _size(list(takewhile(is_card, entries[i + 1 :])))
    ]


def _size(entries: list[Entry]) -> int:
    return sum(count for _, count in entries)


class _Reader:
    def __init__(self) -> None:
        self.blocks, self.section, self.has_sideboard = [_Block()], "main", False
        self.left_out = 0  # entries since the last heading
        self.columns: list[list[int]] = []  # of the name, the count and the board, once a header has said

    def read(self, line: str) -> None:
        if not line.strip(',;"'):
            self.blocks.append(_Block())
            self.section = "main" if self.section == "apart" and self.left_out else self.section
        elif heading := HEADING.fullmatch(line):
            self._begin(next(kind for kind in ("main", "side", "apart", "type") if heading[kind]))
        elif re.match(r"#(?![,;\t])|//", line):
            self.blocks[-1].headed = True
        elif LEFT_OUT.search(line) or (self.section == "apart" and line.startswith("Name")):
            self.has_sideboard |= self.section != "apart"
            self.left_out += 1
        elif not self._is_header(line):
            entry = self._entry(re.sub(r"\s+#.*", "", line))
            if entry and self.section == "main":
                self.blocks[-1].entries.append(entry)
            else:
                self.left_out += 1

    def _begin(self, kind: str) -> None:
        self.has_sideboard |= kind == "side"
        if kind != "type" or self.section == "apart":  # a sideboard may have Lands of its own
            self.section = "main" if kind == "type" else kind
        self.blocks[-1].headed, self.left_out = True, 0

    def _is_header(self, line: str) -> bool:
        for cells in _readings(line.lower()):
            columns = [[i for i, cell in enumerate(cells) if cell in headings][:1] for headings in COLUMNS]
            if all(columns[:2]):
                self.columns = columns
                return True
        return bool(re.fullmatch(r"sep=.", line))

    def _entry(self, line: str) -> Entry | None:
        """None for a row that its board column leaves out."""
        names, counts, boards = self.columns or ([0, 1], [1, 0], [])
        for cells in (
            row
            for row in _readings(line)
            if len(row) > max(names + counts) and (self.columns or len(row) == 2)
        ):
            found = [
                (cells[n], cells[c])
                for n, c in zip(names, counts, strict=True)
                if re.fullmatch(r"\d+(\.0+)?", cells[c])
            ]
            if len(found) == 2:
                raise BadValue(f"{line!r} has two numbers. Add a header, 'name,count' or 'count,name'.")
            if any(
                re.fullmatch(f"{SIDE}|{APART}|maybe", "".join(cells[i : i + 1]), re.IGNORECASE)
                for i in boards
            ):
                return None
            if found and found[0][0]:
                return _name(found[0][0]), int(found[0][1].partition(".")[0])
        line = _readings(line)[0][0] if re.fullmatch(r'"[^"]*"[,;]*', line) else line.rstrip(",;")
        if match := COUNT_FIRST.fullmatch(line) or COUNT_LAST.fullmatch(line):
            return _name(match["name"]), int(match["count"])
        raise BadValue(f"Cannot read {line!r}. Write a whole count and a name, such as '4 Lightning Bolt'.")


def _readings(line: str) -> list[list[str]]:
    """The line's cells under each delimiter, less empty ones at the end."""
    rows = (
        next(csv.reader([line.rstrip(mark)], delimiter=mark, skipinitialspace=True), []) for mark in ",;\t"
    )
    return [[cell.strip(" \t\0") for cell in row] for row in rows]


def _name(text: str) -> str:
    """A card's name without its set, number, finish and tags."""
    return " ".join(PRINTING.sub("", TAGS.sub("", text)).split()) or text

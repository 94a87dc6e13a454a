"""Yu-Gi-Oh!'s .ydk: one passcode a line, under '#main', '#extra' or '!side'. The passcodes are the labels."""

from cardprob.formats.decklists.items import ListEntry, is_comment
from cardprob.formats.text.lines import FileLine

SECTIONS = ("#main", "#extra", "!side", "#side", "!extra")


def recognises(lines: list[FileLine]) -> bool:
    return any(map(_section, lines)) and any(map(_passcode, lines))


def read(lines: list[FileLine]) -> list[ListEntry]:
    entries: list[ListEntry] = []
    in_main = True
    for line in lines:
        if section := _section(line):
            in_main = section == "#main"
            if in_main and entries:
                raise line.refusal("A second deck starts here. Give each deck a file of its own.")
        elif passcode := _passcode(line):
            if in_main:
                entries.append(ListEntry(line, passcode, 1))
        elif line.text and not is_comment(line):
            raise line.unreadable("A .ydk file has one passcode a line, such as '89631139'.")
    return entries


def _section(line: FileLine) -> str | None:
    text = "".join(line.text.lower().split()).removesuffix(":").removesuffix("deck")
    return text if text in SECTIONS else None


def _passcode(line: FileLine) -> str | None:
    text = line.text.partition("--")[0].partition("#")[0].strip()  # some programs add the card's name
    return text if text.isdecimal() else None

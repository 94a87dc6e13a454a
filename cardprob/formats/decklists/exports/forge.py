"""Forge's .dck: sections such as '[Main]', over lines such as '4 Lightning Bolt|M10|1'."""

from dataclasses import replace

from cardprob.formats.decklists.items import ListEntry, ListHeading, ListItem
from cardprob.formats.decklists.names import with_bare_names
from cardprob.formats.decklists.outline import main_deck
from cardprob.formats.decklists.typed import read_item
from cardprob.formats.text.lines import FileLine, shown

DETAILS = {"metadata", "general", "quest", "duel", "shop"}
OWN_ZONES = {"avatar", "planes", "schemes", "conspiracy", "dungeon", "attractions", "contraptions"}
LEFT_OUT = {"sideboard", "commander"} | OWN_ZONES


def recognises(lines: list[FileLine]) -> bool:
    sections = set(map(_section, lines))
    if "metadata" in sections:
        return True
    # A typed list may say [Main] too.
    has_sets = any("|" in line.text for line in lines)
    return "main" in sections and (has_sets or bool(sections & (DETAILS | OWN_ZONES)))


def read(lines: list[FileLine]) -> list[ListEntry]:
    mains = [line for line in lines if _section(line) == "main"]
    if len(mains) > 1:
        raise mains[1].refusal("A second deck starts here. Give each deck a file of its own.")
    items: list[ListItem] = []
    section = "metadata"
    for line in lines:
        if name := _section(line):
            section = name
            items.append(_heading(line, name))
        elif section not in DETAILS and line.text:
            items.append(_item(line))
        elif line.text[:1].isdecimal() and "=" not in line.text:
            raise line.unreadable("Write '[Main]' above the cards of the deck.")
    return main_deck(with_bare_names(items))


def _section(line: FileLine) -> str | None:
    if line.text.startswith("[") and line.text.endswith("]"):
        return line.text[1:-1].strip().lower()
    return None


def _heading(line: FileLine, name: str) -> ListHeading:
    if name != "main" and name not in DETAILS | LEFT_OUT:
        raise line.refusal(f"The section {shown(line.text)} is not known. Write '[Main]' or '[Sideboard]'.")
    if name == "commander":
        return ListHeading(line, "command")
    return ListHeading(line, "main" if name == "main" else "side")


def _item(line: FileLine) -> ListItem:
    card = line.text.partition("|")[0].strip().removesuffix("+")  # a plus marks a foil
    item = read_item(replace(line, text=card))
    return replace(item, style="certain") if isinstance(item, ListEntry) else item

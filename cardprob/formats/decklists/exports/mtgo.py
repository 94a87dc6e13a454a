"""MTGO's .dek: XML, with an element such as <Cards Quantity="4" Sideboard="false" Name="Opt"/> a card."""

from xml.parsers import expat

from cardprob.formats.decklists.items import ListEntry, count_in
from cardprob.formats.text.lines import FileLine, shown, single_spaced

OPENINGS = ("<?xml", "<!", "<Deck ")


def recognises(lines: list[FileLine]) -> bool:
    first = next((line.text for line in lines if line.text), "")
    return first.startswith(OPENINGS) or (
        first.startswith("<Deck") and any("<Cards" in line.text for line in lines)
    )


def read(lines: list[FileLine]) -> list[ListEntry]:
    (line, root, _), *elements = _elements(lines)
    if root != "Deck":
        raise line.refusal(f"This XML holds {shown(root)}, not an MTGO 'Deck'. Export the deck as text.")
    entries = [_entry(line, attributes) for line, tag, attributes in elements if tag == "Cards"]
    return [entry for entry in entries if entry.zone == "main"]


def _elements(lines: list[FileLine]) -> list[tuple[FileLine, str, dict[str, str]]]:
    """Each element's line, tag and attributes."""
    first = next(i for i, line in enumerate(lines) if line.text)  # XML allows nothing before its declaration
    parser = expat.ParserCreate()
    elements = []

    def here() -> FileLine:
        return lines[first + parser.CurrentLineNumber - 1]

    def add_element(tag: str, attributes: dict[str, str]) -> None:
        elements.append((here(), tag, attributes))

    def refuse_doctype(*_: object) -> None:  # without one, no entity can swell or name another file
        raise here().refusal("An MTGO deck has no DOCTYPE. Remove it, or export the deck again.")

    parser.StartElementHandler = add_element
    parser.StartDoctypeDeclHandler = refuse_doctype
    try:
        parser.Parse("\n".join(line.raw for line in lines[first:]).lstrip(), True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise here().refusal(f"The XML is broken: {reason}. Export the deck again.") from None
    return elements


def _entry(line: FileLine, attributes: dict[str, str]) -> ListEntry:
    values = {key.lower(): single_spaced(value) for key, value in attributes.items()}
    if not values.get("name") or "quantity" not in values:
        raise line.refusal("A Cards element needs a Name and a Quantity. Export the deck again, or as text.")
    sideboard = values.get("sideboard", "false").lower()
    if sideboard not in ("true", "false", "1", "0"):
        raise line.refusal(f"Sideboard must be 'true' or 'false', not {shown(sideboard)}.")
    count = count_in(line, values["quantity"])
    return ListEntry(line, values["name"], count, zone="side" if sideboard in ("true", "1") else "main")

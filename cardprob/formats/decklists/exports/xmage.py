"""XMage's .dck: lines such as '4 [M10:146] Lightning Bolt', with 'SB:' before those of the sideboard."""

import re

from cardprob.formats.decklists import typed
from cardprob.formats.decklists.items import ListEntry
from cardprob.formats.text.lines import FileLine

CARD = re.compile(r"\d+\s+\[\w+:[^\]]+\]")
LAYOUTS = ("LAYOUT MAIN", "LAYOUT SIDEBOARD")  # where the cards lie on the screen
DETAILS = ("NAME:", "AUTHOR:", *LAYOUTS)


def recognises(lines: list[FileLine]) -> bool:
    return any(CARD.match(line.text) or line.text.startswith(LAYOUTS) for line in lines)


def read(lines: list[FileLine]) -> list[ListEntry]:
    # SB: marks the sideboard, so a blank line means nothing.
    return typed.read([line for line in lines if line.text and not line.text.upper().startswith(DETAILS)])

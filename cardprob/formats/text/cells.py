"""Cutting a line into cells."""

import csv
import re

from .lines import FileLine

DELIMITERS = ",;\t|"
DELIMITER = re.compile(f"[{DELIMITERS}]")


def csv_cells(line: FileLine, delimiter: str) -> list[str]:
    """By one delimiter, which a quoted cell may hold."""
    try:
        row = next(csv.reader([line.raw], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        raise line.refusal("This line is too long to be cut into cells.") from None
    return [cell.strip() for cell in row]


def cells_of(text: str) -> list[str]:
    """By any delimiter, or else by spaces."""
    cells = DELIMITER.split(text) if DELIMITER.search(text) else text.split()
    return [cell.strip(' "') for cell in cells]

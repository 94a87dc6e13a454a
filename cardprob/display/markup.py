"""Tables as Markdown, CSV and HTML. In each, a user's text stays text."""

import csv
import html
import io
import re

from .cells import Cell
from .text import Grid, aligned, one_line, width

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~^$#{}<>&]")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), one_line(text))


def markdown(grid: Grid) -> str:
    rows = [[_markdown_text(cell.text) for cell in row] for row in [grid.header, *grid.rows]]
    widths = [min(max(3, *map(width, column)), 40) for column in zip(*rows, strict=True)]
    rules = ["-" * (n - 1) + (":" if right else "-") for n, right in zip(widths, grid.right, strict=True)]
    rows.insert(1, rules)
    lines = ["| " + " | ".join(aligned(row, widths, grid.right)) + " |" for row in rows]
    if title := grid.title.strip():
        lines = [f"**{_markdown_text(title)}**", "", *lines]
    return "\n".join(lines)


def _csv_text(cell: Cell) -> str:
    if cell.numeric:
        return cell.text.replace(",", "")
    text = re.sub(r"\r\n?", "\n", cell.text)
    # A spreadsheet would run text that opens like a formula, and an apostrophe is its mark for text.
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def comma_separated(grid: Grid) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_csv_text, row) for row in [grid.header, *grid.rows])
    return text.getvalue().removesuffix("\n")


def _html_text(text: str) -> str:
    # A dollar in an element of its own cannot open a formula in a notebook.
    return html.escape(text).replace("$", "<span>$</span>")


def _html_cell(tag: str, cell: Cell, right: bool) -> str:
    style = "text-align:right" if right else "text-align:left"
    if len(cell.text) > 30 and " " not in cell.text:
        style += ";word-break:break-all"
    return f'<{tag} style="{style}">{_html_text(cell.text)}</{tag}>'


def _html_row(tag: str, row: list[Cell], right: list[bool]) -> str:
    cells = (_html_cell(tag, cell, to_right) for cell, to_right in zip(row, right, strict=True))
    return "<tr>" + "".join(cells) + "</tr>"


def hypertext(grid: Grid) -> str:
    lines = ['<table class="tex2jax_ignore mathjax_ignore">']
    if grid.title:
        lines.append(f'<caption style="caption-side:top">{_html_text(grid.title)}</caption>')
    lines += [f"<thead>{_html_row('th', grid.header, grid.right)}</thead>", "<tbody>"]
    lines += [_html_row("td", row, grid.right) for row in grid.rows]
    return "\n".join([*lines, "</tbody>", "</table>"])

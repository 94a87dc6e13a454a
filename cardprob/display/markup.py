"""Tables as Markdown, CSV and HTML. In each, a user's text stays text."""

import csv
import html
import io
import re
from collections import Counter

from .cells import UNDEFINED, TableCell
from .grid import Grid
from .text import aligned, one_line, width

_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]|~^$#{}<>&]")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MATH_SIGNS = {"|": r"\vert ", r"\|": r"\Vert ", "<": r"\lt ", ">": r"\gt "}
TOO_LONG_TO_SET = 300  # characters of a fraction, past which mathematics would run off the page
# Paul Tol's light scheme, which colour-blind readers can tell apart and on which black is legible.
_PALETTE = ["#77AADD", "#EE8866", "#EEDD88", "#44BB99", "#FFAABB", "#99DDFF", "#BBCC33", "#AAAA00", "#DDDDDD"]


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(lambda sign: _ENTITIES.get(sign[0], "\\" + sign[0]), one_line(text))


def _markdown_cell(cell: TableCell) -> str:
    if fraction := cell.long_fraction:
        return r"$\dfrac{{{}}}{{{}}}$".format(*fraction) if len(cell.text) <= TOO_LONG_TO_SET else cell.text
    if cell.latex is None:
        return _markdown_text(cell.text)
    # A bar would end the cell, and an angle bracket could open a tag.
    latex = re.sub(r"\\?\||[<>]", lambda sign: _MATH_SIGNS[sign[0]], one_line(cell.latex))
    return f"${latex.strip()}$"


def markdown(grid: Grid) -> str:
    rows = [list(map(_markdown_cell, row)) for row in [grid.header, *grid.rows]]
    for row in rows[grid.first_below + 1 :]:
        row[:] = [text and f"**{text}**" for text in row]
    widths = [min(max(3, *map(width, column)), 40) for column in zip(*rows, strict=True)]
    rules = ["-" * (n - 1) + (":" if right else "-") for n, right in zip(widths, grid.right, strict=True)]
    rows.insert(1, rules)
    lines = ["| " + " | ".join(aligned(row, widths, grid.right)) + " |" for row in rows]
    if title := "".join(map(_markdown_cell, grid.title)).strip():
        lines = [f"**{title}**", "", *lines]
    return "\n".join([f'<a id="{grid.label}"></a>', "", *lines] if grid.label else lines)


def _csv_text(cell: TableCell) -> str:
    if cell.numeric:
        return re.sub("[,<>]", "", cell.text)  # a program must be able to read it as a number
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


def _html_contents(cell: TableCell) -> str:
    if cell.latex is not None:
        return rf'<span class="tex2jax_process mathjax_process">\({html.escape(cell.latex)}\)</span>'
    if not cell.long_fraction:
        return _html_text(cell.text)
    top, bottom = cell.long_fraction  # the unseen stroke is for whoever copies it
    return (
        '<span style="display:inline-block;text-align:center;vertical-align:middle">'
        f'<span style="display:block;border-bottom:1px solid">{top}<span style="font-size:0">/</span></span>'
        f"{bottom}</span>"
    )


def _html_cell(tag: str, cell: TableCell, right: bool, colour: str | None) -> str:
    style = "text-align:right" if right else "text-align:left"
    if len(cell.text) > 30 and " " not in cell.text:
        style += ";word-break:break-all"
    if colour:
        style = f"text-align:center;color:black;background:{colour}"
    return f'<{tag} style="{style}">{_html_contents(cell)}</{tag}>'


def _html_row(tag: str, row: list[TableCell], grid: Grid, colours: dict[TableCell, str]) -> str:
    first = grid.coloured_from or 0
    cells = (
        _html_cell(tag, cell, right, colours.get(cell) if column >= first else None)
        for column, (cell, right) in enumerate(zip(row, grid.right, strict=True))
    )
    return "<tr>" + "".join(cells) + "</tr>"


def _colours(grid: Grid) -> dict[TableCell, str]:
    """One for each text of a chart, in alphabetical order. Past the palette, the rarest get none."""
    if grid.coloured_from is None:
        return {}
    counts = Counter(cell for row in grid.rows for cell in row[grid.coloured_from :] if cell != UNDEFINED)
    commonest = [cell for cell, _ in counts.most_common(len(_PALETTE))]
    return dict(zip(sorted(commonest), _PALETTE, strict=False))


def hypertext(grid: Grid) -> str:
    label, colours = f' id="{grid.label}"' if grid.label else "", _colours(grid)
    lines = [f'<table{label} class="tex2jax_ignore mathjax_ignore">']
    if grid.title:
        lines.append(
            f'<caption style="caption-side:top">{"".join(map(_html_contents, grid.title))}</caption>'
        )
    rows = [_html_row("td", row, grid, colours) for row in grid.rows]
    lines += [f"<thead>{_html_row('th', grid.header, grid, {})}</thead>"]
    lines += ["<tbody>", *rows[: grid.first_below], "</tbody>"]
    if grid.below:
        lines += ['<tfoot style="border-top:1px solid">', *rows[grid.first_below :], "</tfoot>"]
    return "\n".join([*lines, "</table>"])

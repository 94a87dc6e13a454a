"""Which columns of a grid hold the outcome and which the count. If two would do, neither is chosen."""

from cardprob.formats.text.headings import COUNT_HEADINGS, is_count_heading
from cardprob.formats.text.numbers import counts_up, is_figure, number_in
from cardprob.support.errors import BadValue

from .grid import CountsGrid, GridRow
from .names import OutcomeNames

INDEX_HEADINGS = {"", "index", "level_0", "unnamed:0", "x", "...1", "id", "row", "#", "no", "no."}
SHARE_HEADINGS = {"share", "percent", "percentage", "pct", "%", "prop", "proportion", "probability"}


def names_and_counts(grid: CountsGrid, names: OutcomeNames) -> list[GridRow]:
    """Rows of two cells: an outcome's name, and its count."""
    if not grid.rows:
        return []
    name_at, count_at = _chosen(grid, names)
    return [GridRow(place, [_name(cells, name_at), cells[count_at]]) for place, cells in grid.rows]


def _chosen(grid: CountsGrid, names: OutcomeNames) -> tuple[list[int], int]:
    columns = list(range(len(grid.headings)))
    if len(columns) == 2:
        return _of_two(grid, 0, 1, names)
    headed = [at for at in columns if grid.heading(at) in COUNT_HEADINGS]
    if not headed:  # as R heads its counts
        headed = [at for at in columns if is_count_heading(grid.headings[at])]
        headed = headed if [grid.heading(at) for at in headed] == ["freq"] else []
    if len(headed) == 1:
        return _name_columns(grid, headed[0], names), headed[0]
    return _without_count_heading(grid, columns, names)


def _name(cells: list[str], name_at: list[int]) -> str:
    """Several cells make a tuple, except in a row of totals, which leaves some empty."""
    parts = [cells[at] for at in name_at]
    return f"({', '.join(parts)})" if any(parts[1:]) else parts[0]


def _of_two(grid: CountsGrid, left: int, right: int, names: OutcomeNames) -> tuple[list[int], int]:
    """The outcome comes first, unless the headings or the values say otherwise."""
    first, second = grid.column(left), grid.column(right)
    says_left = grid.heading(left) in COUNT_HEADINGS or grid.heading(right) == "outcome"
    says_right = is_count_heading(grid.headings[right]) and grid.heading(right) != "0"
    if grid.heading(right) in COUNT_HEADINGS or (says_right and not says_left):
        return [left], right
    if says_left and not is_count_heading(grid.headings[right]) and not _is_index(grid, left):
        return [right], left
    if not all(map(names.knows, second)) or not all(map(is_figure, first)):
        return [left], right
    is_series = grid.heading(left) == "" != grid.heading(right) and counts_up(first)
    if names.knows_all(first) and not says_left and not is_series:
        return [left], right
    if grid.heading(left) == "outcome" and not counts_up(first):
        return [left], right
    if len(set(second)) == len(second) and not any(map(names.knows, first)) and not _is_index(grid, left):
        return [right], left
    raise BadValue(
        f"{grid.rows[0].place}: the second column could hold counts or outcomes. Head the right one "
        "'count', as in outcome,count. If these are outcomes one by one, count them first."
    )


def _without_count_heading(
    grid: CountsGrid, columns: list[int], names: OutcomeNames
) -> tuple[list[int], int]:
    """With no column headed `count`, every other column must be accounted for."""
    while len(columns) > 2 and _is_share(grid, columns[-1]) and is_count_heading(grid.headings[columns[-2]]):
        columns = columns[:-1]
    *before, last = columns
    if is_count_heading(grid.headings[last]) and (parts := _tuple_columns(grid, before, names)):
        return parts, last
    if len(columns) == 2 and not _is_index(grid, 0):
        return before, last
    if len(columns) == 3 and grid.heading(0) in INDEX_HEADINGS:
        has_names = any(map(names.knows, grid.column(1))) and not names.knows_all(grid.column(0))
        if _is_index(grid, 0) or has_names or _is_shuffled_index(grid):
            return _of_two(grid, 1, 2, names)
    raise BadValue(
        f"{grid.rows[0].place}: expected an outcome and its count, not {len(grid.headings)} columns. "
        "If there are more, head the right one 'count'."
    )


def _name_columns(grid: CountsGrid, count_at: int, names: OutcomeNames) -> list[int]:
    others = [at for at in range(len(grid.headings)) if at != count_at]
    if parts := _tuple_columns(grid, others[:count_at], names):
        return parts
    if headed := [at for at in others if grid.heading(at) == "outcome"]:
        return headed[:1]
    others = [at for at in others if grid.heading(at) not in SHARE_HEADINGS] or others
    # A number after the count is likelier a statistic than an outcome.
    unindexed = [at for at in others if not _is_index(grid, at)]
    for group in [at for at in unindexed if at < count_at], unindexed:
        if known := [at for at in group if any(map(names.knows, grid.column(at)))]:
            return [_only(grid, known, count_at, names)]
    # Failing all else, the last index is the outcomes, which happen to count up.
    before = [at for at in others if at < count_at]
    return [at for at in before if at in unindexed][:1] or before[-1:] or others[:1]


def _only(grid: CountsGrid, columns: list[int], count_at: int, names: OutcomeNames) -> int:
    """The one column of outcomes, among those that hold some."""
    if columns[0] > count_at > 0 and names.knows_all(grid.column(0)):
        columns = [0, *columns]  # what looked like an index may be the outcomes 0, 1, 2, ...
    else:
        columns = [at for at in columns if grid.heading(at) not in INDEX_HEADINGS - {"x"}] or columns
    columns = [at for at in columns if len(set(grid.column(at))) == len(grid.rows)] or columns
    if any(grid.column(at) != grid.column(columns[0]) for at in columns):
        choices = " or ".join(repr(grid.headings[at]) for at in columns[:2])
        raise BadValue(f"{grid.rows[0].place}: the outcome could be {choices}. Head the right one 'outcome'.")
    return columns[0]


def _tuple_columns(grid: CountsGrid, columns: list[int], names: OutcomeNames) -> list[int]:
    """These columns, perhaps without an index, if together they spell outcomes that are tuples."""
    for parts in columns, columns[1:]:
        filled = [row.cells for row in grid.rows if all(row.cells[at] for at in parts)]
        if len(parts) > 1 and any(names.knows(_name(cells, parts)) for cells in filled):
            return parts
    return []


def _is_index(grid: CountsGrid, at: int) -> bool:
    return grid.heading(at) in INDEX_HEADINGS and counts_up([cell for cell in grid.column(at) if cell])


def _is_shuffled_index(grid: CountsGrid) -> bool:
    """Sorting or filtering leaves row numbers in no order, so the last heading must speak for them."""
    return is_count_heading(grid.headings[-1]) and not is_count_heading(grid.headings[1])


def _is_share(grid: CountsGrid, at: int) -> bool:
    numbers = [number_in(cell.replace(",", ".")) for cell in grid.column(at)]
    return grid.heading(at) in SHARE_HEADINGS or all(n is not None and 0 <= n < 1 for n in numbers)

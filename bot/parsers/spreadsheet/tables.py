"""Find a worksheet's header, and split the rows below it into columns."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from dataclasses import dataclass
from datetime import timedelta
from itertools import compress, pairwise

from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import is_likely_score, is_marks, is_name, parse_integer, parse_number
from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.dates import add_year, is_date
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.loader import MAX_ROW_LENGTH, SheetRow, Worksheet
from bot.parsers.spreadsheet.model import MAX_CELLS, MAX_COLUMNS, FileTooLargeError

_MAX_HEADER_INDEX = 50
_MAX_GROUP_SIZE = 6  # games or balls under one merged heading
_MIN_HEADER_FILL = 0.25  # of the first row of games
_ROLE_WORDS = vocabulary.BOWLER | vocabulary.DATE | vocabulary.GAME | vocabulary.FRAME | vocabulary.SCORE
_MAX_DATE_GAP = timedelta(days=183)  # a longer one between adjacent rows is probably a change of year
_YEAR_PATTERN = re.compile(r"(?<![-–/\d])20\d\d(?! ?[-–/] ?\d|\d)")  # not in a season such as 2024-25
_EARLY_TIME_PATTERN = re.compile(r"0\d?:\d\d.*|(?:12|[1-4]):\d\d\b.*a\.?m\.?", re.IGNORECASE)


@dataclass(eq=False)
class Table:
    sheet_name: str
    row_numbers: list[int]
    columns: list[Column]
    title_dates: Column  # the last date that stands as a title above each row
    title_names: Column
    sheet_column: Column  # `sheet_name` in every row
    unread_row_numbers: list[int]  # above the header, although they hold a likely score

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns, self.title_dates, self.title_names, self.sheet_column]

    def format_row_number(self, row: int) -> str:
        return f"{self.row_numbers[row]} of {self.sheet_name}" if self.sheet_name else str(self.row_numbers[row])

    def find_columns(self, words: Set[str], allowed: Set[str] = frozenset()) -> list[Column]:
        return [column for column in self.columns if column.heading.has_only(words, allowed)]


def build_table(worksheet: Worksheet) -> Table:
    """Raises UserError if the worksheet has too many columns or cells."""
    rows = worksheet.rows
    _check_size(len(set().union(*(row.cells for row in rows))), len(rows))
    start = _find_body_start(rows)
    header = rows[start - 1].cells if start else {}
    groups = rows[start - 2].cells if start > 1 and _is_subheader(rows, start - 1) else {}
    first_index = min(header, default=0)
    header_flags = [_is_header(row, previous, header) for previous, row in zip([None, *rows], rows, strict=False)]
    # The header's first cell is a title if it changes from block to block.
    has_title_cell = any(row.cells.get(first_index) not in header.values() for row in compress(rows, header_flags))
    headings = {index: text for index, text in header.items() if not (has_title_cell and index == first_index)}
    body, dates, names, date, name = [], [], [], "", ""
    moved_indexes: dict[int, int] = {}
    for index, (row, is_header) in enumerate(zip(rows, header_flags, strict=True)):
        title = _get_title(row)
        if is_header:
            title = row.cells.get(first_index, "") if has_title_cell else ""
            moved_indexes = _align_header(row, headings, first_index if has_title_cell else None)
            _check_size(len(headings), len(rows))
        date, name = (title, name) if is_date(title) else (date, title if title and is_name(title) else name)
        if index >= start and not is_header and row.cells != groups and not (title and len(row.cells) > 1):
            cells = {moved_indexes.get(each, each): cell for each, cell in row.cells.items()} if moved_indexes else None
            body.append(row._replace(cells=cells) if cells else row)
            dates.append(date)
            names.append(name)
    titles = [worksheet.name, *(cell for row in rows[: max(start - 1, 0)] for cell in row.cells.values())]
    columns = _add_title_year(list(_build_columns(body, headings, groups)), titles)
    return Table(
        worksheet.name,
        [row.number for row in body],
        _join_columns(columns),
        Column(None, "The dates above the rows", dates),
        Column(None, "The names above the rows", names),
        Column(None, "The sheet's name", [worksheet.name] * len(body)),
        [row.number for row in rows[: max(start - 1, 0)] if _has_scores(row)],
    )


def _check_size(column_count: int, row_count: int) -> None:
    if column_count > MAX_COLUMNS or column_count * row_count > MAX_CELLS:
        raise FileTooLargeError(f"That file has over {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells.")


def _build_columns(body: list[SheetRow], headings: dict[int, str], groups: dict[int, str]) -> Iterator[Column]:
    indexes = sorted(set(headings).union(groups, *(row.cells for row in body)))
    title_counts = Counter[str]()
    upper_text, merged_texts = "", dict[int, str]()
    for index in indexes:
        upper_text = groups.get(index, upper_text)
        text = headings.get(index) or groups.get(index, "")
        # A column without a heading may continue the merged cell on its left.
        group_text = upper_text if index in headings else "" if text else merged_texts.get(index - 1, "")
        merged_texts[index] = group_text or text
        title = f"{group_text} {text}".strip() if text else f"Column {index + 1}"
        title_counts[title.casefold()] += 1
        if (count := title_counts[title.casefold()]) > 1:
            title += f" ({count})"
        yield Column(index, title, [row.cells.get(index, "") for row in body], text, group_text)


def _add_title_year(columns: list[Column], titles: list[str]) -> list[Column]:
    """Complete dates such as `Mar 4` if `titles` state one year, unless the dates continue into another."""
    years = set(_YEAR_PATTERN.findall(" ".join(titles)))
    for index, column in enumerate(columns if len(years) == 1 else ()):
        if column.heading.has_only(vocabulary.DATE) and not column.holds_dates:
            dates = {cell: date for cell in column.values if (date := add_year(cell, min(years)))}
            if dates and all(abs(after - before) < _MAX_DATE_GAP for before, after in pairwise(dates.values())):
                cells = [str(dates.get(cell, cell)) for cell in column.raw_cells]
                columns[index] = Column(column.index, f"{column.title} (in {min(years)})", cells, "Date", "Year")
    return columns


def _join_columns(columns: list[Column]) -> list[Column]:
    """Join a name that has two columns, and a date that has three, or a time that may change its night."""

    def join_cells(parts: list[Column], separator: str) -> list[str]:
        return [separator.join(filter(None, cells)) for cells in zip(*(part.cells for part in parts), strict=True)]

    names = [column for column in columns if column.heading.has_only(vocabulary.BOWLER) and column.holds_text]
    surnames = [column for column in names if column.heading.has_any(vocabulary.SURNAME)]
    if len(surnames) == 1 and (given_name := next((column for column in names if column not in surnames), None)):
        cells = join_cells([given_name, *surnames], " ")
        full_name = Column(given_name.index, f"{given_name.title} and {surnames[0].title}", cells, "Name")
        columns = [full_name if column is given_name else column for column in columns if column not in surnames]
    by_heading = {column.heading_text.casefold(): column for column in columns}
    if all(part in by_heading for part in ("year", "month", "day")):
        cells = join_cells([by_heading["year"], by_heading["month"], by_heading["day"]], "-")
        columns = [Column(None, "Year, month and day", cells, "Date"), *columns]
    date, time = by_heading.get("date"), by_heading.get("time")
    if date and time and any(map(_EARLY_TIME_PATTERN.fullmatch, time.values)):
        columns = [Column(None, "Date and time", join_cells([date, time], " "), "Date", group_text="Time"), *columns]
    return columns


def _find_body_start(rows: list[SheetRow]) -> int:
    """The header is the row with the most labels, among those above the games and those with known headings."""
    top_rows = rows[:_MAX_HEADER_INDEX]
    game_indexes = (index for index, row in enumerate(top_rows) if _has_scores(row) and len(row.cells) > 1)
    first_game_index = next(game_indexes, len(top_rows))
    width = len(top_rows[min(first_game_index, len(top_rows) - 1)].cells)
    ranks = {}
    for index, row in enumerate(top_rows):
        is_above_games = index < first_game_index and not _has_scores(row)
        if (is_above_games or _count_role_headings(row) > 1) and len(row.cells) > _MIN_HEADER_FILL * width:
            ranks[index] = _count_role_headings(row) + _count_labels(row) - 2 * bool(_get_title(row))
    if not ranks:
        return 0
    start = max(ranks, key=ranks.__getitem__) + 1
    return start + 1 if start < len(rows) and _is_subheader(rows, start) else start


def _is_header(row: SheetRow, previous: SheetRow | None, header: dict[int, str]) -> bool:
    """Return True if `row` repeats `header`, or starts a block with other bowlers. Its first cell may differ."""
    first_index, *indexes = header or [0]
    if row.cells == header or (len(row.cells) == len(header) and set(row.cells.values()) == set(header.values())):
        return True
    if not indexes or _has_scores(row):
        return False
    cells = [cell for index, cell in row.cells.items() if index != first_index]
    starts_block = previous is not None and (previous.number < row.number - 1 or len(previous.cells) == 1)
    is_marked = row.cells.get(first_index) == header[first_index] or (
        starts_block and min(len(cells), len(indexes)) > 1
    )
    if is_marked and cells and all(is_name(header[index]) for index in indexes[:2]):
        return all(is_name(cell) or cell in header.values() for cell in cells)
    if len(indexes) == 1:
        return False
    return all(row.cells.get(index) == header[index] for index in indexes) and _count_labels(row) > 1


def _align_header(row: SheetRow, headings: dict[int, str], title_index: int | None) -> dict[int, int]:
    """Map the index of each heading that has moved to its column. Adds new ones to `headings`."""
    moved_indexes = {}
    for index, text in row.cells.items():
        if index != title_index and headings.get(index) != text:
            new_index = MAX_ROW_LENGTH + len(headings)
            moved_indexes[index] = next((each for each, heading in headings.items() if heading == text), new_index)
            headings[moved_indexes[index]] = text
    return moved_indexes


def _is_subheader(rows: list[SheetRow], index: int) -> bool:
    """Return True if that row subdivides the merged cells above it, as `G1 G2 G3` does under each bowler's name."""
    upper, lower = rows[index - 1].cells, rows[index].cells
    subheadings = [cell for column_index, cell in lower.items() if column_index not in upper]
    is_data = any(is_date(cell) or (parse_integer(cell) or 0) > _MAX_GROUP_SIZE for cell in lower.values())
    if len(subheadings) < 2 or len(upper) < 2 or is_data or _has_scores(rows[index - 1]):
        return False
    counts = Counter(lower.values())
    return sum(counts[cell] > 1 for cell in subheadings) > len(subheadings) / 2


def _get_title(row: SheetRow) -> str:
    """Return the text of a row with one cell, or the value in a row such as `Date:, 4 Mar 2025`."""
    if len(row.cells) > 2:
        return ""
    *labels, text = row.cells.values()
    if labels and is_date(text):  # also `Week 2, 11 Mar 2025`
        return text if parse_heading(labels[0]).has_only(vocabulary.KNOWN - vocabulary.NAME) else ""
    if labels:
        return text if labels[0].endswith(":") and parse_heading(labels[0]).has_only(vocabulary.BOWLER) else ""
    return text if parse_number(text) is None else ""


def _has_scores(row: SheetRow) -> bool:
    return any(map(is_likely_score, row.cells.values()))


def _count_role_headings(row: SheetRow) -> int:
    headings = [parse_heading(cell) for cell in row.cells.values() if not is_marks(cell)]
    count = sum(heading.has_any(_ROLE_WORDS) and not heading.unknown_text for heading in headings)
    return 0 if count <= 2 and _has_scores(row) else count  # `Game 1, Player 2, 150` is data


def _count_labels(row: SheetRow) -> int:
    return sum(is_date(cell) or not is_marks(cell) for cell in row.cells.values())

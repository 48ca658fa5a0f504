"""Find the rows in which another cell suggests that the score is not one bowler's scratch game."""

import re
from collections.abc import Iterator

from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import is_summary_label, parse_integer, parse_number
from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.mapping import SCORE_ROLES, ColumnMapping, Role
from bot.parsers.spreadsheet.model import RowDoubt

_SHARED_NAME_PATTERN = re.compile(r"\w ?[&+/] ?\w|\w and \w", re.IGNORECASE)
_BAKER_PATTERN = re.compile(r"\bbaker\b", re.IGNORECASE)
_GAME_COUNT_PATTERN = re.compile("games|gms|count", re.IGNORECASE)
_TRUE_VALUES = ("yes", "y", "true", "x", "1", "✓")
_LABEL_WORDS = (vocabulary.AGGREGATE | vocabulary.ABSENCE) - vocabulary.AMBIGUOUS_NAME
_NEUTRAL_WORDS = vocabulary.SCORE | vocabulary.GAME | vocabulary.VENUE | {"with"}

type DoubtfulRows = dict[int, tuple[RowDoubt, str]]  # the reason and the text that shows it, by row index


def find_doubtful_rows(mapping: ColumnMapping) -> DoubtfulRows:
    rows = dict(_find_series_rows(mapping))
    is_before_scores = True
    for column, role in mapping.roles.items():
        is_before_scores = is_before_scores and role not in SCORE_ROLES
        if role is Role.BOWLER:
            cells, doubts = column.filled_cells, _classify_names(column, len(mapping.get_columns(role)) == 1)
        elif role is Role.IGNORED and column.index is not None:
            cells, doubts = column.cells, _classify_labels(column, is_before_scores)
        else:
            continue
        for row, cell in enumerate(cells if doubts else ()):
            if cell in doubts and (row not in rows or doubts[cell] is RowDoubt.LABEL):
                rows[row] = doubts[cell], f"{column.title}: {cell}" if cell.lower() in _TRUE_VALUES else cell
    return rows


def _classify_names(column: Column, is_only_bowler: bool) -> dict[str, RowDoubt]:
    """Find `Ann & Bo`, and `Ann avg` beside `Ann`. `Average Joe` may be a name."""
    names = {name for name in set(column.values) if not is_summary_label(name)}
    doubts = {}
    for name in names:
        words = name.split()
        has_label = len(words) > 1 and parse_heading(name).has_any(_LABEL_WORDS)
        extends_name = has_label and any(" ".join(words[:end]).removesuffix("'s") in names for end in range(len(words)))
        is_shared = bool(_SHARED_NAME_PATTERN.search(name))
        if has_label or is_shared:
            doubts[name] = RowDoubt.LABEL if is_only_bowler and (extends_name or is_shared) else RowDoubt.POSSIBLE_LABEL
    return doubts


def _classify_labels(column: Column, is_before_scores: bool) -> dict[str, RowDoubt]:
    """A cell that is only a label, such as `Handicap`, is a LABEL. A note that mentions one is a POSSIBLE_LABEL."""
    heading = column.heading
    if heading.has_any(vocabulary.ABSENCE) or _BAKER_PATTERN.search(column.title):
        return {cell: RowDoubt.LABEL for cell in set(column.values) if cell.lower() in _TRUE_VALUES}
    if not column.holds_text or heading.has_any(vocabulary.GROUP | vocabulary.VENUE | vocabulary.OTHER_BOWLER):
        return {}
    labels = {cell: parse_heading(_BAKER_PATTERN.sub("team total", cell)) for cell in set(column.values)}
    describes_row = is_before_scores or heading.has_any(vocabulary.ATTRIBUTE)  # unlike an adjacent table's column
    is_type = heading.has_only(vocabulary.ROW_TYPE, vocabulary.GAME | vocabulary.SCORE)
    names_metrics = is_before_scores and any(label.has_only({"score"}) for label in labels.values())
    doubts = {}
    for cell, label in labels.items():
        is_label = label.has_only(_LABEL_WORDS, _NEUTRAL_WORDS | {"team"}) and not label.numbers
        if describes_row and (is_label or (names_metrics and label.has_any(vocabulary.METRIC))):
            doubts[cell] = RowDoubt.LABEL
        elif label.has_any(_LABEL_WORDS) or (is_type and label.unknown_text):
            doubts[cell] = RowDoubt.POSSIBLE_LABEL
    return doubts


def _find_series_rows(mapping: ColumnMapping) -> Iterator[tuple[int, tuple[RowDoubt, str]]]:
    """Find the totals of several games, by a count of games or an average beside them."""
    totals = mapping.get_columns(*SCORE_ROLES)
    if not totals or mapping.frame_layouts or any(total.heading.numbers for total in totals):
        return
    for column in mapping.get_columns(Role.GAME_NUMBER, Role.IGNORED):
        heading = column.heading
        is_count = heading.has_only(vocabulary.GAME, {"count", "total"}) and _GAME_COUNT_PATTERN.search(column.title)
        is_average = heading.has_only({"average", "avg"}) and totals[0].heading.has_any({"total"})
        if not (is_count or is_average):
            continue
        # `Games` may number the games instead, if a bowler has several rows in a night.
        keys = list(zip(*(key.filled_cells for key in mapping.get_columns(Role.BOWLER, Role.DATE)), strict=True))
        doubt = RowDoubt.POSSIBLE_LABEL if is_count and len(set(keys)) < len(keys) else RowDoubt.SERIES
        for row, cell in enumerate(column.cells):
            number, total = parse_number(cell) or 0, max(parse_integer(each.cells[row]) or 0 for each in totals)
            if total and number > 1 and (is_count or total >= 2 * number - 1):  # the average may be rounded
                yield row, (doubt, f"{column.title}: {cell}")

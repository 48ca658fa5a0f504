"""Find the columns that hold a game's frames, and score them."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import is_likely_score, is_marks, parse_integer
from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.tables import Table
from scoring import SheetError, parse
from scoring.rules import FRAMES, MAX_BALLS, MAX_FRAME_SCORE, PERFECT_SCORE, PINS
from scoring.sheets import require_complete

_SAMPLE_ROW_COUNT = 40
_MIN_ASCENDING_RATIO = 0.7  # of the rows in a column of frame numbers
_BALL_PATTERN = re.compile(r"[-–X/FG]|S?[1-9]|[1-9]S|\([1-9]\)|[①-⑨]", re.IGNORECASE)

type FrameCells = list[list[str]]  # a game's cells, by frame


class FrameLayout(NamedTuple):
    """One notation for a table's games. A table may have several, such as balls and running totals."""

    parse_cells: Callable[[FrameCells], Score | None]  # None if they give no total; raises UserError if invalid
    columns: list[list[Column]]  # by frame


def score_frames(layouts: Sequence[FrameLayout], rows: list[list[int]], total: int | None) -> Score | None:
    """`rows` holds each frame's row indexes. Returns None if blank. Raises UserError unless they make `total`."""
    errors = []
    for layout in layouts:
        frames = zip(layout.columns, rows, strict=False)
        cells = [[column.cells[row] for row in frame_rows for column in columns] for columns, frame_rows in frames]
        if not any(cell.strip("0-") for cell in chain(*cells)):
            continue
        try:
            score = layout.parse_cells(cells)
        except UserError as error:
            errors.append(error)
            continue
        if score and total in (None, score.total):
            return score
        if score and score.sheet:
            errors.append(UserError(f"Its frames make {score.total}, not {total}."))
    if errors:
        raise errors[0]
    return None


def find_layouts(table: Table) -> tuple[Column | None, list[FrameLayout]]:
    """Also returns the column that numbers the frames or balls, if a game has a row for each."""
    for column in table.find_columns(vocabulary.FRAME) + table.find_columns(vocabulary.BALL):
        numbers = [number for number in map(parse_integer, column.values) if number and number <= MAX_BALLS]
        ascending_count = sum(after - before in (0, 1) for before, after in pairwise(numbers))
        if ascending_count > _MIN_ASCENDING_RATIO * len(column.values) and set(numbers) >= set(range(1, FRAMES + 1)):
            return column, _find_vertical_layouts(table, column)
    return None, _find_horizontal_layouts(table)


def _find_vertical_layouts(table: Table, frame_number: Column) -> list[FrameLayout]:
    """Return the layouts of a table with a row for each frame or ball."""
    balls = [column for column in table.find_columns(vocabulary.BALL, vocabulary.SCORE) if column.holds_balls]
    points = [column for column in table.columns if column.heading.has_any(vocabulary.RUNNING_TOTAL)]
    points = sorted((column for column in points if not column.heading.numbers), key=lambda each: -each.median_number)
    pins = [column for column in points if column.holds_balls]
    if not frame_number.heading.has_any(vocabulary.FRAME):  # the balls are numbered through the game
        return [FrameLayout(parse_sheet_cells, [[column]] * FRAMES) for column in pins]
    layouts = [FrameLayout(_parse_ball_cells, [balls] * FRAMES)] if len(balls) > 1 else []
    layouts += [FrameLayout(_parse_ball_cells, [[column]] * FRAMES) for column in pins]
    return layouts + [FrameLayout(_parse_point_cells, [[column]] * FRAMES) for column in points]


def _find_horizontal_layouts(table: Table) -> list[FrameLayout]:
    """Return the layouts of a table with a row for each game, those that give a score sheet first."""
    layouts = [FrameLayout(parse_sheet_cells, [[column]]) for column in filter(_holds_sheets, table.columns)]
    for frames in _group_by_frame(table):
        first_columns = [frame[0] for frame in frames]
        if sum(len(frame) > 1 for frame in frames) <= FRAMES / 2:
            layouts += [FrameLayout(_parse_frame_cells, frames)] if _hold_frames(first_columns) else []
        elif all(column.holds_balls for column in first_columns) and any(column.values for column in first_columns):
            layouts.append(FrameLayout(_parse_ball_cells, frames))
    return sorted(layouts, key=lambda layout: layout.parse_cells is _parse_frame_cells)


def _holds_sheets(column: Column) -> bool:
    is_headed = column.heading.has_only(vocabulary.SHEET) or column.heading_text.casefold().endswith("sheet")
    return not column.heading.numbers and column.is_mostly(
        lambda cell: len(cell) > FRAMES and (is_headed or (is_marks(cell) and "X" in cell.upper()))
    )


def _group_by_frame(table: Table) -> list[list[list[Column]]]:
    """Return each set of columns whose headings differ only in numbers that count a game's frames or balls."""
    families: dict[object, dict[int, list[Column]]] = defaultdict(lambda: defaultdict(list))
    for column in table.columns:
        numbers = parse_heading(column.group_text).numbers + column.heading.numbers
        if numbers and (column.heading_text or column.holds_balls):
            families[column.stem, len(numbers)][numbers[0]].append(column)
    groups = []
    for family in families.values():
        if sorted(family) == list(range(1, len(family) + 1)) and FRAMES <= len(family) <= MAX_BALLS:
            numbers_per_frame = 2 if len(family) >= 2 * FRAMES else 1
            frames: list[list[Column]] = [[] for _ in range(FRAMES)]
            for number, columns in sorted(family.items()):
                frames[min((number - 1) // numbers_per_frame, FRAMES - 1)] += columns
            groups.append(frames)
    return groups


def _hold_frames(columns: list[Column]) -> bool:
    rows = list(zip(*(column.cells[:_SAMPLE_ROW_COUNT] for column in columns), strict=True))
    has_totals = sum(bool(_compute_total(row)) and is_likely_score(row[-1]) for row in rows) > len(rows) / 2
    has_spares = any(cell.endswith("/") for cell in chain(*rows))
    return columns[0].heading.has_only(vocabulary.FRAME, vocabulary.SCORE) or has_totals or has_spares


def parse_sheet_cells(cells: FrameCells) -> Score:
    try:
        return Score.from_game(require_complete(parse(" ".join(cell.removeprefix("'") for cell in chain(*cells)))))
    except SheetError as error:
        raise UserError(error.cause) from None


def _parse_ball_cells(cells: FrameCells) -> Score:
    return parse_sheet_cells([[_format_frame(number, *balls)] for number, balls in enumerate(cells, 1)])


def _parse_frame_cells(cells: FrameCells) -> Score | None:
    """Each frame is one cell: its marks, its balls, or a number."""
    values = list(filter(None, chain(*cells)))
    if total := _compute_total(values):
        return Score(total)
    if all(value.isdecimal() and int(value) <= PINS for value in values):  # pin counts omit the bonuses
        return None
    # Lightning Bowl's `7 / 2` is not a spare, but `7 / 2` in the tenth frame of a game in marks is.
    separator = (
        " / " if all(re.fullmatch(r"[\d.e+]+(?: / \d+)*", value, re.IGNORECASE) for value in values) else r"[\s,|]+"
    )
    balls = [re.split(separator, " ".join(frame).strip()) for frame in cells]
    if any(len(frame) > 1 for frame in balls[:-1]):
        return _parse_ball_cells(balls)
    return parse_sheet_cells([[value.zfill(2) if value.isdecimal() else value for value in values]])  # 07 shows as 7


def _parse_point_cells(cells: FrameCells) -> Score | None:
    """Each frame's last cell is its points, the running total, or the game's total."""
    values = [frame_values[-1] for frame in cells if (frame_values := list(filter(None, frame)))]
    total = parse_integer(values[0]) if len(set(values)) == 1 and is_likely_score(values[0]) else _compute_total(values)
    return Score(total) if total else None


def _compute_total(cells: Sequence[str]) -> int | None:
    """Return the game's total if `cells` are running totals or each frame's points."""
    numbers = [number for number in map(parse_integer, cells) if number is not None]
    if len(numbers) < max(len(cells), FRAMES):
        return None
    is_cumulative = all(0 <= after - before <= MAX_FRAME_SCORE for before, after in pairwise([0, *numbers]))
    if is_cumulative and numbers[0] < numbers[-1] <= PERFECT_SCORE:
        return numbers[-1]
    may_omit_bonuses = max(numbers) == PINS
    is_points = len(numbers) == FRAMES and all(0 <= points <= MAX_FRAME_SCORE for points in numbers)
    return sum(numbers) if is_points and not may_omit_bonuses else None


@lru_cache(4096)
def _format_frame(frame_number: int, *cells: str) -> str:
    """Return the frame's marks. A blank is a miss where a ball was due, and a zero is padding where none was."""
    balls = [_format_ball(cell) for cell in cells]
    if not any(balls):
        return ""
    if frame_number < FRAMES and balls[:2] == ["", "X"]:  # a strike may be in either cell
        return "X"
    marks = [ball or "-" for ball in balls]
    for count in range(1, len(marks)):
        if set(marks[count:]) == {"-"} and _is_frame_complete(frame_number, "".join(marks[:count])):
            return "".join(marks[:count])
    return "".join(marks)


def _is_frame_complete(frame_number: int, marks: str) -> bool:
    try:
        return parse("-- " * (frame_number - 1) + marks).next_turn.frame > frame_number
    except SheetError:
        return False


def _format_ball(cell: str) -> str:
    if (pins := parse_integer(cell)) is not None:
        cell = {0: "-", PINS: "X"}.get(pins, str(pins))
    if cell and not _BALL_PATTERN.fullmatch(cell):
        raise UserError(t"{cell} is not a ball.")
    return cell.upper()

"""A table's column, and the kind of values that it holds."""

import zlib
from collections.abc import Callable
from functools import cached_property
from itertools import filterfalse, islice, pairwise
from statistics import median

from bot.domain.nights import MONTH_NUMBERS
from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import (
    extract_scores,
    is_baker_game,
    is_ball,
    is_blank_marker,
    is_ditto,
    is_name,
    is_summary_label,
    parse_number,
)
from bot.parsers.spreadsheet.dates import is_date
from bot.parsers.spreadsheet.headings import parse_heading
from scoring.rules import PERFECT_SCORE, PINS

_SAMPLE_SIZE = 200
_MIN_TYPICAL_GAME = 50
_MIN_BLANKS_PER_REPEAT = 5  # in a column whose blanks mean "as above"
_MIN_BLANK_DATE_RATIO, _MIN_BLANK_NAME_RATIO = 0.2, 0.4
_MAX_DRIFT = 3  # between consecutive values of an ID, an average or a handicap
_MAX_LINEUP_SIZE = 12
_MIN_COMPARED_VALUES = 10


class Column:
    def __init__(
        self, index: int | None, title: str, raw_cells: list[str], heading_text: str = "", group_text: str = ""
    ) -> None:
        self.index = index  # from 0 for column A; None if it is computed from titles or from other columns
        self.title = title  # unique in its table
        self.key = f"{zlib.crc32(title.casefold().encode()):x}"  # the same in any worksheet; fits in a component's ID
        self.heading_text, self.heading = heading_text, parse_heading(heading_text)
        self.group_text = group_text  # a merged heading that spans it
        self.date_text = next(filter(is_date, [group_text, heading_text]), "")
        # What `Week 1` and `Week 2` have in common, or `Game 1` and `G2`, or `4 Mar` and `1 Apr`.
        words, unknown_text, numbers = parse_heading(heading_text or group_text)
        self.stem = words.difference(MONTH_NUMBERS, vocabulary.GAME), unknown_text.casefold()
        self.game_number = numbers[0] if heading_text and len(numbers) == 1 and words & vocabulary.GAME else None

        self.raw_cells = raw_cells  # one for each of the table's rows
        markers = set(filter(is_blank_marker, set(raw_cells)))
        self.cells = ["" if cell in markers else cell for cell in raw_cells] if markers else raw_cells
        self.values = list(filterfalse(is_ditto, filter(None, self.cells)))
        self.sample = self.values[:: (len(self.values) // _SAMPLE_SIZE + 1) | 1]  # an even step skips alternate rows
        self.numbers = list(islice(filter(None, map(_parse_first_number, self.values)), _SAMPLE_SIZE))  # other than 0
        self.median_number = median(self.numbers or [0])
        totals = [number for number in self.numbers if number.is_integer() and 0 < number <= PERFECT_SCORE]
        self.could_hold_scores = 2 * len(totals) >= len(self.numbers) and max(totals, default=0) > PINS
        self.holds_balls = self.is_mostly(is_ball) or not self.values
        self.holds_dates = not self.holds_balls and self.is_mostly(is_date)
        self.holds_text = not (self.holds_dates or self.holds_balls or self.is_mostly(_parse_first_number))

    def is_mostly(self, predicate: Callable[[str], object]) -> bool:
        """Return True if at least half of the sampled values satisfy `predicate`."""
        return 2 * sum(bool(predicate(cell)) for cell in self.sample) >= max(len(self.sample), 1)

    @cached_property
    def holds_names(self) -> bool:
        names = list(filter(is_name, self.sample)) if self.holds_text else []
        others = [cell for cell in self.sample if not is_summary_label(cell)]
        return 2 * len(names) > len(others) and max(map(len, names)) > 1  # single letters are flags, such as Y and N

    @cached_property
    def filled_cells(self) -> list[str]:
        """`raw_cells`, forward-filled over ditto marks, and over blanks if the column states each value once."""
        repeat_count = sum(bool(cell) and cell == next_cell for cell, next_cell in pairwise(self.raw_cells))
        blank_count = self.raw_cells.count("")
        min_ratio = _MIN_BLANK_DATE_RATIO if self.holds_dates else _MIN_BLANK_NAME_RATIO
        fills_blanks = blank_count > _MIN_BLANKS_PER_REPEAT * repeat_count and blank_count >= min_ratio * len(
            self.cells
        )
        markers = set(filter(is_ditto, set(self.raw_cells))) | ({""} if fills_blanks else set())
        previous = ""
        return [previous := previous if cell in markers else cell for cell in self.raw_cells]

    @cached_property
    def bowler_name(self) -> str:
        """Mira, if the column is headed `Mira`, `mira_score` or `Mira G1`. Empty if it is headed by no name."""
        for text in self.group_text, self.heading_text:
            heading = parse_heading(text)
            if heading.unknown_text and (heading.numbers or heading.has_any(vocabulary.GAME | vocabulary.SCORE)):
                return heading.unknown_text.removesuffix(" s")
            if heading.has_any(vocabulary.SCORE) and (
                names := heading.words & (vocabulary.NAME - vocabulary.GAME | {"my"})
            ):
                return "Me" if "my" in names else min(names).title()
            if is_name(text) and (self.resembles_games or not heading.has_only(vocabulary.ATTRIBUTE)):  # not lanes
                return text
        return ""

    @cached_property
    def is_metric(self) -> bool:
        """True if the heading says that these are not games, or if they count the rows or are negative."""
        words = self.heading.words | parse_heading(self.group_text if self.heading_text else "").words
        may_be_name = len(words) == 1 and words <= vocabulary.NAME | vocabulary.AMBIGUOUS_NAME  # `Max` or `Ave`
        is_headed = bool(words & vocabulary.METRIC and not may_be_name) or is_baker_game(self.heading_text)
        is_counter = len(self.numbers) > PINS and self.numbers == list(range(1, len(self.numbers) + 1))
        return is_headed or is_counter or min(self.numbers, default=0) < -1  # -1 may denote a missing value

    @cached_property
    def resembles_games(self) -> bool:
        """Games vary from row to row, whereas a bowler's ID, average or handicap drifts. This only sets defaults."""

        def is_drifting(lag: int) -> bool:
            differences = [abs(after - before) for before, after in zip(self.numbers, self.numbers[lag:], strict=False)]
            return len(differences) > 1 and median(differences) <= _MAX_DRIFT

        # Where bowlers alternate, one bowler's next value is several rows down.
        lags = [1, *range(2, min(len(self.numbers) - _MIN_COMPARED_VALUES, _MAX_LINEUP_SIZE + 1))]
        return self.could_hold_scores and self.median_number >= _MIN_TYPICAL_GAME and not any(map(is_drifting, lags))


def _parse_first_number(cell: str) -> float:
    return parse_number(cell) or float(next(iter(extract_scores(cell)), 0))

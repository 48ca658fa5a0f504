"""Detect each bowler's row in a text region, and recognize its cells."""

from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from bot.parsers.photo.alignment import count_occupied_columns, find_mark_lines, select_mark_line
from bot.parsers.photo.cells import (
    Cell,
    build_marks_cell,
    build_tenth_frame_cells,
    build_total_cell,
    recognize_cells,
    select_tenth_frame_cell,
)
from bot.parsers.photo.columns import BoxLine, fit_columns
from bot.parsers.photo.frames import (
    MIN_PLAUSIBLE_TOTALS,
    count_plausible_totals,
    find_frame_windows,
    find_wrapped_counterpart,
)
from bot.parsers.photo.headers import AlignedTotals, align_with_header, fit_header_lines
from bot.parsers.photo.images import BoundingBox
from bot.parsers.photo.regions import TextRegion
from bot.parsers.photo.row_labels import find_final_totals
from bot.parsers.photo.sequences import (
    NumberSequence,
    find_numbers,
    find_sequences,
    get_frame_score,
    is_header,
    is_running_totals,
)
from scoring.rules import FRAMES, PINS

MAX_TOTAL_SEQUENCES = 24
MIN_SINGLE_LINE_TOTALS = 4

# The search for marks above running totals. A negative offset is upward.
ABOVE_TOTALS_SHEAR_EXTENT_TEXT_HEIGHTS = -1.2
ABOVE_TOTALS_OFFSETS_TEXT_HEIGHTS = (-3, -0.5)
ABOVE_TOTALS_MIN_COLUMNS = 4
SMALL_MARKS_OFFSET_TEXT_HEIGHTS = -0.6
SMALL_MARKS_HEIGHT_RATIO = 0.5

# The search for marks below a header, in rows without running totals.
BELOW_HEADER_OFFSETS_TEXT_HEIGHTS = (0.6, 30)
BELOW_HEADER_MIN_COLUMNS = 6
MAX_CLAIMED_COLUMNS = 2
TOTAL_BOX_OFFSET_TEXT_HEIGHTS = 0.7


class RowLayout(NamedTuple):
    """One candidate assignment of ten columns to frames."""

    first_marks_box: BoundingBox
    first_total_box: BoundingBox
    first_nine_marks: list[Cell]
    tenth_frame_alternatives: list[Cell]
    totals: list[Cell]  # empty on a screen without running totals
    final_totals: set[int]
    detected_marks_count: int  # the detector found no marks in later frames
    detected_totals_count: int
    is_below_header: bool = False

    @property
    def marks(self) -> list[Cell]:
        return [*self.first_nine_marks, select_tenth_frame_cell(self.tenth_frame_alternatives)]


class RowDetector:
    """Detects the rows of a region, and tracks their bounding boxes so that no row is detected twice."""

    def __init__(self, region: TextRegion) -> None:
        self.region = region
        self.sequences = find_sequences(find_numbers(region.segments))
        self.header_lines = fit_header_lines(region.image, self.sequences)
        self.claimed_total_boxes: list[BoundingBox] = []
        self.claimed_mark_boxes: list[BoundingBox] = []
        self._get_marks_cell = cache(partial(build_marks_cell, region.image))

    def detect_rows(self) -> Iterator[list[RowLayout]]:
        """Yield the candidate layouts of each row, starting with the highest-scoring sequence."""
        total_sequences = [sequence for sequence in self.sequences if is_running_totals(sequence)][:MAX_TOTAL_SEQUENCES]
        for sequence in total_sequences:
            # A long sequence is a row even within another's mark boxes, which are misplaced if its marks are illegible.
            include_marks = len(sequence) < MIN_SIGNIFICANT_SEQUENCE_LENGTH
            if any(self._is_claimed(number.center, include_marks) for number in sequence.values()):
                continue
            if counterpart := find_wrapped_counterpart(sequence, total_sequences):
                upper, lower = sorted([sequence, counterpart], key=lambda half: half[0].center.imag)
                yield [self._build_wrapped_layout(upper, lower)]
            elif len(sequence) >= MIN_SINGLE_LINE_TOTALS and (layouts := self._build_single_line_layouts(sequence)):
                yield layouts
        for header_line in self.header_lines:
            for layout in self._build_marks_only_layouts(header_line):
                yield [layout]

    def _build_single_line_layouts(self, sequence: NumberSequence) -> list[RowLayout]:
        """Return layouts for ten frames on one line. `sequence` may have gaps, and an extra number at either end."""
        if aligned := align_with_header(sequence, self.header_lines):
            return self._build_aligned_layouts(aligned)
        last_column = max(sequence)
        column_range = range(min(last_column - FRAMES, -1), max(last_column + 2, FRAMES + 1))
        columns = self._fit_columns(sequence, column_range)
        totals = self._recognize_totals(columns, sequence, column_range)
        windows = find_frame_windows(totals, first_detected_index=column_range.index(0))
        if not windows:
            return []
        mark_boxes = self._locate_mark_boxes(columns, sequence, column_range)
        self._claim_row(mark_boxes[windows[-1]], columns[windows[-1]])
        return [
            self._build_layout(
                mark_boxes[window], columns[window], totals[window], max(column_range[window][-1] - last_column, 0)
            )
            for window in windows
        ]

    def _build_aligned_layouts(self, aligned: AlignedTotals) -> list[RowLayout]:
        """Return the one layout that a header implies, unless too few of its totals are plausible."""
        sequence, columns, x_offset = aligned
        totals = self._recognize_totals(columns, sequence, range(FRAMES))
        if count_plausible_totals(totals) < MIN_PLAUSIBLE_TOTALS:
            return []
        mark_boxes = self._locate_mark_boxes(columns, sequence, range(FRAMES), expected_shift=-x_offset)
        self._claim_row(mark_boxes, columns)
        layout = self._build_layout(mark_boxes, columns, totals, extrapolated_count=FRAMES - 1 - max(sequence))
        return [layout._replace(is_below_header=True)]

    def _build_wrapped_layout(self, upper: NumberSequence, lower: NumberSequence) -> RowLayout:
        """Return the layout for ten frames wrapped onto two lines, as in a phone app."""
        columns, mark_boxes, totals = [], [], []
        lower_frame_count = max(lower) + 1
        for sequence, frame_count in ((upper, FRAMES - lower_frame_count), (lower, lower_frame_count)):
            column_range = range(max(sequence) + 1 - frame_count, max(sequence) + 1)
            line_columns = self._fit_columns(sequence, column_range)
            columns += line_columns
            totals += self._recognize_totals(line_columns, sequence, column_range)
            mark_boxes += self._locate_mark_boxes(line_columns, sequence, column_range)
        self._claim_row(mark_boxes, columns)
        return self._build_layout(mark_boxes, columns, totals)

    def _build_marks_only_layouts(self, columns: BoxLine) -> Iterator[RowLayout]:
        """Yield a layout for each row without running totals, using the `columns` of a header."""
        for line in find_mark_lines(self.region, columns, *BELOW_HEADER_OFFSETS_TEXT_HEIGHTS, BELOW_HEADER_MIN_COLUMNS):
            # A line directly above claimed totals belongs to their row, even if that row's marks were not located.
            centers = [
                box.translate(dy=offset * box.height).center
                for box in line
                for offset in (0, TOTAL_BOX_OFFSET_TEXT_HEIGHTS)
            ]
            if sum(map(self._is_claimed, centers)) <= MAX_CLAIMED_COLUMNS:
                mark_boxes = select_mark_line(self._get_marks_cell, [line], dict.fromkeys(range(FRAMES - 1)))
                self._claim_row(mark_boxes, total_boxes=[])
                total_boxes = [box.translate(dy=TOTAL_BOX_OFFSET_TEXT_HEIGHTS * box.height) for box in mark_boxes]
                yield self._build_layout(mark_boxes, total_boxes, totals=[])

    def _build_layout(
        self, mark_boxes: BoxLine, total_boxes: BoxLine, totals: list[Cell], extrapolated_count: int = 0
    ) -> RowLayout:
        *first_nine, tenth = mark_boxes
        marks = list(map(self._get_marks_cell, first_nine))
        final_totals = find_final_totals(self.region, tenth, total_boxes[-1], extrapolated_count)
        final_total_boxes = [box for total, box in final_totals.items() if total > PINS]
        tenth_frame_cells = build_tenth_frame_cells(self.region.image, tenth, final_total_boxes)
        totals_count = FRAMES - extrapolated_count
        marks_count = (
            max(totals_count, count_occupied_columns(self.region, mark_boxes)) if extrapolated_count else FRAMES
        )
        return RowLayout(
            mark_boxes[0],
            total_boxes[0],
            marks,
            tenth_frame_cells,
            totals,
            set(final_totals),
            marks_count,
            totals_count,
        )

    def _claim_row(self, mark_boxes: BoxLine, total_boxes: BoxLine) -> None:
        self.claimed_mark_boxes += mark_boxes
        self.claimed_total_boxes += total_boxes

    def _is_claimed(self, point: complex, include_marks: bool = True) -> bool:
        boxes = self.claimed_total_boxes + (self.claimed_mark_boxes if include_marks else [])
        return any(box.contains_point(point) for box in boxes)

    def _fit_columns(self, sequence: NumberSequence, column_range: range) -> BoxLine:
        return fit_columns(self.region.image, sequence, column_range, ABOVE_TOTALS_SHEAR_EXTENT_TEXT_HEIGHTS)

    def _recognize_totals(self, columns: BoxLine, sequence: NumberSequence, column_range: range) -> list[Cell]:
        numbers = [sequence.get(column) for column in column_range]
        totals = [build_total_cell(self.region.image, *pair) for pair in zip(columns, numbers, strict=True)]
        recognize_cells(dict.fromkeys(totals, 1))
        return totals

    def _locate_mark_boxes(
        self, columns: BoxLine, sequence: NumberSequence, column_range: range, expected_shift: float = 0
    ) -> BoxLine:
        """Return the mark boxes above `columns`: on the nearest text line, or else directly above the totals."""
        adjacent_line = [column.translate(dy=-column.height) for column in columns]
        central_band = [box.scale(1, SMALL_MARKS_HEIGHT_RATIO) for box in adjacent_line]
        if any(_overlaps_line(other, central_band) for other in self.sequences):  # the marks must be much smaller
            adjacent_line = [
                column.translate(dy=SMALL_MARKS_OFFSET_TEXT_HEIGHTS * column.height).scale(1, SMALL_MARKS_HEIGHT_RATIO)
                for column in columns
            ]
        candidate_lines = [adjacent_line]
        if lines := find_mark_lines(self.region, columns, *ABOVE_TOTALS_OFFSETS_TEXT_HEIGHTS, ABOVE_TOTALS_MIN_COLUMNS):
            middle_index = column_range.index(max(sequence) // 2)
            nearest_line = max(lines, key=lambda line: line[middle_index].center.imag)
            # If the marks are graphics, the nearest text line is the header or the previous row's totals.
            is_claimed = self._is_claimed(nearest_line[middle_index].center)
            if not is_claimed and not any(_overlaps_line(other, nearest_line) for other in self.sequences):
                candidate_lines.insert(0, nearest_line)
        frame_scores = {
            column_range.index(column): get_frame_score(sequence, column) for column in range(max(sequence))
        }
        return select_mark_line(self._get_marks_cell, candidate_lines, frame_scores, expected_shift)


MIN_SIGNIFICANT_HEADER_LENGTH = 5
MIN_SIGNIFICANT_SEQUENCE_LENGTH = 7
MIN_OVERLAP_COUNT = 4


def _overlaps_line(sequence: NumberSequence, line: BoxLine) -> bool:
    """Return True if `sequence` lies on `line`. Ignore short sequences, which marks form by coincidence."""
    is_exact_header = is_header(sequence) and len({number.value - column for column, number in sequence.items()}) == 1
    min_length = MIN_SIGNIFICANT_HEADER_LENGTH if is_exact_header else MIN_SIGNIFICANT_SEQUENCE_LENGTH
    if len(sequence) < min_length or not (is_header(sequence) or is_running_totals(sequence)):
        return False
    overlap_count = sum(box.contains_point(number.center) for box in line for number in sequence.values())
    return overlap_count >= MIN_OVERLAP_COUNT

"""Use a header's frame numbers to assign running totals to frames."""

from statistics import median
from typing import NamedTuple

import numpy as np

from bot.parsers.photo.columns import MAX_LINEAR_FIT_COLUMNS, BoxLine, fit_columns
from bot.parsers.photo.images import BoundingBox, ImageArray
from bot.parsers.photo.sequences import NumberSequence, get_first_header_frame, is_header
from scoring.rules import FRAMES

MIN_HEADER_NUMBERS = 6
SHEAR_EXTENT_TEXT_HEIGHTS = 6


def fit_header_lines(image: ImageArray, sequences: list[NumberSequence]) -> list[BoxLine]:
    """Return the ten columns of each header in `sequences`."""
    header_lines = []
    for sequence in sequences:
        if is_header(sequence) and len(sequence) >= MIN_HEADER_NUMBERS:
            first_column = 1 - get_first_header_frame(sequence)
            column_range = range(first_column, first_column + FRAMES)
            header_lines.append(fit_columns(image, sequence, column_range, SHEAR_EXTENT_TEXT_HEIGHTS))
    return header_lines


EXPECTED_OFFSET_FRAME_WIDTHS = 0.1  # totals are centered or right-aligned
OFFSET_TOLERANCE_FRAME_WIDTHS = 0.35
MIN_ALIGNED_NUMBERS = 4


class AlignedTotals(NamedTuple):
    sequence: NumberSequence  # by zero-based frame
    columns: BoxLine  # one for each frame, centered on its running total
    x_offset: float  # of the running totals from the centers of their frames, in frame widths


def align_with_header(sequence: NumberSequence, header_lines: list[BoxLine]) -> AlignedTotals | None:
    """Assign `sequence` to the frames of the nearest of `header_lines` above it, or return None if none aligns."""
    for header_line in sorted(header_lines, key=lambda line: abs(line[0].center - sequence[0].center)):
        shifts = []  # frame index minus column index
        for column, number in sequence.items():
            offsets = [box.get_offset(number.center) / box.width - EXPECTED_OFFSET_FRAME_WIDTHS for box in header_line]
            frame_index = min(range(FRAMES), key=lambda index: abs(offsets[index].real))
            offset = offsets[frame_index]
            if offset.imag > 0 and abs(offset.real) < 1 / 2:
                shifts.append(frame_index + offset.real - column)
        shift = round(median(shifts or [0]))
        aligned_count = sum(abs(other - shift) < OFFSET_TOLERANCE_FRAME_WIDTHS for other in shifts)
        if aligned_count >= max(MIN_ALIGNED_NUMBERS, len(sequence) / 2):
            by_frame = {column + shift: number for column, number in sequence.items() if 0 <= column + shift < FRAMES}
            return _project_header(header_line, by_frame)
    return None


def _project_header(header_line: BoxLine, sequence: NumberSequence) -> AlignedTotals:
    """Translate each box of `header_line` to `sequence`, which preserves perspective in the frames that it lacks."""
    indices = [index for index in sequence if index < FRAMES - 1]  # the tenth frame may be wider
    offsets = np.array([header_line[index].get_offset(sequence[index].center) for index in indices])
    degree = 2 if len(indices) > MAX_LINEAR_FIT_COLUMNS else 1
    fitted_offsets = np.polyval(np.polyfit(indices, offsets, degree), range(FRAMES))
    centers = [
        box.translate(offset.real, offset.imag).center for box, offset in zip(header_line, fitted_offsets, strict=True)
    ]
    height = median(number.height for number in sequence.values())
    columns = []
    for box, center, step in zip(header_line, centers, np.gradient(centers), strict=True):
        x_axis = complex(step / abs(step))
        y_axis = box.y_axis / x_axis
        columns.append(BoundingBox(complex(center), float(abs(step)), height, x_axis, y_axis.real / y_axis.imag))
    return AlignedTotals(sequence, columns, float(np.median(offsets.real)) / header_line[0].width)

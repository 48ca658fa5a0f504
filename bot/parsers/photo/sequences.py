"""Find evenly spaced, non-decreasing sequences of numbers: running totals and frame headers."""

from bisect import bisect
from itertools import pairwise
from statistics import mode
from typing import NamedTuple

from bot.parsers.photo.images import BoundingBox
from bot.parsers.photo.ocr import TextSegment
from scoring.rules import FRAMES, MAX_FRAME_SCORE, PERFECT_SCORE

MIN_SEQUENCE_LENGTH = 3
MAX_NUMBER_CANDIDATES = 1500
MAX_NUMBER_DIGITS = 3
SPLIT_WEIGHT_PENALTY = 0.4  # for each end of a candidate that adjoins another digit


class NumberCandidate(NamedTuple):
    value: int
    center: complex
    height: float
    digit_centers: frozenset[complex]  # candidates that share a digit are mutually exclusive
    weight: float


type NumberSequence = dict[int, NumberCandidate]  # by zero-based column index; unrecognized columns are absent


def find_numbers(segments: list[TextSegment]) -> list[NumberCandidate]:
    """Return the number candidates in `segments`, sorted by x.

    Adjacent totals can merge into one segment, so substrings count: `98105` yields 98, 105, 10 and others.
    """
    numbers = []
    for segment in segments:
        symbols = segment.symbols
        for start in range(len(symbols)):
            for end in range(start + 1, min(start + MAX_NUMBER_DIGITS, len(symbols)) + 1):
                text = symbols[start:end]
                if text.isdecimal() and int(text) <= PERFECT_SCORE and text == str(int(text)):
                    digit_centers = frozenset(character.center for character in segment.characters[start:end])
                    adjacent_symbols = (symbols[start - 1 : start], symbols[end : end + 1])
                    split_count = sum(symbol.isdecimal() for symbol in adjacent_symbols)
                    weight = 1 + len(text) - SPLIT_WEIGHT_PENALTY * split_count
                    center = sum(digit_centers) / len(digit_centers)
                    numbers.append(NumberCandidate(int(text), center, segment.box.height, digit_centers, weight))
    numbers.sort(key=lambda number: number.weight, reverse=True)
    return sorted(numbers[:MAX_NUMBER_CANDIDATES], key=_get_center_x)


def _get_center_x(number: NumberCandidate) -> float:
    return number.center.real


MIN_STEP_TEXT_HEIGHTS, MAX_STEP_TEXT_HEIGHTS = 0.6, 7
MAX_WIDE_STEP_TEXT_HEIGHTS = 18
WIDE_STEP_TOLERANCE_RATIO = 1.2
LEVEL_TOLERANCE_TEXT_HEIGHTS = 0.5


def find_sequences(numbers: list[NumberCandidate]) -> list[NumberSequence]:
    """Greedily select sequences that share no digit, in descending order of score."""
    candidates = []
    for first in numbers:
        aligned_numbers = [number for number in numbers if _is_aligned(first, number)]
        max_step = _compute_max_step(first, aligned_numbers)
        for second in aligned_numbers:
            step = abs(second.center - first.center) / first.height
            if MIN_STEP_TEXT_HEIGHTS < step < max_step and _can_follow(first, second, 1):
                candidates.append(_extend_sequence({0: first, 1: second}, aligned_numbers))
    sequences: list[NumberSequence] = []
    used_centers: set[complex] = set()
    for sequence in sorted(candidates, key=_score_sequence, reverse=True):
        digit_centers = {center for number in sequence.values() for center in number.digit_centers}
        if len(sequence) >= MIN_SEQUENCE_LENGTH and not digit_centers & used_centers:
            sequences.append(sequence)
            used_centers |= digit_centers
    return sequences


def _compute_max_step(first: NumberCandidate, aligned_numbers: list[NumberCandidate]) -> float:
    """Return the limit on a step from `first`, in text heights. A wide step must end at the next number in line."""
    offsets = [(number.center - first.center) / first.height for number in aligned_numbers]
    steps = [
        abs(offset)
        for offset in offsets
        if abs(offset.imag) < LEVEL_TOLERANCE_TEXT_HEIGHTS and offset.real > MIN_STEP_TEXT_HEIGHTS
    ]
    wide_step = min(WIDE_STEP_TOLERANCE_RATIO * min(steps, default=0), MAX_WIDE_STEP_TEXT_HEIGHTS)
    return max(wide_step, MAX_STEP_TEXT_HEIGHTS)


MAX_LINE_SLOPE = 0.2
LINE_TOLERANCE_TEXT_HEIGHTS = 0.2
MIN_HEIGHT_RATIO, MAX_HEIGHT_RATIO = 0.55, 1.8


def _is_aligned(first: NumberCandidate, other: NumberCandidate) -> bool:
    offset = other.center - first.center
    is_on_line = abs(offset.imag) < MAX_LINE_SLOPE * offset.real + LINE_TOLERANCE_TEXT_HEIGHTS * first.height
    return (
        is_on_line and other.value >= first.value and MIN_HEIGHT_RATIO < other.height / first.height < MAX_HEIGHT_RATIO
    )


def _can_follow(previous: NumberCandidate, number: NumberCandidate, column_distance: int) -> bool:
    return (
        0 <= number.value - previous.value <= MAX_FRAME_SCORE * column_distance
        and not number.digit_centers & previous.digit_centers
    )


MAX_COLUMN_DISTANCE = 3
STEP_ESTIMATE_NUMBER_COUNT = 4
WINDOW_OFFSET_FRAME_WIDTHS = 0.18  # the tenth frame is often wider
WINDOW_WIDTH_FRAME_WIDTHS = 1.06
WINDOW_HEIGHT_TEXT_HEIGHTS = 0.7
BISECT_RADIUS_WINDOW_WIDTHS = 0.6


def _extend_sequence(sequence: NumberSequence, aligned_numbers: list[NumberCandidate]) -> NumberSequence:
    for column in range(2, FRAMES + 2):  # allows one extra number at each end
        recent_columns = list(sequence)[-STEP_ESTIMATE_NUMBER_COUNT:]
        earlier_column, last_column = recent_columns[0], recent_columns[-1]
        previous, column_distance = sequence[last_column], column - last_column
        if column_distance > MAX_COLUMN_DISTANCE:
            break
        step = (previous.center - sequence[earlier_column].center) / (last_column - earlier_column)
        frame_width, expected_center = abs(step), previous.center + step * column_distance
        window = BoundingBox(
            expected_center + WINDOW_OFFSET_FRAME_WIDTHS * step,
            WINDOW_WIDTH_FRAME_WIDTHS * frame_width,
            WINDOW_HEIGHT_TEXT_HEIGHTS * previous.height,
            step / frame_width,
        )
        radius = BISECT_RADIUS_WINDOW_WIDTHS * window.width
        start = bisect(aligned_numbers, window.center.real - radius, key=_get_center_x)
        end = bisect(aligned_numbers, window.center.real + radius, key=_get_center_x)
        matches = [
            number
            for number in aligned_numbers[start:end]
            if window.contains_point(number.center) and _can_follow(previous, number, column_distance)
        ]
        if matches:
            sequence[column] = max(
                matches, key=lambda number: number.weight - abs(number.center - expected_center) / frame_width
            )
    return sequence


STEP_VARIATION_PENALTY = 2


def _score_sequence(sequence: NumberSequence) -> float:
    steps = [(sequence[right].center - sequence[left].center) / (right - left) for left, right in pairwise(sequence)]
    step_variation = sum(
        abs(next_step - previous_step) / abs(previous_step) for previous_step, next_step in pairwise(steps)
    )
    gap_count = max(sequence) + 1 - len(sequence)
    return sum(number.weight for number in sequence.values()) - STEP_VARIATION_PENALTY * step_variation - gap_count


def get_frame_score(sequence: NumberSequence, column: int) -> int | None:
    """Return the increase of the running total at `column`, or None if either total is missing."""
    if column not in sequence or column - 1 not in sequence:
        return None
    return sequence[column].value - sequence[column - 1].value


MAX_SINGLE_DIGIT = 9
MIN_MULTIDIGIT_TOTALS = 3


def is_running_totals(sequence: NumberSequence) -> bool:
    """Return True if `sequence` is plausible as running totals. Marks can also ascend, but are mostly one digit."""
    multidigit_values = {number.value for number in sequence.values() if number.value > MAX_SINGLE_DIGIT}
    return not is_header(sequence) and len(multidigit_values) >= MIN_MULTIDIGIT_TOTALS


MIN_CONSECUTIVE_FRACTION = 0.75


def is_header(sequence: NumberSequence) -> bool:
    """Return True if `sequence` consists of frame numbers."""
    consecutive = [
        number for column, number in sequence.items() if number.value - column == get_first_header_frame(sequence)
    ]
    return len(consecutive) >= MIN_CONSECUTIVE_FRACTION * len(sequence) and consecutive[-1].value <= FRAMES


def get_first_header_frame(sequence: NumberSequence) -> int:
    """Return the frame number at column 0 of the header `sequence`."""
    return mode(number.value - column for column, number in sequence.items())

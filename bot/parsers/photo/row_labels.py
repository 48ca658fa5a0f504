"""Find the labels adjacent to a row: the bowler's name and the final total."""

import re

from bot.parsers.photo.images import BoundingBox
from bot.parsers.photo.ocr import TextSegment
from bot.parsers.photo.regions import TextRegion

NAME_PATTERN = re.compile(r"[A-Z]|[^\W\d_][\w .'-]+")  # any other single letter is probably an icon
NON_NAME_PATTERN = re.compile(
    r"(?i:skip|h[dc]+p?|handicap|tot(al)?|game|frame|lane|team|scores?|name|pins|max)\b.*|[X\W\d]+"
)

# Horizontal offsets from the center of the tenth frame, and of the first.
MIN_FINAL_OFFSET_FRAME_WIDTHS, MAX_FINAL_OFFSET_FRAME_WIDTHS = 0.9, 5
MIN_NAME_OFFSET_FRAME_WIDTHS, MAX_NAME_OFFSET_FRAME_WIDTHS = -6, -0.5
EXTRAPOLATION_ERROR_FRAME_WIDTHS = 0.25  # per column

MAX_NAME_SPAN_FRAME_WIDTHS = 2
READING_ORDER_Y_WEIGHT = 4
NAME_ABOVE_OFFSET_TEXT_HEIGHTS = -2.3
NAME_ABOVE_WIDTH_FRAME_WIDTHS = 3.4
NAME_ABOVE_HEIGHT_TEXT_HEIGHTS = 3.6
ROW_MARGIN_TEXT_HEIGHTS = 0.4
MIN_NAME_CHARACTER_PROBABILITY = 0.4


def find_final_totals(
    region: TextRegion, marks_box: BoundingBox, total_box: BoundingBox, extrapolated_count: int
) -> dict[int, BoundingBox]:
    """Return the numbers to the right of the tenth frame's `marks_box` and `total_box`, with their boxes.

    Those boxes are `extrapolated_count` columns past the last detected running total, so they may be too far right.
    """
    min_offset = MIN_FINAL_OFFSET_FRAME_WIDTHS - EXTRAPOLATION_ERROR_FRAME_WIDTHS * extrapolated_count
    final_totals = {}
    for segment in region.segments:
        digits = segment.text.replace(" ", "")
        x_offset = total_box.get_offset(segment.box.center).real / total_box.width
        is_near = min_offset < x_offset < MAX_FINAL_OFFSET_FRAME_WIDTHS
        if digits.isdecimal() and is_near and _is_within_row(segment, marks_box, total_box):
            final_totals[int(digits)] = segment.box
    return final_totals


def find_name(region: TextRegion, marks_box: BoundingBox, total_box: BoundingBox) -> str:
    """Return the name left of or above the first frame's `marks_box` and `total_box`, or "" if there is none."""
    return _find_name_at_left(region, marks_box, total_box) or _find_name_above(region, marks_box)


def _find_name_at_left(region: TextRegion, marks_box: BoundingBox, total_box: BoundingBox) -> str:
    segments = []
    for segment in region.segments:
        # A long name can merge with the first frame's segment, so filter by character position.
        characters = []
        for character in segment.characters:
            x_offset = marks_box.get_offset(character.center).real / marks_box.width
            if MIN_NAME_OFFSET_FRAME_WIDTHS < x_offset < MAX_NAME_OFFSET_FRAME_WIDTHS:
                characters.append(character)
        name = TextSegment(segment.box, characters)
        if _is_within_row(segment, marks_box, total_box) and _is_name(name):
            segments.append(name)
    segments = [segment for segment in segments if len(segment.text) > 1] or segments
    rightmost_x = max((segment.box.center.real for segment in segments), default=0)
    max_span = MAX_NAME_SPAN_FRAME_WIDTHS * marks_box.width
    segments = [segment for segment in segments if rightmost_x - segment.box.center.real < max_span]
    segments.sort(key=lambda segment: segment.box.center.real + READING_ORDER_Y_WEIGHT * segment.box.center.imag)
    return " ".join(segment.text for segment in segments)


def _find_name_above(region: TextRegion, marks_box: BoundingBox) -> str:
    search_box = marks_box.translate(dx=marks_box.width, dy=NAME_ABOVE_OFFSET_TEXT_HEIGHTS * marks_box.height)
    search_box = search_box.scale(NAME_ABOVE_WIDTH_FRAME_WIDTHS, NAME_ABOVE_HEIGHT_TEXT_HEIGHTS)
    segments = [
        segment for segment in region.segments if search_box.contains_point(segment.box.center) and _is_name(segment)
    ]
    return max(segments, key=lambda segment: segment.box.center.imag).text if segments else ""


def _is_within_row(segment: TextSegment, marks_box: BoundingBox, total_box: BoundingBox) -> bool:
    is_above = marks_box.get_offset(segment.box.center).imag < -ROW_MARGIN_TEXT_HEIGHTS * marks_box.height
    is_below = total_box.get_offset(segment.box.center).imag > ROW_MARGIN_TEXT_HEIGHTS * total_box.height
    return not is_above and not is_below


def _is_name(segment: TextSegment) -> bool:
    is_confident = all(
        character.probability > MIN_NAME_CHARACTER_PROBABILITY or character.text == " "
        for character in segment.characters
    )
    return is_confident and bool(NAME_PATTERN.fullmatch(segment.text)) and not NON_NAME_PATTERN.fullmatch(segment.text)

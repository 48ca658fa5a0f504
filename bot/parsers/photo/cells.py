"""Recognize one cell with several preprocessing variants, and average their candidate distributions."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial, reduce
from math import inf

import cv2
import numpy as np

from bot.parsers.photo.images import MAX_INTENSITY, BoundingBox, ImageArray, crop_image
from bot.parsers.photo.inference import map_concurrently
from bot.parsers.photo.marks import compute_valid_frame_probability
from bot.parsers.photo.ocr import LINE_HEIGHT_PIXELS, TextCandidates, get_best_candidate, recognize_candidates
from bot.parsers.photo.sequences import NumberCandidate
from scoring.rules import FRAMES

CELL_WIDTH_PIXELS = 72  # fixed, which stretches narrow fonts and compresses wide gaps
TENTH_CELL_WIDTH_PIXELS = CELL_WIDTH_PIXELS * 4 // 3
TENTH_FRAME_WIDTH_RATIOS = (1.5, 1.25, 1, 1.8)
FINAL_TOTAL_HALF_WIDTH_RATIO = 0.3
TOTAL_CROP_WIDTH_RATIO = 0.9
TOTAL_PADDING_TEXT_HEIGHTS = 0.5
DIGIT_WIDTH_TEXT_HEIGHTS = 0.55
TALL_CROP_HEIGHT_RATIO = 1.2
SHORT_CROP_HEIGHT_RATIO = 0.9
SHIFTED_CROP_OFFSET_RATIO = 0.22
ALIGNED_VARIANT_COUNT = 4  # the later variants of a marks cell are shifted horizontally

type Variant = Callable[[], TextCandidates]


class Cell:
    """A frame's marks or running total. Its variants are in descending order of accuracy, and run on demand."""

    def __init__(self, *variants: Variant) -> None:
        self.variants = variants
        self.results: list[TextCandidates] = []

    @property
    def candidates(self) -> TextCandidates:
        average: TextCandidates = defaultdict(float)
        for candidates in self.results:
            for text, probability in candidates.items():
                average[text] += probability / len(self.results)
        return dict(average)


def recognize_cells(variant_counts: Mapping[Cell, int]) -> bool:
    """Run the first `variant_counts[cell]` variants of each cell. Return False if all of those had already run."""
    jobs = [
        (cell, variant)
        for cell, count in variant_counts.items()
        for variant in cell.variants[len(cell.results) : count]
    ]
    for (cell, _), candidates in zip(jobs, map_concurrently(lambda job: job[1](), jobs), strict=True):
        cell.results.append(candidates)
    return bool(jobs)


def build_total_cell(image: ImageArray, column: BoundingBox, number: NumberCandidate | None) -> Cell:
    """Return the cell for the running total in `column`. `number` is its earlier detection, if any."""
    if number is None:
        raw_box = column.scale(TOTAL_CROP_WIDTH_RATIO, 1)
        return Cell(partial(_recognize_strokes, image, column), partial(_recognize_raw_crop, image, raw_box))
    offset = column.get_offset(number.center)
    aspect_ratio = TOTAL_PADDING_TEXT_HEIGHTS + DIGIT_WIDTH_TEXT_HEIGHTS * len(number.digit_centers)
    width = min(column.width, column.height * aspect_ratio)
    box = column.translate(offset.real, offset.imag).resize(width, column.height)
    return Cell(
        lambda: {str(number.value): 1},
        partial(_recognize_raw_crop, image, box),
        partial(_recognize_strokes, image, box),
    )


def build_marks_cell(image: ImageArray, box: BoundingBox, width: int = CELL_WIDTH_PIXELS) -> Cell:
    return Cell(
        partial(_recognize_strokes, image, box, width),
        partial(_recognize_raw_crop, image, box, width),
        partial(_recognize_strokes, image, box.scale(1, TALL_CROP_HEIGHT_RATIO), width),
        partial(_recognize_strokes, image, box.scale(1, SHORT_CROP_HEIGHT_RATIO), width, use_max_channel=True),
        partial(_recognize_strokes, image, box.translate(dx=SHIFTED_CROP_OFFSET_RATIO * box.width), width),
        partial(_recognize_strokes, image, box.translate(dx=-SHIFTED_CROP_OFFSET_RATIO * box.width), width),
    )


MIN_TENTH_FRAME_MARKS = 2


def build_tenth_frame_cells(image: ImageArray, box: BoundingBox, final_total_boxes: list[BoundingBox]) -> list[Cell]:
    """Return alternative cells for the tenth frame, which shares the left edge of `box` but is often wider."""
    max_ratio = min(
        ((box.get_offset(other.center).real + box.width / 2) / box.width for other in final_total_boxes), default=inf
    )
    ratios = [
        ratio for ratio in TENTH_FRAME_WIDTH_RATIOS if ratio == 1 or ratio < max_ratio - FINAL_TOTAL_HALF_WIDTH_RATIO
    ]
    boxes = [box.translate(dx=(ratio - 1) / 2 * box.width).scale(ratio, 1) for ratio in ratios]
    return [build_marks_cell(image, box, TENTH_CELL_WIDTH_PIXELS) for box in boxes]


def select_tenth_frame_cell(cells: list[Cell]) -> Cell:
    """Return the one of `cells` that is most likely a valid frame. On a near tie, prefer two marks or more."""

    def score_cell(cell: Cell) -> tuple[float, int]:
        candidates = cell.results[0] if cell.results else {}
        probability = compute_valid_frame_probability(candidates, FRAMES)
        return round(probability, 1), min(len(get_best_candidate(candidates)), MIN_TENTH_FRAME_MARKS)

    return max(cells, key=score_cell)


def _recognize_strokes(
    image: ImageArray, box: BoundingBox, width: int = CELL_WIDTH_PIXELS, use_max_channel: bool = False
) -> TextCandidates:
    crop_width = _compute_crop_width(box, width)
    strokes = _extract_strokes(image, box, crop_width, use_max_channel)
    return _recognize_with_sentinels(_collapse_gaps(strokes) if crop_width > width else strokes)


def _recognize_raw_crop(image: ImageArray, box: BoundingBox, width: int = CELL_WIDTH_PIXELS) -> TextCandidates:
    return recognize_candidates(crop_image(image, box, _compute_crop_width(box, width), LINE_HEIGHT_PIXELS))


MAX_COMPRESSION_RATIO = 2.2
MAX_GAP_PIXELS = 12


def _compute_crop_width(box: BoundingBox, min_width: int) -> int:
    return max(min_width, round(LINE_HEIGHT_PIXELS * box.width / box.height / MAX_COMPRESSION_RATIO))


def _collapse_gaps(strokes: ImageArray) -> ImageArray:
    """Return `strokes` with each run of blank pixel columns shortened to MAX_GAP_PIXELS."""
    has_stroke = strokes.max(axis=0) > MAX_INTENSITY / 2
    return strokes[:, np.convolve(has_stroke, np.ones(MAX_GAP_PIXELS + 1), "same") > 0]


VERTICAL_GRID_KERNEL_PIXELS = (LINE_HEIGHT_PIXELS - 3, 1)
HORIZONTAL_GRID_KERNEL_PIXELS = (1, 40)
# Lower bounds on the intensity that is normalized to white, so that noise in a blank cell is not amplified.
MIN_PEAK_INTENSITY = 40
MIN_PEAK_FRACTION_OF_LINE = 0.4


def _extract_strokes(image: ImageArray, box: BoundingBox, width: int, use_max_channel: bool = False) -> ImageArray:
    """Return the strokes in `box`, white on black, with grid lines removed.

    `use_max_channel` keeps colored pixels, which may be either a split's digit or the disc behind it.
    """
    padded_crop = crop_image(image, box.scale(2, 2), 2 * width, 2 * LINE_HEIGHT_PIXELS)
    text_rows = slice(LINE_HEIGHT_PIXELS // 2, -LINE_HEIGHT_PIXELS // 2)
    if not _is_light_on_dark(padded_crop[text_rows]):
        padded_crop = MAX_INTENSITY - padded_crop
    strokes = reduce(cv2.max if use_max_channel else cv2.min, cv2.split(padded_crop))
    for kernel_shape in (VERTICAL_GRID_KERNEL_PIXELS, HORIZONTAL_GRID_KERNEL_PIXELS):
        strokes = cv2.morphologyEx(strokes, cv2.MORPH_TOPHAT, np.ones(kernel_shape, np.uint8))
    left, right = (_find_nearest_gap(strokes[text_rows], edge) for edge in (width // 2, width * 3 // 2))
    cell: ImageArray = strokes[text_rows, left:right]
    peak_intensity = max(int(cell.max()), MIN_PEAK_FRACTION_OF_LINE * strokes[text_rows].max(), MIN_PEAK_INTENSITY)
    return (cell * (MAX_INTENSITY / peak_intensity)).astype(np.uint8)


BACKGROUND_KERNEL_PIXELS = 41


def _is_light_on_dark(line_image: ImageArray) -> bool:
    grayscale = cv2.cvtColor(line_image, cv2.COLOR_BGR2GRAY)
    residuals = grayscale.astype(np.float32) - cv2.medianBlur(grayscale, BACKGROUND_KERNEL_PIXELS)
    return bool(np.sum(residuals**3) > 0)  # light strokes give the residuals a positive skew


GAP_SEARCH_RADIUS_PIXELS = 10
GAP_VERTICAL_MARGIN_PIXELS = 8
GAP_COST_PER_PIXEL = 0.03


def _find_nearest_gap(strokes: ImageArray, edge: int) -> int:
    """Return an x coordinate near `edge` at which a crop does not intersect a digit."""
    x_coordinates = np.arange(edge - GAP_SEARCH_RADIUS_PIXELS, edge + GAP_SEARCH_RADIUS_PIXELS + 1)
    search_area = strokes[GAP_VERTICAL_MARGIN_PIXELS:-GAP_VERTICAL_MARGIN_PIXELS, x_coordinates]
    intensities = search_area.max(axis=0) / max(int(strokes.max()), 1)
    return int(x_coordinates[np.argmin(intensities + GAP_COST_PER_PIXEL * np.abs(x_coordinates - edge))])


SENTINEL_DIGIT = "5"
SENTINEL_WIDTH_PIXELS = 28
SENTINEL_ORIGIN_PIXELS = (3, 37)
SENTINEL_FONT_SCALE = 1.15
SENTINEL_THICKNESS_PIXELS = 2


def _recognize_with_sentinels(strokes: ImageArray) -> TextCandidates:
    """Recognize `strokes` between two sentinel digits, since at a line's ends / is misread as 1 and - is dropped."""
    sentinel = np.zeros((LINE_HEIGHT_PIXELS, SENTINEL_WIDTH_PIXELS), np.uint8)
    cv2.putText(
        sentinel,
        SENTINEL_DIGIT,
        SENTINEL_ORIGIN_PIXELS,
        cv2.FONT_HERSHEY_SIMPLEX,
        SENTINEL_FONT_SCALE,
        (MAX_INTENSITY,),
        SENTINEL_THICKNESS_PIXELS,
        cv2.LINE_AA,
    )
    line_image = cv2.cvtColor(MAX_INTENSITY - np.hstack([sentinel, strokes, sentinel]), cv2.COLOR_GRAY2BGR)
    candidates = recognize_candidates(line_image).items()
    return {
        text[1:-1]: probability
        for text, probability in candidates
        if len(text) > 1 and text[0] == text[-1] == SENTINEL_DIGIT
    }

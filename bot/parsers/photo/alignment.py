"""Locate a row's line of marks, and its horizontal offset from the running totals."""

import math
from collections.abc import Callable
from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from bot.parsers.photo.cells import Cell, recognize_cells
from bot.parsers.photo.columns import BoxLine
from bot.parsers.photo.images import BoundingBox
from bot.parsers.photo.marks import Balls, compute_ball_likelihoods, is_complete_frame
from bot.parsers.photo.regions import TextRegion
from scoring.rules import PINS

SHIFT_STEPS = range(-4, 3)  # totals may be centered or right-aligned in their frames
SHIFT_STEP_FRAME_WIDTHS = 0.12
UNREAD_CELL_LIKELIHOOD = 0.4  # a higher value makes the search more exhaustive
SEARCH_BATCH_SIZE = 2
CELL_LIKELIHOOD_FLOOR = 0.01
MAX_DIVERGENCE_PER_COLUMN = 0.04  # relative change in line spacing
DIVERGENCE_COUNT = 17
DIVERGENCES = sorted(np.linspace(-MAX_DIVERGENCE_PER_COLUMN, MAX_DIVERGENCE_PER_COLUMN, DIVERGENCE_COUNT), key=abs)
INLIER_TOLERANCE_TEXT_HEIGHTS = 0.22
LINE_SUPPRESSION_TEXT_HEIGHTS = 0.55  # characters this close to a detected line cannot form another
MAX_CHARACTER_OFFSET_FRAME_WIDTHS = 0.7
CHARACTER_DTYPE = np.dtype([("column", int), ("y_offset", float), ("height", float)])


def select_mark_line(
    get_cell: Callable[[BoundingBox], Cell],
    lines: list[BoxLine],
    frame_scores: dict[int, int | None],
    expected_shift: float = 0,
) -> BoxLine:
    """Return the line in `lines`, shifted horizontally, whose marks have the highest likelihood, by best-first search.

    `frame_scores` maps each column index to evaluate to its frame score, or to None if that is unknown.
    The search starts at `expected_shift`, in frame widths.
    """

    @cache
    def score_cell(cell: Cell, frame_score: int | None) -> float:
        likelihoods = compute_ball_likelihoods(cell.results[0], frame=1)
        matching = [likelihood for balls, likelihood in likelihoods.items() if _matches_frame_score(balls, frame_score)]
        return CELL_LIKELIHOOD_FLOOR + sum(matching)

    def estimate_likelihood(cells: dict[Cell, int | None]) -> float:
        return math.prod(
            score_cell(cell, frame_score) if cell.results else UNREAD_CELL_LIKELIHOOD
            for cell, frame_score in cells.items()
        )

    shift_steps = sorted(SHIFT_STEPS, key=lambda steps: abs(steps * SHIFT_STEP_FRAME_WIDTHS - expected_shift))
    shifted_lines = [
        _shift_line(line, left_steps, right_steps)
        for line, left_steps, right_steps in product(lines, shift_steps, shift_steps)
        if abs(left_steps - right_steps) <= 1
    ]
    candidates = [
        (line, {get_cell(line[column]): frame_score for column, frame_score in frame_scores.items()})
        for line in shifted_lines
    ]
    while True:
        line, cells = max(candidates, key=lambda candidate: estimate_likelihood(candidate[1]))
        unread_cells = [cell for cell in cells if not cell.results]
        if not recognize_cells(dict.fromkeys(unread_cells[:SEARCH_BATCH_SIZE], 1)):
            return line


def _matches_frame_score(balls: Balls, frame_score: int | None) -> bool:
    return is_complete_frame(balls, frame=1) and (frame_score is None or sum(balls) == min(frame_score, PINS))


def _shift_line(line: BoxLine, left_steps: int, right_steps: int) -> BoxLine:
    shifts = np.linspace(left_steps, right_steps, len(line)).round()
    return [
        box.translate(dx=SHIFT_STEP_FRAME_WIDTHS * shift * box.width) for box, shift in zip(line, shifts, strict=True)
    ]


def find_mark_lines(
    region: TextRegion, columns: BoxLine, min_offset: float, max_offset: float, min_columns: int
) -> list[BoxLine]:
    """Return `columns` translated to each line of digits and marks, in descending order of character count.

    A line lies between `min_offset` and `max_offset` text heights below `columns`, and occupies at least `min_columns`.
    """
    characters = _locate_characters(region, columns)
    min_y, max_y = min_offset * columns[0].height, max_offset * columns[0].height
    characters = characters[(min_y < characters["y_offset"]) & (characters["y_offset"] < max_y)]
    lines = []
    while len(characters):
        is_inlier = _find_line_inliers(characters)
        inliers = characters[is_inlier]
        if len(set(inliers["column"])) < min_columns:
            break
        y_offsets = np.polyval(np.polyfit(inliers["column"], inliers["y_offset"], 1), range(len(columns)))
        height = float(np.median(inliers["height"]))
        translated = [column.translate(dy=float(y_offset)) for column, y_offset in zip(columns, y_offsets, strict=True)]
        lines.append([box.resize(box.width, height) for box in translated])
        distances = np.abs(characters["y_offset"] - y_offsets[characters["column"]])
        is_near_line = distances < LINE_SUPPRESSION_TEXT_HEIGHTS * height
        characters = characters[~is_inlier & ~is_near_line]
    return lines


def count_occupied_columns(region: TextRegion, line: BoxLine) -> int:
    """Return the number of boxes in `line` up to the last that contains a detected digit or mark."""
    characters = _locate_characters(region, line)
    is_inside = np.abs(characters["y_offset"]) < line[0].height / 2
    return int(characters["column"][is_inside].max(initial=-1)) + 1


def _locate_characters(region: TextRegion, columns: BoxLine) -> NDArray[np.void]:
    characters = []
    for segment in region.segments:
        for character, symbol in zip(segment.characters, segment.symbols, strict=True):
            if symbol not in " ?-0":  # a pin diagram is recognized as zeros
                offsets = np.array([column.get_offset(character.center) for column in columns])
                nearest_index = int(np.abs(offsets.real).argmin())
                if abs(offsets[nearest_index].real) < MAX_CHARACTER_OFFSET_FRAME_WIDTHS * columns[nearest_index].width:
                    characters.append((nearest_index, offsets[nearest_index].imag, segment.box.height))
    return np.array(characters, CHARACTER_DTYPE)


def _find_line_inliers(characters: NDArray[np.void]) -> NDArray[np.bool_]:
    """Return a mask of the largest collinear subset of `characters`."""
    tolerance = INLIER_TOLERANCE_TEXT_HEIGHTS * np.median(characters["height"])
    inlier_masks = []
    for divergence in DIVERGENCES:
        y_offsets = characters["y_offset"] / (1 + divergence * (characters["column"] - characters["column"].mean()))
        is_collinear = np.abs(y_offsets[:, np.newaxis] - y_offsets) < tolerance
        inlier_masks.append(is_collinear[is_collinear.sum(axis=1).argmax()])
    return np.asarray(max(inlier_masks, key=np.count_nonzero))

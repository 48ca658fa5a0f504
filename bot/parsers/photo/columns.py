"""Fit the geometry of a row's columns. A column is a bounding box one frame wide and one text line high."""

from itertools import combinations
from statistics import median

import cv2
import numpy as np

from bot.parsers.photo.images import BoundingBox, ImageArray, crop_image
from bot.parsers.photo.sequences import NumberSequence

type BoxLine = list[BoundingBox]

MAX_SHEAR = 0.45
SHEAR_CANDIDATE_COUNT = 31
SHEAR_CANDIDATES = sorted(np.linspace(-MAX_SHEAR, MAX_SHEAR, SHEAR_CANDIDATE_COUNT), key=abs)
MIN_FIT_COLUMNS = 4  # the last column is excluded from the fit only if this many remain
MAX_LINEAR_FIT_COLUMNS = 6


def fit_columns(image: ImageArray, sequence: NumberSequence, column_range: range, vertical_extent: float) -> BoxLine:
    """Return a box for each index in `column_range`, interpolated or extrapolated from `sequence`.

    Shear is estimated over `vertical_extent` text heights below the sequence, or above it if negative.
    """
    known_columns = list(sequence)
    if len(known_columns) > MIN_FIT_COLUMNS:
        known_columns.pop()  # it may be a wider tenth frame
    # A quadratic models perspective and curved paper.
    degree = 2 if len(known_columns) > MAX_LINEAR_FIT_COLUMNS else 1
    curve = np.polyfit(known_columns, [sequence[column].center for column in known_columns], degree)
    height = median(number.height for number in sequence.values())

    def build_box(column: int) -> BoundingBox:
        step = complex(np.polyval(np.polyder(curve), column))
        return BoundingBox(complex(np.polyval(curve, column)), abs(step), height, step / abs(step))

    shears = {column: _estimate_shear(image, build_box(column), vertical_extent) for column in known_columns}
    # Theil-Sen regression, which tolerates outliers.
    slope = median((shears[right] - shears[left]) / (right - left) for left, right in combinations(shears, 2))
    intercept = median(shear - slope * column for column, shear in shears.items())
    return [build_box(column)._replace(shear=intercept + slope * column) for column in column_range]


PATCH_WIDTH_FRAME_WIDTHS = 2.5
PATCH_WIDTH_PIXELS, PATCH_HEIGHT_PIXELS = 120, 32
SUBPIXEL_OFFSET_PIXELS = 0.25  # so that zero shear is interpolated like the other candidates


def _estimate_shear(image: ImageArray, column: BoundingBox, vertical_extent: float) -> float:
    """Return the shear that maximizes the sharpness of the vertical projection profile around `column`."""
    bounds = column.translate(dy=vertical_extent / 2 * column.height)
    bounds = bounds.scale(PATCH_WIDTH_FRAME_WIDTHS, abs(vertical_extent) + 1)
    patch_size = (PATCH_WIDTH_PIXELS, PATCH_HEIGHT_PIXELS)
    grayscale = cv2.cvtColor(crop_image(image, bounds, *patch_size), cv2.COLOR_BGR2GRAY).astype(np.float32)
    stretch = (PATCH_WIDTH_PIXELS / bounds.width) / (PATCH_HEIGHT_PIXELS / bounds.height)

    def measure_sharpness(shear: float) -> float:
        x_offset = PATCH_HEIGHT_PIXELS / 2 * shear * stretch + SUBPIXEL_OFFSET_PIXELS
        matrix = np.array([[1, -shear * stretch, x_offset], [0, 1, 0]])
        deskewed = cv2.warpAffine(grayscale, matrix, patch_size, borderMode=cv2.BORDER_REPLICATE)
        return float(np.sum(np.diff(deskewed.mean(axis=0)) ** 2))

    return float(max(SHEAR_CANDIDATES, key=measure_sharpness))

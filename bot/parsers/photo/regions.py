"""Find the regions of an image that are dense with text, correct their orientation and recognize their text."""

import cmath
from collections.abc import Iterator
from functools import partial
from itertools import accumulate, batched, product
from statistics import median
from typing import NamedTuple

import cv2
import numpy as np

from bot.parsers.photo.images import BoundingBox, ImageArray, crop_image, get_image_bounds
from bot.parsers.photo.inference import map_concurrently
from bot.parsers.photo.ocr import TextSegment, compute_detection_scale, detect_text, recognize_text

MAX_REGIONS = 5
MAX_REGION_LENGTH_TEXT_HEIGHTS = 1000  # bounds the recognition time for an image full of text
MAX_RETRY_LENGTH_TEXT_HEIGHTS = 600
MAX_FRAGMENT_FRACTION = 0.75
TARGET_TEXT_HEIGHT_PIXELS = 32  # sufficient for the detector
IMAGE_DETECTION_MAX_SCALE = 1.5
COARSE_DETECTION_MAX_PIXELS = 500_000
FINE_DETECTION_MAX_PIXELS = 1_700_000
MIN_COARSE_TEXT_HEIGHT_PIXELS = 14  # the detector misses much of any smaller text
REGION_DETECTION_MAX_PIXELS = 1_200_000
REGION_MARGIN_TEXT_HEIGHTS = 3
REGION_WIDTH_RATIO = 1.2  # to the cluster's width, since the second detection pass can find faint names
RECOGNITION_STRETCH_RATIO = 1.5

type Cluster = list[BoundingBox]


class TextRegion(NamedTuple):
    image: ImageArray
    segments: list[TextSegment]


def propose_clusterings(image: ImageArray) -> Iterator[list[Cluster]]:
    """Yield alternative divisions of the text in `image` into clusters, starting with the cheapest to compute."""
    boxes = detect_text(image, IMAGE_DETECTION_MAX_SCALE, COARSE_DETECTION_MAX_PIXELS)
    scale = compute_detection_scale(image, IMAGE_DETECTION_MAX_SCALE, COARSE_DETECTION_MAX_PIXELS)
    if boxes and scale * median(map(_get_text_height, boxes)) >= MIN_COARSE_TEXT_HEIGHT_PIXELS:
        yield _cluster_boxes(image, boxes)
        if _measure_text_length(boxes) > MAX_RETRY_LENGTH_TEXT_HEIGHTS:
            return
    boxes = detect_text(image, IMAGE_DETECTION_MAX_SCALE, FINE_DETECTION_MAX_PIXELS)
    yield (clusters := _cluster_boxes(image, boxes))
    text_length = _measure_text_length(boxes)
    is_fragmented = max(map(_measure_text_length, clusters), default=0) < MAX_FRAGMENT_FRACTION * text_length
    if is_fragmented and MIN_CLUSTER_LENGTH_TEXT_HEIGHTS < text_length <= MAX_RETRY_LENGTH_TEXT_HEIGHTS:
        yield [boxes]  # the frames in a wide screenshot are too far apart to form a cluster


def recognize_region(image: ImageArray, cluster: Cluster) -> TextRegion:
    x_axis = _estimate_text_direction(image, cluster)
    text_height = median(map(_get_text_height, cluster))
    bounds = _compute_cluster_bounds(cluster, x_axis, REGION_MARGIN_TEXT_HEIGHTS * text_height)
    bounds = bounds.scale(REGION_WIDTH_RATIO, 1)
    crop = crop_image(image, bounds, round(bounds.width), round(bounds.height))
    boxes = detect_text(crop, TARGET_TEXT_HEIGHT_PIXELS / text_height, REGION_DETECTION_MAX_PIXELS)
    recognize_box = partial(recognize_text, crop, stretch=RECOGNITION_STRETCH_RATIO)
    return TextRegion(crop, map_concurrently(recognize_box, _select_shortest_boxes(boxes)))


def _select_shortest_boxes(boxes: list[BoundingBox]) -> list[BoundingBox]:
    boxes = sorted(boxes, key=lambda box: _measure_text_length([box]))
    cumulative_lengths = accumulate(_measure_text_length([box]) for box in boxes)
    return [
        box for box, length in zip(boxes, cumulative_lengths, strict=True) if length <= MAX_REGION_LENGTH_TEXT_HEIGHTS
    ]


def _get_text_height(box: BoundingBox) -> float:
    return min(box.width, box.height)


def _get_corners(box: BoundingBox, margin: float) -> list[complex]:
    dx, dy = box.width / 2 + margin, box.height / 2 + margin
    return [box.translate(x, y).center for x, y in ((-dx, -dy), (dx, -dy), (dx, dy), (-dx, dy))]


CLUSTER_DILATION_TEXT_HEIGHTS = 2.5
MIN_CLUSTER_LENGTH_TEXT_HEIGHTS = 12


def _cluster_boxes(image: ImageArray, boxes: list[BoundingBox]) -> list[Cluster]:
    """Cluster `boxes` by proximity, and return up to MAX_REGIONS of the largest clusters, left to right."""
    mask = np.zeros(image.shape[:2], np.uint8)
    for box in boxes:
        margin = CLUSTER_DILATION_TEXT_HEIGHTS * _get_text_height(box)
        corners = [(corner.real, corner.imag) for corner in _get_corners(box, margin)]
        cv2.fillConvexPoly(mask, np.array(corners, np.int32), (1,))
    _, labels = cv2.connectedComponents(mask, ltype=cv2.CV_16U)
    clusters: dict[int, Cluster] = {}
    image_bounds = get_image_bounds(image)
    for box in boxes:
        if image_bounds.contains_point(box.center):
            label = labels[int(box.center.imag), int(box.center.real)]
            clusters.setdefault(label, []).append(box)
    largest_clusters = sorted(clusters.values(), key=_measure_text_length, reverse=True)[:MAX_REGIONS]
    return sorted(
        (cluster for cluster in largest_clusters if _measure_text_length(cluster) > MIN_CLUSTER_LENGTH_TEXT_HEIGHTS),
        key=lambda cluster: cluster[0].center.real,
    )


def _measure_text_length(cluster: Cluster) -> float:
    """Return the total length of the boxes in text heights, which approximates the character count."""
    return sum(max(box.width, box.height) / _get_text_height(box) for box in cluster)


def _compute_cluster_bounds(cluster: Cluster, x_axis: complex, margin: float) -> BoundingBox:
    corners = np.array([corner / x_axis for box in cluster for corner in _get_corners(box, margin)])
    top_left = complex(corners.real.min(), corners.imag.min())
    bottom_right = complex(corners.real.max(), corners.imag.max())
    size = bottom_right - top_left
    return BoundingBox((top_left + bottom_right) / 2 * x_axis, size.real, size.imag, x_axis)


MIN_ELONGATED_ASPECT_RATIO = 1.9
MIN_ELONGATED_LENGTH_TEXT_HEIGHTS = 1.5  # excludes a single /, which is elongated but slanted
ORIENTATION_SAMPLE_POOL_SIZE = 30  # every second box of the pool is sampled
RIGHT_ANGLE_ROTATIONS: tuple[complex, ...] = (1, 1j, -1j, -1)


def _estimate_text_direction(image: ImageArray, cluster: Cluster) -> complex:
    """Return the unit vector of the reading direction in `cluster`."""
    min_length = MIN_ELONGATED_LENGTH_TEXT_HEIGHTS * median(map(_get_text_height, cluster))
    elongated_boxes = [
        box
        for box in cluster
        if _measure_text_length([box]) > MIN_ELONGATED_ASPECT_RATIO and max(box.width, box.height) > min_length
    ]
    # The fourth power maps directions that differ by 90 degrees to the same vector.
    direction_sum = sum(box.x_axis**4 * _measure_text_length([box]) ** 2 for box in elongated_boxes)
    skew = cmath.rect(1, cmath.phase(direction_sum) / 4)
    return skew * _estimate_rotation(image, cluster)


MAX_SAMPLE_LENGTH_TEXT_HEIGHTS = 4
SAMPLE_BATCH_SIZE = 2
DECISIVE_SCORE_MARGIN = 5


def _estimate_rotation(image: ImageArray, cluster: Cluster) -> complex:
    """Recognize a sample of the longest boxes at each right-angle rotation, until one rotation clearly leads."""
    longest_boxes = sorted(cluster, key=lambda box: _measure_text_length([box]), reverse=True)
    scores = dict.fromkeys(RIGHT_ANGLE_ROTATIONS, 0.0)
    for boxes in batched(longest_boxes[:ORIENTATION_SAMPLE_POOL_SIZE:2], SAMPLE_BATCH_SIZE, strict=False):
        jobs = list(product(boxes, scores))
        job_scores = map_concurrently(lambda job: _score_orientation(image, *job), jobs)
        for (_, rotation), score in zip(jobs, job_scores, strict=True):
            scores[rotation] += score
        *_, second_score, best_score = sorted(scores.values())
        if best_score - second_score > DECISIVE_SCORE_MARGIN:
            break
    return max(scores, key=scores.__getitem__)


CONFIDENCE_EXPONENT = 4
UPRIGHT_PRIOR_RATIO = 1.2  # most images are upright


def _score_orientation(image: ImageArray, box: BoundingBox, rotation: complex) -> float:
    if rotation.imag:
        box = box.resize(box.height, box.width)
    box = box.resize(min(box.width, MAX_SAMPLE_LENGTH_TEXT_HEIGHTS * box.height), box.height)
    segment = recognize_text(image, box._replace(x_axis=box.x_axis * rotation))
    confidence = sum(
        character.probability**CONFIDENCE_EXPONENT
        for character in segment.characters
        if character.text.isascii() and character.text.isalnum()
    )
    return confidence * (UPRIGHT_PRIOR_RATIO if rotation == 1 else 1)

"""Text detection and recognition: pre- and postprocessing for the two models."""

import math
import re
import unicodedata
from collections import defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from bot.parsers.photo.images import BoundingBox, ImageArray, crop_image, get_image_bounds
from bot.parsers.photo.inference import DETECTOR_MODEL, RECOGNIZER_MODEL, load_alphabet, run_model

type TextCandidates = dict[str, float]  # probability by candidate text

MAX_TILE_PIXELS = 640  # bounds the detector's memory, which grows with its input size
TILE_OVERLAP_PIXELS = 32
LINE_HEIGHT_PIXELS = 48  # the recognizer's fixed input height
TIMESTEP_PIXELS = 8  # input width per CTC timestep
CTC_BLANK_LABEL = 0
HOMOGLYPHS = {"X": "x×✕✖✗╳Χχ", "/": "／∕╱", "-": "—–−_一－~·•.=", "0": "OoFG", "1": "Il", "": "| "}
WORD_PATTERN = re.compile(r"(?![XxOoFGIl]+(?![A-Za-z]))[A-Za-z]{3,}")
SYMBOL_BY_CHARACTER = {character: symbol for symbol, glyphs in HOMOGLYPHS.items() for character in symbol + glyphs}


class Character(NamedTuple):
    text: str
    center: complex
    probability: float


class TextSegment(NamedTuple):
    box: BoundingBox
    characters: list[Character]

    @property
    def text(self) -> str:
        return "".join(character.text for character in self.characters).strip()

    @property
    def symbols(self) -> str:
        """One digit, mark, "?" or " " for each character. The letters of a word are not taken for homoglyphs."""
        text = "".join(character.text for character in self.characters)
        masked_text = WORD_PATTERN.sub(lambda word: "?" * len(word[0]), text)
        return "".join(normalize_character(character) or " " for character in masked_text)


DETECTOR_STRIDE_PIXELS = 32  # each input dimension must be a multiple of it
TEXT_PIXEL_PROBABILITY_THRESHOLD = 0.3


def detect_text(image: ImageArray, max_scale: float, max_pixels: int) -> list[BoundingBox]:
    """Return a bounding box for each text segment, from one digit to a whole line.

    The detector's input is `image` scaled by at most `max_scale`, to at most about `max_pixels`.
    """
    bounds = get_image_bounds(image)
    scale = compute_detection_scale(image, max_scale, max_pixels)
    width, height = (
        DETECTOR_STRIDE_PIXELS * math.ceil(side * scale / DETECTOR_STRIDE_PIXELS)
        for side in (bounds.width, bounds.height)
    )
    interpolation = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    probability_map = _compute_probability_map(cv2.resize(image, (width, height), interpolation=interpolation))
    text_mask = (probability_map > TEXT_PIXEL_PROBABILITY_THRESHOLD).astype(np.uint8)
    contours, _ = cv2.findContours(text_mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    to_image_scale = np.array([bounds.width / width, bounds.height / height])
    return [
        _fit_bounding_box((contour + 0.5) * to_image_scale, 1 / scale)
        for contour in contours
        if _is_text_contour(contour, probability_map)
    ]


def compute_detection_scale(image: ImageArray, max_scale: float, max_pixels: int) -> float:
    return min(max_scale, math.sqrt(max_pixels / math.prod(image.shape[:2])))


CONTOUR_PEAK_PROBABILITY_THRESHOLD = 0.6
MAX_CONTOUR_THICKNESS_PIXELS = 70


def _is_text_contour(contour: ImageArray, probability_map: NDArray[np.float32]) -> bool:
    """Reject the false positives of a blank tile: low-probability noise, or one very large blob."""
    left, top, width, height = cv2.boundingRect(contour)
    is_confident = probability_map[top : top + height, left : left + width].max() > CONTOUR_PEAK_PROBABILITY_THRESHOLD
    thickness = min(cv2.minAreaRect(contour)[1])
    return bool(is_confident) and 1 < thickness < MAX_CONTOUR_THICKNESS_PIXELS


def _compute_probability_map(image: ImageArray) -> NDArray[np.float32]:
    probability_map = np.zeros(image.shape[:2], np.float32)
    height, width = (_compute_tile_side(side) for side in probability_map.shape)
    for top, left in product(range(0, image.shape[0], height), range(0, image.shape[1], width)):
        top_overlap, left_overlap = min(top, TILE_OVERLAP_PIXELS), min(left, TILE_OVERLAP_PIXELS)
        tile = image[
            top - top_overlap : top + height + TILE_OVERLAP_PIXELS,
            left - left_overlap : left + width + TILE_OVERLAP_PIXELS,
        ]
        tile_map = run_model(DETECTOR_MODEL, tile)[0]
        trimmed_map = tile_map[top_overlap : top_overlap + height, left_overlap : left_overlap + width]
        probability_map[top : top + height, left : left + width] = trimmed_map
    return probability_map


def _compute_tile_side(image_side: int) -> int:
    """Return the length that divides `image_side` into the fewest tiles, all of about equal size."""
    tile_count = math.ceil(image_side / MAX_TILE_PIXELS)
    return DETECTOR_STRIDE_PIXELS * math.ceil(image_side / tile_count / DETECTOR_STRIDE_PIXELS)


AXIS_EPSILON = 1e-9
MIN_ORIENTED_ASPECT_RATIO = 2.5  # a shorter contour has no reliable angle
UNCLIP_RATIO = 1.5  # the detector outputs a shrunken text mask


def _fit_bounding_box(contour: NDArray[np.float64], map_pixel_size: float) -> BoundingBox:
    (x, y), (width, height), degrees = cv2.minAreaRect(contour.astype(np.float32))
    x_axis = 1j ** (degrees / 90)
    while x_axis.real < abs(x_axis.imag) - AXIS_EPSILON:
        width, height, x_axis = height, width, x_axis * 1j
    if max(width, height) < MIN_ORIENTED_ASPECT_RATIO * min(width, height):
        width, height = np.ptp(contour[:, 0], axis=0)
        x_axis = 1
    width, height = width + 2 * map_pixel_size, height + 2 * map_pixel_size
    margin = UNCLIP_RATIO * width * height / (width + height)
    return BoundingBox(complex(x - 0.5, y - 0.5), width + margin, height + margin, x_axis)


MIN_TIMESTEPS, MAX_TIMESTEPS = 4, 200


def crop_text_line(image: ImageArray, box: BoundingBox, stretch: float = 1) -> ImageArray:
    timestep_count = round(LINE_HEIGHT_PIXELS * stretch * box.width / box.height / TIMESTEP_PIXELS)
    timestep_count = min(max(timestep_count, MIN_TIMESTEPS), MAX_TIMESTEPS)
    return crop_image(image, box, TIMESTEP_PIXELS * timestep_count, LINE_HEIGHT_PIXELS)


def recognize_text(image: ImageArray, box: BoundingBox, stretch: float = 1) -> TextSegment:
    """Recognize the characters in `box`, with their positions, by greedy CTC decoding."""
    timesteps = run_model(RECOGNIZER_MODEL, crop_text_line(image, box, stretch))
    characters, previous_label = [], CTC_BLANK_LABEL
    for timestep, label in enumerate(timesteps.argmax(axis=1)):
        if label not in (CTC_BLANK_LABEL, previous_label):
            center = box.translate(dx=((timestep + 0.5) / len(timesteps) - 0.5) * box.width).center
            characters.append(Character(load_alphabet()[label], center, float(timesteps[timestep, label])))
        previous_label = label
    return TextSegment(box, characters)


MIN_LABEL_PROBABILITY = 0.002
MIN_BEAM_PROBABILITY = 0.0005


def recognize_candidates(line_image: ImageArray) -> TextCandidates:
    """Return the probability of each string of digits and marks in `line_image`, by CTC beam search."""
    beams = {("", ""): 1.0}  # probability by (prefix, last timestep's symbol)
    for label_probabilities in run_model(RECOGNIZER_MODEL, line_image):
        extended_beams: dict[tuple[str, str], float] = defaultdict(float)
        for label in np.flatnonzero(label_probabilities > MIN_LABEL_PROBABILITY):
            symbol = normalize_character(load_alphabet()[label])
            for (text, last_symbol), probability in beams.items():
                prefix = text if symbol == last_symbol else text + symbol  # CTC collapses repeats
                extended_beams[prefix, symbol] += probability * float(label_probabilities[label])
        beams = {
            beam: probability for beam, probability in extended_beams.items() if probability > MIN_BEAM_PROBABILITY
        }
    candidates: TextCandidates = defaultdict(float)
    for (text, _), probability in beams.items():
        candidates[text] += probability
    return dict(candidates)


def get_best_candidate(candidates: TextCandidates) -> str:
    return max(candidates, key=candidates.__getitem__, default="")


@cache
def normalize_character(character: str) -> str:
    """Return the digit or mark that `character` represents, "" for a blank or separator, or "?" for any other."""
    if not character:
        return ""
    if (digit := unicodedata.digit(character, None)) is not None:  # includes a split's circled digit, such as ⑧
        return str(digit)
    return SYMBOL_BY_CHARACTER.get(character, "?")

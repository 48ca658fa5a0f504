"""Classify and parse a single cell."""

import re
from functools import lru_cache

from bot.domain.people import MAX_NAME_LENGTH
from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.headings import parse_heading
from scoring.rules import PERFECT_SCORE, PINS

MIN_LIKELY_SCORE = 30  # a lower number is more often a count, a week or a frame

_MAX_NAME_WORDS = 6
_NUMBER_PATTERN = re.compile(r"'?([-+]?\d{1,9}(?:[.,]\d+)?(?:[eE]\+0\d)?)")
_MARKS_PATTERN = re.compile(r"[-–\dXFS/()\[\] ,|]+", re.IGNORECASE)
_NAME_PATTERN = re.compile(r"[^\w(]*[^\W\d_][^:/=?]*(?<! \d\d\d\d)")
_ABSENCE_PATTERN = re.compile(r"[-–—.?xa]+|[abv] ?\d{2,3}|\d{2,3} ?\(?[abv]\)?", re.IGNORECASE)  # b140 is a blind
_SCORE_LIST_PATTERN = re.compile(r"\d{2,3}(?:[,;/ ]+\d{2,3}){1,7}")
_ANNOTATED_SCORE_PATTERN = re.compile(r"(\d{2,3}) ?([*!]+|\(\D+\))")
_NAME_WORDS = vocabulary.NAME | vocabulary.AMBIGUOUS_NAME
_LABEL_WORDS = vocabulary.SUMMARY_LABEL - _NAME_WORDS


@lru_cache(4096)
def parse_number(cell: str) -> float | None:
    match = _NUMBER_PATTERN.fullmatch(cell)
    return float(match[1].replace(",", ".")) if match else None


@lru_cache(4096)
def parse_integer(cell: str) -> int | None:
    number = parse_number(cell)
    return int(number) if number is not None and number.is_integer() else None


@lru_cache(4096)
def extract_scores(cell: str) -> tuple[int, ...]:
    """Return the scores in a cell that is not a number, such as `150, 161`, `150*` or `120 (new ball)`."""
    match = _ANNOTATED_SCORE_PATTERN.fullmatch(cell)
    is_annotated = match and not parse_heading(match[2]).has_any(vocabulary.SUMMARY_LABEL)  # unlike `140 (hdcp)`
    is_list = _SCORE_LIST_PATTERN.fullmatch(cell) and parse_number(cell) is None
    numbers = re.findall(r"\d+", cell) if is_annotated or is_list else []
    return tuple(map(int, numbers)) if all(map(is_likely_score, numbers)) else ()


def is_ditto(cell: str) -> bool:
    return cell.lower() in vocabulary.DITTO_MARKS


def is_blank_marker(cell: str) -> bool:
    """Return True for `NA` and `NaN`, but not for the names `Na` and `Nan`."""
    return cell.lower() in vocabulary.BLANK_MARKERS and cell not in ("Na", "Nan")


def is_likely_score(cell: str) -> bool:
    return MIN_LIKELY_SCORE <= (parse_integer(cell) or 0) <= PERFECT_SCORE


def is_baker_game(text: str) -> bool:
    """Return True for the label of a game that a team shares."""
    return bool(re.match(r"baker\W*(?:game|\d)", text, re.IGNORECASE))


def is_marks(cell: str) -> bool:
    return bool(_MARKS_PATTERN.fullmatch(cell))


def is_ball(cell: str) -> bool:
    pins = parse_integer(cell)
    return is_marks(cell) and len(cell) <= len("(8)") if pins is None else 0 <= pins <= PINS


def is_name(cell: str) -> bool:
    if len(cell) > MAX_NAME_LENGTH or len(cell.split()) > _MAX_NAME_WORDS or not _NAME_PATTERN.fullmatch(cell):
        return False
    heading = parse_heading(cell)
    if heading.unknown_text:
        return not heading.has_any(vocabulary.VENUE)
    return heading.has_only(vocabulary.BOWLER) if heading.numbers else heading.words <= _NAME_WORDS


@lru_cache(4096)
def is_summary_label(cell: str) -> bool:
    """Return True for `Team total`, `High game` or `Vacant`, but not for `Average Joe` or `Best`."""
    heading = parse_heading(cell)
    is_statistic = heading.has_any(vocabulary.STATISTIC) and len(heading.words - _NAME_WORDS) > 1
    is_label = not heading.unknown_text and (heading.has_any(_LABEL_WORDS) or is_statistic)
    return is_label or is_baker_game(cell)


def is_absence(cell: str) -> bool:
    """Return True if a score cell denotes a game that was not bowled."""
    if (number := parse_number(cell)) is not None:
        return number == 0
    return bool(_ABSENCE_PATTERN.fullmatch(cell)) or parse_heading(cell).has_only(vocabulary.ABSENCE)

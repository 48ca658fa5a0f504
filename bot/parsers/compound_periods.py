"""Parse a period that is built from others, such as `Jan to Feb`, and suggest one for a typo."""

import difflib
import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import date

from bot.domain.nights import MONTH_NUMBERS, MONTHS, add_days
from bot.domain.people import normalize_name
from bot.domain.periods import BoardCalendar, Period, build_range_period, build_relative_periods
from bot.parsers.periods import parse_period

_SEASON_PATTERN = re.compile(r"(?:the )?(?:(?P<before>.+) season|season (?P<after>.+))")
_MONTH_COUNT_PATTERN = re.compile(
    r"(?:(?:in|for|over|the) )*(?:last|past) (?P<count>[1-9][0-9]?) (?P<unit>month|year)s?"
)
_RANGE_PREFIX_PATTERN = re.compile(r"^(?:from|between|since) ")
_RANGE_SEPARATOR_PATTERN = re.compile(r" (?:to|until|till|through|and) | ?[-–—] ?")
_MONTHS_PER_UNIT = {"month": 1, "year": 12}
_MAX_DAYS_AHEAD = 183
_MAX_PHRASE_LENGTH = 80
_MIN_SIMILARITY = 0.75


def parse_compound_period(text: str, calendar: BoardCalendar) -> Period | None:
    """Return None if `text` is not a season with the word `season`, a count of months or years, or a range."""
    phrase = " ".join(normalize_name(text).split())
    if len(phrase) > _MAX_PHRASE_LENGTH:
        return None
    if match := _SEASON_PATTERN.fullmatch(phrase):
        period = parse_period(match["before"] or match["after"], calendar)
        return period if period and period.season_id else None
    if match := _MONTH_COUNT_PATTERN.fullmatch(phrase):
        start = _subtract_months(calendar.tonight, int(match["count"]) * _MONTHS_PER_UNIT[match["unit"]])
        return build_range_period(add_days(start, 1), calendar.tonight, calendar.tonight)
    bounds = _RANGE_PREFIX_PATTERN.sub("", phrase)
    splits = [(bounds[: own.start()], bounds[own.end() :]) for own in _RANGE_SEPARATOR_PATTERN.finditer(bounds)]
    if bounds != phrase:
        splits.append((bounds, "tonight"))
    return next((period for start, end in splits if (period := _parse_range(start, end, calendar))), None)


def suggest_phrase(text: str, calendar: BoardCalendar, other_phrases: Iterable[str] = ()) -> str | None:
    """Return the period, or the one of `other_phrases`, of which `text` is a typo."""
    phrases = [*build_relative_periods(calendar.tonight), "season", "this season", "last season", "all time", *MONTHS]
    phrases += [*other_phrases, *(season.title for season in calendar.seasons)]
    phrases_by_key = {normalize_name(phrase): phrase for phrase in phrases}
    matches = difflib.get_close_matches(normalize_name(text), phrases_by_key, n=1, cutoff=_MIN_SIMILARITY)
    return phrases_by_key[matches[0]] if matches else None


def _parse_range(start_text: str, end_text: str, calendar: BoardCalendar) -> Period | None:
    """Return the nights from the start of one period to the end of another, which may be after tonight."""
    if start_text.isdecimal() and len(start_text) <= 2:  # as in `1-20 Feb`
        start_text += " " + end_text.partition(" ")[2]
    start, end = (parse_period(text, calendar) if text.strip() else None for text in (start_text, end_text))
    if not (start and end and start.first_night and end.first_night):
        return None
    if end.last_night < start.first_night:  # `end` is the latest such date, so try the next one
        horizon = add_days(calendar.tonight, _MAX_DAYS_AHEAD)
        end = parse_period(end_text, calendar._replace(tonight=horizon)) if _has_month(end_text) else None
    if end is None or end.last_night < start.first_night:
        return None
    return build_range_period(start.first_night, calendar.tonight if end.is_open else end.last_night, calendar.tonight)


def _has_month(text: str) -> bool:
    return any(word in MONTH_NUMBERS for word in text.split())


def _subtract_months(night: str, month_count: int) -> str:
    day = date.fromisoformat(night)
    year, month_index = divmod(day.year * len(MONTHS) + day.month - 1 - month_count, len(MONTHS))
    return str(date(year, month_index + 1, min(day.day, monthrange(year, month_index + 1)[1])))

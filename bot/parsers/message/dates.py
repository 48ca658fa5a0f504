"""Parse a date as people type it into the nights that it can mean."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta

from bot.domain.nights import MONTH_NUMBERS
from bot.errors import UserError
from bot.parsers.message.lexicon import COUNTS, DAYS_AGO, HOLIDAYS, VAGUE_DATES, WEEKDAYS


def _join_alternatives(phrases: Iterable[str]) -> str:
    return "|".join(sorted(phrases, key=len, reverse=True)).replace(" ", "[ ]")


_MONTH = _join_alternatives(MONTH_NUMBERS)
_WEEKDAY = _join_alternatives(WEEKDAYS)
_HOLIDAY = _join_alternatives(HOLIDAYS).replace("years", "year['’]?s")
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_ORDINAL_SUFFIX = "(?:st|nd|rd|th)"
_YEAR = r"(?:19|20)\d\d"
_CALENDAR_DATE = rf"""
    {_YEAR} [-/.] \d\d? [-/.] \d\d?
  | {_DAY} (?: /{_DAY}/ | \.{_DAY}\. | -{_DAY}- ) (?:{_YEAR}|\d\d)
  | {_DAY} / {_DAY}
  | (?: {_DAY}{_ORDINAL_SUFFIX}? [ -]? (?:of\ )? (?:{_MONTH}) (?!\ {_DAY}\b)
      | (?:{_MONTH}) \.?\ ? (?:the\ )? {_DAY}{_ORDINAL_SUFFIX}? )
    (?: ,?[ -] {_YEAR} )?
"""
# For re.VERBOSE and re.IGNORECASE.
DATE_PATTERN = rf"""(?:
    (?: (?:{_WEEKDAY}) [.,]?\ )? (?:the\ )? (?:{_CALENDAR_DATE})
  | (?: on | {_WEEKDAY} ) \ the\ {_DAY}{_ORDINAL_SUFFIX} (?!\ (?:game|frame|ball|lane|try|go|of|{_MONTH}))
  | (?:{_WEEKDAY}) \ {_DAY}{_ORDINAL_SUFFIX}
  | (?: \d\d? | {_join_alternatives(COUNTS)} ) \ (?:day|night|week)s?\ ago
  | (?:last\ )? (?:{_WEEKDAY})
  | {_join_alternatives([*DAYS_AGO, *VAGUE_DATES])}
  | {_HOLIDAY}
) (?:['’]?s)? (?![\w/]|-\d)"""
_WHOLE_DATE_PATTERN = re.compile(DATE_PATTERN, re.VERBOSE | re.IGNORECASE)
_MAX_YEARS_BETWEEN_LEAP_DAYS = 8


def parse_nights(text: str, tonight: str) -> list[str]:
    """Return the nights up to `tonight` that `text` can mean, latest first: none, one, or two for `3/4`."""
    key = " ".join(text.lower().replace("’", "'").split())
    if not _WHOLE_DATE_PATTERN.fullmatch(key) or key in VAGUE_DATES:
        return []
    today, key = date.fromisoformat(tonight), HOLIDAYS.get(key.replace("'", ""), key)
    day_count = _parse_days_ago(key.removesuffix("'s"), today)
    nights = _parse_calendar_date(key, today) if day_count is None else [today - timedelta(day_count)]
    return sorted({night.isoformat() for night in nights}, reverse=True)


def require_nights(text: str, tonight: str) -> list[str]:
    """Like `parse_nights`, but raises UserError if there is none."""
    if nights := parse_nights(text, tonight):
        return nights
    advice = "Give the night that it was bowled, as in `yesterday`, `Friday` or `Mar 13`."
    raise UserError(t"I cannot find {text} among past nights.", advice)


def _parse_days_ago(key: str, today: date) -> int | None:
    if key.endswith(" ago"):
        count, unit, _ = key.rsplit(" ", 2)
        if count not in COUNTS and not count.isdecimal():
            return None
        return (COUNTS.get(count) or int(count)) * (7 if unit.startswith("week") else 1)
    for spelling in (key, key.removesuffix("s")):
        if spelling in DAYS_AGO:
            return DAYS_AGO[spelling]
        if (weekday := WEEKDAYS.get(spelling.removeprefix("last "))) is not None:
            day_count = (today.weekday() - weekday) % 7
            return 7 if day_count == 0 and spelling.startswith("last ") else day_count
    return None


def _parse_calendar_date(key: str, today: date) -> list[date]:
    numbers = [int(digits) for digits in re.findall(r"\d+", key)]
    names = re.findall("[a-z]+", key)
    month = next((MONTH_NUMBERS[name] for name in names if name in MONTH_NUMBERS), None)
    if not numbers:
        return []
    if month:
        nights = _find_latest(today, month, *numbers)
    elif len(numbers) == 1:
        nights = sorted(night for month in range(1, 13) for night in _find_latest(today, month, numbers[0]))[-1:]
    elif numbers[0] > 31:
        nights = _find_latest(today, numbers[1], numbers[2], numbers[0])
    else:
        first, second, *year = numbers
        nights = _find_latest(today, first, second, *year) + _find_latest(today, second, first, *year)
    weekdays = [WEEKDAYS[name] for name in names if name in WEEKDAYS]
    return [night for night in nights if night.weekday() in weekdays] or nights


def _find_latest(today: date, month: int, day: int, year: int | None = None) -> list[date]:
    """Return the latest such date up to `today`, if there is one."""
    recent_years = range(today.year, today.year - _MAX_YEARS_BETWEEN_LEAP_DAYS - 1, -1)
    for candidate_year in recent_years if year is None else [year if year > 99 else 2000 + year]:
        with suppress(ValueError):
            if date(candidate_year, month, day) <= today:
                return [date(candidate_year, month, day)]
    return []

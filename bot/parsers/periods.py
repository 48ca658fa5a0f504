"""Parse a period as typed, as a title prints it, or as `Period.key` encodes it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from bot.domain.nights import MONTH_NUMBERS, add_days
from bot.domain.people import normalize_name, sanitize_text
from bot.domain.periods import (
    ALL_TIME,
    BoardCalendar,
    Period,
    build_month_period,
    build_range_period,
    build_relative_periods,
    build_rolling_period,
    build_year_period,
)
from bot.errors import OutdatedButtonError, UserError
from bot.parsers.message.dates import parse_nights
from bot.templates import Usage

PERIOD_EXAMPLES = "`tonight`, `week`, `last month`, `March`, `2025`, a season's name or `all`"
MAX_QUERY_WORDS = 20
_SYNONYMS = {
    **dict.fromkeys(["all time", "all-time", "alltime", "ever", "overall"], "all"),
    **dict.fromkeys(["today", "night"], "tonight"),
    **dict.fromkeys(["this season", "current season"], "season"),
    "previous season": "last season",
    "yesterday": "last night",
    "weekly": "week",
    "monthly": "month",
    "yearly": "year",
    "last week monday to sunday": "last week",
}
_PREPOSITION_PATTERN = re.compile(r"^(?:(?:in|for|over|during|of|on|the) )+")
_SEASON_KEY_PATTERN = re.compile(r"s-?[0-9]{15,}")
_MONTH_OR_YEAR_PATTERN = re.compile(r"(?P<month>[a-z]{3,9})? ?(?P<year>(?:19|20)[0-9][0-9])?")
_ROLLING_PATTERN = re.compile(r"(?:last|past) (?P<count>[1-9][0-9]{0,3}) (?P<unit>day|week)s?")
_GAME_LIMIT_PATTERN = re.compile(r"(?:last|past) (?:game|(?P<count>[1-9][0-9]{0,5})(?: games?)?)(?: to (?P<end>.+))?")
_RANGE_PATTERN = re.compile(r"(?:from )?(?P<start>.+) to (?P<end>.+)|(?:since|from) (?P<open_start>.+)")
_ISO_DATE_PATTERN = re.compile(r"(?:19|20)[0-9][0-9]-[0-9][0-9]-[0-9][0-9]")
_MIN_SEASON_PREFIX_LENGTH = 2
_DAYS_PER_UNIT = {"day": 1, "week": 7}
_MAX_DAYS_AHEAD = 183
_RELATIVE_DATE_SHIFT_DAYS = 32  # changes the result of "yesterday", "Friday" or "on the 21st"


def parse_period(text: str, calendar: BoardCalendar) -> Period | None:
    """Return None if `text` is no period. Empty `text` is the calendar's default.

    Raises UserError if `text` refers to a season that does not exist, or is a prefix of several.
    """
    typed = _normalize_phrase(text)
    phrase = _PREPOSITION_PATTERN.sub("", typed)
    if not phrase:
        return calendar.default_period
    for season in calendar.seasons:
        if typed == season.key or _normalize_phrase(season.title) in (typed, phrase):
            return season
    if _SEASON_KEY_PATTERN.fullmatch(typed):
        raise OutdatedButtonError
    phrase = _SYNONYMS.get(phrase, phrase)
    return (
        _parse_relative_season(phrase, calendar)
        or _parse_calendar_period(phrase, calendar.tonight)
        or _parse_game_limit(phrase, calendar.tonight)
        or _find_season_by_prefix((typed, phrase), calendar)
        or _parse_date_range(phrase, calendar.tonight)
    )


def generate_period_splits(text: str) -> Iterator[tuple[str, str]]:
    """Yield (other words, candidate period) for each suffix and prefix of `text`, longest candidate first."""
    words = text.split()
    for count in range(min(len(words), MAX_QUERY_WORDS), 0, -1):
        yield " ".join(words[:-count]), " ".join(words[-count:])
        yield " ".join(words[count:]), " ".join(words[:count])


def parse_start_nights(text: str, tonight: str) -> list[str]:
    """Like `parse_nights`, but a date may be up to _MAX_DAYS_AHEAD in the future, and the nearest one is meant."""
    phrase = _normalize_phrase(text)
    if phrase == "tomorrow":
        return [add_days(tonight, 1)]
    if phrase.startswith("next "):
        return parse_nights(phrase.removeprefix("next "), add_days(tonight, _DAYS_PER_UNIT["week"]))
    horizon = add_days(tonight, _MAX_DAYS_AHEAD)
    nights = parse_nights(text, horizon)
    is_absolute = nights == parse_nights(text, add_days(horizon, _RELATIVE_DATE_SHIFT_DAYS))
    return nights if is_absolute else parse_nights(text, tonight)


def _normalize_phrase(text: str) -> str:
    return " ".join(normalize_name(sanitize_text(text)).replace(",", " ").split())


def _parse_relative_season(phrase: str, calendar: BoardCalendar) -> Period | None:
    if phrase == "season":
        return calendar.latest_season or ALL_TIME
    if phrase != "last season":
        return None
    if not calendar.seasons:
        raise UserError("This channel has no seasons yet.", t"{Usage('season new Winter')} starts one.")
    if calendar.last_season is None:
        raise UserError("No season has ended here yet.", t"{Usage('season')} lists them.")
    return calendar.last_season


def _parse_calendar_period(phrase: str, tonight: str) -> Period | None:
    if phrase == "all":
        return ALL_TIME
    if period := build_relative_periods(tonight).get(phrase):
        return period
    if match := _ROLLING_PATTERN.fullmatch(phrase):
        return build_rolling_period(int(match["count"]) * _DAYS_PER_UNIT[match["unit"]], tonight)
    match, today = _MONTH_OR_YEAR_PATTERN.fullmatch(phrase), date.fromisoformat(tonight)
    if match and not match["month"]:
        return build_year_period(int(match["year"]))
    if match and (month := MONTH_NUMBERS.get(match["month"])):
        latest_year = today.year if month <= today.month else today.year - 1
        return build_month_period(int(match["year"] or latest_year), month)
    return None


def _parse_game_limit(phrase: str, tonight: str) -> Period | None:
    match = _GAME_LIMIT_PATTERN.fullmatch(phrase)
    last_night = match and _parse_night(match["end"] or tonight, tonight)
    if not (match and last_night):
        return None
    count = int(match["count"] or 1)
    return Period("last game" if count == 1 else f"last {count} games", None, last_night, game_limit=count)


def _find_season_by_prefix(prefixes: tuple[str, ...], calendar: BoardCalendar) -> Period | None:
    prefixes = tuple(prefix for prefix in prefixes if len(prefix) >= _MIN_SEASON_PREFIX_LENGTH)
    matches = [season for season in calendar.seasons if _normalize_phrase(season.title).startswith(prefixes)]
    if len(matches) > 1:
        raise UserError(t"That could be {matches[-1].title} or {matches[-2].title}.", "Type more of the season's name.")
    return matches[0] if matches else None


def _parse_date_range(phrase: str, tonight: str) -> Period | None:
    start = end = phrase
    if match := _RANGE_PATTERN.fullmatch(phrase):
        start, end = match["start"] or match["open_start"], match["end"] or tonight
    first_night, last_night = _parse_night(start, tonight), _parse_night(end, tonight)
    if first_night and last_night and first_night <= last_night:
        return build_range_period(first_night, last_night, tonight)
    return None


def _parse_night(text: str, tonight: str) -> str | None:
    """Return None if `text` is ambiguous. Only an ISO date can be after `tonight`, as the end of a month's key is."""
    if _ISO_DATE_PATTERN.fullmatch(text):
        with suppress(ValueError):
            return date.fromisoformat(text).isoformat()
    nights = parse_nights(text, tonight)
    return nights[0] if len(nights) == 1 else None

"""Resolve the text of a period on one board."""

from sqlite3 import Connection

from bot.database.repositories import seasons, statistics
from bot.domain.identifiers import BoardId
from bot.domain.periods import ALL_TIME, BoardCalendar, Period, get_season_periods
from bot.errors import UserError
from bot.parsers.compound_periods import parse_compound_period, suggest_phrase
from bot.parsers.periods import PERIOD_EXAMPLES, parse_period


def load_calendar(db: Connection, board_id: BoardId, tonight: str) -> BoardCalendar:
    """Omit the time before the first season while it has no games."""
    periods = get_season_periods(seasons.list_seasons(db, board_id))
    first_night = statistics.find_adjacent_night(db, board_id, "", is_later=True) if periods else None
    periods = [period for period in periods if period.first_night or period.contains_night(first_night)]
    latest_night = statistics.find_adjacent_night(db, board_id, ALL_TIME.last_night, is_later=False)
    return BoardCalendar(tonight, periods, latest_night)


def find_period(text: str, calendar: BoardCalendar) -> Period | None:
    return parse_period(text, calendar) or parse_compound_period(text, calendar)


def require_period(db: Connection, board_id: BoardId, text: str, tonight: str) -> Period:
    """Raises UserError if `text` is no period."""
    calendar = load_calendar(db, board_id, tonight)
    if period := find_period(text, calendar):
        return period
    suggestion = suggest_phrase(text, calendar)
    advice = t"Did you mean {suggestion}?" if suggestion else f"Try `last 10 games`, {PERIOD_EXAMPLES}."
    raise UserError(t"{text} is not a period that I know.", advice)

"""The ranges of nights that a query can cover. `bot.parsers.periods` reads them from text."""

import calendar
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from bot.domain.nights import MONTHS, add_days

ROLLING_PERIOD_DAYS = {"week": 7, "month": 30, "year": 365}
_OPEN_END = "9999"


class Period(NamedTuple):
    title: str  # empty if only its dates describe it
    first_night: str | None = None  # None if unbounded, which alone includes undated games
    last_night: str = _OPEN_END
    season_id: int | None = None
    game_limit: int | None = None  # only each bowler's latest games, up to this count

    @property
    def is_open(self) -> bool:
        return self.last_night == _OPEN_END

    @property
    def key(self) -> str:
        """Text for a button ID, which parses to the same nights on any later day."""
        if self.season_id:
            return f"s{self.season_id}"
        if self.game_limit:
            return f"last {self.game_limit} games to {self.last_night}"
        return f"{self.first_night} to {self.last_night}" if self.first_night else "all"

    def contains_night(self, night: str | None) -> bool:
        return self.first_night is None if night is None else (self.first_night or "") <= night <= self.last_night


class Season(NamedTuple):
    id: int  # of the event that started it; negated for the time before a board's first `!season new`
    name: str
    first_night: str  # empty for that time
    last_night: str | None = None  # set by `!season end`


ALL_TIME = Period("all time")


class BoardCalendar(NamedTuple):
    """What the meaning of a period's name depends on."""

    tonight: str
    seasons: Sequence[Period] = ()  # oldest first
    latest_night: str | None = None  # with a game

    @property
    def latest_season(self) -> Period | None:
        """The latest that has started."""
        return next((season for season in reversed(self.seasons) if (season.first_night or "") <= self.tonight), None)

    @property
    def last_season(self) -> Period | None:
        """The latest that is over, or that ends tonight."""
        return next((season for season in reversed(self.seasons) if season.last_night <= self.tonight), None)

    @property
    def default_period(self) -> Period:
        """The latest season until a game is bowled after its end, and otherwise all time."""
        season = self.latest_season
        return season if season and (self.latest_night or "") <= season.last_night else ALL_TIME


def get_season_periods(seasons: Sequence[Season]) -> list[Period]:
    """`seasons` must be in order. Each ends on its `last_night`, or the night before the next begins if earlier."""
    limits = [*(add_days(season.first_night, -1) for season in seasons[1:]), _OPEN_END]
    return [
        Period(season.name, season.first_night, min(season.last_night or limit, limit), season.id)
        for season, limit in zip(seasons, limits, strict=False)
    ]


def build_relative_periods(tonight: str) -> dict[str, Period]:
    """Return the periods whose dates depend on `tonight`, by phrase."""
    today, last_night = date.fromisoformat(tonight), add_days(tonight, -1)
    monday = str(today - timedelta(today.weekday()))
    last_month = today.replace(day=1) - timedelta(1)
    return {
        "tonight": Period("tonight", tonight, tonight),
        "last night": Period("last night", last_night, last_night),
        **{phrase: build_rolling_period(day_count, tonight) for phrase, day_count in ROLLING_PERIOD_DAYS.items()},
        "this week": Period("this week", monday, tonight),
        "last week": Period("last week, Monday to Sunday", add_days(monday, -7), add_days(monday, -1)),
        "this month": build_month_period(today.year, today.month),
        "last month": build_month_period(last_month.year, last_month.month),
        "this year": build_year_period(today.year),
        "last year": build_year_period(today.year - 1),
    }


def build_rolling_period(day_count: int, tonight: str) -> Period:
    return Period(f"last {day_count} days", add_days(tonight, 1 - day_count), tonight)


def build_month_period(year: int, month: int) -> Period:
    _, day_count = calendar.monthrange(year, month)
    return Period(f"{MONTHS[month - 1]} {year}", str(date(year, month, 1)), str(date(year, month, day_count)))


def build_year_period(year: int) -> Period:
    return Period(str(year), f"{year}-01-01", f"{year}-12-31")


def build_range_period(first_night: str, last_night: str, tonight: str) -> Period:
    """The result has a title if a month, a year or a relative period has exactly these dates."""
    start = date.fromisoformat(first_night)
    candidates = [
        build_month_period(start.year, start.month),
        build_year_period(start.year),
        *build_relative_periods(tonight).values(),
    ]
    untitled = Period("", first_night, last_night)
    return next((period for period in candidates if period.key == untitled.key), untitled)

"""Naming a season, and choosing its first night."""

from collections.abc import Sequence

from bot.domain.nights import add_days
from bot.domain.people import normalize_name
from bot.domain.periods import BoardCalendar, Season
from bot.errors import UserError
from bot.templates import Usage

PRESEASON_NAME = "Preseason"
FIRST_SEASON_NAME = "Season 1"
_MAX_POSTPONEMENT_DAYS = 45  # a later start is more likely a new season that reuses the name


class NoSeasonsError(UserError):
    def __init__(self) -> None:
        super().__init__("This channel has no seasons yet.", t"{Usage('season new Winter')} starts one.")


class OutdatedSeasonButtonError(UserError):
    def __init__(self) -> None:
        super().__init__("That button is out of date.", t"{Usage('season undo')} shows what can be undone now.")


def choose_season_name(requested_name: str, seasons: Sequence[Season]) -> str:
    """Return `requested_name`, or "Season N" if it is empty. Raises UserError if it is in use."""
    keys = [normalize_name(season.name) for season in seasons]
    number = sum(key != normalize_name(PRESEASON_NAME) for key in keys) + 1
    name = requested_name or f"Season {number}"
    if normalize_name(name) in keys:
        advice = t"Give this one another name, or rename that one, as in {Usage('season rename Spring to Old Spring')}."
        raise UserError(t"There is already a season called {name}.", advice)
    return name


def choose_first_night(calendar: BoardCalendar, has_earlier_games: bool) -> str:
    """Return tomorrow if tonight belongs to the old season, and otherwise tonight."""
    tonight, season = calendar.tonight, calendar.latest_season
    tomorrow, has_games_tonight = add_days(tonight, 1), calendar.latest_night == tonight
    if season is None:
        return tomorrow if has_games_tonight and has_earlier_games else tonight
    if season.last_night == tonight:
        return tomorrow
    is_under_way = season.contains_night(tonight) and season.first_night != tonight
    return tomorrow if has_games_tonight and is_under_way else tonight


def find_replaced_season(
    seasons: Sequence[Season], name: str, first_night: str, tonight: str, has_explicit_date: bool
) -> Season | None:
    """Return the season starting on `first_night`, to rename; or one called `name`, to move.

    A season that has started moves only if it is the latest, `has_explicit_date`, and the move could be a correction.
    """

    def is_movable(season: Season) -> bool:
        if season.first_night >= tonight:
            return True
        is_latest = all(other.first_night <= season.first_night or other.first_night > tonight for other in seasons)
        if not (has_explicit_date and is_latest and season.first_night):
            return False
        return first_night <= (season.last_night or add_days(season.first_night, _MAX_POSTPONEMENT_DAYS))

    same_night = (season for season in seasons if season.first_night == first_night)
    same_name = (season for season in seasons if normalize_name(season.name) == normalize_name(name))
    return next(same_night, None) or next(filter(is_movable, same_name), None)

"""Start, end, cancel and list seasons. A season is only a date range: no game refers to one."""

from sqlite3 import Connection

from bot.database.repositories import seasons, statistics
from bot.domain.identifiers import BoardId
from bot.domain.nights import add_days
from bot.domain.pagination import ResultPage, paginate
from bot.domain.people import Actor
from bot.domain.periods import Period, Season, get_season_periods
from bot.domain.permissions import authorize_season_change
from bot.domain.results import Champions, SeasonCancellation, SeasonStart, SeasonUndoOptions
from bot.domain.seasons import (
    FIRST_SEASON_NAME,
    PRESEASON_NAME,
    NoSeasonsError,
    OutdatedSeasonButtonError,
    choose_first_night,
    choose_season_name,
    find_replaced_season,
)
from bot.errors import UserError
from bot.services.leaderboards import load_champions
from bot.services.periods import load_calendar
from bot.templates import Usage


def start_season(
    db: Connection, board_id: BoardId, actor: Actor, name: str, requested_night: str | None, tonight: str
) -> SeasonStart | None:
    """Start a season, or rename or move one (see `find_replaced_season`). Returns None for a repeated event."""
    authorize_season_change(actor)
    existing, calendar = seasons.list_seasons(db, board_id), load_calendar(db, board_id, tonight)
    if any(season.id == actor.event_id for season in existing):
        return None
    first_night = requested_night or choose_first_night(calendar, _has_games_before(db, board_id, tonight))
    if not existing:
        initial_name = FIRST_SEASON_NAME if _has_games_before(db, board_id, first_night) else PRESEASON_NAME
        existing = [Season(-actor.event_id, initial_name, first_night="")]
        seasons.insert_season(db, board_id, existing[0])
    if replaced := find_replaced_season(existing, name, first_night, tonight, bool(requested_night)):
        if name in ("", replaced.name) and replaced.first_night == first_night:
            advice = t"{Usage('help season')} says how to rename or end it."
            raise UserError(t"{replaced.name} already starts then.", advice)
        existing.remove(replaced)
        seasons.delete_season(db, replaced)
    last_night = replaced.last_night if replaced and first_night <= (replaced.last_night or "") else None
    season = Season(actor.event_id, choose_season_name(name, existing), first_night, last_night)
    seasons.insert_season(db, board_id, season)
    periods = get_season_periods(seasons.list_seasons(db, board_id))
    index = [period.season_id for period in periods].index(season.id)
    previous = periods[index - 1]
    is_closed = previous not in calendar.seasons and previous.last_night <= tonight
    keeps_tonight = calendar.latest_night == tonight == previous.last_night
    old_last_night = next((own.last_night for own in calendar.seasons if own.season_id == previous.season_id), "")
    moved_game_count = _count_games(db, board_id, Period("", first_night, old_last_night))
    return SeasonStart(periods[index], replaced, previous, is_closed, keeps_tonight, moved_game_count)


def end_season(db: Connection, board_id: BoardId, actor: Actor, last_night: str, tonight: str) -> Period:
    """Set the latest season's `last_night`. On a board without seasons, its games become the first."""
    authorize_season_change(actor)
    calendar = load_calendar(db, board_id, tonight)
    if not calendar.seasons and calendar.latest_night:
        seasons.insert_season(db, board_id, Season(-actor.event_id, FIRST_SEASON_NAME, first_night=""))
        calendar = load_calendar(db, board_id, tonight)
    season = calendar.latest_season
    if season is None or season.season_id is None or season.last_night < tonight == last_night:
        raise UserError("No season is under way.", t"{Usage('season new Winter')} starts one.")
    later_starts = [own.first_night or "" for own in calendar.seasons[calendar.seasons.index(season) + 1 :]]
    if last_night < (season.first_night or "") or any(start <= last_night for start in later_starts):
        advice = t"Give a date after its start and before the next season's. {Usage('season')} lists them."
        raise UserError(t"{season.title} cannot end then.", advice)
    seasons.set_last_night(db, season.season_id, last_night)
    return season._replace(last_night=last_night)


def rename_season(db: Connection, board_id: BoardId, actor: Actor, season: Period, name: str) -> None:
    authorize_season_change(actor)
    assert season.season_id
    others = [own for own in seasons.list_seasons(db, board_id) if own.id != season.season_id]
    seasons.rename_season(db, season.season_id, choose_season_name(name, others))


def load_undo_options(db: Connection, board_id: BoardId, actor: Actor) -> SeasonUndoOptions:
    """Return what `cancel_season` and `reopen_season` would accept. Raises UserError if there is nothing."""
    authorize_season_change(actor)
    existing = seasons.list_seasons(db, board_id)
    removable = max((own for own in existing if own.first_night), key=lambda season: season.id, default=None)
    reopenable = next((own for own in reversed(existing) if _is_reopenable(own, existing)), None)
    if not (removable or reopenable):
        raise NoSeasonsError
    return SeasonUndoOptions(removable, reopenable)


def reopen_season(db: Connection, board_id: BoardId, actor: Actor, season_id: int, last_night: str) -> Season:
    """Undo `end_season`, unless the season has changed or the next one starts right after it."""
    authorize_season_change(actor)
    existing = seasons.list_seasons(db, board_id)
    season = next((own for own in existing if (own.id, own.last_night) == (season_id, last_night)), None)
    if season is None or not _is_reopenable(season, existing):
        raise OutdatedSeasonButtonError
    seasons.set_last_night(db, season_id, None)
    _delete_unbounded_season(db, board_id)
    return season


def cancel_season(
    db: Connection, board_id: BoardId, actor: Actor, season_id: int, is_confirmed: bool
) -> SeasonCancellation:
    """Delete the most recently created season. One with games is deleted only if `is_confirmed`."""
    authorize_season_change(actor)
    existing = seasons.list_seasons(db, board_id)
    season = max(existing, key=lambda season: season.id, default=None)
    if season is None or season.id != season_id:
        raise OutdatedSeasonButtonError
    index = existing.index(season)
    period = get_season_periods(existing)[index]
    game_count = _count_games(db, board_id, period)
    if game_count and not is_confirmed:
        return SeasonCancellation(period, game_count, is_done=False)
    seasons.delete_season(db, season)
    _delete_unbounded_season(db, board_id)
    remaining = get_season_periods(seasons.list_seasons(db, board_id))
    successor = next((own for own in remaining if own.contains_night(season.first_night)), None)
    return SeasonCancellation(period, game_count, is_done=True, successor=successor)


def load_season_page(
    db: Connection, board_id: BoardId, tonight: str, page_index: int, page_size: int
) -> tuple[list[Champions], ResultPage]:
    newest_first = load_calendar(db, board_id, tonight).seasons[::-1]
    page = paginate(len(newest_first), page_size, page_index)
    return [load_champions(db, board_id, period) for period in newest_first[page.item_slice]], page


def _is_reopenable(season: Season, existing: list[Season]) -> bool:
    if season.last_night is None:
        return False
    return not any(season.first_night < own.first_night <= add_days(season.last_night, 1) for own in existing)


def _count_games(db: Connection, board_id: BoardId, period: Period) -> int:
    return sum(standing.game_count for standing in statistics.list_averages(db, board_id, period))


def _has_games_before(db: Connection, board_id: BoardId, night: str) -> bool:
    return statistics.find_adjacent_night(db, board_id, night, is_later=False) is not None


def _delete_unbounded_season(db: Connection, board_id: BoardId) -> None:
    """The time before the first season is no season by itself, unless it was ended."""
    match seasons.list_seasons(db, board_id):
        case [Season(first_night="", last_night=None) as season]:
            seasons.delete_season(db, season)

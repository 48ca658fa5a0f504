"""Load each bowler's standing on a board, over a period."""

from collections.abc import Callable, Sequence
from sqlite3 import Connection

from bot.database.repositories import bowlers, statistics
from bot.domain import rankings
from bot.domain.careers import Career
from bot.domain.identifiers import BoardId
from bot.domain.periods import BoardCalendar, Period
from bot.domain.rankings import Ranking, Standing
from bot.domain.results import Champions, Leaderboard
from bot.domain.standings import StandingsTable, build_standings_table
from bot.errors import UserError
from bot.parsers.compound_periods import parse_compound_period, suggest_phrase
from bot.parsers.periods import generate_period_splits
from bot.parsers.rankings import parse_leaderboard_query
from bot.services.names import find_guest_namesakes
from bot.services.periods import find_period, load_calendar
from bot.templates import Usage

_SQL_RANKINGS = {
    Ranking.HIGH: statistics.list_high_games,
    Ranking.AVERAGE: statistics.list_averages,
    Ranking.STRIKES: statistics.list_strike_rates,
}
_CAREER_RANKINGS: dict[Ranking, Callable[[Sequence[Career]], list[Standing]]] = {
    Ranking.SERIES: rankings.list_high_series,
    Ranking.WINS: rankings.list_wins,
    Ranking.HANDICAP: rankings.list_handicap_wins,
    Ranking.IMPROVED: rankings.list_improvements,
}


def load_ranking(
    db: Connection, board_id: BoardId, query: str, period_text: str, tonight: str, default_ranking: Ranking | None
) -> Leaderboard | StandingsTable:
    """Return the standings table if no argument names a ranking. `period_text` is tried as a period first."""
    calendar = load_calendar(db, board_id, tonight)
    period = find_period(period_text, calendar) if period_text.strip() else None
    ranking, query_period = _parse_query(query if period else f"{query} {period_text}", calendar)
    period = period or query_period
    if period.game_limit:
        advice = t"Try {Usage('stats last 10 games')}, or {Usage('leaderboard month')}."
        raise UserError("A ranking covers nights, not a number of games.", advice)
    ranking = ranking or default_ranking
    if ranking is None:
        return build_standings_table(period, _load_careers(db, board_id, period))
    # A handicap comes from earlier games, so a current period without games lists everyone's.
    is_unstarted = period.last_night >= tonight and (calendar.latest_night or "") < (period.first_night or "")
    includes_absent = ranking is Ranking.HANDICAP and is_unstarted
    needs_careers = ranking.min_game_count or ranking in _CAREER_RANKINGS
    careers = _load_careers(db, board_id, period, includes_absent) if needs_careers else []
    attendance = rankings.compute_attendance(careers if ranking.min_game_count else [])
    standings = _load_standings(db, board_id, ranking, period, careers)
    namesakes = find_guest_namesakes(db, board_id, (standing.bowler for standing in standings))
    return Leaderboard(ranking, period, standings, namesakes, calendar, attendance)


def load_champions(db: Connection, board_id: BoardId, season: Period) -> Champions:
    careers = _load_careers(db, board_id, season)
    attendance = rankings.compute_attendance(careers)
    standings = {ranking: _load_standings(db, board_id, ranking, season, careers) for ranking in Ranking}
    holders = {ranking: rankings.select_title_holders(ranking, own, attendance) for ranking, own in standings.items()}
    return Champions(season, {ranking: own for ranking, own in holders.items() if own}, standings, attendance)


def _parse_query(query: str, calendar: BoardCalendar) -> tuple[Ranking | None, Period]:
    """Like `parse_leaderboard_query`, but accepts a compound period, and suggests a correction for a typo."""
    try:
        return parse_leaderboard_query(query, calendar)
    except UserError as error:
        splits = list(generate_period_splits(query))
        for other_text, text in splits:
            if period := parse_compound_period(text, calendar):
                return parse_leaderboard_query(f"{other_text} {period.key}", calendar)
        for _, text in splits:
            suggestion = suggest_phrase(text, calendar, [ranking.value for ranking in Ranking])
            if suggestion and suggestion.casefold() not in query.casefold():
                raise UserError(error.cause, t"Did you mean {suggestion}?") from None
        raise


def _load_standings(
    db: Connection, board_id: BoardId, ranking: Ranking, period: Period, careers: Sequence[Career]
) -> list[Standing]:
    if ranking in _SQL_RANKINGS:
        return _SQL_RANKINGS[ranking](db, board_id, period)
    return _CAREER_RANKINGS[ranking](careers)


def _load_careers(db: Connection, board_id: BoardId, period: Period, includes_absent: bool = False) -> list[Career]:
    """Return the careers of the bowlers with a game in `period`, or of all if `includes_absent`."""
    careers = []
    for bowler in bowlers.list_bowlers(db, board_id):
        nights = statistics.list_totals_by_night(db, bowler.id, period)
        undated_totals = statistics.list_undated_totals(db, bowler.id) if period.contains_night(None) else []
        if nights or undated_totals or includes_absent:
            lifetime = statistics.sum_games_through(db, bowler.id, period.last_night)
            careers.append(Career(bowler, nights, undated_totals, lifetime))
    return careers

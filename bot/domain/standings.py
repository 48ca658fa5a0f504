"""The standings table: every bowler's figures for a period, in the order of the title for average."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from bot.domain.careers import Career
from bot.domain.people import Bowler
from bot.domain.periods import Period
from bot.domain.rankings import Attendance, Standing, compute_attendance, list_high_series, list_wins, rank_standings
from scoring.stats import MIN_RANKED_GAMES, compute_exact_average, compute_ranks


class StandingsRow(NamedTuple):
    bowler: Bowler
    rank: int | None  # None with too few nights or games
    movement: int | None  # ranks gained on the latest night
    game_count: int
    average: Fraction
    high_game: int
    high_series: int | None
    pins: int
    win_count: int
    handicap: int | None


class StandingsTable(NamedTuple):
    period: Period
    rows: list[StandingsRow]  # ranked rows first
    nights: list[str]
    attendance: Attendance
    min_game_count: int
    has_earlier_games: bool  # before the period; the handicaps include them


def build_standings_table(period: Period, careers: Sequence[Career]) -> StandingsTable:
    """Each of `careers` must have a game."""
    nights = sorted({night for career in careers for night in career.nights})
    ranks = _rank_by_average(careers)
    movements = _compute_movements(_rank_by_average(_drop_night(careers, nights[-1])), ranks) if nights else {}
    series = {standing.bowler: int(standing.value) for standing in list_high_series(careers)}
    wins = {standing.bowler: int(standing.value) for standing in list_wins(careers)}
    rows = [
        StandingsRow(
            career.bowler,
            rank=ranks.get(career.bowler),
            movement=movements.get(career.bowler),
            game_count=len(career.totals),
            average=compute_exact_average(career.totals),
            high_game=max(career.totals),
            high_series=series.get(career.bowler),
            pins=sum(career.totals),
            win_count=wins.get(career.bowler, 0),
            handicap=None if career.lifetime.established_average is None else career.handicap,
        )
        for career in careers
    ]
    rows.sort(key=lambda row: (row.rank is None, -row.average))
    has_earlier_games = any(career.lifetime.game_count > len(career.totals) for career in careers)
    attendance = compute_attendance(careers)
    return StandingsTable(period, rows, nights, attendance, _compute_min_game_count(careers), has_earlier_games)


def _compute_min_game_count(careers: Sequence[Career]) -> int:
    """Below MIN_RANKED_GAMES only while nobody has that many, so that a short first night still has a leader."""
    return min(MIN_RANKED_GAMES, max((len(career.totals) for career in careers), default=0))


def _rank_by_average(careers: Sequence[Career]) -> dict[Bowler, int]:
    attendance = compute_attendance(careers)
    standings = [
        Standing(career.bowler, compute_exact_average(career.totals), len(career.totals))
        for career in careers
        if career.totals and attendance.is_sufficient(career.bowler)
    ]
    return {standing.bowler: rank for rank, standing in rank_standings(standings, _compute_min_game_count(careers))}


def _compute_movements(previous_ranks: dict[Bowler, int], ranks: dict[Bowler, int]) -> dict[Bowler, int]:
    """Compare only bowlers with both ranks, so that one who gains or loses a rank moves nobody else."""
    bowlers = [bowler for bowler in ranks if bowler in previous_ranks]
    before, after = (compute_ranks([-own[bowler] for bowler in bowlers]) for own in (previous_ranks, ranks))
    return {bowler: old - new for bowler, old, new in zip(bowlers, before, after, strict=True)}


def _drop_night(careers: Sequence[Career], dropped_night: str) -> list[Career]:
    return [
        replace(career, nights={night: totals for night, totals in career.nights.items() if night != dropped_night})
        for career in careers
    ]

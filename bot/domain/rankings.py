"""What a leaderboard ranks, and who holds each title."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from bot.domain.careers import MIN_TREND_GAMES, Career, PinCount
from bot.domain.contests import compute_min_game_count
from bot.domain.people import Bowler
from scoring.stats import MIN_RANKED_GAMES, HeadToHead, compute_ranks, find_high_series

_MIN_TITLE_ATTENDANCE = Fraction(1, 3)
_MIN_TITLE_NIGHTS = 2  # in a period with more nights than that

type NightResults = dict[str, dict[Bowler, PinCount]]


class Ranking(StrEnum):
    HIGH = "high"
    AVERAGE = "average"
    SERIES = "series"
    STRIKES = "strikes"
    WINS = "wins"
    HANDICAP = "handicap"
    IMPROVED = "improved"

    @property
    def min_game_count(self) -> int:
        """Nonzero for the rankings by a mean, which also require attendance."""
        if self is Ranking.IMPROVED:
            return MIN_TREND_GAMES
        return MIN_RANKED_GAMES if self in (Ranking.AVERAGE, Ranking.STRIKES) else 0


class Standing(NamedTuple):
    """One row of a leaderboard. The fields after `value` apply to some rankings only."""

    bowler: Bowler
    value: int | Fraction  # exact
    game_count: int = 0  # the games that `value` is computed from
    attempt_count: int = 0  # racks for a strike rate, nights contested for wins
    night: str | None = None
    message_url: str | None = None
    handicap: int | None = None
    first_half_average: Fraction = Fraction(0)


class Attendance(NamedTuple):
    """Counts only nights with at least two bowlers, so that practising alone raises nobody's requirement."""

    night_count: int
    counts_by_bowler: Counter[Bowler]

    @property
    def min_night_count(self) -> int:
        share = math.ceil(self.night_count * _MIN_TITLE_ATTENDANCE)
        return max(share, _MIN_TITLE_NIGHTS) if self.night_count > _MIN_TITLE_NIGHTS else share

    def is_sufficient(self, bowler: Bowler) -> bool:
        return self.counts_by_bowler[bowler] >= self.min_night_count


def rank_standings(standings: Iterable[Standing], min_game_count: int) -> list[tuple[int, Standing]]:
    """Return (rank, standing) for each bowler with `min_game_count` games, best first."""
    eligible = [standing for standing in standings if standing.game_count >= min_game_count]
    eligible.sort(key=lambda standing: -standing.value)
    return list(zip(compute_ranks([standing.value for standing in eligible]), eligible, strict=True))


def rank_with_attendance(
    ranking: Ranking, standings: Sequence[Standing], attendance: Attendance
) -> list[tuple[int | None, Standing]]:
    """Like `rank_standings`. In a ranking by a mean, bowlers with insufficient `attendance` follow, with no rank."""
    regulars: list[Standing] = []
    irregulars: list[Standing] = []
    for standing in standings:
        is_regular = not ranking.min_game_count or attendance.is_sufficient(standing.bowler)
        (regulars if is_regular else irregulars).append(standing)
    unranked = [(None, standing) for _, standing in rank_standings(irregulars, ranking.min_game_count)]
    return [*rank_standings(regulars, ranking.min_game_count), *unranked]


def select_title_holders(ranking: Ranking, standings: Sequence[Standing], attendance: Attendance) -> list[Standing]:
    """Return the leaders among those who qualify, or none if their value is not positive."""
    ranked = rank_with_attendance(ranking, standings, attendance)
    return [standing for rank, standing in ranked if rank == 1 and standing.value > 0]


def compute_attendance(careers: Sequence[Career]) -> Attendance:
    bowler_counts = Counter(night for career in careers for night in career.nights)
    shared_nights = {night for night, count in bowler_counts.items() if count > 1}
    counts = Counter({career.bowler: len(shared_nights.intersection(career.nights)) for career in careers})
    return Attendance(len(shared_nights), counts)


def list_high_series(careers: Iterable[Career]) -> list[Standing]:
    return [
        Standing(career.bowler, series[0], night=series[1])
        for career in careers
        if (series := find_high_series(career.nights))
    ]


def list_improvements(careers: Iterable[Career]) -> list[Standing]:
    standings = []
    for career in careers:
        first, second = career.compute_half_averages() or (Fraction(0), Fraction(0))
        standings.append(Standing(career.bowler, second - first, len(career.dated_totals), first_half_average=first))
    return standings


def list_wins(careers: Iterable[Career]) -> list[Standing]:
    results: NightResults = defaultdict(dict)
    for career in careers:
        for night, totals in career.nights.items():
            results[night][career.bowler] = PinCount(sum(totals), len(totals))
    wins, contests = _count_wins(results)
    standings = [Standing(bowler, wins[bowler], attempt_count=count) for bowler, count in contests.items()]
    return sorted(standings, key=lambda standing: standing.attempt_count)


def list_handicap_wins(careers: Sequence[Career]) -> list[Standing]:
    """Include every bowler who has a handicap, even before a night contested with it."""
    results: NightResults = defaultdict(dict)
    for career in careers:
        for night, handicap in career.compute_night_handicaps().items():
            totals = career.nights[night]
            results[night][career.bowler] = PinCount(sum(totals) + handicap * len(totals), len(totals))
    wins, contests = _count_wins(results)
    return [
        Standing(career.bowler, wins[career.bowler], attempt_count=contests[career.bowler], handicap=career.handicap)
        for career in sorted(careers, key=lambda career: contests[career.bowler] or math.inf)
        if career.lifetime.established_average is not None
    ]


def compute_night_record(first: Career, second: Career) -> HeadToHead:
    """Judge each night that both bowled as if nobody else had."""
    winners = Counter(
        find_night_winner(
            {own.bowler: PinCount(sum(own.nights[night]), len(own.nights[night])) for own in (first, second)}
        )
        for night in first.nights.keys() & second.nights.keys()
    )
    return HeadToHead(won=winners[first.bowler], lost=winners[second.bowler], tied=winners[None])


def find_night_winner(results: Mapping[Bowler, PinCount]) -> Bowler | None:
    """Return None for a tie. This is `contests.compute_result` for totals only."""
    min_game_count = compute_min_game_count(result.game_count for result in results.values())
    # Division is correctly rounded, so equal averages give equal floats; and Fraction would dominate the run time.
    averages = {bowler: pins / count for bowler, (pins, count) in results.items() if count >= min_game_count}
    best_average = max(averages.values())
    winners = [bowler for bowler, average in averages.items() if average == best_average]
    return winners[0] if len(winners) == 1 else None


def _count_wins(results: NightResults) -> tuple[Counter[Bowler], Counter[Bowler]]:
    """Return nights won outright and nights contested, over nights with at least two bowlers."""
    wins, contests = Counter[Bowler](), Counter[Bowler]()
    for night_results in results.values():
        if len(night_results) > 1:
            contests.update(night_results.keys())
            if winner := find_night_winner(night_results):
                wins[winner] += 1
    return wins, contests

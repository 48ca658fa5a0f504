"""Bowler statistics: counts from sheets, and averages, series and handicap from totals."""

from bisect import bisect_right
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from scoring.game import Game
from scoring.rules import FRAMES

SERIES_LENGTH = 3
MIN_RANKED_GAMES = 3  # minimum game count for an average or a rate to be ranked
HANDICAP_BASIS = 220
HANDICAP_PERCENT = 90


class Tally(NamedTuple):
    """Counts aggregated over the sheets of one or more games."""

    sheets: int = 0
    racks: int = 0  # balls thrown at a fresh rack, fill balls included
    first_ball_pins: int = 0
    strikes: int = 0
    spare_chances: int = 0
    spares: int = 0
    splits: int = 0  # only splits followed by a second ball
    splits_converted: int = 0
    clean_games: int = 0
    longest_run: int = 0  # consecutive strikes within one game


def compute_tally(game: Game) -> Tally:
    racks = first_ball_pins = strikes = strike_run = longest_run = 0
    spare_chances = spares = splits = splits_converted = closed_frames = 0
    follows_split = False
    for turn, ball in game.throws:
        is_cleared = ball.pins == turn.standing
        if turn.is_fresh_rack:
            racks += 1
            first_ball_pins += ball.pins
            if is_cleared:
                strikes += 1
                strike_run += 1
                longest_run = max(longest_run, strike_run)
            else:
                strike_run = 0
        else:
            spare_chances += 1
            if is_cleared:
                spares += 1
            if follows_split:
                splits += 1
                if is_cleared:
                    splits_converted += 1
        # A fill ball does not close a frame.
        if is_cleared and turn.ball == (1 if turn.is_fresh_rack else 2):
            closed_frames += 1
        follows_split = ball.split
    return Tally(
        sheets=1,
        racks=racks,
        first_ball_pins=first_ball_pins,
        strikes=strikes,
        spare_chances=spare_chances,
        spares=spares,
        splits=splits,
        splits_converted=splits_converted,
        clean_games=1 if closed_frames == FRAMES else 0,
        longest_run=longest_run,
    )


def compute_average(total_pins: int, game_count: int) -> int:
    return total_pins // game_count


def compute_handicap(average: int) -> int:
    """Return HANDICAP_PERCENT of (HANDICAP_BASIS - `average`), rounded down and at least 0."""
    return max(HANDICAP_BASIS - average, 0) * HANDICAP_PERCENT // 100


def compute_ranks(scores: Sequence[float | Fraction]) -> list[int]:
    """Return the rank of each score, 1 for the highest. Ties use competition ranking (1, 2, 2, 4)."""
    sorted_scores = sorted(scores)
    return [len(sorted_scores) - bisect_right(sorted_scores, score) + 1 for score in scores]


def find_best_series(totals: Sequence[int]) -> int | None:
    """Return the highest sum of SERIES_LENGTH consecutive `totals`, or None if there are too few."""
    start_indices = range(len(totals) - SERIES_LENGTH + 1)
    return max((sum(totals[start : start + SERIES_LENGTH]) for start in start_indices), default=None)


def find_high_series[Night: Hashable](nights: Mapping[Night, Sequence[int]]) -> tuple[int, Night] | None:
    """Return the highest series and the first night that has it, or None if no night has a series."""
    series = [(pins, night) for night, totals in nights.items() if (pins := find_best_series(totals)) is not None]
    return max(series, key=lambda item: item[0], default=None)


def compute_exact_average(totals: Sequence[int]) -> Fraction:
    """Return the unrounded mean, which decides a night. For equal game counts it ranks the same as total pins."""
    return Fraction(sum(totals), len(totals))


def compute_moving_average(totals: Sequence[int], window_size: int) -> list[float]:
    """Return, for each index, the mean of up to `window_size` totals ending at that index."""
    averages, window_sum = [], 0
    for index, total in enumerate(totals):
        window_sum += total
        if index >= window_size:
            window_sum -= totals[index - window_size]
        averages.append(window_sum / min(index + 1, window_size))
    return averages


class HeadToHead(NamedTuple):
    won: int
    lost: int
    tied: int


def compute_head_to_head[Night: Hashable](
    bowler_nights: Mapping[Night, Sequence[int]], opponent_nights: Mapping[Night, Sequence[int]]
) -> HeadToHead:
    """Count the bowler's wins, losses and ties by exact average, over the nights in both mappings."""
    margins = [
        compute_exact_average(totals) - compute_exact_average(opponent_nights[night])
        for night, totals in bowler_nights.items()
        if night in opponent_nights
    ]
    return HeadToHead(
        won=sum(margin > 0 for margin in margins),
        lost=sum(margin < 0 for margin in margins),
        tied=margins.count(Fraction(0)),
    )

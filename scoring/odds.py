"""The distribution of a game's final total, and the probabilities of reaching a target or winning.

The distribution is computed for each of SKILL_LEVELS. A bowler's is a mixture of those, weighted by their average
and by the balls already thrown. docs/arguments.md has the method and its limits.
"""

import math
import operator
from bisect import bisect
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from scoring import packed
from scoring.ball_model import FIRST_BALL, SECOND_BALL
from scoring.game import Game
from scoring.packed import PackedDistribution
from scoring.rules import FIRST_TURN, GAME_OVER, PERFECT_SCORE, Turn, roll

type Distribution = Sequence[float]  # the probability of each total, from 0

SKILL_LEVELS = range(-4, 8)  # averages of 30 to 239
TYPICAL_AVERAGE = 110
PRIOR_GAME_COUNT = 1.5  # an average is shrunk as if it included this many games of TYPICAL_AVERAGE
_GAME_STANDARD_DEVIATION = 25  # of one bowler's totals
_BETWEEN_BOWLER_VARIANCE = 0.75  # of skill
_WITHIN_BOWLER_VARIANCE = 0.25  # of skill, from one night to another


class BowlerRecord(NamedTuple):
    """A bowler's finished games. The default is an unknown bowler."""

    pins: int = 0
    game_count: int = 0

    @property
    def prior_share(self) -> float:
        return PRIOR_GAME_COUNT / (self.game_count + PRIOR_GAME_COUNT)

    @property
    def shrunk_average(self) -> float:
        """The average, moved toward TYPICAL_AVERAGE by at most one standard error, since outliers are real."""
        if not self.game_count:
            return TYPICAL_AVERAGE
        average, standard_error = self.pins / self.game_count, _GAME_STANDARD_DEVIATION / math.sqrt(self.game_count)
        shift = (TYPICAL_AVERAGE - average) * self.prior_share
        return average + max(-standard_error, min(shift, standard_error))


def compute_distribution(game: Game, record: BowlerRecord, extra_game_count: int = 0) -> Distribution:
    """Return the distribution of the final total of `game` plus `extra_game_count` further games."""
    if game.is_complete and not extra_game_count:
        return build_certain_distribution(game.total)
    levels = _compute_packed_distributions(game.next_turn)
    for _ in range(extra_game_count):
        levels = list(
            map(packed.convolve_distributions, levels, _compute_packed_distributions(FIRST_TURN), strict=True)
        )
    weights = _compute_skill_weights(game, record)
    mixture = packed.mix_distributions(weights, levels, [game.total] * len(levels))
    return packed.unpack_distribution(mixture, PERFECT_SCORE * (1 + extra_game_count) + 1)


def build_certain_distribution(total: int) -> Distribution:
    return [float(candidate == total) for candidate in range(PERFECT_SCORE + 1)]


def compute_target_probability(game: Game, record: BowlerRecord, target: int, extra_game_count: int = 0) -> float:
    """Return the probability that `game` and `extra_game_count` further games total at least `target`."""
    return sum(compute_distribution(game, record, extra_game_count)[max(target, 0) :])


def compute_win_probabilities(distributions: Sequence[Distribution]) -> list[float]:
    """Return the probability that each total is strictly the highest. The remainder is that of a tie for first."""
    probabilities = [0.0] * len(distributions)
    below_by_bowler = [accumulate(distribution[:-1], initial=0.0) for distribution in distributions]
    for total, below in enumerate(zip(*below_by_bowler, strict=True)):
        # Prefix and suffix products give the product over all other bowlers in linear time.
        prefixes = list(accumulate(below, operator.mul, initial=1.0))
        suffixes = list(accumulate(reversed(below), operator.mul, initial=1.0))[::-1]
        for index, distribution in enumerate(distributions):
            probabilities[index] += distribution[total] * prefixes[index] * suffixes[index + 1]
    return probabilities


def compute_next_game_probabilities(*records: BowlerRecord) -> list[float]:
    """Return each bowler's probability of winning a game that has not started."""
    return compute_win_probabilities([compute_distribution(Game(()), record) for record in records])


def _compute_skill_weights(game: Game, record: BowlerRecord) -> list[float]:
    """Return the posterior over SKILL_LEVELS: a normal prior from `record`, times the likelihood of the balls."""
    mean = _convert_to_skill(record.shrunk_average)
    variance = _WITHIN_BOWLER_VARIANCE + _BETWEEN_BOWLER_VARIANCE * record.prior_share
    weights = []
    for skill in SKILL_LEVELS:
        likelihood = math.prod(
            _compute_ball_probabilities(skill, turn.is_fresh_rack, turn.standing)[ball.pins]
            for turn, ball in game.throws
        )
        weights.append(likelihood * math.exp(-((skill - mean) ** 2) / (2 * variance)))
    total_weight = sum(weights)
    return [weight / total_weight for weight in weights]


def _convert_to_skill(average: float) -> float:
    """Interpolate between the two nearest of SKILL_LEVELS, or extrapolate from the outermost two."""
    averages = _compute_level_averages()
    index = bisect(averages, average, 1, len(averages) - 1) - 1
    return SKILL_LEVELS[index] + (average - averages[index]) / (averages[index + 1] - averages[index])


@cache
def _compute_level_averages() -> list[float]:
    totals = range(PERFECT_SCORE + 1)
    levels = _compute_packed_distributions(FIRST_TURN)
    return [math.sumprod(totals, packed.unpack_distribution(level, len(totals))) for level in levels]


@cache
def _compute_packed_distributions(turn: Turn) -> list[PackedDistribution]:
    """Return, for each of SKILL_LEVELS, the distribution of the points scored from `turn` on."""
    if turn == GAME_OVER:
        return [packed.CERTAIN_ZERO] * len(SKILL_LEVELS)
    next_turns, points = zip(*(roll(turn, pins) for pins in range(turn.standing + 1)), strict=True)
    outcomes_by_level = zip(*map(_compute_packed_distributions, next_turns), strict=True)
    return [
        packed.mix_distributions(
            _compute_ball_probabilities(skill, turn.is_fresh_rack, turn.standing), outcomes, points
        )
        for skill, outcomes in zip(SKILL_LEVELS, outcomes_by_level, strict=True)
    ]


@cache
def _compute_ball_probabilities(skill: int, is_fresh_rack: bool, standing: int) -> list[float]:
    return (FIRST_BALL if is_fresh_rack else SECOND_BALL).compute_probabilities(skill, standing)

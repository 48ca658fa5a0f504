"""The distribution of a final total, checked against enumeration and simulation that do not use `roll`."""

import math
import random
from bisect import bisect_right
from itertools import accumulate, product

import pytest

from scoring import Game, odds, parse
from scoring.ball_model import FIRST_BALL, SECOND_BALL
from scoring.odds import (
    BowlerRecord,
    build_certain_distribution,
    compute_distribution,
    compute_next_game_probabilities,
    compute_target_probability,
    compute_win_probabilities,
)
from tests.support.games import FRAMES, G137, TENTHS, compute_reference_total, flatten_pins

NEW_GAME = Game(())


def build_record(average, game_count=1000):
    return BowlerRecord(average * game_count, game_count)


def compute_mean(distribution):
    return math.sumprod(range(len(distribution)), distribution)


def compute_frame_probability(frame, skill):
    probability, standing = 1.0, None
    for pins in frame:
        if standing is None:
            probability *= FIRST_BALL.compute_probabilities(skill, 10)[pins]
            standing = 10 - pins or None
        else:
            probability *= SECOND_BALL.compute_probabilities(skill, standing)[pins]
            standing = None
    return probability


def fix_skill(monkeypatch, skill):
    weights = [float(level == skill) for level in odds.SKILL_LEVELS]
    monkeypatch.setattr(odds, "_compute_skill_weights", lambda *_: weights)


@pytest.mark.parametrize(("skill", "last_frames"), [(-4, [0, 0, 3, 4]), (0, [7, 2, 9, 1]), (7, [10, 10])])
def test_last_two_frames_match_enumeration(monkeypatch, skill, last_frames):
    fix_skill(monkeypatch, skill)
    thrown = [5, 3] * 6 + last_frames
    probabilities = {frame: compute_frame_probability(frame, skill) for frame in [*FRAMES, *TENTHS]}
    expected = [0.0] * 301
    for ninth, tenth in product(FRAMES, TENTHS):
        expected[compute_reference_total([*thrown, *ninth, *tenth])] += probabilities[ninth] * probabilities[tenth]
    assert compute_distribution(parse(thrown), BowlerRecord()) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("skill", [-2, 3])
def test_whole_game_matches_simulation(monkeypatch, skill):
    fix_skill(monkeypatch, skill)
    rng, game_count = random.Random(skill), 10_000
    columns = [
        rng.choices(frames, [compute_frame_probability(frame, skill) for frame in frames], k=game_count)
        for frames in [FRAMES] * 9 + [TENTHS]
    ]
    totals = sorted(compute_reference_total(flatten_pins(frames)) for frames in zip(*columns, strict=True))
    simulated = [bisect_right(totals, total) / game_count for total in range(301)]
    assert list(accumulate(compute_distribution(NEW_GAME, BowlerRecord()))) == pytest.approx(simulated, abs=0.02)


def test_series_matches_direct_convolution(monkeypatch):
    fix_skill(monkeypatch, 1)
    game = parse("X X 9/ 8")
    first, second = (compute_distribution(start, BowlerRecord()) for start in (game, NEW_GAME))
    expected = sum(first[a] * second[b] for a, b in product(range(301), repeat=2) if a + b >= 300)
    assert compute_target_probability(game, BowlerRecord(), 300, 1) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("sheet", ["X", "-- -- 3", "X " * 11, "9- " * 9 + "9", G137])
def test_distribution_stays_between_total_and_maximum(sheet):
    game = parse(sheet)
    distribution = compute_distribution(game, build_record(150))
    assert len(distribution) == 301
    assert sum(distribution[game.total : game.maximum + 1]) == pytest.approx(1)


@pytest.mark.parametrize("average", range(40, 231, 19))
def test_mean_equals_established_average(average):
    assert compute_mean(compute_distribution(NEW_GAME, build_record(average))) == pytest.approx(average, abs=1.5)
    series = compute_distribution(NEW_GAME, build_record(average), extra_game_count=2)
    assert compute_mean(series) == pytest.approx(3 * average, abs=4.5)


def test_average_of_few_games_is_shrunk():
    means = [compute_mean(compute_distribution(NEW_GAME, build_record(140, count))) for count in (0, 1, 3, 30)]
    assert means == pytest.approx([110, 122, 130, 139], abs=1)
    assert [build_record(average, 4).shrunk_average for average in (40, 200)] == [52.5, 187.5]


@pytest.mark.parametrize(("average", "sheet"), [(0, "X " * 11), (300, "-- " * 9)])
def test_extreme_average_with_opposite_frames_is_normalized(average, sheet):
    assert sum(compute_distribution(parse(sheet), build_record(average))) == pytest.approx(1)


def test_thrown_balls_matter_more_for_unknown_bowler():
    game = parse("X " * 6)
    unknown, established = (compute_target_probability(game, build_record(110, count), 240) for count in (0, 100))
    assert unknown > 1.5 * established


def test_win_probabilities_match_enumeration_and_exclude_ties():
    distributions = [[0.2, 0.3, 0.5], [0.6, 0.4, 0.0], [0.1, 0.1, 0.8]]
    expected = [0.0] * 3
    for totals in product(range(3), repeat=3):
        if totals.count(max(totals)) == 1:
            probabilities = (distribution[total] for distribution, total in zip(distributions, totals, strict=True))
            expected[totals.index(max(totals))] += math.prod(probabilities)
    assert compute_win_probabilities(distributions) == pytest.approx(expected)
    assert compute_win_probabilities([build_certain_distribution(150)] * 2) == [0, 0]


def test_next_game_probability_rises_with_average():
    probabilities = [compute_next_game_probabilities(build_record(a), build_record(120))[0] for a in range(60, 220, 5)]
    assert probabilities == sorted(probabilities)
    first, second = compute_next_game_probabilities(build_record(120), build_record(120))
    assert first == pytest.approx(second) and 0.49 < first < 0.5

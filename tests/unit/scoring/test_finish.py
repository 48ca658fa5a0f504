import itertools
import random

import pytest

from scoring import easiest_finish, parse
from tests.support.games import FRAMES, TENTHS, compute_reference_total, flatten_pins, format_frames, generate_frames


def compute_cost(frames):
    marks = format_frames(frames)
    return marks.count("X"), marks.count("/"), sum(flatten_pins(frames))


@pytest.mark.parametrize(
    ("frames_seven_and_eight", "thrown_pins"),
    [("X X", ()), ("72 X", (7,)), ("X 9/", (0,)), ("X 81", ()), ("X X", (10, 10))],
)
def test_easiest_finish_matches_brute_force_over_last_two_frames(frames_seven_and_eight, thrown_pins):
    first_eight_frames = generate_frames(random.Random(frames_seven_and_eight))[:6] + [
        tuple(ball.pins for ball in frame.balls) for frame in parse(frames_seven_and_eight).frames
    ]
    min_cost_by_total = {}
    for last_frames in itertools.product(FRAMES, TENTHS):
        if tuple(flatten_pins(last_frames)[: len(thrown_pins)]) == thrown_pins:
            total = compute_reference_total(flatten_pins([*first_eight_frames, *last_frames]))
            min_cost_by_total[total] = min(compute_cost(last_frames), min_cost_by_total.get(total, (99,)))
    game = parse([*flatten_pins(first_eight_frames), *thrown_pins])
    for target in range(min(min_cost_by_total) - 1, max(min_cost_by_total) + 1):
        finish = easiest_finish(game, target)
        assert finish.is_complete and finish.total >= target and finish.balls[: len(game.balls)] == game.balls
        last_frames = [[ball.pins for ball in frame.balls] for frame in finish.frames[8:]]
        assert compute_cost(last_frames) == min(cost for total, cost in min_cost_by_total.items() if total >= target)
    assert easiest_finish(game, max(min_cost_by_total) + 1) is None


def test_easiest_finish_requires_strike_above_190():
    assert str(easiest_finish(parse("9"), 190)) == "9/ " * 9 + "9/9"
    assert str(easiest_finish(parse("9"), 191)).count("X") == 1


def test_easiest_finish_of_complete_game_returns_game_or_none():
    game = parse("X" * 12)
    assert (easiest_finish(game, 300), easiest_finish(game, 301)) == (game, None)

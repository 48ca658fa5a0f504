from collections import Counter
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import scoring
from scoring.rules import FIRST_TURN, GAME_OVER, roll
from tests.support.games import G137, TENTHS, compute_reference_total, flatten_pins, format_frames, frames_strategy


@given(frames_strategy)
def test_every_notation_matches_reference_scorer(frames):
    pins = flatten_pins(frames)
    sheets = [pins, tuple(pins), str(pins), *(format_frames(frames, separator=gap) for gap in (" ", "", ", ", "|"))]
    assert {scoring.score(sheet) for sheet in sheets} == {compute_reference_total(pins)}
    assert {scoring.parse(sheet).running_totals[-1] for sheet in sheets} == {compute_reference_total(pins)}


@pytest.mark.parametrize("ninth", [(10,), (7, 3), (7, 2)])
def test_score_matches_reference_for_all_241_tenth_frames(ninth):
    assert len(set(TENTHS)) == 241
    for tenth in TENTHS:
        frames = [(0, 0)] * 7 + [(10,), ninth, tenth]
        assert scoring.score(format_frames(frames)) == compute_reference_total(flatten_pins(frames))


def test_roll_generates_known_game_count_and_modal_score():
    @cache
    def count_games_by_score(turn):
        game_counts = Counter({0: 1} if turn == GAME_OVER else {})
        for pins in range(turn.standing + 1) if turn != GAME_OVER else ():
            next_turn, points = roll(turn, pins)
            game_counts.update(
                {
                    points + remaining_points: count
                    for remaining_points, count in count_games_by_score(next_turn).items()
                }
            )
        return game_counts

    assert count_games_by_score(FIRST_TURN).total() == 5_726_805_883_325_784_576
    assert count_games_by_score(FIRST_TURN).most_common(1) == [(77, 172_542_309_343_731_946)]


@given(frames_strategy, st.integers(1, 21))
def test_game_prefix_round_trips_and_bounds_final_score(frames, ball_count):
    game = scoring.parse(flatten_pins(frames)[:ball_count])
    assert scoring.parse(str(game)) == game
    assert game.total <= compute_reference_total(flatten_pins(frames)) <= game.maximum


@pytest.mark.parametrize(
    ("sheet", "total", "running_totals", "maximum"),
    [
        ("X X", 30, (None, None), 300),
        ("9/ X 4", 38, (20, None, None), 270),
        ("81", 9, (9,), 279),
        (G137[:-1], 127, (20, 40, 55, 60, 79, 88, 107, 116, 117, None), 137),
    ],
)
def test_unfinished_game_parses_but_score_raises(sheet, total, running_totals, maximum):
    game = scoring.parse(sheet)
    assert (game.total, game.running_totals, game.maximum, game.is_complete) == (total, running_totals, maximum, False)
    with pytest.raises(scoring.UnfinishedSheetError):
        scoring.score(sheet)


def test_game_is_hashable_immutable_and_validated():
    game = scoring.parse("0X 72")
    assert {game} == {scoring.parse([0, 10, 7, 2])}
    with pytest.raises(AttributeError):
        game.balls = ()
    with pytest.raises(scoring.ImpossibleSheetError):
        scoring.Game((scoring.Ball(6), scoring.Ball(5)))

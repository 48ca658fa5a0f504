import pytest
from hypothesis import given

from scoring import parse
from scoring.explain import compute_breakdown, describe_frames, find_costliest_miss
from scoring.miscounts import explain_wrong_total
from scoring.stats import (
    compute_handicap,
    compute_head_to_head,
    compute_moving_average,
    compute_ranks,
    compute_tally,
    find_high_series,
)
from tests.support.games import G90, G137, G300, format_frames, frames_strategy


def test_tally_counts_strikes_spares_and_first_ball_pins():
    tally = compute_tally(parse(G137))
    assert (tally.strikes, tally.racks, tally.spares, tally.spare_chances, tally.first_ball_pins) == (
        4,
        11,
        3,
        7,
        75,
    )
    assert compute_tally(parse(G300))[-2:] == (1, 12)


@pytest.mark.parametrize(
    ("tenth", "spare_chances", "splits", "is_clean"),
    [
        ("X7/", 1, (0, 0), True),
        ("XXS7", 0, (0, 0), True),
        ("XS72", 1, (1, 0), True),
        ("S7/-", 1, (1, 1), True),
        ("9-", 1, (0, 0), False),
    ],
)
def test_tally_counts_tenth_frame_spare_chances_and_splits(tenth, spare_chances, splits, is_clean):
    tally = compute_tally(parse("X " * 9 + tenth))
    assert (tally.spare_chances, (tally.splits, tally.splits_converted), tally.clean_games) == (
        spare_chances,
        splits,
        is_clean,
    )


def test_clean_game_count_ignores_fill_balls():
    assert not compute_tally(parse("9- " + "X " * 8 + "X9/")).clean_games


def test_statistics_are_computed_from_totals():
    assert [compute_handicap(average) for average in (137, 150, 220, 250)] == [74, 63, 0, 0]
    assert compute_ranks([150, 200, 150, 90]) == [2, 1, 2, 4]
    assert find_high_series({"mon": [100, 100, 100, 300], "tue": [200, 200], "wed": [100, 100, 101]}) == (500, "mon")
    assert compute_moving_average([100, 200, 300, 100], 3) == [100, 150, 200, 200]
    assert compute_head_to_head({1: [100, 200], 2: [90], 3: [120], 4: [1]}, {1: [149], 2: [91], 3: [110, 130]}) == (
        1,
        1,
        1,
    )


@given(frames_strategy)
def test_breakdown_and_frame_terms_sum_to_their_totals(frames):
    game = parse(format_frames(frames))
    assert sum(compute_breakdown(game)) == game.total
    for line in describe_frames(game):
        terms, points = line.split(", ")[1].split(" = ")
        assert sum(map(int, terms.split(" + "))) == int(points)


def test_describe_frames_reports_pending_bonus_balls():
    assert describe_frames(parse("X X")) == [
        "Frame 1: strike, 10 + 10 + the next ball",
        "Frame 2: strike, 10 + the next two balls",
    ]
    assert describe_frames(parse("7/")) == ["Frame 1: spare, 10 + the next ball"]


def test_find_costliest_miss_returns_largest_gain_or_none():
    miss = find_costliest_miss(parse(G137))
    assert (miss.frame.number, miss.converted.total) == (4, 155)
    assert find_costliest_miss(parse(G300)) is None


@pytest.mark.parametrize(
    ("sheet", "claimed_total", "expected_text"),
    [
        (G137, 94, "Leaving out the bonuses"),
        (G137, 84, "Leaving out the bonuses"),
        (G137, 147, "fill balls as frames"),
        (G300, 330, "fill balls as frames"),
        ("X 7/ X 8/ " + "-- " * 6, 85, "`/` as ten"),
        (G90, 100, "`9-` for `9/` in frame 1"),
    ],
)
def test_explain_wrong_total_identifies_miscount_or_typo(sheet, claimed_total, expected_text):
    assert expected_text in explain_wrong_total(parse(sheet), claimed_total)


def test_explain_wrong_total_returns_none_without_exact_match():
    assert [explain_wrong_total(parse(G90), claimed_total) for claimed_total in (90, 95, 200)] == [None] * 3


def test_head_to_head_compares_exact_averages():
    assert compute_head_to_head({1: [100, 101]}, {1: [100]}) == (1, 0, 0)

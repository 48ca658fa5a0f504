"""Diagnoses an incorrect total by finding a miscount or typo that reproduces it exactly."""

from collections.abc import Iterator
from contextlib import suppress

from scoring.errors import SheetError
from scoring.explain import compute_breakdown
from scoring.game import Ball, Game
from scoring.rules import PINS


def explain_wrong_total(game: Game, claimed_total: int) -> str | None:
    """Describe a mistake that scores the complete `game` as `claimed_total`, as the subject of "would give".

    Returns None if `claimed_total` is correct or no known mistake produces it.
    """
    if claimed_total == game.total:
        return None
    for total, explanation in _generate_miscounted_totals(game):
        if total == claimed_total:
            return explanation
    for corrected_game in _generate_typo_corrections(game):
        if corrected_game.total == claimed_total:
            typed_frame, corrected_frame = next(
                pair for pair in zip(game.frames, corrected_game.frames, strict=True) if pair[0].balls != pair[1].balls
            )
            return f"One mistyped ball, such as `{typed_frame}` for `{corrected_frame}` in frame {typed_frame.number},"
    return None


def _generate_miscounted_totals(game: Game) -> Iterator[tuple[int, str]]:
    tenth_frame = game.frames[-1]
    first_fill_index = 1 if tenth_frame.is_strike else 2
    fill_pins = [ball.pins for ball in tenth_frame.balls[first_fill_index:]]
    pins = compute_breakdown(game).pins
    yield pins, "Leaving out the bonuses"
    yield pins - sum(fill_pins), "Leaving out the bonuses"

    marks = [mark for frame in game.frames for mark in frame.marks]
    # Counting / as ten counts the first ball of that rack twice.
    double_counted_pins = sum(
        game.balls[index + 1].pins
        for index, (first_mark, third_mark) in enumerate(zip(marks, marks[2:], strict=False))
        if (first_mark, third_mark) == ("X", "/")
    )
    yield game.total + double_counted_pins, "Counting `/` as ten in a strike's bonus"

    yield game.total + Game(tuple(map(Ball, fill_pins))).total, "Scoring the fill balls as frames of their own"
    yield game.total + sum(fill_pins), "Scoring the fill balls as frames of their own"


def _generate_typo_corrections(game: Game) -> Iterator[Game]:
    """Yield the legal games with the frame layout of `game` and at most one mark changed."""
    frame_numbers = [turn.frame for turn in game.turns]
    for index, turn in enumerate(game.turns[:-1]):
        preceding_balls, following_balls = game.balls[:index], game.balls[index + 1 :]
        precedes_spare = bool(following_balls) and game.turns[index + 1].is_spare(following_balls[0].pins)
        max_pins = turn.standing - 1 if precedes_spare else turn.standing
        for pins in range(max_pins + 1):
            if precedes_spare:
                # The following / remains a spare, so its pin count changes too.
                corrected_balls = (Ball(pins), Ball(PINS - pins), *following_balls[1:])
            else:
                corrected_balls = (Ball(pins), *following_balls)
            with suppress(SheetError):
                corrected_game = Game(preceding_balls + corrected_balls)
                if [turn.frame for turn in corrected_game.turns] == frame_numbers:
                    yield corrected_game

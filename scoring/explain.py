"""Score analysis: per-frame arithmetic, bonus breakdown and missed spares."""

from typing import NamedTuple

from scoring.game import Ball, Frame, Game
from scoring.rules import PINS


def describe_frames(game: Game) -> list[str]:
    """Return each frame's arithmetic, such as "Frame 3: strike, 10 + 5 + 0 = 15, making 55"."""
    return [_describe_frame(frame, total) for frame, total in zip(game.frames, game.running_totals, strict=True)]


def _describe_frame(frame: Frame, running_total: int | None) -> str:
    terms = [ball.pins for ball in frame.balls] + list(frame.bonus)
    if frame.is_strike:
        label, expected_term_count = "strike, ", 3
    elif frame.is_spare:
        label, expected_term_count = "spare, ", 2
        terms = [PINS, *terms[2:]]
    else:
        label = "open, " if frame.is_settled else ""
        expected_term_count = 2
    prefix = f"Frame {frame.number}: {label}{' + '.join(map(str, terms))}"
    if running_total is None:
        pending_balls = "ball" if expected_term_count - len(terms) == 1 else "two balls"
        return f"{prefix} + the next {pending_balls}"
    return f"{prefix} = {frame.points}, making {running_total}"


class ScoreBreakdown(NamedTuple):
    """The components of a total. Fill balls count once, in `pins`."""

    pins: int
    strike_bonus: int
    spare_bonus: int


def compute_breakdown(game: Game) -> ScoreBreakdown:
    return ScoreBreakdown(
        sum(ball.pins for ball in game.balls),
        sum(sum(frame.bonus) for frame in game.frames if frame.is_strike),
        sum(sum(frame.bonus) for frame in game.frames if frame.is_spare),
    )


class MissedSpare(NamedTuple):
    frame: Frame
    converted: Game  # the game with the spare converted; incomplete if that adds a fill ball


def find_costliest_miss(game: Game) -> MissedSpare | None:
    """Return the missed spare whose conversion alone guarantees the highest total, or None if none was missed."""
    misses = []
    for index, (turn, ball) in enumerate(game.throws):
        if not turn.is_fresh_rack and not turn.is_spare(ball.pins):
            converted_balls = (*game.balls[:index], Ball(turn.standing), *game.balls[index + 1 :])
            misses.append(MissedSpare(game.frames[turn.frame - 1], Game(converted_balls)))
    return max(misses, key=lambda miss: (miss.converted.total, miss.converted.maximum), default=None)

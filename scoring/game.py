"""Balls, frames and games."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from scoring.rules import FIRST_TURN, GAME_OVER, Turn, roll


class Ball(NamedTuple):
    pins: int
    foul: bool = False
    split: bool = False


class Frame(NamedTuple):
    number: int
    balls: tuple[Ball, ...]  # includes fill balls in frame 10
    marks: tuple[str, ...]  # one per ball, in standard notation
    bonus: tuple[int, ...]  # pins credited from later frames so far
    is_settled: bool  # no future ball can change `points`

    @property
    def is_strike(self) -> bool:
        return self.marks[0] == "X"

    @property
    def is_spare(self) -> bool:
        return self.marks[1:2] == ("/",)

    @property
    def points(self) -> int:
        return sum(ball.pins for ball in self.balls) + sum(self.bonus)

    def __str__(self) -> str:
        return "".join(self.marks)


@dataclass(frozen=True, repr=False)
class Game:
    """A legal game, complete or not. Equality and hashing use `balls` only."""

    balls: tuple[Ball, ...]
    notes: tuple[str, ...] = field(default=(), compare=False)  # how nonstandard marks were interpreted
    total: int = field(init=False, compare=False)  # points so far, including partial bonuses
    turns: tuple[Turn, ...] = field(init=False, compare=False)  # the turn before each ball, then `next_turn`

    def __post_init__(self) -> None:
        turn, total, turns = FIRST_TURN, 0, [FIRST_TURN]
        for ball in self.balls:
            turn, points = roll(turn, ball.pins)
            total += points
            turns.append(turn)
        object.__setattr__(self, "total", total)
        object.__setattr__(self, "turns", tuple(turns))

    @property
    def next_turn(self) -> Turn:
        return self.turns[-1]

    @property
    def is_complete(self) -> bool:
        return self.next_turn == GAME_OVER

    @property
    def maximum(self) -> int:
        """The final score if every remaining ball knocks down all standing pins."""
        turn, total = self.next_turn, self.total
        while turn != GAME_OVER:
            turn, points = roll(turn, turn.standing)
            total += points
        return total

    @property
    def throws(self) -> Iterator[tuple[Turn, Ball]]:
        """A (turn, ball) pair for each ball."""
        return zip(self.turns, self.balls, strict=False)

    @cached_property
    def frames(self) -> tuple[Frame, ...]:
        """The frames that have at least one ball."""
        frame_parts: dict[int, tuple[list[Ball], list[str], list[int]]] = {}
        for turn, ball in self.throws:
            balls, marks, _ = frame_parts.setdefault(turn.frame, ([], [], []))
            balls.append(ball)
            marks.append(format_mark(turn, ball))
            for bonus_frame in turn.bonus_for:
                _, _, bonus = frame_parts[bonus_frame]
                bonus.append(ball.pins)
        unsettled_frames = (self.next_turn.frame, *self.next_turn.bonus_for)
        return tuple(
            Frame(number, tuple(balls), tuple(marks), tuple(bonus), number not in unsettled_frames)
            for number, (balls, marks, bonus) in frame_parts.items()
        )

    @property
    def running_totals(self) -> tuple[int | None, ...]:
        """The cumulative score at each of `frames`; None for an unsettled frame."""
        totals = accumulate(frame.points for frame in self.frames)
        return tuple(total if frame.is_settled else None for frame, total in zip(self.frames, totals, strict=True))

    def __str__(self) -> str:
        return "".join(map(_format_mark_with_separator, self.turns, self.balls, strict=False)).lstrip()

    def __repr__(self) -> str:
        return f"<Game {self}>"


@cache
def format_mark(turn: Turn, ball: Ball) -> str:
    """Return the standard notation for `ball` thrown at `turn`."""
    if turn.is_strike(ball.pins):
        return "X"
    if turn.is_spare(ball.pins):
        return "/"
    if ball.foul:
        return "F"
    return f"S{ball.pins}" if ball.split else str(ball.pins or "-")


@cache
def _format_mark_with_separator(turn: Turn, ball: Ball) -> str:
    return f" {format_mark(turn, ball)}" if turn.ball == 1 else format_mark(turn, ball)

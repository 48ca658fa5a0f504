"""The rules of ten-pin (USBC playing rule 2), one ball at a time. All scoring derives from `roll`."""

from functools import cache
from typing import NamedTuple

from scoring.errors import ImpossibleSheetError

PINS = 10
FRAMES = 10
MAX_BALLS = 21
PERFECT_SCORE = 300
MAX_FRAME_SCORE = PERFECT_SCORE // FRAMES
_MAX_TENTH_FRAME_BALLS = 3


class Turn(NamedTuple):
    """The game state before a ball is thrown."""

    frame: int = 1
    ball: int = 1
    standing: int = PINS
    is_fresh_rack: bool = True  # False after a first-ball miss, although ten pins are standing
    bonus_for: tuple[int, ...] = ()  # earlier frames that also score this ball
    next_bonus_for: tuple[int, ...] = ()  # earlier frames that also score the next ball

    def is_strike(self, pins: int) -> bool:
        return self.is_fresh_rack and pins == self.standing

    def is_spare(self, pins: int) -> bool:
        return not self.is_fresh_rack and pins == self.standing


FIRST_TURN = Turn()
GAME_OVER = Turn(frame=FRAMES + 1, standing=0)


@cache
def roll(turn: Turn, pins: int) -> tuple[Turn, int]:
    """Return the next turn and the points scored, including bonuses, for knocking down `pins` at `turn`.

    Raises ImpossibleSheetError if the game is over or `pins` is outside 0 to `turn.standing`.
    """
    if turn == GAME_OVER or not 0 <= pins <= turn.standing:
        raise ImpossibleSheetError(f"That ball cannot knock down {pins}.", frame=min(turn.frame, FRAMES))
    return _compute_next_turn(turn, pins), pins * (1 + len(turn.bonus_for))


def _compute_next_turn(turn: Turn, pins: int) -> Turn:
    frame, bonus_frames, standing = turn.frame, turn.next_bonus_for, turn.standing - pins
    if turn.is_fresh_rack and standing and turn.ball < _MAX_TENTH_FRAME_BALLS:
        return Turn(frame, turn.ball + 1, standing, is_fresh_rack=False, bonus_for=bonus_frames)
    if frame == FRAMES:
        has_fill_ball = not standing and turn.ball < _MAX_TENTH_FRAME_BALLS
        return Turn(frame, turn.ball + 1, bonus_for=bonus_frames) if has_fill_ball else GAME_OVER
    if standing:
        return Turn(frame + 1, bonus_for=bonus_frames)
    return Turn(frame + 1, bonus_for=(*bonus_frames, frame), next_bonus_for=(frame,) if turn.is_fresh_rack else ())

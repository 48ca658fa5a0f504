"""Search for the easiest completion of a game that reaches a target score."""

from functools import cache
from typing import NamedTuple

from scoring.game import Ball, Game
from scoring.rules import GAME_OVER, Turn, roll

type MarkCounts = tuple[int, int]  # strikes, spares


def easiest_finish(game: Game, target: int) -> Game | None:
    """Return `game`, complete or not, extended to a complete game that scores at least `target`.

    The added balls minimize strikes, then spares, then pins. Returns None, and does not raise,
    if `target` exceeds `game.maximum`.
    """
    required_points = max(target - game.total, 0)
    feasible_counts = [
        counts for counts, points in _compute_max_points(game.next_turn).items() if points >= required_points
    ]
    if not feasible_counts:
        return None

    @cache
    def minimize_pins(turn: Turn, strikes: int, spares: int, required_points: int) -> tuple[int, tuple[int, ...]]:
        """Return (pin total, balls) with the fewest pins that score `required_points` with exactly these counts."""
        best: tuple[int, tuple[int, ...]] | None = None
        for pins, next_turn, points, is_strike, is_spare, max_points in _list_transitions(turn):
            remaining_counts = (strikes - is_strike, spares - is_spare)
            remaining_points = required_points - points if required_points > points else 0
            if max_points.get(remaining_counts, -1) >= remaining_points:
                remaining_pins, balls = minimize_pins(next_turn, *remaining_counts, remaining_points)
                if best is None or pins + remaining_pins < best[0]:
                    best = pins + remaining_pins, (pins, *balls)
        return best or (0, ())

    _, balls = minimize_pins(game.next_turn, *min(feasible_counts), required_points)
    minimize_pins.cache_clear()  # the recursive closure is a reference cycle, which only the GC would free
    return Game(game.balls + tuple(map(Ball, balls)))


class _Transition(NamedTuple):
    pins: int
    next_turn: Turn
    points: int
    is_strike: bool
    is_spare: bool
    max_remaining_points: dict[MarkCounts, int]


@cache
def _list_transitions(turn: Turn) -> list[_Transition]:
    """Return a transition for each legal ball at `turn`, by descending pins so that ties favour a high first ball."""
    if turn == GAME_OVER:
        return []
    transitions = []
    for pins in range(turn.standing, -1, -1):
        next_turn, points = roll(turn, pins)
        max_points = _compute_max_points(next_turn)
        transitions.append(_Transition(pins, next_turn, points, turn.is_strike(pins), turn.is_spare(pins), max_points))
    return transitions


@cache
def _compute_max_points(turn: Turn) -> dict[MarkCounts, int]:
    """Return the maximum points scorable from `turn` on, keyed by (strike count, spare count)."""
    if turn == GAME_OVER:
        return {(0, 0): 0}
    max_points: dict[MarkCounts, int] = {}
    for _, _, points, is_strike, is_spare, max_remaining_points in _list_transitions(turn):
        for (strikes, spares), remaining_points in max_remaining_points.items():
            counts = (strikes + is_strike, spares + is_spare)
            if points + remaining_points > max_points.get(counts, -1):
                max_points[counts] = points + remaining_points
    return max_points

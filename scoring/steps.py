"""Fast path: memoizes the result of `SheetReader` for each (turn, group) pair.

A turn and a group in standard notation determine the next turn and the points, so a typical sheet
costs ten dict lookups. Other notation, and every error, falls back to `notation.parse_sheet`.
"""

import re
from collections.abc import Sequence
from functools import cache

from scoring.errors import SheetError
from scoring.game import Ball
from scoring.marks import MarkGroup, tokenize_sheet
from scoring.notation import Sheet, Throw, is_ball_notation, is_frame_notation_with_x, tokenize_throw
from scoring.reader import TEN_SYMBOL, SheetReader
from scoring.rules import FIRST_TURN, GAME_OVER, MAX_BALLS, Turn

# Only matching groups are cached, which bounds the table size for arbitrary input.
_CACHEABLE_GROUP_PATTERN = re.compile(r"(?:S?[0-9]|[-/XFG]){1,3}")
_CACHEABLE_TYPES = frozenset([int, str])  # True and 1.0 would match the key 1


# One table per turn and notation: group -> (next table, next turn, points scored, balls thrown).
type _StepTable = dict[Throw, _Step]
type _Step = tuple[_StepTable, Turn, int, tuple[Ball, ...]]


class _NotCacheableError(Exception):
    """The sheet requires the full parser."""


@cache
def _get_step_table(turn: Turn, by_ball: bool, /) -> _StepTable:
    return {}


_INITIAL_FRAME_TABLE = _get_step_table(FIRST_TURN, False)
_INITIAL_BALL_TABLE = _get_step_table(FIRST_TURN, True)


def look_up_balls(sheet: Sheet) -> tuple[Ball, ...]:
    """Return the balls of `sheet`, or an empty tuple unless it is cacheable and legal."""
    turn, balls = FIRST_TURN, list[Ball]()
    try:
        initial_table, groups = _split_sheet(sheet)
        table = initial_table
        for group in groups:
            table, turn, _, group_balls = table.get(group) or _compute_and_cache_step(
                turn, initial_table is _INITIAL_BALL_TABLE, group
            )
            balls += group_balls
    except _NotCacheableError, SheetError:
        return ()
    return tuple(balls)


def look_up_score(sheet: Sheet) -> int | None:
    """Return the final score of `sheet`, or None unless it is cacheable, legal and complete."""
    turn, total = FIRST_TURN, 0
    try:
        initial_table, groups = _split_sheet(sheet)
        table = initial_table
        for group in groups:
            try:  # faster than dict.get
                table, turn, points, _ = table[group]
            except KeyError:
                table, turn, points, _ = _compute_and_cache_step(turn, initial_table is _INITIAL_BALL_TABLE, group)
            total += points
    except _NotCacheableError, SheetError:
        return None
    return total if turn is GAME_OVER else None


def _split_sheet(sheet: Sheet) -> tuple[_StepTable, Sequence[Throw]]:
    """Return the initial table for the notation of `sheet`, and the groups to look up."""
    if isinstance(sheet, str):
        groups = sheet.upper().replace(",", " ").replace("|", " ").split(None, MAX_BALLS)
        if TEN_SYMBOL not in sheet:
            return (_INITIAL_BALL_TABLE, groups[0]) if len(groups) == 1 else (_INITIAL_FRAME_TABLE, groups)
        if is_ball_notation(groups):
            return _INITIAL_BALL_TABLE, groups
        if is_frame_notation_with_x(groups):
            return _INITIAL_FRAME_TABLE, groups
    elif isinstance(sheet, list | tuple) and _CACHEABLE_TYPES.issuperset(map(type, sheet)):
        return _INITIAL_BALL_TABLE, sheet
    raise _NotCacheableError


def _compute_and_cache_step(turn: Turn, by_ball: bool, group: Throw) -> _Step:
    reader = SheetReader(str(group), turn, by_ball=by_ball, merge_tens=by_ball)
    reader.read_group(_tokenize_group(group, by_ball))
    if reader.notes:
        raise _NotCacheableError
    step = _get_step_table(reader.turn, by_ball), reader.turn, reader.points, tuple(reader.balls)
    _get_step_table(turn, by_ball)[group] = step
    return step


@cache
def _tokenize_group(group: Throw, by_ball: bool) -> MarkGroup:
    if isinstance(group, str) and not _CACHEABLE_GROUP_PATTERN.fullmatch(group):
        raise _NotCacheableError
    return tokenize_throw(group) if by_ball else tokenize_sheet(str(group))[0]

"""Match an edited post's entries to the games that the post already has."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bot.domain.entries import PendingGame
from bot.domain.games import StoredGame
from bot.domain.scores import normalize_sheet


class EditMatch(NamedTuple):
    pending: PendingGame
    same_result: StoredGame | None  # a row to reuse, possibly withdrawn
    previous: StoredGame | None  # the current row whose result the edit changes


class EditPlan(NamedTuple):
    matches: list[EditMatch]
    removed: list[StoredGame]


def plan_edit(pending_games: Sequence[PendingGame], stored_games: Sequence[StoredGame]) -> EditPlan:
    # If an edit removes one of two equal games, it removes the one that did not count.
    unmatched = sorted(stored_games, key=lambda game: (game.withdrawal is not None, not game.is_counted))
    same_results = [_pop_same_result(unmatched, pending) for pending in pending_games]
    current = sorted((game for game in unmatched if not game.withdrawal), key=lambda game: game.position)
    matches = []
    for pending, same_result in zip(pending_games, same_results, strict=True):
        is_unchanged = same_result is not None and not same_result.withdrawal
        previous = None if is_unchanged else _pop_same_bowler(current, pending)
        matches.append(EditMatch(pending, same_result, previous))
    return EditPlan(matches, removed=current)


def assign_edited_numbers(matches: Sequence[EditMatch]) -> list[int | None]:
    """Return the cell that each game keeps, or None for one that `reconcile_games` must place.

    If the edit reorders a bowler's games or inserts one, they take that bowler's cells in their new order.
    """
    rows: dict[tuple[int, str | None], list[int]] = defaultdict(list)
    for index, match in enumerate(matches):
        rows[match.pending.bowler_id, match.pending.entry.night].append(index)
    sources = list(map(_get_cell_source, matches))
    numbers = [source.game_number if source else None for source in sources]
    for indexes in rows.values():
        positions = [source.position if (source := sources[index]) else math.inf for index in indexes]
        if positions != sorted(positions) and not any(matches[index].pending.entry.number for index in indexes):
            cells = sorted((numbers[index] for index in indexes), key=lambda number: number or math.inf)
            for index, number in zip(indexes, cells, strict=True):
                numbers[index] = number
    return numbers


def _get_cell_source(match: EditMatch) -> StoredGame | None:
    source, entry = match.previous or match.same_result, match.pending.entry
    return source if source and (source.night, source.number) == (entry.night, entry.number) else None


def _pop_same_result(games: list[StoredGame], pending: PendingGame) -> StoredGame | None:
    score = pending.entry.score
    key = (pending.bowler_id, score.total, pending.entry.night)
    sheet = None if score.sheet is None else normalize_sheet(score.sheet)
    for game in games:
        if game.result_key == key and game.normalized_sheet == sheet:
            games.remove(game)
            return game
    return None


def _pop_same_bowler(games: list[StoredGame], pending: PendingGame) -> StoredGame | None:
    """Prefer a game with the same total, since then only its night or sheet has changed."""
    candidates = [game for game in games if game.bowler_id == pending.bowler_id]
    match = max(candidates, key=lambda game: game.total == pending.entry.score.total, default=None)
    if match:
        games.remove(match)
    return match

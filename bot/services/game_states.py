"""Keep each game's stored state equal to its derived state. Every change to a game ends here."""

from collections.abc import Iterable, Iterator
from sqlite3 import Connection

from bot.database.repositories import game_writes, games
from bot.domain import limits
from bot.domain.game_state import DerivedState, derive_states
from bot.domain.games import Decision, DecisionKind, GameState, ResultKey, StoredGame
from bot.domain.identifiers import GameId, PostId
from bot.domain.nights import add_days
from bot.domain.permissions import OverruledError
from bot.domain.post_view import StateChange
from bot.domain.posts import Authority


def refresh_states(db: Connection, keys: Iterable[ResultKey], *, enforce_limits: bool = False) -> list[StateChange]:
    """Derive every game that `keys` affect again, and return those that started or stopped counting.

    With `enforce_limits`, raises UserError if too many games affect each other.
    """
    changes: dict[GameId, StateChange] = {}
    for group in _load_related_groups(db, keys, enforce_limits):
        states = derive_states(group)
        _save_changed_states(db, group, states)
        for game in _find_flipped(group, states):
            changes[game.id] = StateChange(game.post_id, game.bowler_name, game.total, states[game.id].state)
    assign_free_cells(db, [game_id for game_id in sorted(changes) if changes[game_id].is_counted])
    return [changes[game_id] for game_id in sorted(changes)]


def assign_free_cells(db: Connection, game_ids: Iterable[GameId]) -> None:
    """Move each of these games that counts in an occupied cell to the end of its bowler's night."""
    for game_id in game_ids:
        if game_number := games.find_free_number(db, game_id):
            game_writes.set_game_number(db, game_id, game_number)


def require_counted(db: Connection, game_ids: Iterable[GameId]) -> None:
    """Raises UserError if a higher authority's decision excludes one of these games."""
    for game_id in game_ids:
        if decision := games.find_excluding_decision(db, game_id):
            raise OverruledError(decision.authority, is_counted=False)


def refresh_post_states(db: Connection, post_id: PostId, *, enforce_limits: bool = False) -> list[StateChange]:
    return refresh_states(db, games.list_post_result_keys(db, post_id), enforce_limits=enforce_limits)


def preserve_counted_states(db: Connection, keys: Iterable[ResultKey]) -> None:
    """Keep the same games counting after an erasure or a rule change, by overriding each that would flip."""
    for group in _load_related_groups(db, keys, enforce_limits=False):
        states = derive_states(group)
        while flipped := _find_flipped(group, states):
            # A game that counts again can have others as its duplicates, so override those first.
            for game in [game for game in flipped if game.is_counted] or flipped:
                _override_state(db, game, states[game.id])
            group = [reloaded for game in group if (reloaded := games.get_game(db, game.id))]
            states = derive_states(group)
        _save_changed_states(db, group, states)


def _override_state(db: Connection, game: StoredGame, derived: DerivedState) -> None:
    if game.is_duplicate != (not game.is_counted):
        game_writes.set_duplicate_override(db, game.id, not game.is_counted)
    elif game.is_counted:
        cause = derived.cause_id and games.get_game(db, derived.cause_id)
        assert cause and cause.decision
        game_writes.save_decision(db, game.id, cause.decision._replace(kind=DecisionKind.COUNT))
    else:  # no counted game remains for it to duplicate
        game_writes.set_duplicate_override(db, game.id, None)
        game_writes.save_decision(db, game.id, Decision(DecisionKind.UNDO, Authority.NONE, game.submitted_at))


def _load_related_groups(db: Connection, keys: Iterable[ResultKey], enforce_limits: bool) -> Iterator[list[StoredGame]]:
    """Yield the connected components that contain `keys`. Each is a complete input for `derive_states`."""
    visited_keys: set[ResultKey] = set()
    visited_post_ids: set[PostId] = set()
    for first_key in keys:
        group: list[StoredGame] = []
        stack = [first_key]
        while stack:
            key = stack.pop()
            if key in visited_keys:
                continue
            visited_keys.add(key)
            for game in _load_linked_games(db, key, enforce_limits):
                if game.night != key.night:
                    stack.append(game.result_key)
                    continue
                group.append(game)
                if not game.is_imported and game.post_id not in visited_post_ids:
                    visited_post_ids.add(game.post_id)
                    stack += games.list_post_result_keys(db, game.post_id)
            if enforce_limits:
                limits.check_related_count(len(group))
        if group:
            if enforce_limits:
                limits.check_related_games(group)
            yield group


def _load_linked_games(db: Connection, key: ResultKey, enforce_limits: bool) -> list[StoredGame]:
    """Two adjacent nights are linked only by a game on the later one whose date was not stated."""
    adjacent = games.list_adjacent_games(db, key, limits.MAX_RELATED_GAMES + 1 if enforce_limits else None)
    if enforce_limits:
        limits.check_related_count(len(adjacent))
    if all(game.night == key.night for game in adjacent):
        return adjacent
    inferred_nights = {game.night for game in adjacent if not game.is_dated}
    previous_night, next_night = add_days(key.night, -1), add_days(key.night, 1)
    is_linked = {
        previous_night: key.night in inferred_nights,
        key.night: True,
        next_night: next_night in inferred_nights,
    }
    return [game for game in adjacent if is_linked[game.night]]


def _find_flipped(group: list[StoredGame], states: dict[GameId, DerivedState]) -> list[StoredGame]:
    return [game for game in group if game.is_counted != (states[game.id].state is GameState.COUNTED)]


def _save_changed_states(db: Connection, group: list[StoredGame], states: dict[GameId, DerivedState]) -> None:
    changed = {game.id: states[game.id] for game in group if states[game.id] != (game.state, game.cause_id)}
    game_writes.save_states(db, changed)

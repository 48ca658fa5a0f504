"""Change rows of `games` and `drafts`. The caller must then refresh the derived states."""

from collections.abc import Iterable, Mapping
from sqlite3 import Connection

from bot.domain.entries import PendingGame
from bot.domain.game_state import DerivedState
from bot.domain.games import CellState, Decision, ResultKey, StoredGame, Withdrawal
from bot.domain.identifiers import BowlerId, GameId, PostId
from bot.domain.posts import Post
from bot.domain.snowflakes import Snowflake
from scoring.stats import Tally

_DRAFT_COLUMNS = ("position", "sheet", "claimed", "night", "number", "side", "team", "handicap")
_ENTRY_COLUMNS = (*_DRAFT_COLUMNS, "game_number", "named_id", "is_dated", "total", *Tally._fields)
_GAME_COLUMNS = ("post_id", "submitted_at", "bowler_id", "log_id", *_ENTRY_COLUMNS)
_INSERT_GAME = f"INSERT INTO games ({', '.join(_GAME_COLUMNS)}) VALUES ({', '.join('?' * len(_GAME_COLUMNS))})"
_INSERT_DRAFT = f"""INSERT INTO drafts (post_id, bowler_id, {", ".join(_DRAFT_COLUMNS)})
                    VALUES (?, ?, {", ".join("?" * len(_DRAFT_COLUMNS))})"""
_UPDATE_ENTRY = f"UPDATE games SET {', '.join(f'{column} = ?' for column in _ENTRY_COLUMNS)} WHERE id = ?"
_DECISION_COLUMNS = "decision, authority, decided_at, is_duplicate, replaced_by"


def insert_game(db: Connection, post: Post, game: PendingGame) -> GameId:
    values = (post.id, post.submitted_at, game.bowler_id, game.log_id, *_get_entry_values(game))
    return GameId(db.execute(_INSERT_GAME, values).lastrowid or 0)


def insert_draft(db: Connection, post_id: PostId, game: PendingGame) -> None:
    db.execute(_INSERT_DRAFT, (post_id, game.named_id, *_get_draft_values(game)))


def update_entry(db: Connection, game_id: GameId, game: PendingGame) -> None:
    """`game` must have the stored game's result."""
    db.execute(_UPDATE_ENTRY, (*_get_entry_values(game), game_id))


def set_position(db: Connection, game_id: GameId, position: int) -> None:
    _update_game(db, game_id, position=position)


def set_game_number(db: Connection, game_id: GameId, game_number: int) -> None:
    _update_game(db, game_id, game_number=game_number)


def set_withdrawal(db: Connection, game_id: GameId, withdrawal: Withdrawal | None) -> None:
    _update_game(db, game_id, withdrawn=withdrawal)


def restore_game(db: Connection, game_id: GameId, submitted_at: Snowflake) -> None:
    _update_game(db, game_id, withdrawn=None, submitted_at=submitted_at)


def set_duplicate_override(db: Connection, game_id: GameId, is_duplicate: bool | None) -> None:
    _update_game(db, game_id, is_duplicate=is_duplicate)


def save_cell_state(db: Connection, game_id: GameId, state: CellState) -> None:
    kind, authority, decided_at = state.decision or (None, 0, None)
    values = {"decision": kind, "authority": authority, "decided_at": decided_at}
    _update_game(db, game_id, game_number=state.game_number, replaced_by=state.replaced_by, **values)


def save_decision(db: Connection, game_id: GameId, decision: Decision) -> None:
    values = {"decision": decision.kind, "authority": decision.authority, "decided_at": decision.decided_at}
    _update_game(db, game_id, replaced_by=None, **values)


def copy_decision(db: Connection, source: StoredGame, target_id: GameId) -> None:
    """Leaves the target unchanged if its own decision has higher authority."""
    db.execute(
        f"""UPDATE games SET ({_DECISION_COLUMNS}) = (SELECT {_DECISION_COLUMNS} FROM games WHERE id = ?)
            WHERE id = ? AND authority <= ?""",
        (source.id, target_id, source.decision.authority if source.decision else 0),
    )


def save_states(db: Connection, states: Mapping[GameId, DerivedState]) -> None:
    for game_id, derived in states.items():
        _update_game(db, game_id, state=derived.state, cause_id=derived.cause_id)


def set_post_withdrawal(db: Connection, post_id: PostId, withdrawal: Withdrawal | None, at: Snowflake) -> None:
    update = "UPDATE games SET withdrawn = ?1, submitted_at = ?2 WHERE post_id = ?3 AND withdrawn IS NOT ?1"
    db.execute(update, (withdrawal, at, post_id))


def move_to_previous_night(db: Connection, post_id: PostId) -> None:
    """Moves only games whose date was not stated."""
    db.execute("UPDATE games SET night = date(night, '-1 day') WHERE post_id = ? AND NOT is_dated", (post_id,))


def move_named_games(db: Connection, named_id: BowlerId, source_id: BowlerId, target_id: BowlerId) -> list[ResultKey]:
    """Credit the games posted as `named_id` to `target_id`. Returns their previous result keys."""
    condition, values = "bowler_id = ? AND named_id = ?", (source_id, named_id)
    keys = list(
        map(ResultKey._make, db.execute(f"SELECT bowler_id, total, night FROM games WHERE {condition}", values))
    )
    db.execute(f"UPDATE games SET bowler_id = ? WHERE {condition}", (target_id, *values))
    return keys


def reassign_post_games(
    db: Connection, post_id: PostId, old_named_id: BowlerId, named_id: BowlerId, owner_id: BowlerId
) -> None:
    update = "UPDATE games SET named_id = ?, bowler_id = ? WHERE post_id = ? AND named_id = ?"
    db.execute(update, (named_id, owner_id, post_id, old_named_id))
    db.execute("UPDATE drafts SET bowler_id = ? WHERE post_id = ? AND bowler_id = ?", (named_id, post_id, old_named_id))


def clear_team_name(db: Connection, post_id: PostId, team: str) -> None:
    for table in ("games", "drafts"):
        db.execute(f"UPDATE {table} SET team = NULL WHERE post_id = ? AND team = ?", (post_id, team))


def delete_game(db: Connection, game_id: GameId) -> None:
    db.execute("DELETE FROM games WHERE id = ?", (game_id,))


def delete_post_drafts(db: Connection, post_id: PostId) -> None:
    db.execute("DELETE FROM drafts WHERE post_id = ?", (post_id,))


def delete_bowler_games(db: Connection, bowler_ids: Iterable[BowlerId]) -> int:
    """Delete games and drafts, and return the number of games."""
    rows = [(bowler_id,) for bowler_id in bowler_ids]
    db.executemany("DELETE FROM drafts WHERE bowler_id = ?", rows)
    return db.executemany("DELETE FROM games WHERE bowler_id = ?", rows).rowcount


def _update_game(db: Connection, game_id: GameId, **values: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in values)
    db.execute(f"UPDATE games SET {assignments} WHERE id = ?", (*values.values(), game_id))


def _get_draft_values(game: PendingGame) -> tuple[object, ...]:
    entry, score = game.entry, game.entry.score
    return game.position, score.sheet, score.claimed, entry.night, entry.number, entry.side, entry.team, entry.handicap


def _get_entry_values(game: PendingGame) -> tuple[object, ...]:
    score = game.entry.score
    return *_get_draft_values(game), game.game_number, game.named_id, game.entry.is_dated, score.total, *score.tally

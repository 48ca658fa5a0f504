"""The `posts` table. A post's key is its Discord ID, so an event that is delivered twice is stored once."""

from collections.abc import Container, Iterable
from sqlite3 import Connection, Row

from bot.database.repositories import bowlers
from bot.domain.games import GameState
from bot.domain.identifiers import BoardId, BowlerId, PostId, UserId
from bot.domain.people import Bowler
from bot.domain.post_view import PostedGame
from bot.domain.posts import Authority, Post, PostKind
from bot.domain.scores import Score
from bot.domain.snowflakes import Snowflake

_COLUMNS = ", ".join(Post._fields)
_INSERT = f"INSERT OR IGNORE INTO posts ({_COLUMNS}) VALUES ({', '.join('?' * len(Post._fields))})"
_ENTRY_COLUMNS = f"position, {bowlers.COLUMNS}, night, side, team, handicap, sheet, claimed"


def insert_post(db: Connection, post: Post) -> bool:
    """Return False if the post was already stored."""
    return bool(db.execute(_INSERT, post).rowcount)


def update_text(db: Connection, post: Post) -> bool:
    """Return False if this text or a later one is already stored, or if the poster was erased."""
    update = """UPDATE posts
                SET digest = :digest, edited_at = :edited_at, is_correction = :is_correction,
                    may_correct = :may_correct, wrong_total = :wrong_total,
                    is_about_last_game = :is_about_last_game
                WHERE id = :id AND digest != :digest AND edited_at <= :edited_at AND poster_id IS NOT NULL"""
    return bool(db.execute(update, post._asdict()).rowcount)


def set_reply_id(db: Connection, post_id: PostId, reply_id: int) -> None:
    db.execute("UPDATE posts SET reply_id = ? WHERE id = ?", (reply_id, post_id))


def set_undone_by(db: Connection, post_id: PostId, authority: Authority) -> None:
    db.execute("UPDATE posts SET undone_by = ? WHERE id = ?", (authority, post_id))


def set_retry(db: Connection, post_id: PostId, is_retry: bool) -> None:
    db.execute("UPDATE posts SET is_retry = ? WHERE id = ?", (is_retry, post_id))


def mark_late_edit_reported(db: Connection, post_id: PostId) -> bool:
    """Return False if it was already marked."""
    update = "UPDATE posts SET is_late_edit_reported = TRUE WHERE id = ? AND NOT is_late_edit_reported"
    return bool(db.execute(update, (post_id,)).rowcount)


def settle_if_empty(db: Connection, post_id: PostId) -> None:
    update = f"UPDATE posts SET is_settled = TRUE WHERE id = ? AND NOT ({_has_game()} OR {_has_draft()})"
    db.execute(update, (post_id,))


def seal_posts(db: Connection, post_ids: Iterable[PostId]) -> None:
    db.executemany("UPDATE posts SET is_sealed = TRUE WHERE id = ?", ((post_id,) for post_id in post_ids))


def anonymize_posts(db: Connection, user_id: UserId) -> None:
    db.execute("UPDATE posts SET poster_id = NULL, digest = NULL WHERE poster_id = ?", (user_id,))


def delete_if_empty(db: Connection, post_id: PostId) -> bool:
    delete = f"DELETE FROM posts WHERE id = ? AND NOT is_sealed AND NOT ({_has_game()} OR {_has_draft()})"
    return bool(db.execute(delete, (post_id,)).rowcount)


def delete_board(db: Connection, board_id: BoardId) -> None:
    """Its games must already be deleted."""
    db.execute("DELETE FROM boards WHERE id = ?", (board_id,))
    db.execute("DELETE FROM seasons WHERE board_id = ?", (board_id,))
    db.execute("DELETE FROM posts WHERE board_id = ?", (board_id,))


def get_post(db: Connection, post_id: PostId) -> Post | None:
    return next(iter(_select_posts(db, "id = ?", post_id)), None)


def list_posts_by_user(db: Connection, user_id: UserId) -> list[Post]:
    """Across all boards. This scans the table, which saves every `!score` an index update."""
    return _select_posts(db, "poster_id = ?", user_id)


def list_posts_with_bowler(db: Connection, bowler_id: BowlerId) -> list[Post]:
    condition = """id IN (SELECT post_id FROM games WHERE bowler_id = ?1
                          UNION SELECT post_id FROM drafts WHERE bowler_id = ?1)"""
    return _select_posts(db, condition, bowler_id)


def is_direct_message_board(db: Connection, board_id: BoardId, user_id: UserId) -> bool:
    """Discord can omit a guild ID, so this requires that no post on the board has one, or another poster."""
    return not _find_latest(db, board_id, "(guild_id IS NOT NULL OR poster_id != ?)", user_id)


def find_guild_id(db: Connection, board_id: BoardId) -> int | None:
    post = _find_latest(db, board_id, "guild_id IS NOT NULL")
    return post.guild_id if post else None


def list_team_names(db: Connection, post_id: PostId, bowler_ids: Container[BowlerId] | None = None) -> set[str]:
    """With `bowler_ids`, return only the teams of those bowlers."""
    select = "SELECT team, bowler_id FROM {} WHERE post_id = ?1 AND team IS NOT NULL"
    rows = db.execute(f"{select.format('games')} UNION {select.format('drafts')}", (post_id,))
    return {team for team, bowler_id in rows if bowler_ids is None or bowler_id in bowler_ids}


def find_by_message(db: Connection, board_id: BoardId, message_id: int) -> Post | None:
    """Return the post that the message is, or that it is the reply to."""
    return _find_latest(db, board_id, "id <= ? AND ? IN (id, reply_id) AND kind != 'undo'", message_id, message_id)


def find_latest_score(db: Connection, board_id: BoardId) -> Post | None:
    return _find_latest(db, board_id, f"kind = 'score' AND ({_has_game('withdrawn IS NULL')} OR {_has_draft()})")


def find_latest_with_sheet(db: Connection, board_id: BoardId, bowler_id: BowlerId) -> Post | None:
    has_game = _has_game("+bowler_id = ? AND sheet IS NOT NULL AND withdrawn IS NULL")
    condition = f"kind = 'score' AND ({has_game} OR {_has_draft('+bowler_id = ?')})"
    return _find_latest(db, board_id, condition, bowler_id, bowler_id)


def find_latest_by_user(db: Connection, board_id: BoardId, user_id: UserId, before: Snowflake) -> Post | None:
    return _find_latest(db, board_id, "id < ? AND kind != 'undo' AND poster_id = ?", before, user_id)


def find_latest_by_or_for(db: Connection, board_id: BoardId, bowler: Bowler, before: Snowflake) -> Post | None:
    has_game = _has_game("+bowler_id = ? AND withdrawn IS NULL")
    condition = f"id < ? AND (kind != 'undo' AND poster_id = ? OR kind != 'import' AND {has_game})"
    return _find_latest(db, board_id, condition, before, bowler.user_id, bowler.id)


def find_previous_counted(db: Connection, post: Post) -> Post | None:
    """Return the same poster's latest earlier post that has a counted game."""
    condition = f"poster_id = ? AND id < ? AND {_has_game("state = 'counted'")}"
    return _find_latest(db, post.board_id, condition, post.poster_id, post.id)


def find_previous_import(db: Connection, post: Post) -> Post | None:
    return _find_latest(db, post.board_id, f"id < ? AND kind = 'import' AND {_has_game()}", post.id)


def find_previous_by_poster(db: Connection, post: Post, since: Snowflake) -> Post | None:
    """Skips scores that have no games."""
    condition = f"id > ? AND id < ? AND poster_id = ? AND (kind != 'score' OR {_has_game()})"
    return _find_latest(db, post.board_id, condition, since, post.id, post.poster_id)


def find_next_by_poster(db: Connection, post: Post) -> Post | None:
    condition = f"board_id = ? AND id > ? AND poster_id = ? AND kind = 'score' AND {_has_game()} ORDER BY id LIMIT 1"
    return next(iter(_select_posts(db, condition, post.board_id, post.id, post.poster_id)), None)


def find_oldest_answered_since(db: Connection, board_id: BoardId, since: Snowflake) -> PostId | None:
    select = "SELECT min(id) FROM posts WHERE board_id = ? AND reply_id > ?"
    post_id: PostId | None = db.execute(select, (board_id, since)).fetchone()[0]
    return post_id


def list_direct_message_channels(db: Connection) -> list[int]:
    return [row[0] for row in db.execute("SELECT DISTINCT channel_id FROM posts WHERE guild_id IS NULL")]


def list_entries(db: Connection, post_id: PostId) -> list[PostedGame]:
    """Return the post's current games and drafts, in order. A draft's bowler is as posted, and may be an alias."""
    rows = db.execute(
        f"""SELECT {_ENTRY_COLUMNS}, game_number AS number, total, games.id, state
            FROM games CROSS JOIN bowlers ON bowlers.id = bowler_id WHERE post_id = ?1 AND withdrawn IS NULL
            UNION ALL
            SELECT {_ENTRY_COLUMNS}, number, NULL, NULL, NULL
            FROM drafts CROSS JOIN bowlers ON bowlers.id = bowler_id WHERE post_id = ?1
            ORDER BY position""",
        (post_id,),
    )
    return list(map(_read_entry, rows))


def has_draft(db: Connection, post_id: PostId, bowler_id: BowlerId) -> bool:
    return bool(db.execute("SELECT 1 FROM drafts WHERE post_id = ? AND bowler_id = ?", (post_id, bowler_id)).fetchone())


def _has_game(condition: str = "TRUE") -> str:
    return f"EXISTS (SELECT 1 FROM games WHERE post_id = posts.id AND {condition})"


def _has_draft(condition: str = "TRUE") -> str:
    return f"EXISTS (SELECT 1 FROM drafts WHERE post_id = posts.id AND {condition})"


def _find_latest(db: Connection, board_id: BoardId, condition: str, *values: object) -> Post | None:
    found = _select_posts(db, f"board_id = ? AND {condition} ORDER BY id DESC LIMIT 1", board_id, *values)
    return next(iter(found), None)


def _select_posts(db: Connection, condition: str, *values: object) -> list[Post]:
    rows = db.execute(f"SELECT {_COLUMNS} FROM posts WHERE {condition}", values)
    return [Post(**{**row, "kind": PostKind(row["kind"]), "undone_by": Authority(row["undone_by"])}) for row in rows]


def _read_entry(row: Row) -> PostedGame:
    return PostedGame(
        bowlers.read_bowler(row),
        Score.from_stored(row["total"], row["sheet"], row["claimed"]),
        night=row["night"],
        number=row["number"],
        side=row["side"],
        team=row["team"],
        handicap=row["handicap"],
        id=row["id"],
        state=row["state"] and GameState(row["state"]),
    )

"""Find the posts that hold unfinished games."""

from sqlite3 import Connection

from bot.domain.identifiers import BoardId, PostId
from bot.domain.snowflakes import Snowflake


def list_draft_post_ids(db: Connection, board_id: BoardId, since: Snowflake, limit: int) -> list[PostId]:
    """Newest first."""
    select = """SELECT id FROM posts
                WHERE board_id = ? AND id > ? AND EXISTS (SELECT 1 FROM drafts WHERE post_id = posts.id)
                ORDER BY id DESC LIMIT ?"""
    return [row["id"] for row in db.execute(select, (board_id, since, limit))]

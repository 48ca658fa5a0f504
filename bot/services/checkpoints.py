"""What backfill reads and stores."""

from sqlite3 import Connection

from bot.database.repositories import games, maintenance, posts
from bot.domain.identifiers import BoardId
from bot.domain.snowflakes import Snowflake

save_checkpoint = maintenance.advance_checkpoint
list_direct_message_channels = posts.list_direct_message_channels


def load_checkpoint(db: Connection) -> Snowflake | None:
    return maintenance.get_state(db).message_checkpoint


def find_backfill_start(db: Connection, board_id: BoardId, editable_since: Snowflake) -> Snowflake:
    """Return `editable_since`, or earlier if a post's edit window started late because its reply did."""
    oldest_post_id = posts.find_oldest_answered_since(db, board_id, editable_since)
    return min(editable_since, oldest_post_id - 1) if oldest_post_id else editable_since


def has_games(db: Connection, board_id: BoardId) -> bool:
    return games.count_board_games(db, board_id) > 0

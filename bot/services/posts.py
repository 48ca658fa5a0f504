"""Look up posts, and track the bot's replies to them."""

from sqlite3 import Connection

from bot.database.repositories import games, posts
from bot.domain.identifiers import BoardId, PostId
from bot.domain.posts import EDIT_WINDOW, Post, PostKind
from bot.domain.snowflakes import get_elapsed
from bot.errors import GameNotFoundError

# These use cases are single statements.
get_post = posts.get_post
find_post_by_message = posts.find_by_message
register_post = posts.insert_post
save_reply_id = posts.set_reply_id
mark_late_edit_reported = posts.mark_late_edit_reported
delete_post_if_empty = posts.delete_if_empty


def find_night_of_message(db: Connection, board_id: BoardId, message_id: int) -> str | None:
    """Return the night of the games in the post that the message is, or answers."""
    post = posts.find_by_message(db, board_id, message_id)
    keys = games.list_post_result_keys(db, post.id) if post and post.kind is not PostKind.IMPORT else []
    return keys[-1].night if keys else None


def require_post(db: Connection, board_id: BoardId, post_id: PostId) -> Post:
    post = posts.get_post(db, post_id)
    if post is None or post.board_id != board_id:
        raise GameNotFoundError
    return post


def find_night_to_correct(db: Connection, post: Post, replied_to_id: int | None) -> str | None:
    """Return the night of the post replied to, or else of the poster's latest post, or else of anyone's."""
    if replied_to_id and (night := find_night_of_message(db, post.board_id, replied_to_id)):
        return night
    earlier = posts.find_previous_counted(db, post)
    if earlier is None or get_elapsed(earlier.id, post.id) > EDIT_WINDOW:
        earlier = posts.find_latest_score(db, post.board_id)
    return find_night_of_message(db, post.board_id, earlier.id) if earlier else None

"""Detect a retry: the same post twice in a row from one user, sent while the first had no reply."""

from collections import Counter
from datetime import timedelta
from sqlite3 import Connection

from bot.database.repositories import games, posts
from bot.domain.posts import Post, PostKind
from bot.domain.snowflakes import subtract_duration

_MAX_RETRY_DELAY = timedelta(days=2)  # duplicate detection spans only adjacent nights


def update_retry_flag(db: Connection, post: Post) -> bool:
    """Store whether `post` is a retry, and return True if that changed."""
    previous = posts.find_previous_by_poster(db, post, since=subtract_duration(post.id, _MAX_RETRY_DELAY))
    is_retry = previous is not None and _is_retry(db, post, previous)
    if is_retry != post.is_retry:
        posts.set_retry(db, post.id, is_retry)
    return is_retry != post.is_retry


def _is_retry(db: Connection, post: Post, previous: Post) -> bool:
    was_answered = previous.reply_id is not None and previous.reply_id < post.id
    if was_answered or previous.kind is not PostKind.SCORE:
        return False
    return _count_results(db, post) == _count_results(db, previous)


def _count_results(db: Connection, post: Post) -> Counter[object]:
    """An unstated night is ignored, since a retry may come the next morning."""
    return Counter(
        (game.bowler_id, game.total, game.number, game.night if game.is_dated else None)
        for game in games.list_post_games(db, post.id)
        if not game.withdrawal
    )

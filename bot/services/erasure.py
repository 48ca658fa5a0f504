"""Erase a user: one transaction deletes their rows, then a rebuild removes those rows' bytes from the file."""

import asyncio
import logging
import time
from functools import partial
from sqlite3 import Connection

from bot.database.backup import rewrite_backups
from bot.database.connection import Database
from bot.database.repositories import bowlers, game_writes, games, maintenance, posts
from bot.domain.identifiers import BoardId, PostId, UserId
from bot.domain.name_search import is_named_after
from bot.domain.people import Actor, Person
from bot.domain.posts import PostKind
from bot.domain.results import ErasureScope
from bot.errors import StorageError, StorageFailure
from bot.services.erasure_subject import ErasureSubject, load_subject, remove_from_questions
from bot.services.game_states import preserve_counted_states
from bot.services.links import count_guest_games
from bot.services.names import find_bowler

log = logging.getLogger(__name__)

_REBUILD_RETRY_SECONDS = 2


def load_erasure_scope(db: Connection, board_id: BoardId, actor: Actor) -> ErasureScope:
    own_ids = bowlers.list_memberships(db, actor.user_id).values()
    alias_ids = [alias_id for own_id in own_ids for alias_id in bowlers.list_ids_with_aliases(db, own_id)[1:]]
    guests = [guest for alias_id in alias_ids if (guest := bowlers.get_bowler(db, board_id, alias_id))]
    namesake = find_bowler(db, board_id, Person(actor.name, is_guest=True))
    if namesake and (namesake in guests or not count_guest_games(db, namesake)):
        namesake = None
    return ErasureScope(
        [(guest, count_guest_games(db, guest)) for guest in guests], len(alias_ids) - len(guests), namesake
    )


async def erase_everywhere(
    database: Database, user_id: UserId, display_name: str | None = None, guild_id: int | None = None
) -> int | None:
    """Run `erase_user` on the database and then on its daily backups, so that a restore cannot bring them back."""
    erase = partial(erase_user, user_id=user_id, display_name=display_name, guild_id=guild_id)
    erased_count = await database.write(erase)
    if database.backup_directory:
        await asyncio.to_thread(rewrite_backups, database.path, database.backup_directory, erase)
    return erased_count


def erase_user(
    db: Connection, user_id: UserId, display_name: str | None = None, guild_id: int | None = None
) -> int | None:
    """Delete a user's games, names and ID, leaving the same games of other bowlers counting.

    `display_name` and `guild_id` identify them in a pending import even if no board has them yet.
    Returns the number of games deleted, or None if nothing was stored about the user.
    """
    subject = load_subject(db, user_id, display_name, guild_id)
    if not (remove_from_questions(db, subject) or subject.own_posts or subject.bowler_ids):
        return None
    message_ids = sorted(
        {post.id for post in (*subject.own_posts, *subject.bowled_posts) if post.kind is not PostKind.IMPORT}
    )
    changed_keys = []
    for post_id in message_ids:
        changed_keys += games.list_post_result_keys(db, post_id)
        _erase_from_message(db, subject, post_id)
    candidate_ids = {post.board_id for post in subject.own_posts if post.guild_id is None}
    dm_board_ids = [board_id for board_id in candidate_ids if posts.is_direct_message_board(db, board_id, user_id)]
    bowler_ids = subject.bowler_ids | {
        bowler.id for board_id in dm_board_ids for bowler in bowlers.list_bowlers(db, board_id)
    }

    posts.seal_posts(db, (post.id for post in subject.bowled_posts))
    game_count = game_writes.delete_bowler_games(db, bowler_ids)
    bowlers.delete_bowlers(db, bowler_ids)
    for board_id in dm_board_ids:
        posts.delete_board(db, board_id)
    # A post in a server stays: it holds other bowlers' games, and must not count again if redelivered.
    posts.anonymize_posts(db, user_id)
    preserve_counted_states(db, changed_keys)
    maintenance.record_erasure(db, needs_rebuild=True)
    return game_count


def _erase_from_message(db: Connection, subject: ErasureSubject, post_id: PostId) -> None:
    """Remove team names that may contain the subject's, and guests' games that an edit reassigned to the subject."""
    own_teams = posts.list_team_names(db, post_id, subject.bowler_ids)  # may contain a former display name
    for team in posts.list_team_names(db, post_id):
        if team in own_teams or is_named_after(team, subject.name_keys):
            game_writes.clear_team_name(db, post_id, team)
    post_games = games.list_post_games(db, post_id)
    own_results = {(game.total, game.position) for game in post_games if game.bowler_id in subject.bowler_ids}
    for game in post_games:
        if game.withdrawal and not game.bowler_user_id and (game.total, game.position) in own_results:
            game_writes.delete_game(db, game.id)
            bowlers.delete_if_unreferenced(db, game.bowler_id)


async def rebuild_if_needed(database: Database, timeout_seconds: float = 0) -> bool:
    """Return True once no erased row remains in the file. Retries while locked, for up to `timeout_seconds`."""
    deadline = time.monotonic() + timeout_seconds
    while (await database.read(maintenance.get_state)).needs_rebuild:
        try:
            await database.rebuild(partial(maintenance.record_erasure, needs_rebuild=False))
        except StorageError as error:
            if error.failure is not StorageFailure.LOCKED or time.monotonic() >= deadline:
                log.warning("The database must still be rebuilt after an erasure: %s", error)
                return False
            await asyncio.sleep(_REBUILD_RETRY_SECONDS)
    return True

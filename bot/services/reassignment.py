"""Give one post's games to another bowler, when a name in it was resolved wrongly. Other posts are unaffected."""

from sqlite3 import Connection

from bot.database.repositories import bowlers, game_writes, games
from bot.domain.identifiers import BoardId, BowlerId, PostId
from bot.domain.people import Actor, Bowler, Person
from bot.domain.permissions import OverruledError, require_authority
from bot.domain.posts import Post
from bot.errors import OutdatedButtonError
from bot.services.game_states import assign_free_cells, refresh_states
from bot.services.names import get_or_create_bowler, resolve_alias
from bot.services.posts import require_post


def reassign_to_guest(
    db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, member_id: BowlerId
) -> tuple[Post, Bowler]:
    post, member = require_post(db, board_id, post_id), bowlers.get_bowler(db, board_id, member_id)
    if member is None:
        raise OutdatedButtonError
    guest = get_or_create_bowler(db, board_id, Person(member.name, is_guest=True))
    _reassign_games(db, actor, post, member, guest)
    return post, guest


def reassign_to_poster(db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, guest_id: BowlerId) -> None:
    post, guest = require_post(db, board_id, post_id), bowlers.get_bowler(db, board_id, guest_id)
    poster = bowlers.find_member(db, board_id, post.poster_id) if post.poster_id else None
    if poster is None or guest is None:
        raise OutdatedButtonError
    _reassign_games(db, actor, post, guest, poster)


def _reassign_games(db: Connection, actor: Actor, post: Post, source: Bowler, target: Bowler) -> None:
    authority = require_authority(actor, source.user_id, post.poster_id)
    affected = [game for game in games.list_post_games(db, post.id) if game.named_id == source.id]
    for game in affected:
        if game.decision and game.decision.authority > authority:
            raise OverruledError(game.decision.authority, game.is_counted)
    owner_id = resolve_alias(db, target).id
    game_writes.reassign_post_games(db, post.id, source.id, target.id, owner_id)
    old_keys = [game.result_key for game in affected]
    refresh_states(db, [*old_keys, *(key._replace(bowler_id=owner_id) for key in old_keys)])
    assign_free_cells(db, [game.id for game in affected])
    bowlers.delete_if_unreferenced(db, source.id)

"""Take a whole post or import off the board, and restore it."""

from itertools import takewhile
from sqlite3 import Connection

from bot.database.repositories import game_writes, games, posts, revisions
from bot.domain import limits
from bot.domain.games import Decision, DecisionKind, GameState, StoredGame, Withdrawal
from bot.domain.identifiers import BoardId, GameId, PostId
from bot.domain.people import Actor, Bowler, Person
from bot.domain.permissions import authorize_import_change
from bot.domain.posts import Authority, Post, PostKind
from bot.domain.results import UndoOffer, UndoResult
from bot.domain.snowflakes import Snowflake
from bot.errors import OutdatedButtonError, UserError
from bot.services.counting import record_decision
from bot.services.game_states import assign_free_cells, refresh_states
from bot.services.names import find_bowler, require_bowler
from bot.services.posts import require_post
from bot.services.revisions import list_later_versions, switch_revisions
from bot.templates import Usage

_ALREADY_DONE = "That has been done already."


def undo_latest(
    db: Connection, command: Post, actor: Actor, replied_to_id: int | None, person: Person | None
) -> UndoResult | UndoOffer | None:
    """Undo the post replied to, or else the latest of `person` or the actor.

    Returns None for an event already processed.
    """
    if not posts.insert_post(db, command):
        return None
    if replied_to_id and person and not person.user_id and not find_bowler(db, command.board_id, person):
        person = None  # the reply identifies the post, so other words are chatter
    bowler = _require_named_bowler(db, command.board_id, person) if person else None
    post = _find_target(db, command, actor, replied_to_id, bowler)
    if actor.is_backfilled and post.submitted_at > actor.event_id:  # history has only the edited text
        cause = "That post was edited after this undo, while I was offline, so it still counts."
        raise UserError(cause, t"To take it off, reply to it with {Usage('undo')}.")
    is_own_post = bowler and bowler.user_id and bowler.user_id == post.poster_id and not replied_to_id
    result = _undo(db, actor, post, None if is_own_post else bowler)
    if result.state_changes or result.revised_post_ids:
        return result
    earlier_post = None if replied_to_id or person else posts.find_previous_counted(db, post)
    earlier_games = games.list_post_games(db, earlier_post.id) if earlier_post else []
    counted = [(game.bowler_name, game.total) for game in earlier_games if game.is_counted]
    return UndoOffer(post, result.duplicate_count > 0, earlier_post, counted, actor.event_id)


def undo_post(db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, offered_at: Snowflake) -> UndoResult:
    post = require_post(db, board_id, post_id)
    if post.submitted_at > offered_at:
        raise OutdatedButtonError
    return _undo(db, actor, post, None)


def reverse_undo(
    db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, decided_at: Snowflake, is_counted: bool
) -> UndoResult:
    """Restore exactly the games that one undo removed, or remove them again."""
    post = require_post(db, board_id, post_id)
    affected = [
        game
        for game in _list_games_with_fixes(db, post)
        if game.decision and game.decision.decided_at == decided_at and not game.withdrawal
    ]
    is_whole_post = not any(game.is_counted == is_counted for game in games.list_post_games(db, post_id))
    result = _set_games_counted(db, actor, post, affected, is_counted, is_whole_post)
    if not (affected or result.revised_post_ids):
        raise UserError(_ALREADY_DONE)
    return result


def set_import_counted(
    db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, is_counted: bool
) -> UndoResult:
    post = require_post(db, board_id, post_id)
    if bool(post.undone_by) != is_counted:
        raise UserError(_ALREADY_DONE)
    return _restore_import(db, actor, post) if is_counted else _undo_import(db, actor, post)


def _list_fix_versions(db: Connection, post: Post) -> list[StoredGame]:
    """Return the versions that fixes made of a message's or an import's games. They go and return with it."""
    revised_games = games.list_revised_games(db, post.id) if post.kind is not PostKind.FIX else []
    chains = (list_later_versions(db, game) for game in revised_games)
    versions = (version for chain in chains for version in takewhile(_is_from_fix, chain))
    return list(dict.fromkeys(versions))


def _is_from_fix(game: StoredGame) -> bool:
    return game.post_kind is PostKind.FIX


def _list_games_with_fixes(db: Connection, post: Post) -> list[StoredGame]:
    return games.list_post_games(db, post.id) + _list_fix_versions(db, post)


def _require_named_bowler(db: Connection, board_id: BoardId, person: Person) -> Bowler:
    if not person.user_id and not find_bowler(db, board_id, person):
        advice = t"{Usage('undo')} alone takes off your latest post, and as a reply, that post. "
        raise UserError(t"Nobody here is called {person.name}.", advice + t"{Usage('history')} has every game.")
    return require_bowler(db, board_id, person)


def _find_target(db: Connection, command: Post, actor: Actor, replied_to_id: int | None, bowler: Bowler | None) -> Post:
    if replied_to_id:
        post = posts.find_by_message(db, command.board_id, replied_to_id)
    elif bowler:
        post = posts.find_latest_by_or_for(db, command.board_id, bowler, before=command.id)
    else:
        post = posts.find_latest_by_user(db, command.board_id, actor.user_id, before=command.id)
    if post is None:
        cause = "That message holds no score." if replied_to_id else "There is nothing to undo."
        raise UserError(cause, t"Reply to a score with {Usage('undo')}, or pick a game from {Usage('history')}.")
    return post


def _undo(db: Connection, actor: Actor, post: Post, only_bowler: Bowler | None) -> UndoResult:
    if post.kind is PostKind.IMPORT:
        return _undo_import(db, actor, post)
    affected = [game for game in _list_games_with_fixes(db, post) if game.is_active]
    if only_bowler:
        affected = [game for game in affected if game.bowler_id == only_bowler.id]
    return _set_games_counted(db, actor, post, affected, is_counted=False, is_whole_post=only_bowler is None)


def _set_games_counted(
    db: Connection, actor: Actor, post: Post, affected: list[StoredGame], is_counted: bool, is_whole_post: bool
) -> UndoResult:
    """Change each game that `actor` may change. Raises UserError if there is none."""
    errors = []
    for game in affected:
        try:
            record_decision(db, actor, game, DecisionKind.COUNT if is_counted else DecisionKind.UNDO)
        except UserError as error:
            errors.append(error)
            continue
        # Removing a duplicate or one's own post carries no authority over other posts.
        if not is_counted and (game.state is GameState.DUPLICATE or actor.user_id == post.poster_id):
            game_writes.save_decision(db, game.id, Decision(DecisionKind.UNDO, Authority.NONE, actor.event_id))
    if errors and len(errors) == len(affected):
        raise errors[0]
    night = affected[0].night if affected else None
    replacement_ids: set[GameId | None] = {game.id for game in affected}
    if is_whole_post:
        replacement_ids.add(None)  # removals and renumberings, which have no replacement
    revised = switch_revisions(db, actor, post, is_applied=is_counted, replacement_ids=replacement_ids)
    if not is_counted:
        _remove_duplicates_of_replacements(db, actor, affected, revised)
    keys = [*games.list_post_result_keys(db, post.id), *(game.result_key for game in (*affected, *revised))]
    result = UndoResult(
        post,
        is_counted,
        actor.event_id,
        refresh_states(db, keys),
        night=night,
        own_post_ids={game.post_id for game in affected},
        revised_post_ids=[game.post_id for game in revised],
    )
    assign_free_cells(db, [game.id for game in revised])
    if is_counted:
        return result._replace(
            overruled_count=sum(bool(games.find_excluding_decision(db, game.id)) for game in affected)
        )
    replaced = [earlier for game in affected if game.is_counted for earlier in games.list_replaced_games(db, game)]
    return result._replace(
        overruled_count=len(errors),
        duplicate_count=sum(game.state is GameState.DUPLICATE for game in affected),
        replaced_games=list(dict.fromkeys((game.bowler_name, game.total) for game in replaced)),
    )


def _remove_duplicates_of_replacements(
    db: Connection, actor: Actor, undone: list[StoredGame], restored: list[StoredGame]
) -> None:
    """Otherwise a repost of a correction would count beside the game that the undo restores."""
    replacement_ids = {game.replaced_by for game in restored}
    for game in undone:
        for duplicate in games.list_duplicates(db, game) if game.id in replacement_ids else ():
            game_writes.save_decision(db, duplicate.id, Decision(DecisionKind.UNDO, Authority.NONE, actor.event_id))


def _withdraw_import(db: Connection, actor: Actor, post: Post, withdrawal: Withdrawal | None) -> UndoResult:
    """A `withdrawal` of None restores it. The games that it replaced change in the opposite direction."""
    game_writes.set_post_withdrawal(db, post.id, withdrawal, actor.event_id)
    versions = _list_fix_versions(db, post)
    for version in versions:
        game_writes.set_withdrawal(db, version.id, withdrawal)
    replacement_ids = _list_replacement_ids(db, post)
    revised = switch_revisions(db, actor, post, is_applied=withdrawal is None, replacement_ids=replacement_ids)
    if withdrawal:
        replacements = [game for game_id in replacement_ids if (game := games.get_game(db, game_id))]
        _remove_duplicates_of_replacements(db, actor, replacements, revised)
    keys = [*games.list_post_result_keys(db, post.id), *(game.result_key for game in (*versions, *revised))]
    state_changes = refresh_states(db, keys)  # in one call, so that a replaced game frees its cell first
    assign_free_cells(db, [game.id for game in revised])
    return UndoResult(
        post,
        withdrawal is None,
        actor.event_id,
        state_changes,
        own_post_ids={game.post_id for game in versions},
        revised_post_ids=[game.post_id for game in revised],
    )


def _list_replacement_ids(db: Connection, post: Post) -> set[GameId]:
    return {each.after.replaced_by for each in revisions.list_revisions(db, post.id) if each.after.replaced_by}


def _undo_import(db: Connection, actor: Actor, post: Post) -> UndoResult:
    posts.set_undone_by(db, post.id, authorize_import_change(actor, post))
    result = _withdraw_import(db, actor, post, Withdrawal.IMPORT_UNDONE)
    replacement_ids = {None, *_list_replacement_ids(db, post)}  # schema version 3 did not store the replacement
    replaced = games.list_games_replaced_since(db, post.board_id, post.id)
    return result._replace(
        replaced_games=[(game.bowler_name, game.total) for game in replaced if game.replaced_by in replacement_ids]
    )


def _restore_import(db: Connection, actor: Actor, post: Post) -> UndoResult:
    authorize_import_change(actor, post)
    posts.set_undone_by(db, post.id, Authority.NONE)
    result = _withdraw_import(db, actor, post, None)
    limits.check_game_count(games.count_board_games(db, post.board_id))
    return result

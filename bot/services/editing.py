"""Apply an edited message to the games that its post already has."""

from sqlite3 import Connection

from bot.database.repositories import game_writes, games, revisions
from bot.domain.edits import EditMatch, assign_edited_numbers, plan_edit
from bot.domain.entries import PendingGame
from bot.domain.games import GameState, StoredGame, Withdrawal
from bot.domain.identifiers import GameId
from bot.domain.people import Actor
from bot.domain.post_view import PostChanges
from bot.domain.posts import Post, PostKind
from bot.errors import UserError
from bot.services.revisions import remove_duplicates, remove_game, revise_game
from bot.templates import Usage


def apply_edit(
    db: Connection,
    post: Post,
    actor: Actor,
    pending_games: list[PendingGame],
    stored_games: list[StoredGame],
    changes: PostChanges,
) -> tuple[list[PendingGame], list[StoredGame]]:
    """Return the pending games that match no stored one, and the games of other posts that the edit changed."""
    plan = plan_edit(pending_games, stored_games)
    new_games, revised_games = [], []
    for match, game_number in zip(plan.matches, assign_edited_numbers(plan.matches), strict=True):
        pending, previous = match.pending._replace(game_number=game_number), match.previous
        if previous and not pending.entry.score.is_finished:
            game_writes.set_position(db, previous.id, pending.position)
            changes.kept_game_ids.append(previous.id)
        elif previous:
            game_id = _save_match(db, post, match._replace(pending=pending))
            game_writes.set_withdrawal(db, previous.id, Withdrawal.SUPERSEDED)
            if previous.total == pending.entry.score.total:  # only the sheet or the date changed
                game_writes.copy_decision(db, previous, game_id)
            else:
                changes.previous_totals[game_id] = previous.total
            revised_games += _correct_cell(db, post, actor, previous, pending, game_id)
        elif match.same_result:
            _save_match(db, post, match._replace(pending=pending))
        else:
            new_games.append(pending)
    for game in plan.removed:
        game_writes.set_withdrawal(db, game.id, Withdrawal.EDITED_OUT)
        if game.is_counted:
            changes.dropped_games.append((game.bowler_name, game.total))
    return new_games, revised_games


def absorb_corrections(db: Connection, post: Post, actor: Actor, stored_games: list[StoredGame]) -> list[StoredGame]:
    """An edit that repeats a later fix or correction takes over its cell. Returns the games taken over.

    `stored_games` are the post's games before the edit.
    """
    unchanged_ids = {game.id for game in stored_games if not game.withdrawal}
    holder_ids = {holder.id for game in stored_games if game.replaced_by and (holder := _find_cell_holder(db, game))}
    absorbed = []
    for game in games.list_post_games(db, post.id):
        if game.id in unchanged_ids or game.withdrawal or game.has_decision_against or not game.night:
            continue
        for other in games.list_night_games(db, game.bowler_id, game.night):
            is_correction = other.id in holder_ids or (other.post_kind is PostKind.FIX and other.post_id > post.id)
            if is_correction and other.is_counted and other.total == game.total and not other.has_decision_against:
                remove_duplicates(db, actor, post.id, [other], game.id)
                game_writes.set_game_number(db, game.id, other.game_number or 0)
                game_writes.set_duplicate_override(db, game.id, False)
                absorbed.append(other)
                break
    return absorbed


def _save_match(db: Connection, post: Post, match: EditMatch) -> GameId:
    if match.same_result is None:
        return game_writes.insert_game(db, post, match.pending)
    game_writes.update_entry(db, match.same_result.id, match.pending)
    if match.same_result.withdrawal:
        game_writes.restore_game(db, match.same_result.id, post.submitted_at)
    return match.same_result.id


def _correct_cell(
    db: Connection, post: Post, actor: Actor, previous: StoredGame, pending: PendingGame, game_id: GameId
) -> list[StoredGame]:
    """Make the other posts that hold the edited game's cell follow the edit, so that it counts once."""
    for revision in revisions.list_revisions(db, post.id):  # this post is itself a correction
        if revision.after.replaced_by == previous.id and (game := games.get_game(db, revision.game_id)):
            revise_game(db, post.id, game, game.cell_state._replace(replaced_by=game_id))
    if (previous.total, previous.night) == (pending.entry.score.total, pending.entry.night):
        return []
    if previous.is_counted:
        copies = [game for game in games.list_duplicates(db, previous) if not _is_double_send(db, game, previous)]
        remove_duplicates(db, actor, post.id, copies, game_id)
        return copies
    holder = _find_cell_holder(db, previous)
    if holder is None or holder.total == pending.entry.score.total or _is_double_send(db, previous, holder):
        return []
    if holder.post_kind is PostKind.FIX and (holder.bowler_id, holder.night) != (previous.bowler_id, previous.night):
        raise UserError("A fix has moved that game, so this edit changed nothing.", t"Use {Usage('fix')} to change it.")
    remove_game(db, actor, post.id, holder, replacement_id=game_id)
    if holder.game_number and holder.night == pending.entry.night:
        game_writes.set_game_number(db, game_id, holder.game_number)
    return [holder]


def _find_cell_holder(db: Connection, game: StoredGame) -> StoredGame | None:
    """Return the counted game in another post that `game` duplicates, or that replaced it."""
    holder: StoredGame | None = game
    visited_ids = set()
    while holder and not holder.is_counted and holder.id not in visited_ids:
        visited_ids.add(holder.id)
        next_id = holder.cause_id if holder.state is GameState.DUPLICATE else holder.replaced_by
        holder = games.get_game(db, next_id) if next_id else None
    return holder if holder and holder.is_counted and holder.post_id != game.post_id else None


def _is_double_send(db: Connection, duplicate: StoredGame, original: StoredGame) -> bool:
    """A single total that its own poster sent twice may be two games."""
    if duplicate.state is not GameState.DUPLICATE or duplicate.poster_id != original.poster_id:
        return False
    return all(game.position == duplicate.position for game in games.list_post_games(db, duplicate.post_id))

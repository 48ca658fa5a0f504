"""Make a post's stored games match its entries, whether it is new or edited."""

from collections.abc import Sequence
from sqlite3 import Connection

from bot.database.repositories import bowlers, game_writes, games, posts
from bot.domain import limits
from bot.domain.entries import Entry, PendingGame
from bot.domain.games import StoredGame
from bot.domain.people import Actor, Person
from bot.domain.post_view import PostChanges
from bot.domain.posts import Post
from bot.services import recaps
from bot.services.editing import absorb_corrections, apply_edit
from bot.services.game_states import assign_free_cells, refresh_post_states, refresh_states
from bot.services.names import find_bowler, register_people, resolve_alias
from bot.services.placement import CorrectionMode, number_games, place_games
from bot.services.retries import update_retry_flag
from bot.services.revisions import inherit_revisions


def record_entries(
    db: Connection, post: Post, actor: Actor, entries: Sequence[Entry], mode: CorrectionMode = CorrectionMode.NONE
) -> PostChanges:
    """`post` must already be stored. With no `entries`, its games are unchanged. Raises UncertainPostError."""
    changes = PostChanges()
    stored_games = games.list_post_games(db, post.id) if post.edited_at else []
    if post.is_sealed:
        permitted = [entry for entry in entries if _is_in_post(db, post, stored_games, entry.person)]
        changes.rejected_entry_count = len(entries) - len(permitted)
        team_names = posts.list_team_names(db, post.id)  # any other may be one that the erasure removed
        entries = [entry if entry.team in team_names else entry._replace(team=None) for entry in permitted]
    if not entries:
        return changes
    pending_games = _resolve_entries(db, post, actor, entries, stored_games, changes)
    revised_games: list[StoredGame] = []
    if stored_games:
        pending_games, revised_games = apply_edit(db, post, actor, pending_games, stored_games, changes)
    _insert_games(db, post, pending_games)
    absorbed_games = absorb_corrections(db, post, actor, stored_games) if stored_games else []
    revised_games += absorbed_games
    update_retry_flag(db, post)
    keys = [*games.list_post_result_keys(db, post.id), *(game.result_key for game in revised_games)]
    state_changes = refresh_states(db, keys, enforce_limits=bool(pending_games))
    # A backfilled post can be older than the poster's next one, which may be its retry.
    if actor.is_backfilled and (next_post := posts.find_next_by_poster(db, post)) and update_retry_flag(db, next_post):
        state_changes += refresh_post_states(db, next_post.id)
    if not stored_games and len(pending_games) > 1:
        state_changes += recaps.join_previous_night(db, post)
        refresh_states(db, [game.result_key for game in inherit_revisions(db, post)])
    absorbed_keys = {(game.post_id, game.total) for game in absorbed_games}  # the same game still counts
    changes.in_other_posts = [
        change
        for change in state_changes
        if change.post_id != post.id and (change.post_id, change.total) not in absorbed_keys
    ]
    if stored_games:
        number_games(db, post)
        assign_free_cells(db, [game.id for game in games.list_post_games(db, post.id)])
    else:
        state_changes = place_games(db, post, actor, mode, changes)
    changes.stale_post_ids = [game.post_id for game in revised_games] + [change.post_id for change in state_changes]
    return changes


def _is_in_post(db: Connection, post: Post, stored_games: list[StoredGame], person: Person) -> bool:
    """Nothing identifies an erased bowler, so any bowler who is new to a sealed post could be them."""
    bowler = find_bowler(db, post.board_id, person)
    if bowler is None:
        return False
    owner = resolve_alias(db, bowler)
    has_game = any(game.bowler_id == owner.id for game in stored_games)
    return has_game or owner.user_id == post.poster_id or posts.has_draft(db, post.id, bowler.id)


def _resolve_entries(
    db: Connection,
    post: Post,
    actor: Actor,
    entries: Sequence[Entry],
    stored_games: list[StoredGame],
    changes: PostChanges,
) -> list[PendingGame]:
    named = register_people(db, post, actor, [entry.person for entry in entries])
    changes.members_by_name = [bowler for person, bowler in named.items() if person.is_by_name]
    for entry in entries:
        if entry.screen_name:
            bowlers.save_screen_name(db, post.board_id, entry.screen_name, named[entry.person].id)
    owners = {person: resolve_alias(db, bowler) for person, bowler in named.items()}
    # An edit that states no date keeps the night that was inferred for the post.
    inferred_night = next((game.night for game in stored_games if not (game.is_dated or game.withdrawal)), None)
    if inferred_night and not any(entry.is_dated for entry in entries):
        entries = [entry._replace(night=inferred_night) for entry in entries]
    return [
        PendingGame(entry, position, named[entry.person].id, owners[entry.person].id)
        for position, entry in enumerate(entries)
    ]


def _insert_games(db: Connection, post: Post, pending_games: list[PendingGame]) -> None:
    if pending_games:
        limits.check_game_count(games.count_board_games(db, post.board_id) + len(pending_games))
    if post.edited_at:
        game_writes.delete_post_drafts(db, post.id)
    for game in pending_games:
        if game.entry.score.is_finished:
            game_writes.insert_game(db, post, game)
        else:
            game_writes.insert_draft(db, post.id, game)

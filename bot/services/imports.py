"""Add a spreadsheet's games to a board."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection

from bot.database.connection import savepoint
from bot.database.repositories import game_writes, games, matching, posts, questions
from bot.domain import limits
from bot.domain.corrections import get_bowler_night_key, pair_unmatched_games
from bot.domain.entries import Entry, PendingGame
from bot.domain.games import GameState, StoredGame
from bot.domain.identifiers import BoardId, BowlerId
from bot.domain.import_mode import ImportMode
from bot.domain.people import Actor, Bowler, Person, normalize_name
from bot.domain.posts import Authority, Post
from bot.domain.results import ImportResult
from bot.domain.snowflakes import subtract_duration
from bot.domain.undated_logs import assign_log_ids
from bot.errors import UserError
from bot.services.corrections import find_import_corrections
from bot.services.game_states import assign_free_cells, refresh_post_states, refresh_states
from bot.services.names import find_bowler, register_people, resolve_alias
from bot.services.placement import number_games
from bot.services.questions import require_question
from bot.services.revisions import remove_game


class _UnconfirmedCorrectionsError(Exception):
    """Rolls back the savepoint of an import in ImportMode.DETECT."""


def import_games(
    db: Connection,
    post: Post,
    actor: Actor,
    entries: Sequence[Entry],
    identities: Mapping[Person, Person],
    mode: ImportMode = ImportMode.DETECT,
    is_previewed: bool = False,
) -> ImportResult:
    """`post` must already be stored. `identities` maps each person in the file to whom they refer to."""
    if is_previewed:  # it may have been cancelled while the file was parsed
        require_question(db, post.board_id, actor, post.id, asked_at=post.id)
    if not may_import(db, post.board_id, actor, identities.values()):
        raise UserError("Importing other people's games takes Manage Messages.", "Anyone can import their own.")
    quota_start = subtract_duration(actor.event_id, limits.IMPORT_QUOTA_PERIOD)
    limits.check_import_quota(actor, games.count_imported_games(db, post.poster_id, quota_start) + len(entries))
    limits.check_game_count(games.count_board_games(db, post.board_id) + len(entries))
    try:
        with savepoint(db):
            result = _insert_games(db, post, actor, entries, identities)
            corrections = find_import_corrections(db, post) if result.added_count and mode is not ImportMode.ADD else []
            if corrections and mode is ImportMode.DETECT:
                raise _UnconfirmedCorrectionsError
    except _UnconfirmedCorrectionsError:
        return result._replace(corrections=corrections, is_rolled_back=True)
    _replace_games(db, post, actor, corrections)
    questions.delete_question(db, post.id)
    posts.set_undone_by(db, post.id, Authority.NONE)  # `!undo` may have been sent while the question was open
    return result._replace(corrections=corrections)


def may_import(db: Connection, board_id: BoardId, actor: Actor, people: Iterable[Person]) -> bool:
    """A moderator may import anyone's games, and other users only their own."""
    return actor.is_moderator or all(_is_actor(db, board_id, actor, person) for person in people)


def _insert_games(
    db: Connection, post: Post, actor: Actor, entries: Sequence[Entry], identities: Mapping[Person, Person]
) -> ImportResult:
    registered = register_people(db, post, actor, identities.values())
    named = {person: registered[identity] for person, identity in identities.items()}
    for game in _resolve_entries(db, post, entries, named):
        game_writes.insert_game(db, post, game)
    state_changes = refresh_post_states(db, post.id, enforce_limits=True)
    number_games(db, post)
    return _summarize_import(db, post)._replace(
        members_by_name=[bowler for person, bowler in registered.items() if person.is_by_name],
        in_other_posts=[change for change in state_changes if change.post_id != post.id],
    )


def _replace_games(db: Connection, post: Post, actor: Actor, corrections: list[tuple[StoredGame, StoredGame]]) -> None:
    for game, earlier in corrections:
        remove_game(db, actor, post.id, earlier, replacement_id=game.id)
    # A game takes a cell freed in its own row, even if it replaces a game in another row.
    new_games, replaced_games = [game for game, _ in corrections], [earlier for _, earlier in corrections]
    for game_id, earlier in pair_unmatched_games(new_games, replaced_games, get_bowler_night_key).items():
        if earlier.game_number:
            game_writes.set_game_number(db, game_id, earlier.game_number)
    refresh_states(db, [earlier.result_key for earlier in replaced_games])
    assign_free_cells(db, [game.id for game in new_games])


def _is_actor(db: Connection, board_id: BoardId, actor: Actor, person: Person) -> bool:
    if bowler := find_bowler(db, board_id, person):
        return resolve_alias(db, bowler).user_id == actor.user_id
    if person.user_id:
        return person.user_id == actor.user_id
    return normalize_name(person.name) == normalize_name(actor.name)


def _resolve_entries(
    db: Connection, post: Post, entries: Sequence[Entry], named: Mapping[Person, Bowler]
) -> Iterator[PendingGame]:
    owner_ids = {person: resolve_alias(db, bowler).id for person, bowler in named.items()}
    undated_totals: dict[BowlerId, list[int]] = defaultdict(list)
    for entry in entries:
        if entry.night is None:
            undated_totals[owner_ids[entry.person]].append(entry.score.total)
    log_ids = {
        owner_id: iter(assign_log_ids(totals, matching.list_undated_imports(db, owner_id), post.id))
        for owner_id, totals in undated_totals.items()
    }
    for position, entry in enumerate(entries):
        owner_id = owner_ids[entry.person]
        log_id = None if entry.night else next(log_ids[owner_id])
        yield PendingGame(entry, position, named[entry.person].id, owner_id, log_id)


def _summarize_import(db: Connection, post: Post) -> ImportResult:
    counts = games.count_post_games(db, post.id)
    imported = matching.list_imported_bowlers(db, post.id)
    nights = games.list_counted_nights(db, post.id)
    dates = [night for night in nights if night]
    return ImportResult(
        post.id,
        added_count=counts[GameState.COUNTED],
        duplicate_count=counts[GameState.DUPLICATE],
        excluded_count=counts[GameState.EXCLUDED],
        span=(dates[0], dates[-1]) if dates else None,
        has_undated=None in nights,
        bowlers=[row.bowler for row in imported],
        new_guests=[row.bowler for row in imported if not row.bowler.user_id and not row.has_other_games],
    )

"""Open the Fix form, and apply what is submitted."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from sqlite3 import Connection

from bot.database.connection import savepoint
from bot.database.repositories import bowlers, game_writes, games, posts, questions, statistics
from bot.domain import limits
from bot.domain.entries import Entry, PendingGame, is_placeholder
from bot.domain.games import StoredGame
from bot.domain.identifiers import BoardId, BowlerId, GameId, PostId
from bot.domain.night_form import MAX_ADDED_GAMES, MAX_FORM_LENGTH, CellChange, FormCell, FormRow, compute_changes
from bot.domain.nights import add_days
from bot.domain.people import SELF_REFERENCES, Actor, Person, normalize_name
from bot.domain.permissions import authorize_cell_change
from bot.domain.posts import Post
from bot.domain.questions import Question, authorize_answer
from bot.domain.results import FixResult
from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.form import format_form
from bot.services.game_states import assign_free_cells, refresh_states, require_counted
from bot.services.names import find_bowler, register_people, resolve_alias
from bot.services.nights import load_night
from bot.services.placement import CorrectionMode
from bot.services.questions import close_question, find_open_question
from bot.services.recording import record_entries
from bot.services.revisions import remove_game, revise_game
from bot.services.scores import load_asking_post, require_unrecorded
from bot.templates import Usage


def choose_night(db: Connection, board_id: BoardId, tonight: str) -> str:
    """Return last night if it has games and tonight has none, or else tonight."""
    latest_night = statistics.find_adjacent_night(db, board_id, add_days(tonight, 1), is_later=False)
    return latest_night if latest_night and latest_night == add_days(tonight, -1) else tonight


def open_form(db: Connection, board_id: BoardId, actor: Actor, night: str, post_id: PostId | None) -> Question:
    """Store the games that the form shows, and its text, as a question with the interaction's ID."""
    question = find_open_question(db, board_id, actor, post_id) if post_id else None
    previewed = authorize_answer(actor, question, question.asked_at).interpretations[0] if question else []
    nights = sorted({night, *(entry.night for entry in previewed if entry.night)})
    shown = _load_entries(db, board_id, nights)
    entries = (question and previewed and _load_preview(db, actor, question, nights, shown)) or shown
    text = _format_entries(entries, night, actor)
    if len(text) > MAX_FORM_LENGTH and post_id:
        post_game_ids = {game.id for game in games.list_post_games(db, post_id)}
        shown = [entry for entry in shown if entry.game_id in post_game_ids]
        text = _format_entries(shown, night, actor)
    if len(text) > MAX_FORM_LENGTH:
        advice = t"Press **Fix** under one of its posts, or use {Usage('history')}."
        raise UserError("That night has too many games for one form.", advice)
    form = Question(PostId(actor.event_id), board_id, actor.user_id, actor.event_id, [shown], text)
    questions.save_question(db, form)
    return form


def apply_fix(
    db: Connection,
    post: Post,
    actor: Actor,
    form_id: PostId,
    rows: Sequence[FormRow],
    members: Mapping[str, Person],
    origin_id: PostId | None,
) -> FixResult:
    """Apply the difference between `rows` and the games that the form showed, wholly or not at all.

    `members` are server members by name key. `origin_id` is the post under which the form was opened.
    """
    shown_entries = close_question(db, post.board_id, actor, form_id, asked_at=form_id).interpretations[0]
    shown = [_load_as_shown(db, entry) for entry in shown_entries]
    owners = {
        normalize_name(entry.person.name): game.bowler_id for entry, game in zip(shown_entries, shown, strict=True)
    }
    origin = find_open_question(db, post.board_id, actor, origin_id) if origin_id else None
    previewed = origin.interpretations[0] if origin and origin.interpretations else []
    _reject_placeholders(rows, previewed)
    names = _resolve_names(db, post, actor, [row.name for row in rows if any(row.scores)], owners, members)
    changes = _drop_existing(db, compute_changes(shown, _build_cells(rows, owners)), shown)
    _check_changes(db, actor, changes, form_id)
    if origin:  # the form is its answer
        questions.delete_question(db, origin.id)
    _save_screen_names(db, post.board_id, previewed, changes, owners)
    if changes:
        posts.insert_post(db, post)
    if changes and origin_id:
        posts.settle_if_empty(db, origin_id)
    new_ids = _write_changes(db, post, actor, changes)
    changed_games = [change.old for change in changes if change.old]
    state_changes = refresh_states(
        db,
        [*(game.result_key for game in changed_games), *games.list_post_result_keys(db, post.id)],
        enforce_limits=True,
    )
    require_counted(db, new_ids)
    assign_free_cells(db, [*new_ids, *(game.id for game in changed_games)])
    limits.check_game_count(games.count_board_games(db, post.board_id) if new_ids else 0)
    night = next((row.night for row in rows if any(row.scores)), post.night)
    stale_post_ids = {change.post_id for change in state_changes}
    stale_post_ids |= {post_id for game in changed_games for post_id in games.list_earlier_version_posts(db, game.id)}
    names |= {game.bowler_id: entry.person.name for entry, game in zip(shown_entries, shown, strict=True)}
    answered_post = posts.get_post(db, origin.id) if origin else None
    return FixResult(post, changes, names, load_night(db, post.board_id, night), stale_post_ids, answered_post)


def _load_entries(db: Connection, board_id: BoardId, nights: Sequence[str]) -> list[Entry]:
    """Return the nights' counted games. Members who share a name are numbered, so that each row has its own."""
    entries, name_counts = [], Counter[str]()
    names: dict[BowlerId, str] = {}
    for night in nights:
        for bowler in statistics.list_night_bowlers(db, board_id, night):
            if bowler.id not in names:
                name_counts[key := normalize_name(bowler.name)] += 1
                names[bowler.id] = bowler.name if name_counts[key] == 1 else f"{bowler.name} ({name_counts[key]})"
            person = Person(names[bowler.id], bowler.user_id)
            entries += [
                Entry(
                    person, Score.from_stored(game.total, game.sheet), night, number=game.game_number, game_id=game.id
                )
                for game in games.list_night_games(db, bowler.id, night)
                if game.is_counted
            ]
    return entries


def _load_preview(
    db: Connection, actor: Actor, question: Question, nights: Sequence[str], shown: list[Entry]
) -> list[Entry]:
    """Return the nights as the question's first interpretation would leave them."""
    shown_ids = {entry.game_id for entry in shown}
    with suppress(UserError), savepoint(db, is_dry_run=True):
        post = load_asking_post(db, question.board_id, question.id)
        entries = require_unrecorded(db, post, actor, question.interpretations[0])
        record_entries(db, post, actor._replace(is_moderator=True), entries, CorrectionMode.REPLACE)
        entries = _load_entries(db, question.board_id, nights)
        return [entry if entry.game_id in shown_ids else entry._replace(game_id=None) for entry in entries]
    return []


def _format_entries(entries: Sequence[Entry], night: str, actor: Actor) -> str:
    """A stored game shows as its total. With no entries, this is a template."""
    cells: dict[tuple[str, str], dict[int, Score]] = {}
    for entry in entries:
        score = Score(entry.score.total) if entry.game_id else entry.score
        cells.setdefault((entry.night or night, entry.person.name), {})[entry.number or 0] = score
    rows = [FormRow(*key, tuple(map(row.get, range(1, max(row) + 1)))) for key, row in cells.items()]
    return format_form(rows or [FormRow(night, actor.name, ())])


def _load_as_shown(db: Connection, entry: Entry) -> StoredGame:
    game = games.get_game(db, entry.game_id) if entry.game_id else None
    if game is None:
        raise _build_stale_error()
    return game._replace(game_number=entry.number, night=entry.night)


def _resolve_names(
    db: Connection,
    post: Post,
    actor: Actor,
    names: list[str],
    owners: dict[str, BowlerId],
    members: Mapping[str, Person],
) -> dict[BowlerId, str]:
    """Add each name that the form did not show to `owners`, and return those bowlers' names."""
    people = {}
    for name in names:
        key = normalize_name(name)
        if key not in owners:
            person = Person(name.removeprefix("@"))
            if not find_bowler(db, post.board_id, person):
                is_actor = normalize_name(person.name) in (*SELF_REFERENCES, normalize_name(actor.name))
                person = actor.person if is_actor else members.get(normalize_name(person.name), person)
            people[key] = person
    registered = register_people(db, post, actor, people.values())
    bowlers = {key: resolve_alias(db, registered[person]) for key, person in people.items()}
    owners |= {key: bowler.id for key, bowler in bowlers.items()}
    return {bowler.id: bowler.name for bowler in bowlers.values()}


def _build_cells(rows: Sequence[FormRow], owners: Mapping[str, BowlerId]) -> list[FormCell]:
    """A bowler's second row for one night fills the gaps of their first, or else continues it."""
    cells = []
    used_numbers: dict[tuple[BowlerId, str], set[int]] = {}
    for row in rows:
        for number, score in enumerate(row.scores, 1):
            if score:
                bowler_id = owners[normalize_name(row.name)]
                used = used_numbers.setdefault((bowler_id, row.night), set())
                used.add(number := max(used) + 1 if number in used else number)
                cells.append(FormCell(bowler_id, row.night, number, score))
    return cells


def _drop_existing(db: Connection, changes: list[CellChange], shown: Sequence[StoredGame]) -> list[CellChange]:
    """A submitted game that is on the board but was not shown, as when it was posted meanwhile, is not added again."""
    matched_ids: set[GameId] = {game.id for game in shown}
    remaining = []
    for change in changes:
        if (cell := change.new) and not change.is_renumbering:
            night_games = games.list_night_games(db, cell.bowler_id, cell.night)
            equal_ids = [game.id for game in night_games if game.is_counted and game.total == cell.score.total]
            if existing_id := next((game_id for game_id in equal_ids if game_id not in matched_ids), None):
                matched_ids.add(existing_id)
                change = change._replace(new=None)
        if change.new or (change.old and change.old.is_counted):
            remaining.append(change)
    return remaining


def _check_changes(db: Connection, actor: Actor, changes: Sequence[CellChange], form_id: PostId) -> None:
    if sum(change.old is None for change in changes) > MAX_ADDED_GAMES:
        raise UserError(t"One fix adds up to {MAX_ADDED_GAMES} games.", t"For more, use {Usage('import')}.")
    for old, new in changes:
        if old:
            if not old.is_counted or old != games.get_game(db, old.id):
                raise _build_stale_error()
            authorize_cell_change(actor, old)
        elif new and _was_filled_since(db, new, form_id):
            raise _build_stale_error()


def _was_filled_since(db: Connection, cell: FormCell, form_id: PostId) -> bool:
    return any(
        game.is_counted and game.game_number == cell.game_number and game.submitted_at > form_id
        for game in games.list_night_games(db, cell.bowler_id, cell.night)
    )


def _write_changes(db: Connection, post: Post, actor: Actor, changes: Sequence[CellChange]) -> list[GameId]:
    """Return the IDs of the games inserted."""
    new_ids = []
    for position, change in enumerate(changes):
        old, new = change
        if old and new and change.is_renumbering:
            revise_game(db, post.id, old, old.cell_state._replace(game_number=new.game_number))
            continue
        new_id = None
        if new:
            entry = Entry(actor.person, new.score, new.night, is_dated=True)
            named_id = old.named_id if old and old.bowler_id == new.bowler_id else new.bowler_id  # for `!unlink`
            pending = PendingGame(entry, position, named_id, new.bowler_id, game_number=new.game_number)
            new_ids.append(new_id := game_writes.insert_game(db, post, pending))
            game_writes.set_duplicate_override(db, new_id, False)  # the form states that it is a game of its own
        if old:
            remove_game(db, actor, post.id, old, replacement_id=new_id)
    return new_ids


def _reject_placeholders(rows: Sequence[FormRow], previewed: Sequence[Entry]) -> None:
    placeholders = {entry.person.name for entry in previewed if is_placeholder(entry.person)}
    for row in rows:
        if row.name in placeholders:
            raise UserError(t"{row.name} needs a name.", "Type who bowled that game, or delete its line.")


def _save_screen_names(
    db: Connection,
    board_id: BoardId,
    previewed: Sequence[Entry],
    changes: Sequence[CellChange],
    owners: Mapping[str, BowlerId],
) -> None:
    """A photo's name means its previewed bowler if they still have a new game, or else the only one with its total."""
    cells = [change.new for change in changes if change.new]
    for entry in previewed:
        bowler_ids = {cell.bowler_id for cell in cells if cell.score.total == entry.score.total}
        previewed_id = owners.get(normalize_name(entry.person.name))
        if previewed_id in (bowler_ids or {cell.bowler_id for cell in cells}):
            bowler_ids = {previewed_id}
        if entry.screen_name and len(bowler_ids) == 1:
            bowlers.save_screen_name(db, board_id, entry.screen_name, bowler_ids.pop())


def _build_stale_error() -> UserError:
    advice = t"{Usage('fix')} opens the night as it is now."
    return UserError("Someone changed one of those games while the form was open, so nothing was changed.", advice)

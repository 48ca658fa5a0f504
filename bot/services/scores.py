"""Record a `!score`, and load the view for its reply."""

from collections.abc import Sequence
from sqlite3 import Connection

from bot.database.connection import savepoint
from bot.database.repositories import games, posts, questions
from bot.domain.contests import build_unrecorded_games
from bot.domain.entries import Entry
from bot.domain.identifiers import BoardId, PostId
from bot.domain.interpretations import Interpretation, ParseResult
from bot.domain.people import Actor
from bot.domain.post_view import PostChanges, PostView
from bot.domain.posts import Post
from bot.domain.questions import Question, require_open
from bot.domain.results import Preview
from bot.domain.snowflakes import Snowflake
from bot.errors import UserError
from bot.services.attribution import check_bowlers
from bot.services.photos import drop_recorded_since
from bot.services.placement import CorrectionMode, UncertainPostError
from bot.services.post_views import build_post_view, find_outdated_verdict, load_post_games
from bot.services.posts import require_post
from bot.services.questions import close_question, save_question
from bot.services.recaps import find_restatements, infer_night
from bot.services.recording import record_entries


def record_score(
    db: Connection, post: Post, actor: Actor, parsed: ParseResult, asked_at: Snowflake, must_correct: bool = False
) -> PostView | Preview | None:
    """Store a message or its edit, and record its entries if they are certain. Returns None for a repeated event."""
    stored_post = _save_post(db, post)
    if stored_post is None:
        return None
    if stored_post.is_sealed and parsed.doubts:
        raise UserError("I cannot tell what that edit means.", "Post the scores anew.")
    is_new = not (post.edited_at and games.list_post_result_keys(db, post.id)) and not stored_post.is_sealed
    if is_new:
        parsed = check_bowlers(db, stored_post, infer_night(db, stored_post, parsed))
    has_totals = not all(entry.score.sheet for entry in parsed.entries)
    mode = CorrectionMode.REQUIRE if must_correct else CorrectionMode.DETECT
    return _record_or_preview(db, stored_post, actor, parsed, mode, asked_at, checks_restatements=is_new and has_totals)


def record_without_games(db: Connection, post: Post) -> PostView | None:
    """Store a message or its edit that has no scores or an error. Its stored games are unchanged."""
    stored_post = _save_post(db, post)
    return build_post_view(db, stored_post) if stored_post else None


def record_interpretation(
    db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, asked_at: Snowflake, index: int
) -> PostView | Preview:
    question = close_question(db, board_id, actor, post_id, asked_at)
    post = load_asking_post(db, board_id, post_id)
    parsed = ParseResult([Interpretation(require_unrecorded(db, post, actor, question.interpretations[index]))])
    return _record_or_preview(db, post, actor, parsed, CorrectionMode.DETECT, actor.event_id)


def dismiss_question(
    db: Connection, board_id: BoardId, actor: Actor, question_id: PostId, asked_at: Snowflake
) -> PostView | None:
    """Return the post with the games that were previewed, or with those that it kept. None if it is no score."""
    question = close_question(db, board_id, actor, question_id, asked_at)
    post = posts.get_post(db, question_id)
    if post is None or not question.interpretations:
        return None
    view = build_post_view(db, post)
    return (
        view
        if any(game.id for game in view.games)
        else PostView(post, build_unrecorded_games(question.interpretations[0]))
    )


def resolve_conflict(
    db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, asked_at: Snowflake, is_correction: bool
) -> PostView:
    """Anyone who may change the earlier games may replace them. Recording as new is for whoever posted."""
    if is_correction:
        question = require_open(actor, questions.get_question(db, board_id, post_id), asked_at)
        questions.delete_question(db, post_id)
    else:
        question = close_question(db, board_id, actor, post_id, asked_at)
    mode = CorrectionMode.REPLACE if is_correction else CorrectionMode.ADD
    post = load_asking_post(db, board_id, post_id)
    entries = require_unrecorded(db, post, actor, question.interpretations[0])
    return _load_recorded(db, post, entries, record_entries(db, post, actor, entries, mode))


def require_unrecorded(db: Connection, post: Post, actor: Actor, entries: Sequence[Entry]) -> list[Entry]:
    """Return the previewed entries that nobody has recorded meanwhile. Raises UserError if there are none."""
    if not entries or games.list_post_result_keys(db, post.id):  # an edit must keep all of its games
        return list(entries)
    remaining = drop_recorded_since(db, post, actor.event_id, entries)
    if not remaining:
        raise UserError("Those games were recorded meanwhile, from another post.", "**Cancel** closes this one.")
    return remaining


def load_asking_post(db: Connection, board_id: BoardId, post_id: PostId) -> Post:
    """A seal only restricts edits: an erasure has already removed its subject from the post's question."""
    return require_post(db, board_id, post_id)._replace(is_sealed=False)


def _save_post(db: Connection, post: Post) -> Post | None:
    if posts.insert_post(db, post):
        return post
    if not posts.update_text(db, post):
        return None
    questions.delete_question(db, post.id)
    return posts.get_post(db, post.id)


def _record_or_preview(
    db: Connection,
    post: Post,
    actor: Actor,
    parsed: ParseResult,
    mode: CorrectionMode,
    asked_at: Snowflake,
    checks_restatements: bool = False,
) -> PostView | Preview:
    """An uncertain post is recorded too, and rolled back, so that its preview says what recording would do."""
    try:
        with savepoint(db):
            changes = record_entries(db, post, actor, parsed.entries, mode)
            if checks_restatements and (restatements := find_restatements(db, post)):
                parsed = parsed._replace(doubts=[*parsed.doubts, *restatements])
            if parsed.doubts:
                raise UncertainPostError(changes.placements)
    except UncertainPostError as error:
        options = [interpretation.entries for interpretation in parsed.interpretations]
        save_question(db, Question(post.id, post.board_id, post.poster_id or actor.user_id, asked_at, options))
        return Preview(
            post, asked_at, parsed, error.placements, [game for game in load_post_games(db, post) if game.id]
        )
    return _load_recorded(db, post, parsed.entries, changes)


def _load_recorded(db: Connection, post: Post, entries: Sequence[Entry], changes: PostChanges) -> PostView:
    view = build_post_view(db, post)
    view.changes = changes
    if outdated_id := find_outdated_verdict(db, view):
        changes.stale_post_ids = [*changes.stale_post_ids, outdated_id]
    # Notes on non-standard notation are not stored, so copy them from the entries.
    if annotated := {entry.score._replace(note=None): entry.score for entry in entries if entry.score.note}:
        view.games = [game._replace(score=annotated.get(game.score, game.score)) for game in view.games]
    return view

"""`!score`: parse, record, reply. A private function here returns None for an event already processed."""

import hashlib
import logging
from contextlib import suppress

import discord
from discord import app_commands

from bot.client.attachments import find_photos
from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.sending import respond
from bot.commands.mentions import add_mention_doubt
from bot.commands.photos import parse_photo_post
from bot.commands.post_replies import schedule_redraw, send_post_reply, update_post_reply
from bot.commands.replied_scores import parse_typed_post
from bot.domain.contests import build_unrecorded_games
from bot.domain.entries import Entry
from bot.domain.interpretations import Intent, IntentKind, ParseResult
from bot.domain.nights import get_night
from bot.domain.post_view import PostChanges, PostView
from bot.domain.posts import Post, PostKind
from bot.domain.results import Preview
from bot.errors import GameNotFoundError, StorageError, UserError
from bot.parsers.message.sheets import InvalidSheetError
from bot.presenters import notes, unrecorded
from bot.presenters.actions import ChooseInterpretation, DismissQuestion, ResolveConflict, ShowPost
from bot.presenters.failures import present_error
from bot.presenters.preview import present_dismissal, present_preview
from bot.presenters.reply import Reply
from bot.presenters.score import present_post
from bot.services import posts, scores
from bot.templates import Usage

log = logging.getLogger(__name__)


@register_command("score", is_replayed=True)
@app_commands.describe(
    sheet="A total, a lane such as Me 142 Dave 120, or frames such as X 9/ 72.", photo="A picture of the screen."
)
async def record_score(ctx: Context, *, sheet: str = "", photo: discord.Attachment | None = None) -> None:
    """Record a game, or a whole night."""
    # `photo` only declares the slash option: find_photos gets it from the message's attachments.
    async with ctx.bot.get_lock(ctx.post_id):
        await record_and_reply(ctx, sheet)


@register_action
async def choose_interpretation(ctx: Context, action: ChooseInterpretation) -> None:
    async with ctx.bot.get_lock(action.post_id):
        view = await ctx.database.write(
            scores.record_interpretation, ctx.board_id, ctx.actor, action.post_id, action.asked_at, action.index
        )
        await respond(ctx, _present_result(ctx, view))


@register_action
async def resolve_conflict(ctx: Context, action: ResolveConflict) -> None:
    async with ctx.bot.get_lock(action.post_id):
        view = await ctx.database.write(
            scores.resolve_conflict, ctx.board_id, ctx.actor, action.post_id, action.asked_at, action.is_correction
        )
        await respond(ctx, _present_result(ctx, view))


@register_action
async def dismiss_question(ctx: Context, action: DismissQuestion) -> Reply:
    view = await ctx.database.write(scores.dismiss_question, ctx.board_id, ctx.actor, action.post_id, action.asked_at)
    return present_dismissal(view)


@register_action
async def show_post_page(ctx: Context, action: ShowPost) -> None:
    await update_post_reply(ctx, action.post_id, PostChanges(), action.page)


def apply_message_text(ctx: Context, post: Post) -> Post:
    """Return `post` with the digest and edit time of the message's current text."""
    digest = hashlib.blake2b(ctx.message.content.encode(errors="replace"), digest_size=16).digest()
    return post._replace(digest=digest, edited_at=ctx.message.edited_at.timestamp() if ctx.message.edited_at else 0)


async def record_and_reply(ctx: Context, text: str | None, stored_post: Post | None = None) -> None:
    """Handle a new or edited post. `text` is None if an edit removed the command."""
    post = apply_message_text(ctx, stored_post or ctx.build_post(PostKind.SCORE))
    try:
        reply = await _parse_and_record(ctx, post, text)
    except (InvalidSheetError, UserError) as error:
        note = unrecorded.describe_nothing_recorded(can_edit=not post.is_slash)
        reply = await _record_empty_post(ctx, post, present_error(error, ctx.display_prefix), note)
    if reply is None:
        return
    if ctx.is_backfilled and not post.reply_id and post.night != get_night(discord.utils.utcnow(), ctx.bot.timezone):
        reply = reply.with_note(notes.describe_backfill(post.night))
    await send_post_reply(ctx, post, reply)


async def _parse_and_record(ctx: Context, post: Post, text: str | None) -> Reply | None:
    if text is None:
        raise UserError("That message is no longer a score.", t"To take a game off the board, use {Usage('undo')}.")
    if photos := await find_photos(ctx):
        parsed = await parse_photo_post(ctx, post, text, photos)
    else:
        parsed = add_mention_doubt(ctx, await parse_typed_post(ctx, text, post.night))
    post = _apply_intent(post, parsed.intent)
    if not parsed.entries:
        return await _answer_without_scores(ctx, post, text)
    try:
        parsed, asked_at = await _apply_replied_night(ctx, post, parsed), ctx.get_question_time(post)
        result = await ctx.database.write(
            scores.record_score, post, ctx.actor, parsed, asked_at, ctx.is_bare_correction
        )
    except StorageError as error:
        if ctx.is_backfilled:
            raise
        log.error("A game was not saved: %s", error)
        return unrecorded.present_unsaved(post, build_unrecorded_games(parsed.entries), error)
    return _present_result(ctx, result) if result else None


def _apply_intent(post: Post, intent: Intent) -> Post:
    return post._replace(
        is_correction=intent.kind is IntentKind.CORRECTION,
        may_correct=intent.kind is IntentKind.POSSIBLE_CORRECTION,
        wrong_total=intent.wrong_total,
        is_about_last_game=intent.is_about_last_game,
    )


async def _answer_without_scores(ctx: Context, post: Post, text: str) -> Reply | None:
    if not text.strip():
        return await _record_empty_post(ctx, post, unrecorded.present_examples(ctx.display_prefix))
    is_correction = post.is_correction or post.may_correct
    if is_correction and (night := await ctx.database.read(posts.find_night_to_correct, post, ctx.replied_to_id)):
        return await _record_empty_post(ctx, post, unrecorded.present_correction_prompt(night), night=night)
    examples = t"Try {Usage('score 142')}, {Usage('score Me 142 Dave 120')} or {Usage('score X 9/ 72')}."
    raise UserError("I see no game's score there.", examples)


async def _apply_replied_night(ctx: Context, post: Post, parsed: ParseResult) -> ParseResult:
    """An undated correction belongs to the night of the post that it replies to."""
    if not (ctx.replied_to_id and (post.is_correction or post.may_correct or ctx.is_bare_correction)):
        return parsed
    night = await ctx.database.read(posts.find_night_of_message, ctx.board_id, ctx.replied_to_id)
    if night in (None, post.night):
        return parsed

    def apply_night(entries: list[Entry]) -> list[Entry]:
        return [entry if entry.is_dated else entry._replace(night=night, is_dated=True) for entry in entries]

    options = [option._replace(entries=apply_night(option.entries)) for option in parsed.interpretations]
    return parsed._replace(interpretations=options)


async def _record_empty_post(
    ctx: Context, post: Post, reply: Reply, note: str = "", night: str | None = None
) -> Reply | None:
    """Store the post without entries, so that an edit can correct it. Its **Fix** opens `night`, or its own."""
    with suppress(StorageError):
        view = await ctx.database.write(scores.record_without_games, post)
        if view is None:
            return None
        if any(game.id for game in view.games):
            return unrecorded.present_rejected_edit(reply, view)
    return unrecorded.present_empty_post(reply.with_note(note), post, night)


def _present_result(ctx: Context, result: PostView | Preview) -> Reply:
    if isinstance(result, Preview):
        return present_preview(result)
    changes = result.changes
    schedule_redraw(
        ctx, {*changes.stale_post_ids, *(change.post_id for change in changes.in_other_posts)} - {result.post.id}
    )
    return present_post(result) if result.games else present_error(GameNotFoundError(), ctx.display_prefix)

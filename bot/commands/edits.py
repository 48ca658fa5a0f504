"""Edits to a `!score` message."""

from contextlib import suppress

import discord

from bot.client.context import Context
from bot.client.dispatch import run_handler
from bot.client.history import get_change_time
from bot.commands.score import apply_message_text, record_and_reply
from bot.domain.posts import EDIT_WINDOW, Post, PostKind
from bot.domain.snowflakes import get_elapsed
from bot.errors import StorageError
from bot.presenters.reply import Reply
from bot.presenters.unrecorded import present_ignored_edit
from bot.services import posts


async def handle_edit(ctx: Context) -> None:
    """A pin or a link preview on an edited message also arrives here."""
    message = ctx.message
    post = None
    async with ctx.bot.get_lock(ctx.author.id):  # the original message may still be in progress
        with suppress(StorageError):  # reported on saving, if this is a score
            post = await ctx.database.read(posts.get_post, ctx.post_id)
    if post is None:
        # A corrected `!scroe`, or a post that was never saved. A pin repeats an old edited_at, so use the clock.
        if is_score_command(ctx) and discord.utils.utcnow() - message.created_at <= EDIT_WINDOW:
            await run_handler(ctx, rescore_message)
    elif has_text_changed(ctx, post):
        await apply_edit(ctx, post)


async def apply_edit(ctx: Context, post: Post) -> None:
    """The edit window starts at the bot's reply, which an outage may have delayed."""
    is_late = post.reply_id and get_elapsed(post.reply_id, get_change_time(ctx.message)) > EDIT_WINDOW
    if is_late or post.is_settled:
        await run_handler(ctx, _report_ignored_edit, post)
    else:
        await run_handler(ctx, rescore_message)


def is_score_command(ctx: Context) -> bool:
    return ctx.command is not None and ctx.command.name == "score"


def has_text_changed(ctx: Context, post: Post) -> bool:
    is_editable = post.kind is PostKind.SCORE and post.poster_id is not None
    return is_editable and post.digest != apply_message_text(ctx, post).digest


async def rescore_message(ctx: Context) -> None:
    async with ctx.bot.get_lock(ctx.post_id):
        stored_post = await ctx.database.read(posts.get_post, ctx.post_id)
        await record_and_reply(ctx, ctx.get_argument_text() if is_score_command(ctx) else None, stored_post)


async def _report_ignored_edit(ctx: Context, post: Post) -> Reply | None:
    is_first_report = await ctx.database.write(posts.mark_late_edit_reported, ctx.post_id)
    return present_ignored_edit(post, ctx.display_prefix) if is_first_report else None

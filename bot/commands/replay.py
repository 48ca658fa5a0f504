"""Give commands that were sent while the bot was offline the effect that they would have had."""

import math
from collections.abc import Sequence
from contextlib import suppress

import discord

from bot.client.context import Context
from bot.client.dispatch import COMMANDS, run_handler
from bot.client.history import MissedMessage, get_change_time
from bot.client.retry import retry_request
from bot.commands.edits import apply_edit, has_text_changed, is_score_command, rescore_message
from bot.commands.post_replies import send_post_reply
from bot.domain.posts import EDIT_WINDOW, Post, PostKind
from bot.domain.snowflakes import Snowflake, get_elapsed
from bot.presenters.score import present_post
from bot.services import post_views, posts

type MemberCache = dict[int, discord.Member | discord.User]


async def replay_messages(messages: Sequence[MissedMessage], checkpoint: Snowflake) -> list[discord.Message]:
    """Replay one board's `messages` in order. Returns the answered posts that the database lacks."""
    members: MemberCache = {}
    missing = []
    for message in await _sort_by_event_time(messages):
        ctx = message.ctx
        if ctx.bot.is_stopping:
            break
        post = await ctx.database.read(posts.get_post, ctx.post_id)
        is_new = ctx.message.id > checkpoint
        if post:
            await _replay_stored(message, post, checkpoint, members)
        elif _is_answered(message):
            # After a restore, replaying it could bring back a game that was since undone or erased.
            missing += [ctx.message] if is_new and _was_stored(message) else []
        elif is_new and ctx.command and COMMANDS[ctx.command.name].is_replayed:
            await _prepare_context(ctx, members)
            await ctx.bot.invoke(ctx)
        elif is_score_command(ctx) and _is_timely_edit(ctx.message, checkpoint):  # such as a corrected `!scroe`
            await _prepare_context(ctx, members)
            await run_handler(ctx, rescore_message)
        if ctx.storage_error:
            raise ctx.storage_error
    return missing


async def _sort_by_event_time(messages: Sequence[MissedMessage]) -> list[MissedMessage]:
    """For a stored post, the missed event is its edit."""
    times = {}
    for ctx, _ in messages:
        post = await ctx.database.read(posts.get_post, ctx.post_id)
        times[ctx.message.id] = get_change_time(ctx.message) if post else ctx.message.id
    return sorted(messages, key=lambda message: times[message.ctx.message.id])


async def _replay_stored(message: MissedMessage, post: Post, checkpoint: Snowflake, members: MemberCache) -> None:
    ctx, reply = message
    if post.poster_id is None or post.kind is PostKind.UNDO:
        return
    if reply and not post.reply_id:  # the process stopped between sending the reply and saving its ID
        await ctx.database.write(posts.save_reply_id, post.id, reply.id)
        post = post._replace(reply_id=reply.id)
    is_recent = get_change_time(ctx.message) > checkpoint
    if has_text_changed(ctx, post):
        await _prepare_context(ctx, members)
        await apply_edit(ctx, post)
    elif post.kind is PostKind.IMPORT:
        if is_recent and not reply and await ctx.database.write(posts.delete_post_if_empty, post.id):
            await _prepare_context(ctx, members)
            await ctx.bot.invoke(ctx)
    elif is_score_command(ctx) and (not post.reply_id or (reply and is_recent and not _is_answered(message))):
        await _prepare_context(ctx, members)
        await run_handler(ctx, _resend_reply)


async def _resend_reply(ctx: Context) -> None:
    """The post or its edit was stored, but the reply was never delivered."""
    post = await ctx.database.read(posts.require_post, ctx.board_id, ctx.post_id)
    if not post.reply_id and await ctx.database.write(posts.delete_post_if_empty, post.id):
        await rescore_message(ctx)  # an error or a question, which is not stored as a reply
    elif await ctx.database.read(post_views.load_post_games, post):
        async with ctx.bot.get_lock(post.id):
            view = await ctx.database.read(post_views.load_post_view, ctx.board_id, post.id)
            await send_post_reply(ctx, view.post, present_post(view))


def _is_answered(message: MissedMessage) -> bool:
    return message.reply is not None and get_change_time(message.reply) >= get_change_time(message.ctx.message)


def _was_stored(message: MissedMessage) -> bool:
    """Every answered score or import is stored. An undo is only if it succeeded, and then its reply has a button."""
    name = message.ctx.command.name if message.ctx.command else None
    return name in ("score", "import") or (name == "undo" and bool(message.reply and message.reply.components))


def _is_timely_edit(message: discord.Message, checkpoint: Snowflake) -> bool:
    edited_at = get_change_time(message)
    return edited_at > checkpoint and get_elapsed(message.id, edited_at) <= EDIT_WINDOW


async def _prepare_context(ctx: Context, members: MemberCache) -> None:
    """History omits nicknames and roles, so fetch the author, and clear the mentions so that they are fetched too."""
    message, guild = ctx.message, ctx.message.guild
    if guild and message.author.id not in members:
        members[message.author.id] = message.author
        with suppress(discord.HTTPException):  # they have left the server
            members[message.author.id] = await retry_request(lambda: guild.fetch_member(message.author.id), math.inf)
    message.author, message.mentions = members.get(message.author.id, message.author), []
    ctx.is_backfilled = True

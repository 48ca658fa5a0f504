"""Send the bot's reply to a post, and keep it up to date."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from bot.client.context import Context
from bot.client.sending import respond, send_reply
from bot.domain.identifiers import PostId
from bot.domain.post_view import PostChanges
from bot.domain.posts import Post, PostKind
from bot.errors import StorageError, UserError
from bot.presenters.reply import Reply
from bot.presenters.score import present_post
from bot.services.post_views import load_post_view
from bot.services.posts import require_post, save_reply_id

_MAX_REDRAWN_POSTS = 5  # a link can change years of posts


async def send_post_reply(ctx: Context, post: Post, reply: Reply) -> None:
    """Send or edit the reply to a stored post, and save its ID."""
    reply_id = await send_reply(ctx, reply, edit_message_id=post.reply_id)
    if reply_id and reply_id != post.reply_id:
        with suppress(StorageError):  # backfill recovers the ID from the channel's history
            await ctx.database.write_deferred(save_reply_id, post.id, reply_id)


async def update_post_reply(ctx: Context, post_id: PostId, changes: PostChanges, page_index: int = 0) -> None:
    """Respond to a component interaction by redrawing the post."""
    async with ctx.bot.get_lock(post_id):  # so that the last edit sent shows the latest state
        view = await ctx.database.read(load_post_view, ctx.board_id, post_id)
        view.changes = changes
        await respond(ctx, present_post(view, page_index))


def schedule_redraw(ctx: Context, post_ids: Iterable[PostId]) -> None:
    """Redraw the replies to other posts in the background, since the caller may hold a post's lock."""
    for post_id in sorted(set(post_ids))[-_MAX_REDRAWN_POSTS:]:
        ctx.bot.track_command_task(asyncio.create_task(_redraw_post(ctx, post_id)))


async def _redraw_post(ctx: Context, post_id: PostId) -> None:
    async with ctx.bot.get_lock(post_id):
        with suppress(UserError, StorageError):
            post = await ctx.database.read(require_post, ctx.board_id, post_id)
            if post.kind is PostKind.SCORE and post.reply_id and post.channel_id == ctx.channel.id:
                view = await ctx.database.read(load_post_view, ctx.board_id, post_id)
                await send_reply(ctx, present_post(view), edit_message_id=post.reply_id, edit_only=True)

"""The buttons under a post that count or exclude one game."""

from bot.client.context import Context
from bot.client.dispatch import register_action
from bot.commands.post_replies import schedule_redraw, update_post_reply
from bot.domain.post_view import PostChanges
from bot.presenters.actions import SetGameCounted
from bot.services import counting


@register_action
async def set_game_counted(ctx: Context, action: SetGameCounted) -> None:
    state_changes = await ctx.database.write(
        counting.set_game_counted, ctx.board_id, ctx.actor, action.post_id, action.game_id, action.request
    )
    in_other_posts = [change for change in state_changes if change.post_id != action.post_id]
    await update_post_reply(ctx, action.post_id, PostChanges(in_other_posts=in_other_posts))
    schedule_redraw(ctx, (change.post_id for change in in_other_posts))

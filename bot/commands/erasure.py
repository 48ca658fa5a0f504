"""`!forgetme`."""

from datetime import timedelta

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.domain.people import SELF_REFERENCES, normalize_name
from bot.domain.snowflakes import get_elapsed
from bot.errors import UserError
from bot.presenters import erasure as presenter
from bot.presenters.actions import CheckErasure, ConfirmErasure
from bot.presenters.reply import Reply
from bot.services import erasure
from bot.templates import Usage

_CONFIRMATION_LIFETIME = timedelta(hours=12)
_REBUILD_TIMEOUT_SECONDS = 60


@register_command("forgetme", is_replayed=True)
async def request_erasure(ctx: Context) -> Reply:
    """Erase your games and name in every channel."""
    argument = ctx.get_argument_text().strip(" .!")
    own_names = ("", "please", *SELF_REFERENCES, normalize_name(ctx.actor.name), ctx.author.mention)
    if normalize_name(argument) not in own_names:
        cause = t"{Usage('forgetme')} takes no name: it erases only whoever sends it."
        advice = (
            t"A guest is erased with the member whom they are linked to: after {Usage('link <guest> @member')}, "
            t"that member sends it. To only take games off the board, use {Usage('history <name>')}."
        )
        raise UserError(cause, advice)
    scope = await ctx.database.read(erasure.load_erasure_scope, ctx.board_id, ctx.actor)
    return presenter.present_confirmation(ctx.actor.user_id, scope, ctx.display_prefix)


@register_action
async def confirm_erasure(ctx: Context, action: ConfirmErasure) -> Reply:
    if action.user_id != ctx.actor.user_id:
        raise UserError("That question was for someone else.", t"{Usage('forgetme')} erases your own data.")
    if not action.is_confirmed:
        return presenter.CANCELLED
    if get_elapsed(ctx.message.id, ctx.actor.event_id) > _CONFIRMATION_LIFETIME:
        raise UserError("That question is closed, and nothing was erased.", t"{Usage('forgetme')} asks it again.")
    scope = await ctx.database.read(erasure.load_erasure_scope, ctx.board_id, ctx.actor)
    if scope.guest_count > action.guest_count:  # another guest has been linked since, so ask again
        return presenter.present_changed_scope(ctx.actor.user_id, scope, ctx.display_prefix)
    await ctx.bot.wait_for_backfill([None, *ctx.bot.guilds])  # a backfilled post would store the user again
    await erasure.erase_everywhere(ctx.database, ctx.actor.user_id, ctx.actor.name, ctx.guild.id if ctx.guild else None)
    return await check_erasure(ctx, CheckErasure())


@register_action
async def check_erasure(ctx: Context, action: CheckErasure) -> Reply:
    is_rebuilt = await erasure.rebuild_if_needed(ctx.database, _REBUILD_TIMEOUT_SECONDS)
    return presenter.ERASED if is_rebuilt else presenter.REBUILD_PENDING

"""`!undo` and its buttons."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.sending import respond, send_reply
from bot.commands.bowler_arguments import complete_bowler, parse_bowler
from bot.commands.post_replies import schedule_redraw
from bot.domain.people import MAX_NAME_LENGTH, Person
from bot.domain.posts import PostKind
from bot.domain.results import UndoOffer, UndoResult
from bot.presenters.actions import ReverseUndo, SetImportCounted, UndoPost
from bot.presenters.undo import present_undo, present_undo_offer
from bot.services import undo


@register_command("undo", is_replayed=True)
@app_commands.describe(bowler="Whose latest to take off. Leave it out for your own latest post.")
@app_commands.autocomplete(bowler=complete_bowler)
async def undo_latest(ctx: Context, *, bowler: str = "") -> None:
    """Take your latest post here off the board."""
    person = await _parse_target(ctx, bowler)
    if not ctx.is_backfilled:  # the latest post may still be waiting for backfill
        await ctx.bot.wait_for_backfill([ctx.guild])
    command = ctx.build_post(PostKind.UNDO)
    result = await ctx.database.write(undo.undo_latest, command, ctx.actor, ctx.replied_to_id, person)
    if isinstance(result, UndoOffer):
        await respond(ctx, present_undo_offer(result))
        schedule_redraw(ctx, [result.post.id])
    elif result:
        await _report_result(ctx, result)


@register_action
async def undo_post(ctx: Context, action: UndoPost) -> None:
    result = await ctx.database.write(undo.undo_post, ctx.board_id, ctx.actor, action.post_id, action.offered_at)
    await _report_result(ctx, result)


@register_action
async def reverse_undo(ctx: Context, action: ReverseUndo) -> None:
    result = await ctx.database.write(
        undo.reverse_undo, ctx.board_id, ctx.actor, action.post_id, action.decided_at, action.is_counted
    )
    await _report_result(ctx, result)


@register_action
async def set_import_counted(ctx: Context, action: SetImportCounted) -> None:
    result = await ctx.database.write(
        undo.set_import_counted, ctx.board_id, ctx.actor, action.post_id, action.is_counted
    )
    await _report_result(ctx, result)


async def _parse_target(ctx: Context, text: str) -> Person | None:
    """In a reply, text that is too long for a name is chatter."""
    if not text.strip() or (ctx.replied_to_id and len(text) > MAX_NAME_LENGTH and not ctx.message.raw_mentions):
        return None
    return await parse_bowler(ctx, text)


async def _report_result(ctx: Context, result: UndoResult) -> None:
    reply = present_undo(result, ctx.night)
    if result.post.kind is PostKind.SCORE and result.post.reply_id == ctx.message.id:
        await send_reply(ctx, reply)  # the button's own message is redrawn below
    else:
        await respond(ctx, reply)
    changed_post_ids = [change.post_id for change in result.state_changes]
    schedule_redraw(ctx, [result.post.id, *result.revised_post_ids, *changed_post_ids])

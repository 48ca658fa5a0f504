"""`!history`, and its menu that counts or excludes one game."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.sending import respond
from bot.commands.bowler_arguments import complete_bowler, parse_bowler
from bot.commands.period_arguments import PERIOD_DESCRIPTION, complete_period, extract_period
from bot.commands.post_replies import schedule_redraw
from bot.presenters.actions import SetPeriodGameCounted, ShowPeriodHistory
from bot.presenters.history import PAGE_SIZE, present_history
from bot.presenters.reply import Reply
from bot.services import careers, counting
from bot.services.periods import require_period


@register_command("history")
@app_commands.describe(bowler="A mention or a name. Leave it out for your own.", period=PERIOD_DESCRIPTION)
@app_commands.autocomplete(bowler=complete_bowler, period=complete_period)
async def show_history(ctx: Context, *, bowler: str = "", period: str = "") -> Reply:
    """A bowler's games, newest first, to count or uncount."""
    name, selected_period = await extract_period(ctx, bowler, period)
    owner = await ctx.database.read(careers.require_bowler_with_games, ctx.board_id, await parse_bowler(ctx, name))
    history = await ctx.database.read(careers.load_history, ctx.board_id, owner.id, 0, PAGE_SIZE, selected_period)
    return present_history(history)


@register_action
async def show_history_page(ctx: Context, action: ShowPeriodHistory) -> Reply:
    period = await ctx.database.read(require_period, ctx.board_id, action.period, ctx.night)
    return present_history(
        await ctx.database.read(careers.load_history, ctx.board_id, action.bowler_id, action.page, PAGE_SIZE, period)
    )


@register_action
async def set_history_game_counted(ctx: Context, action: SetPeriodGameCounted) -> None:
    await ctx.database.read(require_period, ctx.board_id, action.period, ctx.night)  # fail before the change
    state_changes = await ctx.database.write(
        counting.set_game_counted, ctx.board_id, ctx.actor, action.post_id, action.game_id, action.request
    )
    await respond(ctx, await show_history_page(ctx, action))
    schedule_redraw(ctx, [action.post_id, *(change.post_id for change in state_changes)])

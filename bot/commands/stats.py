"""`!stats` and `!versus`."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_command
from bot.commands.bowler_arguments import complete_bowler, parse_bowler, parse_bowler_pair
from bot.commands.period_arguments import PERIOD_DESCRIPTION, complete_period, extract_period
from bot.presenters.reply import Reply
from bot.presenters.stats import present_stats, present_versus
from bot.services.careers import load_comparison, load_stats


@register_command("stats", "average", "avg")
@app_commands.describe(bowler="A mention or a name. Leave it out for your own.", period=PERIOD_DESCRIPTION)
@app_commands.autocomplete(bowler=complete_bowler, period=complete_period)
async def show_stats(ctx: Context, *, bowler: str = "", period: str = "") -> Reply:
    """A bowler's average, form, rates and chart."""
    name, selected_period = await extract_period(ctx, bowler, period)
    person = await parse_bowler(ctx, name)
    return present_stats(await ctx.database.read(load_stats, ctx.board_id, person, selected_period))


@register_command("versus", "vs", required=["bowler"])
@app_commands.describe(
    bowler="A mention or a name.", other="Another bowler. Leave it out to compare with you.", period=PERIOD_DESCRIPTION
)
@app_commands.autocomplete(bowler=complete_bowler, other=complete_bowler, period=complete_period)
async def compare_bowlers(ctx: Context, *, bowler: str = "", other: str = "", period: str = "") -> Reply:
    """Who is better? Two bowlers side by side."""
    names, selected_period = await extract_period(ctx, bowler, period, max_bowler_count=2)
    first, second = await parse_bowler_pair(ctx, names, other)
    people = (first, second) if second else (ctx.actor.person, first)
    return present_versus(await ctx.database.read(load_comparison, ctx.board_id, people, selected_period))

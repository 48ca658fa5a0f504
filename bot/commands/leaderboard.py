"""`!leaderboard`, its shortcuts, and `!standings`."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.commands.bowler_arguments import are_known_bowlers
from bot.commands.period_arguments import complete_period
from bot.commands.stats import show_stats
from bot.domain.periods import ALL_TIME
from bot.domain.rankings import Ranking
from bot.domain.results import Leaderboard
from bot.presenters.actions import ShowLeaderboard, ShowStandings
from bot.presenters.help import present_topic
from bot.presenters.leaderboard import present_leaderboard
from bot.presenters.periods import describe_ended_season
from bot.presenters.reply import Reply
from bot.presenters.standings import present_standings
from bot.services.leaderboards import load_ranking
from bot.services.periods import load_calendar

_PERIOD_DESCRIPTION = "Such as last month, March or 2025. Leave it out for this season, or all time."


@register_command("leaderboard", "lb", "top", "scores", "highscores", "highscore", "leaderboards")
@app_commands.describe(ranking="High games, unless you choose another.", period=_PERIOD_DESCRIPTION)
@app_commands.choices(ranking=[app_commands.Choice(name=ranking.value, value=ranking.value) for ranking in Ranking])
@app_commands.autocomplete(period=complete_period)
async def show_leaderboard(ctx: Context, *, ranking: str = "", period: str = "") -> Reply:
    """This channel's best bowlers."""
    return await _build_reply(ctx, Ranking.HIGH, period, query=ranking)


@register_command("averages")
@app_commands.describe(period=_PERIOD_DESCRIPTION)
@app_commands.autocomplete(period=complete_period)
async def show_averages(ctx: Context, *, period: str = "") -> Reply:
    """Everyone's average."""
    return await _show_ranking_or_stats(ctx, Ranking.AVERAGE, period)


@register_command("handicap", "handicaps")
@app_commands.describe(period=_PERIOD_DESCRIPTION)
@app_commands.autocomplete(period=complete_period)
async def show_handicaps(ctx: Context, *, period: str = "") -> Reply:
    """Everyone's handicap, and the nights won with it."""
    return await _show_ranking_or_stats(ctx, Ranking.HANDICAP, period)


@register_command("improved")
@app_commands.describe(period=_PERIOD_DESCRIPTION)
@app_commands.autocomplete(period=complete_period)
async def show_improvements(ctx: Context, *, period: str = "") -> Reply:
    """Whose average has risen most."""
    return await _show_ranking_or_stats(ctx, Ranking.IMPROVED, period)


@register_command("periods", "period")
async def list_periods(ctx: Context) -> Reply:
    """The periods that rankings and stats can cover."""
    return present_topic("periods", ctx.display_prefix)


@register_command("standings", "standing")
@app_commands.describe(period=_PERIOD_DESCRIPTION)
@app_commands.autocomplete(period=complete_period)
async def show_standings(ctx: Context, *, period: str = "") -> Reply:
    """Everyone's figures in one picture."""
    return await _build_reply(ctx, None, period)


@register_action
async def show_leaderboard_page(ctx: Context, action: ShowLeaderboard) -> Reply:
    return await _build_reply(ctx, Ranking.HIGH, action.period, action.page, query=action.ranking)


@register_action
async def show_standings_page(ctx: Context, action: ShowStandings) -> Reply:
    return await _build_reply(ctx, None, action.period, action.page)


async def _show_ranking_or_stats(ctx: Context, ranking: Ranking, text: str) -> Reply:
    if text and await are_known_bowlers(ctx, text, max_count=1):  # as in `!handicap Dave`
        return await show_stats(ctx, bowler=text)
    return await _build_reply(ctx, ranking, text)


async def _build_reply(
    ctx: Context, default_ranking: Ranking | None, period_text: str, page_index: int = 0, query: str = ""
) -> Reply:
    result = await ctx.database.read(load_ranking, ctx.board_id, query, period_text, ctx.night, default_ranking)
    if isinstance(result, Leaderboard):
        reply = present_leaderboard(result, page_index, ctx.actor.user_id, ctx.display_prefix)
    else:
        reply = present_standings(result, page_index, ctx.actor.user_id, ctx.display_prefix)
    if result.period == ALL_TIME and not period_text and query.casefold() in ("", *Ranking):
        calendar = await ctx.database.read(load_calendar, ctx.board_id, ctx.night)
        if season := calendar.latest_season:
            return reply.with_note(describe_ended_season(season, ctx.display_prefix))
    return reply

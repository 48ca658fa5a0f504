"""`!season`."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.sending import send_reply
from bot.commands.season_arguments import END_WORDS, UNDO_WORDS, parse_end, parse_rename, parse_start
from bot.domain.permissions import authorize_season_change
from bot.errors import UserError
from bot.presenters import seasons as presenters
from bot.presenters.actions import CancelSeason, ConfirmCancelSeason, ReopenSeason, ShowSeasons
from bot.presenters.reply import Reply
from bot.services import seasons
from bot.services.leaderboards import load_champions
from bot.services.periods import find_period, load_calendar
from bot.templates import Usage

_CHAMPIONS_ALIASES = ("champions", "champion", "champs")


@register_command("season", "seasons", *_CHAMPIONS_ALIASES, is_replayed=True)
@app_commands.describe(
    new="A name, to start a season, and perhaps a date: Spring from 21 Jan.",
    end="Its last night: tonight, or a date.",
    rename="A new name for this season.",
    undo="Remove the newest season, or reopen one.",
)
async def manage_seasons(
    ctx: Context, *, new: str = "", end: str = "", rename: str = "", undo: bool = False
) -> Reply | None:
    """List the seasons and their champions, or start, end or rename one."""
    text = new
    if ctx.interaction:
        options = {"new": new, "end": end, "rename": rename, "undo": "season" if undo else ""}
        text = next((f"{name} {value}" for name, value in options.items() if value), "")
    text = " ".join(text.split())
    if (ctx.invoked_with or "").casefold() in _CHAMPIONS_ALIASES:
        return None if ctx.is_backfilled else await _show_champions(ctx, text)
    first_word, _, arguments = text.partition(" ")
    subcommand = first_word.casefold()
    if subcommand in ("new", "start"):
        return await _start_season(ctx, arguments)
    if subcommand in END_WORDS:
        return await _end_season(ctx, arguments)
    if subcommand == "rename":
        return await _rename_season(ctx, arguments)
    if ctx.is_backfilled:  # a stale query
        return None
    if subcommand in UNDO_WORDS:
        return presenters.present_undo_options(
            await ctx.database.read(seasons.load_undo_options, ctx.board_id, ctx.actor)
        )
    if subcommand in ("", "list"):
        return await show_seasons(ctx, ShowSeasons(page=0))
    return await _show_champions(ctx, text)


@register_action
async def show_seasons(ctx: Context, action: ShowSeasons) -> Reply:
    champions, page = await ctx.database.read(
        seasons.load_season_page, ctx.board_id, ctx.night, action.page, presenters.PAGE_SIZE
    )
    return presenters.present_seasons(champions, page, ctx.night, ctx.display_prefix)


@register_action
async def cancel_season(ctx: Context, action: CancelSeason) -> Reply | None:
    result = await ctx.database.write(seasons.cancel_season, ctx.board_id, ctx.actor, action.season_id, False)
    if result.is_done:
        return presenters.present_cancellation(result)
    await send_reply(ctx, presenters.present_cancellation(result))  # a new message, which keeps the champions card
    return None


@register_action
async def confirm_cancel_season(ctx: Context, action: ConfirmCancelSeason) -> Reply:
    if not action.is_confirmed:
        authorize_season_change(ctx.actor)
        return presenters.SEASON_KEPT
    result = await ctx.database.write(seasons.cancel_season, ctx.board_id, ctx.actor, action.season_id, True)
    return presenters.present_cancellation(result)


@register_action
async def reopen_season(ctx: Context, action: ReopenSeason) -> Reply:
    season = await ctx.database.write(
        seasons.reopen_season, ctx.board_id, ctx.actor, action.season_id, action.last_night
    )
    return presenters.present_reopened(season)


async def _start_season(ctx: Context, text: str) -> Reply | None:
    name, first_night = parse_start(text, ctx.night)
    start = await ctx.database.write(seasons.start_season, ctx.board_id, ctx.actor, name, first_night, ctx.night)
    if start is None:
        return None
    champions = (
        await ctx.database.read(load_champions, ctx.board_id, start.previous) if start.is_previous_closed else None
    )
    return presenters.present_started(start, champions, ctx.night, ctx.display_prefix)


async def _end_season(ctx: Context, text: str) -> Reply:
    last_night = parse_end(text, ctx.night)
    season = await ctx.database.write(seasons.end_season, ctx.board_id, ctx.actor, last_night, ctx.night)
    champions = await ctx.database.read(load_champions, ctx.board_id, season)
    return presenters.present_ended(champions, ctx.night, ctx.display_prefix)


async def _rename_season(ctx: Context, text: str) -> Reply:
    season, name = parse_rename(text, await ctx.database.read(load_calendar, ctx.board_id, ctx.night))
    await ctx.database.write(seasons.rename_season, ctx.board_id, ctx.actor, season, name)
    return presenters.present_renamed(season.title, name, ctx.display_prefix)


async def _show_champions(ctx: Context, text: str) -> Reply:
    """Empty `text` is the last season that ended, or else the current one."""
    calendar = await ctx.database.read(load_calendar, ctx.board_id, ctx.night)
    if text:
        period = find_period("last season" if text.casefold() == "last" else text, calendar)
    elif not (period := calendar.last_season or calendar.latest_season):
        return await show_seasons(ctx, ShowSeasons(page=0))
    if period is None or period.season_id is None:
        advice = t"{Usage('season')} lists them, and {Usage('help season')} says how to start, end or rename one."
        raise UserError(t"There is no season called {text}.", advice)
    return presenters.present_champions(await ctx.database.read(load_champions, ctx.board_id, period), ctx.night)

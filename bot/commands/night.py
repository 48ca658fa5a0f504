"""`!night`."""

import asyncio

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.errors import UserError
from bot.parsers.message.dates import parse_nights
from bot.presenters.actions import ShowNight
from bot.presenters.formatting import format_date
from bot.presenters.night import present_night
from bot.presenters.reply import Choice, Reply
from bot.services.nights import load_night
from bot.templates import Usage


@register_command("night", "winner", "whowon")
@app_commands.describe(date="Such as yesterday, Friday or Mar 13. Leave it out for the latest night.")
async def show_night(ctx: Context, *, date: str = "") -> Reply:
    """Who won the night, from everyone's posts."""
    if not date.strip():
        return await _build_night_reply(ctx, None)
    nights = parse_night_argument(ctx, date, "night")
    if len(nights) > 1:
        return Reply(["**Which night?**"], [Choice(format_date(night), ShowNight(night)) for night in nights])
    return await _build_night_reply(ctx, nights[0])


@register_action
async def show_selected_night(ctx: Context, action: ShowNight) -> Reply:
    return await _build_night_reply(ctx, action.night)


def parse_night_argument(ctx: Context, date: str, command_name: str) -> list[str]:
    """Return each night that `date` can mean. Raises UserError if there is none."""
    nights = parse_nights(date, ctx.night)
    if not nights:
        advice = t"Try {Usage(f'{command_name} friday')} or {Usage(f'{command_name} Mar 13')}."
        raise UserError(t"{date} is not a night that I can find.", advice)
    return nights


async def _build_night_reply(ctx: Context, night: str | None) -> Reply:
    view = await ctx.database.read(load_night, ctx.board_id, night)
    return await asyncio.to_thread(present_night, view)  # an imported night can have thousands of games

"""`!need`."""

import asyncio

import discord
from discord import app_commands

from bot.client.attachments import find_photos
from bot.client.context import Context
from bot.client.dispatch import register_command
from bot.commands.need_arguments import parse_need_arguments
from bot.commands.photos import read_live_games
from bot.presenters.need import present_need
from bot.presenters.reply import Reply
from bot.services.positions import load_position


@register_command("need", required=["target"])
@app_commands.describe(
    target="A score, a series, an average, a rival to beat, or the word win. Frames may follow it.",
    sheet="The frames or games so far, or several bowlers' frames. Leave it out for your live game.",
    photo="A picture of the screen.",
)
async def show_needed(
    ctx: Context, *, target: str = "", sheet: str = "", photo: discord.Attachment | None = None
) -> Reply:
    """The easiest way to a score, a series or an average, or each bowler's chance of winning."""
    request, entries = await parse_need_arguments(ctx, f"{target} {sheet}")
    if not entries and (attachments := await find_photos(ctx)):
        entries = await read_live_games(ctx, attachments)
    position = await ctx.database.read(
        load_position, ctx.board_id, ctx.actor, ctx.night, ctx.replied_to_id, request, entries
    )
    return await asyncio.to_thread(present_need, request, position)

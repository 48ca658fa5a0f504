"""`!export`."""

import asyncio

from bot.client.context import Context
from bot.client.dispatch import register_command
from bot.presenters.export import present_export
from bot.presenters.reply import Reply
from bot.services.export import load_export


@register_command("export")
async def export_games(ctx: Context) -> Reply:
    """This channel's games as a CSV file."""
    games = await ctx.database.read(load_export, ctx.board_id)
    return await asyncio.to_thread(present_export, games, ctx.night)

"""`!teams`."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_command
from bot.commands.team_arguments import parse_teams_request
from bot.presenters.reply import Reply
from bot.presenters.teams import present_teams
from bot.services.teams import load_teams


@register_command("teams", "team")
@app_commands.describe(bowlers="Names, Ann Bo vs Cy Dave, or without Dave. Leave it out for tonight's bowlers.")
async def show_teams(ctx: Context, *, bowlers: str = "") -> Reply:
    """Split bowlers into the two sides closest by average."""
    request = await parse_teams_request(ctx, bowlers)
    return present_teams(await ctx.database.read(load_teams, ctx.board_id, request))

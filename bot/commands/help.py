"""`!help`, and the replies to input that is not a valid command."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.errors import OutdatedButtonError, UserError
from bot.presenters.actions import ShowHelp
from bot.presenters.help import TOPICS, present_more_commands, present_overview, present_topic
from bot.presenters.reply import Reply
from bot.templates import Usage


@register_command("help")
@app_commands.describe(topic="A command to read more about.")
@app_commands.choices(topic=[app_commands.Choice(name=name, value=name) for name in TOPICS])
async def show_help(ctx: Context, *, topic: str = "") -> Reply:
    """What to type, or more on one command."""
    name = topic.casefold().removeprefix(ctx.bot.prefix).strip("/ ")
    if command := ctx.bot.all_commands.get("score" if name.startswith(("photo", "picture")) else name):
        return present_topic(command.name, ctx.display_prefix)
    return await show_help_page(ctx, ShowHelp(is_second_page=name in ("more", "2", "all")))


@register_action
async def show_help_page(ctx: Context, action: ShowHelp) -> Reply:
    present_page = present_more_commands if action.is_second_page else present_overview
    return present_page(ctx.display_prefix)


async def reject_bad_argument(ctx: Context) -> Reply:
    raise UserError("I could not read that.", t"{Usage(f'help {ctx.command}')} shows how to type it.")


async def reject_unknown_action(ctx: Context) -> Reply:
    raise OutdatedButtonError

"""Route gateway events to handlers."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from datetime import tzinfo
from typing import Any

import discord
from discord import app_commands
from discord.ext import commands
from discord.ext.commands.view import StringView

from bot.client import components
from bot.client.backfill import Backfill
from bot.client.base_bot import BaseBot
from bot.client.checkpoint import MessageCheckpoint
from bot.client.context import Context, is_user_message
from bot.client.dispatch import ACTION_HANDLERS, COMMANDS, install_command, run_handler
from bot.client.history import get_change_time
from bot.client.retry import NETWORK_ERRORS
from bot.commands.edits import handle_edit
from bot.commands.help import reject_bad_argument, reject_unknown_action
from bot.commands.mentions import answer_query, classify_mention
from bot.commands.replay import replay_messages
from bot.database.connection import Database
from bot.domain.snowflakes import Snowflake
from bot.parsers.message import is_correcting_reply

log = logging.getLogger(__name__)

# As in !score142
_UNSPACED_COMMAND_PATTERN = re.compile(r"(?P<name>score|need|explain)(?:[:,]|(?=[\d=<]|X[-\dX/]*$))", re.IGNORECASE)


class PinfallBot(BaseBot):
    def __init__(
        self, database: Database, prefix: str = "!", timezone: tzinfo | None = None, *, reads_messages: bool = True
    ) -> None:
        super().__init__(database, prefix, timezone, reads_messages)
        self.checkpoint = MessageCheckpoint(database)
        self._backfill = Backfill(self, self.checkpoint, replay_messages)
        self._has_synced = False
        for name, spec in COMMANDS.items():
            install_command(self, name, spec)

    async def get_context(self, origin: discord.Message | discord.Interaction, /, *, cls: Any = Context) -> Any:
        ctx = await super().get_context(origin, cls=cls)
        if ctx.command is None and (match := _UNSPACED_COMMAND_PATTERN.match(ctx.invoked_with or "")):
            ctx.view.index -= len(ctx.invoked_with) - match.end()
            ctx.command = self.get_command(match["name"])
        elif ctx.prefix is None and ctx.is_reply_to_bot and is_correcting_reply(ctx.message.content):
            ctx.command, ctx.is_bare_correction = self.get_command("score"), True
        classify_mention(ctx)
        return ctx

    async def on_connect(self) -> None:
        self.track_background_task(asyncio.current_task())
        await self._backfill.run()

    async def on_ready(self) -> None:
        self.track_background_task(asyncio.current_task())
        log.info("Ready as %s", self.user)
        if not self._has_synced:
            try:
                await self.tree.sync()
                self._has_synced = True
            except (*NETWORK_ERRORS, app_commands.AppCommandError) as error:
                log.warning("Slash commands could not be updated, and stay as they were: %s", error)

    async def on_message(self, message: discord.Message, /) -> None:
        if is_user_message(message):
            await self._process_event(message.id, message, self._route_message)

    async def on_raw_message_edit(self, event: discord.RawMessageUpdateEvent) -> None:
        if is_user_message(event.message) and event.message.edited_at:
            await self._process_event(get_change_time(event.message), event.message, handle_edit)

    async def on_interaction(self, interaction: discord.Interaction[BaseBot]) -> None:
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return  # the tree handles slash commands
        message = interaction.message or self._build_stand_in_message(interaction)
        ctx = Context(message=message, bot=self, view=StringView(""), interaction=interaction)
        if action := components.decode_action(interaction, ACTION_HANDLERS):
            await run_handler(ctx, ACTION_HANDLERS[type(action)], action)
        else:
            await run_handler(ctx, reject_unknown_action)

    async def on_command_error(self, ctx: Any, error: commands.CommandError, /) -> None:
        """`run_handler` catches a handler's exceptions, so this error comes from argument conversion."""
        await run_handler(ctx, reject_bad_argument)

    async def _process_event(
        self, event_id: Snowflake, message: discord.Message, handle_event: Callable[[Context], Awaitable[None]]
    ) -> None:
        """If shutdown skips or cancels the handler, the event stays unfinished, and the next backfill replays it."""
        self.checkpoint.begin_event(event_id)
        if self.is_stopping:
            return
        self.track_command_task(asyncio.current_task())
        await handle_event(await self.get_context(message))
        if not self.is_stopping:
            await self.checkpoint.finish_event(event_id)

    async def _route_message(self, ctx: Context) -> None:
        if ctx.query is not None:
            await run_handler(ctx, answer_query)
        elif ctx.command:
            await self.invoke(ctx)

    def _build_stand_in_message(self, interaction: discord.Interaction[BaseBot]) -> discord.Message:
        """A Context needs a message, and a modal that a slash command opened has none."""
        channel: Any = interaction.channel or self.get_partial_messageable(interaction.channel_id or 0)
        data: Any = {"id": interaction.id, "type": discord.MessageType.default.value, "content": ""}
        message = discord.Message(state=self._connection, channel=channel, data=data)
        message.author, message.mentions = interaction.user, []
        return message

"""At the start of each gateway session, replay the commands sent since the checkpoint."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import discord

from bot.client.base_bot import BaseBot
from bot.client.checkpoint import MessageCheckpoint
from bot.client.context import get_board_id
from bot.client.history import Channel, MissedMessage, list_readable_channels, read_history
from bot.client.sending import send_notice
from bot.domain.identifiers import BoardId
from bot.domain.posts import EDIT_WINDOW
from bot.domain.snowflakes import Snowflake, convert_to_snowflake, subtract_duration
from bot.errors import StorageError
from bot.presenters.backfill import describe_missing_posts, describe_unread_period
from bot.services import checkpoints

log = logging.getLogger(__name__)

_GUILD_POLL_SECONDS = 60
_STORAGE_RETRY_SECONDS = 15

# Takes one board's messages and the checkpoint. Returns the answered posts that the database lacks.
type Replay = Callable[[Sequence[MissedMessage], Snowflake], Awaitable[list[discord.Message]]]


class _Period(NamedTuple):
    checkpoint: Snowflake
    session_start: Snowflake


class Backfill:
    def __init__(self, bot: BaseBot, checkpoint: MessageCheckpoint, replay: Replay) -> None:
        self._bot = bot
        self._checkpoint = checkpoint
        self._replay = replay
        self._session_start: Snowflake = 0

    async def run(self) -> None:
        """Call it before the session's first message. If it is interrupted, the next session repeats it."""
        bot = self._bot
        session_start = self._session_start = convert_to_snowflake(discord.utils.utcnow())
        checkpoint = asyncio.Task(self._checkpoint.begin_backfill(), loop=asyncio.get_running_loop(), eager_start=True)
        for guild_id in (None, *(guild.id for guild in bot.guilds)):
            previous_task = bot.backfill_tasks.get(guild_id)
            task = asyncio.create_task(self._backfill_guild(guild_id, checkpoint, session_start, previous_task))
            bot.backfill_tasks[guild_id] = task
            bot.track_background_task(task)
        await asyncio.gather(*bot.backfill_tasks.values())
        if self._session_start == session_start and not bot.is_stopping:
            await self._checkpoint.finish_backfill(session_start)

    async def _backfill_guild(
        self,
        guild_id: int | None,
        checkpoint_task: asyncio.Task[Snowflake | None],
        session_start: Snowflake,
        previous_task: asyncio.Task[None] | None,
    ) -> None:
        """A `guild_id` of None stands for DMs."""
        if previous_task:
            await asyncio.wait([previous_task])
        checkpoint = await checkpoint_task
        if checkpoint is None:
            return
        channels: list[Channel] = []
        if guild_id is None:
            channel_ids = await self._bot.database.read(checkpoints.list_direct_message_channels)
            channels += map(self._bot.get_partial_messageable, channel_ids)
        elif guild := await self._wait_for_guild(guild_id):
            if guild.me.joined_at:  # earlier commands were not meant for this bot
                checkpoint = max(checkpoint, convert_to_snowflake(guild.me.joined_at))
            channels += await list_readable_channels(guild, checkpoint)
        channels_by_board: dict[BoardId, list[Channel]] = defaultdict(list)
        for channel in channels:
            channels_by_board[get_board_id(channel)].append(channel)
        async with asyncio.TaskGroup() as group:
            for board_id, board_channels in channels_by_board.items():
                group.create_task(self._backfill_board(board_id, board_channels, _Period(checkpoint, session_start)))

    async def _wait_for_guild(self, guild_id: int) -> discord.Guild | None:
        """Return None if the bot has been removed from it."""
        while (guild := self._bot.get_guild(guild_id)) and guild.unavailable:
            with suppress(TimeoutError):
                await self._bot.wait_for("guild_available", timeout=_GUILD_POLL_SECONDS)
        return guild

    async def _backfill_board(self, board_id: BoardId, channels: list[Channel], period: _Period) -> None:
        while True:
            try:
                return await self._read_and_replay(board_id, channels, period)
            except StorageError as error:
                log.error("Backfill of board %s failed, and will be retried: %s", board_id, error)
                await asyncio.sleep(_STORAGE_RETRY_SECONDS)

    async def _read_and_replay(self, board_id: BoardId, channels: list[Channel], period: _Period) -> None:
        # Start before the checkpoint, since those messages may have been edited after it.
        editable_since = subtract_duration(period.checkpoint, EDIT_WINDOW)
        start = await self._bot.database.read(checkpoints.find_backfill_start, board_id, editable_since)
        messages: list[MissedMessage] = []
        notices: list[tuple[int, str]] = []  # channel ID and text
        for channel in channels:
            if not isinstance(channel, discord.PartialMessageable) and (channel.last_message_id or 0) <= start:
                continue
            history = await read_history(self._bot, channel, start, period.checkpoint)
            messages += history.messages
            if history.truncated_at and history.truncated_at < period.session_start:
                notices.append((channel.id, describe_unread_period(history.truncated_at, period.session_start)))
        messages = [message for message in messages if not self._checkpoint.was_received_live(message.ctx.message.id)]
        if missing := await self._replay(messages, period.checkpoint):
            log.warning("Answered posts that are missing from this database: %s", len(missing))
            notices.append((missing[-1].channel.id, describe_missing_posts([message.id for message in missing])))
        has_games = await self._bot.database.read(checkpoints.has_games, board_id)
        if missing or has_games:
            for channel_id, text in notices:
                await send_notice(self._bot, channel_id, text)

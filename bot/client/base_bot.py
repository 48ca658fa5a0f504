"""The Discord client, and the state that all handlers share."""

import asyncio
from collections.abc import Iterable
from datetime import tzinfo
from typing import Any
from weakref import WeakSet, WeakValueDictionary

import discord
from discord import app_commands
from discord.ext import commands

from bot.client.rate_limit import RateLimiter
from bot.database.connection import Database
from bot.errors import UserError

discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # Pinfall does not use voice

_BACKFILL_TIMEOUT_SECONDS = 60
_CANCEL_TIMEOUT_SECONDS = 1
_MEMBER_SEARCHES_PER_MINUTE = 80  # of the gateway's 120 commands


class BaseBot(commands.Bot):
    def __init__(self, database: Database, prefix: str, timezone: tzinfo | None, reads_messages: bool) -> None:
        super().__init__(
            _get_prefixes,
            help_command=None,
            case_insensitive=True,
            strip_after_prefix=True,
            intents=discord.Intents(guilds=True, messages=True, message_content=reads_messages),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
            allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=True, private_channel=False),
            max_messages=None,
            guild_ready_timeout=0.2,  # a guild that arrives later is backfilled then
        )
        self.prefix = prefix
        self.timezone = timezone
        self.database = database
        self.rate_limiter = RateLimiter()
        self.member_search_cooldown = commands.Cooldown(_MEMBER_SEARCHES_PER_MINUTE, per=60)
        self.is_stopping = False
        self.backfill_tasks: dict[int | None, asyncio.Task[None]] = {}  # by guild ID; None for DMs
        self._command_tasks: set[asyncio.Task[Any]] = set()
        self._background_tasks: WeakSet[asyncio.Task[Any]] = WeakSet()
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    def get_lock(self, discord_id: int) -> asyncio.Lock:
        """Serializes the work and replies for one user or one post. Acquire the user's lock first."""
        return self._locks.setdefault(discord_id, asyncio.Lock())

    async def wait_for_backfill(self, guilds: Iterable[discord.Guild | None]) -> None:
        """None stands for DMs, and guilds in an outage are skipped. Raises UserError on a timeout."""
        guild_ids = (guild.id if guild else None for guild in guilds if not (guild and guild.unavailable))
        pending = {task for guild_id in guild_ids if (task := self.backfill_tasks.get(guild_id)) and not task.done()}
        if pending:
            _, pending = await asyncio.wait(pending, timeout=_BACKFILL_TIMEOUT_SECONDS)
            if self.is_stopping:  # backfill was interrupted, and the next one replays the caller too
                raise asyncio.CancelledError
        if pending:
            cause = "I am still reading what was posted while I was offline, so nothing has changed."
            raise UserError(cause, "Try again in a few minutes.")

    def track_command_task(self, task: asyncio.Task[Any] | None) -> None:
        """Shutdown waits for these."""
        if task:
            self._command_tasks.add(task)
            task.add_done_callback(self._command_tasks.discard)

    def track_background_task(self, task: asyncio.Task[Any] | None) -> None:
        """Shutdown cancels these, and the next session repeats their work."""
        if task:
            self._background_tasks.add(task)

    async def close(self) -> None:
        for task in self._background_tasks:
            task.cancel()
        await super().close()

    async def drain_commands(self, timeout_seconds: float) -> None:
        """Stop accepting commands, wait for those in progress, and cancel any that remain."""
        self.is_stopping = True
        if self._command_tasks:
            await asyncio.wait(self._command_tasks, timeout=timeout_seconds)
        for task in self._command_tasks:
            task.cancel()
        if self._command_tasks:
            await asyncio.wait(self._command_tasks, timeout=_CANCEL_TIMEOUT_SECONDS)


def _get_prefixes(bot: BaseBot, message: discord.Message) -> list[str]:
    if not message.content.startswith("<@"):
        return [bot.prefix]
    user_id = bot.user.id if bot.user else 0
    role = message.guild.self_role if message.guild else None  # it has the bot's name, so users mention it by mistake
    return [f"<@{user_id}>", f"<@!{user_id}>", *([role.mention] if role else []), bot.prefix]

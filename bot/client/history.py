"""Read from channel history the commands that the bot may have missed."""

import logging
import math
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

import discord

from bot.client.base_bot import BaseBot
from bot.client.context import Context, is_user_message
from bot.client.retry import retry_request
from bot.domain.snowflakes import Snowflake, convert_to_snowflake

log = logging.getLogger(__name__)

MAX_MESSAGES_PER_CHANNEL = 50_000
_PAGE_SIZE = 100
_MIN_AUTO_ARCHIVE_DURATION = timedelta(hours=1)

type Channel = (
    discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread | discord.PartialMessageable
)


class MissedMessage(NamedTuple):
    ctx: Context
    reply: discord.Message | None  # the bot's latest reply to it


@dataclass
class ChannelHistory:
    messages: list[MissedMessage] = field(default_factory=list)
    truncated_at: Snowflake | None = None  # the last message read, if MAX_MESSAGES_PER_CHANNEL was reached


def get_change_time(message: discord.Message) -> Snowflake:
    """Return when the message was sent or last edited."""
    return max(message.id, convert_to_snowflake(message.edited_at)) if message.edited_at else message.id


async def list_readable_channels(guild: discord.Guild, since: Snowflake) -> list[Channel]:
    """Includes threads archived after `since`. Permissions are checked since rejected requests count towards a ban."""
    channels: list[discord.TextChannel | discord.VoiceChannel | discord.StageChannel | discord.Thread]
    channels = [*guild.text_channels, *guild.voice_channels, *guild.stage_channels, *guild.threads]
    if discord.utils.utcnow() - discord.utils.snowflake_time(since) >= _MIN_AUTO_ARCHIVE_DURATION:
        parents: list[discord.TextChannel | discord.ForumChannel] = [*guild.text_channels, *guild.forums]
        for parent in filter(_can_read_history, parents):
            channels += await _fetch_archived_threads(parent, since)
    return list({channel.id: channel for channel in channels if _can_read_history(channel)}.values())


async def read_history(bot: BaseBot, channel: Channel, start: Snowflake, checkpoint: Snowflake) -> ChannelHistory:
    """Return the commands after `start`, and other messages edited after `checkpoint`. Retries transient errors."""
    history = ChannelHistory()
    contexts: list[Context] = []
    replies: dict[int | None, discord.Message] = {}
    cursor, message_count = start, 0
    while page := await _fetch_page(channel, after=cursor):
        for message in page:
            if message.author == bot.user and message.reference:
                replies[message.reference.message_id] = message
            elif is_user_message(message):
                ctx = await bot.get_context(message, cls=Context)
                if ctx.command or (message.edited_at and get_change_time(message) > checkpoint):
                    contexts.append(ctx)
        cursor = page[-1].id
        message_count += sum(message.id > checkpoint for message in page)
        if len(page) < _PAGE_SIZE:
            break
        if message_count >= MAX_MESSAGES_PER_CHANNEL:
            history.truncated_at = cursor
            break
    history.messages = [MissedMessage(ctx, replies.get(ctx.message.id)) for ctx in contexts]
    return history


async def _fetch_page(channel: Channel, after: Snowflake) -> list[discord.Message]:
    async def request_page() -> list[discord.Message]:
        return [message async for message in channel.history(limit=_PAGE_SIZE, after=discord.Object(after))]

    try:
        return await retry_request(request_page, timeout_seconds=math.inf)
    except discord.HTTPException as error:  # deleted, or no longer readable
        log.warning("Could not read the history of channel %s: %s", channel.id, error)
        return []


async def _fetch_archived_threads(
    parent: discord.TextChannel | discord.ForumChannel, since: Snowflake
) -> list[discord.Thread]:
    async def request_threads() -> list[discord.Thread]:
        threads = []
        async for thread in parent.archived_threads(limit=None):  # most recently archived first
            if convert_to_snowflake(thread.archive_timestamp) <= since:
                break
            threads.append(thread)
        if isinstance(parent, discord.TextChannel):
            threads += [thread async for thread in parent.archived_threads(private=True, joined=True)]
        return threads

    with suppress(discord.HTTPException):
        return await retry_request(request_threads, timeout_seconds=math.inf)
    return []


def _can_read_history(channel: discord.abc.GuildChannel | discord.Thread) -> bool:
    with suppress(discord.ClientException):  # a thread whose parent is not visible
        return channel.permissions_for(channel.guild.me).read_message_history
    return False

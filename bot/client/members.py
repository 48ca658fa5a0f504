"""Search a server's members by name, which needs no privileged intent."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.client.context import Context
from bot.client.retry import NETWORK_ERRORS
from bot.domain.identifiers import UserId
from bot.domain.people import Person, normalize_name, sanitize_text

_SEARCH_TIMEOUT_SECONDS = 1.2  # after that the name becomes a guest, who can be linked later
_MAX_NAMES = 30
_MAX_RESULTS = 100


async def search_members(ctx: Context, names: Iterable[str]) -> dict[str, Person]:
    """Map the key of each name that exactly one member has to that member, if they can see the channel."""
    if ctx.guild is None:
        return {}
    distinct_names = _remove_duplicates(names)[:_MAX_NAMES]
    cooldown = ctx.bot.member_search_cooldown
    queries = [name for name in distinct_names if cooldown.update_rate_limit(time.monotonic()) is None]
    members = await asyncio.gather(*(_search_member(ctx, ctx.guild, name) for name in queries))
    return {
        normalize_name(name): Person(
            sanitize_text(member.display_name) or member.name, UserId(member.id), is_by_name=member != ctx.author
        )
        for name, member in zip(queries, members, strict=True)
        if member
    }


def list_unsearched_names(ctx: Context, names: Iterable[str]) -> list[str]:
    """Return the names that `search_members` skips because there are too many."""
    return _remove_duplicates(names)[_MAX_NAMES:] if ctx.guild else []


def _remove_duplicates(names: Iterable[str]) -> list[str]:
    return list({normalize_name(name): name for name in names}.values())


async def _search_member(ctx: Context, guild: discord.Guild, name: str) -> discord.Member | None:
    with suppress(*NETWORK_ERRORS, RuntimeError, discord.ClientException):
        async with asyncio.timeout(_SEARCH_TIMEOUT_SECONDS):
            candidates = await guild.query_members(name, limit=_MAX_RESULTS, cache=False)
        matches = [member for member in candidates if _has_name(member, name) and _can_view_channel(ctx, member)]
        return matches[0] if len(matches) == 1 else None
    return None


def _has_name(member: discord.Member, name: str) -> bool:
    own_names = filter(None, [member.nick, member.global_name, member.name])
    return not member.bot and normalize_name(name) in {normalize_name(sanitize_text(own)) for own in own_names}


def _can_view_channel(ctx: Context, member: discord.Member) -> bool:
    return not isinstance(ctx.channel, discord.PartialMessageable) and ctx.channel.permissions_for(member).view_channel

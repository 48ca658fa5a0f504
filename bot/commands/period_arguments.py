"""Parse and autocomplete arguments that name a period."""

import re
from contextlib import suppress

import discord
from discord import app_commands

from bot.client.base_bot import BaseBot
from bot.client.context import Context, get_board_id
from bot.commands.bowler_arguments import MAX_SUGGESTIONS, are_known_bowlers
from bot.domain.nights import get_night
from bot.domain.periods import ALL_TIME, Period
from bot.errors import StorageError
from bot.parsers.compound_periods import suggest_phrase
from bot.parsers.periods import MAX_QUERY_WORDS, generate_period_splits
from bot.services.periods import find_period, load_calendar, require_period

PERIOD_DESCRIPTION = "Such as last season, March or last 10 games. Leave it out for all time."
_POSSESSIVE_PATTERN = re.compile(r"['’]s(?: games)?,?$")
_PERIOD_START_PATTERN = re.compile(r"(?:last|past|this|since|from|in|on|\d+) ", re.IGNORECASE)
_SUGGESTED_PERIODS = ("tonight", "week", "last week", "month", "last month", "year", "last season", "all")


async def extract_period(ctx: Context, text: str, option: str, max_bowler_count: int = 1) -> tuple[str, Period]:
    """Return the bowlers' part of `text`, and the period: `option` if given, or else from either end of `text`.

    Known names take precedence, so that a bowler called May is no month. The default is all time.
    """
    if option.strip():
        return text, await ctx.database.read(require_period, ctx.board_id, option, ctx.night)
    if not text.strip() or await are_known_bowlers(ctx, text, max_bowler_count):
        return text, ALL_TIME
    calendar = await ctx.database.read(load_calendar, ctx.board_id, ctx.night)
    splits = []
    for names, period_text in generate_period_splits(text):
        if period_text.strip(", ") and (period := find_period(period_text, calendar)):
            for candidate in dict.fromkeys([names, _POSSESSIVE_PATTERN.sub("", names)]):
                if await are_known_bowlers(ctx, candidate, max_bowler_count):
                    return candidate, period
            splits.append((names, period))
    words = text.split()[:MAX_QUERY_WORDS]
    for index in range(len(words)):
        names, period_text = " ".join(words[:index]), " ".join(words[index:])
        could_be_name = index < max_bowler_count and index == len(words) - 1
        is_mistyped = _PERIOD_START_PATTERN.match(period_text) or suggest_phrase(period_text, calendar)
        if is_mistyped and not could_be_name and await are_known_bowlers(ctx, names, max_bowler_count):
            return names, await ctx.database.read(require_period, ctx.board_id, period_text, ctx.night)
    return splits[0] if splits else (text, ALL_TIME)


async def complete_period(interaction: discord.Interaction[BaseBot], text: str) -> list[app_commands.Choice[str]]:
    names = list(_SUGGESTED_PERIODS)
    if interaction.channel:
        tonight = get_night(interaction.created_at, interaction.client.timezone)
        with suppress(StorageError):
            calendar = await interaction.client.database.read(load_calendar, get_board_id(interaction.channel), tonight)
            names += [season.title for season in reversed(calendar.seasons)]
    matches = [name for name in names if text.casefold() in name.casefold()]
    return [app_commands.Choice(name=name, value=name) for name in matches[:MAX_SUGGESTIONS]]

"""Parse and autocomplete arguments that name a bowler."""

from collections.abc import Iterator
from contextlib import suppress

import discord
from discord import app_commands

from bot.client.base_bot import BaseBot
from bot.client.context import Context, get_board_id
from bot.domain.identifiers import UserId
from bot.domain.people import (
    MAX_NAME_LENGTH,
    MENTION_PATTERN,
    NAME_DELIMITERS,
    SELF_REFERENCES,
    UNKNOWN_NAME,
    Person,
    normalize_name,
    parse_person,
    sanitize_text,
)
from bot.errors import StorageError, UserError
from bot.presenters.formatting import truncate
from bot.services import names

MAX_SUGGESTIONS = 25
_MAX_SUGGESTION_LENGTH = 100
_SEPARATORS = ("vs", "vs.", "v", "versus", "against", "and", "&", "+", "to", "is", "as", "=", "->")
_MAX_WORDS = MAX_NAME_LENGTH  # in two names together


async def parse_bowler(ctx: Context, text: str) -> Person:
    """Parse a mention or a name. Empty text is the sender."""
    person = _parse_reference(ctx, text)
    is_own_name = not person.user_id and normalize_name(person.name) == normalize_name(ctx.actor.name)
    return ctx.actor.person if is_own_name else await resolve_mention(ctx, person)


async def parse_bowler_pair(ctx: Context, first: str, second: str) -> tuple[Person, Person | None]:
    """Parse one or two bowlers. A message has both in `first`, which is split using the board's names."""
    if second.strip():
        return await resolve_mention(ctx, _parse_reference(ctx, first)), await parse_bowler(ctx, second)
    best = await _select_best_split(ctx, first)
    people = [await resolve_mention(ctx, person) for person in best]
    return people[0], people[1] if len(people) > 1 else None


async def are_known_bowlers(ctx: Context, text: str, max_count: int) -> bool:
    """Return True if `text` is empty, or names up to `max_count` (1 or 2) bowlers whom the board knows."""
    try:
        people = await _select_best_split(ctx, text) if max_count > 1 else [_parse_reference(ctx, text)]
        return await ctx.database.read(names.count_known, ctx.board_id, people) == len(people)
    except UserError:
        return False


async def resolve_mention(ctx: Context, person: Person) -> Person:
    """Add the name to a person who has only a user ID."""
    if person.name or not person.user_id:
        return person
    user = await ctx.fetch_user_info(person.user_id)
    if user is None:  # not a member of the server
        bowler = await ctx.database.read(names.find_bowler, ctx.board_id, person)
        if bowler is None:
            raise UserError("I cannot find the member you mentioned.", "Use their name instead.")
        return person._replace(name=bowler.name)
    if user.is_bot:
        raise UserError(t"{user.name} is a bot, and does not bowl.")
    return person._replace(name=sanitize_text(user.name) or UNKNOWN_NAME)


async def complete_bowler(interaction: discord.Interaction[BaseBot], text: str) -> list[app_commands.Choice[str]]:
    return await _suggest_bowlers(interaction, text, guests_only=False)


async def complete_guest(interaction: discord.Interaction[BaseBot], text: str) -> list[app_commands.Choice[str]]:
    return await _suggest_bowlers(interaction, text, guests_only=True)


async def _suggest_bowlers(
    interaction: discord.Interaction[BaseBot], text: str, guests_only: bool
) -> list[app_commands.Choice[str]]:
    bowlers = []
    if interaction.channel:
        with suppress(StorageError):
            bowlers = await interaction.client.database.read(
                names.suggest_bowlers, get_board_id(interaction.channel), text, guests_only, MAX_SUGGESTIONS
            )
    return [
        app_commands.Choice(
            name=truncate(bowler.name, _MAX_SUGGESTION_LENGTH),
            value=f"<@{bowler.user_id}>" if bowler.user_id else bowler.name,
        )
        for bowler in bowlers
    ]


async def _select_best_split(ctx: Context, text: str) -> list[Person]:
    alternatives = []
    for parts in _generate_splits(text):
        with suppress(UserError):
            alternatives.append([_parse_reference(ctx, part) for part in parts])
    alternatives = alternatives or [[_parse_reference(ctx, text)]]
    return await ctx.database.read(names.select_best_known, ctx.board_id, alternatives)


def _parse_reference(ctx: Context, text: str) -> Person:
    if mention := MENTION_PATTERN.fullmatch(text.strip()):
        return Person("", UserId(int(mention[1])))
    name = sanitize_text(text).strip(NAME_DELIMITERS + ":,")
    return ctx.actor.person if not name or name.casefold() in SELF_REFERENCES else parse_person(name)


def _generate_splits(text: str) -> Iterator[list[str]]:
    words = MENTION_PATTERN.sub(r" \g<0> ", text).split()[:_MAX_WORDS]
    yield [" ".join(words)]
    if text.count(",") == 1 and all(part.strip() for part in text.split(",")):
        yield text.split(",")
        return
    for index in range(1, len(words)):
        yield [" ".join(words[:index]), " ".join(words[index:])]
        if words[index].casefold() in _SEPARATORS and words[index + 1 :]:
            yield [" ".join(words[:index]), " ".join(words[index + 1 :])]

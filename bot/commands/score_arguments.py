"""Parse a command's text into entries, resolving names on the board and in the server."""

import re
from collections.abc import Iterable

from bot.client.context import Context
from bot.client.members import search_members
from bot.commands.bowler_arguments import resolve_mention
from bot.domain.entries import Entry
from bot.domain.interpretations import ParseResult
from bot.domain.people import Person, normalize_name
from bot.parsers.message import Caption, parse_caption, parse_message
from bot.services import names

_MARKS_ONLY_PATTERN = re.compile(r"[-0-9Xx/\s]*")


async def parse_scores(ctx: Context, text: str, tonight: str, author: Person | None = None) -> ParseResult:
    """A name resolves to a known bowler, or else to a member with that name, or else to a new guest."""
    author = author or ctx.actor.person
    known_names = await _load_known_names(ctx, text)
    parsed = parse_message(text, author, tonight, known_names)
    people = (entry.person for option in parsed.interpretations for entry in option.entries)
    if members := await search_members(ctx, list_unknown_names(people, known_names)):
        parsed = parse_message(text, author, tonight, known_names | members)
    resolved = [
        option._replace(entries=await _resolve_mentions(ctx, option.entries)) for option in parsed.interpretations
    ]
    return parsed._replace(interpretations=resolved)


async def parse_what_if(ctx: Context, text: str) -> list[Entry]:
    """Nothing is recorded, so uncertain text takes its likeliest interpretation."""
    parsed = parse_message(text, ctx.actor.person, ctx.night, await _load_known_names(ctx, text), is_what_if=True)
    return await _resolve_mentions(ctx, parsed.entries)


async def parse_photo_caption(ctx: Context, text: str, tonight: str) -> Caption:
    known_names = await _load_known_names(ctx, text)
    caption = parse_caption(text, ctx.actor.person, tonight, known_names)
    members = await search_members(ctx, list_unknown_names(caption.people, known_names))
    people = [
        members.get(normalize_name(person.name)) or await resolve_mention(ctx, person) for person in caption.people
    ]
    return caption._replace(people=people)


def list_unknown_names(people: Iterable[Person], known_names: dict[str, Person]) -> list[str]:
    return [person.name for person in people if not person.user_id and normalize_name(person.name) not in known_names]


async def _load_known_names(ctx: Context, text: str) -> dict[str, Person]:
    return {} if _MARKS_ONLY_PATTERN.fullmatch(text) else await ctx.database.read(names.load_known_names, ctx.board_id)


async def _resolve_mentions(ctx: Context, entries: list[Entry]) -> list[Entry]:
    people = dict.fromkeys(entry.person for entry in entries)
    resolved = {person: await resolve_mention(ctx, person) for person in people}
    return [entry._replace(person=resolved[entry.person]) for entry in entries]

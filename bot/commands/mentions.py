"""A mention of the bot without a valid command: a score, a query for an existing command, or banter."""

import inspect
import re
from contextlib import suppress

from discord.ext.commands.view import StringView

from bot.client.context import Context
from bot.client.dispatch import COMMANDS
from bot.commands.argument_text import MARK_PATTERN, NAME_MASK, load_argument_text
from bot.commands.explain_arguments import format_explain_request, parse_explain_arguments
from bot.commands.need_arguments import format_need_request, parse_need_arguments
from bot.domain.interpretations import Doubt, DoubtKind, ParseResult
from bot.domain.people import Person, find_similar_name
from bot.errors import UserError
from bot.parsers import query
from bot.parsers.message import lexicon, parse_message
from bot.parsers.message.sheets import InvalidSheetError
from bot.presenters import queries as presenters
from bot.presenters.failures import present_error
from bot.presenters.help import present_overview
from bot.presenters.reply import Reply
from bot.services.live_games import load_live_games
from bot.services.names import load_known_names
from bot.services.periods import load_calendar
from bot.templates import Usage

_MAX_QUERY_LENGTH = 300
_PERIOD_NUMBER_PATTERN = re.compile(r"\b(?:20[0-9]{2}|(?:last|past|top) [0-9]{1,2})\b", re.IGNORECASE)
# Their arguments are strict, so a mention such as "top score this week?" only starts with the command's name.
_STRICT_COMMANDS = ("leaderboard", "standings", "stats", "versus", "history", "night")


def classify_mention(ctx: Context) -> None:
    """Set `ctx.command` for a score, or `ctx.query`. It ignores the board, so that edits and backfill agree."""
    text = _get_addressed_text(ctx)
    if text is None:
        return
    name, is_question = ctx.command.name if ctx.command else None, query.is_question(text)
    if name == "score" and (ctx.message.attachments or _has_scores(ctx, text)):
        return
    if name in _STRICT_COMMANDS and not is_question:
        ctx.query = text
    elif name:
        if name in _STRICT_COMMANDS or (COMMANDS[name].is_replayed and "?" in text):  # as in "undo?"
            ctx.command, ctx.query = None, text
    elif is_question or _find_misspelled_command(text):
        ctx.query = text
    elif _has_scores(ctx, text) or (ctx.message.attachments and not query.is_banter(text)):
        ctx.command, ctx.view = ctx.bot.get_command("score"), StringView(text)
    elif not query.is_banter(text):
        ctx.query = text


async def answer_query(ctx: Context) -> Reply | None:
    text = (ctx.query or "")[:_MAX_QUERY_LENGTH]
    if not text:
        return present_overview(ctx.display_prefix)
    if ctx.command:
        try:
            return await _invoke_command(ctx, ctx.command.name, ctx.get_argument_text())
        except UserError:
            _, *words = text.casefold().split()
            if not any(map(lexicon.is_vocabulary, words)) or _has_scores(ctx, text):  # arguments, not a sentence
                raise
    elif not query.is_question(text) and (similar_name := _find_misspelled_command(text)):
        raise UserError(t"I have no command called {text.split()[0]}.", t"Did you mean {Usage(similar_name)}?")
    name, _, arguments = (await _build_command_line(ctx, text)).partition(" ")
    ctx.invoked_with = name
    try:
        reply = await _invoke_command(ctx, name, arguments) if name else presenters.present_unmatched_query()
    except UserError as error:
        reply = present_error(error, ctx.display_prefix)
    if reply and name not in ("need", "explain") and _has_scores(ctx, text):
        reply = reply.with_note(presenters.describe_unrecorded_scores(ctx.display_prefix))
    if reply and name and (shown_arguments := await _canonicalize_arguments(ctx, name, arguments)) is not None:
        reply = reply.with_note(presenters.describe_command(name, shown_arguments, ctx.display_prefix))
    return reply


def add_mention_doubt(ctx: Context, parsed: ParseResult) -> ParseResult:
    """A mention without the word "score" is certain only if it has no chat words."""
    text = _get_addressed_text(ctx)
    if text is None or parsed.doubts or re.search(r"\bscore", text, re.IGNORECASE):
        return parsed
    names = [ctx.actor.name, *(f"{entry.person.name} {entry.team or ''}" for entry in parsed.entries)]
    return parsed._replace(doubts=[Doubt(DoubtKind.CHAT)]) if query.find_chat_words(text, names) else parsed


async def _canonicalize_arguments(ctx: Context, name: str, arguments: str) -> str | None:
    """`!need` and `!explain` get the whole question. Returns None if it is invalid or includes games."""
    if name not in ("need", "explain"):
        return arguments
    with suppress(UserError, InvalidSheetError):
        if name == "explain":
            explain_request, entries = await parse_explain_arguments(ctx, arguments)
            return None if entries else format_explain_request(explain_request, ctx.actor.person)
        request, entries = await parse_need_arguments(ctx, arguments)
        return None if entries or request.rival_entries else format_need_request(request, ctx.actor.person)
    return None


def _get_addressed_text(ctx: Context) -> str | None:
    """Return the text without the mention, which must open it, follow one word or end it. A reply's ping is none."""
    content = ctx.message.content
    if ctx.interaction or ctx.prefix == ctx.bot.prefix or not ctx.bot.user:
        return None
    if ctx.prefix:
        return content.removeprefix(ctx.prefix).lstrip(",: ").strip()
    before, mention, after = content.replace("<@!", "<@").partition(ctx.bot.user.mention)
    is_addressed = re.fullmatch(r"\w+[,!]? *", before) or (before[:1].isalnum() and not re.search(r"\w", after))
    return f"{before.strip()} {after.strip()}".strip() if mention and is_addressed else None


def _has_scores(ctx: Context, text: str) -> bool:
    """An invalid score counts, so that `!score` reports its error."""
    text = _PERIOD_NUMBER_PATTERN.sub("", text)
    has_marks = MARK_PATTERN.search(text) and not query.is_banter(text)  # "thanks x" has no strike
    if not (has_marks or re.search(r"\d[\d/-]", text)):
        return False
    try:
        return bool(parse_message(text, ctx.actor.person, ctx.night, {}).entries)
    except UserError, InvalidSheetError:
        return True


def _find_misspelled_command(text: str) -> str | None:
    word = text.casefold().partition(" ")[0]
    return None if lexicon.is_vocabulary(word) or word in lexicon.FIRST_NAMES else find_similar_name(word, COMMANDS)


async def _build_command_line(ctx: Context, text: str) -> str:
    """Return an empty string if no rule matches."""
    known_names = await ctx.database.read(load_known_names, ctx.board_id)
    arguments = await load_argument_text(ctx, query.normalize_query(text, known_names))
    names, masked = [(name.start, name.end, name.person) for name in arguments.names], arguments.masked
    names += [(*match.span(), Person(match[1])) for match in query.find_unknown_names(masked, known_names)]
    parts, offset = [], 0
    for start, end, person in sorted(names):
        parts += [masked[offset:start].casefold(), "ME" if person.user_id == ctx.actor.user_id else "NAME"]
        offset = end
    parts.append(masked[offset:].casefold().replace(NAME_MASK, ""))
    words, period = query.split_period(" ".join(parts), await ctx.database.read(load_calendar, ctx.board_id, ctx.night))
    others = [person.name for *_, person in sorted(names) if person.user_id != ctx.actor.user_id]
    live_games = await ctx.database.read(load_live_games, ctx.board_id, ctx.actor, ctx.night)
    pair = [ctx.actor.name, *others][-2:]
    is_live = any(live.is_unfinished and bowler.name in pair for bowler, live in live_games.items())
    command_line = query.find_command_template(words, is_live).format(
        bowler=next(iter(others), ""),
        bowlers=" vs ".join([*dict.fromkeys(others)][:2]),
        roster=query.format_roster(words, others),
        period=period,
        text=text,
    )
    return " ".join(command_line.split())


async def _invoke_command(ctx: Context, name: str, arguments: str) -> Reply | None:
    """Pass `arguments` to the handler's first option, as a message does."""
    handler = COMMANDS[name].handler
    _, first_option, *_ = inspect.signature(handler).parameters
    return await handler(ctx, **{first_option: arguments})

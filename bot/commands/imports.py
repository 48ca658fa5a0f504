"""`!import` and its preview."""

import logging
from functools import partial

import discord
from discord import app_commands

from bot.client.attachments import download_attachment
from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.members import list_unsearched_names, search_members
from bot.commands.bowler_arguments import resolve_mention
from bot.commands.post_replies import schedule_redraw, send_post_reply
from bot.commands.score_arguments import list_unknown_names
from bot.domain.import_mode import ImportMode
from bot.domain.people import Person, normalize_name
from bot.domain.posts import Post, PostKind
from bot.domain.questions import Question
from bot.domain.results import ImportResult
from bot.errors import UserError, WorkerError
from bot.parsers.spreadsheet import parse_spreadsheet
from bot.parsers.spreadsheet.model import MAX_FILE_BYTES, DateOrder, ImportContext, ParsedLog
from bot.presenters.failures import build_worker_error
from bot.presenters.import_actions import ConfirmImport, PreviewImport
from bot.presenters.import_preview import present_preview
from bot.presenters.imports import present_corrections, present_import
from bot.presenters.reply import Reply
from bot.services import imports, names, posts, questions
from bot.workers import SPREADSHEET_WORKER

log = logging.getLogger(__name__)


@register_command("import", required=["file"], is_replayed=True)
@app_commands.describe(
    file="A spreadsheet of games: CSV, xlsx, xls or ods.",
    dates="The order of day, month and year, if the file leaves it open.",
)
@app_commands.choices(dates=[app_commands.Choice(name=order.value, value=order.value) for order in DateOrder])
async def import_games(ctx: Context, file: discord.Attachment | None = None, *, dates: str = "") -> None:
    """Add the games in a spreadsheet to this channel."""
    post = ctx.build_post(PostKind.IMPORT)
    if not await ctx.database.write(posts.register_post, post):  # `!undo` must find it even if it adds nothing
        return
    if file is None:
        advice = "Attach a CSV, Excel or OpenDocument file to the command, or use `/import`."
        raise UserError("There is no file to import.", advice)
    data = await download_attachment(ctx, file, MAX_FILE_BYTES, "Split it, and import each part.")
    order = dates.strip().casefold()
    selection = PreviewImport(post.id, date_order=DateOrder(order) if order in DateOrder else None)
    parsed_log = await _parse_file(ctx, data, post, selection)
    is_allowed = await ctx.database.read(imports.may_import, ctx.board_id, ctx.actor, parsed_log.people)
    result = None
    if is_allowed and not parsed_log.is_uncertain:
        new_names = await _list_new_names(ctx, parsed_log)
        members = await search_members(ctx, new_names)
        # If some names are members', those past the search's limit may be too.
        if not (members and list_unsearched_names(ctx, new_names)):
            result = await _import_log(ctx, post, parsed_log, members, confirmation=None)
    if result is None or result.is_rolled_back:
        question = Question(post.id, ctx.board_id, ctx.actor.user_id, post.id, file=data, file_words=parsed_log.words)
        await ctx.database.write(questions.save_question, question)
    if result is None:
        reply = await _build_preview(ctx, parsed_log, selection)
    else:
        reply = _present_result(ctx, result, parsed_log, ConfirmImport(**vars(selection)), new_names)
    await send_post_reply(ctx, post, reply)


@register_action
async def update_preview(ctx: Context, action: PreviewImport) -> Reply:
    _, parsed_log = await _parse_stored_file(ctx, action)
    return await _build_preview(ctx, parsed_log, action)


@register_action
async def confirm_import(ctx: Context, action: ConfirmImport) -> Reply:
    async with ctx.bot.get_lock(action.post_id):  # a second press then finds the question closed
        post, parsed_log = await _parse_stored_file(ctx, action)
        new_names = await _list_new_names(ctx, parsed_log)
        result = await _import_log(ctx, post, parsed_log, await search_members(ctx, new_names), action)
        return _present_result(ctx, result, parsed_log, action, new_names)


async def _parse_stored_file(ctx: Context, selection: PreviewImport) -> tuple[Post, ParsedLog]:
    post_id = selection.post_id
    question = await ctx.database.read(questions.require_question, ctx.board_id, ctx.actor, post_id, asked_at=post_id)
    post = await ctx.database.read(posts.require_post, ctx.board_id, post_id)
    return post, await _parse_file(ctx, question.file or b"", post, selection)


async def _parse_file(ctx: Context, data: bytes, post: Post, selection: PreviewImport) -> ParsedLog:
    importer = await resolve_mention(ctx, Person("", post.poster_id))
    context = ImportContext(importer, post.night, ctx.bot.timezone)
    try:
        return await SPREADSHEET_WORKER.run(partial(parse_spreadsheet, data, context, selection.choices))
    except WorkerError as error:
        log.warning("A spreadsheet could not be read: %s", error)
        raise build_worker_error(error, "file", "save just the games as CSV") from None


async def _list_new_names(ctx: Context, parsed_log: ParsedLog) -> list[str]:
    """Return the names to search for among the members. An export identifies members by ID instead."""
    if parsed_log.is_export:
        return []
    return list_unknown_names(parsed_log.people, await ctx.database.read(names.load_known_names, ctx.board_id))


async def _build_preview(ctx: Context, parsed_log: ParsedLog, selection: PreviewImport) -> Reply:
    is_allowed = await ctx.database.read(imports.may_import, ctx.board_id, ctx.actor, parsed_log.people)
    unsearched_names = list_unsearched_names(ctx, await _list_new_names(ctx, parsed_log))
    return present_preview(parsed_log, selection, is_allowed, unsearched_names, ctx.display_prefix)


async def _import_log(
    ctx: Context, post: Post, parsed_log: ParsedLog, members: dict[str, Person], confirmation: ConfirmImport | None
) -> ImportResult:
    identities = {
        person: person if person.user_id else members.get(normalize_name(person.name), person)
        for person in parsed_log.people
    }
    if parsed_log.is_export:
        identities |= _mark_namesake_guests(parsed_log.people)
    mode = confirmation.mode if confirmation else ImportMode.DETECT
    result = await ctx.database.write(
        imports.import_games, post, ctx.actor, parsed_log.entries, identities, mode, is_previewed=bool(confirmation)
    )
    if not result.is_rolled_back:
        schedule_redraw(ctx, (change.post_id for change in result.in_other_posts))
    return result


def _present_result(
    ctx: Context, result: ImportResult, parsed_log: ParsedLog, action: ConfirmImport, new_names: list[str]
) -> Reply:
    if result.is_rolled_back:
        return present_corrections(result, action)
    return present_import(result, parsed_log, list_unsearched_names(ctx, new_names))


def _mark_namesake_guests(people: list[Person]) -> dict[Person, Person]:
    """In an export, a name that occurs both with and without a member ID belongs to a guest too."""
    member_keys = {normalize_name(person.name) for person in people if person.user_id}
    namesakes = (person for person in people if not person.user_id and normalize_name(person.name) in member_keys)
    return {person: person._replace(is_guest=True) for person in namesakes}

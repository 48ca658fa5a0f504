"""Parse the photos that come with a command, together with its text."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import discord

from bot.client.attachments import download_attachment
from bot.client.context import Context
from bot.client.members import search_members
from bot.client.sending import show_typing
from bot.commands.score_arguments import parse_photo_caption, parse_scores
from bot.domain.entries import Entry, is_placeholder
from bot.domain.interpretations import Doubt, DoubtKind, Interpretation, ParseResult
from bot.domain.limits import check_message_game_count
from bot.domain.people import Person, normalize_name
from bot.domain.post_view import PostedGame
from bot.domain.posts import Post, PostKind
from bot.errors import UserError, WorkerError
from bot.parsers import photo
from bot.parsers.message.sheets import InvalidSheetError
from bot.parsers.photo.entries import build_entries
from bot.parsers.photo.screen import MAX_PHOTO_BYTES, Screen
from bot.presenters.failures import build_worker_error
from bot.presenters.preview import PHOTO_ADVICE
from bot.services import photos, post_views
from bot.templates import Usage, to_template
from bot.workers import PHOTO_WORKER

log = logging.getLogger(__name__)

MAX_PHOTOS_PER_MESSAGE = 4
MAX_QUEUED_PHOTOS = 4  # across all users


async def parse_photo_post(ctx: Context, post: Post, text: str, attachments: list[discord.Attachment]) -> ParseResult:
    """Once the photo is recorded, an edit is applied to its recorded games. Raises UserError."""
    caption = await parse_photo_caption(ctx, text, post.night)
    typed = await _parse_typed_scores(ctx, text, post.night)
    doubts: list[Doubt] = []
    if recorded_games := await ctx.database.read(post_views.load_post_games, post):
        entries = list(map(_convert_to_entry, recorded_games))
    else:
        try:
            entries, doubts = await _read_photos(ctx, post, attachments)
        except UserError:
            if not typed:
                raise
            return typed._replace(doubts=[*typed.doubts, Doubt(DoubtKind.UNREAD_PHOTO)])
    entries = _apply_typed_names(_apply_names(entries, caption.people), typed.entries if typed else [])
    entries = _assign_lone_row(entries, ctx.actor.person)
    # An unfinished game is not recorded, so nobody is asked for its name.
    entries = [entry for entry in entries if entry.score.is_finished or not is_placeholder(entry.person)] or entries
    options = [
        [entry._replace(night=night, is_dated=bool(caption.nights)) for entry in entries]
        for night in caption.nights or [post.night]
    ]
    matched = options[0] if recorded_games else await ctx.database.read(photos.match_recorded_games, post, options[0])
    return _build_result(matched, options, doubts, typed)


async def read_live_games(ctx: Context, attachments: list[discord.Attachment]) -> list[Entry]:
    """Return the rows of photos that will not be recorded. Raises UserError."""
    entries, _ = await _read_photos(ctx, ctx.build_post(PostKind.SCORE), attachments)
    return _assign_lone_row(entries, ctx.actor.person)


async def _read_photos(
    ctx: Context, post: Post, attachments: list[discord.Attachment]
) -> tuple[list[Entry], list[Doubt]]:
    """Return the rows, with their names resolved where possible. Raises UserError if there are none."""
    screens = await _parse_screens(ctx, attachments)
    entries = build_entries(screens, post.night)
    unread_count = sum(screen.unread_row_count for screen in screens)
    if not entries:
        cause = (
            "I could not be sure of any row in that picture." if unread_count else "I see no scores in that picture."
        )
        raise UserError(cause, PHOTO_ADVICE)
    check_message_game_count(len(entries))
    names = [entry.screen_name for entry in entries if entry.screen_name]
    people = await ctx.database.read(photos.resolve_screen_names, post, ctx.actor.person, names)
    members = await search_members(ctx, (name for name in names if name not in people))
    people |= {name: members[key] for name in names if (key := normalize_name(name)) in members}
    doubts = [Doubt(DoubtKind.PHOTO), *([Doubt(DoubtKind.UNREAD_ROWS, str(unread_count))] if unread_count else [])]
    for number, screen in enumerate(screens, 1):
        if not (screen.rows or screen.unread_row_count):
            doubts.append(Doubt(DoubtKind.EMPTY_PHOTO, str(number)))
    return [entry._replace(person=people.get(entry.screen_name or "", entry.person)) for entry in entries], doubts


async def _parse_typed_scores(ctx: Context, text: str, tonight: str) -> ParseResult | None:
    with suppress(UserError, InvalidSheetError):
        typed = await parse_scores(ctx, text, tonight)
        return typed if typed.entries else None
    return None


async def _parse_screens(ctx: Context, attachments: list[discord.Attachment]) -> list[Screen]:
    if not photo.is_installed():
        raise UserError("I cannot read photos here,", t"so type the scores, as in {Usage('score Me 142 Dave 120')}.")
    if len(attachments) > MAX_PHOTOS_PER_MESSAGE:
        raise UserError("That is too many pictures.", t"One message holds up to {MAX_PHOTOS_PER_MESSAGE}.")
    screens = []
    for attachment in attachments:
        if PHOTO_WORKER.job_count >= MAX_QUEUED_PHOTOS:
            raise UserError("I have several pictures to read already.", "Send it again in a minute.")
        await show_typing(ctx)
        data = await download_attachment(ctx, attachment, MAX_PHOTO_BYTES, "Send a smaller picture.")
        try:
            screens.append(await PHOTO_WORKER.run(partial(photo.parse_photo, data)))
        except WorkerError as error:
            log.warning("A photo could not be read: %s", error)
            raise build_worker_error(error, "picture", "type the scores") from None
        except UserError as error:
            raise UserError(t"{attachment.filename}: " + to_template(error.cause), error.advice) from None
    return screens


def _convert_to_entry(game: PostedGame) -> Entry:
    person = Person(game.bowler.name, game.bowler.user_id)
    return Entry(person, game.score, game.night, side=game.side, team=game.team, handicap=game.handicap)


def _apply_names(entries: list[Entry], people: Sequence[Person]) -> list[Entry]:
    """`people` name the rows if there is one for each row without a name, or one for every row."""
    indexes = [index for index, entry in enumerate(entries) if is_placeholder(entry.person)]
    if len(people) == len(entries):
        indexes = list(range(len(entries)))
    people_by_index = dict(zip(indexes, people, strict=True)) if len(indexes) == len(people) else {}
    return [entry._replace(person=people_by_index.get(index, entry.person)) for index, entry in enumerate(entries)]


def _assign_lone_row(entries: list[Entry], poster: Person) -> list[Entry]:
    return [entries[0]._replace(person=poster)] if len(entries) == 1 and is_placeholder(entries[0].person) else entries


def _apply_typed_names(entries: list[Entry], typed_entries: Sequence[Entry]) -> list[Entry]:
    """A typed score names the only row with that total."""
    totals = [entry.score.total for entry in entries]
    people = {entry.score.total: entry.person for entry in typed_entries if totals.count(entry.score.total) == 1}
    return [entry._replace(person=people.get(entry.score.total, entry.person)) for entry in entries]


def _build_result(
    matched: list[Entry], options: list[list[Entry]], doubts: list[Doubt], typed: ParseResult | None
) -> ParseResult:
    """`matched` is the first of `options`, one for each possible night, as matched to the board's games."""
    interpretations = [Interpretation(matched)]
    if matched[0].night != options[0][0].night and not any(is_placeholder(entry.person) for entry in options[0]):
        interpretations.append(Interpretation([entry._replace(is_dated=True) for entry in options[0]]))
    if len(options) > 1:
        doubts.append(Doubt(DoubtKind.DATE_ORDER))
        interpretations.append(Interpretation(options[1], doubts[-1]))
    totals = {entry.score.total for entry in options[0]}
    if typed and (missing := [entry.score.total for entry in typed.entries if entry.score.total not in totals]):
        doubts.append(Doubt(DoubtKind.CAPTION_MISMATCH, " and ".join(map(str, missing))))
        interpretations.append(Interpretation(typed.entries, doubts[-1]))
    return ParseResult(interpretations, doubts)

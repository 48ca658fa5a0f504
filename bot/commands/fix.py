"""`!fix`, the Fix button and their form."""

from discord import app_commands

from bot.client.components import get_modal_text
from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.members import search_members
from bot.client.sending import open_form, send_reply
from bot.commands.night import parse_night_argument
from bot.commands.post_replies import schedule_redraw, send_post_reply
from bot.commands.score_arguments import list_unknown_names
from bot.domain.identifiers import PostId
from bot.domain.people import Person
from bot.domain.posts import PostKind
from bot.domain.questions import Question
from bot.domain.results import FixResult
from bot.errors import UserError
from bot.parsers.form import parse_form
from bot.presenters import fix as presenter
from bot.presenters.actions import OpenNightForm, ReopenNightForm, SubmitNightForm
from bot.presenters.reply import Reply
from bot.services import fixes, names, questions


@register_command("fix")
@app_commands.describe(date="Such as yesterday, Friday or Mar 13. Leave it out for tonight or last night.")
async def fix_night(ctx: Context, *, date: str = "") -> Reply | None:
    """Correct a night, or type a new one, in a form."""
    if date.strip():
        nights = parse_night_argument(ctx, date, "fix")
    else:
        nights = [await ctx.database.read(fixes.choose_night, ctx.board_id, ctx.night)]
    if ctx.interaction and len(nights) == 1:
        await open_night_form(ctx, OpenNightForm(nights[0], None))
        return None
    return presenter.present_fix_buttons(nights)


@register_action
async def open_night_form(ctx: Context, action: OpenNightForm) -> None:
    form = await ctx.database.write(fixes.open_form, ctx.board_id, ctx.actor, action.night, action.post_id)
    await open_form(ctx, presenter.build_form(form, action.night, action.post_id))


@register_action
async def reopen_night_form(ctx: Context, action: ReopenNightForm) -> None:
    await open_form(ctx, presenter.build_form(await _load_form(ctx, action), action.night, action.post_id))


@register_action
async def submit_night_form(ctx: Context, action: SubmitNightForm) -> None:
    assert ctx.interaction
    form = (await _load_form(ctx, action))._replace(text=get_modal_text(ctx.interaction))
    try:
        result = await _apply_form(ctx, action, form.text or "")
    except UserError as error:
        await ctx.database.write(questions.save_question, form)
        await send_reply(ctx, presenter.present_rejected_form(error, action, ctx.display_prefix))
        return
    await send_post_reply(ctx, result.post, presenter.present_fix(result))
    schedule_redraw(ctx, result.stale_post_ids)
    if (origin := result.answered_post) and origin.reply_id and origin.channel_id == ctx.channel.id:
        await send_reply(ctx, presenter.ANSWERED_BY_FORM, edit_message_id=origin.reply_id, edit_only=True)


async def _load_form(ctx: Context, action: ReopenNightForm) -> Question:
    return await ctx.database.read(questions.require_question, ctx.board_id, ctx.actor, action.form_id, action.form_id)


async def _apply_form(ctx: Context, action: SubmitNightForm, text: str) -> FixResult:
    rows = parse_form(text, action.night, ctx.night)
    known_names = await ctx.database.read(names.load_known_names, ctx.board_id)
    people = [Person(row.name.removeprefix("@")) for row in rows if any(row.scores)]
    members = await search_members(ctx, list_unknown_names(people, known_names))
    post = ctx.build_post(PostKind.FIX)._replace(id=PostId(ctx.actor.event_id))
    return await ctx.database.write(fixes.apply_fix, post, ctx.actor, action.form_id, rows, members, action.post_id)

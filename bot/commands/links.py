"""`!link`, `!unlink` and the buttons that correct a name."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.client.members import search_members
from bot.client.sending import respond, send_reply
from bot.commands.bowler_arguments import complete_bowler, complete_guest, parse_bowler_pair, resolve_mention
from bot.commands.post_replies import schedule_redraw, update_post_reply
from bot.domain.people import Person, normalize_name
from bot.domain.post_view import PostChanges
from bot.domain.posts import PostKind
from bot.errors import UserError
from bot.presenters.actions import ApproveLink, ClaimGuest, ReassignToGuest, ReassignToPoster
from bot.presenters.links import present_link, present_reassignment, present_unlink
from bot.presenters.reply import Reply
from bot.services import links, names, posts, reassignment
from bot.templates import Usage


@register_command("link", required=["guest", "bowler"], is_replayed=True)
@app_commands.describe(guest="The guest's name.", bowler="Who that really is: a mention, another guest, or a new name.")
@app_commands.autocomplete(guest=complete_guest, bowler=complete_bowler)
async def link_guest(ctx: Context, *, guest: str = "", bowler: str = "") -> Reply:
    """Count a guest's games, past and future, as another bowler's."""
    source, target = await parse_bowler_pair(ctx, guest, bowler)
    if target is None:
        advice = t"Try {Usage('link Dda Dad')}, or {Usage('link Bobby me')}."
        raise UserError("Name the guest, then who that really is.", advice)
    target_key = normalize_name(target.name)
    if not target.user_id and target_key not in await ctx.database.read(names.load_known_names, ctx.board_id):
        target = (await search_members(ctx, [target.name])).get(target_key, target)
    result = await ctx.database.write(links.link_guest, ctx.board_id, ctx.actor, source, target)
    schedule_redraw(ctx, (change.post_id for change in result.state_changes))
    return present_link(result, ctx.actor.user_id)


@register_command("unlink", required=["guest"], is_replayed=True)
@app_commands.describe(guest="The guest's name.")
@app_commands.autocomplete(guest=complete_guest)
async def unlink_guest(ctx: Context, *, guest: str = "") -> Reply:
    """Make a linked guest their own bowler again."""
    if not guest.strip():
        raise UserError("Name the guest.", t"Try {Usage('unlink Dda')}.")
    person, _ = await parse_bowler_pair(ctx, guest, "")  # users often repeat both names from `!link`
    result = await ctx.database.write(links.unlink_guest, ctx.board_id, ctx.actor, person)
    schedule_redraw(ctx, (change.post_id for change in result.state_changes))
    return present_unlink(result)


@register_action
async def approve_link(ctx: Context, action: ApproveLink) -> None:
    result = await ctx.database.write(
        links.approve_link, ctx.board_id, ctx.actor, action.guest_id, action.bowler_id, action.requester_id
    )
    reply = present_link(result, action.requester_id)
    changed_post_ids = {change.post_id for change in result.state_changes}
    if post := await ctx.database.read(posts.find_post_by_message, ctx.board_id, ctx.message.id):
        await update_post_reply(ctx, post.id, PostChanges(notes=reply.blocks))
        changed_post_ids.discard(post.id)
    else:
        await respond(ctx, reply)
    schedule_redraw(ctx, changed_post_ids)


@register_action
async def claim_guest(ctx: Context, action: ClaimGuest) -> None:
    member = await resolve_mention(ctx, Person("", action.user_id))
    result = await ctx.database.write(links.claim_guest, ctx.board_id, ctx.actor, action.guest_id, member)
    await send_reply(ctx, present_link(result, ctx.actor.user_id))  # public, since someone else may have to approve
    schedule_redraw(ctx, (change.post_id for change in result.state_changes))


@register_action
async def reassign_to_guest(ctx: Context, action: ReassignToGuest) -> None:
    post, guest = await ctx.database.write(
        reassignment.reassign_to_guest, ctx.board_id, ctx.actor, action.post_id, action.bowler_id
    )
    if post.kind is PostKind.IMPORT:
        await send_reply(ctx, present_reassignment(guest))
    else:
        await update_post_reply(ctx, post.id, PostChanges())


@register_action
async def reassign_to_poster(ctx: Context, action: ReassignToPoster) -> None:
    await ctx.database.write(reassignment.reassign_to_poster, ctx.board_id, ctx.actor, action.post_id, action.bowler_id)
    await update_post_reply(ctx, action.post_id, PostChanges())

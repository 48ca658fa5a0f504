"""Replies, notes and buttons that link guests to other bowlers."""

from collections.abc import Sequence

from bot.domain.games import GameState
from bot.domain.identifiers import PostId, UserId
from bot.domain.people import Bowler, Namesakes, find_similar_name, normalize_name
from bot.domain.post_view import PostView
from bot.domain.results import LinkResult
from bot.presenters.actions import ApproveLink, ReassignToGuest, ReassignToPoster
from bot.presenters.formatting import escape_markdown, format_count, format_games, format_list
from bot.presenters.reply import Choice, Reply

_MAX_CORRECTION_BUTTONS = 8


def present_link(result: LinkResult, requester_id: UserId | None) -> Reply:
    guest, owner = escape_markdown(result.guest.name), escape_markdown(result.owner.name)
    game_count_text = format_count(result.game_count, "game")
    if result.needs_approval:
        blocks = [
            f"**Is {guest} really {owner}?** That would move {game_count_text}.",
            f"It takes a press from someone else who has posted for {guest}, or a moderator.",
        ]
        approval = ApproveLink(result.guest.id, result.owner.id, requester_id)
        return Reply(blocks, [Choice(f"Yes, {result.guest.name} is {result.owner.name}", approval)])
    if result.guest.id == result.owner.id:
        return Reply([f"**{guest} is now spelt {owner}.**"])
    subject = f"{game_count_text} moved, and new ones" if result.game_count else "New games"
    blocks = [f"**{guest} is now {owner}.** {subject} for {guest} go to {owner}."]
    return Reply(blocks + _describe_state_changes(result))


def present_unlink(result: LinkResult) -> Reply:
    guest, owner = escape_markdown(result.guest.name), escape_markdown(result.owner.name)
    return Reply(
        [
            f"**{guest} is a guest again,** with {format_count(result.game_count, 'game')} back from {owner}.",
            *_describe_state_changes(result),
        ]
    )


def present_reassignment(guest: Bowler) -> Reply:
    return Reply([f"**Those games are now the guest {escape_markdown(guest.name)}'s.**"])


def describe_matched_members(members: Sequence[Bowler]) -> str:
    names = format_list([escape_markdown(member.name) for member in members])
    noun = "members" if len(members) > 1 else "member"
    return f"I took {names} to be the {noun} of that name." if members else ""


def describe_new_guests(guests: Sequence[Bowler]) -> str:
    names = format_list([escape_markdown(guest.name) for guest in guests])
    noun = "guests" if len(guests) > 1 else "guest"
    return f"New {noun}: {names}." if guests else ""


def build_make_guest_button(post_id: PostId, member: Bowler) -> Choice:
    return Choice(f"Make {member.name} a guest", ReassignToGuest(post_id, member.id))


def build_name_correction_buttons(view: PostView) -> list[Choice]:
    """Return a button for each name in the post that may have resolved to the wrong bowler."""
    post_bowlers = {game.bowler for game in view.games}
    known_bowlers = view.known_bowlers if view.new_guests else ()
    candidates = {normalize_name(bowler.name): bowler for bowler in known_bowlers if bowler not in post_bowlers}
    buttons = [build_make_guest_button(view.post.id, member) for member in view.changes.members_by_name]
    for guest in view.new_guests:
        if similar_name := find_similar_name(guest.name, candidates):
            intended = candidates[similar_name]
            buttons.append(Choice(f"I meant {intended.name}", ApproveLink(guest.id, intended.id, view.post.poster_id)))
        elif len(post_bowlers) == 1:
            buttons.append(Choice("That was me", ReassignToPoster(view.post.id, guest.id)))
    buttons += map(build_join_button, view.namesakes)
    return list({button.action: button for button in buttons}.values())[:_MAX_CORRECTION_BUTTONS]


def describe_namesakes(pair: Namesakes) -> str:
    return f"{escape_markdown(pair.guest.name)} and the member {escape_markdown(pair.member.name)} are kept apart."


def build_join_button(pair: Namesakes) -> Choice:
    link = ApproveLink(pair.guest.id, pair.member.id, requester_id=pair.member.user_id)
    return Choice(f"Join {pair.guest.name} to {pair.member.name}", link)


def _describe_state_changes(result: LinkResult) -> list[str]:
    labels = {
        GameState.DUPLICATE: "Posted twice, so counted once",
        GameState.EXCLUDED: "Not counted, since that score was taken off",
        GameState.COUNTED: "Counted again",
    }
    return [
        f"{label}: {format_games(games)}."
        for state, label in labels.items()
        if (games := [(change.name, change.total) for change in result.state_changes if change.state is state])
    ]

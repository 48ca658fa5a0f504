"""The confirmation before an erasure, and its outcomes."""

from bot.domain.identifiers import UserId
from bot.domain.limits import BACKUP_RETENTION_DAYS
from bot.domain.results import ErasureScope
from bot.presenters.actions import CheckErasure, ConfirmErasure
from bot.presenters.formatting import escape_markdown, format_count, format_list
from bot.presenters.reply import Choice, Reply

ERASED = Reply(["**Your games and name are erased.** Messages already in Discord stay until someone deletes them."])
REBUILD_PENDING = Reply(
    ["**You are off every board, but the host's file may still hold traces.** I keep trying to clear them."],
    [Choice("Check again", CheckErasure())],
)
CANCELLED = Reply(["**Nothing was erased.**"])


def present_confirmation(user_id: UserId, scope: ErasureScope, prefix: str) -> Reply:
    blocks = [
        "**Erase you from Pinfall?** This cannot be undone.",
        "It erases your name and your games in every channel, and all of your DM board. "
        "Games that you posted for others in a server stay. "
        "Past nights and titles are worked out again without you, so their winners may change. "
        f"The host's daily backups take {BACKUP_RETENTION_DAYS} days to go.",
    ]
    guests = [
        f"{escape_markdown(guest.name)} ({format_count(game_count, 'game')})" for guest, game_count in scope.guests
    ]
    if scope.other_board_guest_count:  # their names are not shown in this channel
        guests.append(f"{format_count(scope.other_board_guest_count, 'guest')} in other channels")
    if guests:
        blocks.append(f"Linked to you, and so erased too: {format_list(guests, 20)}. `{prefix}unlink` spares a guest.")
    if scope.namesake:
        blocks.append(
            f"{escape_markdown(scope.namesake.name)} is not linked to you, and stays. "
            f"If that is you, `{prefix}link` it first."
        )
    confirm_action = ConfirmErasure(user_id, is_confirmed=True, guest_count=scope.guest_count)
    buttons = [
        Choice("Erase everything", confirm_action, is_destructive=True),
        Choice("Keep it", ConfirmErasure(user_id, is_confirmed=False, guest_count=scope.guest_count)),
    ]
    return Reply(blocks, buttons, is_private=True)


def present_changed_scope(user_id: UserId, scope: ErasureScope, prefix: str) -> Reply:
    reply = present_confirmation(user_id, scope, prefix)
    return reply._replace(blocks=["**Nothing is erased yet:** another guest was linked to you.", *reply.blocks])

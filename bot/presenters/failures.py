"""Error replies."""

from bot.domain.name_resolution import UnlinkedGuestError
from bot.errors import StorageError, StorageFailure, UserError, WorkerError, WorkerTimeoutError
from bot.parsers.message.sheets import InvalidSheetError
from bot.presenters.actions import ClaimGuest
from bot.presenters.formatting import escape_markdown, format_code_block
from bot.presenters.rendering import render_text
from bot.presenters.reply import Choice, Reply
from bot.presenters.tables import format_error_position

_STORAGE_FAILURES = {
    StorageFailure.DISK_FULL: "disk is full",
    StorageFailure.LOCKED: "database is locked",
    StorageFailure.READ_ONLY: "database is read-only",
    StorageFailure.OTHER: "storage failed",
}
INTERNAL_ERROR = Reply(["**Sorry, that went wrong on my side.** It is in the host's log."], is_private=True)
RATE_LIMITED = Reply(["**That is a lot at once.** I will answer again after a ten-second pause."], is_private=True)


def present_error(error: UserError | InvalidSheetError | StorageError, prefix: str) -> Reply:
    if isinstance(error, StorageError):
        return Reply(
            [f"**That could not be done:** {describe_storage_error(error)}. Try again later."], is_private=True
        )
    if isinstance(error, UserError):
        text = f"**{render_text(error.cause, prefix)}** {render_text(error.advice, prefix)}".strip()
        return Reply([text], _build_remedy_buttons(error), is_private=True)
    owner_prefix = f"{escape_markdown(error.owner.name)}'s sheet: " if error.owner else ""
    blocks = [f"{owner_prefix}**{error.error.cause}** {error.error.advice}".strip()]
    if error_position := format_error_position(error.error):
        blocks.append(format_code_block(error_position))
    return Reply(blocks, is_private=True)


def build_worker_error(error: WorkerError, noun: str, alternative: str) -> UserError:
    """The cause may be the host's load or memory, so this does not blame the input."""
    if isinstance(error, WorkerTimeoutError):
        cause = t"I ran out of time reading that {noun}; my host may be busy."
    else:
        cause = t"Something failed on my side while I was reading that {noun}."
    return UserError(cause, t"Send it again in a minute, or {alternative}.")


def describe_storage_error(error: StorageError) -> str:
    return f"the host's {_STORAGE_FAILURES[error.failure]}"


def _build_remedy_buttons(error: UserError) -> list[Choice]:
    if isinstance(error, UnlinkedGuestError) and error.member.user_id:
        return [Choice("Link them", ClaimGuest(error.guest.id, error.member.user_id))]
    return []

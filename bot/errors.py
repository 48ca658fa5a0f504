"""Expected failures, which are reported as a message and never as a traceback."""

from enum import Enum, auto

from bot.templates import Text, Usage, format_plain


class UserError(Exception):
    """A rejected command. `cause` says what is wrong, and `advice` what would work."""

    def __init__(self, cause: Text, advice: Text = "") -> None:
        super().__init__(cause, advice)
        self.cause = cause
        self.advice = advice

    def __str__(self) -> str:
        return f"{format_plain(self.cause)} {format_plain(self.advice)}".strip()


class OutdatedButtonError(UserError):
    """The button's action is unknown, or its precondition no longer holds."""

    def __init__(self) -> None:
        advice = t"{Usage('history')} shows what counts now, and can change it."
        super().__init__("That button is out of date.", advice)


class GameNotFoundError(UserError):
    """The referenced post or game is not stored on this board."""

    def __init__(self) -> None:
        super().__init__("That game is no longer stored.")


class StorageFailure(Enum):
    DISK_FULL = auto()
    LOCKED = auto()
    READ_ONLY = auto()
    OTHER = auto()


class StorageError(Exception):
    """The database could not be read or written. The transaction was rolled back."""

    def __init__(self, message: str, failure: StorageFailure = StorageFailure.OTHER) -> None:
        super().__init__(message)
        self.failure = failure


class WorkerError(Exception):
    """A worker job failed: its process exited, or it raised an unexpected exception such as MemoryError."""


class WorkerTimeoutError(WorkerError):
    """A worker job exceeded its timeout."""


class HostError(Exception):
    """A fatal error, with a one-sentence message for the operator."""


class CorruptDatabaseError(HostError):
    """The database file failed its integrity check."""

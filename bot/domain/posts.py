"""A post is a command that can change a board."""

from datetime import UTC, datetime, timedelta
from enum import IntEnum, StrEnum
from typing import NamedTuple

from bot.domain.identifiers import BoardId, PostId, UserId
from bot.domain.snowflakes import Snowflake, convert_to_snowflake

EDIT_WINDOW_HOURS = 72
EDIT_WINDOW = timedelta(hours=EDIT_WINDOW_HOURS)


class PostKind(StrEnum):
    SCORE = "score"
    IMPORT = "import"
    FIX = "fix"
    UNDO = "undo"


class Authority(IntEnum):
    """A user's permission level for one game. A decision can be overridden only at the same level or higher."""

    NONE = 0
    POSTER = 1
    BOWLER = 2
    MODERATOR = 3


class Post(NamedTuple):
    id: PostId
    kind: PostKind
    board_id: BoardId
    guild_id: int | None
    channel_id: int
    poster_id: UserId | None  # None once the poster is erased
    night: str
    is_slash: bool
    by_moderator: bool = False
    digest: bytes | None = None  # of the latest message text
    edited_at: float = 0  # Unix time, or 0 if never edited
    reply_id: int | None = None
    is_sealed: bool = False  # a bowler in it was erased, so edits may not add bowlers
    is_settled: bool = False  # its games were recorded through Fix instead, so an edit would double them
    is_correction: bool = False  # the text says so, as in "oops, 145"
    may_correct: bool = False  # the text suggests it, as in "mine was 145"
    wrong_total: int | None = None  # the 154 in "145, not 154"
    is_about_last_game: bool = False  # as in "my last game was 164"
    undone_by: Authority = Authority.NONE  # for an import: NONE unless it is undone
    is_retry: bool = False  # repeats the poster's previous post, which had no reply

    @property
    def submitted_at(self) -> Snowflake:
        """When the current text was posted or edited."""
        if not self.edited_at:
            return self.id
        return max(self.id, convert_to_snowflake(datetime.fromtimestamp(self.edited_at, UTC)))

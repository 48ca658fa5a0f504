"""The result of parsing a message or a photo: its games, and any reasons to preview them."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.domain.entries import Entry

MAX_INTERPRETATIONS = 4


class DoubtKind(Enum):
    UNKNOWN_WORD = auto()
    UNUSED_NAME = auto()
    UNNAMED_ROW = auto()
    COUNTED_NUMBER = auto()
    OMITTED_NUMBER = auto()
    ASSUMED_NAME = auto()
    IGNORED_NAME = auto()
    SIMILAR_NAME = auto()
    OWNER = auto()
    TOTAL_OR_FRAME = auto()
    SUM_OR_GAME = auto()
    WRONG_SUM = auto()
    DATE_ORDER = auto()
    DATE_SCOPE = auto()
    MISSED_GAMES = auto()
    REPLIED_MESSAGE = auto()
    CHAT = auto()
    # From comparison with the board
    EARLIER_NIGHT = auto()
    UNDATED_POST = auto()
    RUNNING_TOTAL = auto()
    RECENT_TOTALS = auto()
    QUOTED_TOTAL = auto()
    # From a photo
    PHOTO = auto()
    UNREAD_ROWS = auto()
    EMPTY_PHOTO = auto()
    UNREAD_PHOTO = auto()
    CAPTION_MISMATCH = auto()


class Doubt(NamedTuple):
    kind: DoubtKind
    subject: str = ""  # the words, name or number in question
    alternative: str = ""  # what `subject` may stand for
    night: str | None = None  # on the board, which Fix then opens


class Interpretation(NamedTuple):
    entries: list[Entry]
    reversed_doubt: Doubt | None = None  # the one that it decides differently from the first interpretation


class IntentKind(Enum):
    NEW = auto()
    CONTINUATION = auto()  # "and 126"
    ADDITION = auto()  # "forgot Cy, 99"
    POSSIBLE_CORRECTION = auto()  # "mine was 146"
    CORRECTION = auto()  # "oops, 146"

    @property
    def is_correction(self) -> bool:
        return self in (IntentKind.CORRECTION, IntentKind.POSSIBLE_CORRECTION)


class Intent(NamedTuple):
    kind: IntentKind = IntentKind.NEW
    wrong_total: int | None = None  # the 154 in "145, not 154"
    is_about_last_game: bool = False  # "my last game was 164"
    is_unnamed: bool = False  # the text names no bowler, not even "me"


class ParseResult(NamedTuple):
    interpretations: Sequence[Interpretation]  # the likeliest first; at least one, though it may have no entries
    doubts: Sequence[Doubt] = ()  # empty if the result is certain
    intent: Intent = Intent()

    @property
    def entries(self) -> list[Entry]:
        return self.interpretations[0].entries

"""The parser's arguments and result. They are plain values, since it runs in a worker process."""

from collections.abc import Sequence
from datetime import tzinfo
from enum import Enum, Flag, StrEnum, auto
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.people import Person
from bot.errors import UserError
from bot.templates import Text

MAX_FILE_BYTES = 10 * 2**20
MAX_UNPACKED_BYTES = 80 * 2**20
MAX_GAMES = 100_000
MAX_ROWS = 250_000
MAX_COLUMNS = 1_000
MAX_CELLS = 3_000_000
MAX_SHEETS = 200
ALL_SHEETS = "all"


class FileTooLargeError(UserError):
    def __init__(self, cause: Text, advice: Text = "Split it, and import each part.") -> None:
        super().__init__(cause, advice)


class DateOrder(StrEnum):
    DAY_FIRST = "dmy"
    MONTH_FIRST = "mdy"
    YEAR_FIRST = "ymd"


class Source(StrEnum):
    """Where bowlers or dates come from, if not from a column."""

    NONE = auto()  # the games are the importer's, or undated
    HEADINGS = auto()  # each score column's heading


class RowDoubt(Flag):
    """Why a row may hold no game. The preview's menu includes or excludes the rows of each kind."""

    SUM = auto()  # or another aggregate of the rows above
    POSSIBLE_SUM = auto()
    LABEL = auto()  # a cell marks it as an absence, a handicap score, an average or a shared game
    POSSIBLE_LABEL = auto()
    SERIES = auto()
    REPEAT = auto()


class ImportContext(NamedTuple):
    importer: Person
    tonight: str
    timezone: tzinfo | None


class ImportChoices(NamedTuple):
    """A user's edits to the detected mapping. None keeps what was detected."""

    sheet: str | None = None  # a worksheet's index, or ALL_SHEETS
    encoding: str | None = None
    bowler: str | None = None  # a Source, or a Column.key
    date: str | None = None  # likewise
    date_order: DateOrder | None = None
    # Bit masks, with a flag for each RowDoubt and each distinct heading of a score candidate in the file.
    edited_flags: int = 0
    selected_flags: int = 0

    def counts_rows(self, doubt: RowDoubt) -> bool:
        if doubt.value & self.edited_flags:
            return bool(doubt.value & self.selected_flags)
        return doubt in RowDoubt.POSSIBLE_SUM | RowDoubt.POSSIBLE_LABEL | RowDoubt.REPEAT


class OptionList(NamedTuple):
    labels: dict[str | None, str]  # by the value for ImportChoices; a label may be the file's own text
    selected: str | None


class ScoreOption(NamedTuple):
    label: str
    flag: int
    is_selected: bool


class NoticeKind(Enum):
    """Something that the preview mentions."""

    UNUSED_SHEETS = auto()
    INFERRED_BOWLERS = auto()
    INFERRED_DATES = auto()
    INFERRED_SCORES = auto()
    INFERRED_FRAMES = auto()
    BOWLER_HEADINGS = auto()
    DATE_HEADINGS = auto()
    UNUSED_NAMES = auto()  # in titles or sheet names
    UNKNOWN_COLUMNS = auto()
    KNOWN_COLUMNS = auto()  # ignored because of their headings, which is no reason to preview
    REPEATED_COLUMNS = auto()
    SKIPPED_ROWS = auto()  # labelled as totals, averages or absences, which is no reason to preview either
    ROWS_ABOVE_HEADER = auto()
    AMBIGUOUS_NAMES = auto()
    ANNOTATED_SCORES = auto()
    SCORES_IN_NOTES = auto()  # of rows that have no game
    OUTLYING_DATES = auto()
    BLANK_KEYS = auto()
    UNREADABLE_FRAMES = auto()
    NO_DATES = auto()


type Notice = tuple[NoticeKind | RowDoubt, str]  # the subject is a column's title, a cell, a night or a row's number


class BadRow(NamedTuple):
    number: int  # as the spreadsheet shows it
    cause: Text
    sheet: str | None = None  # None in a CSV file


class DateQuestion(NamedTuple):
    cell: str | None  # valid in every order; None if the file only mixes orders
    orders: Sequence[DateOrder]  # the entries use the first


class ParsedLog(NamedTuple):
    entries: list[Entry]  # never empty
    people: list[Person]
    span: tuple[str, str] | None  # the first and the last night, if any game has one
    has_undated: bool
    is_export: bool
    words: frozenset[str]  # in every cell and sheet name, used or not
    code_page: str | None  # the encoding of a CSV file that is not Unicode
    notices: dict[NoticeKind | RowDoubt, list[str]]  # the distinct subjects of each
    bad_rows: list[BadRow]  # the first few
    bad_row_count: int
    date_question: DateQuestion | None
    menus: dict[str, OptionList]  # by the field of ImportChoices that each sets
    score_options: list[ScoreOption]

    @property
    def is_uncertain(self) -> bool:
        has_notices = bool(self.notices.keys() - {NoticeKind.KNOWN_COLUMNS, NoticeKind.SKIPPED_ROWS})
        return has_notices or bool(self.code_page or self.bad_rows or self.date_question or "sheet" in self.menus)

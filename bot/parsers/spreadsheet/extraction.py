"""Apply a ColumnMapping to a table's rows."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.identifiers import UserId
from bot.domain.people import MENTION_PATTERN, Person, normalize_name, parse_person
from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.spreadsheet import model, vocabulary
from bot.parsers.spreadsheet.cells import extract_scores, is_absence, is_blank_marker, is_summary_label, parse_integer
from bot.parsers.spreadsheet.certainty import list_note_notices
from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.dates import DateParser
from bot.parsers.spreadsheet.doubtful_rows import DoubtfulRows, find_doubtful_rows
from bot.parsers.spreadsheet.frames import score_frames
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.mapping import SCORE_ROLES, ColumnMapping, Role, ScoreSlot
from bot.parsers.spreadsheet.model import BadRow, FileTooLargeError, ImportChoices, Notice, NoticeKind, RowDoubt
from bot.parsers.spreadsheet.ordering import sort_nights
from bot.parsers.spreadsheet.summary_rows import find_aggregate_rows, find_labelled_rows
from bot.parsers.spreadsheet.tables import Table
from scoring.rules import FRAMES, MAX_BALLS, PERFECT_SCORE

_MIN_UNREADABLE_ROWS = 3  # before the frames are abandoned for the totals
_MIN_REPEATED_GAMES = 3
_MIN_DISCORD_ID_LENGTH = 17  # a shorter member number is a league's own, or was rounded by Excel
_IMPORTER_NAMES = ("me", "myself")

type FrameRows = list[list[int]]  # a game's row indexes, by frame


@dataclass
class Extraction:
    entries: list[Entry] = field(default_factory=list)
    bad_rows: list[BadRow] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)


class _ParsedRow(NamedTuple):
    entries: list[Entry]
    timestamps: list[datetime | None]  # one for each entry
    errors: list[UserError]


def extract_games(
    table: Table, mapping: ColumnMapping, importer: Person, dates: DateParser, choices: ImportChoices
) -> Extraction:
    """Raises UserError if there are more than MAX_GAMES."""
    result, reader = Extraction(), _RowReader(table, mapping, importer, dates)
    labelled_rows = set() if mapping.is_export else find_labelled_rows(mapping)
    rows: dict[int, _ParsedRow] = {}
    last_entries: list[Entry] = []
    game_count = 0
    for row, frame_rows in _group_rows(mapping, len(table.row_numbers)):
        parsed = _ParsedRow([], [], []) if row in labelled_rows else reader.read_row(row, frame_rows)
        is_empty = not parsed.entries or (
            reader.has_frames(row) and _is_running_total_row(parsed.entries[0], last_entries)
        )
        if is_empty and not parsed.errors:
            result.notices.append((NoticeKind.SKIPPED_ROWS, table.format_row_number(row)))
            continue
        rows[row], last_entries = parsed, parsed.entries or last_entries
        game_count += len(parsed.entries)
        check_game_count(game_count)

    doubts = {} if mapping.is_export else _find_doubts(table, mapping, rows, labelled_rows)
    timestamps = []
    for row, parsed in rows.items():
        if row in doubts:
            doubt, text = doubts[row]
            result.notices.append((doubt, table.format_row_number(row) + (f" ({text})" if text else "")))
            if not choices.counts_rows(doubt):
                continue
        if parsed.errors:
            result.bad_rows.append(BadRow(table.row_numbers[row], parsed.errors[0].cause, table.sheet_name or None))
        result.entries += parsed.entries
        timestamps += parsed.timestamps

    is_unreadable = len(result.bad_rows) >= max(len(result.entries) + 1, _MIN_UNREADABLE_ROWS)
    if is_unreadable and mapping.frame_layouts and mapping.get_columns(*SCORE_ROLES):
        result = extract_games(table, mapping._replace(frame_layouts=()), importer, dates, choices)
        result.notices.append((NoticeKind.UNREADABLE_FRAMES, ""))
        return result
    result.notices += [(NoticeKind.ROWS_ABOVE_HEADER, str(number)) for number in table.unread_row_numbers]
    result.notices += reader.notices
    if not mapping.get_column(Role.FRAME_NUMBER):  # where `rows` has only the first row of each game
        result.notices += list_note_notices(table, mapping, rows.keys() | labelled_rows)
    trusts_numbers = mapping.is_export or not mapping.get_column(Role.GAME_NUMBER)  # any numbers are then headings
    result.entries = sort_nights(result.entries, timestamps, trusts_numbers)
    return result


def _find_doubts(table: Table, mapping: ColumnMapping, rows: dict[int, _ParsedRow], labelled: set[int]) -> DoubtfulRows:
    doubts = find_doubtful_rows(mapping)
    excluded_rows = {row for row, (doubt, _) in doubts.items() if doubt is RowDoubt.LABEL}
    if excluded_rows >= rows.keys():  # a label on every row describes the league instead
        doubts, excluded_rows = {row: (RowDoubt.POSSIBLE_LABEL, text) for row, (_, text) in doubts.items()}, set()
    doubts = dict.fromkeys(_find_repeated_rows(rows), (RowDoubt.REPEAT, "")) | doubts
    for row, doubt in find_aggregate_rows(mapping, len(table.row_numbers), labelled | excluded_rows).items():
        if doubt is RowDoubt.SUM or row not in doubts:
            doubts[row] = doubt, ""
    return doubts


def check_game_count(game_count: int) -> None:
    if game_count > model.MAX_GAMES:
        raise FileTooLargeError(f"That file has over {model.MAX_GAMES:,} games.")


class _RowReader:
    def __init__(self, table: Table, mapping: ColumnMapping, importer: Person, dates: DateParser) -> None:
        self._importer, self._dates, self._is_export = importer, dates, mapping.is_export
        self._slots = mapping.list_slots()
        self._frame_layouts = mapping.frame_layouts if len(self._slots) == 1 else ()
        self._frame_columns = mapping.get_columns(Role.FRAMES)
        self._member_ids = mapping.get_column(Role.MEMBER_ID)
        self._times = next((column for column in table.columns if column.heading.has_only({"time"})), None)
        self._named_totals = set(mapping.get_columns(Role.BOWLER_SCORES))
        self._is_vertical = mapping.get_column(Role.FRAME_NUMBER) is not None
        self.notices: dict[Notice, None] = {}  # an ordered set

    def has_frames(self, row: int) -> bool:
        return any(column.cells[row] for column in self._frame_columns)

    def read_row(self, row: int, frame_rows: FrameRows) -> _ParsedRow:
        """An invalid cell loses only the games that depend on it."""
        parsed = _ParsedRow([], [], [])
        for slot in self._slots:
            name = self._get_key(slot.bowler, row)
            if is_summary_label(name) and not (self._is_export or slot.total in self._named_totals):
                continue
            try:
                for score in self._read_scores(slot, row, frame_rows):
                    parsed.entries.append(self._build_entry(slot, row, name, score))
                    parsed.timestamps.append(self._read_timestamp(slot, row))
            except UserError as error:
                parsed.errors.append(error)
        return parsed

    def _read_scores(self, slot: ScoreSlot, row: int, frame_rows: FrameRows) -> list[Score]:
        if not all(frame_rows):
            raise UserError(f"The game that starts here has only {sum(map(bool, frame_rows))} frames.")
        cell, total = slot.total.cells[row] if slot.total else "", None
        if cell and (self._is_export or not is_absence(cell)):
            if totals := extract_scores(cell):
                self.notices[(NoticeKind.ANNOTATED_SCORES, cell)] = None
            if len(totals) > 1:
                return list(map(Score, totals))
            total = totals[0] if totals else parse_integer(cell)
            if total is None or not 0 <= total <= PERFECT_SCORE:
                raise UserError(t"{cell} is not a score from 0 to {PERFECT_SCORE}.")
        score = score_frames(self._frame_layouts, frame_rows, total)
        if self._is_vertical and not score:
            raise UserError("The balls that start here do not make a game.")
        return [score] if score else [] if total is None else [Score(total)]

    def _read_timestamp(self, slot: ScoreSlot, row: int) -> datetime | None:
        date = self._get_key(slot.date, row)
        timestamp = self._dates.parse_sort_time(date)
        if timestamp or not self._times:
            return timestamp
        return self._dates.parse_sort_time(f"{date} {self._times.cells[row]}")

    def _build_entry(self, slot: ScoreSlot, row: int, name: str, score: Score) -> Entry:
        date = self._get_key(slot.date, row)
        night = self._dates.parse_night(date) if date and not is_blank_marker(date) else None
        member_id = self._member_ids.cells[row] if self._member_ids else ""
        is_importer = name.casefold() in _IMPORTER_NAMES and not (self._is_export or member_id)
        person = _parse_person(name, member_id) if slot.bowler and not is_importer else self._importer
        if not self._is_export:
            if _is_ambiguous_name(name):
                self.notices[(NoticeKind.AMBIGUOUS_NAMES, name)] = None
            for key in slot.date, slot.bowler:
                if key and not key.cells[row] and not is_blank_marker(name):
                    self.notices[(NoticeKind.BLANK_KEYS, key.title)] = None
        digits = re.search(r"\d{1,15}", slot.game_number.cells[row]) if slot.game_number else None
        return Entry(person, score, night, is_dated=night is not None, number=int(digits[0]) if digits else None)

    def _get_key(self, column: Column | None, row: int) -> str:
        if column is None:
            return ""
        return (column.raw_cells if self._is_export else column.filled_cells)[row]


def _group_rows(mapping: ColumnMapping, row_count: int) -> Iterable[tuple[int, FrameRows]]:
    """Pair the first row of each game, or each row of games, with the rows of its frames."""
    frame_number = mapping.get_column(Role.FRAME_NUMBER)
    if not frame_number:
        columns = mapping.get_columns(*SCORE_ROLES, Role.FRAMES)
        return ((row, [[row]] * FRAMES) for row in range(row_count) if any(column.cells[row] for column in columns))
    keys = mapping.get_columns(Role.BOWLER, Role.GAME_NUMBER)
    games: dict[int, FrameRows] = {}
    open_games: dict[Hashable, tuple[int, int]] = {}  # the first row and the last frame, since bowlers may alternate
    for row, cell in enumerate(frame_number.filled_cells):
        frame = parse_integer(cell) or 0
        if 0 < frame <= MAX_BALLS:
            key = tuple(normalize_name(column.filled_cells[row]) for column in keys)
            first_row, last_frame = open_games.get(key, (row, 0))
            first_row = row if frame < last_frame else first_row
            open_games[key] = first_row, frame
            games.setdefault(first_row, [[] for _ in range(FRAMES)])[min(frame, FRAMES) - 1].append(row)
    return games.items()


def _find_repeated_rows(rows: dict[int, _ParsedRow]) -> list[int]:
    """Return the copies if every row occurs twice, or a numbered one does. Otherwise equal totals are ordinary."""
    indexes_by_games: dict[tuple[Entry, ...], list[int]] = defaultdict(list)
    for row, parsed in rows.items():
        if parsed.entries:
            indexes_by_games[tuple(parsed.entries)].append(row)
    is_doubled = sum(map(len, indexes_by_games)) >= _MIN_REPEATED_GAMES
    is_doubled = is_doubled and all(len(indexes) % 2 == 0 for indexes in indexes_by_games.values())
    copies = []
    for (entry, *_), indexes in indexes_by_games.items():
        if entry.number and entry.night:
            copies += indexes[1:]
        elif is_doubled:
            copies += indexes[len(indexes) // 2 :]
    return copies


def _is_running_total_row(entry: Entry, earlier: list[Entry]) -> bool:
    """A paper score sheet has the running totals under the marks."""
    return bool(earlier and earlier[-1].score.sheet) and entry.score == Score(earlier[-1].score.total)


@lru_cache(1024)
def _is_ambiguous_name(name: str) -> bool:
    """Return True for a name that could be a label, such as `Ave`, `Best` or `NA`."""
    heading = parse_heading(name)
    if heading.unknown_text:
        return is_blank_marker(name)
    return bool(heading.words - vocabulary.NAME - vocabulary.BOWLER)


@lru_cache(1024)
def _parse_person(name: str, member_id: str) -> Person:
    person = parse_person(name.removeprefix("@").removeprefix("'"))
    mention = MENTION_PATTERN.fullmatch(f"<@{member_id.removeprefix('id:')}>") or MENTION_PATTERN.fullmatch(member_id)
    if mention and len(mention[1]) >= _MIN_DISCORD_ID_LENGTH:
        return Person(person.name, UserId(int(mention[1])))
    if not person.name:
        raise UserError("It has no bowler.")
    return person

"""Account for a table's columns, notes and dates. A mapping is certain if headings explain every column."""

import re
from collections.abc import Container, Iterable, Iterator
from datetime import date, timedelta

from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import extract_scores, is_likely_score, is_name, parse_integer
from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.mapping import SCORE_ROLES, ColumnMapping, Role
from bot.parsers.spreadsheet.model import Notice, NoticeKind
from bot.parsers.spreadsheet.tables import Table
from scoring.rules import PERFECT_SCORE, PINS

_MIN_OUTLIER_GAP = timedelta(days=548)  # 18 months, which exceeds the gap between annual outings
_MAX_OUTLYING_NIGHTS = 3  # more nights together are a season of their own
_WHOLE_NUMBER_PATTERN = re.compile(r"(?<![\d$£€#])(?<!\d[.:])\d{2,3}(?![\d%]|[.:]\d)")  # not a price or a time
_NON_NAME_WORDS = vocabulary.KNOWN - vocabulary.BOWLER - vocabulary.FILLER - vocabulary.GROUP
_INFERRED_KINDS = {
    Role.BOWLER: NoticeKind.INFERRED_BOWLERS,
    Role.DATE: NoticeKind.INFERRED_DATES,
    Role.SCORE: NoticeKind.INFERRED_SCORES,
    Role.FRAME_NUMBER: NoticeKind.INFERRED_FRAMES,
    Role.BOWLER_SCORES: NoticeKind.BOWLER_HEADINGS,
    Role.NIGHT_SCORES: NoticeKind.DATE_HEADINGS,
}


def list_column_notices(mapping: ColumnMapping) -> Iterator[Notice]:
    has_bowlers = mapping.has_bowlers
    owners = [owner for total, owner in mapping.owners if mapping.roles[total] in SCORE_ROLES]
    roles = mapping.roles | dict.fromkeys(owners, Role.BOWLER)
    inferred_roles = _find_inferred_roles(roles)
    for column, role in roles.items():
        if role is Role.REPEATED:
            yield (NoticeKind.REPEATED_COLUMNS, column.title)
        elif role is not Role.IGNORED:
            if role in inferred_roles:
                yield (_INFERRED_KINDS[role], column.title)
        elif column.index is None:  # a title or a sheet's name can only supply a missing bowler
            names = [] if has_bowlers or column.holds_dates else filter(is_name, dict.fromkeys(column.values))
            yield from ((NoticeKind.UNUSED_NAMES, name) for name in names)
        elif any(PINS < (parse_integer(cell) or 0) <= PERFECT_SCORE or extract_scores(cell) for cell in column.values):
            yield _build_ignored_notice(column, _excludes_games(column, mapping))
        elif _is_unused_key(column) or _is_unknown_flag(column):
            yield NoticeKind.UNKNOWN_COLUMNS, column.title
        elif not column.holds_dates and any(map(is_name, column.sample)):
            words = _NON_NAME_WORDS | vocabulary.GROUP if has_bowlers else _NON_NAME_WORDS
            yield _build_ignored_notice(column, column.heading.has_any(words) and not column.heading.unknown_text)
    if not mapping.has_dates:
        yield (NoticeKind.NO_DATES, "")


def list_note_notices(table: Table, mapping: ColumnMapping, explained_rows: Container[int]) -> Iterator[Notice]:
    """Report each plausible score in the text of a row outside `explained_rows`, such as `bowled 120`."""
    for column in mapping.get_columns(Role.IGNORED):
        holds_notes = column.holds_text and not column.heading.has_any(vocabulary.VENUE)
        if column.index is not None and (holds_notes or column.heading.has_any(vocabulary.NOTE)):
            for row, cell in enumerate(column.cells):
                if row not in explained_rows and any(map(is_likely_score, _WHOLE_NUMBER_PATTERN.findall(cell))):
                    yield NoticeKind.SCORES_IN_NOTES, f"{table.format_row_number(row)} ({cell})"


def list_date_notices(nights: Iterable[str]) -> Iterator[Notice]:
    """Split `nights` at each long gap, and report the small groups other than the largest, or the latest of equals."""
    groups: list[list[date]] = []
    for night in sorted(map(date.fromisoformat, set(nights))):
        if not groups or night - groups[-1][-1] >= _MIN_OUTLIER_GAP:
            groups.append([])
        groups[-1].append(night)
    for group in sorted(groups, key=len)[:-1]:
        if len(group) <= _MAX_OUTLYING_NIGHTS:
            yield from ((NoticeKind.OUTLYING_DATES, night.isoformat()) for night in group)


def _find_inferred_roles(roles: dict[Column, Role]) -> set[Role]:
    """Several bowlers in one row are always inferred, since they are paired with their scores."""
    inferred = {role for column, role in roles.items() if role in _INFERRED_KINDS and not _is_role_stated(column, role)}
    return inferred | {Role.BOWLER} if list(roles.values()).count(Role.BOWLER) > 1 else inferred


def _is_unused_key(column: Column) -> bool:
    return bool(column.values) and (column.heading.has_only(vocabulary.BOWLER) or column.title.casefold() == "frame")


def _is_unknown_flag(column: Column) -> bool:
    """A yes-or-no column, such as `Present`, may mark the rows that are not games."""
    return bool(column.heading.unknown_text) and any(cell.lower() in ("yes", "true") for cell in column.sample)


def _build_ignored_notice(column: Column, is_explained: bool) -> Notice:
    return (NoticeKind.KNOWN_COLUMNS if is_explained else NoticeKind.UNKNOWN_COLUMNS, column.title)


def _is_role_stated(column: Column, role: Role) -> bool:
    match role:
        case Role.BOWLER:
            return column.heading.has_only(vocabulary.BOWLER)
        case Role.DATE:
            return column.heading.has_only(vocabulary.DATE, vocabulary.KNOWN) and not column.group_text
        case Role.SCORE:
            is_plain = column.title == column.heading_text  # neither repeated nor under a merged heading
            words = vocabulary.CERTAIN_SCORE | vocabulary.GAME if column.game_number else vocabulary.CERTAIN_SCORE
            is_anonymous = column.bowler_name in ("", "Me")
            return is_plain and is_anonymous and column.heading.has_only(words, vocabulary.GAME)
    return False


def _excludes_games(column: Column, mapping: ColumnMapping) -> bool:
    """Return True if the heading of an ignored column of numbers says that they are not games."""
    heading, totals = column.heading, mapping.get_columns(*SCORE_ROLES)
    if heading.has_only(vocabulary.OTHER_BOWLER, vocabulary.SCORE | vocabulary.GAME):
        return False
    if column.is_metric:
        return True
    if heading.has_only(vocabulary.SCORE, vocabulary.GAME):  # a series, or a score that includes a handicap
        is_series = heading.words != {"score"} and any(total.game_number for total in totals)
        return is_series or any(total.heading.has_any(vocabulary.SCORE_RANKS[0]) for total in totals)
    return heading.has_only(vocabulary.ATTRIBUTE | vocabulary.DATE) and not column.resembles_games

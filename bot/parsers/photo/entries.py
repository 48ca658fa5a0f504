"""Merge the rows of several pictures, and convert them to entries."""

import re
from collections.abc import Sequence

from bot.domain.entries import Entry, build_placeholder
from bot.domain.people import MAX_NAME_LENGTH, Person, sanitize_text
from bot.domain.scores import Score, normalize_sheet
from bot.parsers.photo.screen import Screen, ScreenRow

_DEFAULT_NAME_PATTERN = re.compile(r"(?:player|bowler|guest)?\W*\d*", re.IGNORECASE)  # a scoring system's, or empty
_MIN_NAME_LENGTH = 2  # a single character is an icon


def build_entries(screens: Sequence[Screen], night: str) -> list[Entry]:
    """Return an entry for each distinct game. Its person is a guest with the screen's name, or a placeholder."""
    rows: list[ScreenRow] = []
    for screen in screens:
        rows = _merge_rows(rows, [row._replace(name=_clean_name(row.name)) for row in screen.rows])
    return [
        Entry(
            Person(_normalize_case(row.name)) if row.name else build_placeholder(row_number),
            Score.from_stored(row.total, row.sheet),
            night,
            screen_name=row.name,
        )
        for row_number, row in enumerate(rows, 1)
    ]


def _merge_rows(rows: list[ScreenRow], new_rows: list[ScreenRow]) -> list[ScreenRow]:
    """Where both lists have a game, keep the longer name and the longer sheet."""
    match_count = sum(any(_has_same_score(row, new_row) for row in rows) for new_row in new_rows)
    is_same_screen = match_count > 1 and 2 * match_count > min(len(rows), len(new_rows))
    merged, unmatched_indexes = list(rows), list(range(len(rows)))
    for new_row in new_rows:
        indexes = [index for index in unmatched_indexes if _is_same_game(rows[index], new_row, is_same_screen)]
        if not indexes:
            merged.append(new_row)
            continue
        index = next((index for index in indexes if rows[index].name == new_row.name), indexes[0])
        unmatched_indexes.remove(index)
        fuller = max(rows[index], new_row, key=lambda row: (row.total, len(row.sheet or "")))
        merged[index] = fuller._replace(name=max(rows[index].name, new_row.name, key=len))
    return merged


def _has_same_score(row: ScreenRow, other: ScreenRow) -> bool:
    return row.total == other.total and len({normalize_sheet(each.sheet) for each in (row, other) if each.sheet}) < 2


def _is_same_game(row: ScreenRow, other: ScreenRow, is_same_screen: bool) -> bool:
    names_agree = row.name == other.name or not (row.name and other.name)
    if _has_same_score(row, other):
        return names_agree or is_same_screen or bool(row.sheet and other.sheet)
    shorter, longer = sorted((row.sheet or "", other.sheet or ""), key=len)
    return names_agree and bool(shorter) and longer.startswith(shorter)  # one picture was taken before the end


def _clean_name(name: str) -> str:
    """Return an empty string for a name that identifies nobody."""
    name = sanitize_text(name)[:MAX_NAME_LENGTH]
    return "" if len(name) < _MIN_NAME_LENGTH or _DEFAULT_NAME_PATTERN.fullmatch(name) else name


def _normalize_case(name: str) -> str:
    return " ".join(word.title() if word.isupper() else word for word in name.split())

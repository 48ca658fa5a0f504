"""Parse and format the text of the Fix form. Each line is a date or a bowler's games; any other is an error.

13 Mar 2026
Ann: 142 168 155
Dave: 120 - X -/ X 5- 8/ 9- X 81 1- 4/X
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from itertools import groupby

from bot.domain.night_form import FormRow
from bot.domain.nights import MONTH_NUMBERS, MONTHS
from bot.domain.people import MENTION_PATTERN, parse_person
from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.message.dates import parse_nights
from bot.templates import to_template
from scoring import SheetError, parse
from scoring.rules import FRAMES, MAX_BALLS, PERFECT_SCORE
from scoring.sheets import require_complete

_DASHES = ("-", "–", "—")
_FRAME_LENGTH = 2
_NUMBER_PATTERN = re.compile(r"[0-9]{1,4}")
_COLONLESS_ROW_PATTERN = re.compile(r"(?P<name>[^\W\d]\D*?) (?P<games>[-\d ,.]+)")


def parse_form(text: str, default_night: str, tonight: str) -> list[FormRow]:
    """Return a row for each line with a name. `default_night` applies above the first date line.

    Raises UserError, naming the line, for anything but a blank line, a past date, or a name and games.
    """
    rows, night = [], default_night
    for line_number, line in enumerate(text.splitlines(), 1):
        name, colon, games_text = line.rpartition(":")
        try:
            if colon:
                rows.append(FormRow(night, _parse_name(name), _parse_scores(games_text)))
            elif nights := parse_nights(line, tonight):
                night = _require_one_night(nights)
            elif (match := _COLONLESS_ROW_PATTERN.fullmatch(line.strip())) and not _starts_with_month(line):
                rows.append(FormRow(night, _parse_name(match["name"]), _parse_scores(match["games"])))
            elif line.strip():
                advice = "Write a date as `13 Mar 2026`, and a bowler as `Ann: 142 168`."
                raise UserError("that is neither a past date nor a bowler.", advice)
        except UserError as error:
            raise UserError(t"Line {line_number}: " + to_template(error.cause), error.advice) from None
    return rows


def format_form(rows: Sequence[FormRow]) -> str:
    lines = []
    for night, night_rows in groupby(rows, key=lambda row: row.night):
        day = date.fromisoformat(night)
        lines.append(f"{day.day} {MONTHS[day.month - 1][:3]} {day.year}")
        lines += [f"{row.name}: {_format_scores(row.scores)}" for row in night_rows]
    return "\n".join(lines)


def _format_scores(scores: Sequence[Score | None]) -> str:
    """Commas keep a sheet's frames apart from the totals beside it."""
    if not any(score and score.sheet for score in scores):
        return " ".join(str(score.total) if score else "-" for score in scores)
    return ", ".join(
        _format_sheet(score.sheet) if score and score.sheet else _format_scores([score]) for score in scores
    )


def _format_sheet(sheet: str) -> str:
    """A sheet of digits alone would read as ten totals, so it is written without spaces."""
    return sheet.replace(" ", "") if sheet.replace(" ", "").isdecimal() else sheet


def _parse_name(text: str) -> str:
    if MENTION_PATTERN.search(text):
        raise UserError("a mention does not work in a form.", "Write their name instead.")
    name = parse_person(text).name
    if not name:
        raise UserError("there is no name before the colon.", "Write it as `Ann: 142 168`.")
    return name


def _require_one_night(nights: Sequence[str]) -> str:
    if len(nights) > 1:
        raise UserError("that date can be day first or month first.", "Write it as `13 Mar 2026`.")
    return nights[0]


def _starts_with_month(line: str) -> bool:
    return line.split()[0].casefold() in MONTH_NUMBERS


def _parse_scores(text: str) -> tuple[Score | None, ...]:
    scores: list[Score | None] = []
    for segment in re.split("[,;]", text.rstrip(". ")):
        tokens = segment.split()
        index = sheet_start = 0  # a faulty sheet's first frames may have passed for totals
        while index < len(tokens):
            parsed = _parse_first_game(tokens[index:])
            if parsed is None:
                cause = t"{tokens[index]} is not a total, a dash or the start of a finished sheet."
                raise UserError(cause, _describe_sheet_error(tokens[sheet_start:]))
            scores.append(parsed[0])
            is_frame_like = parsed[1] == 1 and len(tokens[index]) == _FRAME_LENGTH
            index += parsed[1]
            sheet_start = sheet_start if is_frame_like else index
    return tuple(scores)


def _parse_first_game(tokens: list[str]) -> tuple[Score | None, int] | None:
    """Return the first game and how many tokens it takes, or None if there is none."""
    first = tokens[0]
    if first in _DASHES:
        return None, 1
    is_three_digit_total = len(first) == 3 and first.isdecimal()
    max_frame_tokens = 0 if is_three_digit_total else min(len(tokens), MAX_BALLS)
    for token_count in range(max_frame_tokens, 0, -1):
        frames = tokens[:token_count]
        if not all(map(_is_total_or_dash, frames)):
            with suppress(SheetError):
                return Score.from_game(require_complete(parse(" ".join(frames)))), token_count
    if not _NUMBER_PATTERN.fullmatch(first):
        return None
    if int(first) > PERFECT_SCORE:
        raise UserError(t"{int(first)} is not a score from 0 to {PERFECT_SCORE}.", "Put a space between games.")
    return Score(int(first)), 1


def _is_total_or_dash(token: str) -> bool:
    return token in _DASHES or bool(_NUMBER_PATTERN.fullmatch(token))


def _describe_sheet_error(tokens: list[str]) -> str:
    try:
        require_complete(parse(" ".join(tokens)))
    except SheetError as error:
        return error.cause if len(tokens) >= FRAMES or (len(tokens) > 1 and (error.frame or 0) > 1) else ""
    return ""

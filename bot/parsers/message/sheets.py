"""Parse a sheet's text into its score."""

import re
from functools import lru_cache

from bot.domain.people import Person
from bot.domain.scores import Score, parse_sheet_cached
from scoring import Game, SheetError, parse
from scoring.rules import PINS

_TRAILING_TOTAL_PATTERN = re.compile(r"(?<=[\s,;|(\[>→])\d{2,3}\Z")
_EDGE_PUNCTUATION = "-–—>→ "


class InvalidSheetError(Exception):
    """`owner` is None if the message named nobody."""

    def __init__(self, error: SheetError, owner: Person | None) -> None:
        super().__init__(error)
        self.error = error
        self.owner = owner


def could_be_frame(number: int) -> bool:
    return number < 100 and sum(divmod(number, 10)) <= PINS


@lru_cache(64)  # several stages try the same sheet
def try_parse_game(sheet: str) -> Game | None:
    try:
        return parse_sheet_cached(sheet)
    except SheetError:
        return None


def is_finished(sheet: str) -> bool:
    return _parse_finished(sheet) is not None


def parse_score(sheet: str) -> Score:
    """A total at the end of `sheet` becomes the score's `claimed`. Raises SheetError."""
    return _parse_finished(sheet) or Score.from_game(parse(sheet))


@lru_cache(64)
def _parse_finished(sheet: str) -> Score | None:
    if game := try_parse_game(sheet):
        return Score.from_game(game) if game.is_complete else None
    claimed = None
    if (match := _TRAILING_TOTAL_PATTERN.search(sheet)) and not could_be_frame(int(match[0])):
        sheet, claimed = sheet[: match.start()], int(match[0])
    # A dash at either end may be a ball, so the unstripped text is tried first.
    for marks in (sheet, *(strip(_EDGE_PUNCTUATION) for strip in (sheet.rstrip, sheet.lstrip, sheet.strip))):
        if (game := try_parse_game(marks)) and game.is_complete:
            return Score.from_game(game, claimed)
    return None

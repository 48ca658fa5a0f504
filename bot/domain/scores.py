"""A game's total, and its sheet if known."""

import operator
from functools import lru_cache
from typing import NamedTuple, Self

from scoring import Game, parse
from scoring.stats import Tally, compute_tally

parse_sheet_cached = lru_cache(128)(parse)  # parsing, storing and presenting a post all need the same games


class Score(NamedTuple):
    """Holds plain values only, so that it is cheap to store and to pickle."""

    total: int
    sheet: str | None = None  # in standard notation; None if only the total is known
    tally: Tally = Tally()
    is_finished: bool = True
    claimed: int | None = None  # the total posted with the sheet
    note: str | None = None  # how non-standard notation was interpreted

    @classmethod
    def from_game(cls, game: Game, claimed: int | None = None) -> Self:
        note = game.notes[0] if game.notes else None
        return cls(game.total, str(game), _intern_tally(compute_tally(game)), game.is_complete, claimed, note)

    @classmethod
    def from_stored(cls, total: int, sheet: str | None, claimed: int | None = None) -> Self:
        return cls(total) if sheet is None else cls.from_game(_parse_stored_sheet(sheet), claimed)

    @property
    def game(self) -> Game | None:
        return None if self.sheet is None else _parse_stored_sheet(self.sheet)

    @property
    def maximum(self) -> int:
        return self.game.maximum if self.game else self.total


def count_differing_frames(sheet: str, other_sheet: str) -> int:
    frames, other_frames = normalize_sheet(sheet).split(), normalize_sheet(other_sheet).split()
    return sum(map(operator.ne, frames, other_frames, strict=True))


def normalize_sheet(sheet: str) -> str:
    """Remove split and foul marks, which users often omit, so that equal pins give equal text."""
    return sheet.replace("S", "").replace("F", "-")


@lru_cache(8192)
def _intern_tally(tally: Tally) -> Tally:
    """Many games have equal tallies. Sharing them saves some 40 MB in the largest import."""
    return tally


def _parse_stored_sheet(sheet: str) -> Game:
    return parse_sheet_cached(sheet) if sheet else Game(())

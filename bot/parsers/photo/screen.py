"""Result types and input size limits of the photo reader. Importable without the photo extra."""

from typing import NamedTuple

MAX_PHOTO_BYTES = 20 * 2**20
MAX_JPEG_PIXELS = 64_000_000  # JPEG, which can be decoded at reduced resolution
MAX_LOSSLESS_PIXELS = 16_000_000  # other formats, which are decoded at full resolution


class ScreenRow(NamedTuple):
    """One bowler's game."""

    name: str  # empty if not recognized
    total: int
    sheet: str | None  # may be incomplete; None if only the total passed validation


class Screen(NamedTuple):
    rows: list[ScreenRow]
    unread_row_count: int  # bowling rows that were detected but failed validation

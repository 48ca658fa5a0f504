"""Format numbers, dates and lists, and escape user input."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextvars import ContextVar
from datetime import date
from fractions import Fraction

from bot.domain.nights import MONTHS
from bot.domain.people import sanitize_text

_MAX_ESCAPED_LENGTH = 40  # ten leaderboard rows with names of this length fit in one message
_MAX_LISTED_ITEMS = 8
_MAX_LISTED_GAMES = 4
_MIN_POSITIVE_DECIMAL = 0.01
_ORDINAL_SUFFIXES = {1: "st", 2: "nd", 3: "rd"}
_MONTH_ABBREVIATION_LENGTH = 3
_ISOLATE_START, _ISOLATE_END = "\u2068", "\u2069"
_MARKDOWN_PATTERN = re.compile(r"[\\*_~|`<>\[\]]|^[-#+]|(?<=\d)\.(?= )")
_MENTION_OR_LINK_PATTERN = re.compile(r"(?<=@)|(?<=:)(?=//)|(?<=\w)(?=\.\w+/)")

current_night: ContextVar[str] = ContextVar("current_night", default="")  # of the event that is being answered


def get_utf16_length(text: str) -> int:
    """Return the length in UTF-16 code units, which is never less than the length in code points."""
    return len(text.encode("utf-16-le", "replace")) // 2


def truncate(text: str, max_length: int) -> str:
    if get_utf16_length(text) <= max_length:
        return text
    return text.encode("utf-16-le", "replace")[: 2 * (max_length - 1)].decode("utf-16-le", "ignore") + "…"


def escape_markdown(text: str, max_length: int = _MAX_ESCAPED_LENGTH) -> str:
    """Disable Markdown, mentions and links in `text`, and truncate the result to `max_length`."""
    if text.isascii() and text.isalnum() and len(text) <= max_length:
        return text
    escaped = _MENTION_OR_LINK_PATTERN.sub("\u200b", _MARKDOWN_PATTERN.sub(r"\\\g<0>", sanitize_text(text)))
    if is_right_to_left(escaped):  # without a bidirectional isolate, an adjacent score is reordered
        return _ISOLATE_START + truncate(escaped, max_length - len(_ISOLATE_START + _ISOLATE_END)) + _ISOLATE_END
    return truncate(escaped, max_length)


def is_right_to_left(text: str) -> bool:
    return any(unicodedata.bidirectional(char) in ("R", "AL") for char in text)


def format_code_block(text: str) -> str:
    return f"```\n{text}\n```"


def format_ordinal(number: int) -> str:
    if number % 100 in (11, 12, 13):
        return f"{number}th"
    return f"{number}{_ORDINAL_SUFFIXES.get(number % 10, 'th')}"


def format_count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def format_page_suffix(page_index: int, page_count: int, unit: str = "page") -> str:
    """Return a headline suffix such as " · page 2 of 3", or "" if `page_count` is 1."""
    return f" · {unit} {page_index + 1} of {page_count}" if page_count > 1 else ""


def format_list(items: Sequence[str], max_items: int = _MAX_LISTED_ITEMS, conjunction: str = "and") -> str:
    if len(items) > max_items:
        items = [*items[: max_items - 1], f"{len(items) - max_items + 1:,} more"]
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}" if len(items) > 1 else "".join(items)


def format_games(games: Iterable[tuple[str, int]]) -> str:
    """Format (name, total) pairs, as in "Ann's 137 and Dad's 150"."""
    return format_list([f"{escape_markdown(name)}'s {total}" for name, total in games], _MAX_LISTED_GAMES)


def format_percent(numerator: int, denominator: int) -> str | None:
    """Round half up, in integer arithmetic. Return None if `denominator` is 0."""
    return f"{(200 * numerator + denominator) // (2 * denominator)}%" if denominator else None


def format_decimal(number: Fraction) -> str:
    """Round to at most two decimal places. A positive `number` gives at least 0.01."""
    if not number:
        return "0"
    return f"{max(float(number), _MIN_POSITIVE_DECIMAL):.2f}".rstrip("0").rstrip(".")


def format_sum(totals: Sequence[int]) -> str:
    return f"{' + '.join(map(str, totals))} = {sum(totals)}" if len(totals) > 1 else str(sum(totals))


def format_date(night: str | None) -> str:
    """Omit the year if it is that of `current_night`."""
    if night is None:
        return "undated"
    parsed_date = date.fromisoformat(night)
    text = f"{parsed_date.day} {MONTHS[parsed_date.month - 1][:_MONTH_ABBREVIATION_LENGTH]}"
    return text if current_night.get().startswith(f"{parsed_date.year}-") else f"{text} {parsed_date.year}"

"""Tokenizer: converts sheet text to groups of marks with their source offsets."""

import re
import unicodedata
from typing import NamedTuple

from scoring.errors import UnreadableSheetError

MAX_SHEET_LENGTH = 4000
UNKNOWN_SYMBOL = "?"


class Mark(NamedTuple):
    symbol: str  # X / - F, a digit or UNKNOWN_SYMBOL; 0 is distinct from - because it may be part of 10
    start: int
    end: int
    split: bool = False


type MarkGroup = list[Mark]

_MASK_CHARACTER = "\u2060"  # WORD JOINER: invisible, and replaces Markdown syntax without shifting offsets
_SYMBOL_ALIASES = {
    "X": "x×✕✖✗✘❌Ххχ",
    "/": "⁄∕",
    "-": "Gg–−‐‑‒ー",
    "F": "f",
    "S": "s",
    " ": ",;|│、[]{}<>\"'`‘’“”„«»",
}
_FULL_WIDTH_OFFSET = 0xFEE0  # from an ASCII code point to its full-width form
FULL_WIDTH = {code + _FULL_WIDTH_OFFSET: code for code in range(ord("!"), ord("~") + 1)}
_ALIAS_TRANSLATION = {ord(char): symbol for symbol, chars in _SYMBOL_ALIASES.items() for char in chars}
_INVISIBLE_CATEGORIES = ("Cf", "Mn", "Me")  # format characters, nonspacing marks, enclosing marks
_CIRCLED_DIGITS = dict(zip("①②③④⑤⑥⑦⑧⑨", "123456789", strict=True))
_SPLIT_PATTERN = re.compile(r"\([1-9]\)|S[1-9]S?|[1-9]S|(?<=S)[1-9]")
_TOKEN_PATTERN = re.compile(rf"(?P<split>{_SPLIT_PATTERN.pattern})|(?P<separator>[\s()]|[.!]+\s*\Z)|.")
# Matches paired delimiters only: an unpaired _ or * may represent a ball, and must not be masked.
# The scan for a closing delimiter stops at the next opening one, which keeps matching linear.
_EMPHASIS_PATTERN = re.compile(
    r"""(?P<opener> \*{1,3} | ~~ | (?P<underscores> (?<![^\W_]) _{1,3} ) ) (?=[^\s*_~])
    (?P<content> (?(underscores) (?: (?! (?<![^\W_]) _ [^\s*_~] ) [^*~] )+? | [^*~]++ ) )
    (?<=[^\s*_~]) (?P=opener)""",
    re.VERBOSE,
)
_MAX_EMPHASIS_DEPTH = 5  # bold, italic, underline and strikethrough, plus a margin of one
_DECORATION_PATTERN = re.compile(r"(?<=```)[a-z]{2,}(?=\n)|^ *(?:-#|#{1,3}|[*•])(?= )|\\(?=[-|*_~])", re.MULTILINE)


def mask_markdown(text: str) -> str:
    """Return `text` with Discord's emphasis, heading and bullet syntax masked. Offsets are preserved."""
    text = _DECORATION_PATTERN.sub(lambda match: _MASK_CHARACTER * len(match[0]), text)
    for _ in range(_MAX_EMPHASIS_DEPTH):
        text, match_count = _EMPHASIS_PATTERN.subn(
            lambda match: match["content"].center(len(match[0]), _MASK_CHARACTER), text
        )
        if not match_count:
            break
    return text


def is_invisible(char: str) -> bool:
    return unicodedata.category(char) in _INVISIBLE_CATEGORIES


def tokenize_sheet(text: str) -> list[MarkGroup]:
    if len(text) > MAX_SHEET_LENGTH:
        raise UnreadableSheetError(f"That is too long for a sheet: over {MAX_SHEET_LENGTH:,} characters.")
    normalized = mask_markdown(text).translate(FULL_WIDTH).translate(_ALIAS_TRANSLATION)
    visible_indices = [index for index, char in enumerate(normalized) if char.isascii() or not is_invisible(char)]
    groups: list[MarkGroup] = [[]]
    for token in _TOKEN_PATTERN.finditer("".join(normalized[index] for index in visible_indices)):
        lexeme = token[0]
        start, end = visible_indices[token.start()], visible_indices[token.end() - 1] + 1
        if token.lastgroup == "separator":
            groups.append([])
        elif token.lastgroup == "split" or lexeme in _CIRCLED_DIGITS:
            # In 8s1 and 72s8 the s is adjacent to two digits. Flag both; the reader keeps only a first ball's flag.
            groups[-1].append(Mark(_CIRCLED_DIGITS.get(lexeme, lexeme.strip("S()")), start, end, split=True))
        elif lexeme in "—―":  # phones autocorrect -- to these
            groups[-1] += [Mark("-", start, end)] * 2
        else:
            groups[-1].append(Mark(lexeme if lexeme in "X/-F0123456789" else UNKNOWN_SYMBOL, start, end))
    return [group for group in groups if group]

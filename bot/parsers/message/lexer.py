"""Stage 1: split text into tokens, in linear time."""

import re
from enum import StrEnum, auto
from typing import NamedTuple

from bot.domain.people import MENTION_PATTERN
from bot.errors import UserError
from bot.parsers.message.dates import DATE_PATTERN
from bot.parsers.message.lexicon import CARDINALS, LABELS, ORDINALS
from scoring.marks import FULL_WIDTH, mask_markdown

MAX_TOKENS = 700
DASHES = "-–−‐‑‒—―"


class TokenKind(StrEnum):
    WORD = auto()
    MENTION = auto()
    SYMBOL = auto()  # an emoji or `007`, before a colon
    NUMBER = auto()
    MARKS = auto()  # digits, dashes and the letters of a sheet
    DATE = auto()
    GAME = auto()  # game 2
    GAME_COUNT = auto()  # 3 games
    ORDINAL = auto()
    TEAM = auto()  # Team A
    DETAIL = auto()  # a lane, a price, a time or a leave
    INEXACT = auto()  # 165.3, 150s or 10th
    DASH = auto()
    COLON = auto()
    SIGN = auto()
    COMMA = auto()
    STOP = auto()
    LINE = auto()


class Token(NamedTuple):
    kind: TokenKind
    start: int
    end: int


_INVISIBLE = "\u00ad\u200b\u200e\u200f\u202a\u202b\u202c\u2060\u2066\u2067\u2068\u2069\u20e3\ufe0f\ufeff"
_NORMALIZATION = FULL_WIDTH | dict.fromkeys(map(ord, _INVISIBLE))
# \w omits the combining marks that many scripts are written with.
_ACCENT = r"\u0300-\u036f\u0591-\u05c7\u0610-\u065f\u0900-\u0dff\u0e00-\u0eff\u1000-\u109f\u200c"
_EMOJI = r"\u2600-\u27bf\U0001f000-\U0001faff"
_LETTER = r"[^\W\d]"
_ORDINAL = rf"(?:[1-6](?:st|nd|rd|th)|{'|'.join(ORDINALS)})"
_PIN = r"(?:10|[1-9])"
_LEAVE = rf"""(?: {_PIN}(?:[-/]{_PIN}){{1,4}} (?=\ (?:{"|".join(LABELS.leaves)})\b)
                | (?:(?<=\ba\ )|(?<=\bthe\ )) {_PIN} (?: (?:-{_PIN}){{1,4}} \b(?![-/]) | (?=\ pin\b(?![\s,:]*\d)) ) )"""
# The first alternative that matches wins. Repeats are bounded or possessive, which keeps the time linear.
_TOKEN_PATTERN = re.compile(
    rf"""[^\S\n]*+ (?:
    (?P<line>    \n (?: [-|:+=\ ]{{0,3}}---[-|:+=\ ]*+ (?=\n) | [^\S\n]*+\n )*+ )  # with blank lines and rules
  | (?P<mention> {MENTION_PATTERN.pattern} )
  | (?P<noise>   https?://\S+ | <(?:a?:\w{{1,32}}:|\#|@&)\w{{1,20}}>               # links, Discord's tags
               | (?<![^\s\d:]):[a-z]\w{{1,31}}:(?!\d) | :[dp3]\b | <3+\b(?!\W*\d)  # :fire: :D <3
               | (?: (?<![^\n])\ ?(?:1[0-2]|[1-9])\. | (?<![^\s])[1-9]\) ) (?=\ |{_LETTER})  # a list's 1.
               | frames?\ ?\d\d?(?:\W{{1,3}}\d\d?)?(?=:) )                         # Frames 1-5:
  | (?P<symbol>  (?!\#[1-9]:) (?: [{_EMOJI}][\u200d{_EMOJI}]{{0,10}}+ | 0\d\d | [=+$\#*^%!][!-9<-~]{{1,31}} ) (?=:) )
  | (?P<date>    (?<![\d/]) (?!10/10(?!/)|{_LEAVE}) {DATE_PATTERN} )
  | (?P<game>    (?: (?:game|gm|round|match)\ ?\#?(?:1?[1-9]|10|2[0-4]|one|two|three|four|five|six)
                   | g[1-9] | \#[1-9](?=:) | {_ORDINAL}\ (?:game|round|match|one) ) \b(?!/) )
  | (?P<game_count> (?:all\ )?(?:[2-9]|two|three|four|five|six)\ games\b | all\ (?:three|four)\b )
  | (?P<ordinal> (?<!came\ ) {_ORDINAL}\b (?!\ (?:time|place|frame|ball)) )
  | (?P<team>    team\ (?: (?-i:[A-Z])\w{{0,20}}\b | \d\b | (?!total)\w{{1,20}}(?=[:\n]) ) )
  | (?P<detail>  (?:lanes?|pair):?\ ?\#?\d\d?(?:(?:[-/]|\ ?&\ ?|\ and\ )\d\d?)?\b  # lanes 23 & 24
               | (?:week|wk)\ ?\#?[1-4]?\d\b | [$£€]\ ?\d+(?:[.,]\d\d)? | \d\d?:[0-5]\d\b(?:\ ?[ap]m\b)?
               | \d{{1,3}}[%°€$£] | [2-9]\dth\b | \#\d\d?\b | \(\d\)(?!\S) | 10/10\b | {_LEAVE} )
  | (?P<inexact> \d{{1,3}} (?: \.\d\d?\b(?!\.\d) | (?<=\d0)'?s\b | th\b ) )
  | (?P<marks>   (?: \(\d\) | [{DASHES}0-9x×✕✖✗✘❌хχ/⁄∕fgs①-⑨] ){{1,64}}+
                 (?! {_LETTER} | ['’]\w | (?<=\b\d)[?*\\] ) )
  | (?P<number>  \d{{2,9}}+ | \d(?=\w\w)(?!\w{{2,31}}:) )                          # glued to a word
  | (?P<word>    \d[?*\\] | [&\\] | w/o?(?!\w) | n/a\b | (?:[a-z]\.){{2,4}}(?!\w)  # typos, abbreviations
               | <t:\d+(?::\w)?> | [~≈<](?=\ ?\d)                                  # never harmless
               | @?[\w{_ACCENT}]++ (?: ['’.-]{_LETTER}[\w{_ACCENT}]*+ )*+ )
  | (?P<dash>    [{DASHES}/] )
  | (?P<colon>   : )
  | (?P<comma>   [,;、،] )
  | (?P<stop>    [.!?…。]+ )
  | (?P<sign>    [=+(] )
  | . | \Z )""",
    re.VERBOSE | re.IGNORECASE,
)
_CARDINAL = "|".join(sorted(CARDINALS, key=len, reverse=True))
_SPELLED_NUMBER_PATTERN = re.compile(
    rf"\b(?:{_CARDINAL})(?:(?:[ -]|(?<=hundred) and )(?:{_CARDINAL})){{0,12}}\b", re.IGNORECASE
)
_BRACKETED_NUMBER_PATTERN = re.compile(r"[\[{<]([1-9]\d\d)[]}>]")  # means the same as in parentheses
_MIN_SPELLED_SCORE = 20  # "one" and "ten" stay words


def normalize_text(text: str) -> str:
    """Remove Markdown and invisible characters, and write dictated scores in digits."""
    text = _BRACKETED_NUMBER_PATTERN.sub(r"(\1)", mask_markdown(text).translate(_NORMALIZATION))
    return _SPELLED_NUMBER_PATTERN.sub(_convert_to_digits, text).strip()


def tokenize(text: str) -> list[Token]:
    """`text` must be normalized. Raises UserError if it has more than MAX_TOKENS."""
    tokens = []
    for index, match in enumerate(_TOKEN_PATTERN.finditer(text)):
        if index > MAX_TOKENS:
            raise UserError("That is too much to read.", "Post just the names and scores, or use two messages.")
        if match.lastgroup not in (None, "noise"):
            tokens.append(Token(TokenKind(match.lastgroup or ""), *match.span(match.lastgroup or 0)))
    return tokens


def _convert_to_digits(match: re.Match[str]) -> str:
    numbers: list[int] = []
    addend_limit = 0  # a following value below this adds to the last number
    for value in [CARDINALS[word] for word in re.findall("[a-z]+", match[0].lower()) if word in CARDINALS]:
        if numbers and 1 <= numbers[-1] <= 3 and not 1 <= value <= 9:  # "one forty", "one oh five", "two hundred"
            numbers[-1] = numbers[-1] * 100 + value % 100
        elif value < addend_limit:
            numbers[-1] += value
        else:
            numbers.append(value)
        addend_limit = 100 if value == 100 else 10 if value >= 20 or value == 0 else 0
    return " ".join(map(str, numbers)) if max(numbers, default=0) >= _MIN_SPELLED_SCORE else match[0]

"""Load the word lists in `data/`."""

import re
import tomllib
from enum import IntEnum
from functools import lru_cache
from importlib.resources import files
from types import SimpleNamespace


class Harmlessness(IntEnum):
    """How close to a score a word may stand without causing a preview."""

    NONE = 0
    REMARK = 1  # in a clause without a score, or before the bowler's name
    CHATTER = 2  # anywhere but directly before a lone total
    LINK = 3  # anywhere


def _read_data(filename: str) -> str:
    return files("bot.parsers.message").joinpath("data", filename).read_text(encoding="utf-8")


def _parse_words(text: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in re.sub("#.*", "", text).split())


def _parse_numbered(text: str, first_value: int) -> dict[str, int]:
    groups = enumerate(text.split(), first_value)
    return {word.replace("_", " "): value for value, group in groups for word in group.split("/")}


_grammar = {
    section: {name: _parse_words(text) for name, text in lists.items()}
    for section, lists in tomllib.loads(_read_data("grammar.toml")).items()
}
PEOPLE, SYNTAX, LABELS, INTENT = (SimpleNamespace(**_grammar[key]) for key in ("people", "syntax", "labels", "intent"))
# Each maps a word to the name of its list.
PREFIXES = {word: name for name, words in _grammar["prefixes"].items() for word in words}
SUFFIXES = {word: name for name, words in _grammar["suffixes"].items() for word in words}

_calendar = tomllib.loads(_read_data("calendar.toml"))
_tens = {word: 10 * value for word, value in _parse_numbered(_calendar["tens"], 2).items()}
CARDINALS = _parse_numbered(_calendar["units"], 0) | _tens
ORDINALS = _parse_numbered(_calendar["ordinals"], 1)
COUNTS = _parse_numbered(_calendar["counts"], 1)
WEEKDAYS = _parse_numbered(_calendar["weekdays"], 0)
DAYS_AGO = _parse_numbered(_calendar["days_ago"], 0)
WEEKDAY_HOMONYMS = _parse_words(_calendar["homonyms"])
VAGUE_DATES = _parse_words(_calendar["vague_dates"])
HOLIDAYS: dict[str, str] = _calendar["holidays"]

FIRST_NAMES = _parse_words(_read_data("first_names.txt"))
_CHATTER = _parse_words(_read_data("chatter.txt"))
_links = _parse_words(_read_data("links.txt")) | SYNTAX.score_verbs | SYNTAX.versus
_remarks = _parse_words(_read_data("remarks.txt")) | SYNTAX.winning_verbs | SYNTAX.losing_verbs | PEOPLE.third_person
_HARMLESSNESS = (
    dict.fromkeys(_remarks, Harmlessness.REMARK)
    | dict.fromkeys(_CHATTER, Harmlessness.CHATTER)
    | dict.fromkeys(_links, Harmlessness.LINK)
)
GRAMMAR = frozenset(
    word for key, lists in _grammar.items() if key != "people" for words in lists.values() for word in words
)
OBJECT_MARKERS = SYNTAX.company_prepositions | SYNTAX.other_prepositions | SYNTAX.winning_verbs | SYNTAX.losing_verbs
_VOCABULARY = _parse_words(_read_data("non_names.txt")) | GRAMMAR | _HARMLESSNESS.keys()
PHRASES = frozenset(word for word in _VOCABULARY | PEOPLE.self if " " in word)
PHRASE_OPENERS = frozenset(phrase.split()[0] for phrase in PHRASES)
MAX_PHRASE_LENGTH = max(len(phrase.split()) for phrase in PHRASES)

_ELONGATION = re.compile(r"(.)\1{2,}")  # yesss
_LAUGHTER = re.compile(r"a?(?:ha|he|lo){2,}[hl]?")
_INFLECTION = re.compile(r"(.{3,}?)(?:s|e?d|ing)")


@lru_cache(1024)
def get_harmlessness(key: str) -> Harmlessness:
    """`key` is a word or phrase in lower case, without apostrophes."""
    for spelling in (key, _ELONGATION.sub(r"\1", key), _ELONGATION.sub(r"\1\1", key)):
        if spelling in _HARMLESSNESS:
            is_adverb = spelling in _CHATTER and spelling.endswith("ly")
            return Harmlessness.LINK if is_adverb else _HARMLESSNESS[spelling]
    if _LAUGHTER.fullmatch(key):
        return Harmlessness.LINK
    match = None if key in _VOCABULARY or key in FIRST_NAMES else _INFLECTION.fullmatch(key)
    return Harmlessness.CHATTER if match and _CHATTER & {match[1], f"{match[1]}e"} else Harmlessness.NONE


def is_vocabulary(key: str) -> bool:
    """Return True for an ordinary word, whether it is harmless or not."""
    return key in _VOCABULARY or get_harmlessness(key) > Harmlessness.NONE

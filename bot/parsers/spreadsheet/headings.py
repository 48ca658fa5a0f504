"""Tokenize a heading or a row's label."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from bot.domain.nights import MONTH_NUMBERS
from bot.parsers.spreadsheet import vocabulary

_NUMBER_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "first": 1, "second": 2, "third": 3, "fourth": 4}
_LETTER_SUFFIX_PATTERN = re.compile(r"(.+?)(?:(?<=\d)|[ _])([a-d])", re.IGNORECASE)  # `Frame 7a`, `Player B`
_TOKEN_PATTERN = re.compile(r"\d+(?:st|nd|rd|th)?|[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")  # splits camelCase
_COMPOUND_PATTERN = re.compile("(game|player|bowler|member|user|team|total|final|last|full|display|date|score)(.+)")


class Heading(NamedTuple):
    words: frozenset[str]  # those in the vocabulary
    unknown_text: str  # the other words, as written
    numbers: tuple[int, ...]

    def has_any(self, words: Set[str]) -> bool:
        return not self.words.isdisjoint(words)

    def has_only(self, words: Set[str], allowed: Set[str] = frozenset()) -> bool:
        """Return True if it has one of `words`, and otherwise only `allowed` words, filler and numbers."""
        if self.unknown_text or not self.has_any(words):
            return False
        return all(word in words or word in allowed or word in vocabulary.FILLER for word in self.words)


@lru_cache(4096)
def parse_heading(text: str) -> Heading:
    text = unicodedata.normalize("NFKC", text)
    if (lettered := _LETTER_SUFFIX_PATTERN.fullmatch(text)) and _is_numberable(parse_heading(lettered[1])):
        text = f"{lettered[1]} {'abcd'.index(lettered[2].lower()) + 1}"
    words, unknown_tokens, numbers = set[str](), [], []
    for token in _TOKEN_PATTERN.findall(text):
        word = token.lower()
        if word[0].isdecimal() or word in _NUMBER_WORDS:
            numbers.append(_NUMBER_WORDS.get(word) or int(word.rstrip("stndrh")))
        elif known_words := _find_known_words(word):
            words.update(known_words)
        else:
            unknown_tokens.append(token)
    return Heading(frozenset(words), " ".join(unknown_tokens), tuple(numbers))


def _is_numberable(heading: Heading) -> bool:
    """Return False for a name, whose suffix is an initial."""
    return bool(heading.numbers) or heading.has_only(vocabulary.BOWLER | vocabulary.SCORE | vocabulary.GAME)


def _find_known_words(word: str) -> list[str]:
    """Return [score] for `scores`, and [game, date] for `gamedate`."""
    for singular in (word, word.removesuffix("s")) if len(word) > len("abs") else (word,):
        if singular in vocabulary.KNOWN or singular in MONTH_NUMBERS:
            return [singular]
    if (compound := _COMPOUND_PATTERN.fullmatch(word)) and (suffix_words := _find_known_words(compound[2])):
        return [compound[1], *suffix_words]
    return []

"""The free text of `!need` and `!explain`, from which a command takes its own words before any scores are parsed."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from bot.client.context import Context
from bot.commands.bowler_arguments import parse_bowler
from bot.domain.people import (
    MAX_NAME_LENGTH,
    MENTION_PATTERN,
    SELF_REFERENCES,
    Person,
    find_similar_name,
    normalize_name,
)
from bot.errors import UserError
from bot.services import names
from bot.templates import Usage

NAME_MASK = "\ue000"  # a private-use character, which replaces each character of a name
NUMBER_PATTERN = re.compile(r"(?<![\w/-])([0-9]{1,4})(?:\.[0-9]+)?(?![\w/-])")
MARK_PATTERN = re.compile(
    r"(?<![^\W\d])[xх]+(?![^\W\d])|[×✕✖✗✘❌ｘ/／]|\d[-–—f]|[-–—]\d|--|\b(?:strike|spare|gutter)\b", re.IGNORECASE
)
_WORD_PATTERN = re.compile(r"<@!?\d+>(?:['’]s)?|[^\s,:;?!&<]+")
_NAME_AFFIX_PATTERN = re.compile(r"^[@*\"“(]+|(?:['’]s?)?[.*\"”)]*$", re.IGNORECASE)
_FIRST_PERSON_WORDS = ("i", "i'm", "i've", "mine", *SELF_REFERENCES)
_NON_NAME_PATTERN = re.compile(
    r"an?|all|each|(?:any|every)(?:one|body)|her|him|his|it|that|them?|this|you|who|what|how|why|odds", re.IGNORECASE
)
_AUXILIARY_WILL_PATTERN = re.compile(r"\b(?:who|what) will\b|\bwill(?= (?:i|it)\b)", re.IGNORECASE)  # also a name
_MAX_PHRASE_LENGTH = 2 * MAX_NAME_LENGTH  # a name with its affixes
_MAX_NAME_WORDS = 4
_MAX_NAME_COUNT = 32


class NameSpan(NamedTuple):
    person: Person
    start: int
    end: int


@dataclass
class ArgumentText:
    """Removed text becomes spaces, so that offsets stay valid."""

    text: str
    masked: str  # `text` with NAME_MASK in place of names, so that no pattern matches inside one
    names: list[NameSpan]
    known_names: dict[str, Person]

    @property
    def has_scores(self) -> bool:
        return bool(MARK_PATTERN.search(self.masked)) or any(map(str.isdigit, self.masked))

    def remove_span(self, start: int, end: int) -> None:
        self.text = _fill_span(self.text, start, end, " ")
        self.masked = _fill_span(self.masked, start, end, " ")

    def take_match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Remove and return the first match of `pattern`."""
        if match := pattern.search(self.masked):
            self.remove_span(*match.span())
        return match

    def remove_matches(self, pattern: re.Pattern[str]) -> None:
        for match in pattern.finditer(self.masked):
            self.remove_span(*match.span())

    def require_name_at(self, offset: int) -> None:
        """Raises UserError if an unknown word follows `offset`, where a bowler is expected."""
        match = re.match(r"[\s@]*([^\W\d]+)", self.masked[offset:])
        if match is None or _NON_NAME_PATTERN.fullmatch(match[1]):
            return
        self._reject_misspelling(match[1])
        raise UserError("That rival has no games here.", t"{Usage('leaderboard')} shows who has.")

    def reject_misspelled_name(self) -> None:
        """Raises UserError if the only word, or a possessive, resembles a known name without being one."""
        match = re.fullmatch(r"[\W\d]*(?:for )?([^\W\d]+)[\W\d]*", self.masked) or re.search(
            r"\b(\w+)['’]s", self.masked
        )
        if match and not self.names:
            self._reject_misspelling(match[1])

    def _reject_misspelling(self, word: str) -> None:
        key = None if _NON_NAME_PATTERN.fullmatch(word) else find_similar_name(word, self.known_names)
        if key and key != normalize_name(word):
            raise UserError(t"{word} has no games here.", t"Did you mean {self.known_names[key].name}?")


async def load_argument_text(ctx: Context, text: str) -> ArgumentText:
    """Locate the sender, mentions and the board's bowlers in `text`."""
    known_names = await ctx.database.read(names.load_known_names, ctx.board_id)
    arguments = ArgumentText(text, text, [], known_names)
    arguments.take_match(_AUXILIARY_WILL_PATTERN)
    keys = {*known_names, *_FIRST_PERSON_WORDS, normalize_name(ctx.actor.name)}
    people: dict[str, Person] = dict.fromkeys(_FIRST_PERSON_WORDS, ctx.actor.person)
    for key, start, end in _find_names(arguments.text, keys):
        if key not in people and len(people) < _MAX_NAME_COUNT:
            is_other_name = key in known_names and key != normalize_name(ctx.actor.name)
            people[key] = known_names[key] if is_other_name else await parse_bowler(ctx, key)
        if key in people:
            arguments.names.append(NameSpan(people[key], start, end))
        arguments.masked = _fill_span(arguments.masked, start, end, NAME_MASK)
    return arguments


def _find_names(text: str, keys: Container[str]) -> Iterator[tuple[str, int, int]]:
    """Yield the key, start and end of each longest run of words that is a mention or one of `keys`."""
    words, end = list(_WORD_PATTERN.finditer(text)), 0
    for index, first_word in enumerate(words):
        if first_word.start() < end or not MARK_PATTERN.sub("", first_word[0]).strip("0123456789"):
            continue
        for last_word in reversed(words[index : index + _MAX_NAME_WORDS]):
            if last_word.end() - first_word.start() > _MAX_PHRASE_LENGTH:
                continue
            phrase = normalize_name(" ".join(text[first_word.start() : last_word.end()].split()))
            key = phrase if phrase in keys else _NAME_AFFIX_PATTERN.sub("", phrase)
            if key in keys or MENTION_PATTERN.fullmatch(key):
                end = last_word.end()
                yield key, first_word.start(), end
                break


def _fill_span(text: str, start: int, end: int, char: str) -> str:
    return text[:start] + char * (end - start) + text[end:]

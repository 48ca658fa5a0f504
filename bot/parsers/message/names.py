"""Find the poster, the board's bowlers and the lexicon's phrases, wherever they stand."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bot.domain.people import MAX_NAME_LENGTH, Person, normalize_name, parse_person
from bot.parsers.message import lexicon
from bot.parsers.message.lexicon import PEOPLE, SYNTAX, Harmlessness
from bot.parsers.message.spans import SCORES, Role, Span, build_span, get_span, rewrite_spans

MAX_NAME_SPANS = 5
_POSSESSIVE_PATTERN = re.compile(r"['’]s\Z|\A([a-z]+)s\Z")  # Dave's, daves
_GLUED_PATTERN = re.compile(r"(\D{2,}+)([1-9]\d\d?)")  # Dave120


class Roster(NamedTuple):
    poster: Person
    known_names: Mapping[str, Person]

    def find_person(self, name: str) -> Person | None:
        key = normalize_name(name.lstrip("@"))
        return self.poster if key == normalize_name(self.poster.name) else self.known_names.get(key)

    def get_or_create_person(self, name: str) -> Person:
        """Raises UserError if `name` is too long."""
        return self.find_person(name) or parse_person(name.lstrip("@"))


def mark_known_names(spans: list[Span], text: str, roster: Roster) -> list[Span]:
    spans = [part for index in range(len(spans)) for part in _split_glued(spans, index, text, roster)]

    def match_name(index: int) -> Span | None:
        window = spans[index : index + MAX_NAME_SPANS]
        if window[0].role is not Role.WORD:
            return None
        return (
            _match_relation(window, text, roster)
            or _match_suffixed(window, text, roster)
            or _match_known(window, text, roster)
            or _match_phrase(window, text)
        )

    spans = rewrite_spans(spans, match_name)
    return [span._replace(role=Role.NAME, person=roster.poster) if span.key in PEOPLE.self else span for span in spans]


def _split_glued(spans: list[Span], index: int, text: str, roster: Roster) -> list[Span]:
    """`Dave120` is a name and a number, but `sniper99 131` is a name before its score."""
    span, following = spans[index], get_span(spans, index + 1)
    match = _GLUED_PATTERN.fullmatch(span.text) if span.role is Role.WORD else None
    if not match or following.role is Role.COLON or span.text.startswith("@") or roster.find_person(span.text):
        return [span]
    stem = build_span(Role.WORD, text, span.start, span.start + match.end(1))
    is_known = stem.key in PEOPLE.self or roster.find_person(stem.text) or lexicon.is_vocabulary(stem.key)
    if not is_known and (following.role in (*SCORES, Role.DASH) or following.key in SYNTAX.score_verbs):
        return [span]
    return [stem, build_span(Role.NUMBER, text, stem.end, span.end, int(match[2]))]


def _match_relation(window: list[Span], text: str, roster: Roster) -> Span | None:
    """`Bo's dad` is one bowler, and `my mate` is `mate`. In `Bo's wife Sue`, only Sue is."""
    owner, relation, following = window[0], get_span(window, 1), get_span(window, 2)
    is_possessive = owner.text.endswith(("'s", "’s")) and not lexicon.is_vocabulary(owner.key)
    if relation.key not in PEOPLE.relations | PEOPLE.family:
        return None
    span = build_span(Role.NAME, text, owner.start, relation.end)
    has_name = following.role is Role.WORD and not (
        lexicon.is_vocabulary(following.key) or following.key in PEOPLE.self
    )
    if has_name and (is_possessive or owner.key in PEOPLE.possessives):
        return (owner if relation.key in PEOPLE.titles else span).with_role(Role.DETAIL)
    if not (is_possessive or owner.key == "my"):
        return None
    name = span.text.replace("’", "'") if is_possessive else relation.text
    return span._replace(person=roster.get_or_create_person(name))


def _match_suffixed(window: list[Span], text: str, roster: Roster) -> Span | None:
    """Match `Player 2`, and `Malcolm X` before a colon."""
    word, suffix = window[0], get_span(window, 1)
    if suffix.role not in SCORES or len(suffix.text) > 2 or suffix.start != word.end + 1:
        return None
    is_label = get_span(window, 2).role is Role.COLON and not (
        lexicon.is_vocabulary(word.key) or roster.find_person(word.text)
    )
    if not (is_label or (word.key in PEOPLE.numbered and len(suffix.text) == 1)):
        return None
    span = build_span(Role.NAME, text, word.start, suffix.end)
    return span._replace(person=roster.get_or_create_person(span.text))


def _match_known(window: list[Span], text: str, roster: Roster) -> Span | None:
    """Match the longest known name, or its possessive."""
    first = window[0]
    is_label = get_span(window, 1).role is Role.COLON
    is_plain_word = lexicon.get_harmlessness(first.key) is Harmlessness.LINK and not is_label
    for last in reversed(window[1:] if is_plain_word or first.key in PEOPLE.self else window):
        end = last.end + (last.key == "guest" and text.startswith(")", last.end))  # Cy (guest)
        name = text[first.start : end][: 2 * MAX_NAME_LENGTH]
        owner = name if name in lexicon.FIRST_NAMES else _POSSESSIVE_PATTERN.sub(r"\1", name)
        if person := roster.find_person(name) or (owner != name and roster.find_person(owner)):
            return build_span(Role.NAME, text, first.start, end, person=person)
    return None


def _match_phrase(window: list[Span], text: str) -> Span | None:
    if window[0].key not in lexicon.PHRASE_OPENERS:
        return None
    for length in range(min(len(window), lexicon.MAX_PHRASE_LENGTH), 1, -1):
        if (key := " ".join(span.key for span in window[:length])) in lexicon.PHRASES:
            return build_span(Role.WORD, text, window[0].start, window[length - 1].end)._replace(key=key)
    return None

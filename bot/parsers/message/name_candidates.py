"""Find the spans that could be one name, and how they stand to the scores."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from bot.parsers.message import lexicon
from bot.parsers.message.lexicon import PEOPLE, SYNTAX, Harmlessness
from bot.parsers.message.names import MAX_NAME_SPANS
from bot.parsers.message.spans import (
    BREAKS,
    FIGURES,
    PAUSES,
    SCORES,
    Role,
    Span,
    get_span,
    select_spans,
    skip_spans,
    split_spans,
)

POSSESSIVE_PATTERN = re.compile(r"['’]s\Z")
_BEFORE_SCORE_ROLES = PAUSES | {Role.GAME, Role.ORDINAL, Role.DATE, Role.DETAIL, Role.HANDICAP, Role.MISSED_GAME}
_MAX_DISTANCE = 12  # spans between a name and its score


class Candidate(NamedTuple):
    """Consecutive spans that could be one name."""

    parts: list[Span]
    is_label: bool  # a colon follows
    row_length: int  # the scores that it directly precedes
    is_beside_score: bool
    precedes_score: bool  # at any distance within its sentence

    @property
    def is_known(self) -> bool:
        return len(self.parts) == 1 and self.parts[0].role is Role.NAME

    @property
    def is_lower_case(self) -> bool:
        return self.parts[0].text.islower() and self.parts[0].key.isalpha()

    @property
    def is_vocabulary(self) -> bool:
        return all(lexicon.is_vocabulary(part.key) and not part.person for part in self.parts)

    @property
    def is_qualifier(self) -> bool:
        """True for a word such as "blind" or "team"."""
        return (
            self.is_vocabulary
            and not self.is_usual
            and not all(lexicon.get_harmlessness(part.key) for part in self.parts)
        )

    @property
    def is_usual(self) -> bool:
        return all(map(is_usual_name, self.parts))


def find_candidates(spans: list[Span]) -> Iterator[Candidate]:
    end = 0
    for start in range(len(spans)):
        is_remark = get_span(spans, start - 1).text == "(" and spans[start].text.islower()
        if start < end or is_remark or not _can_start_name(spans, start):
            continue
        end = start + 1
        while end - start < MAX_NAME_SPANS and _can_continue_name(spans, end):
            end += 1
        is_label = get_span(spans, end).role is Role.COLON
        ahead = spans[end : end + _MAX_DISTANCE]
        score_index = _find_own_score(ahead, is_line_start=get_span(spans, start - 1).role is Role.LINE)
        row_length = 0 if score_index is None else _count_scores(spans, end + score_index)
        sentence = next(split_spans(ahead, BREAKS | {Role.NAME}), [])
        is_beside_score = bool(row_length) or _follows_score(spans, start, end)
        yield Candidate(spans[start:end], is_label, row_length, is_beside_score, bool(select_spans(sentence, SCORES)))


def _can_start_name(spans: list[Span], index: int) -> bool:
    span, is_label = spans[index], get_span(spans, index + 1).role is Role.COLON
    if span.role is not Role.WORD:
        return span.role is Role.NAME
    if span.key in PEOPLE.family or (is_label and len(span.key) == 1):
        return True
    if span.key in PEOPLE.titles or span.text == "The":
        return _can_continue_name(spans, index + 1)
    if _is_function_word(span) or not (span.text[0].isalpha() or span.text[0] == "@" or is_label):
        return False
    return span.text.istitle() or is_usual_name(span) or not lexicon.is_vocabulary(span.key)


def _can_continue_name(spans: list[Span], index: int) -> bool:
    previous, span, following = spans[index - 1], get_span(spans, index), get_span(spans, index + 1)
    if span.text == ".":  # Mr. T
        return previous.key in PEOPLE.titles and following.role is Role.WORD
    is_complete = previous.key in PEOPLE.self or previous.text[0] == "<" or POSSESSIVE_PATTERN.search(previous.text)
    if is_complete or not span.is_textual or span.key in PEOPLE.self or span.start != previous.end + 1:
        return False
    if previous.key in PEOPLE.titles and is_usual_name(span):  # Big Mike and uncle Joe, but not little Alfie
        return previous.key in PEOPLE.family or previous.text.islower() == span.text.islower()
    follows_word = lexicon.is_vocabulary(previous.key) and not is_usual_name(previous)  # "Took Ellie"
    if span.role is Role.NAME or (follows_word and is_listed_name(span.text)):
        return False
    if span.key in PEOPLE.name_particles:
        return following.role is Role.WORD and following.text.istitle()
    if previous.text.islower() and previous.key not in PEOPLE.name_particles:  # mary jo
        return span.key in lexicon.FIRST_NAMES and previous.key in lexicon.FIRST_NAMES
    is_initial = len(span.key) == 1 or span.key in SYNTAX.articles
    return span.text.istitle() and (is_initial or not _is_function_word(span))


def _is_function_word(span: Span) -> bool:
    return lexicon.get_harmlessness(span.key) is Harmlessness.LINK or span.key in lexicon.GRAMMAR or " " in span.key


def is_usual_name(span: Span) -> bool:
    """Return True for a first name, a family member, a title, an initial or an `@name`."""
    is_initial = len(span.text) == 1 and not span.text.islower()
    return span.role is Role.NAME or is_initial or span.text.startswith("@") or is_listed_name(span.text)


def is_listed_name(text: str) -> bool:
    word = POSSESSIVE_PATTERN.sub("", text).lower()
    return word in lexicon.FIRST_NAMES or word in PEOPLE.family or word in PEOPLE.titles


def _find_own_score(ahead: list[Span], is_line_start: bool) -> int | None:
    """Return the index of a score that only punctuation, labels, verbs, brackets or listed names precede."""
    is_in_brackets = False
    for index, (previous, span) in enumerate(pairwise([get_span(ahead, -1), *ahead])):
        if span.role in SCORES or span.role is Role.SUM:
            return index
        is_in_brackets = span.text == "(" or (is_in_brackets and span.role is Role.WORD and span.text.islower())
        is_heading = span.role is Role.LINE and (is_line_start or previous.role is Role.COLON) and index < 2
        is_joint = span.key in SYNTAX.list_joints or (
            span.role is Role.COMMA and Role.COLON in {each.role for each in ahead}
        )
        is_listed = span.is_textual and (previous.key in SYNTAX.list_joints or previous.role is Role.COMMA)
        is_link = span.key in SYNTAX.score_verbs or span.key in SYNTAX.articles or span.key in SYNTAX.adverbs
        if not (is_in_brackets or is_heading or is_joint or is_listed or is_link or span.role in _BEFORE_SCORE_ROLES):
            return None
    return None


def _count_scores(spans: list[Span], start: int) -> int:
    end = skip_spans(spans, start, lambda span: span.role in (*FIGURES, *PAUSES, Role.COMMA) or span.key == "and")
    return max(1, len(select_spans(spans[start:end], SCORES)))


def _follows_score(spans: list[Span], start: int, end: int) -> bool:
    """Match `120 for Yara`, and `120 Yara` at the end of a sentence."""
    is_owner = get_span(spans, start - 1).key in SYNTAX.owner_prepositions
    previous = get_span(spans, skip_spans(spans, start - 1 - is_owner, lambda span: span.role in PAUSES, step=-1))
    return previous.role in SCORES and (is_owner or get_span(spans, end).role in BREAKS)

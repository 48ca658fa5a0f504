"""Stage 2: merge tokens into spans, and give each its role."""

import re
from collections.abc import Sequence

from bot.domain.identifiers import UserId
from bot.domain.people import Person
from bot.parsers.message import lexicon
from bot.parsers.message.guests import mark_new_names
from bot.parsers.message.lexer import DASHES, Token, TokenKind
from bot.parsers.message.lexicon import SYNTAX
from bot.parsers.message.names import Roster, mark_known_names
from bot.parsers.message.numbers import label_numbers
from bot.parsers.message.sheet_spans import merge_sheets
from bot.parsers.message.sheets import try_parse_game
from bot.parsers.message.spans import (
    BREAKS,
    SCORES,
    Role,
    Span,
    build_span,
    get_span,
    rewrite_spans,
    select_spans,
    skip_spans,
    split_spans,
)
from bot.parsers.message.tables import apply_column_headers

_MAX_NUMBER_LENGTH = 6  # more digits are a sheet without spaces
_ROLES = {kind: Role.__members__.get(kind.name, Role.WORD) for kind in TokenKind}
_NUMBERED_KINDS = (TokenKind.NUMBER, TokenKind.GAME, TokenKind.GAME_COUNT, TokenKind.ORDINAL)
_LABEL_ROLES = (Role.DATE, Role.GAME, Role.ORDINAL, Role.DETAIL)
_SERIES_PATTERN = re.compile(rf"[{DASHES}/]*(?:[1-9]\d{{1,2}}(?:[{DASHES}/]|\Z)){{1,7}}")
_DIGITS_PATTERN = re.compile(r"\d+")


def find_entities(tokens: Sequence[Token], text: str, roster: Roster, *, is_name_list: bool = False) -> list[Span]:
    """With `is_name_list`, a new name needs no score beside it. Raises UserError for a name that is too long."""
    spans = [span for token in tokens for span in _convert_token(token, text, roster)]
    spans = apply_column_headers(mark_known_names(_demote_homonyms(spans, roster), text, roster))
    spans = merge_sheets(label_numbers(spans, text), text)
    spans = _absorb_prepositions(_mark_date_references(spans, text), text)
    return _merge_absences(mark_new_names(spans, text, roster, is_name_list), text)


def _convert_token(token: Token, text: str, roster: Roster) -> list[Span]:
    span = build_span(_ROLES[token.kind], text, token.start, token.end)
    if token.kind is TokenKind.MARKS:
        return _convert_marks(span, text)
    if token.kind is TokenKind.MENTION:
        user_id = UserId(int(span.text.strip("<@!>")))
        person = roster.poster if user_id == roster.poster.user_id else Person("", user_id)
        return [span._replace(role=Role.NAME, person=person)]
    if token.kind in _NUMBERED_KINDS:
        return [span._replace(value=_parse_value(span.key))]
    return [span]


def _parse_value(key: str) -> int:
    if digits := _DIGITS_PATTERN.search(key):
        return int(digits[0])
    values = (lexicon.ORDINALS.get(word) or lexicon.CARDINALS.get(word) for word in re.findall("[a-z]+", key))
    return next(filter(None, values), 0)


def _convert_marks(span: Span, text: str) -> list[Span]:
    """The characters of marks also spell numbers, series such as 150/162, and words such as gg."""
    if span.text.isdecimal():
        is_number = len(span.text) <= _MAX_NUMBER_LENGTH and (span.text == "0" or span.text[0] != "0")
        return [span._replace(role=Role.NUMBER, value=int(span.text)) if is_number else span]
    if span.key == "/" or not span.key.strip(DASHES):
        return [span.with_role(Role.DASH)]
    if not span.key.strip("fgs"):
        return [span.with_role(Role.WORD)]
    if not _SERIES_PATTERN.fullmatch(span.text):
        return [span]
    matches = _DIGITS_PATTERN.finditer(text, span.start, span.end)
    numbers = [build_span(Role.NUMBER, text, *match.span(), int(match[0])) for match in matches]
    # 127-81 is also three frames without spaces.
    game = None if all(number.is_total for number in numbers) else try_parse_game(span.text)
    return [span] if game and (game.is_complete or span.text == text) else numbers


def _demote_homonyms(spans: list[Span], roster: Roster) -> list[Span]:
    """`Sun` may be a bowler, and `sat` among words is a verb."""

    def match_homonym(index: int) -> Span | None:
        span, previous, following = spans[index], get_span(spans, index - 1), get_span(spans, index + 1)
        if span.role is not Role.DATE:
            return None
        follows_word = previous.is_textual and previous.key not in SYNTAX.label_prepositions
        is_word = span.key in lexicon.WEEKDAY_HOMONYMS and (follows_word or following.key in SYNTAX.particles)
        return span.with_role(Role.WORD) if is_word or roster.find_person(span.text) else None

    return rewrite_spans(spans, match_homonym)


def _mark_date_references(spans: list[Span], text: str) -> list[Span]:
    """The date in "see you Tuesday" is not the night bowled. Before a score, it stays unexplained."""

    def match_reference(index: int) -> Span | None:
        if spans[index].key not in SYNTAX.date_references:
            return None
        date_index = skip_spans(spans, index + 1, lambda span: span.key in ("on", "next"))
        if get_span(spans, date_index).role is not Role.DATE:
            return None
        sentence = next(split_spans(spans[date_index:], BREAKS))
        role = Role.WORD if select_spans(sentence, SCORES) else Role.DETAIL
        return build_span(role, text, spans[index].start, spans[date_index].end)

    return rewrite_spans(spans, match_reference)


def _absorb_prepositions(spans: list[Span], text: str) -> list[Span]:
    """Merge `on Friday`, `in game 2`, `missed game 2` and `at Megabowl` into one span each."""

    def match_preposition(index: int) -> Span | None:
        preposition, following = spans[index], get_span(spans, index + 1)
        if preposition.key in SYNTAX.missed_game and following.role in (Role.GAME, Role.ORDINAL):
            return following._replace(role=Role.MISSED_GAME, start=preposition.start)
        if preposition.key not in SYNTAX.label_prepositions:
            return None
        start = skip_spans(spans, index + 1, lambda span: span.key == "the")
        if get_span(spans, start).role in _LABEL_ROLES:
            return spans[start]._replace(start=preposition.start)
        end = skip_spans(spans, start, _could_be_venue)
        if preposition.key != "at" or end == start or get_span(spans, end).role in SCORES:
            return None
        return build_span(Role.DETAIL, text, preposition.start, spans[end - 1].end)

    return rewrite_spans(spans, match_preposition)


def _could_be_venue(span: Span) -> bool:
    is_plain = span.key in SYNTAX.venue_nouns or not lexicon.is_vocabulary(span.key)
    return span.role is Role.WORD and span.text[0].isupper() and is_plain


def _merge_absences(spans: list[Span], text: str) -> list[Span]:
    """ "Sue didn't bowl" accounts for Sue, if nothing else is in the sentence."""

    def match_absence(index: int) -> Span | None:
        name, predicate, following = spans[index], get_span(spans, index + 1), get_span(spans, index + 2)
        is_absence = name.role is Role.NAME and predicate.key in SYNTAX.absence and following.role in BREAKS
        return build_span(Role.DETAIL, text, name.start, predicate.end) if is_absence else None

    return rewrite_spans(spans, match_absence)

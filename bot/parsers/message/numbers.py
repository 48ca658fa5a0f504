"""Merge each number with the words that label it as a sum, a handicap, an average or a count."""

import re

from bot.parsers.message.lexicon import INTENT, LABELS, PREFIXES, SUFFIXES, SYNTAX
from bot.parsers.message.spans import SCORES, Role, Span, build_span, get_span, rewrite_spans, skip_spans
from scoring.rules import PERFECT_SCORE

_MAX_HANDICAP = 120
_MAX_COUNT = 99
_MILESTONES = (100, 150, 200, 250)
_MILESTONE_STEP = 50
_SMALL_NUMBER_PATTERN = re.compile(r"[-−–]\d\d?|\d+\.\d+")  # a negative handicap, or an average with decimals


def label_numbers(spans: list[Span], text: str) -> list[Span]:
    """A label that does not fit its number stays a word, which causes a preview."""

    def match_label(index: int) -> Span | None:
        if spans[index].key in SYNTAX.repeats:
            return spans[index]._replace(role=Role.GAME_COUNT, value=2)
        if spans[index].role is Role.NUMBER:
            return _match_suffix(spans, index, text) or _match_context(spans, index, text)
        return _match_prefix(spans, index, text)

    return rewrite_spans(spans, match_label)


def _match_prefix(spans: list[Span], index: int, text: str) -> Span | None:
    prefix = spans[index]
    if prefix.role is not Role.WORD or not (label := PREFIXES.get(prefix.key)):
        return None
    number_index = _skip_fillers(spans, index + 1)
    number = get_span(spans, number_index)
    if label in ("handicap", "average") and _SMALL_NUMBER_PATTERN.fullmatch(number.text):
        number = number._replace(role=Role.NUMBER, value=-int(number.text[1:]) if number.role is Role.MARKS else 0)
    if number.role is not Role.NUMBER or _match_suffix(spans, number_index, text):
        return None
    is_first_score = not any(span.role in SCORES for span in spans[:index])
    if label == "sum" and is_first_score and get_span(spans, number_index + 1).role is Role.NUMBER:
        return prefix.with_role(Role.DETAIL) if number.value <= PERFECT_SCORE else None  # "series: 150 160"
    role = _get_role(label, spans, number_index)
    return build_span(role, text, prefix.start, number.end, number.value) if role else None


def _match_suffix(spans: list[Span], index: int, text: str) -> Span | None:
    """A label between two numbers is the later one's, unless that has its own: `593 series 197 avg`."""
    number, suffix = spans[index], get_span(spans, index + 1)
    if suffix.role is not Role.WORD or not (label := SUFFIXES.get(suffix.key)):
        return None
    next_index = _skip_fillers(spans, index + 2)
    has_next_number = get_span(spans, next_index).role in SCORES or "." in get_span(spans, next_index).text[1:-1]
    is_prefix = suffix.key in PREFIXES and has_next_number and get_span(spans, next_index + 1).key not in SUFFIXES
    # In "150 160 170 series", the word is about all three.
    is_in_series = label in ("sum", "average") and get_span(spans, index - 1).role is Role.NUMBER
    if (is_prefix or is_in_series) and number.value <= PERFECT_SCORE:
        return None
    role = _get_role(label, spans, index)
    return build_span(role, text, number.start, suffix.end, number.value) if role else None


def _get_role(label: str, spans: list[Span], index: int) -> Role | None:
    value = spans[index].value
    match label:
        case "handicap":
            return Role.HANDICAP if value <= _MAX_HANDICAP else None
        case "count":
            return Role.DETAIL if value <= _MAX_COUNT else None
        case "average":
            # Before any name or score, it may be a heading: "average 150 Dave 140".
            has_context = any(span.role in SCORES or span.person for span in spans[:index])
            return Role.DETAIL if has_context else None
        case "milestone":
            is_passed = any(span.role is Role.NUMBER and 0 < span.value - value < _MILESTONE_STEP for span in spans)
            is_solo = len({span.person for span in spans if span.person}) < 2
            return Role.DETAIL if value in _MILESTONES and is_passed and is_solo else None
    return Role(label)


def _match_context(spans: list[Span], index: int, text: str) -> Span | None:
    number, previous, following = spans[index], get_span(spans, index - 1), get_span(spans, index + 1)
    earlier, later = get_span(spans, index - 2), get_span(spans, index + 2)
    is_amended = following.key in INTENT.amendment or (following.key == "to" and _is_being_changed(spans, index))
    if is_amended and later.role is Role.NUMBER:
        return build_span(Role.WRONG_TOTAL, text, number.start, following.end, number.value)
    if previous.text == "=":
        return number.with_role(Role.SUM if earlier.role in SCORES or earlier.text == "(" else Role.TOTAL)
    if previous.text == "+" and number.value < 100 and earlier.role in (*SCORES, Role.SIGN):
        return number.with_role(Role.HANDICAP)
    is_bracketed = previous.text == "(" and text.startswith(")", number.end)
    if is_bracketed and earlier.is_textual and get_span(spans, _skip_fillers(spans, index + 1)).role in SCORES:
        return number.with_role(Role.DETAIL)  # the average in "Dave (190) 150 160"
    return None


def _is_being_changed(spans: list[Span], index: int) -> bool:
    return any(span.key == "change" for span in spans[:index])


def _skip_fillers(spans: list[Span], index: int) -> int:
    return skip_spans(spans, index, lambda span: span.key in LABELS.fillers or span.text in (":", "=", "-"))

"""Find whether a message corrects or extends an earlier one."""

import re

from bot.domain.interpretations import Intent, IntentKind
from bot.parsers.message import lexicon
from bot.parsers.message.lexicon import INTENT, PEOPLE, SYNTAX, Harmlessness
from bot.parsers.message.spans import SCORES, Role, Span, get_span, select_spans

_ASTERISK_PATTERN = re.compile(r"(?<![*\d])\d{2,3}\*(?!\S)|(?<!\S)\*\d{2,3}(?!\S)")  # 146* or *146
_LAST_GAME_PATTERN = re.compile(r"\b(?:last|final) (?:game|one) (?:was|should)\b", re.IGNORECASE)
_MIN_DISPUTED_TOTAL = 30
# "oops, forgot Cy" is an addition.
_PRECEDENCE = (IntentKind.ADDITION, IntentKind.CORRECTION, IntentKind.POSSIBLE_CORRECTION, IntentKind.CONTINUATION)


def extract_intent(spans: list[Span], raw_text: str) -> tuple[list[Span], Intent]:
    """Also return `spans` with the words that only express the intent accounted for."""
    cue_kinds = [_get_cue_kind(spans, index) for index in range(len(spans))]
    wrong_totals = select_spans(spans, [Role.WRONG_TOTAL])
    if wrong_totals or _ASTERISK_PATTERN.search(raw_text):
        kind = IntentKind.CORRECTION
    else:
        kind = next((kind for kind in _PRECEDENCE if kind in cue_kinds), IntentKind.NEW)
    explained_keys = INTENT.correction | INTENT.amendment | INTENT.omission | INTENT.continuation
    references = INTENT.references if kind.is_correction else frozenset()
    result = [
        span.with_role(Role.DETAIL) if (cue_kind and span.key in explained_keys) or span.key in references else span
        for span, cue_kind in zip(spans, cue_kinds, strict=True)
    ]
    wrong_total = wrong_totals[0].value if wrong_totals else None
    is_about_last_game = bool(_LAST_GAME_PATTERN.search(raw_text))
    return result, Intent(kind, wrong_total, is_about_last_game, not any(span.person for span in spans))


def is_dispute(spans: list[Span], is_correction: bool) -> bool:
    """Return True if `spans` correct or contradict a score, and their other words are links or names."""
    has_cue = is_correction or get_span(spans, 0).key in INTENT.dispute
    has_total = any(
        span.role is Role.SHEET or span.value >= _MIN_DISPUTED_TOTAL for span in select_spans(spans, SCORES)
    )
    words = [span.key for span in select_spans(spans, [Role.WORD]) if span.key not in INTENT.dispute]
    is_plain = all(lexicon.get_harmlessness(key) is Harmlessness.LINK or key in INTENT.references for key in words)
    return has_cue and has_total and is_plain


def _get_cue_kind(spans: list[Span], index: int) -> IntentKind | None:
    span, previous, following = spans[index], get_span(spans, index - 1), get_span(spans, index + 1)
    if span.role is not Role.WORD:
        return None
    if span.key in INTENT.correction or span.key in INTENT.amendment:
        return IntentKind.CORRECTION
    is_contrast = Role.NAME in (previous.role, following.role) or following.role is Role.DATE  # "Dave, not Sue"
    if span.key == "not" and is_contrast and previous.key not in PEOPLE.subject_pronouns and following.key != "my":
        return IntentKind.CORRECTION
    is_restated = span.key in INTENT.copulas and (previous.person or previous.key in INTENT.restated)
    if is_restated and (following.role is not Role.WORD or not select_spans(spans, SCORES)):
        return IntentKind.POSSIBLE_CORRECTION
    # In "actually decent" and "sorry lads", the word belongs to the next one.
    modifies_word = (
        index > 0 and following.role is Role.WORD and following.key not in INTENT.references | SYNTAX.score_verbs
    )
    if span.key in INTENT.removal or (span.key in INTENT.possible_correction and not modifies_word):
        return IntentKind.POSSIBLE_CORRECTION
    if span.key in INTENT.omission and _has_omitted_object(spans[index + 1 : index + 3]):
        return IntentKind.ADDITION
    is_opening = index <= 1 and previous.role in (Role.WORD, Role.LINE)  # "and 126", "oh and 126"
    return IntentKind.CONTINUATION if span.key in INTENT.continuation and is_opening else None


def _has_omitted_object(following: list[Span]) -> bool:
    """Distinguish "forgot Cy" from "forgot my shoes"."""
    if get_span(following, 0).key == "my":
        return get_span(following, 1).role in (Role.GAME, Role.ORDINAL)
    return get_span(following, 0).key in INTENT.omitted or bool(select_spans(following, [Role.NAME, Role.GAME]))

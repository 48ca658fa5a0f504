"""Decide which candidates are bowlers whom the board does not know."""

from collections.abc import Mapping
from itertools import pairwise

from bot.domain.interpretations import DoubtKind
from bot.domain.people import MAX_NAME_LENGTH, Person, find_similar_name, normalize_name
from bot.parsers.message import lexicon
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.lexicon import PEOPLE, Harmlessness
from bot.parsers.message.name_candidates import (
    POSSESSIVE_PATTERN,
    Candidate,
    find_candidates,
    is_listed_name,
    is_usual_name,
)
from bot.parsers.message.names import Roster
from bot.parsers.message.spans import (
    BOUNDARY,
    BREAKS,
    PAUSES,
    SCORES,
    Role,
    Span,
    build_span,
    rewrite_spans,
    select_spans,
    split_spans,
)


def mark_new_names(spans: list[Span], text: str, roster: Roster, is_name_list: bool) -> list[Span]:
    """Raises UserError for a name that is too long."""
    spans = _mark_heading_names(spans, roster)
    candidates = list(find_candidates(spans))
    lane = [
        candidate
        for candidate in candidates
        if candidate.is_beside_score and (candidate.is_usual or not candidate.is_vocabulary)
    ]
    names = {}
    for candidate in candidates:
        others = [other for other in lane if other is not candidate]
        if candidate.is_known or not (role := _choose_role(candidate, others, is_name_list)):
            continue
        span = build_span(role, text, candidate.parts[0].start, candidate.parts[-1].end)
        if role is Role.NAME or len(span.text) <= MAX_NAME_LENGTH:
            is_in_lane = bool(others and candidate.row_length) and not candidate.is_qualifier
            is_likely = is_in_lane or not (candidate.is_lower_case or candidate.is_vocabulary)
            person = roster.get_or_create_person(POSSESSIVE_PATTERN.sub("", span.text))
            names[span.start] = span._replace(person=person, value=is_likely)
    return rewrite_spans(spans, lambda index: names.get(spans[index].start))


def choose_names(spans: list[Span], roster: Roster, assumptions: Assumptions) -> list[Span]:
    """Decide whether each possible name is one, and whether a new name is a typo of a known one."""
    present = {normalize_name(span.person.name) for span in spans if span.person}
    absent = {key: person for key, person in roster.known_names.items() if key not in present}
    result = []
    for span, following in pairwise([*spans, BOUNDARY]):
        known = None if following.role is Role.COLON else _find_intended_person(span, roster, absent)
        if known and not assumptions.accept_guess(DoubtKind.SIMILAR_NAME, span.text, known.name):
            span = span._replace(role=Role.NAME, person=known)
        if span.role is Role.POSSIBLE_NAME:
            is_likely = bool(span.value)
            kind = DoubtKind.ASSUMED_NAME if is_likely else DoubtKind.IGNORED_NAME
            if assumptions.accept_guess(kind, span.text) != is_likely:
                span = span._replace(role=Role.WORD, person=None)
        result.append(span)
    return result


def _find_intended_person(span: Span, roster: Roster, absent: Mapping[str, Person]) -> Person | None:
    """Return the bowler in `absent` of whose name a new, unusual name may be a typo."""
    person = span.person
    if person is None or person.user_id or roster.find_person(person.name) or is_listed_name(span.text):
        return None
    key = find_similar_name(person.name, absent)
    return absent[key] if key else None


def _choose_role(candidate: Candidate, others: list[Candidate], is_name_list: bool) -> Role | None:
    """`others` are the other names that stand beside a score."""
    parts = candidate.parts
    if candidate.is_usual and (len(parts) == 1 or parts[0].key in PEOPLE.titles) and not candidate.is_vocabulary:
        return Role.NAME
    if is_name_list:
        return None if candidate.is_vocabulary or candidate.is_lower_case else Role.NAME
    if not candidate.is_beside_score:
        is_plausible = candidate.precedes_score and not (candidate.is_vocabulary or candidate.is_lower_case)
        return Role.POSSIBLE_NAME if is_plausible else None
    plain_words = [part for part in parts if lexicon.is_vocabulary(part.key) and not is_usual_name(part)]
    if any(part.key not in PEOPLE.name_particles for part in plain_words):
        is_harmless = all(lexicon.get_harmlessness(part.key) >= Harmlessness.CHATTER for part in plain_words)
        return Role.NAME if is_harmless and candidate.is_label and others else Role.POSSIBLE_NAME
    if candidate.is_label and (others or len(parts) == 1 or any(map(is_usual_name, parts))):
        return Role.NAME
    if is_usual_name(parts[-1]) and not is_usual_name(parts[0]):  # "Leadoff Rick"
        return Role.POSSIBLE_NAME
    is_in_table = all(other.row_length == candidate.row_length for other in others)
    # A lower-case word may be a typo, so one known name beside it is not enough.
    has_support = not candidate.is_lower_case or len(others) > 1 or not all(other.is_known for other in others)
    return Role.NAME if others and (candidate.is_usual or (is_in_table and has_support)) else Role.POSSIBLE_NAME


def _mark_heading_names(spans: list[Span], roster: Roster) -> list[Span]:
    """A line of words above a line of as many scores is a line of names."""
    lines = list(split_spans(spans, [Role.LINE]))
    for line, next_line in pairwise(lines):
        words = [span for span in line if span.role not in BREAKS | PAUSES]
        are_names = all(
            span.person or (span.role is Role.WORD and not lexicon.is_vocabulary(span.key)) for span in words
        )
        # Two unknown words without punctuation may be one bowler's full name.
        is_plural = len(words) > 2 or len(words) < len(line) - 1 or any(span.person for span in words)
        if are_names and is_plural and len(words) == len(select_spans(next_line, SCORES)) > 1:
            line[:] = [
                span._replace(role=Role.NAME, person=span.person or roster.get_or_create_person(span.text))
                if span in words
                else span
                for span in line
            ]
    return [span for line in lines for span in line]

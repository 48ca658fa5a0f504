"""Find the words, names and counts that an interpretation leaves unexplained."""

from collections import Counter
from itertools import groupby

from bot.domain.entries import Entry
from bot.domain.interpretations import DoubtKind
from bot.parsers.message import lexicon
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.clauses import Clause
from bot.parsers.message.lexicon import PEOPLE, SYNTAX, Harmlessness
from bot.parsers.message.spans import BREAKS, FIGURES, SCORES, Role, Span, get_last, get_span, select_spans, skip_spans
from scoring.rules import PERFECT_SCORE

_MAX_COUNTABLE = 99  # a plural after such a number may be what it counts
_NAME_INTRODUCERS = SYNTAX.owner_prepositions | SYNTAX.winning_verbs | SYNTAX.losing_verbs


def list_unexplained(clause: Clause) -> list[Span]:
    """Return the words in the clause's own sentence that are not harmless where they stand."""
    figures = select_spans(clause.figures, FIGURES)
    if all(span.role is Role.SUM or span.value > PERFECT_SCORE for span in figures):
        return _list_below(clause.sentence_lead, Harmlessness.REMARK)  # a sum is checked against its games
    unexplained = [
        *_list_unexplained_before(clause),
        *_list_unexplained_after(clause.trail, figures[-1], clause.is_last),
    ]
    has_several_subjects = len(select_spans(clause.sentence_lead, [Role.NAME])) > 1
    return [span for span in unexplained if not (span.key in SYNTAX.each and has_several_subjects)]


def check_leftovers(spans: list[Span], clauses: list[Clause], entries: list[Entry], assumptions: Assumptions) -> None:
    """Add a doubt for each unexplained span."""
    if assumptions.is_what_if:
        return
    game_counts = Counter(entry.person.identity for entry in entries)
    has_third_person = any(span.person and span.key not in PEOPLE.self for span in spans)
    unexplained = {span for clause in clauses for span in list_unexplained(clause)}
    for index, span in enumerate(spans):
        is_dangling = span.key in PEOPLE.third_person and not has_third_person
        if is_dangling or not _is_used(span, entries, game_counts):
            unexplained.add(span)
        elif span.person and span.person.identity not in game_counts:
            _check_unused_name(spans, index, assumptions)
    for is_unexplained, phrase in groupby(spans, lambda span: span in unexplained):
        if is_unexplained:
            assumptions.add_doubt(DoubtKind.UNKNOWN_WORD, " ".join(span.text for span in phrase))


def _is_used(span: Span, entries: list[Entry], game_counts: Counter[int | str]) -> bool:
    """Return False for a word that is harmless nowhere, or a label that the entries do not bear out."""
    match span.role:
        case Role.WORD if span.key in SYNTAX.each:
            return len(game_counts) > 1
        case Role.WORD:
            return lexicon.get_harmlessness(span.key) > Harmlessness.NONE
        case Role.GAME_COUNT:
            return span.value in game_counts.values()
        case Role.TEAM:
            return any(entry.team for entry in entries)
        case Role.WRONG_TOTAL:  # with several entries, it is unclear which one corrects it
            return len(entries) == 1
    return True


def _check_unused_name(spans: list[Span], index: int, assumptions: Assumptions) -> None:
    name, previous = spans[index], get_span(spans, index - 1)
    assert name.person
    list_start = skip_spans(spans, index - 1, _is_list_item, step=-1)
    if name.key in PEOPLE.subject_pronouns or get_span(spans, list_start).key in SYNTAX.company_prepositions:
        return
    if name.key == "me" and previous.role is Role.WORD and previous.key not in SYNTAX.conjunctions:
        return  # "is killing me"
    assumptions.add_doubt(DoubtKind.UNUSED_NAME, name.person.name)


def _is_list_item(span: Span) -> bool:
    return bool(span.person) or span.key in SYNTAX.list_joints or span.key == "the" or span.role is Role.COMMA


def _is_subject(span: Span) -> bool:
    return bool(span.person) or span.key in PEOPLE.third_person


def _ends_clause(span: Span) -> bool:
    return span.role in BREAKS or _is_subject(span) or span.key in SYNTAX.conjunctions


def _list_unexplained_before(clause: Clause) -> list[Span]:
    sentence = clause.sentence_lead
    start = skip_spans(sentence, len(sentence) - 1, lambda span: not _is_subject(span), step=-1) + 1
    heading_end = skip_spans(sentence, start - 1, lambda span: span.role is not Role.COLON, step=-1) + 1
    predicate = sentence[start:]
    scores = select_spans(clause.figures, SCORES)
    is_lone_total = len(scores) < 2 and not select_spans(scores, [Role.SHEET])
    strict_start = _find_strict_start(predicate) if is_lone_total else len(predicate)
    return [
        *_list_below(sentence[heading_end : max(start - 1, 0)], Harmlessness.REMARK),
        *_list_below(predicate[:strict_start], Harmlessness.CHATTER),
        *_list_below(predicate[strict_start:], Harmlessness.LINK),
        *(span for span in sentence[-1:] if span.key in SYNTAX.particles),
        *select_spans(predicate, [Role.TEAM]),
        *(span for span in select_spans(sentence, [Role.POSSIBLE_NAME]) if lexicon.is_vocabulary(span.key)),
    ]


def _find_strict_start(predicate: list[Span]) -> int:
    """Only links may precede a lone total, except in "went out and got", "smashed it with" and "a measly"."""
    for index, span in reversed(list(enumerate(predicate))):
        is_next_verb = get_span(predicate, index + 1).key in SYNTAX.score_verbs | SYNTAX.adverbs | SYNTAX.sequence
        if (span.key in SYNTAX.conjunctions and is_next_verb) or span.key.endswith("with"):
            return index
        if span.key in SYNTAX.articles and not _list_below(predicate[:index], Harmlessness.LINK):
            return len(predicate)
    return 0


def _list_unexplained_after(trail: list[Span], figure: Span, is_last: bool) -> list[Span]:
    end = skip_spans(trail, 0, lambda span: not _ends_clause(span))
    words, terminator = trail[:end], get_span(trail, end)
    if end == len(trail) and not is_last:  # they lead up to the next figures, whose clause checks them
        words = words[:1] if len(words) > 1 and words[0].key != "for" else []
    if terminator.person and get_last(words).key in _NAME_INTRODUCERS:
        words.pop()
    unexplained = _list_below(words, Harmlessness.CHATTER)
    first = get_span(words, 0)
    is_plural = first.key.endswith("s") and bool(_list_below([first], Harmlessness.LINK))
    is_count = is_plural and figure.role is Role.NUMBER and (figure.value <= _MAX_COUNTABLE or len(words) == 1)
    if first.key in SYNTAX.particles or is_count:
        unexplained.append(first)
    if terminator.role is Role.STOP and "?" in terminator.text:
        unexplained.append(terminator)
    return unexplained


def _list_below(spans: list[Span], minimum: Harmlessness) -> list[Span]:
    return [span for span in spans if span.role is Role.WORD and lexicon.get_harmlessness(span.key) < minimum]

"""Decide which numbers are games: a doubtful one is counted or omitted, with the opposite as an alternative."""

from bot.domain.interpretations import DoubtKind
from bot.parsers.message.accounting import list_unexplained
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.lexicon import SYNTAX
from bot.parsers.message.resolver import Row
from bot.parsers.message.sheets import is_finished
from bot.parsers.message.spans import FIGURES, SCORES, Role, Span, get_last, get_span, select_spans
from scoring.rules import PERFECT_SCORE, PINS

_MIN_PLAUSIBLE_TOTAL = 20
_MIN_USUAL_TOTAL = 40
_MAX_SPREAD = 2.5  # the ratio between a bowler's best total and an unusually low one


def select_games(rows: list[Row], spans: list[Span], assumptions: Assumptions) -> list[Row]:
    rows = _resolve_low_numbers(rows, spans, assumptions)
    if assumptions.is_what_if:
        return rows
    is_doubtful = [bool(list_unexplained(row.clause)) for row in rows]
    for index in range(1, len(rows)):
        if not any(is_doubtful[index - 1 : index + 1]) and not _is_continuation(rows[index], rows[index - 1]):
            is_doubtful[index] = True
            is_doubtful[index - 1] = len(select_spans(rows[index - 1].figures, SCORES)) == 1
    plain_rows = [row for row, doubtful in zip(rows, is_doubtful, strict=True) if not doubtful]
    settled = {row.person for row in plain_rows if any(map(_is_plausible, row.figures))}
    selected = []
    for row, doubtful in zip(rows, is_doubtful, strict=True):
        if doubtful and not _accept_row(row, row.person in settled, len(rows) > 1, assumptions):
            continue
        figures = [
            span for index, span in enumerate(row.figures) if _accept_figure(row, index, len(rows) == 1, assumptions)
        ]
        if select_spans(figures, FIGURES):
            selected.append(row._replace(figures=figures))
    return selected


def _resolve_low_numbers(rows: list[Row], spans: list[Span], assumptions: Assumptions) -> list[Row]:
    """Numbers such as 72 are totals beside totals or after `got`, and frames beside a game in progress."""
    low_rows = [row for row in rows if not any(span.is_total for span in row.figures) and not _is_stated_total(row)]
    low_numbers = [span for row in low_rows for span in select_spans(row.figures, [Role.NUMBER])]
    if not low_numbers:
        return rows
    figures = [span for row in rows for span in row.figures]
    has_frames = any(span.role is Role.SHEET and not is_finished(span.text) for span in figures)
    has_totals = len(low_rows) < len(rows) or bool(select_spans(figures, [Role.SUM]))
    is_bare_row = len(low_numbers) > 1 and all(span.role in (Role.NUMBER, Role.LINE, Role.COMMA) for span in spans)
    if has_totals != has_frames:
        are_totals = has_totals
    elif assumptions.is_what_if or is_bare_row:
        are_totals = False
    elif len(low_numbers) == len(low_rows) and _is_informal(spans):
        are_totals = True
    else:
        are_totals = assumptions.accept_guess(DoubtKind.TOTAL_OR_FRAME, _format_numbers(low_numbers))
    frames = {} if are_totals else {span: span.with_role(Role.SHEET) for span in low_numbers}
    return [row._replace(figures=[frames.get(span, span) for span in row.figures]) for row in rows]


def _is_informal(spans: list[Span]) -> bool:
    """Nobody posts a first frame with chatter, a date, or names that lack colons."""
    has_bare_names = any(span.person for span in spans) and not select_spans(spans, [Role.COLON])
    return has_bare_names or bool(select_spans(spans, [Role.WORD, Role.DATE]))


def _is_stated_total(row: Row) -> bool:
    has_cue = any(span.key in SYNTAX.score_verbs | SYNTAX.articles for span in row.clause.sentence_lead)
    return has_cue and not select_spans(row.figures, [Role.SHEET])


def _is_continuation(row: Row, previous: Row) -> bool:
    """Return False if `row` has the previous row's bowler, and nothing says that it is their next game."""
    first = select_spans(row.figures, FIGURES)[0]
    has_sheet = select_spans([*row.figures, *previous.figures], [Role.SHEET])
    if row.person != previous.person or row.clause.owner or has_sheet:
        return True
    if first.role not in SCORES or not select_spans(previous.figures, SCORES):
        return True
    lead = row.clause.lead
    if select_spans([*lead, *row.clause.trail[:1]], [Role.GAME, Role.ORDINAL, Role.DATE, Role.DETAIL]):
        return not select_spans(lead, [Role.STOP]) or bool(select_spans(lead, [Role.GAME, Role.ORDINAL, Role.DATE]))
    words = {span.key for span in select_spans(lead, [Role.WORD])}
    if words & SYNTAX.sequence:
        return True
    is_exclaimed = any("!" in span.text for span in select_spans(lead, [Role.STOP]))
    return words <= SYNTAX.articles | SYNTAX.list_joints and not is_exclaimed


def _is_plausible(span: Span) -> bool:
    return span.role is Role.SHEET or _MIN_PLAUSIBLE_TOTAL <= span.value <= PERFECT_SCORE


def _accept_row(row: Row, has_settled_row: bool, has_other_rows: bool, assumptions: Assumptions) -> bool:
    numbers = select_spans(row.figures, [Role.NUMBER, Role.TOTAL])
    if not numbers or select_spans(row.figures, [Role.SHEET]):
        return True
    is_extra = has_settled_row and (len(numbers) == 1 or bool(list_unexplained(row.clause)))
    is_impossible = has_other_rows and not _is_plausible(numbers[0])
    return _accept_numbers(numbers, not (is_impossible or is_extra), assumptions)


def _accept_figure(row: Row, index: int, is_only_row: bool, assumptions: Assumptions) -> bool:
    span, scores = row.figures[index], select_spans(row.figures, SCORES)
    if span.role is not Role.NUMBER or span.value > PERFECT_SCORE or select_spans(scores, [Role.SHEET]):
        return True
    joint = get_span(row.figures, index - 1) if index else get_last(row.clause.lead)
    is_sum = span.value == sum(score.value for score in scores if score.start < span.start)
    is_bracketed = joint.text == "(" and span is scores[-1] and not is_sum
    if index and (is_bracketed or joint.text == ":" or joint.key == "to"):  # 210 (237), 151 to 149
        return _accept_numbers([span], False, assumptions)
    best_total = max(score.value for score in scores)
    is_outlier = span.value < _MIN_USUAL_TOTAL and (best_total > _MAX_SPREAD * span.value or not row.is_named)
    is_stated = scores[0].role is Role.TOTAL  # = 72 0
    if (is_outlier or span.value < _MIN_PLAUSIBLE_TOTAL) and not is_stated:
        return _accept_numbers([span], span.value > PINS or (is_only_row and len(scores) == 1), assumptions)
    return True


def _accept_numbers(numbers: list[Span], is_likely: bool, assumptions: Assumptions) -> bool:
    kind = DoubtKind.COUNTED_NUMBER if is_likely else DoubtKind.OMITTED_NUMBER
    return assumptions.accept_guess(kind, _format_numbers(numbers)) == is_likely


def _format_numbers(numbers: list[Span]) -> str:
    return " ".join(str(span.value) for span in numbers)

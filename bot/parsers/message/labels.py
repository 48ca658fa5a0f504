"""Give each figure its night, game number and team."""

from bisect import bisect
from collections import Counter
from typing import NamedTuple

from bot.domain.interpretations import DoubtKind
from bot.domain.nights import add_days
from bot.parsers.message import lexicon
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.dates import parse_nights, require_nights
from bot.parsers.message.lexicon import SYNTAX, Harmlessness
from bot.parsers.message.resolver import Row
from bot.parsers.message.spans import BREAKS, FIGURES, SCORES, Role, Span, get_span, select_spans, split_spans
from bot.parsers.message.teams import assign_sides

_RECENT_DAYS = 7  # if `3/10` can mean a night this recent, it does


class Labels(NamedTuple):
    """These fields of an Entry."""

    night: str
    is_dated: bool
    number: int | None
    side: int | None = None
    team: str | None = None


type LabelKey = tuple[int | str, int]  # a bowler's identity and a figure's start offset


def assign_labels(rows: list[Row], spans: list[Span], tonight: str, assumptions: Assumptions) -> dict[LabelKey, Labels]:
    """Raises UserError for a date that is vague or in the future."""
    keys = [(row.person.identity, span.start) for row in rows for span in select_spans(row.figures, FIGURES)]
    starts = sorted({start for _, start in keys})
    nights = _assign_nights(starts, spans, tonight, assumptions)
    numbers = _number_by_labels(rows, spans, starts)
    numbers = numbers or _number_by_blank_lines(rows, spans) or _number_by_dashes(rows)
    if not numbers and len(set(nights.values())) < 2:
        numbers = _number_short_rows(rows, spans, assumptions)
    sides = assign_sides(rows, spans)
    return {
        (identity, start): Labels(
            nights.get(start, tonight), start in nights, numbers.get(start), *sides.get(identity, ())
        )
        for identity, start in keys
    }


def _match_markers(starts: list[int], markers: list[Span]) -> dict[int, Span]:
    """Map each figure to the marker before it, or to the one after it if the message is written that way."""
    marker_starts = [marker.start for marker in markers]
    are_trailing = bool(markers) and starts[0] < marker_starts[0] and starts[-1] < marker_starts[-1]
    indexes = {start: bisect(marker_starts, start) - (not are_trailing) for start in starts}
    return {start: markers[index] for start, index in indexes.items() if index >= 0}


def _assign_nights(starts: list[int], spans: list[Span], tonight: str, assumptions: Assumptions) -> dict[int, str]:
    dates = []
    for segment in split_spans(spans, BREAKS | FIGURES):
        for date in select_spans(segment, [Role.DATE]):
            if _is_plain_date(date, segment, spans, starts):
                dates.append(date)
            elif not parse_nights(date.text, tonight):
                assumptions.add_doubt(DoubtKind.UNKNOWN_WORD, date.text)
            elif assumptions.accept_guess(DoubtKind.DATE_SCOPE, date.text):
                dates.append(date)
    markers = _match_markers(starts, dates)
    # `Dave 120 last night Sue 98` is one night, but `120, and last night 98` may be two.
    if dates and len(markers) < len(starts) and assumptions.accept_guess(DoubtKind.DATE_SCOPE, dates[0].text):
        markers = dict.fromkeys(starts, dates[0]) | markers
    nights = {date: _choose_night(date, tonight, assumptions) for date in dates}
    used_nights = {nights[date] for date in markers.values()}
    for date in dates:
        if nights[date] not in used_nights:
            assumptions.add_doubt(DoubtKind.UNKNOWN_WORD, date.text)
    return {start: nights[date] for start, date in markers.items()}


def _is_plain_date(date: Span, segment: list[Span], spans: list[Span], starts: list[int]) -> bool:
    """Return False if the words around `date` may make it the date of something else."""
    words = [span.key for span in select_spans(segment, [Role.WORD]) if span.key not in SYNTAX.date_subjects]
    if date.start > starts[-1]:
        index = spans.index(date)
        return (spans[index - 1].role in FIGURES or not words) and "?" not in get_span(spans, index + 1).text
    next_start = starts[bisect(starts, date.start)]
    is_contrasted = any(span.key == "but" and date.end <= span.start < next_start for span in spans)
    is_heading = get_span(spans, spans.index(date) + 1).role is Role.COLON
    minimum = Harmlessness.REMARK if is_heading else Harmlessness.CHATTER
    return not is_contrasted and all(lexicon.get_harmlessness(key) >= minimum for key in words)


def _choose_night(date: Span, tonight: str, assumptions: Assumptions) -> str:
    nights = require_nights(date.text, tonight)
    is_only_recent = nights[0] >= add_days(tonight, -_RECENT_DAYS) > nights[-1]
    return (
        nights[0]
        if len(nights) == 1 or is_only_recent or assumptions.accept_guess(DoubtKind.DATE_ORDER, date.text)
        else nights[1]
    )


def _number_by_labels(rows: list[Row], spans: list[Span], starts: list[int]) -> dict[int, int]:
    bowler_count = len({row.person.identity for row in rows})
    are_ranks = 1 < bowler_count == len(rows) and len(select_spans(spans, [Role.ORDINAL])) > 1
    labels = []
    for sentence in split_spans(spans, BREAKS):
        is_remark = not select_spans(sentence, FIGURES) and any(
            lexicon.get_harmlessness(span.key) < Harmlessness.LINK for span in select_spans(sentence, [Role.WORD])
        )
        for span in sentence:
            is_label = span.role is Role.GAME or (span.role is Role.ORDINAL and not are_ranks)
            if is_label and not is_remark:
                labels.append(span)
    markers = _match_markers(starts, labels)
    # A label after the scores is only about the last of them: "109, and 160 in the second".
    last_starts = {label: start for start, label in markers.items()}
    is_shared = bowler_count > 1
    return {
        start: label.value
        for start, label in markers.items()
        if label.start < start or is_shared or start == last_starts[label]
    }


def _number_by_blank_lines(rows: list[Row], spans: list[Span]) -> dict[int, int]:
    """Blank lines separate games if several bowlers recur, with one game each."""
    gaps = [span.start for span in spans if span.role is Role.LINE and span.text.count("\n") > 1]
    game_counts = Counter(
        (row.person.identity, bisect(gaps, span.start)) for row in rows for span in select_spans(row.figures, SCORES)
    )
    blocks = sorted({block for _, block in game_counts})
    bowler_count = len({identity for identity, _ in game_counts})
    if set(game_counts.values()) != {1} or len(game_counts) in (len(blocks), bowler_count):
        return {}
    return {span.start: bisect(blocks, bisect(gaps, span.start)) for row in rows for span in row.figures}


def _number_by_dashes(rows: list[Row]) -> dict[int, int]:
    """A dash is a skipped game if a row of the same length has a score in its column."""
    table = [select_spans(row.figures, SCORES | {Role.DASH}) for row in rows]
    filled = {(len(cells), column) for cells in table for column, cell in enumerate(cells) if cell.role in SCORES}
    numbers: dict[int, int] = {}
    for cells in table:
        if any(cell.role is Role.DASH and (len(cells), column) in filled for column, cell in enumerate(cells)):
            numbers |= {cell.start: number for number, cell in enumerate(cells, 1)}
    return numbers


def _number_short_rows(rows: list[Row], spans: list[Span], assumptions: Assumptions) -> dict[int, int]:
    """Skip the games that the message calls missed. If it only mentions a late start, guess."""
    table = [select_spans(row.figures, SCORES) for row in rows]
    missed = {span.value for span in select_spans(spans, [Role.MISSED_GAME])}
    game_count = max(map(len, table))
    is_one_bowler = len(rows) == 1 and all(span.person in (None, rows[0].person) for span in spans)
    if is_one_bowler and all(number <= game_count + len(missed) for number in missed):
        game_count += len(missed)
    short_rows = [cells for cells in table if 0 < len(cells) < game_count]
    numbers = [number for number in range(1, game_count + 1) if number not in missed]
    if any(len(cells) != len(numbers) for cells in short_rows):
        is_late = missed or any(span.key in SYNTAX.late_start for span in spans)
        if not (is_late and assumptions.accept_guess(DoubtKind.MISSED_GAMES)):
            return {}
        numbers = list(range(1, game_count + 1))
    return {
        cell.start: number for cells in short_rows for cell, number in zip(cells, numbers[-len(cells) :], strict=True)
    }

"""Merge each run of marks into one sheet, typos included, so that no part of it is taken for a total."""

from itertools import groupby, pairwise, product

from bot.parsers.message import lexicon
from bot.parsers.message.lexicon import SYNTAX
from bot.parsers.message.sheets import could_be_frame, is_finished
from bot.parsers.message.spans import SCORES, Role, Span, build_span, get_last, get_span, select_spans
from scoring.rules import FRAMES, MAX_FRAME_SCORE, PINS

_MIN_BARE_FRAMES = 5  # this many numbers in a row, mostly frames, are a sheet
_MAX_FRAME_LENGTH = 3
_MAX_STRAY_LENGTH = len("4-6-7")


def merge_sheets(spans: list[Span], text: str) -> list[Span]:
    result: list[Span] = []
    has_totals = any(span.is_total for span in spans)
    for could_be_marks, indexes in groupby(range(len(spans)), lambda index: _could_be_marks(spans, index)):
        run = [spans[index] for index in indexes]
        result += _merge_run(run, get_last(result), text, has_totals) if could_be_marks else run
    return result


def _merge_run(run: list[Span], previous: Span, text: str, has_totals: bool) -> list[Span]:
    marks, scores = select_spans(run, [Role.MARKS]), select_spans(run, SCORES)
    if has_totals and len(marks) == 1 and len(run) <= _MIN_BARE_FRAMES:
        index = run.index(marks[0])
        before = run[index - 1] if index else previous
        if marks[0] is run[-1] and marks[0].text in SYNTAX.sign_offs and before.role not in (Role.COLON, Role.NAME):
            return run[:-1]
        is_in_sentence = before.key in SYNTAX.particles or (before.role is Role.WORD and before.text.islower())
        if is_in_sentence and len(marks[0].text) <= _MAX_STRAY_LENGTH:
            return [span.with_role(Role.WORD) if span is marks[0] else span for span in run]  # "I'm 3-0 up"
    if _are_running_totals(scores):
        return [scores[-1].with_role(Role.TOTAL)]
    if not (marks or _is_unmarked_sheet(run, previous, text)):
        return run
    first, last = _find_sheet_bounds(run, text)
    return [*run[:first], build_span(Role.SHEET, text, run[first].start, run[last].end), *run[last + 1 :]]


def _could_be_marks(spans: list[Span], index: int) -> bool:
    span, following = spans[index], get_span(spans, index + 1)
    if span.role is Role.LINE:  # one frame a line
        neighbours = [_is_short_line(spans, index + offset) for offset in (-3, -1, 1, 3)]
        return (True, True) in pairwise(neighbours) and not following.person
    if span.role in (Role.WORD, Role.GAME, Role.DATE, Role.DETAIL):
        return _is_garbled_frame(span) and following.role is not Role.COLON
    is_typo = span.text == "=" and following.role is Role.MARKS and get_span(spans, index - 1).role in SCORES
    return span.role in SCORES or span.role in (Role.DASH, Role.COMMA) or span.text == "(" or is_typo


def _is_short_line(spans: list[Span], index: int) -> bool:
    is_alone = get_span(spans, index - 1).role is Role.LINE and get_span(spans, index + 1).role is Role.LINE
    return is_alone and 0 < len(get_span(spans, index).text) <= _MAX_FRAME_LENGTH


def _is_garbled_frame(span: Span) -> bool:
    """Return True for a typo, or for a frame that was lexed as something else: `G1`, `5/8`, `(8)`."""
    if len(span.text) > _MAX_FRAME_LENGTH or (span.role is Role.DETAIL and span.key.isdecimal()):
        return False
    if not span.key.strip("fg"):
        return True
    is_word = lexicon.is_vocabulary(span.key) or span.key in lexicon.FIRST_NAMES
    return not is_word and (len(span.key) == 1 or not span.key.isalpha() or "x" in span.key)


def _are_running_totals(scores: list[Span]) -> bool:
    if len(scores) != FRAMES or any(span.role is Role.MARKS for span in scores):
        return False
    steps = [later - earlier for earlier, later in pairwise([0, *(span.value for span in scores)])]
    return sum(steps) > MAX_FRAME_SCORE and all(0 <= step <= MAX_FRAME_SCORE for step in steps)


def _is_unmarked_sheet(run: list[Span], previous: Span, text: str) -> bool:
    """Return True for frames or balls that are written in digits and dashes alone."""
    numbers = [span.value for span in select_spans(run, SCORES)]
    if previous.text == "=":
        return False
    if len(numbers) >= _MIN_BARE_FRAMES:
        return 2 * sum(map(could_be_frame, numbers)) > len(numbers) + 1 or numbers[0] <= MAX_FRAME_SCORE
    are_balls = all(span.role is Role.DASH or (span.role is Role.NUMBER and span.value <= PINS) for span in run)
    is_opening = previous.role in (Role.COLON, Role.NAME) or not previous.text
    is_only_misses = not numbers and run[0].text in (text, "--" * FRAMES)
    return are_balls and is_opening and (len(run) > 1 or is_only_misses)


def _find_sheet_bounds(run: list[Span], text: str) -> tuple[int, int]:
    """A garbled frame at either end is included, unless the sheet is finished without it."""
    indexes = [index for index, span in enumerate(run) if span.role not in (Role.COMMA, Role.SIGN, Role.LINE)]
    if run[indexes[0]].role in (Role.NUMBER, Role.TOTAL) and run[indexes[0]].value >= 100:
        del indexes[0]  # the sheet's total
    mark_indexes = [index for index in indexes if run[index].role in SCORES or run[index].role is Role.DASH]
    bounds = list(dict.fromkeys(product((indexes[0], mark_indexes[0]), (indexes[-1], mark_indexes[-1]))))
    finished = ((first, last) for first, last in bounds if is_finished(text[run[first].start : run[last].end]))
    return next(finished, bounds[0]) if len(bounds) > 1 else bounds[0]

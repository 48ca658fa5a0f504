"""Full sheet parser: detects ball or frame notation, and resolves `10` to ten pins or a one and a miss."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from numbers import Integral

from scoring.errors import AmbiguousSheetError, ImpossibleSheetError, SheetError, UnreadableSheetError
from scoring.game import Game
from scoring.marks import MarkGroup, tokenize_sheet
from scoring.reader import TEN_SYMBOL, SheetReader
from scoring.rules import FRAMES, MAX_BALLS, PINS

type Throw = int | str
type Sheet = str | Sequence[Throw]

_SINGLE_BALL_SYMBOLS = frozenset([*"X/-FG?0123456789", TEN_SYMBOL, *(f"S{pins}" for pins in range(PINS))])


def parse_sheet(sheet: Sheet) -> Game:
    text, groups = (sheet, tokenize_sheet(sheet)) if isinstance(sheet, str) else _tokenize_throws(sheet)
    if not groups:
        raise UnreadableSheetError("The sheet is empty.", "Write its frames, as in `X 9/ 72`.")
    group_texts = ["".join(mark.symbol for mark in group) for group in groups]
    by_ball = len(groups) == 1 or _SINGLE_BALL_SYMBOLS.issuperset(group_texts)
    if not any(TEN_SYMBOL in group for group in group_texts):
        return _read_game(text, groups, by_ball, merge_tens=False)
    if not isinstance(sheet, str) or is_ball_notation(group_texts):
        return _read_game(text, groups, by_ball, merge_tens=True)
    return _disambiguate_tens(text, groups, by_ball, is_frame_notation_with_x(group_texts))


def is_ball_notation(groups: list[str]) -> bool:
    """Return True if each group is one ball, unless `groups` is a mix of only X and 10, which may be frames."""
    distinct_groups = set(groups)
    return distinct_groups <= _SINGLE_BALL_SYMBOLS and distinct_groups != {"X", TEN_SYMBOL}


def is_frame_notation_with_x(groups: list[str]) -> bool:
    """Return True if `groups` contains an X and a multi-ball group, which implies that `10` is a frame."""
    return "X" in "".join(groups) and not _SINGLE_BALL_SYMBOLS.issuperset(groups)


def tokenize_throw(throw: object) -> MarkGroup:
    """Return the marks of one item in a list of throws. Raises SheetError unless `throw` is one valid ball."""
    if isinstance(throw, Integral) and not isinstance(throw, bool):
        if not 0 <= int(throw) <= PINS:
            raise ImpossibleSheetError(f"A ball knocks down 0 to {PINS} pins.")
        throw = str(throw)
    groups = tokenize_sheet(throw) if isinstance(throw, str) else []
    if len(groups) != 1 or "".join(mark.symbol for mark in groups[0]) not in _SINGLE_BALL_SYMBOLS:
        raise UnreadableSheetError("A throw is one ball.", "Give its pins, or `X`, `/`, `-` or `F`.")
    return groups[0]


def _tokenize_throws(throws: Sequence[Throw]) -> tuple[str, list[MarkGroup]]:
    if not isinstance(throws, Iterable):
        raise UnreadableSheetError("A sheet is text or a list of throws.")
    text, groups = "", list[MarkGroup]()
    for throw in islice(throws, MAX_BALLS + 1):
        try:
            group = tokenize_throw(throw)
        except SheetError as error:
            frame = min(_read_game(text, groups, by_ball=True, merge_tens=True).next_turn.frame, FRAMES)
            cause = f"Throw {len(groups) + 1}, in frame {frame}, cannot be scored. {error.cause}"
            raise type(error)(cause, error.advice, frame) from None
        groups.append([mark._replace(start=mark.start + len(text), end=mark.end + len(text)) for mark in group])
        text += f"{throw} "
    return text, groups


def _read_game(text: str, groups: list[MarkGroup], by_ball: bool, merge_tens: bool) -> Game:
    reader = SheetReader(text, by_ball=by_ball, merge_tens=merge_tens)
    for group in groups:
        reader.read_group(group)
    return Game(tuple(reader.balls), tuple(reader.notes))


def _disambiguate_tens(text: str, groups: list[MarkGroup], by_ball: bool, uses_x_for_strikes: bool) -> Game:
    merged_game = None
    with suppress(SheetError):
        merged_game = _read_game(text, groups, by_ball, merge_tens=True)
    try:
        unmerged_game = _read_game(text, groups, by_ball, merge_tens=False)
    except SheetError as error:
        if merged_game is None:
            raise
        # If strikes are written X, a 10 before the invalid frame was also legal as 1-, so it is ambiguous.
        ambiguity_error = _build_ambiguous_ten_error(text, groups, by_ball)
        if uses_x_for_strikes and (ambiguity_error.frame or 0) < (error.frame or 0):
            raise ambiguity_error from None
        return merged_game
    if merged_game is None or merged_game == unmerged_game or uses_x_for_strikes:
        return unmerged_game
    raise _build_ambiguous_ten_error(text, groups, by_ball)


def _build_ambiguous_ten_error(text: str, groups: list[MarkGroup], by_ball: bool) -> SheetError:
    """Return an AmbiguousSheetError for the first `10` that could be ten pins."""
    marks = [mark for group in groups for mark in group]
    # Mark and ball indices are equal up to the first merged 10.
    throws = _read_game(text, groups, by_ball, merge_tens=True).throws
    index, turn = next(
        (index, turn) for index, (turn, ball) in enumerate(throws) if ball.pins == PINS and marks[index].symbol == "1"
    )
    return AmbiguousSheetError(
        f"Frame {turn.frame} has `10`, which could be ten pins or a one and a miss.",
        "Write `X` for a strike, or `1-` for a one and a miss.",
        turn.frame,
        text,
        (marks[index].start, marks[index + 1].end),
    )

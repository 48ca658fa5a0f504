"""Converts groups of marks to balls, and builds the SheetError for an invalid group."""

from dataclasses import dataclass, field

from scoring.errors import AmbiguousSheetError, ImpossibleSheetError, SheetError, UnreadableSheetError
from scoring.game import Ball
from scoring.marks import UNKNOWN_SYMBOL, Mark, MarkGroup
from scoring.rules import FIRST_TURN, FRAMES, GAME_OVER, PINS, Turn, roll

TEN_SYMBOL = "10"
_MIN_SPLIT_PINS = 2  # pins left standing
_EMPTY_MARK = Mark("", 0, 0)
_ADVICE_BY_TYPO = {"\\": "For a spare, write `/`.", "O": "For no pins, write `-`."}
_DEFAULT_MARK_ADVICE = "Use `X` for a strike, `/` for a spare, `-` for a miss and `1` to `9` for pins."


@dataclass
class SheetReader:
    """Accumulates `balls`, `points` and `notes` from successive groups, starting at `turn`."""

    text: str
    turn: Turn = FIRST_TURN
    by_ball: bool = False  # group boundaries are not frame boundaries
    merge_tens: bool = False  # 10 is ten pins, not a one and a miss
    points: int = 0
    balls: list[Ball] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _previous_mark: Mark = _EMPTY_MARK

    def read_group(self, group: MarkGroup) -> None:
        start_turn, remaining_marks = self.turn, list(group)
        while remaining_marks:
            mark = remaining_marks.pop(0)
            is_ten = (
                self.merge_tens and mark.symbol == "1" and bool(remaining_marks) and remaining_marks[0].symbol == "0"
            )
            if is_ten and (len(group) == 2 or self.turn.standing == PINS):
                mark = Mark(TEN_SYMBOL, mark.start, remaining_marks.pop(0).end)
            if mark.symbol == UNKNOWN_SYMBOL:
                raise self._build_unknown_mark_error(mark, self.turn if self.by_ball else start_turn)
            if self.turn == GAME_OVER:
                raise self._build_extra_ball_error(mark, group)
            if not self.by_ball and start_turn.frame < FRAMES:
                self._check_frame_boundary(start_turn, group, mark)
            self._apply_mark(mark)

    def _check_frame_boundary(self, start_turn: Turn, group: MarkGroup, mark: Mark) -> None:
        """Raise if `group` is misaligned with its frame, which could yield a legal game with the wrong total."""
        if start_turn.ball == 2 and len(group) > len(mark.symbol):
            raise self._build_incomplete_frame_error(ImpossibleSheetError)
        if start_turn.ball == 2 and mark.symbol == "X":
            error_type = AmbiguousSheetError if start_turn.standing == PINS else ImpossibleSheetError
            raise self._build_incomplete_frame_error(error_type)
        if self.turn.frame != start_turn.frame and any(group_mark.symbol != "X" for group_mark in group):
            if group[0].symbol == "X":
                cause = f"Frame {start_turn.frame} goes on after its strike."
                advice = "A strike ends the frame. If this is the tenth, an earlier frame is missing."
            else:
                cause = f"Frame {start_turn.frame} has more than two balls."
                advice = "Only the tenth can have three. Put a space between frames."
            raise ImpossibleSheetError(cause, advice, start_turn.frame, self.text, (group[0].start, group[-1].end))

    def _apply_mark(self, mark: Mark) -> None:
        turn, symbol = self.turn, mark.symbol
        if symbol == "/" and turn.is_fresh_rack:
            cause = f"Frame {turn.frame} has a spare on the first ball at a rack."
            advice = "Write the pins first, as in `7/`, or `X` for all ten."
            raise ImpossibleSheetError(cause, advice, turn.frame, self.text, (mark.start, mark.end))
        match symbol:
            case "X":
                pins = PINS
            case "/":
                pins = turn.standing
            case "-" | "F":
                pins = 0
            case _:
                pins = int(symbol)
        if pins > turn.standing:
            raise self._build_excess_pins_error(mark, pins)
        if symbol == "X" and not turn.is_fresh_rack:
            self.notes.append(f"Frame {turn.frame} is a spare: a strike takes the first ball.")
        is_split = mark.split and turn.is_fresh_rack and PINS - pins >= _MIN_SPLIT_PINS
        self.balls.append(Ball(pins, symbol == "F", is_split))
        self.turn, points = roll(turn, pins)
        self.points += points
        self._previous_mark = mark

    def _build_unknown_mark_error(self, mark: Mark, turn: Turn) -> SheetError:
        frame = None if turn == GAME_OVER else turn.frame
        prefix = f"Frame {frame} has" if frame else "After the tenth frame comes"
        advice = _ADVICE_BY_TYPO.get(self.text[mark.start].upper(), _DEFAULT_MARK_ADVICE)
        span = (mark.start, mark.end)
        return UnreadableSheetError(f"{prefix} something that is not a mark.", advice, frame, self.text, span)

    def _build_extra_ball_error(self, mark: Mark, group: MarkGroup) -> SheetError:
        if mark is group[0]:
            cause = "The sheet goes on after frame 10."
            advice = "Look for a frame typed twice. A total goes after `=`, and another game on a new line."
        else:
            cause = "Frame 10 has a ball too many."
            advice = "It has three balls after a strike or spare, and two otherwise."
        return ImpossibleSheetError(cause, advice, FRAMES, self.text, (mark.start, group[-1].end))

    def _build_incomplete_frame_error(self, error_type: type[SheetError]) -> SheetError:
        frame = self.turn.frame
        first_mark = str(PINS - self.turn.standing or "-")
        advice = f"Write `{first_mark}-` if the second missed, or `{first_mark}/` for a spare."
        span = (self._previous_mark.start, self._previous_mark.end)
        return error_type(f"Frame {frame} has only one ball.", advice, frame, self.text, span)

    def _build_excess_pins_error(self, mark: Mark, pins: int) -> SheetError:
        frame, standing = self.turn.frame, self.turn.standing
        previous_pins = PINS - standing
        cause = f"Frame {frame} has {previous_pins + pins} pins: {previous_pins} then {pins}."
        if mark.symbol == "X":
            cause = f"Frame {frame} has a strike on the second ball."
        article = "an" if previous_pins == 8 else "a"
        verb = "is" if standing == 1 else "are"
        advice = (
            f"After {article} {previous_pins}, only {standing} {verb} standing. For a spare, write `{previous_pins}/`."
        )
        return ImpossibleSheetError(cause, advice, frame, self.text, (self._previous_mark.start, mark.end))

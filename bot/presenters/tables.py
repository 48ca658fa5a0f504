"""Monospaced text at most PHONE_COLUMNS wide: a game's frames, or the position of an error in a sheet."""

from bot.domain.people import sanitize_text
from scoring import Frame, Game, SheetError
from scoring.marks import is_invisible
from scoring.rules import FRAMES

PHONE_COLUMNS = 28
_FRAME_WIDTH, _TENTH_FRAME_WIDTH = 3, 5
_MAX_INVALID_TEXT_LENGTH = 12
_MAX_LEADING_CONTEXT_LENGTH = 14
_FRAME_TABLE_TEMPLATE = """\
┌───┬───┬───┬───┬{rule}┐
│ 1 │ 2 │ 3 │ 4 │{five:^{last}}│
│{0:>3}│{1:>3}│{2:>3}│{3:>3}│{4:>{last}}│
│{10:>3}│{11:>3}│{12:>3}│{13:>3}│{14:>{last}}│
├───┼───┼───┼───┼{rule}┤
│ 6 │ 7 │ 8 │ 9 │{ten:^{last}}│
│{5:>3}│{6:>3}│{7:>3}│{8:>3}│{9:>{last}}│
│{15:>3}│{16:>3}│{17:>3}│{18:>3}│{19:>{last}}│
└───┴───┴───┴───┴{rule}┘"""


def format_frame_table(game: Game) -> str:
    empty_cells = [""] * (FRAMES - len(game.frames))
    marks = [_format_marks(frame) for frame in game.frames] + empty_cells
    totals = ["" if total is None else str(total) for total in game.running_totals] + empty_cells
    last_width = max(_TENTH_FRAME_WIDTH, len(marks[-1]))  # wider for a split on the last ball
    return _FRAME_TABLE_TEMPLATE.format(*marks, *totals, last=last_width, rule="─" * last_width, five=5, ten=10)


def _format_marks(frame: Frame) -> str:
    """A split is marked by "s" instead of the space after its ball."""
    marks = "".join([f"{mark[1]}s" if len(mark) > 1 else f"{mark} " for mark in frame.marks]).rstrip()
    if frame.number == FRAMES:
        return marks.ljust(_TENTH_FRAME_WIDTH)
    return marks if frame.is_strike else marks.ljust(_FRAME_WIDTH)


def format_error_position(error: SheetError) -> str | None:
    """Return an excerpt of `error.text` with carets under `error.span`, or None if there is no span."""
    if error.span is None:
        return None
    start, end = error.span
    before, invalid_text, after = (
        escape_code_block(part) for part in (error.text[:start], error.text[start:end], error.text[end:])
    )
    before, invalid_text = before.lstrip(), invalid_text[:_MAX_INVALID_TEXT_LENGTH] or "?"
    if len(before) > _MAX_LEADING_CONTEXT_LENGTH:
        before = "…" + before[-(_MAX_LEADING_CONTEXT_LENGTH - 1) :]
    line = (before + invalid_text + after).rstrip()
    if len(line) > PHONE_COLUMNS:
        line = line[: PHONE_COLUMNS - 1] + "…"
    return f"{line}\n{' ' * len(before)}{'^' * len(invalid_text)}"


def escape_code_block(text: str) -> str:
    """Return `text` as one line that cannot close a code block. Leading and trailing whitespace becomes one space."""
    visible_text = "".join(char for char in text if not is_invisible(char)).replace("`", "'")
    return sanitize_text(f"({visible_text})")[1:-1].replace("@", "＠")

"""Select the ten frames of a row from the values of its running totals, on one line or two."""

from bot.parsers.photo.cells import Cell
from bot.parsers.photo.ocr import get_best_candidate
from bot.parsers.photo.sequences import NumberSequence
from scoring.rules import FRAMES, MAX_FRAME_SCORE


def find_wrapped_counterpart(sequence: NumberSequence, sequences: list[NumberSequence]) -> NumberSequence | None:
    others = [other for other in sequences if _is_wrapped_pair(sequence, other) or _is_wrapped_pair(other, sequence)]
    return min(others, key=lambda other: abs(other[0].center - sequence[0].center), default=None)


MIN_WRAP_SPACING_TEXT_HEIGHTS = 1.2
MAX_WRAP_SPACING_FRAME_WIDTHS = 5
WRAP_X_TOLERANCE_FRAME_WIDTHS = 0.35
MAX_WRAP_SHEAR = 0.1


def _is_wrapped_pair(upper: NumberSequence, lower: NumberSequence) -> bool:
    missing_count = FRAMES - (max(upper) + 1) - (max(lower) + 1)  # the detector often misses a one-digit first total
    frame_width = abs(upper[max(upper)].center - upper[0].center) / max(upper)
    offset = (lower[0].center - upper[0].center) / frame_width + missing_count
    min_spacing = MIN_WRAP_SPACING_TEXT_HEIGHTS * upper[0].height / frame_width
    is_below = min_spacing < offset.imag < MAX_WRAP_SPACING_FRAME_WIDTHS
    is_aligned = abs(offset.real) < WRAP_X_TOLERANCE_FRAME_WIDTHS + MAX_WRAP_SHEAR * offset.imag
    frame_score = lower[0].value - upper[max(upper)].value
    is_same_game = upper[0].value <= MAX_FRAME_SCORE * (1 + missing_count) and 0 <= frame_score <= MAX_FRAME_SCORE
    return missing_count in (0, 1) and is_below and is_aligned and is_same_game


MIN_PLAUSIBLE_TOTALS = 4
MAX_LAYOUTS_PER_ROW = 3


def find_frame_windows(totals: list[Cell], first_detected_index: int) -> list[slice]:
    """Return the slices of ten consecutive `totals` that are candidates for the frames."""
    windows = [slice(start, start + FRAMES) for start in range(len(totals) - FRAMES + 1)]
    counts = [count_plausible_totals(totals[window]) for window in windows]
    candidates = []
    for window, count in zip(windows, counts, strict=True):
        first_frame_bonus = count_plausible_totals(totals[window][:1])
        is_detected_start = first_frame_bonus and window.start == first_detected_index
        if count >= MIN_PLAUSIBLE_TOTALS and (count + first_frame_bonus >= max(counts) or is_detected_start):
            candidates.append(window)
    return candidates[-MAX_LAYOUTS_PER_ROW:]


def count_plausible_totals(totals: list[Cell]) -> int:
    """Count the `totals` that are plausible running totals, taking the first as frame 1."""
    chain_lengths = {(0, 0): 0}  # of the longest plausible subsequence, by its last frame and total
    for frame, cell in enumerate(totals, 1):
        text = get_best_candidate(cell.candidates)
        min_increase = 1 if frame == FRAMES else 0  # an unchanged tenth total is usually the Total column
        lengths = [
            length + 1
            for (last_frame, last_total), length in chain_lengths.items()
            if text.isdecimal() and min_increase <= int(text) - last_total <= MAX_FRAME_SCORE * (frame - last_frame)
        ]
        if lengths:
            chain_lengths[frame, int(text)] = max(lengths)
    return max(chain_lengths.values())

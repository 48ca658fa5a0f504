"""Decode a row from one variant of each cell, and run more variants only where the checksum does not confirm it."""

from itertools import zip_longest

from bot.parsers.photo.cells import ALIGNED_VARIANT_COUNT, Cell, recognize_cells
from bot.parsers.photo.decoding import DecodedRow, RowCells, decode_row
from bot.parsers.photo.marks import compute_ball_likelihoods, discount_grid_lines
from bot.parsers.photo.ocr import TextCandidates
from bot.parsers.photo.rows import RowLayout
from bot.parsers.photo.validation import is_sheet_certain
from scoring import Frame

MIN_CONFIRMED_MARKS_LIKELIHOOD = 0.3
MIN_UNAMBIGUOUS_MARKS_LIKELIHOOD = 0.9  # applies instead while several games are plausible
MIN_CONFIRMED_FRACTION = 0.95  # of the likelihood of all marks with the same pin count
MIN_CONFIRMED_TOTAL_PROBABILITY = 0.7
MAX_MISALIGNED_LIKELIHOOD = 0.005
UNCHECKED_VARIANT_COUNT = 2  # for marks that the running totals do not determine


def refine_row(layouts: list[RowLayout]) -> tuple[RowLayout, DecodedRow]:
    """Return the most likely of `layouts`, and its game."""
    recognize_cells({cell: 1 for layout in layouts for cell in layout.marks})
    while True:
        candidates = list(map(_collect_candidates, layouts))
        decoded_row = decode_row(candidates)
        layout = layouts[candidates.index(decoded_row.cells)]
        if not recognize_cells(_compute_variant_counts(layout, decoded_row)):
            return layout, decoded_row


def _collect_candidates(layout: RowLayout) -> RowCells:
    def collect(cells: list[Cell], detected_count: int) -> list[TextCandidates]:
        return [
            cell.candidates if index < detected_count else discount_grid_lines(cell.candidates)
            for index, cell in enumerate(cells)
        ]

    marks = collect(layout.marks, layout.detected_marks_count)
    totals = collect(layout.totals, layout.detected_totals_count)
    return RowCells(marks, totals, layout.final_totals, layout.is_below_header)


def _compute_variant_counts(layout: RowLayout, decoded_row: DecodedRow) -> dict[Cell, int]:
    """Return the number of variants needed by each cell of `layout` that does not confirm `decoded_row`."""
    game, is_ambiguous = decoded_row.game, not is_sheet_certain(decoded_row)
    min_likelihood = MIN_UNAMBIGUOUS_MARKS_LIKELIHOOD if is_ambiguous else MIN_CONFIRMED_MARKS_LIKELIHOOD
    counts = {}
    for marks, total, frame, running_total in zip_longest(
        layout.marks, layout.totals, game.frames, game.running_totals
    ):
        if frame is None or (total and running_total is None):  # the end of an unfinished game has no checksum
            counts[marks] = ALIGNED_VARIANT_COUNT if frame else UNCHECKED_VARIANT_COUNT
            continue
        likelihood, fraction = _measure_support(marks, frame)
        is_confirmed = likelihood > min_likelihood and fraction > MIN_CONFIRMED_FRACTION
        if not is_confirmed:
            is_misaligned = likelihood < MAX_MISALIGNED_LIKELIHOOD and len(marks.results) >= ALIGNED_VARIANT_COUNT
            counts[marks] = len(marks.variants) if is_misaligned else ALIGNED_VARIANT_COUNT
        elif not total or "/" in frame.marks:
            counts[marks] = UNCHECKED_VARIANT_COUNT
        total_probability = total.candidates.get(str(running_total), 0) if total and is_confirmed else 0
        if total and total_probability < MIN_CONFIRMED_TOTAL_PROBABILITY:
            counts[total] = len(total.variants)
    alternatives = layout.tenth_frame_alternatives
    if counts.get(layout.marks[-1], 0) >= ALIGNED_VARIANT_COUNT and not all(cell.results for cell in alternatives):
        counts |= dict.fromkeys(alternatives, 1)  # select the crop before running its variants
    return counts


def _measure_support(cell: Cell, frame: Frame) -> tuple[float, float]:
    """Return the likelihood of `frame` in `cell`, and its fraction among all marks with the same pin count."""
    likelihoods = compute_ball_likelihoods(cell.candidates, frame.number)
    balls = tuple(ball.pins for ball in frame.balls)
    if balls not in likelihoods:
        return 0, 0
    rivals = [other for other in likelihoods if (sum(other), len(other)) == (sum(balls), len(balls))]
    return likelihoods[balls], likelihoods[balls] / sum(likelihoods[other] for other in rivals)

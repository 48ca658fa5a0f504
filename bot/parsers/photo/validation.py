"""Validate a decoded row. Any input has a maximum-likelihood game, so the cells must also match that game."""

from itertools import pairwise
from typing import NamedTuple

from bot.parsers.photo.decoding import DecodedRow
from bot.parsers.photo.marks import compute_ball_likelihoods, is_complete_frame, is_spare_unambiguous
from bot.parsers.photo.screen import ScreenRow

SHEET_PROBABILITY_THRESHOLD = 0.97
TOTAL_PROBABILITY_THRESHOLD = 0.99
LEGIBLE_TOTAL_PROBABILITY_THRESHOLD = 0.97  # applies instead if all variants agree on the last running total
MIN_MATCHED_MARK_FRAMES = 6  # a few frames match by coincidence in any table of ascending numbers
MIN_MATCHED_TOTAL_FRAMES = 5
MIN_GAME_FRAMES = 5
MAX_MISMATCHED_TOTAL_FRAMES = 2

# For a total that neither marks nor a final total confirm.
MAX_MISMATCHED_UNCHECKED_TOTALS = 1
MIN_DISTINCT_FRAME_SCORES = 4  # excludes a multiplication table

# Thresholds above which a cell matches the decoded game.
TOTAL_MATCH_PROBABILITY = 0.4
LEGIBLE_TOTAL_MATCH_PROBABILITY = 0.95
MARKS_MATCH_LIKELIHOOD = 0.02  # low enough to accept a graphic
MARKS_ONLY_MATCH_LIKELIHOOD = 0.15  # for rows without running totals
TEXT_STRIKE_PROBABILITY = 0.4
BLANK_TOTAL_PROBABILITY = 0.8


class RowEvidence(NamedTuple):
    """Which marks and totals of the decoded game match the recognized cells."""

    mark_matches: list[bool]
    total_matches: list[bool]
    has_final_match: bool


def validate_row(name: str, decoded_row: DecodedRow) -> ScreenRow | None:
    game = decoded_row.game
    if not _has_sufficient_evidence(decoded_row):
        return None
    if is_sheet_certain(decoded_row):
        return ScreenRow(name, game.total, str(game))
    threshold = (
        LEGIBLE_TOTAL_PROBABILITY_THRESHOLD if _is_last_total_legible(decoded_row) else TOTAL_PROBABILITY_THRESHOLD
    )
    if game.is_complete and decoded_row.total_probability > threshold:
        return ScreenRow(name, game.total, None)
    return None


def is_sheet_certain(decoded_row: DecodedRow) -> bool:
    frames = decoded_row.game.frames
    return decoded_row.game_probability > SHEET_PROBABILITY_THRESHOLD and all(
        is_spare_unambiguous(candidates, str(frame))
        for previous_frame, frame, candidates in zip((None, *frames), frames, decoded_row.cells.marks, strict=False)
        if not (previous_frame and previous_frame.is_spare)  # whose bonus determines the first ball
    )


def is_bowling_row(decoded_row: DecodedRow) -> bool:
    """Return True if `decoded_row` resembles a bowling row, even if it fails validation."""
    evidence = _collect_evidence(decoded_row)
    if sum(evidence.mark_matches) >= MIN_MATCHED_MARK_FRAMES:
        return True
    is_anchored = evidence.has_final_match or decoded_row.cells.is_below_header
    return is_anchored and sum(evidence.total_matches) >= MIN_MATCHED_TOTAL_FRAMES


def _has_sufficient_evidence(decoded_row: DecodedRow) -> bool:
    evidence = _collect_evidence(decoded_row)
    if len(evidence.mark_matches) < MIN_GAME_FRAMES:
        return False
    if not decoded_row.cells.totals:
        return evidence.has_final_match and all(evidence.mark_matches)
    if evidence.total_matches.count(False) > MAX_MISMATCHED_TOTAL_FRAMES:
        return False
    if not (evidence.mark_matches[0] or evidence.total_matches[0]):
        return False
    if not decoded_row.game.is_complete:  # its last frames may be occluded
        return evidence.has_final_match and evidence.mark_matches[-1] and _is_end_visible(decoded_row)
    if sum(evidence.mark_matches) < MIN_MATCHED_MARK_FRAMES:
        return _are_totals_sufficient(decoded_row, evidence)
    if evidence.has_final_match:
        return evidence.total_matches[-1] or evidence.mark_matches[-1]
    if evidence.total_matches[-1] and (evidence.mark_matches[0] or evidence.mark_matches[-1]):
        return True
    return _are_totals_sufficient(decoded_row, evidence)


def _are_totals_sufficient(decoded_row: DecodedRow, evidence: RowEvidence) -> bool:
    """Return True if the running totals of a complete game establish its total, although its marks are illegible."""
    game, cells = decoded_row.game, decoded_row.cells
    if evidence.has_final_match:
        is_anchored = evidence.total_matches[0] or cells.is_below_header
        return is_anchored and (evidence.total_matches[-1] or evidence.mark_matches[-1])
    frame_scores = {later - earlier for earlier, later in pairwise(filter(None, game.running_totals))}
    return (
        cells.is_below_header
        and evidence.total_matches.count(False) <= MAX_MISMATCHED_UNCHECKED_TOTALS
        and _is_last_total_legible(decoded_row)
        and len(frame_scores) >= MIN_DISTINCT_FRAME_SCORES
    )


def _is_last_total_legible(decoded_row: DecodedRow) -> bool:
    totals = decoded_row.cells.totals
    return bool(totals) and totals[-1].get(str(decoded_row.game.total), 0) > LEGIBLE_TOTAL_MATCH_PROBABILITY


def _is_end_visible(decoded_row: DecodedRow) -> bool:
    """Return True if the cells show that an incomplete game has no further ball."""
    game, cells = decoded_row.game, decoded_row.cells
    strike_probabilities = [
        candidates.get("X", 0) for frame, candidates in zip(game.frames, cells.marks, strict=False) if frame.is_strike
    ]
    if max(strike_probabilities, default=1) < TEXT_STRIKE_PROBABILITY:  # a graphic can pass for a blank cell
        return False
    last_frame = game.frames[-1]
    balls = tuple(ball.pins for ball in last_frame.balls)
    if is_complete_frame(balls, last_frame.number):
        return True
    # A partial frame may be a complete one that is partly occluded, so it must have no running total.
    return cells.totals[last_frame.number - 1].get("", 0) > BLANK_TOTAL_PROBABILITY


def _collect_evidence(decoded_row: DecodedRow) -> RowEvidence:
    game, cells = decoded_row.game, decoded_row.cells
    threshold = MARKS_MATCH_LIKELIHOOD if cells.totals else MARKS_ONLY_MATCH_LIKELIHOOD
    mark_matches = []
    for frame, candidates in zip(game.frames, cells.marks, strict=False):
        balls = tuple(ball.pins for ball in frame.balls)
        mark_matches.append(compute_ball_likelihoods(candidates, frame.number).get(balls, 0) > threshold)
    settled_totals = [total for total in game.running_totals if total is not None]
    total_matches = [
        candidates.get(str(total), 0) > TOTAL_MATCH_PROBABILITY
        for total, candidates in zip(settled_totals, cells.totals, strict=False)
    ]
    return RowEvidence(
        mark_matches,
        total_matches,
        has_final_match=not cells.final_totals.isdisjoint([game.total, *settled_totals[-1:]]),
    )

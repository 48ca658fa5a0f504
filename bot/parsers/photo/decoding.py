"""Find the maximum-likelihood legal game for a row's cell candidates, by beam search."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from bot.parsers.photo.marks import Balls, compute_ball_likelihoods, enumerate_frame_outcomes, is_complete_frame
from bot.parsers.photo.ocr import TextCandidates
from scoring import Ball, Game
from scoring.rules import FIRST_TURN, FRAMES, GAME_OVER, Turn, roll

# Additive smoothing: any cell may have been misrecognized.
MARKS_LIKELIHOOD_FLOOR = 0.0001
TOTAL_LIKELIHOOD_FLOOR = 0.0001
BLANK_TOTAL_LIKELIHOOD_FLOOR = TOTAL_LIKELIHOOD_FLOOR / 10

FINAL_MISMATCH_LIKELIHOOD = 0.004  # the final total may include a handicap
PROVISIONAL_TOTAL_PRIOR = 0.1  # some screens show a total before its bonus balls are bowled
PARTIAL_FRAME_PRIOR = 0.005  # few photos are taken between the balls of a frame
PARTIAL_TENTH_FRAME_PRIOR = 0.05  # higher, so that a partial tenth frame is not decoded as complete
UNRECOGNIZED_LAST_STRIKE_PRIOR = 0.1  # the grid in a blank cell resembles a graphic
BEAM_WIDTH = 40
MIN_RELATIVE_LIKELIHOOD = 1e-7  # a state below it cannot win, even if a later cell refutes the best state


class RowCells(NamedTuple):
    marks: list[TextCandidates]  # one for each frame
    totals: list[TextCandidates]  # empty on a screen without running totals
    final_totals: set[int]  # the numbers to the right of the row
    is_below_header: bool = False  # True if the frame numbers of a header confirm the columns


class DecodedRow(NamedTuple):
    cells: RowCells
    game: Game
    game_probability: float
    total_probability: float  # summed over all games with the same total


class DecoderState(NamedTuple):
    """The state that determines the scores of the remaining frames."""

    turn: Turn = FIRST_TURN
    total: int = 0  # of the settled frames
    pending_scores: tuple[int, ...] = ()  # partial score of each frame that is not yet settled


@dataclass
class PathSet:
    """The aggregate of all paths that reach one state."""

    total_likelihood: float = 0
    best_likelihood: float = 0
    best_balls: Balls = ()

    def add_paths(self, prefixes: PathSet, suffixes: PathSet, likelihood: float) -> None:
        """Add every concatenation of a path in `prefixes` and one in `suffixes`, weighted by `likelihood`."""
        self.total_likelihood += prefixes.total_likelihood * suffixes.total_likelihood * likelihood
        best_likelihood = prefixes.best_likelihood * suffixes.best_likelihood * likelihood
        if best_likelihood > self.best_likelihood:
            self.best_likelihood = best_likelihood
            self.best_balls = prefixes.best_balls + suffixes.best_balls


EMPTY_PATH = PathSet(total_likelihood=1, best_likelihood=1)


class Transition(NamedTuple):
    """The effect of one frame's balls on a DecoderState."""

    turn: Turn
    settled_scores: tuple[tuple[int, int], ...]  # number and score of each newly settled frame
    pending_scores: tuple[int, ...]


class TerminalPathSet(NamedTuple):
    cells: RowCells
    total: int | None  # None for incomplete games
    paths: PathSet


def decode_row(layouts: list[RowCells]) -> DecodedRow:
    """Return the most likely game with the most likely total. Probabilities are normalized over all `layouts`."""
    terminals = [
        TerminalPathSet(cells, total, paths) for cells in layouts for total, paths in _run_beam_search(cells).items()
    ]
    best = max(terminals, key=lambda terminal: terminal.paths.total_likelihood)
    total_likelihood = sum(terminal.paths.total_likelihood for terminal in terminals)
    same_total_likelihood = sum(
        terminal.paths.total_likelihood for terminal in terminals if terminal.total == best.total
    )
    game = Game(tuple(map(Ball, best.paths.best_balls)))
    return DecodedRow(
        best.cells,
        game,
        game_probability=best.paths.best_likelihood / total_likelihood,
        total_probability=same_total_likelihood / total_likelihood,
    )


def _run_beam_search(cells: RowCells) -> dict[int | None, PathSet]:
    states = {DecoderState(): EMPTY_PATH}
    terminals: dict[int | None, PathSet] = defaultdict(PathSet)
    for frame in range(1, FRAMES + 1):
        next_states = _expand_states(states, frame, cells)
        active_states = {}
        for state, paths in next_states.items():
            if frame < state.turn.frame <= FRAMES:
                active_states[state] = paths
            else:
                total = state.total if state.turn == GAME_OVER else None
                terminals[total].add_paths(paths, EMPTY_PATH, _compute_terminal_likelihood(state, frame, cells))
        states = _prune_states(active_states)
    return terminals


def _prune_states(states: dict[DecoderState, PathSet]) -> dict[DecoderState, PathSet]:
    # A state with pending scores is no reference, since its likelihood still lacks those frames' totals.
    reference = max((paths.total_likelihood for state, paths in states.items() if not state.pending_scores), default=0)
    ranked = sorted(states.items(), key=lambda item: item[1].total_likelihood, reverse=True)[:BEAM_WIDTH]
    return {state: paths for state, paths in ranked if paths.total_likelihood > MIN_RELATIVE_LIKELIHOOD * reference}


def _expand_states(states: dict[DecoderState, PathSet], frame: int, cells: RowCells) -> dict[DecoderState, PathSet]:
    likelihoods = compute_ball_likelihoods(cells.marks[frame - 1], frame)
    outcomes = {
        balls: likelihoods.get(balls, 0) + MARKS_LIKELIHOOD_FLOOR
        for balls in enumerate_frame_outcomes(frame)
        if is_complete_frame(balls, frame) or balls in likelihoods or not balls
    }

    @cache
    def group_outcomes(turn: Turn, pending_scores: tuple[int, ...]) -> dict[Transition, PathSet]:
        groups: dict[Transition, PathSet] = defaultdict(PathSet)
        for balls, likelihood in outcomes.items():
            groups[_apply_balls(turn, pending_scores, balls)].add_paths(EMPTY_PATH, PathSet(1, 1, balls), likelihood)
        return groups

    next_states: dict[DecoderState, PathSet] = defaultdict(PathSet)
    for state, paths in states.items():
        for transition, frame_paths in group_outcomes(state.turn, state.pending_scores).items():
            total, likelihood = state.total, 1.0
            for frame_number, frame_score in transition.settled_scores:
                total += frame_score
                if cells.totals:
                    likelihood *= cells.totals[frame_number - 1].get(str(total), 0) + TOTAL_LIKELIHOOD_FLOOR
            next_state = DecoderState(transition.turn, total, transition.pending_scores)
            next_states[next_state].add_paths(paths, frame_paths, likelihood)
    return next_states


@cache
def _apply_balls(turn: Turn, pending_scores: tuple[int, ...], balls: Balls) -> Transition:
    frame_scores = dict(zip(turn.bonus_for, pending_scores, strict=True))
    for pins in balls:
        for frame in (*turn.bonus_for, turn.frame):
            frame_scores[frame] = frame_scores.get(frame, 0) + pins
        turn, _ = roll(turn, pins)
    next_pending_scores = tuple(
        frame_scores.pop(frame) for frame in (*turn.bonus_for, turn.frame) if frame in frame_scores
    )
    return Transition(turn, tuple(frame_scores.items()), next_pending_scores)


def _compute_terminal_likelihood(state: DecoderState, frame: int, cells: RowCells) -> float:
    """Return the likelihood that the row ends at `frame`: later cells are blank and a final total matches."""
    expected_totals = {state.total, state.total + sum(state.pending_scores)}
    likelihood = 1 if expected_totals & cells.final_totals else FINAL_MISMATCH_LIKELIHOOD
    if state.turn.ball > 1:
        likelihood *= PARTIAL_TENTH_FRAME_PRIOR if frame == FRAMES else PARTIAL_FRAME_PRIOR
    for strike_frame in state.turn.next_bonus_for:  # nonempty if the last frame is a strike
        likelihood *= min(cells.marks[strike_frame - 1].get("X", 0) + UNRECOGNIZED_LAST_STRIKE_PRIOR, 1)
    for candidates in cells.marks[frame:]:
        likelihood *= candidates.get("", 0) + MARKS_LIKELIHOOD_FLOOR
    first_pending_frame = min((*state.turn.bonus_for, state.turn.frame))
    for index, candidates in enumerate(cells.totals[first_pending_frame - 1 :]):
        provisional_total = state.total + sum(state.pending_scores[: index + 1])
        provisional_probability = candidates.get(str(provisional_total), 0) if index < len(state.pending_scores) else 0
        blank_probability = candidates.get("", 0)
        likelihood *= (
            blank_probability + PROVISIONAL_TOTAL_PRIOR * provisional_probability + BLANK_TOTAL_LIKELIHOOD_FLOOR
        )
    return likelihood

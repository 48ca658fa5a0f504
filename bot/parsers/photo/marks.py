"""Convert the text candidates of one frame to likelihoods of ball sequences."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import prod

from bot.parsers.photo.ocr import TextCandidates
from scoring import Ball
from scoring.game import format_mark
from scoring.rules import Turn, roll

type Balls = tuple[int, ...]

# Likelihood of each misreading of a mark. A dash is often dropped, and a graphic matches no character.
MISREAD_LIKELIHOODS = {
    "-": {"0": 1, "": 0.05},
    "X": {"": 0.01, "?": 0.1},
    "/": {"": 0.05, "?": 0.2, "1": 0.05, "7": 0.02},
}
BORDER_LIKELIHOODS = {"": 1, "1": 0.01}  # a cell border can be recognized as 1
GRID_SYMBOLS = "?-1"  # what the grid lines in a blank cell can be recognized as
SHARPENING_EXPONENT = 0.9


def compute_ball_likelihoods(candidates: TextCandidates, frame: int) -> dict[Balls, float]:
    """Return the likelihood of each complete or partial ball sequence in `frame`, given `candidates`."""
    likelihoods: dict[Balls, float] = defaultdict(float)
    for text, probability in _sharpen_distribution(candidates).items():
        for balls, text_likelihood in _build_likelihood_table(frame).get(text, {}).items():
            likelihoods[balls] += probability * text_likelihood
    return dict(likelihoods)


def discount_grid_lines(candidates: TextCandidates) -> TextCandidates:
    """Return `candidates` for a cell in which no text was detected, with all that a grid can explain made blank."""
    remaining = {text: probability for text, probability in candidates.items() if text.strip(GRID_SYMBOLS)}
    return remaining | {"": max(1 - sum(remaining.values()), 0)}


MIN_AGREEMENT_FRACTION = 0.7  # three variants out of four
MIN_AGREEMENT_PROBABILITY = 0.45
MIN_AGREEMENT_PROBABILITY_FOR_ONE = 0.8  # any illegible stroke, and especially a 7, is recognized as 1


def is_spare_unambiguous(candidates: TextCandidates, marks: str) -> bool:
    """Return True if `candidates` agree on the ball before the spare in `marks`, whatever they have for the spare.

    The running totals usually cannot check that ball.
    """
    if "/" not in marks:
        return True
    index = marks.index("/") - 1
    votes: dict[str, float] = defaultdict(float)
    for text, probability in candidates.items():
        if len(text) == len(marks) and text[index] != "?":
            votes[text[index]] += probability  # 0 does not count as a miss: it may be the circle around a split
    min_probability = MIN_AGREEMENT_PROBABILITY_FOR_ONE if marks[index] == "1" else MIN_AGREEMENT_PROBABILITY
    return votes[marks[index]] > max(min_probability, MIN_AGREEMENT_FRACTION * sum(votes.values()))


def _sharpen_distribution(candidates: TextCandidates) -> TextCandidates:
    """Downweight minority candidates: three variants against one is stronger evidence than 3:1 odds."""
    max_probability = max(candidates.values(), default=1)
    return {
        text: probability * (probability / max_probability) ** SHARPENING_EXPONENT
        for text, probability in candidates.items()
    }


def compute_valid_frame_probability(candidates: TextCandidates, frame: int) -> float:
    """Return the total probability of the `candidates` that are exactly the marks of a complete `frame`."""
    return sum(
        probability
        for text, probability in candidates.items()
        if text.replace("0", "-") in _enumerate_complete_marks(frame)
    )


@cache
def _enumerate_complete_marks(frame: int) -> set[str]:
    return {marks for balls, marks in enumerate_frame_outcomes(frame).items() if is_complete_frame(balls, frame)}


def is_complete_frame(balls: Balls, frame: int) -> bool:
    return (*balls, 0) not in enumerate_frame_outcomes(frame)


@cache
def enumerate_frame_outcomes(frame: int) -> dict[Balls, str]:
    """Return the marks of every legal ball sequence in `frame`, including partial sequences."""
    return dict(_generate_outcomes(Turn(frame), frame))


def _generate_outcomes(turn: Turn, frame: int) -> Iterator[tuple[Balls, str]]:
    yield (), ""
    if turn.frame == frame:
        for pins in range(turn.standing + 1):
            next_turn, _ = roll(turn, pins)
            for balls, marks in _generate_outcomes(next_turn, frame):
                yield (pins, *balls), format_mark(turn, Ball(pins)) + marks


@cache
def _build_likelihood_table(frame: int) -> dict[str, dict[Balls, float]]:
    table: dict[str, dict[Balls, float]] = defaultdict(dict)
    for balls, marks in enumerate_frame_outcomes(frame).items():
        alternatives = [
            BORDER_LIKELIHOODS,
            *({mark: 1, **MISREAD_LIKELIHOODS.get(mark, {})} for mark in marks),
            BORDER_LIKELIHOODS,
        ]
        for combination in product(*(alternative.items() for alternative in alternatives)):
            texts, likelihoods = zip(*combination, strict=True)
            likelihood_by_balls = table["".join(texts)]
            likelihood_by_balls[balls] = max(prod(likelihoods), likelihood_by_balls.get(balls, 0))
    return table

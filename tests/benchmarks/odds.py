"""Fit and evaluate the odds: `python -m tests.benchmarks.odds SHEETS`. docs/arguments.md has the method.

SHEETS has one complete sheet per line, in the order recorded. Blocks of BLOCK_SIZE games alternate between the
training set and the test set.
"""

import math
import sys
from collections import Counter
from itertools import batched, combinations, product
from pathlib import Path
from statistics import fmean

import numpy as np

from scoring import Game, parse
from scoring.ball_model import FIRST_BALL, SECOND_BALL, BallModel, Coefficient
from scoring.odds import BowlerRecord, compute_distribution, compute_win_probabilities
from scoring.rules import PINS

BLOCK_SIZE = 20
HISTORY_SIZE = 10  # the preceding games in the file, whose average stands in for the bowler's
CUT_FRAMES = (3, 6, 8)
TARGETS = (80, 100, 125, 150, 175, 200)
BIN_COUNT = 5
SKILL_NODES = np.arange(-5, 5.1, 0.5)
OUTCOMES = [(True, PINS, pins) for pins in range(PINS + 1)]
OUTCOMES += [(False, standing, pins) for standing in range(1, PINS + 1) for pins in range(standing + 1)]


def build_models(parameters):
    coefficients = [Coefficient(*pair) for pair in batched(parameters, 2, strict=True)]
    return BallModel(*coefficients[:3]), BallModel(*coefficients[3:])


def compute_log_likelihood(parameters, outcome_counts):
    """Each game has its own skill, which is integrated out over a standard normal prior."""
    first_ball, second_ball = build_models(parameters)
    racks = [(first_ball, PINS), *((second_ball, standing) for standing in range(1, PINS + 1))]
    probabilities = [
        np.concatenate([model.compute_probabilities(skill, standing) for model, standing in racks])
        for skill in SKILL_NODES
    ]
    prior = np.exp(-(SKILL_NODES**2) / 2)
    return np.log(np.exp(outcome_counts @ np.log(probabilities).T) @ (prior / prior.sum())).sum()


def fit_models(games):
    """Maximize the likelihood by coordinate search, starting from the current constants."""
    counters = [Counter((turn.is_fresh_rack, turn.standing, ball.pins) for turn, ball in game.throws) for game in games]
    outcome_counts = np.array([[counter[outcome] for outcome in OUTCOMES] for counter in counters])
    parameters = np.array([FIRST_BALL, SECOND_BALL]).ravel()
    for step in (0.1, 0.03, 0.01, 0.003, 0.001):
        moves = [sign * step * axis for sign, axis in product((1, -1), np.eye(len(parameters)))]
        while True:
            candidates = [parameters, *(parameters + move for move in moves)]
            best = max(candidates, key=lambda candidate: compute_log_likelihood(candidate, outcome_counts))
            if best is parameters:
                break
            parameters = best
    return build_models(parameters.round(3).tolist())


def cut_game(game, frame_count):
    return Game(tuple(ball for turn, ball in game.throws if turn.frame <= frame_count))


def list_match_forecasts(games, pairs, frame_count, get_record):
    """Return (probability, outcome) for both bowlers of each pair. A tie is a win for neither."""
    forecasts = []
    for pair in pairs:
        records = [get_record(index, pair) for index in pair]
        positions = [cut_game(games[index], frame_count) for index in pair]
        probabilities = compute_win_probabilities(list(map(compute_distribution, positions, records, strict=True)))
        first, second = (games[index].total for index in pair)
        forecasts += zip(probabilities, (first > second, second > first), strict=True)
    return forecasts


def list_leader_forecasts(games, pairs, frame_count):
    forecasts = []
    for first, second in ([games[index] for index in pair] for pair in pairs):
        lead = cut_game(first, frame_count).total - cut_game(second, frame_count).total
        probability = (np.sign(lead) + 1) / 2
        forecasts += [(probability, first.total > second.total), (1 - probability, second.total > first.total)]
    return forecasts


def print_scores(label, forecasts_by_cut):
    forecasts = [forecast for cut_forecasts in forecasts_by_cut for forecast in cut_forecasts]
    scores = [fmean((p - outcome) ** 2 for p, outcome in group) for group in (*forecasts_by_cut, forecasts)]
    print(f"{label}: Brier by cut, then overall:", *(f"{score:.3f}" for score in scores))
    for bin_index in range(BIN_COUNT):
        if group := [pair for pair in forecasts if min(math.floor(pair[0] * BIN_COUNT), BIN_COUNT - 1) == bin_index]:
            predicted, observed = map(fmean, zip(*group, strict=True))
            print(f"    predicted {predicted:.1%}, observed {observed:.1%}, {len(group)} forecasts")


def evaluate_odds(games, test_blocks):
    def get_known_record(index, pair=()):
        """The history ends before the pair's first game if it would include that game."""
        end = min([other for other in pair if index - HISTORY_SIZE <= other < index], default=index)
        return BowlerRecord(sum(game.total for game in games[end - HISTORY_SIZE : end]), HISTORY_SIZE)

    indices = [index for block in test_blocks for index in block]
    pairings = {
        "neighbours": [pair for block in test_blocks for pair in combinations(block, 2) if pair[1] - pair[0] <= 3],
        "strangers": [pair for pair in combinations(indices, 2) if (pair[1] - pair[0]) % 97 == 0],
    }
    record_getters = {"no averages": lambda index, pair=(): BowlerRecord(), "averages": get_known_record}
    for name, pairs in pairings.items():
        print_scores(f"{len(pairs)} {name}, leader", [list_leader_forecasts(games, pairs, cut) for cut in CUT_FRAMES])
        for label, get_record in record_getters.items():
            forecasts = [list_match_forecasts(games, pairs, cut, get_record) for cut in CUT_FRAMES]
            print_scores(f"{len(pairs)} {name}, {label}", forecasts)
    print_scores("strangers, next game", [list_match_forecasts(games, pairings["strangers"], 0, get_known_record)])
    for label, get_record in record_getters.items():
        forecasts = [[] for _ in CUT_FRAMES]
        for (cut_index, cut), index in product(enumerate(CUT_FRAMES), indices):
            distribution = compute_distribution(cut_game(games[index], cut), get_record(index))
            forecasts[cut_index] += [(sum(distribution[target:]), games[index].total >= target) for target in TARGETS]
        print_scores(f"targets, {label}", forecasts)


def main():
    games = list(map(parse, Path(sys.argv[1]).read_text().splitlines()))
    blocks = list(batched(range(len(games)), BLOCK_SIZE, strict=False))
    training_games = [games[index] for block in blocks[::2] for index in block]
    print(f"{len(training_games)} training games, averaging {fmean(game.total for game in training_games):.1f}")
    print(*fit_models(training_games), sep="\n")
    evaluate_odds(games, blocks[1::2])


if __name__ == "__main__":
    main()

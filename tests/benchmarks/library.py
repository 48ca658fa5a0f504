"""Benchmarks of the Python API, the message parser and the CLI."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from statistics import median

from virtual_lanes.scoring import Scoring

import scoring
from bot.domain.people import Person
from bot.parsers.message import parse_message
from scoring.odds import BowlerRecord, compute_next_game_probabilities
from tests.benchmarks.generators import generate_sheet, rng
from tests.benchmarks.report import format_comparison, format_duration, format_ratio, print_row
from tests.support.games import flatten_pins, format_frames, generate_frames

PINS_BY_MARK = {"X": 10, "-": 0, **{str(pins): pins for pins in range(10)}}
INPUT_FORMATTERS = {
    "lower case with commas": lambda frames: format_frames(frames, separator=", ").lower(),
    "a list of throws": flatten_pins,
    "pin counts as text": lambda frames: ",".join(map(str, flatten_pins(frames))),
    "no separators": lambda frames: format_frames(frames, separator=""),
}
COLD_ODDS_SCRIPT = """
import scoring, sys, time
start_time = time.perf_counter()
from scoring.odds import BowlerRecord, compute_next_game_probabilities
compute_next_game_probabilities(*(BowlerRecord(500 + 100 * index, 7) for index in range(int(sys.argv[1]))))
print(time.perf_counter() - start_time)
"""


def run_benchmarks():
    benchmark_scoring()
    benchmark_easiest_finish()
    benchmark_odds()
    benchmark_message_parser()
    benchmark_cli()


def benchmark_scoring():
    game_batches = [[generate_frames(rng) for _ in range(5000)] for _ in range(11)]
    sheet_batches = [[*map(format_frames, batch)] for batch in game_batches]
    baseline = measure_time_per_game(score_with_virtual_lanes, sheet_batches)
    duration = measure_time_per_game(scoring.score, sheet_batches)
    assert [*map(score_with_virtual_lanes, sheet_batches[0])] == [*map(scoring.score, sheet_batches[0])]
    print_row(
        "`scoring.score` beside virtual-lanes",
        f"{format_duration(duration)} against {format_duration(baseline)}: {format_ratio(baseline / duration)} as fast",
    )
    for format_name, format_input in INPUT_FORMATTERS.items():
        duration = measure_time_per_game(scoring.score, [[*map(format_input, batch)] for batch in game_batches])
        print_row(f"`scoring.score`, {format_name}", format_duration(duration))
    print_row("`scoring.parse`", format_duration(measure_time_per_game(scoring.parse, sheet_batches)))


def benchmark_easiest_finish():
    max_duration = max(
        median(measure_call(scoring.easiest_finish, scoring.Game(()), target) for _ in range(3))
        for target in range(301)
    )
    print_row("`easiest_finish` from the first ball, slowest target", format_duration(max_duration))


def benchmark_odds():
    for bowler_count in (4, 8):
        command = [sys.executable, "-c", COLD_ODDS_SCRIPT, str(bowler_count)]
        cold_duration = median(float(subprocess.check_output(command)) for _ in range(5))
        records = [BowlerRecord(500 + 100 * index, 7) for index in range(bowler_count)]
        warm_duration = median(measure_call(compute_next_game_probabilities, *records) for _ in range(11))
        print_row(
            f"The odds for {bowler_count} bowlers from the first ball",
            f"{format_duration(cold_duration)} in a new process, then {format_duration(warm_duration)}",
        )


def benchmark_message_parser():
    names = ["me", "Dave", "Sue", "Uncle Bob", "Priya", "Tom", "Zoë", "Max"]
    messages = [
        "great night! "
        + ", ".join(f"{name} got {' and '.join(map(str, rng.sample(range(101, 150), 3)))}" for name in names)
        for _ in range(51)
    ]
    duration = median(measure_call(parse_message, text, Person("Ann", 1), "2026-03-14", {}) for text in messages)
    print_row("Parsing a free-text message of 8 bowlers and 24 games", format_duration(duration))


def benchmark_cli():
    executable = Path(sys.executable).with_name("pinfall")
    duration = measure_subprocess(executable, "score", generate_sheet())
    baseline = measure_subprocess(sys.executable, "-c", "import discord")
    print_row("`pinfall score` beside `import discord`", format_comparison(duration, baseline))
    stdin = "\n".join(generate_sheet() for _ in range(100_000)).encode()
    print_row("`pinfall score`, 100,000 lines", format_duration(measure_subprocess(executable, "score", stdin=stdin)))


def score_with_virtual_lanes(sheet):
    """Convert `sheet` to the lists of pin counts that virtual-lanes takes. Neither step validates its input."""
    frames = []
    for frame_marks in sheet.split():
        balls = []
        for mark in frame_marks:
            balls.append(10 - balls[-1] if mark == "/" else PINS_BY_MARK[mark])
        frames.append(balls)
    return Scoring.traditional(frames)


def measure_call(function, *args):
    start_time = time.perf_counter()
    function(*args)
    return time.perf_counter() - start_time


def measure_time_per_game(function, batches):
    """Return the median over `batches` of seconds per game, calling `function` once per game."""
    return median(measure_call(list, map(function, batch)) / len(batch) for batch in batches)


def measure_subprocess(*command, stdin=None):
    """Return the median duration of five runs, in seconds."""
    run_command = partial(subprocess.run, command, input=stdin, check=True, capture_output=True)
    return median(measure_call(run_command) for _ in range(5))

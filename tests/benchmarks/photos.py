"""`python -m tests.benchmarks.photos [IMAGES_PER_KIND]`: measure the reader's accuracy on generated images."""

import resource
import sys
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median

from tests.support.screens import IMAGE_KINDS, generate_sample

FIRST_SEED = 5000  # disjoint from the seeds in the tests
COLUMNS = ("Rows", "With the sheet", "Total only", "Not read", "Wrong", "Names right")
DEFAULT_IMAGES_PER_KIND = 6
KILOBYTES_PER_MEGABYTE = 1024


def measure_read(data):
    from bot.parsers.photo.reader import read_screen

    start = time.perf_counter()
    return read_screen(data), time.perf_counter() - start


def count_outcomes(actual_rows, expected_rows):
    counts = Counter({"Rows": len(expected_rows)})
    unmatched_rows = list(expected_rows)
    for row in actual_rows:
        expected = next((expected for expected in unmatched_rows if matches_expected(row, expected)), None)
        if expected is None:
            counts["Wrong"] += 1
            continue
        unmatched_rows.remove(expected)
        counts["With the sheet" if row.sheet else "Total only"] += 1
        if row.name.casefold().split()[:1] == [expected.name.casefold()]:
            counts["Names right"] += 1
    counts["Not read"] = len(unmatched_rows)
    return counts


def matches_expected(row, expected):
    """Compare total and sheet, ignoring split markers, which the reader does not recognize."""
    return row.total == expected.total and row.sheet in (None, expected.sheet.replace("S", ""))


def print_row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def run_benchmark(images_per_kind):
    print_row("Kind", *COLUMNS)
    print("|---" * (1 + len(COLUMNS)) + "|")
    total_counts, durations = Counter(), []
    # Read in a subprocess, so that peak memory excludes the image generator.
    with ProcessPoolExecutor(1, get_context("spawn")) as executor:
        for kind in IMAGE_KINDS:
            counts = Counter()
            for seed in range(FIRST_SEED, FIRST_SEED + images_per_kind):
                generated = generate_sample(kind, seed)
                screen, duration = executor.submit(measure_read, generated.data).result()
                counts += count_outcomes(screen.rows, generated.rows)
                durations.append(duration)
            print_row(kind, *(counts[column] for column in COLUMNS))
            total_counts += counts
    print_row("all", *(total_counts[column] for column in COLUMNS))
    peak_megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / KILOBYTES_PER_MEGABYTE
    print(f"\nMedian {median(durations):.1f} s, longest {max(durations):.1f} s, at most {peak_megabytes:.0f} MB.")


if __name__ == "__main__":
    run_benchmark(int(sys.argv[1]) if sys.argv[1:] else DEFAULT_IMAGES_PER_KIND)

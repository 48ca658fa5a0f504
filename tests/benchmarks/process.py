"""Benchmarks of bot subprocesses on the loopback server."""

import asyncio
from contextlib import asynccontextmanager

from tests.benchmarks import commands, heavy_jobs
from tests.benchmarks.generators import create_database
from tests.benchmarks.measurement import get_bot_memory
from tests.benchmarks.report import format_comparison, format_megabytes, print_row
from tests.support.loopback import run_loopback_server


async def run_benchmarks(working_directory):
    async with (
        run_bot(working_directory / "small", games_per_board=1000, game_count=1000) as small_server,
        run_echo_bot(working_directory / "echo") as echo_server,
    ):
        memory_figure = format_comparison(get_bot_memory(small_server), get_bot_memory(echo_server), format_megabytes)
        print_row("Idle memory beside the echo bot", memory_figure)
        await commands.benchmark_against_echo_bot(small_server, echo_server)

    async with (
        run_bot(working_directory / "baseline", games_per_board=1000, game_count=1000) as baseline_server,
        run_bot(working_directory / "large-database", games_per_board=1000, game_count=10**6) as large_database_server,
        run_bot(working_directory / "large-board", games_per_board=10**4, game_count=10**4) as large_board_server,
    ):
        await commands.benchmark_commands(baseline_server, large_database_server, large_board_server)
        await heavy_jobs.benchmark_erasure(large_database_server)

    # Each group has a new process, so that its peak memory excludes the other groups' workers and heap.
    for benchmark in (
        heavy_jobs.benchmark_mixed_jobs,
        heavy_jobs.benchmark_full_board,
        heavy_jobs.benchmark_duplicate_import,
    ):
        async with run_bot(working_directory / benchmark.__name__, games_per_board=1000, game_count=1000) as server:
            await benchmark(server)


@asynccontextmanager
async def run_bot(working_directory, games_per_board, game_count):
    """Yield a loopback server whose bot has finished its start-up backup."""
    working_directory.mkdir()
    async with run_loopback_server(working_directory) as server:
        await asyncio.to_thread(create_database, server.database_path, games_per_board, game_count)
        await (await server.start_process()).wait_for_log("Backed up")
        yield server


@asynccontextmanager
async def run_echo_bot(working_directory):
    working_directory.mkdir()
    async with run_loopback_server(working_directory) as server:
        await server.start_process("tests.benchmarks.echo")
        yield server

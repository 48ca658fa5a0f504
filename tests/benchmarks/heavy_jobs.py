"""Duration and peak memory of long jobs, and the latency of a bystander's `!leaderboard` while they run.

The bystander is another user, on another board. Writes are serialized behind the job, so only a read is measured.
"""

import asyncio
import itertools
import time
from contextlib import suppress
from statistics import median

from bot.domain.limits import MAX_GAMES_PER_BOARD
from tests.benchmarks.generators import BOWLER_IDS, generate_per_ball_csv, generate_photo, generate_plain_csv
from tests.benchmarks.measurement import ERROR_REPLY, discard_redraws, get_bot_memory
from tests.benchmarks.report import format_duration, format_megabytes, format_ratio, print_row
from tests.support.payloads import CHANNEL_IDS, OWNER_ID

JOB_CHANNEL_ID = CHANNEL_IDS[50]
JOB_TIMEOUT_SECONDS = 120
BASELINE_SAMPLE_COUNT = 30
BYSTANDER_INTERVAL_SECONDS = 0.025  # keeps each of the bystanders below the per-user rate limit
MEMORY_SAMPLE_INTERVAL_SECONDS = 0.01
ERASED_USER_ID = BOWLER_IDS[0]

_bystander_ids = itertools.cycle(BOWLER_IDS[1:])


async def benchmark_mixed_jobs(server):
    monitor = await JobMonitor.create(server)
    await monitor.measure_command(
        "Importing 20,000 rows with a column per ball", "!import", "Imported 20,000", generate_per_ball_csv(20_000)
    )
    await monitor.measure_command("Exporting 20,000 games", "!export", "has 20,000 games")
    await monitor.measure_command("Charting 2,000 games", "!stats Guest1", "Guest1")
    await monitor.measure_command("Linking 2,000 games", "!link Guest1 Guest2", "2,000 games moved")
    await monitor.measure_command("Undoing the import of 20,000 rows", "!undo", "Off the board: the import")
    await monitor.measure_command("Parsing 4,000 characters of `&`", "!score " + "&" * 3993, "")
    # Last, since the photo worker stays resident and would add to the peak memory of later jobs.
    await monitor.measure_command("Reading a photo", "!score", "", generate_photo(), "screen.jpg")


async def benchmark_full_board(server):
    monitor = await JobMonitor.create(server)
    data, count_text = generate_plain_csv(MAX_GAMES_PER_BOARD, "Gran"), f"{MAX_GAMES_PER_BOARD:,}"
    import_reply = await monitor.measure_command(
        f"Importing {count_text} rows", "!import", f"Imported {count_text}", data
    )
    await monitor.measure_command(
        f"Re-importing {count_text} rows, rejected at the board's limit", "!import", "A channel holds up to", data
    )
    await monitor.measure_command(f"Exporting {count_text} games", "!export", f"has {count_text} games")
    await monitor.measure_command(f"Linking {count_text} games", "!link Gran me", f"{count_text} games moved")
    # `!undo` would select the re-import, which added no games.
    await monitor.measure_job(
        f"Undoing the import of {count_text} rows",
        server.click_button(import_reply, "Undo the import", OWNER_ID, JOB_CHANNEL_ID),
        f"Off the board: the import of {count_text}",
    )


async def benchmark_duplicate_import(server):
    """Duplicates count towards MAX_GAMES_PER_BOARD, so the largest accepted re-import has half as many rows."""
    monitor = await JobMonitor.create(server)
    row_count = MAX_GAMES_PER_BOARD // 2
    data, count_text = generate_plain_csv(row_count, "Gran"), f"{row_count:,}"
    await monitor.measure_command(f"Importing {count_text} rows", "!import", f"Imported {count_text}", data)
    await monitor.measure_command(f"Re-importing {count_text} rows, all duplicates", "!import", "Nothing new", data)


async def benchmark_erasure(server):
    """`server`'s database must hold 1,000 boards of 1,000 games."""
    monitor = await JobMonitor.create(server)
    confirmation = await server.run_command("!forgetme", ERASED_USER_ID, JOB_CHANNEL_ID)
    await monitor.measure_job(
        "Erasing a member with 34,000 of 1,000,000 games, and rebuilding the file",
        server.click_button(confirmation, "Erase everything", ERASED_USER_ID, JOB_CHANNEL_ID),
        "are erased",
    )


class JobMonitor:
    """Runs one job at a time, and prints a row for each."""

    def __init__(self, server):
        self._server = server
        self._baseline_latency = self._peak_megabytes = 0
        self._job_reply = self._job_end_time = None

    @classmethod
    async def create(cls, server):
        """Return a monitor that has measured the bystander's median latency with no job running."""
        monitor = cls(server)
        monitor._baseline_latency = median([await monitor._measure_bystander() for _ in range(BASELINE_SAMPLE_COUNT)])
        return monitor

    async def measure_command(self, name, text, expected_text, data=None, filename="log.csv"):
        attachments = [self._server.create_attachment(data, filename)] if data else []
        send_event = self._server.send_message(text, OWNER_ID, JOB_CHANNEL_ID, attachments=attachments)
        return await self.measure_job(name, send_event, expected_text)

    async def measure_job(self, name, send_event, expected_text):
        """Await `send_event`, and sample until the job's reply, which must contain `expected_text`. Return it."""
        await discard_redraws(self._server)
        self._job_reply, self._peak_megabytes, latencies = None, 0, []
        async with asyncio.timeout(JOB_TIMEOUT_SECONDS), asyncio.TaskGroup() as tasks:
            memory_sampler = tasks.create_task(self._sample_memory())
            start_time = time.perf_counter()
            await send_event
            while self._job_reply is None:
                latencies.append(await self._measure_bystander())
            memory_sampler.cancel()
        reply = self._job_reply
        assert expected_text in reply.text and not ERROR_REPLY.search(reply.text), f"{name}: {reply.text}"
        print_row(
            name,
            f"{format_duration(self._job_end_time - start_time)}, peak {format_megabytes(self._peak_megabytes)}; "
            f"a bystander's `!leaderboard`, usually {format_duration(self._baseline_latency)}: "
            f"median {self._format_latency(median(latencies))}, slowest {self._format_latency(max(latencies))}",
        )
        return reply

    async def _measure_bystander(self):
        """Time one `!leaderboard`, then wait BYSTANDER_INTERVAL_SECONDS. Records the job reply if it arrives."""
        start_time = time.perf_counter()
        message = await self._server.send_message("!leaderboard", next(_bystander_ids))
        while True:
            reply = await self._server.replies.get()  # not receive_reply(), whose timeout a job may exceed
            if reply.body.get("message_reference", {}).get("message_id") == int(message["id"]):
                break
            self._record_job_reply(reply)
        latency = time.perf_counter() - start_time
        assert not ERROR_REPLY.search(reply.text), reply.text
        with suppress(TimeoutError):
            async with asyncio.timeout(BYSTANDER_INTERVAL_SECONDS):
                while True:
                    self._record_job_reply(await self._server.replies.get())
        return latency

    def _record_job_reply(self, reply):
        if reply.text and self._job_reply is None:  # a deferred response has no text
            self._job_reply, self._job_end_time = reply, time.perf_counter()

    async def _sample_memory(self):
        while True:
            self._peak_megabytes = max(self._peak_megabytes, get_bot_memory(self._server))
            await asyncio.sleep(MEMORY_SAMPLE_INTERVAL_SECONDS)

    def _format_latency(self, latency):
        return f"{format_duration(latency)} ({format_ratio(latency / self._baseline_latency)})"

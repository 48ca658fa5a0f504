import asyncio
import os
import signal
import sys
import time
from functools import partial

import pytest

from bot import workers
from bot.domain.people import parse_person
from bot.errors import UserError, WorkerError, WorkerTimeoutError


async def test_timeout_kills_job_and_next_job_runs():
    worker = workers.Worker(timeout_seconds=30)
    first_pid = await worker.run(os.getpid)
    worker.timeout_seconds = 0.1
    with pytest.raises(WorkerTimeoutError, match=r"timeout_seconds=0\.1"):
        await worker.run(partial(time.sleep, 60))
    worker.timeout_seconds = 30
    assert await worker.run(os.getpid) not in (first_pid, os.getpid())


async def test_errors_propagate_and_token_is_not_inherited(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "secret")
    worker = workers.Worker(timeout_seconds=30)
    assert await worker.run(partial(os.getenv, "DISCORD_TOKEN")) is None
    with pytest.raises(UserError) as caught:
        await worker.run(partial(parse_person, "a" * 40))
    assert caught.value.cause.values == ("a" * 40,) and "32 characters" in str(caught.value)
    if sys.platform == "linux":
        with pytest.raises(WorkerError, match="MemoryError"):
            await worker.run(partial(bytearray, 2 * workers.MAX_MEMORY_BYTES))


async def test_idle_process_exits(monkeypatch):
    monkeypatch.setattr(workers, "IDLE_TIMEOUT_SECONDS", 0.01)
    worker = workers.Worker(timeout_seconds=30)
    first_pid = await worker.run(os.getpid)
    await asyncio.sleep(0.1)
    assert await worker.run(os.getpid) != first_pid


async def test_thread_count_is_limited_whatever_the_cpu_count(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "64")
    assert await workers.Worker(timeout_seconds=30).run(partial(os.getenv, "OPENBLAS_NUM_THREADS")) == "1"


@pytest.mark.skipif(sys.platform == "win32", reason="requires POSIX signals")
async def test_sigterm_does_not_interrupt_job():
    worker = workers.Worker(timeout_seconds=30)
    pid = await worker.run(os.getpid)
    await worker.run(partial(os.kill, pid, signal.SIGTERM))
    assert await worker.run(os.getpid) == pid


async def test_timeout_is_not_blamed_on_the_file(harness, monkeypatch):
    monkeypatch.setattr(workers.SPREADSHEET_WORKER, "timeout_seconds", 0)
    reply = await harness.import_file("Date,Score\n" + "2025-03-04,150\n" * 5000)
    assert reply.content.startswith("**I ran out of time reading that file; my host may be busy.**")


async def test_process_exits_after_large_result():
    worker = workers.Worker(timeout_seconds=30)
    first_pid = await worker.run(os.getpid)
    assert await worker.run(partial(bytes, 2**21)) == bytes(2**21)
    assert await worker.run(os.getpid) != first_pid

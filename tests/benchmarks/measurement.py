"""Measure a bot subprocess's reply latency and resident memory."""

import asyncio
import itertools
import re
import time
from pathlib import Path

from tests.benchmarks.generators import BOWLER_IDS

ERROR_REPLY = re.compile("Sorry|at once|Not saved|no games|could not")
KILOBYTES_PER_MEGABYTE = 1024
_REDRAW_WAIT_SECONDS = 0.005

# Rotate the authors, so that none reaches the per-user rate limit.
author_ids = itertools.cycle(BOWLER_IDS)


async def measure_reply(server, send_event):
    """Await `send_event`, and return the seconds until the next reply, and that reply."""
    start_time = time.perf_counter()
    await send_event
    reply = await server.receive_reply()
    latency = time.perf_counter() - start_time
    assert not ERROR_REPLY.search(reply.text), reply.text
    await discard_redraws(server)
    return latency, reply


async def measure_latency(server, send_event):
    latency, _ = await measure_reply(server, send_event)
    return latency


async def discard_redraws(server):
    """Discard the edits of earlier replies that follow a command's own reply."""
    await asyncio.sleep(_REDRAW_WAIT_SECONDS)
    while not server.replies.empty():
        server.replies.get_nowait()


def get_bot_memory(server):
    """Return the resident megabytes of the bot and its workers."""
    return _get_process_tree_memory(server.processes[0].pid)


def _get_process_tree_memory(pid):
    try:
        rss_match = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
        task_paths = list(Path(f"/proc/{pid}/task").iterdir())
    except FileNotFoundError, ProcessLookupError:  # the process has exited
        return 0
    megabytes = int(rss_match[1]) / KILOBYTES_PER_MEGABYTE if rss_match else 0
    return megabytes + sum(_get_process_tree_memory(child) for path in task_paths for child in _list_children(path))


def _list_children(task_path):
    try:
        return (task_path / "children").read_text().split()
    except FileNotFoundError, ProcessLookupError:  # the thread has exited
        return []

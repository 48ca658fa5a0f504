import asyncio
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.games import G137
from tests.support.loopback import ANN_ID, BO_ID, PROJECT_ROOT
from tests.support.payloads import OWNER_ID


def query_column(server, query="SELECT total FROM games WHERE state = 'counted' ORDER BY id"):
    with closing(sqlite3.connect(server.database_path)) as connection:
        return [row[0] for row in connection.execute(query)]


async def test_acknowledged_games_survive_sigkill(server):
    rng, acknowledged_ids = random.Random(1), set()
    for _ in range(5):
        process = await server.start_process()
        for _ in range(100):
            await server.send_message(f"!score {G137}", author_id=rng.randrange(10**17, 10**18))
        replies = [await server.receive_reply() for _ in range(rng.randrange(1, 40))]
        await process.wait_for_exit(signal.SIGKILL)
        await asyncio.sleep(0.05)
        replies += [server.replies.get_nowait() for _ in range(server.replies.qsize())]
        acknowledged_ids |= {int(reply.body["message_reference"]["message_id"]) for reply in replies}
    assert acknowledged_ids <= set(query_column(server, "SELECT post_id FROM games WHERE state = 'counted'"))
    assert query_column(server, "PRAGMA integrity_check") == ["ok"]


async def test_duplicate_events_are_recorded_once_across_two_processes(server):
    await asyncio.gather(server.start_process(), server.start_process())
    for text in ("!score 150", "!score 160", "!score 170", "!undo"):
        message = await server.send_message(text)
        await server.dispatch_event("MESSAGE_CREATE", message)
        await server.receive_reply()
    await server.dispatch_event("INTERACTION_CREATE", await server.send_slash_command("score", sheet="180"))
    await asyncio.sleep(0.5)
    assert query_column(server) == [150, 160, 180]
    remaining_replies = [server.replies.get_nowait() for _ in range(server.replies.qsize())]
    assert [reply.text[:20] for reply in remaining_replies if reply.method == "POST"] == ["**User1 bowled 180**"]


async def test_stale_events_do_not_revert_edit(server):
    await server.start_process()
    message = await server.send_message("!score 150")
    first_edit = await server.edit_message(message, "!score 160")  # before the reply is sent
    await server.edit_message(message, "!score 170")
    assert [(await server.receive_reply()).method for _ in range(3)] == ["POST", "PATCH", "PATCH"]
    await server.dispatch_event("MESSAGE_CREATE", message)
    await server.dispatch_event("MESSAGE_UPDATE", first_edit)
    assert "**170**" in (await server.run_command("!leaderboard")).text
    assert query_column(server) == [170]


async def test_concurrent_button_clicks_exclude_game_once(server):
    await server.start_process()
    reply = await server.run_command("!score 150")
    await asyncio.gather(
        server.click_button(reply, "Don't count it", OWNER_ID), server.click_button(reply, "Don't count it", ANN_ID)
    )
    assert all("Not counted" in reply.text for reply in [await server.receive_reply(), await server.receive_reply()])
    assert query_column(server) == []


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGINT])
async def test_shutdown_signal_waits_for_running_commands(server, stop_signal):
    process = await server.start_process()
    server.reply_delay_seconds, request_count = 0.7, server.request_count
    await server.send_message("!score 150")
    while server.request_count == request_count:
        await asyncio.sleep(0.01)
    process.subprocess.send_signal(stop_signal)
    await asyncio.sleep(0.1)
    assert await process.wait_for_exit(stop_signal) == 0
    assert query_column(server, "SELECT reply_id FROM posts") == [int((await server.receive_reply()).message["id"])]


async def test_locked_database_defers_slash_command_and_reports_error(server):
    await server.start_process()
    with closing(sqlite3.connect(server.database_path)) as lock_connection:
        lock_connection.execute("BEGIN IMMEDIATE")
        await server.send_slash_command("score", sheet=G137)
        assert (await server.receive_reply()).body["type"] == 5
        text = (reply := await server.receive_reply()).text
    assert reply.method == "PATCH"
    assert "bowled 137" in text and "**Not saved:** the host's database is locked" in text
    assert "Not " not in (await server.run_command(f"!score {G137}")).text


@pytest.mark.skipif(sys.platform != "linux", reason="requires prlimit")
async def test_full_disk_is_reported_and_later_writes_succeed(server):
    import resource

    process = await server.start_process()
    await server.run_command("!score 150")
    wal_size = server.database_path.with_name("pinfall.db-wal").stat().st_size
    original_limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (wal_size, resource.RLIM_INFINITY))
    assert "Not saved" in (await server.run_command("!score 160")).text
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, original_limits)
    await server.run_command("!score 170")
    assert query_column(server) == [150, 170]


async def test_backup_and_erasure_run_beside_bot_and_backup_restores(server):
    def run_pinfall(*arguments):
        command = [sys.executable, "-m", "bot", *arguments]
        result = subprocess.run(
            command, cwd=server.working_directory, env={"PYTHONPATH": str(PROJECT_ROOT)}, capture_output=True, text=True
        )
        return result.returncode, (result.stdout + result.stderr).replace(f"{server.working_directory}/", "")

    process = await server.start_process()
    await server.run_command("!score 150")
    await server.run_command("!score 160", BO_ID)
    assert run_pinfall("backup", "copy.db") == (0, "Copied 2 games to copy.db.\n")
    assert run_pinfall("backup", "copy.db") == (
        1,
        "copy.db already exists and was left as it is; choose another name.\n",
    )
    assert run_pinfall("forget", str(BO_ID)) == (0, f"Erased 1 game and every name of user {BO_ID}.\n")
    assert run_pinfall("forget", str(BO_ID)) == (0, f"Nothing is stored about user {BO_ID}.\n")
    assert "**160**" not in (await server.run_command("!leaderboard")).text
    await server.run_command("!score 200")
    await process.wait_for_exit(signal.SIGKILL)

    # Follow the restore procedure in docs/hosting.md.
    server.database_path.parent.rename(server.working_directory / "data-old")
    server.database_path.parent.mkdir()
    shutil.copy(server.working_directory / "copy.db", server.database_path)
    await server.start_process()
    assert "**160**" in (await server.run_command("!leaderboard")).text
    assert re.findall(r"\*\*(\d+)", (await server.run_command("!history")).text) == ["150"]

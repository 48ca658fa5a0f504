"""Backfill of messages sent while the bot was offline."""

import asyncio
import shutil
import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import discord
import pytest

from tests.support.loopback import ANN_ID, BO_ID
from tests.support.outages import (
    add_missed_message,
    collect_replies_until,
    get_snowflake_ago,
    get_timestamp_ago,
    list_counted_games,
    simulate_outage,
)
from tests.support.payloads import CHANNEL_IDS


@pytest.mark.parametrize("stop_signal", [signal.SIGTERM, signal.SIGKILL])
async def test_missed_scores_are_backfilled_once_in_order(server, stop_signal):
    add_missed_message(server, "!score 299")  # predates the first start-up
    process = await server.start_process()
    server.message_history.append(await server.send_message("!score 150"))
    await server.receive_reply()
    await process.wait_for_exit(stop_signal)
    server.nicknames[BO_ID] = "Bo"
    totals = [*range(111, 120), *range(122, 130), *range(133, 140), 144]  # no two have the same digits
    for text in ("nice one", "!leaderboard", *(f"!score {total}" for total in totals)):
        add_missed_message(server, text, BO_ID)

    process = await server.start_process()
    replies = [await server.receive_reply() for _ in range(25)]
    assert [reply.text.split("**")[1] for reply in replies] == [f"Bo bowled {total}" for total in totals]
    await process.wait_for_exit(stop_signal)
    await server.start_process()
    await asyncio.sleep(0.3)
    assert "26 games" in (await server.run_command("!export")).text


async def test_backfilled_score_uses_message_date_however_old(server):
    process = await server.start_process()
    await server.run_command("!score 150")
    await process.wait_for_exit(signal.SIGTERM)
    now = datetime.now(ZoneInfo(server.timezone))
    with closing(sqlite3.connect(server.database_path)) as connection, connection:
        connection.execute(
            "UPDATE maintenance SET message_checkpoint = ?", (discord.utils.time_snowflake(now - timedelta(9)),)
        )
    for days, total in ((4, 201), (2, 202)):
        add_missed_message(server, f"!score {total}", id=str(discord.utils.time_snowflake(now - timedelta(days))))
    await server.start_process()
    assert "bowled 201" in await collect_replies_until(server, "bowled 202")
    night = now - timedelta(2, hours=5)
    assert f"**202** · {night.day} {night:%b}" in (await server.run_command("!history")).text


async def test_sigterm_during_backfill_exits_cleanly_without_data_loss(server):
    process = await server.start_process()
    await server.run_command("!score 150")
    await process.wait_for_exit(signal.SIGTERM)
    add_missed_message(server, "!score 160", BO_ID)
    server.injected_failures += [(f"GET /api/channels/{CHANNEL_IDS[0]}/messages", 502)] * 2
    process = await server.start_process()
    assert await process.wait_for_exit(signal.SIGTERM) == 0 and "Traceback" not in process.log
    server.injected_failures.clear()
    await server.start_process()
    assert "bowled 160" in (await server.receive_reply()).text


@pytest.mark.parametrize("guild_create_delay_seconds", [0, 0.5])
async def test_invalidated_gateway_session_triggers_backfill(server, guild_create_delay_seconds):
    await server.start_process()
    await server.run_command("!score 150")
    server.guild_create_delay_seconds = guild_create_delay_seconds
    add_missed_message(server, "!score 160", BO_ID)
    await server.sockets[0].send_json({"op": 9, "d": False})  # Invalid Session, not resumable
    assert "bowled 160" in (await server.receive_reply()).text


async def test_backfill_handles_duplicates_undo_questions_and_invalid_scores(server):
    await simulate_outage(server, days=3)
    add_missed_message(server, "!score 161", BO_ID, id=get_snowflake_ago(hours=61))
    add_missed_message(server, "!score  161", BO_ID, id=get_snowflake_ago(hours=60, minutes=30))
    add_missed_message(server, "!score 290", id=get_snowflake_ago(hours=60))
    add_missed_message(server, "!undo", id=get_snowflake_ago(hours=59))
    add_missed_message(server, "!score 72", id=get_snowflake_ago(hours=58))
    invalid_message = add_missed_message(server, "!score 1666", id=get_snowflake_ago(hours=57))
    await server.start_process()
    created_replies = [reply for reply in [await server.receive_reply() for _ in range(7)] if reply.method == "POST"]
    first_reply, duplicate_reply, _, undo_reply, question, _ = created_replies
    assert (
        "while I was offline" in first_reply.text
        and "already posted" in duplicate_reply.text
        and "'s 290" in undo_reply.text
    )
    await server.click_button(question, "Record")
    assert "bowled 72" in (await server.receive_reply()).text
    await server.edit_message(invalid_message, "!score 166")
    assert "bowled 166" in (await server.receive_reply()).text
    assert "4 games" in (await server.run_command("!export")).text


async def test_backfill_applies_edits_made_while_offline(server):
    process = await server.start_process()
    for text in ("!score 150", "!score 1555", "!score X X 9/ 81"):
        server.message_history.append(await server.send_message(text))
        await server.receive_reply()
    await process.wait_for_exit(signal.SIGTERM)
    for message in server.message_history:
        corrected_text = message["content"].replace("1555", "155").replace("9/ 81", "9/ 81 9- 9- 9- 9- 9- 9-")
        message |= {"content": corrected_text, "edited_timestamp": datetime.now(UTC).isoformat()}
    await server.start_process()
    replies = [await server.receive_reply() for _ in range(2)]
    assert [(reply.method, reply.text.split("**")[1][-3:]) for reply in replies] == [("PATCH", "155"), ("PATCH", "130")]


async def test_undo_and_erasure_wait_for_backfill(server):
    await simulate_outage(server, minutes=1)
    for total, author_id in ((101, BO_ID), (102, BO_ID), (103, BO_ID), (165, ANN_ID), (104, BO_ID)):
        add_missed_message(server, f"!score {total}", author_id)
    server.reply_delay_seconds = 0.2
    await server.start_process()
    await server.send_message("!undo")
    await server.send_message("!forgetme", BO_ID)
    combined_text = ""
    while "are erased" not in combined_text or "Off the board" not in combined_text:
        combined_text += (reply := await server.receive_reply()).text
        if "Erase you" in reply.text:
            await server.click_button(reply, "Erase everything", BO_ID)
    await server.send_message("!export")
    assert "Off the board: User1's 165" in combined_text and "has 1 game" in await collect_replies_until(
        server, "This channel has"
    )


async def test_backfill_after_restore_skips_messages_with_replies(server):
    await simulate_outage(server, minutes=1)
    backup_path = shutil.copy(server.database_path, server.working_directory / "copy.db")
    process = await server.start_process()
    server.message_history.append(await server.send_message("!score 222", BO_ID))
    await server.receive_reply()
    server.message_history.append(await server.send_message("!undo"))
    await collect_replies_until(server, "Not counted")
    await process.wait_for_exit(signal.SIGTERM)
    shutil.copy(backup_path, server.database_path)
    add_missed_message(server, "!score 160")
    process = await server.start_process()
    assert "bowled 160" in await collect_replies_until(server, "lack 2 posts sent here")
    assert "222" not in (await server.run_command("!leaderboard")).text


async def test_backfill_replies_to_stored_post_without_reply(server):
    process = await server.start_process()
    server.injected_failures += [("POST /api/channels", 403)] * 2
    server.message_history += [await server.send_message("!score 150"), await server.send_message("!score 72")]
    await server.run_command("!help")
    await process.wait_for_exit(signal.SIGKILL)
    await server.start_process()
    assert (
        "bowled 150" in (await server.receive_reply()).text
        and "72 could also be" in (await server.receive_reply()).text
    )
    assert "1 game" in (await server.run_command("!export")).text


async def test_interrupted_backfill_resumes_with_same_result(server):
    await simulate_outage(server, hours=2)
    for minutes, text in ((90, "!score 161"), (60, "!score me 161"), (59, "!score 290"), (58, "!undo")):
        add_missed_message(server, text, BO_ID, id=get_snowflake_ago(minutes=minutes))
    server.reply_delay_seconds = 0.3
    process = await server.start_process()
    await server.receive_reply()
    await process.wait_for_exit(signal.SIGTERM)
    server.reply_delay_seconds = 0
    await server.start_process()
    assert "already posted" in await collect_replies_until(server, "Off the board: User2's 290")
    assert list_counted_games(server) == [("User1", 150), ("User2", 161)]


async def test_score_resent_during_backfill_is_duplicate(server):
    await simulate_outage(server, hours=2)
    add_missed_message(server, "!score 160", BO_ID, id=get_snowflake_ago(minutes=20))
    server.injected_failures.append((f"GET /api/channels/{CHANNEL_IDS[0]}/messages", 503))
    await server.start_process()
    await server.send_message("!score 160", BO_ID)
    await collect_replies_until(server, "already posted")
    await server.send_message("!export")
    assert "2 games" in await collect_replies_until(server, "This channel has")


async def test_backfilled_undo_keeps_post_that_was_edited_after_it(server):
    await simulate_outage(server, hours=1)
    edited_at = get_timestamp_ago(minutes=20)
    add_missed_message(server, "!score 160", BO_ID, id=get_snowflake_ago(minutes=30), edited_timestamp=edited_at)
    add_missed_message(server, "!undo", BO_ID, id=get_snowflake_ago(minutes=25))
    await server.start_process()
    await collect_replies_until(server, "edited after this undo")
    assert list_counted_games(server) == [("User1", 150), ("User2", 160)]


async def test_backfill_leaves_score_pending_while_database_fails(server):
    await simulate_outage(server, hours=1)
    for minutes, text in ((50, "!score 161"), (30, "!score 172")):
        add_missed_message(server, text, BO_ID, id=get_snowflake_ago(minutes=minutes))
    server.reply_delay_seconds = 0.3
    process = await server.start_process()
    await server.receive_reply()
    with closing(sqlite3.connect(server.database_path)) as lock_connection:
        lock_connection.execute("BEGIN IMMEDIATE")
        await process.wait_for_log("will be retried")
    await process.wait_for_exit(signal.SIGTERM)
    await server.start_process()
    assert "Not saved" not in await collect_replies_until(server, "bowled 172")

"""A command sent while the bot is offline or stopping has the effect that it would have had."""

import asyncio
import signal

import pytest

from bot.parsers import photo
from tests.support import payloads
from tests.support.loopback import BO_ID
from tests.support.outages import (
    add_missed_message,
    collect_replies_until,
    get_snowflake_ago,
    get_timestamp_ago,
    list_counted_games,
    simulate_outage,
)
from tests.support.payloads import CHANNEL_IDS

HISTORY_ROUTE = f"GET /api/channels/{CHANNEL_IDS[0]}/messages"


async def send_live_message(server, *args, **fields):
    server.message_history.append(message := await server.send_message(*args, **fields))
    return message


@pytest.mark.skipif(not photo.is_installed(), reason="requires the photo extra")
async def test_checkpoint_does_not_pass_commands_interrupted_by_sigterm(server):
    from tests.support.screens import generate_sample

    process = await server.start_process(overrides=["bot.app._DRAIN_TIMEOUT_SECONDS=0"])
    await server.run_command("!help")
    attachment = server.create_attachment(generate_sample("app", 1).data, "screen.jpg")
    await send_live_message(server, "!score", attachments=[attachment])
    await send_live_message(server, "!score 177")
    await send_live_message(server, "nice one", BO_ID)
    await server.run_command("!help", BO_ID)
    assert await process.wait_for_exit(signal.SIGTERM) == 0 and server.replies.empty()
    await server.start_process()
    assert "Read from the picture" in await collect_replies_until(server, "bowled 177")


async def test_only_consecutive_equal_posts_are_retries(server):
    await simulate_outage(server, hours=3)
    for minutes, text in (
        (170, "160"),
        (145, "171"),
        (120, "160"),
        (95, "160"),
        (70, "game 5: 99"),
        (45, "game 6: 99"),
    ):
        add_missed_message(server, f"!score {text}", BO_ID, id=get_snowflake_ago(minutes=minutes))
    await server.start_process()
    await collect_replies_until(server, "game 6")
    assert [total for name, total in list_counted_games(server) if name == "User2"] == [99, 99, 160, 160, 171]


async def test_undo_of_answered_post_is_applied(server):
    await simulate_outage(server, minutes=1)
    add_missed_message(server, "!undo")
    await server.start_process()
    assert "Off the board: User1's 150" in (await server.receive_reply()).text
    assert list_counted_games(server) == []


async def test_imports_and_links_are_replayed_in_order_and_queries_are_not(server):
    await simulate_outage(server, minutes=1)
    add_missed_message(server, "!import", attachments=[server.create_attachment(b"Date,Score\n2025-03-04,99")])
    for text in ("!undo", "!leaderboard", "!season", "!score Dda: 120 Dad: 130", "!link Dda Dad"):
        add_missed_message(server, text)
    await server.start_process()
    replies = await collect_replies_until(server, "Dda is now Dad")
    assert "the import of 1 game" in replies and "High games" not in replies and "seasons" not in replies
    assert list_counted_games(server) == [("Dad", 120), ("Dad", 130), ("User1", 150)]


async def test_first_score_of_channel_is_answered(server):
    await simulate_outage(server, minutes=1)
    add_missed_message(server, "!score 200", BO_ID, CHANNEL_IDS[1])
    await server.start_process()
    reply = await server.receive_reply()
    assert "bowled 200" in reply.text and reply.message["channel_id"] == str(CHANNEL_IDS[1])


async def test_score_in_archived_thread_is_answered(server):
    await simulate_outage(server, hours=5)
    message = add_missed_message(server, "!score 201", BO_ID, payloads.generate_id(), id=get_snowflake_ago(hours=4))
    thread = payloads.build_thread(message["channel_id"], CHANNEL_IDS[0]) | {"last_message_id": message["id"]}
    thread["thread_metadata"]["archive_timestamp"] = get_timestamp_ago(hours=3)
    server.archived_threads.append(thread)
    await server.start_process()
    await server.receive_reply()
    assert "**201**" in (await server.run_command("!leaderboard")).text


async def test_edit_before_first_reply_is_never_late(server):
    await simulate_outage(server, hours=20)
    edited_at = get_timestamp_ago(hours=2)
    add_missed_message(server, "!score 120", BO_ID, id=get_snowflake_ago(hours=15), edited_timestamp=edited_at)
    await server.start_process()
    assert "bowled 120" in (await server.receive_reply()).text


async def test_score_behind_many_messages_is_answered(server):
    await simulate_outage(server, minutes=1)
    for _ in range(1005):
        add_missed_message(server, "nice one", BO_ID)
    add_missed_message(server, "!score 160", BO_ID)
    await server.start_process()
    assert "bowled 160" in (await server.receive_reply()).text


async def test_message_limit_reports_unread_period_only_on_boards(server):
    await simulate_outage(server, minutes=10)
    for channel_id in CHANNEL_IDS[:2]:
        messages = [
            add_missed_message(server, "hi", BO_ID, channel_id, id=get_snowflake_ago(seconds=500 - index))
            for index in range(150)
        ]
    await server.start_process(overrides=["bot.client.history.MAX_MESSAGES_PER_CHANNEL=100"])
    notice = await server.receive_reply()
    last_read_at = ((int(messages[99]["id"]) >> 22) + 1420070400000) // 1000
    assert notice.message["channel_id"] == str(CHANNEL_IDS[0])
    assert any(f"any score sent from <t:{last_read_at - skew}:f> to <t:" in notice.text for skew in (0, 1))
    assert "**150**" in (await server.run_command("!leaderboard")).text


async def test_history_is_retried_while_connected(server):
    await simulate_outage(server, minutes=1)
    add_missed_message(server, "!score 160", BO_ID)
    server.injected_failures += [(HISTORY_ROUTE, 503)] * 20
    await server.start_process(overrides=["bot.client.retry._MAX_DELAY_SECONDS=0.02"])
    assert "bowled 160" in (await server.receive_reply()).text
    assert len(server.identify_intents) == 2


async def test_undo_waiting_for_backfill_is_replayed_after_sigterm(server):
    await simulate_outage(server, minutes=1)
    add_missed_message(server, "!score 160")
    server.injected_failures += [(HISTORY_ROUTE, 503)] * 50
    process = await server.start_process(overrides=["bot.app._DRAIN_TIMEOUT_SECONDS=0"])
    await send_live_message(server, "!undo")
    await server.run_command("!help", BO_ID)
    await process.wait_for_exit(signal.SIGTERM)
    server.injected_failures.clear()
    await server.start_process()
    assert "Off the board: User1's 160" in await collect_replies_until(server, "Off the board")


async def test_reply_is_retried_with_one_nonce(server):
    await server.start_process()
    server.injected_failures += [("POST /api/channels", 503)] * 2
    message = await server.send_message("!score 150")
    reply = await server.receive_reply()
    assert "bowled 150" in reply.text and (reply.body["nonce"], reply.body["enforce_nonce"]) == (message["id"], True)


async def test_repost_of_unanswered_post_is_duplicate(server):
    process = await server.start_process(overrides=["bot.client.sending.SEND_RETRY_SECONDS=0"])
    server.injected_failures.append(("POST /api/channels", 503))
    await server.send_message("!score 150", id=get_snowflake_ago(minutes=11))
    await process.wait_for_log("Could not answer")
    assert "already posted" in (await server.run_command("!score 150")).text
    assert list_counted_games(server) == [("User1", 150)]


async def test_failed_edit_of_reply_is_retried_and_not_resent(server):
    await server.start_process()
    message = await server.send_message("!score 150")
    first_reply = await server.receive_reply()
    server.injected_failures.append(("PATCH", 503))
    await server.edit_message(message, "!score 160")
    reply = await server.receive_reply()
    assert (reply.method, reply.message["id"]) == ("PATCH", first_reply.message["id"]) and "bowled 160" in reply.text


async def test_failing_resume_url_starts_new_session(server):
    server.resume_path = "unavailable"
    await server.start_process(overrides=["bot.app.RESUME_TIMEOUT_SECONDS=0.5", "bot.app.MIN_SESSION_SECONDS=0"])
    await server.run_command("!score 150")
    await server.sockets[0].close(code=4000)
    add_missed_message(server, "!score 160", BO_ID)
    assert "bowled 160" in (await server.receive_reply()).text
    assert len(server.identify_intents) == 2


async def test_successful_resume_keeps_session(server):
    await server.start_process(overrides=["bot.app.RESUME_TIMEOUT_SECONDS=1", "bot.app.MIN_SESSION_SECONDS=0"])
    await server.sockets[0].close(code=4000)
    await asyncio.sleep(1.5)
    assert "bowled 150" in (await server.run_command("!score 150")).text
    assert (len(server.identify_intents), server.resume_count) == (1, 1)


async def test_backfilled_attachment_is_retried_beyond_live_timeout(server):
    await simulate_outage(server, minutes=5)
    attachment = server.create_attachment(b"Date,Score\n2025-03-04,177")
    add_missed_message(server, "!import", attachments=[attachment])
    server.injected_failures += [("GET /cdn", 503)] * 2
    await server.start_process(overrides=["bot.client.attachments._DOWNLOAD_RETRY_SECONDS=0"])
    await collect_replies_until(server, "Imported")
    assert ("User1", 177) in list_counted_games(server) and not server.injected_failures

"""Discord API and gateway failures. The `server` fixture asserts that no traceback is logged."""

import asyncio
import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import discord

from bot.client.dispatch import COMMANDS
from bot.presenters.formatting import get_utf16_length
from tests.support import payloads
from tests.support.games import G137, G140
from tests.support.loopback import ANN_ID, BO_ID
from tests.support.payloads import CHANNEL_IDS, GUILD_ID


async def test_rate_limits_and_server_errors_lose_no_games(server):
    process = await server.start_process()
    server.injected_failures += [("POST", 429), ("POST", 502)]
    reply = await server.run_command("!score 150")
    assert reply.body["message_reference"]["fail_if_not_exists"] is False  # the command message may have been deleted

    server.injected_failures += [("POST", 503), ("callback", 404)]
    await server.send_message("!score 160")
    assert "bowled 160" in (await server.receive_reply()).text
    await server.click_button(reply, "Don't count it")
    await process.wait_for_log("404")
    assert "**160** · " in (text := (await server.run_command("!history")).text) and "~~150~~" in text


async def test_revoked_permissions_degrade_replies_without_losing_games(server):
    process = await server.start_process()
    await server.dispatch_event(
        "GUILD_ROLE_UPDATE", {"guild_id": str(GUILD_ID), "role": payloads.build_everyone_role(1024 | 2048)}
    )
    plain_reply = await server.run_command(f"!score Bo: {G140} Dad: {G137}")
    assert plain_reply.text.count("┌") == 2 and not {"message_reference", "attachments", "embeds"} & set(
        filter(plain_reply.body.get, plain_reply.body)
    )

    await server.dispatch_event(
        "GUILD_ROLE_UPDATE", {"guild_id": str(GUILD_ID), "role": payloads.build_everyone_role(1024)}
    )
    request_count = server.request_count
    await server.send_message("!score 200")
    await process.wait_for_log("Not allowed to send")
    assert server.request_count == request_count
    await server.send_slash_command("leaderboard")
    assert "**200**" in (await server.receive_reply()).text


async def test_edit_in_uncached_thread_is_stored_when_reply_fails(server):
    process = await server.start_process()
    server.thread_parent_ids[thread_id := payloads.generate_id()] = CHANNEL_IDS[0]
    message = await server.send_message("!score 150", channel_id=thread_id)
    await server.receive_reply()
    server.injected_failures += [("PATCH", 400), ("POST", 403)]
    await server.edit_message(message, "!score 160")
    await process.wait_for_log("Could not answer")
    assert "**160**" in (await server.run_command("!leaderboard")).text


async def test_closed_gateway_resumes_without_losing_events(server):
    await server.start_process()
    await server.run_command("!score 150")
    await server.sockets.pop().close(code=4000)
    assert "bowled 160" in (await server.run_command("!score 160")).text
    assert (server.resume_count, len(server.identify_intents)) == (1, 1)


async def test_unresponsive_gateway_does_not_block_shutdown(server):
    process = await server.start_process()
    server.gateway_transport.pause_reading()
    assert await asyncio.wait_for(process.wait_for_exit(signal.SIGTERM), 15) == 0


async def test_uncached_guild_denies_moderator_commands_and_reports_failed_channel_lookup(server):
    await server.start_process()
    server.thread_parent_ids[thread_id := payloads.generate_id()] = CHANNEL_IDS[0]
    assert "takes Manage Messages" in (await server.run_command("!season new", channel_id=thread_id, guild_id="5")).text
    server.injected_failures.append(("GET /api/channels", 403))
    assert "which channel" in (await server.run_command("!score 150", channel_id=thread_id)).text


async def test_maximum_length_message_gets_bounded_reply(server):
    await server.start_process()
    for author_id, command in enumerate(COMMANDS, BO_ID):
        for filler in ("X ", "`", "a:", "*_", "🎳", "\n1"):
            reply = await server.run_command(f"!{command} {filler * 4000}"[:4000], author_id)
            assert get_utf16_length(reply.text) < (2000 if command in ("help", "periods") else 400)


async def test_thread_creation_and_pin_events_are_not_commands(server):
    await server.start_process()
    await server.send_message("!score 187", type=18)
    created_at = datetime.now(UTC) - timedelta(200)
    pinned_message = payloads.build_message(
        "!score 190", BO_ID, CHANNEL_IDS[0], id=str(discord.utils.time_snowflake(created_at)), pinned=True
    )
    await server.dispatch_event(
        "MESSAGE_UPDATE", pinned_message | {"edited_timestamp": (created_at + timedelta(minutes=1)).isoformat()}
    )
    assert "No games" in (await server.run_command("!leaderboard", BO_ID)).text


async def test_bot_role_mention_acts_as_bot_mention(server):
    await server.start_process()
    role = payloads.build_everyone_role(0) | {
        "id": "77",
        "name": "Pinfall",
        "position": 1,
        "tags": {"bot_id": str(payloads.BOT_ID)},
    }
    await server.dispatch_event("GUILD_ROLE_CREATE", {"guild_id": str(GUILD_ID), "role": role})
    assert "bowled 150" in (await server.run_command("<@&77> score 150")).text


async def test_slash_command_mentions_use_resolved_data(server):
    await server.start_process()
    resolved = {
        "users": {str(BO_ID): payloads.build_user(BO_ID)},
        "members": {str(BO_ID): payloads.build_member(BO_ID) | {"nick": "Bo"}},
    }
    options = [{"name": "sheet", "type": 3, "value": f"<@{BO_ID}> 150"}]
    data = {"id": "1", "name": "score", "type": 1, "options": options, "resolved": resolved}
    await server.dispatch_event("INTERACTION_CREATE", payloads.build_interaction(2, data, ANN_ID, CHANNEL_IDS[0]))
    assert "**Bo bowled 150**" in (await server.receive_reply()).text


async def test_deferred_error_reply_stays_ephemeral(server):
    await server.start_process()
    with closing(sqlite3.connect(server.database_path)) as lock_connection:
        lock_connection.execute("BEGIN IMMEDIATE")
        await server.send_slash_command("score", sheet="X 65")
        _, placeholder, error_reply = [await server.receive_reply() for _ in range(3)]
    assert (placeholder.method, placeholder.text) == ("PATCH", "Answered privately.")
    assert "11 pins" in error_reply.text and error_reply.body["flags"] & 64


async def test_fatal_gateway_close_code_exits_with_error(server):
    process = await server.start_process()
    await server.sockets.pop().close(code=4013)
    assert await process.wait_for_exit() == 1 and "(4013)" in process.log and len(server.identify_intents) == 1

import signal

import pytest

from tests.support.payloads import BOT_ID

MESSAGE_CONTENT_INTENT = 1 << 15


async def test_startup_logs_database_and_invite_url_and_games_survive_restart(server):
    first_process = await server.start_process(LOG_LEVEL="debug")
    assert f"{server.database_path}, with 0 games" in first_process.log
    assert f"client_id={BOT_ID}" in first_process.log and "permissions=274878024704" in first_process.log
    await server.run_command("!score 150")
    assert await first_process.wait_for_exit(signal.SIGTERM) == 0
    assert "with 1 game" in (await server.start_process()).log
    assert "**150**" in (await server.run_command("!leaderboard")).text


@pytest.mark.parametrize(
    ("settings", "expected_error"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "wrong"}, "Discord rejected DISCORD_TOKEN"),
        ({"DATABASE_PATH": "process-0.log/pinfall.db"}, "Cannot use the database"),
        ({"TIMEZONE": "Mars/Olympus"}, "TIMEZONE is not a known zone"),
        ({"DYNO": "worker.1"}, "Heroku has no lasting disk"),
    ],
)
async def test_startup_failure_logs_one_error_line(server, settings, expected_error):
    process = await server.start_process(wait=False, **settings)
    assert await process.wait_for_exit() == 1
    error_lines = [line for line in process.log.splitlines() if " INFO " not in line]
    assert len(error_lines) == 1 and expected_error in error_lines[0]
    assert not server.identify_intents


async def test_startup_retries_until_discord_is_reachable(server):
    server.injected_failures += [("/users/@me", 503), ("GET /gateway", 503)]
    assert (await server.start_process()).log.count("Discord is unreachable") == 2
    assert "bowled 150" in (await server.run_command("!score 150")).text


async def test_sigterm_during_retry_delay_exits_cleanly(server):
    server.injected_failures += [("/users/@me", 503)] * 9
    process = await server.start_process(wait=False)
    await process.wait_for_log("trying again")
    assert await process.wait_for_exit(signal.SIGTERM) == 0


async def test_slash_commands_and_mentions_work_without_message_content_intent(server):
    server.has_message_content_intent = False
    assert "Message Content Intent" in (await server.start_process()).log
    assert [intents & MESSAGE_CONTENT_INTENT for intents in server.identify_intents] == [0]
    await server.send_slash_command("help")
    assert "`/score sheet:X" in (await server.receive_reply()).text
    assert "`/score sheet:X" in (await server.run_command(f"<@{BOT_ID}> help")).text


async def test_command_sync_failure_does_not_stop_bot(server):
    server.injected_failures.append(("PUT", 400))
    await (await server.start_process(wait=False, COMMAND_PREFIX="?")).wait_for_log(
        "Slash commands could not be updated"
    )
    assert "`?score X" in (await server.run_command("?help")).text

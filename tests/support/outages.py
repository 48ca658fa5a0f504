"""Helpers for messages sent while the bot is offline."""

import signal
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import discord

from tests.support import payloads
from tests.support.loopback import ANN_ID
from tests.support.payloads import CHANNEL_IDS


def add_missed_message(server, text, author_id=ANN_ID, channel_id=CHANNEL_IDS[0], **fields):
    server.message_history.append(message := payloads.build_message(text, author_id, channel_id, **fields))
    return message


async def collect_replies_until(server, expected_text):
    combined_text = ""
    while expected_text not in combined_text:
        combined_text += (await server.receive_reply()).text
    return combined_text


def get_snowflake_ago(**age):
    return str(discord.utils.time_snowflake(datetime.now(UTC) - timedelta(**age)))


def get_timestamp_ago(**age):
    return (datetime.now(UTC) - timedelta(**age)).isoformat()


async def simulate_outage(server, **age):
    """Record Ann's 150, stop the bot and backdate the checkpoint by `age` (timedelta arguments)."""
    process = await server.start_process()
    await server.run_command("!score 150")
    await process.wait_for_exit(signal.SIGTERM)
    with closing(sqlite3.connect(server.database_path)) as connection, connection:
        connection.execute("UPDATE maintenance SET message_checkpoint = ?", (get_snowflake_ago(**age),))


def list_counted_games(server):
    select = """SELECT name, total FROM games JOIN bowlers ON bowlers.id = bowler_id
                WHERE state = 'counted' ORDER BY name, total"""
    with closing(sqlite3.connect(server.database_path)) as connection:
        return connection.execute(select).fetchall()

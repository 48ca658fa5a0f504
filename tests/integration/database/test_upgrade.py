"""Upgrade of a format 1 database that contains corrections, links and moderator decisions."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import discord
import pytest

from bot.services.upgrade import open_database
from tests.support.bot_harness import DAY, get_controls

EXPECTED_GAMES = [("Ann", 190), ("Ann", 201), ("Cy", 200), ("Dad", 137), ("Dad", 137), ("Dad", 137), ("Gran", 99)]


@pytest.fixture
def database_path(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("versions") / "1-corrected.sqlite3", tmp_path / "pinfall.db"))


@pytest.fixture(autouse=True)
async def remap_discord_ids(harness):
    """Replace the stored board and user IDs with the simulator's channel and member IDs."""

    def update_ids(db):
        db.execute("UPDATE bowlers SET user_id = -user_id")  # avoid collisions with the new IDs
        db.execute("UPDATE posts SET poster_id = -poster_id")
        for member in (harness.ann, harness.bo, harness.cy, harness.mod):
            parameters = {"new": member.id, "name": member.name}
            db.execute(
                "UPDATE posts SET poster_id = :new WHERE poster_id = (SELECT user_id FROM bowlers WHERE name = :name)",
                parameters,
            )
            db.execute("UPDATE bowlers SET user_id = :new WHERE name = :name", parameters)
        db.execute("UPDATE bowlers SET board_id = ?", (harness.channel.id,))
        db.execute("UPDATE posts SET board_id = ?", (harness.channel.id,))

    await harness.bot.database.write(update_ids)


async def test_upgrade_preserves_counted_games_when_states_are_rederived(harness):
    assert await harness.get_counted_games() == EXPECTED_GAMES
    harness.advance_clock(2 * DAY)
    await harness.import_file(
        "Date,Bowler,Score\n2026-01-01,Ann,190\n2026-01-02,Dad,137"
    )  # rederives the game states of both nights
    assert await harness.get_counted_games() == EXPECTED_GAMES


async def test_upgrade_preserves_links_and_decisions(harness):
    harness.advance_clock(2 * DAY)
    assert "Dad bowled 150" in await harness.get_reply_text("!score Pop: 150")
    assert "Left off" in (await harness.import_file("Date,Bowler,Score\n2026-01-01,Bo,300")).content
    history = await harness.send_message("!history", harness.cy)
    assert "A moderator decided" in (await harness.press_control(history, "Don't count 200, 1 Jan", harness.cy)).content
    assert "Count 111, 1 Jan" in get_controls(await harness.send_message("!history Sue"))


@pytest.mark.parametrize(
    ("custom_id_template", "expected_text"),
    [
        ("board:average:all:0", "Averages"),
        ("history:1:0", "out of date"),
        ("count:{ann}:3:1:0", "out of date"),
        ("explain:{live}:0", "Frame 1: strike"),
        ("post:{log}:1", "out of date"),
        ("post:{ann}:0", "out of date"),
        ("replace:{ann}:3:0", "out of date"),
        ("forget:1:1", "out of date"),
    ],
)
async def test_legacy_button_works_or_is_reported_as_stale(harness, custom_id_template, expected_text):
    query = """SELECT (SELECT post_id FROM games WHERE id = 3) AS ann, (SELECT post_id FROM drafts) AS live,
                       (SELECT id FROM posts WHERE kind = 'import') AS log"""
    post_ids = await harness.bot.database.read(lambda db: dict(db.execute(query).fetchone()))
    harness.advance_clock(2 * DAY)
    view = discord.ui.View().add_item(discord.ui.Button(label="Old", custom_id=custom_id_template.format(**post_ids)))
    view.stop()
    with harness.env.time_context():
        message = await harness.bot.get_channel(harness.channel.id).send("An older reply", view=view)
    assert expected_text in (await harness.press_control(message, "Old", harness.mod)).content


def copy_fixture(tmp_path, fixture_name):
    return Path(shutil.copy(Path(__file__).with_name("versions") / f"{fixture_name}.sqlite3", tmp_path / "old.db"))


def query_counted_games(path, columns):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(f"SELECT {columns} FROM games WHERE state = 'counted' ORDER BY id").fetchall()


@pytest.mark.parametrize("fixture_name", ["1", "1-corrected", "2", "3"])
async def test_upgrade_gives_each_dated_game_its_own_cell(tmp_path, fixture_name):
    path = copy_fixture(tmp_path, fixture_name)
    open_database(path).close()
    cells = [cell for cell in query_counted_games(path, "bowler_id, night, game_number") if cell[1]]
    assert cells and len(set(cells)) == len(cells) and all(game_number for *_, game_number in cells)


@pytest.mark.parametrize("fixture_name", ["2", "3"])  # format 1 stores no state: see EXPECTED_GAMES
async def test_upgrade_keeps_same_games_counted(tmp_path, fixture_name):
    path = copy_fixture(tmp_path, fixture_name)
    counted_before = query_counted_games(path, "id, total")
    open_database(path).close()
    assert query_counted_games(path, "id, total") == counted_before

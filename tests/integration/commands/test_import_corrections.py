"""An import that seems to correct an earlier one changes nothing until a user chooses."""

import sqlite3
from contextlib import closing

import discord
import pytest

from tests.support.bot_harness import HOUR, get_controls

ORIGINAL_CSV = "Date,Bowler,Score\n2025-03-04,Mira,150\n2025-03-04,Mira,162\n2025-03-11,Mira,171\n2025-03-11,Otto,98\n"
CORRECTED_CSV = ORIGINAL_CSV.replace("162", "126") + "2025-03-18,Zed,111\n"
ORIGINAL_GAMES = [("Mira", 150), ("Mira", 162), ("Mira", 171), ("Otto", 98)]
CORRECTED_GAMES = [("Mira", 126), ("Mira", 150), ("Mira", 171), ("Otto", 98), ("Zed", 111)]


def load_board_rows(harness):
    with closing(sqlite3.connect(harness.path)) as db:
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in ("games", "bowlers", "revisions")]


async def import_both_versions(harness):
    await harness.import_file(ORIGINAL_CSV)
    return await harness.import_file(CORRECTED_CSV)


async def test_corrected_file_changes_no_rows_and_lists_replacements(harness):
    await harness.import_file(ORIGINAL_CSV)
    expected_rows = load_board_rows(harness)
    reply = await harness.import_file(CORRECTED_CSV)
    assert reply.content.splitlines()[1:] == [
        "It would replace 1 earlier game:",
        "Mira's 126, 4 Mar 2025: was 162",
        "Either way, it adds 1 other game.",
    ]
    assert load_board_rows(harness) == expected_rows


@pytest.mark.parametrize(
    ("label", "expected_games"),
    [
        ("Replace", CORRECTED_GAMES),
        ("Import as new", sorted([*CORRECTED_GAMES, ("Mira", 162)])),
        ("Cancel", ORIGINAL_GAMES),
    ],
)
async def test_choice_survives_restart_and_applies_once(harness, label, expected_games):
    reply = await import_both_versions(harness)
    stale_view = discord.ui.View.from_message(reply)  # what a client shows until it receives the edit
    await harness.restart_bot()
    await harness.press_control(reply, label, harness.mod)
    assert await harness.get_counted_games() == expected_games
    stale_reply = await harness.bot.get_channel(harness.channel.id).send("Stale", view=stale_view)
    for stale_label in get_controls(stale_reply):
        assert "closed" in (await harness.press_control(stale_reply, stale_label, harness.mod)).content
    assert await harness.get_counted_games() == expected_games


async def test_replacement_keeps_choices_of_preview(harness):
    csv_text = "disp,lane pal,Date,Score\nMira,Zed,04/03/2025,150\nOtto,Yan,04/03/2025,98\n"
    for text in (csv_text, csv_text.replace("98", "89")):
        reply = await harness.import_file(text)
        await harness.press_control(reply, "Bowler: lane pal", harness.mod)
        reply = await harness.press_control(reply, "Import, month first", harness.mod)
    assert "Yan's 89, 3 Apr 2025: was 98" in reply.content
    assert await harness.get_counted_games() == [("Yan", 98), ("Zed", 150)]
    await harness.restart_bot()
    await harness.press_control(reply, "Replace", harness.mod)
    assert await harness.get_counted_games() == [("Yan", 89), ("Zed", 150)]


async def test_choice_expires(harness):
    reply = await import_both_versions(harness)
    harness.advance_clock(72 * HOUR)
    assert "closed" in (await harness.press_control(reply, "Replace", harness.mod)).content
    assert await harness.get_counted_games() == ORIGINAL_GAMES


async def test_unauthorized_replacement_imports_nothing_and_stays_open(harness):
    await harness.import_file(ORIGINAL_CSV.replace("Mira", "Ann"))
    expected_games = await harness.get_counted_games()
    own_csv = ORIGINAL_CSV.replace("Mira", "Ann").replace("Otto", "Ann")
    reply = await harness.import_file(own_csv, who=harness.ann)
    assert "not your game" in (await harness.press_control(reply, "Replace")).content
    assert await harness.get_counted_games() == expected_games
    await harness.press_control(reply, "Replace", harness.mod)
    assert await harness.get_counted_games() == [("Ann", total) for total in (98, 150, 162, 171)]


async def test_replacement_includes_every_game_of_large_file(harness):
    rows = [f"{day:02}/01/2025,Mira,{100 + day + game}" for day in range(2, 13) for game in range(50)]
    csv_text = "\n".join(["Date,Bowler,Score", *rows])
    await harness.import_file(csv_text, "dmy")
    reply = await harness.import_file(csv_text, "mdy")
    assert "replace 550 earlier games" in reply.content and "and 544 more" in reply.content
    await harness.press_control(reply, "Replace", harness.mod)
    assert len(await harness.get_counted_games()) == 550


async def test_corrected_game_can_be_corrected_again(harness):
    await harness.import_file(ORIGINAL_CSV)
    for total in (126, 127, 128):
        reply = await harness.import_file(ORIGINAL_CSV.replace("162", str(total)))
        await harness.press_control(reply, "Replace", harness.mod)
        assert await harness.get_counted_games() == [("Mira", total), ("Mira", 150), ("Mira", 171), ("Otto", 98)]


async def test_import_confirmed_after_undo_command_can_be_undone(harness):
    reply = await import_both_versions(harness)
    await harness.send_message("!undo", harness.mod)
    assert await harness.get_counted_games() == ORIGINAL_GAMES
    await harness.press_control(reply, "Replace", harness.mod)
    assert await harness.get_counted_games() == CORRECTED_GAMES
    await harness.press_control(reply, "Undo the import", harness.mod)
    assert await harness.get_counted_games() == ORIGINAL_GAMES


def format_series_csv(mira_second, otto_second):
    rows = f"2025-03-04,Mira,150,{mira_second},151,152\n2025-03-04,Otto,200,{otto_second},201,202\n"
    return f"Date,Bowler,G1,G2,G3,G4\n{rows}"


def load_second_games(harness):
    select = """SELECT name, total FROM games JOIN bowlers ON bowlers.id = bowler_id
                WHERE state = 'counted' AND game_number = 2"""
    with closing(sqlite3.connect(harness.path)) as db:
        return dict(db.execute(select))


@pytest.mark.parametrize(("mira_total", "otto_total"), [(100, 130), (130, 105)])
async def test_corrected_games_keep_their_numbers_through_undo_and_restore(harness, mira_total, otto_total):
    await harness.import_file(format_series_csv(130, 100))
    reply = await harness.import_file(format_series_csv(mira_total, otto_total))
    corrected = {"Mira": mira_total, "Otto": otto_total}
    steps = {"Replace": corrected, "Undo the import": {"Mira": 130, "Otto": 100}, "Restore the import": corrected}
    for label, expected in steps.items():
        reply = await harness.press_control(reply, label, harness.mod)
        assert load_second_games(harness) == expected


async def test_file_that_differs_from_typed_game_asks_first(harness):
    await harness.send_message("!score 4 Mar 2025 Mira: 150 Otto: 120")
    reply = await harness.import_file("Date,Bowler,Score\n2025-03-04,Mira,150\n2025-03-04,Otto,126\n")
    assert await harness.get_counted_games() == [("Mira", 150), ("Otto", 120)]
    reply = await harness.press_control(reply, "Replace", harness.mod)
    assert await harness.get_counted_games() == [("Mira", 150), ("Otto", 126)]
    await harness.press_control(reply, "Undo the import", harness.mod)
    assert await harness.get_counted_games() == [("Mira", 150), ("Otto", 120)]


async def test_corrected_row_alone_asks_first(harness):
    await harness.import_file(ORIGINAL_CSV)
    reply = await harness.import_file("Date,Bowler,Score\n2025-03-11,Otto,89\n")
    assert "Otto's 89, 11 Mar 2025: was 98" in reply.content
    assert await harness.get_counted_games() == ORIGINAL_GAMES

"""Import previews for ambiguous files, undated logs, and repeated imports."""

import io

import discord
import openpyxl
import pytest

from bot.domain import limits
from tests.support.bot_harness import DAY, HOUR, get_controls

DATED_CSV = "Date,Bowler,Score\n2025-03-04,Mira,150\n2025-03-04,Mira,162\n2025-03-11,Mira,171\n2025-03-11,Otto,98\n"


def build_undated_csv(*totals):
    return "Name,Score\n" + "".join(f"Mira,{total}\n" for total in totals)


async def import_and_confirm(harness, data):
    reply = await harness.import_file(data)
    label = next(
        (label for label in get_controls(reply) if label.startswith("Import") and label != "Import as new"), None
    )
    return await harness.press_control(reply, label, harness.mod) if label else reply


async def select_score_columns(harness, message, *titles):
    message = harness.refetch_message(message)
    menu = message.components[-1].children[0]
    assert isinstance(menu, discord.SelectMenu) and menu.max_values == len(menu.options)
    values = [option.value for option in menu.options if option.label.removeprefix("Scores: ") in titles]
    await harness.mod.select(message, values, custom_id=menu.custom_id)
    return harness.refetch_message(message)


async def test_multi_select_menu_changes_which_columns_count(harness):
    reply = await harness.import_file("Date,Mira,Otto,Pizza,Low\n2025-03-04,150,98,45,120")
    assert "For Mira, Otto and Pizza," in reply.content and "Column left out: Low." in reply.content
    await harness.restart_bot()
    reply = await select_score_columns(harness, reply, "Mira", "Otto", "Low")
    assert "Column left out: Pizza." in reply.content
    selected = [label for label, option in get_controls(reply).items() if label.startswith("Scores") and option.default]
    assert selected == ["Scores: Mira", "Scores: Otto", "Scores: Low"]
    await harness.press_control(reply, "Import 3 games", harness.mod)
    assert await harness.get_counted_games() == [("Low", 120), ("Mira", 150), ("Otto", 98)]


async def test_choices_survive_change_of_sheet_within_component_limits(harness):
    workbook, data = openpyxl.Workbook(), io.BytesIO()
    headings = [f"G{number}" for number in range(1, 51)]
    for sheet, order in ((workbook.active, 1), (workbook.create_sheet("Autumn"), -1)):
        sheet.append(["Date", "Wer", "Mit", *headings[::order]])
        sheet.append([f"0{5 + order}/03/2025", "Al", f"Di{order + 1}", *range(101, 151)])
    workbook.save(data)
    reply = await select_score_columns(harness, await harness.import_file(data.getvalue()), "G1")
    for label in ("Bowler: Mit", "Date: Date", "Sheet: Autumn"):
        reply = await harness.press_control(reply, label, harness.mod)
    controls = get_controls(reply).values()
    assert all(len(getattr(control, "value", None) or control.custom_id) <= 100 for control in controls)
    await harness.press_control(reply, "Import, day first", harness.mod)
    assert await harness.get_counted_games() == [("Di0", total) for total in (*range(101, 126), 150)]


async def test_row_equal_to_sum_can_be_left_out(harness):
    reply = await harness.import_file("Date,Name,Score\n2025-03-04,Al,100\n2025-03-04,Di,98\n2025-03-04,Pin Pals,198")
    assert "Counted, though equal to a sum or average of rows above: row 4." in reply.content
    reply = await select_score_columns(harness, reply, "Score")
    assert "Left out as equal to a sum or average of rows above: row 4." in reply.content
    await harness.press_control(reply, "Import 2 games", harness.mod)
    assert await harness.get_counted_games() == [("Al", 100), ("Di", 98)]


async def test_labelled_row_can_be_counted(harness):
    reply = await harness.import_file("Date,Name,Score\n2025-03-04,Al,100\n2025-03-04,T&J,98")
    assert "Left out as not one bowler's scratch game: row 3 (T&J)." in reply.content
    reply = await select_score_columns(harness, reply, "Score", "Rows: not one bowler's scratch game")
    await harness.press_control(reply, "Import 2 games", harness.mod)
    assert await harness.get_counted_games() == [("Al", 100), ("T&J", 98)]


@pytest.mark.parametrize(
    ("data", "expected_text"),
    [
        ("Mira\nDate,Score\n2025-03-04,150", "The games go to the importer, not to Mira."),
        ("Date,Al,Di\n2025-03-04,150,98", "Read as a bowler's scores, by the heading: Al and Di."),
        ("Date,G1,G2,Decider\n2025-03-04,150,98,171", "Scores taken from: G1, G2 and Decider."),
        ("Date,How many?,Lane\n2025-03-04,150,12", "Scores taken from: How many?\n"),
        ("Date,Score\n25/02/2025,150\n03/04/2025,161\n3/18/2025,141", "Is 03/04/2025 "),
        ("Date,Score\n25/02/2025,150\n3/18/2025,141", "The dates are in more than one order"),
        (build_undated_csv(150, 151, 152, 177, 154), "177"),
    ],
)
async def test_preview_states_how_file_is_read(harness, data, expected_text):
    assert expected_text in (await harness.import_file(data)).content


async def test_alphabet_menu_corrects_names_in_legacy_code_page(harness):
    reply = await harness.import_file("Date,Bowler,Score\n2025-03-04,Łukasz,150".encode("cp1250"))
    assert "For Łukasz," in (await harness.press_control(reply, "Alphabet: Central European", harness.mod)).content
    await harness.press_control(reply, "Import 1 game", harness.mod)
    assert await harness.get_counted_games() == [("Łukasz", 150)]


@pytest.mark.parametrize(("first_name", "expected_headline"), [("Cy", "**Import 32 games?"), ("Zed", "**Imported 32")])
async def test_names_past_member_search_limit_are_listed(harness, first_name, expected_headline):
    names = [first_name, *(f"Guest{index}" for index in range(29)), "Bo", "Yan"]
    reply = await harness.import_file("Date,Bowler,Score" + "".join(f"\n2025-03-04,{name},160" for name in names))
    assert reply.content.startswith(expected_headline) and "until they are linked: Bo and Yan." in reply.content


async def test_two_digit_years_offer_year_first(harness):
    reply = await harness.import_file("Date,Score\n25/03/04,150\n25/03/11,160\n25/03/18,170")
    assert "Is 25/03/04 year first or day first?" in reply.content
    assert (
        "4 Mar 2025 to 18 Mar 2025" in (await harness.press_control(reply, "Import, year first", harness.mod)).content
    )


async def test_preview_allows_column_changes_and_imports_only_on_confirmation(harness):
    reply = await harness.import_file("disp,lane pal,Date,Score\nMira,Zed,2025-03-04,150\nOtto,Yan,2025-03-04,98\n")
    assert reply.content.startswith("**Import 2 games?**\nFor Mira and Otto, 4 Mar 2025.")
    await harness.restart_bot()
    label = next(label for label in get_controls(reply) if label.startswith("Bowler:") and "lane pal" in label)
    assert "whoever posted" in (await harness.press_control(reply, label, harness.bo)).content
    assert "For Zed and Yan" in (await harness.press_control(reply, label, harness.mod)).content
    assert await harness.get_counted_games() == []
    assert "Imported 2 games" in (await harness.press_control(reply, "Import 2 games", harness.mod)).content
    assert await harness.get_counted_games() == [("Yan", 98), ("Zed", 150)]


@pytest.mark.parametrize(
    ("label", "expected_night"), [("Import, day first", "4 Mar"), ("Import, month first", "3 Apr")]
)
async def test_ambiguous_date_offers_button_for_each_order(harness, label, expected_night):
    reply = await harness.import_file("Date,Score\n04/03/2025,150")
    assert f"{expected_night} 2025" in (await harness.press_control(reply, label, harness.mod)).content


async def test_invalid_rows_are_reported_and_valid_rows_can_be_imported(harness):
    reply = await harness.import_file(DATED_CSV + "2025-03-11,Otto,301\nTotal,,581\n")
    assert "Row 6: 301 is not a score from 0 to 300." in reply.content
    confirmation = await harness.press_control(reply, "Import the rest", harness.mod)
    assert "Imported 4 games" in confirmation.content and "absences: row 7." in confirmation.content


async def test_preview_can_be_cancelled_and_expires(harness):
    assert (
        "Nothing was recorded"
        in (
            await harness.press_control(await harness.import_file(build_undated_csv(150)), "Cancel", harness.mod)
        ).content
    )
    reply = await harness.import_file(build_undated_csv(150))
    harness.advance_clock(72 * HOUR)
    assert "closed" in (await harness.press_control(reply, "Import 1 game", harness.mod)).content


async def test_undated_games_count_only_for_all_time_and_round_trip(harness):
    await import_and_confirm(harness, build_undated_csv(150, 162, 150, 200))
    assert await harness.get_leaderboard() == [("Mira", 200)] and await harness.get_leaderboard("average") == [
        ("Mira", 165)
    ]
    assert [await harness.get_leaderboard(expected_text) for expected_text in ("year", "series", "wins")] == [
        [],
        [],
        [],
    ]
    assert "No night" in await harness.get_reply_text("!night") and "undated" in await harness.get_reply_text(
        "!history Mira"
    )
    assert (await harness.send_message("!stats Mira")).attachments
    exported_csv = await (await harness.send_message("!export")).attachments[0].read()
    assert "Nothing new" in (await harness.import_file(exported_csv)).content
    other_channel = harness.guild.create_text_channel("other")
    await harness.import_file(exported_csv, channel=other_channel)
    assert await harness.get_counted_games(other_channel) == await harness.get_counted_games()


@pytest.mark.parametrize(
    ("second_totals", "expected_game_count"),
    [
        ((150, 162, 171, 140, 188), 5),
        ((188, 171, 162, 150, 140), 5),
        ((150, 162, 171, 140, 188, 150, 162), 7),
        ((99, 150, 162, 171, 140, 188), 6),
        ((171, 140, 188, 150), 6),
        ((162, 150, 133, 188, 120, 171), 11),  # a different log that shares some totals
    ],
)
async def test_undated_log_duplicates_are_detected_by_sequence(harness, second_totals, expected_game_count):
    await import_and_confirm(harness, build_undated_csv(150, 162, 171, 140, 188))
    reply = await import_and_confirm(harness, build_undated_csv(*second_totals))
    if "Import as new" in get_controls(reply):
        await harness.press_control(reply, "Import as new", harness.mod)
    await import_and_confirm(harness, await (await harness.send_message("!export")).attachments[0].read())
    assert len(await harness.get_counted_games()) == expected_game_count


@pytest.mark.parametrize(
    ("original_csv", "typo", "correction", "expected_text"),
    [
        (DATED_CSV, "162", "126", "Mira's 126, 4 Mar 2025: was 162"),
        (DATED_CSV, "11,Mira", "18,Mira", "Mira's 171, 18 Mar 2025: was 11 Mar 2025"),
        (DATED_CSV, "Otto", "Otis", "Otis's 98, 11 Mar 2025: was Otto's"),
        (build_undated_csv(150, 162), "150", "155", "Mira's 155, undated: was 150"),
        (build_undated_csv(150, 162, 171, 140, 188), "171", "117", "Mira's 117, undated: was 171"),
    ],
)
async def test_corrected_file_offers_replacement(harness, original_csv, typo, correction, expected_text):
    await import_and_confirm(harness, original_csv)
    original_games = await harness.get_counted_games()
    game_count = len(original_games)
    reply = await import_and_confirm(harness, original_csv.replace(typo, correction))
    assert expected_text in reply.content and await harness.get_counted_games() == original_games
    assert list(get_controls(reply)) == ["Replace", "Import as new", "Cancel"]
    assert "whoever posted" in (await harness.press_control(reply, "Replace", harness.bo)).content
    reply = await harness.press_control(reply, "Replace", harness.mod)
    assert f"Replaced 1 earlier game:\n{expected_text}" in reply.content
    corrected_games = await harness.get_counted_games()
    assert len(corrected_games) == game_count
    reply = await harness.send_message("!undo", harness.mod)
    assert "Counted again:" in reply.content and "still off" not in reply.content
    assert await harness.get_counted_games() == original_games
    await harness.press_control(reply, "Restore the import", harness.mod)
    assert await harness.get_counted_games() == corrected_games


async def test_undoing_replacement_restores_game_number_despite_repeated_import(harness):
    await harness.import_file(DATED_CSV)
    exported_csv = await (await harness.send_message("!export")).attachments[0].read()
    reply = await harness.import_file(DATED_CSV.replace("150", "155"))
    await harness.press_control(reply, "Replace", harness.mod)
    await harness.import_file(DATED_CSV.replace("150", "155"))
    await harness.press_control(reply, "Undo the import", harness.mod)
    assert await (await harness.send_message("!export")).attachments[0].read() == exported_csv


async def test_reimport_with_other_date_order_offers_replacement(harness):
    for label in ("Import, month first", "Import, day first"):
        reply = await harness.press_control(
            await harness.import_file("Date,Score\n04/03/2025,150\n05/03/2025,160"), label, harness.mod
        )
    await harness.press_control(reply, "Replace", harness.mod)
    assert (
        (await harness.get_reply_text("!history", harness.mod)).count("Mar 2025")
        == len(await harness.get_counted_games())
        == 2
    )


async def test_possible_name_column_is_named_as_left_out(harness):
    rows = [
        f"2025-03-{day + 1:02},{['Elm', 'Oak', 'Ash'][day % 3]},{120 + day * 7 % 50},{190 - day * 11 % 60}"
        for day in range(12)
    ]
    reply = await harness.import_file("\n".join(["Date,disp,Game 1,Game 2", *rows]))
    assert "Column left out: disp." in reply.content and "Bowler: disp" in get_controls(reply)
    assert "For Mo," in (await harness.press_control(reply, "Import 24 games", harness.mod)).content


async def test_import_preserves_row_order_when_one_game_is_duplicate(harness):
    await harness.send_message("!score 200", harness.mod)
    await harness.import_file("Date,Score\n" + "".join(f"2026-01-01,{total}\n" for total in (100, 210, 200, 190)))
    assert await harness.get_leaderboard("series") == [("Mo", 600)]


async def test_imported_names_resolve_to_members(harness):
    reply = await harness.import_file(DATED_CSV.replace("Mira", "Cy"))
    assert "I took Cy to be the member" in reply.content and "averages 161" in await harness.get_reply_text(
        "!stats", harness.cy
    )
    await harness.press_control(reply, "Make Cy a guest", harness.mod)
    assert "under a guest" in await harness.get_reply_text(
        "!stats", harness.cy
    ) and "averages 161" in await harness.get_reply_text("!stats Cy")


async def test_board_limit_and_daily_import_quota_are_enforced(harness, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GAMES_PER_BOARD", 5)
    monkeypatch.setattr(limits, "MAX_IMPORTED_GAMES_FOR_MODERATOR", 7)
    import_reply = await harness.import_file(DATED_CSV)
    assert "holds up to 5 games" in await harness.get_reply_text("!score 150 160")
    await harness.press_control(import_reply, "Undo the import", harness.mod)
    assert "up to 7 games in a day" in (await harness.import_file(DATED_CSV)).content
    assert "bowled" in await harness.get_reply_text("!score 150 160")
    assert (
        "holds up to 5 games" in (await harness.press_control(import_reply, "Restore the import", harness.mod)).content
    )
    harness.advance_clock(DAY)
    assert "holds up to 5 games" in (await harness.import_file(DATED_CSV)).content


@pytest.mark.parametrize(
    ("row", "expected_text"),
    [
        ("2005-03-18,Mira,120,", "perhaps mistyped: 18 Mar 2005."),
        ("2025-03-18,Mira,,bowled 120", "no score but a number in a note: row 6 (bowled 120)."),
    ],
)
async def test_preview_names_outlying_date_or_score_in_note(harness, row, expected_text):
    reply = await harness.import_file(DATED_CSV.replace("Score", "Score,Notes") + row)
    assert expected_text in reply.content and await harness.get_counted_games() == []

"""The Fix form."""

import pytest

from tests.support.bot_harness import DAY, HOUR, get_controls, get_form_text
from tests.support.games import G137

LANE_TEXT = "!score Me 150 162 171 Dave 154 113 190 Sue 98 110 175"
LANE_GRID = ["Ann: 150 162 171", "Dave: 154 113 190", "Sue: 98 110 175"]


@pytest.mark.parametrize(
    ("old_text", "new_text", "expected_line", "expected_grid"),
    [
        ("113", "131", "Dave's 113 in game 2 is now 131.", [LANE_GRID[0], "Dave: 154 131 190", LANE_GRID[2]]),
        ("113", "-", "Took off Dave's 113 in game 2.", [LANE_GRID[0], "Dave: 154 - 190", LANE_GRID[2]]),
        ("154 113", "113 154", "is now game 2.", [LANE_GRID[0], "Dave: 113 154 190", LANE_GRID[2]]),
        ("Dave:", "Dan:", "is now Dan's.", [LANE_GRID[0], "Dan: 154 113 190", LANE_GRID[2]]),
        ("175", "175\nBo: - 99", "Recorded 1 game", [LANE_GRID[0], "Bo: - 99", *LANE_GRID[1:]]),
        ("\nSue: 98 110 175", "", "Took off Sue's 98 in game 1.", LANE_GRID[:2]),
        ("1 Jan 2026", "30 Dec 2025", "is now on 30 Dec 2025.", LANE_GRID),
    ],
)
async def test_fix_applies_change_and_undo_restores_grid(harness, old_text, new_text, expected_line, expected_grid):
    reply = await harness.fix_night(await harness.send_message(LANE_TEXT), old_text, new_text)
    assert expected_line in reply.content
    assert sorted(await harness.get_grid()) == expected_grid
    await harness.restart_bot()
    assert "undone" in (await harness.press_control(reply, "Undo")).content
    assert await harness.get_grid() == LANE_GRID and "1 Jan" in await harness.get_reply_text("!night")
    await harness.press_control(reply, "Redo")
    assert sorted(await harness.get_grid()) == expected_grid


async def test_fix_keeps_game_posted_while_form_was_open(harness):
    form = await harness.open_form(await harness.send_message("!score Me 150 Dave 120"))
    await harness.send_message("!score 170", harness.bo)
    await harness.submit_form(form, get_form_text(form).replace("120", "125"))
    assert await harness.get_counted_games() == [("Ann", 150), ("Bo", 170), ("Dave", 125)]


async def test_fix_rejects_game_changed_while_form_was_open(harness):
    form = await harness.open_form(await harness.send_message("!score Me 150 Dave 120"))
    await harness.edit_message(harness.last_sent, "!score Me 150 Dave 130")
    reply = await harness.submit_form(form, get_form_text(form).replace("120", "125"))
    assert "while the form was open" in reply.content
    assert await harness.get_counted_games() == [("Ann", 150), ("Dave", 130)]


async def test_fix_changes_nothing_if_one_cell_is_refused(harness):
    reply = await harness.send_message(f"!score Me 150 {harness.bo.mention} 120")
    refusal = await harness.fix_night(reply, "150\nBo: 120", "100\nBo: 200", harness.bo)
    assert "Ann" in refusal.content and "Nothing was changed" in refusal.content
    assert await harness.get_counted_games() == [("Ann", 150), ("Bo", 120)]
    await harness.fix_night(reply, "120", "200", harness.bo)
    assert await harness.get_counted_games() == [("Ann", 150), ("Bo", 200)]


async def test_syntax_error_names_line_and_form_reopens_as_submitted(harness):
    error = await harness.fix_night(await harness.send_message(LANE_TEXT), "113", "1l3")
    assert "Line 3" in error.content and await harness.get_grid() == LANE_GRID
    form = await harness.ann.click(error, label="Fix")
    assert "Dave: 154 1l3 190" in get_form_text(form)
    await harness.submit_form(form, get_form_text(form).replace("1l3", "123"))
    assert "Dave: 154 123 190" in await harness.get_grid()


async def test_slash_command_opens_template_for_empty_night(harness):
    form = await harness.ann.slash(harness.channel, "fix")
    assert get_form_text(form).rstrip() == "1 Jan 2026\nAnn:"
    reply = await harness.submit_form(form, f"1 Jan 2026\nAnn: 150 {G137}\nbo: 120\nDad: - 99")
    assert "Recorded 4 games" in reply.content
    assert await harness.get_grid() == ["Ann: 150 137", "Bo: 120", "Dad: - 99"]
    assert "Off the board" in await harness.get_reply_text("!undo")
    assert await harness.get_counted_games() == []


async def test_fix_command_takes_date(harness):
    await harness.send_message("!score 150")
    harness.advance_clock(5 * DAY)
    await harness.fix_night(await harness.send_message("!fix Jan 1"), "150", "151")
    assert await harness.get_counted_games() == [("Ann", 151)]


async def test_sheet_follows_game_to_another_bowler(harness):
    await harness.fix_night(await harness.send_message(f"!score {G137}"), "Ann:", "Dad:")
    assert G137 in await harness.get_reply_text("!history Dad")


async def test_form_under_question_shows_night_as_it_would_be(harness):
    await harness.send_message(LANE_TEXT)
    question = await harness.send_message(LANE_TEXT.replace("113", "131"))
    await harness.fix_night(question, "131", "132")
    assert await harness.get_grid() == [LANE_GRID[0], "Dave: 154 132 190", LANE_GRID[2]]
    assert not get_controls(harness.refetch_message(question))


async def test_oversized_night_shows_only_pressed_post(harness):
    rows = "".join(f"2026-01-01,Bowler with long name {index},150\n" for index in range(200))
    preview = await harness.import_file(f"Date,Bowler,Score\n{rows}")
    assert "200 games" in preview.content
    harness.advance_clock(HOUR)
    reply = await harness.send_message("!score 160")
    assert get_form_text(await harness.open_form(reply)) == "1 Jan 2026\nAnn: 160"
    await harness.fix_night(reply, "160", "161")
    assert len(await harness.get_counted_games()) == 201


@pytest.mark.parametrize(
    ("form_edit", "message_edit"),
    [
        (("154", "145"), ("154", "145")),
        (("Dave", "David"), ("Dave", "David")),
        (("175", "175\nEd: 88 90"), ("175", "175 Ed 88 90")),
    ],
)
async def test_editing_message_to_match_fix_changes_nothing(harness, form_edit, message_edit):
    reply, post = await harness.send_message(LANE_TEXT), harness.last_sent
    fix_reply = await harness.fix_night(reply, *form_edit)
    expected_grid = sorted(await harness.get_grid())
    await harness.edit_message(post, LANE_TEXT.replace(*message_edit))
    assert sorted(await harness.get_grid()) == expected_grid
    await harness.press_control(fix_reply, "Undo")
    assert sorted(await harness.get_grid()) == expected_grid


async def test_edit_of_game_that_fix_moved_is_refused(harness):
    reply, post = await harness.send_message(LANE_TEXT), harness.last_sent
    await harness.fix_night(reply, "1 Jan 2026", "yesterday")
    await harness.edit_message(post, LANE_TEXT.replace("154", "135"))
    assert "A fix has moved" in harness.refetch_message(reply).content and await harness.get_grid() == LANE_GRID


@pytest.mark.parametrize("form_edit", [("154", "145"), ("1 Jan 2026", "dec 30")])
async def test_undoing_post_takes_off_its_fixed_games(harness, form_edit):
    reply = await harness.send_message(LANE_TEXT)
    fix_reply = await harness.fix_night(reply, *form_edit)
    expected_games = await harness.get_counted_games()
    undo_reply = await harness.send_message("!undo", reply_to=reply)
    await harness.press_control(fix_reply, "Undo")
    assert "Off the board" in undo_reply.content and await harness.get_counted_games() == []
    await harness.press_control(undo_reply, "Count them")
    assert await harness.get_counted_games() == expected_games


async def test_second_form_cannot_fill_same_cell(harness):
    reply = await harness.send_message("!score 150")
    first_form, second_form = await harness.open_form(reply), await harness.open_form(reply, harness.bo)
    await harness.submit_form(first_form, "Ann: 150\nSue: 88")
    assert "form was open" in (await harness.submit_form(second_form, "Ann: 150\nSue: 89", harness.bo)).content
    assert await harness.get_counted_games() == [("Ann", 150), ("Sue", 88)]


async def test_form_accepts_phone_typing_and_rejects_mention(harness):
    reply = await harness.send_message("!score 150")
    assert "a mention" in (await harness.fix_night(reply, "Ann", harness.ann.mention)).content
    await harness.submit_form(await harness.open_form(reply), "jan 1\nann 150, 159.\nUncle Bob 89")
    assert await harness.get_grid() == ["Ann: 150 159", "Uncle Bob: 89"]


@pytest.mark.parametrize(
    "form_edit", [("113", "131"), ("Dave", "Tom"), ("1 Jan 2026", "30 Dec 2025"), ("113 190", "113 -")]
)
async def test_repost_of_original_lane_follows_fix_and_its_undo(harness, form_edit):
    fix_reply = await harness.fix_night(await harness.send_message(LANE_TEXT), *form_edit)
    expected_grid = await harness.get_grid()
    await harness.send_message(LANE_TEXT.replace("Me", "Ann"), harness.cy)
    assert await harness.get_grid() == expected_grid
    await harness.press_control(fix_reply, "Undo")
    assert await harness.get_grid() == LANE_GRID


async def test_undo_of_fix_takes_repost_of_fixed_lane_with_it(harness):
    fix_reply = await harness.fix_night(await harness.send_message(LANE_TEXT), "113", "131")
    await harness.send_message(LANE_TEXT.replace("Me", "Ann").replace("113", "131"), harness.cy)
    await harness.press_control(fix_reply, "Undo")
    assert await harness.get_grid() == LANE_GRID


async def test_repost_of_original_lane_names_corrected_winner(harness):
    await harness.fix_night(await harness.send_message("!score Me 168 Dave 150 Sue 120"), "168", "186")
    reply = await harness.get_reply_text("!score Ann 168 Dave 150 Sue 120", harness.bo)
    assert reply.startswith("**Ann won by 36**")


async def test_match_reply_follows_successive_fixes(harness):
    reply = await harness.send_message("!score Team Red: Me 150 Dave 190 vs Team Blue: Bo 160 Sue 150")
    await harness.fix_night(reply, "Dave", "Tom")
    assert "Team Red won by 30" in harness.refetch_message(reply).content
    await harness.fix_night(reply, "190", "191")
    assert "Team Red won by 31" in harness.refetch_message(reply).content


async def test_undoing_import_takes_off_its_fixed_games(harness):
    reply = await harness.import_file("Date,Bowler,Score\n2026-01-01,Dad,120\n2026-01-01,Dad,130")
    await harness.fix_night(await harness.send_message("!fix"), "120", "125", harness.mod)
    await harness.press_control(reply, "Undo the import", harness.mod)
    assert await harness.get_counted_games() == []
    await harness.press_control(reply, "Restore the import", harness.mod)
    assert await harness.get_grid() == ["Dad: 125 130"]


async def test_unlink_returns_fixed_game_to_guest(harness):
    reply = await harness.send_message("!score Dvae 99 180")
    await harness.send_message(f"!link Dvae {harness.bo.mention}")
    await harness.fix_night(reply, "99", "109")
    await harness.send_message("!unlink Dvae", harness.mod)
    assert await harness.get_grid() == ["Dvae: 109 180"]

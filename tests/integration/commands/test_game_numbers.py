"""Stored game numbers, and corrections that keep them."""

import pytest

from tests.support.bot_harness import DAY, HOUR, get_controls

LANE_TEXT = "!score Me 150 162 171 Cy 140 180 120 Dave 154 113 190 Sue 98 110 175"


async def test_replaced_game_keeps_its_cell(harness):
    await harness.send_message(LANE_TEXT)
    await harness.press_control(await harness.send_message(LANE_TEXT.replace("113", "131")), "Replace")
    assert "Dave: 154 131 190" in await harness.get_grid()
    assert "131, 190 (won)" in (await harness.send_message("!night")).attachments[0].description


async def test_record_as_new_adds_game_after_last(harness):
    await harness.send_message("!score 187")
    await harness.press_control(await harness.send_message("!score 178"), "Record as new")
    assert await harness.get_grid() == ["Ann: 187 178"]


async def test_correction_of_two_bowlers_keeps_cells(harness):
    await harness.send_message(LANE_TEXT)
    await harness.send_message("!score oops Dave 145, Sue 89")
    assert (await harness.get_grid())[2:] == ["Dave: 145 113 190", "Sue: 89 110 175"]


async def test_edit_and_exclusion_keep_numbers(harness):
    reply, post = await harness.send_message(LANE_TEXT), harness.last_sent
    await harness.edit_message(post, LANE_TEXT.replace("154", "145"))
    await harness.press_control(reply, "Don't count Dave's 113")
    assert "Dave: 145 - 190" in await harness.get_grid()


async def test_repost_after_undo_refills_gap(harness):
    first_reply = await harness.send_message("!score Me 150 Dave 120")
    await harness.send_message("!score Me 160 Dave 170")
    await harness.send_message("!undo", reply_to=first_reply)
    await harness.send_message("!score Me 105 Dave 120")
    assert await harness.get_grid() == ["Ann: 105 160", "Dave: 120 170"]


async def test_latecomer_starts_in_current_column(harness):
    await harness.send_message("!score Me 150 Dave 120")
    await harness.send_message("!score Me 160 Dave 170 Sue 99")
    assert "Sue: - 99" in await harness.get_grid()


@pytest.mark.parametrize(
    ("text", "expected_row"),
    [
        ("Sue 98 110 (missed the first game)", "- 98 110"),
        ("Sue missed game 1, 98 110", "- 98 110"),
        ("Sue 98 110, sat out game 2", "98 - 110"),
        ("Sue 98 110 (missed the last game)", "98 110"),
    ],
)
async def test_short_row_skips_missed_game(harness, text, expected_row):
    await harness.send_message(f"!score me 144 153 140, {text}")
    assert await harness.get_grid() == ["Ann: 144 153 140", f"Sue: {expected_row}"]


@pytest.mark.parametrize(("label", "expected_row"), [("Record", "- 98 110"), ("Missed the end", "98 110")])
async def test_short_row_with_late_start_asks_which_games(harness, label, expected_row):
    question = await harness.send_message("!score me 144 153 140, Sue 98 110 came late")
    await harness.press_control(question, label)
    assert await harness.get_grid() == ["Ann: 144 153 140", f"Sue: {expected_row}"]


async def test_recap_inserts_forgotten_game_and_undo_removes_it(harness):
    for text in ("190", "175", "190 201 175"):
        await harness.send_message(f"!score {text}")
    assert await harness.get_grid() == ["Ann: 190 201 175"]
    await harness.send_message("!undo")
    assert await harness.get_grid() == ["Ann: 190 175"]


async def test_verdict_on_night_counts_every_post(harness):
    await harness.send_message("!score 163 170 158", harness.bo)
    reply = await harness.get_reply_text("!score me 149 155 142 Dave 150 149 161")
    assert "Dave won the night" not in reply and "Bo leads by 31" in reply


async def test_edit_of_lane_posted_twice_counts_once(harness):
    await harness.send_message("!score Ann 140 Dave 120")
    post = harness.last_sent
    await harness.send_message("!score Ann 140 Dave 120", harness.bo)
    await harness.edit_message(post, "!score Ann 146 Dave 120")
    assert await harness.get_counted_games() == [("Ann", 146), ("Dave", 120)]


@pytest.mark.parametrize("is_linked_first", [False, True])
async def test_removing_misspelt_duplicate_keeps_real_game(harness, is_linked_first):
    misspelt_reply = await harness.send_message("!score Me 150 Deav 201")
    await harness.press_control(await harness.send_message("!score Me 150 Dave 201"), "Record as new")
    if is_linked_first:
        await harness.send_message("!link Deav Dave", harness.mod)
    await harness.send_message("!undo Deav" if not is_linked_first else "!undo", harness.mod, reply_to=misspelt_reply)
    await harness.send_message("!link Deav Dave", harness.mod)
    assert (await harness.get_counted_games()).count(("Dave", 201)) == 1


async def test_link_reports_only_real_changes(harness):
    await harness.send_message("!score Me 150 Gran 90")
    await harness.send_message("!score Me 150 Garn 90")
    await harness.send_message("!link Garn Gran")
    assert "Counted again" not in await harness.get_reply_text("!link Gran Dee")


async def test_stats_offers_to_link_guest_with_members_name(harness):
    await harness.send_message("!score Me 150 Dave 120")
    dave = harness.add_member("Dave")
    await harness.press_control(await harness.send_message("!stats", dave), "Link them", dave)
    approval = harness.channel.last_message
    await harness.press_control(approval, *get_controls(approval))
    assert "averages 120" in await harness.get_reply_text("!stats", dave)


@pytest.mark.parametrize("chatter", ["nice try", "nice try but " + "nobody believes that " * 5])
async def test_undo_reply_ignores_chatter(harness, chatter):
    await harness.send_message(f"!undo {chatter}", reply_to=await harness.send_message("!score 300"))
    assert await harness.get_counted_games() == []


@pytest.mark.parametrize("text", ["159 not 195", "my last game was 159"])
async def test_certain_correction_applies_at_once_and_undo_reverts_it(harness, text):
    await harness.send_message("!score 150 160 195")
    reply = await harness.send_message(f"!score {text}")
    assert "Best series" not in reply.content and await harness.get_grid() == ["Ann: 150 160 159"]
    await harness.press_control(reply, "Undo")
    assert "Counted again: Ann's 195" in harness.channel.last_message.content
    assert await harness.get_grid() == ["Ann: 150 160 195"]


async def test_bare_reply_corrects_night_of_that_post(harness):
    reply = await harness.send_message("!score Me 195 Dave 120")
    harness.advance_clock(2 * DAY + HOUR)
    await harness.send_message("159 not 195", reply_to=reply)
    assert await harness.get_grid() == ["Ann: 159", "Dave: 120"]


async def test_bare_reply_never_adds_game_without_asking(harness):
    reply = await harness.send_message("!score 195")
    question = await harness.send_message(f"oops {harness.bo.mention} 120", reply_to=reply)
    assert "Record" in get_controls(question) and await harness.get_counted_games() == [("Ann", 195)]


async def test_export_and_import_keep_game_numbers(harness):
    await harness.fix_night(await harness.send_message("!score Me 150 160 170"), "150 160", "- 160")
    data = await (await harness.send_message("!export")).attachments[0].read()
    assert "Nothing new" in (await harness.import_file(data)).content
    other_channel = harness.guild.create_text_channel("other")
    await harness.import_file(data, channel=other_channel)
    assert await (await harness.send_message("!export", channel=other_channel)).attachments[0].read() == data


async def test_actually_as_adverb_is_not_correction(harness):
    await harness.send_message("!score 140")
    harness.advance_clock(14 * HOUR)
    await harness.send_message("!score first game, and it felt actually decent: 171")
    assert ("Ann", 140) in await harness.get_counted_games()


@pytest.mark.parametrize(
    "text",
    [
        "actually my best is 186",
        "I meant to get 160",
        "actually Dave bowled 145 once",
        "no way Dave got 154",
        "sorry, 10 minutes late",
        "oops I owe Bo 20",
    ],
)
async def test_chatter_in_reply_is_ignored(harness, text):
    assert await harness.send_message(text, reply_to=await harness.send_message(LANE_TEXT)) is None


async def test_bare_reply_that_repeats_board_is_not_stored(harness):
    reply = await harness.send_message(LANE_TEXT)
    assert "has already" in await harness.get_reply_text("no, Dave got 154", reply_to=reply)
    await harness.send_message("!undo", reply_to=reply)
    assert await harness.get_counted_games() == []


async def test_last_game_correction_next_morning_goes_to_previous_night(harness):
    await harness.send_message("!score 142 168 195")
    harness.advance_clock(14 * HOUR)
    await harness.send_message("!score my last game was 164")
    assert await harness.get_grid() == ["Ann: 142 168 164"]


async def test_editing_message_to_match_correction_counts_once(harness):
    await harness.send_message("!score Me 142 Dave 154")
    post = harness.last_sent
    await harness.send_message("!score Dave 135 not 154")
    await harness.edit_message(post, "!score Me 142 Dave 135")
    assert await harness.get_grid() == ["Ann: 142", "Dave: 135"]


async def test_own_post_skips_missed_game(harness):
    await harness.send_message("!score me 150 160 170")
    await harness.send_message("!score missed the first game, 120 130", harness.bo)
    assert await harness.get_grid() == ["Ann: 150 160 170", "Bo: - 120 130"]

"""Uncertain posts: what the preview says, and what each of its buttons does."""

import pytest

from tests.support.bot_harness import DAY, HOUR, get_controls, get_form_text

UNTIL_MORNING = 14 * HOUR


async def test_uncertain_post_shows_result_and_reason_and_records_on_request(harness):
    reply = await harness.send_message("!score my high game ever is 245")
    assert reply.content.splitlines() == [
        "**Ann bowled 245** · **not on the board yet**",
        "I am not sure what to make of “ever is”.",
    ]
    assert list(get_controls(reply)) == ["Record", "Fix", "Cancel"] and await harness.get_counted_games() == []
    assert (await harness.press_control(reply, "Record")).content.startswith("**Ann bowled 245**")
    assert await harness.get_counted_games() == [("Ann", 245)]


async def test_unofficial_night_keeps_its_card_after_cancel(harness):
    reply = await harness.send_message("!score no-tap: me 245 221, Dave 279 300")
    assert "record" not in reply.content and reply.attachments
    reply = await harness.press_control(reply, "Cancel")
    assert reply.content.startswith("**Dave won the night by 113** · **not on the board**")
    assert reply.attachments and not get_controls(reply) and await harness.get_counted_games() == []


async def test_cancelled_edit_shows_recorded_game_again(harness):
    reply = await harness.send_message("!score 150")
    await harness.edit_message(harness.last_sent, "!score maybe 160")
    assert (await harness.press_control(reply, "Cancel")).content.startswith("**Ann bowled 150**")
    assert await harness.get_counted_games() == [("Ann", 150)]


@pytest.mark.parametrize(
    ("text", "label", "expected_games"),
    [
        ("me 172, Dave 143 (blind)", "Leave out 143", [("Ann", 172)]),
        ("172, and I need 120", "Count 120 too", [("Ann", 120), ("Ann", 172)]),
        ("with Dave 150 172", "Record 150 172 for Ann", [("Ann", 150), ("Ann", 172)]),
        ("Gazza 172", "Record 172 for Ann", [("Ann", 172)]),
        ("me 172 Dvae 120", "I meant Dave", [("Ann", 172), ("Dave", 120)]),
    ],
)
async def test_alternative_button_records_its_interpretation(harness, text, label, expected_games):
    await harness.send_message("!score 1 Dec 2025: Dave 100")
    await harness.press_control(await harness.send_message(f"!score {text}"), label)
    assert await harness.get_counted_games() == sorted([*expected_games, ("Dave", 100)])


async def test_quoted_word_is_escaped(harness):
    assert "“\\_\\_zork”" in await harness.get_reply_text("!score 150, __zork")


@pytest.mark.parametrize(("label", "expected_date"), [("Record", "31 Dec 2025"), ("Record for 1 Jan", "1 Jan")])
async def test_undated_post_after_backdated_post_asks_which_night(harness, label, expected_date):
    await harness.send_message("!score last night 112")
    reply = await harness.send_message("!score 131", harness.bo)
    assert "the post before it was for 31 Dec 2025" in reply.content
    await harness.press_control(reply, label, harness.bo)
    assert f"**131** · {expected_date} ·" in await harness.get_reply_text("!history Bo")


async def test_undated_post_hours_after_backdated_post_is_tonight(harness):
    await harness.send_message("!score last night 112")
    harness.advance_clock(4 * HOUR)
    assert "not on the board" not in await harness.get_reply_text("!score 131")


async def test_backdated_post_after_undated_post_offers_to_move_it(harness):
    await harness.send_message("!score me 130 Dave 140")
    reply = await harness.send_message("!score Sue 99 last night")
    assert "If that was last night too" in reply.content
    form = await harness.open_form(reply)
    assert get_form_text(form).splitlines() == ["31 Dec 2025", "Sue: 99", "1 Jan 2026", "Ann: 130", "Dave: 140"]
    await harness.submit_form(form, get_form_text(form).replace("1 Jan 2026\n", ""))
    assert await harness.get_grid() == ["Ann: 130", "Dave: 140", "Sue: 99"]


@pytest.mark.parametrize("text", ["that was for Dave", "those were from Tuesday", "oops wrong person"])
async def test_correction_without_score_opens_that_night(harness, text):
    await harness.send_message("!score 143")
    harness.advance_clock(UNTIL_MORNING)
    reply = await harness.send_message(f"!score {text}")
    assert reply.content.startswith("**To correct 1 Jan, press Fix")
    await harness.fix_night(reply, "Ann", "Dave")
    assert await harness.get_counted_games() == [("Dave", 143)]


@pytest.mark.parametrize(
    ("first_text", "second_text", "expected_games"),
    [
        ("me 142 Omra 120 Sue 98", "me 142 Omar 120 Sue 98", [("Ann", 142), ("Omar", 120), ("Sue", 98)]),
        ("me 131 Dave 148", "that 148 was Sue's, not Dave's", [("Ann", 131), ("Sue", 148)]),
        ("Dave 140 Sue 120", "David 140 Susan 120", [("David", 140), ("Susan", 120)]),
        ("140", "mine was 186", [("Ann", 186)]),
    ],
)
async def test_possible_correction_is_previewed_as_replacement(harness, first_text, second_text, expected_games):
    await harness.send_message(f"!score {first_text}")
    await harness.press_control(await harness.send_message(f"!score {second_text}"), "Replace")
    assert await harness.get_counted_games() == expected_games


async def test_wrong_total_that_is_not_on_board_is_previewed(harness):
    reply = await harness.send_message("!score 145 not 154")
    assert "no earlier game matches" in reply.content and await harness.get_counted_games() == []
    await harness.press_control(reply, "Record")
    assert await harness.get_counted_games() == [("Ann", 145)]


@pytest.mark.parametrize(
    ("delay_seconds", "text", "expected_reason"),
    [
        (60, "225", "225 is also the night so far"),
        (60, "that makes me 225 Dave 245", "225 is also the night so far"),
        (UNTIL_MORNING, "115", "The board has 115 for 1 Jan too"),
        (3 * DAY, "110 115", "The board has 110 115 for 1 Jan too"),
        (60, "game 3: 225", None),
        (UNTIL_MORNING, "today 115", None),
        (3 * DAY, "115", None),
    ],
)
async def test_restated_totals_are_previewed(harness, delay_seconds, text, expected_reason):
    await harness.send_message("!score me 110 115 Dave 120 125")
    harness.advance_clock(delay_seconds)
    reply = await harness.get_reply_text(f"!score {text}")
    assert (expected_reason or "bowled") in reply
    assert len(await harness.get_counted_games()) == (4 if expected_reason else 5)


async def test_only_poster_or_moderator_opens_fix_under_preview(harness):
    reply = await harness.send_message("!score no tap me 250 Dave 200")
    assert "whoever posted" in (await harness.press_control(reply, "Fix", harness.bo)).content


async def test_latecomer_next_morning_is_previewed_for_last_night(harness):
    await harness.send_message("!score me 140 Dave 120")
    harness.advance_clock(UNTIL_MORNING)
    await harness.press_control(await harness.send_message("!score 133", harness.bo), "Record", harness.bo)
    assert await harness.get_grid() == ["Ann: 140", "Dave: 120", "Bo: 133"]


async def test_correction_within_first_post_is_previewed(harness):
    assert "no earlier game matches" in await harness.get_reply_text("!score me 140 *145")


@pytest.mark.parametrize(
    ("first_text", "second_text", "is_offered"),
    [("Dave 135 150", "Smithy 135 150", True), ("Dave 135", "David 135", True), ("Dave 135", "Sue 135", False)],
)
async def test_new_guest_with_another_bowlers_totals_is_previewed(harness, first_text, second_text, is_offered):
    await harness.send_message(f"!score me 120 {first_text}")
    reply = await harness.send_message(f"!score {second_text}", harness.bo)
    assert ("I meant Dave" in get_controls(reply)) == is_offered
    if is_offered:
        assert "already posted" in (await harness.press_control(reply, "I meant Dave", harness.bo)).content


async def test_unnamed_follow_up_offers_previous_bowler(harness):
    await harness.send_message("!score Harold 134")
    await harness.press_control(await harness.send_message("!score second game 141"), "Record 141 for Harold")
    assert await harness.get_grid() == ["Harold: 134 141"]


@pytest.mark.parametrize(("text", "expected_count"), [("wow 201!", 2), ("I got 201 too", 3), ("200", 3)])
async def test_unnamed_total_that_another_bowler_just_posted_is_previewed(harness, text, expected_count):
    await harness.send_message("!score me 120 Bo 201")
    await harness.send_message(f"!score {text}", harness.cy)
    assert len(await harness.get_counted_games()) == expected_count


async def test_bowler_retyping_total_posted_for_them_is_offered_replace(harness):
    await harness.send_message(f"!score me 120 {harness.bo.mention} 130")
    await harness.press_control(await harness.send_message("!score I got 133", harness.bo), "Replace", harness.bo)
    assert await harness.get_grid() == ["Ann: 120", "Bo: 133"]


async def test_lane_recorded_as_new_counts_its_equal_total(harness):
    await harness.send_message("!score me 140 Dave 120")
    await harness.press_control(await harness.send_message("!score me 150 Dave 120"), "Record as new")
    assert await harness.get_grid() == ["Ann: 140 150", "Dave: 120 120"]

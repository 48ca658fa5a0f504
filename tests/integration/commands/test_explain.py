"""`!explain` as a follow-up to games that are already posted."""

import pytest

from tests.support.bot_harness import DAY
from tests.support.games import G90, G137, G140

SLIP_TO_150 = "**Ann's frames make 137, not 150**\nOne mistyped ball, such as `1-` for `1/` in frame 9, would give 150."


async def assert_replies_start_with(harness, expected_by_arguments, who=None, **options):
    replies = {
        arguments: (await harness.get_reply_text(f"!explain {arguments}", who, **options))[: len(expected)]
        for arguments, expected in expected_by_arguments.items()
    }
    assert replies == expected_by_arguments


async def test_claimed_total_is_checked_against_posted_sheet(harness):
    await harness.send_message(f"!score {G137}")
    wordings = [
        "the screen said 150",
        "but the machine gave me 150!",
        "I got 150?",
        "150",
        "why 137 and not 150",
        "the screen said 150 but you say 137",
        f"{G137} the screen said 150",
    ]
    await assert_replies_start_with(harness, dict.fromkeys(wordings, SLIP_TO_150))
    assert await harness.get_counted_games() == [("Ann", 137)]


async def test_claimed_total_that_is_right_or_has_other_cause(harness):
    await harness.send_message(f"!score {G137}")
    expected = {
        "the screen said 137": "**137 is right for Ann's frames**",
        "it showed 94": "**Ann's frames make 137, not 94**\nLeaving out the bonuses",
        "the screen said 55": "**Ann's frames make 137, not 55**\n55 is the total after frame 3.",
        "should be 299": "**Ann's frames make 137, not 299**\nI find no single slip",
        "X 7/ 9- screen says 39": "**Ann's frames make 48 so far, not 39**\n39 is the total after frame 2.",
        "72": "**How that sheet makes 9 so far**",
    }
    await assert_replies_start_with(harness, expected)


async def test_claimed_total_applies_to_replied_named_own_or_latest_sheet(harness):
    ann_reply = await harness.send_message(f"!score {G137}")
    await harness.send_message(f"!score {G140}", harness.cy)
    await harness.send_message("!score 150", harness.bo)
    await assert_replies_start_with(harness, {"the screen said 150": SLIP_TO_150, "140": "**How Cy's sheet makes 140"})
    expected = {"the screen said 150": "**Cy's frames make 140, not 150", "Ann's screen said 150": SLIP_TO_150}
    await assert_replies_start_with(harness, expected, harness.bo)
    await assert_replies_start_with(harness, {"the screen said 150": SLIP_TO_150}, harness.cy, reply_to=ann_reply)


async def test_claimed_total_without_any_sheet_asks_for_frames(harness):
    await harness.send_message("!score 137")
    await assert_replies_start_with(harness, {"the screen said 150": "**That score has no sheet to explain.**"})


async def test_sheets_from_separate_posts_are_compared(harness):
    await harness.send_message(f"!score {G137}")
    await harness.send_message(f"!score {G140}", harness.cy)
    wordings = ["me vs Cy", "cy v me", "vs Cy", f"me and <@{harness.cy.id}>", "why did I lose to Cy by 3?"]
    wordings += ["why did I lose with 4 strikes", "how did Cy win"]
    await assert_replies_start_with(harness, dict.fromkeys(wordings, "**Cy won by 3** · game 1"))
    reply = await harness.send_message("!explain Ann vs Cy", harness.bo)
    assert "`5-` in frame 4. The spare would have made 155, enough to win." in reply.content
    assert "making 137" in (await harness.press_control(reply, "Ann's 137 by frame")).content


async def test_comparison_takes_latest_game_that_both_bowled(harness):
    await harness.send_message(f"!score {G137}\n{G90}")
    await harness.send_message(f"!score {G140}", harness.cy)
    expected = dict.fromkeys(["me vs Cy", "why did I lose"], "**Cy won by 3** · game 1")
    expected["me vs Cy game 2"] = "**Cy has no such game on that night.**"
    await assert_replies_start_with(harness, expected)
    await harness.send_message("!score 101", harness.cy)
    await assert_replies_start_with(harness, {"me vs Cy game 2": "**Cy won by 11** · game 2"})


async def test_comparison_across_nights_names_both_dates(harness):
    await harness.send_message(f"!score {G137}")
    harness.advance_clock(7 * DAY)
    await harness.send_message(f"!score {G140}", harness.cy)
    reply = await harness.get_reply_text("!explain me vs Cy")
    assert reply.endswith("This compares Ann's game of 1 Jan and Cy's game of 8 Jan.")


async def test_comparison_of_unfinished_games(harness):
    await harness.send_message("!score X X 9/ 81")
    await harness.send_message("!score X 72 X", harness.cy)
    await assert_replies_start_with(harness, {"me vs Cy": "**Ann leads by 38**"})


async def test_comparison_of_four_posts_has_pages_after_restart(harness):
    for member, sheet in [(harness.ann, G137), (harness.bo, G90), (harness.cy, G140), (harness.mod, G137)]:
        await harness.send_message(f"!score {sheet}", member)
    reply = await harness.send_message("!explain me, Bo, Cy and Mo")
    await harness.restart_bot()
    assert "**Bo**, 0 strikes" in (await harness.press_control(reply, "Next")).content


async def test_first_person_does_not_override_replied_post(harness):
    await harness.send_message(f"!score {G137}")
    reply = await harness.send_message(f"!score {G140}", harness.cy)
    await assert_replies_start_with(harness, {"I don't get it": "**How Cy's sheet makes 140**"}, reply_to=reply)


async def test_unknown_rival_is_refused(harness):
    await harness.send_message(f"!score Me: {G137} Dave: {G140}")
    expected = {
        "me vs Daev": "**Daev has no games here.** Did you mean Dave?",
        "Daev's game": "**Daev has no games here.** Did you mean Dave?",
        "me vs Zed": "**That rival has no games here.**",
        "how that game was scored": "**Dave won by 3**",
    }
    await assert_replies_start_with(harness, expected)


@pytest.mark.parametrize("posts", [[f"{G137}\n{G90}\n{G140}"], [G137, G90, G140]])
async def test_game_number_selects_game_of_night(harness, posts):
    for post in posts:
        await harness.send_message(f"!score {post}")
    expected = dict.fromkeys(["game 2", "2nd game", "my second game", "g2"], "**How Ann's sheet makes 90** · game 2")
    expected |= {
        "game one": "**How Ann's sheet makes 137** · game 1",
        "last game": "**How Ann's sheet makes 140** · game 3",
        "game 1 the screen said 150": SLIP_TO_150,
        "game 4": "**There is no game 4 on that night.** The last is game 3.",
    }
    await assert_replies_start_with(harness, expected)


async def test_game_number_without_sheet_is_refused(harness):
    await harness.send_message(f"!score {G137}")
    await harness.send_message("!score 101")
    await assert_replies_start_with(harness, {"game 2": "**That score has no sheet to explain.**"})


async def test_game_number_follows_correction(harness):
    reply = await harness.send_message(f"!score {G137}\n{G90}")
    await harness.fix_night(reply, "90", G140)
    await assert_replies_start_with(harness, {"game 2": "**How Ann's sheet makes 140** · game 2"})


async def test_live_game_is_numbered_after_finished_games(harness):
    await harness.send_message(f"!score {G137}")
    await harness.send_message("!score X X 9/ 81")
    expected = {"game 1": "**How Ann's sheet makes 137** · game 1", "game 2": "**How Ann's sheet makes 76 so far**"}
    await assert_replies_start_with(harness, expected)

"""`!explain` and `!need`."""

import pytest

from tests.support.bot_harness import get_controls
from tests.support.games import G90, G137, G140

EIGHT_FRAMES = "9- " * 8


async def test_explain_shows_frame_sums_and_records_nothing(harness):
    assert "Frame 3: strike, 10 + 5 + 0 = 15, making 55" in await harness.get_reply_text(f"!explain {G137}")
    assert await harness.get_counted_games() == []
    assert "no score here yet" in await harness.get_reply_text("!explain")


async def test_explain_without_arguments_uses_referenced_or_latest_post(harness):
    reply, post = await harness.send_message(f"!score {G137}"), harness.last_sent
    await harness.send_message(f"!score {G140}", harness.bo)
    await harness.send_message(f"!score {G90}", channel=harness.guild.create_text_channel("elsewhere"))
    assert "makes 140" in await harness.get_reply_text("!explain")
    assert "makes 137" in await harness.get_reply_text("!explain", reply_to=reply)
    assert "makes 137" in await harness.get_reply_text("!explain", reply_to=post)


async def test_explain_button_response_is_ephemeral(harness):
    reply = await harness.send_message("!score X 7/")
    await harness.restart_bot()
    response = await harness.press_control(reply, "Explain", harness.cy)
    assert response.ephemeral and "Frame 2: spare, 10 + the next ball" in response.content


async def test_explain_attributes_match_loss_to_pinfall_and_missed_spare(harness):
    reply = await harness.send_message(f"!explain Bo: {G140} Dad: {G137}")
    assert "137 = 94 pins + 24 strike bonus + 19 spare bonus." in reply.content
    assert "Lost most on pins knocked down: 94 to 100." in reply.content
    assert "`5-` in frame 4. The spare would have made 155, enough to win." in reply.content
    assert "making 137" in (await harness.press_control(reply, "Dad's 137 by frame")).content


@pytest.mark.parametrize(
    ("winning_total", "expected_verdict"),
    [
        (272, "enough to win with a fill ball of at least 5"),
        (278, "tie with a strike on the fill ball"),
        (279, "still not"),
    ],
)
async def test_tenth_frame_miss_verdict_depends_on_fill_ball(harness, winning_total, expected_verdict):
    reply = await harness.get_reply_text(f"!explain Bo: {winning_total} Dad: {'X ' * 9} 8-")
    assert "made 268 to 278" in reply and expected_verdict in reply


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        (f"72 {EIGHT_FRAMES}", "**72 is already certain.**"),
        (f"133 {EIGHT_FRAMES}", "**133 is out of reach.** The maximum is 132."),
        (f"85 {EIGHT_FRAMES}", "13 pins, with no strike or spare:\n`9- 4-` from frame 9 makes 85."),
        (f"100 {EIGHT_FRAMES} 9", "1 spare, 10 pins in all:\n`/ 9-` from frame 9 makes 100."),
        ("300", "12 strikes"),
        ("280 72", "The maximum is 279"),
        ("600 210 195", "**600 takes 195 in the last game,** after 210 + 195 = 405."),
        ("600 210", "390 over 2 games after 210:** 195 a game."),
        ("600", "200 a game"),
        ("600 150 140", "out of reach after 150 + 140 = 290.** The maximum is 590."),
        ("600 210 195 180", "missed by 15:** the series is 585. Another game would need 225."),
        ("600 210 195 200", "**600 is made,** with 605."),
        ("X X", "Give a target, or a rival"),
    ],
)
async def test_need_reports_requirement_for_target(harness, text, expected_text):
    assert expected_text in await harness.get_reply_text(f"!need {text}")


async def test_need_reports_each_bowlers_prospects_in_match(harness):
    reply = await harness.get_reply_text(f"!need 81 {EIGHT_FRAMES} Bo: {EIGHT_FRAMES} X Dad: {'-- ' * 9} Gran: = 100")
    assert reply.startswith("**Bo, Gran and Ann are still in it**")
    assert "Sure of winning on 112" in reply and "**Dad** 0% · has 0, can reach 30. Shut out." in reply
    assert "% · has 81, can reach 111.\n" in reply
    result = await harness.ann.slash(harness.channel, "need", target="win", sheet=f"Bo: {G140} Dad: {EIGHT_FRAMES}")
    assert result.response.content.startswith("**Bo has it won**")


async def test_need_defaults_to_unfinished_or_referenced_game(harness):
    await harness.send_message("!score 210 195")
    unfinished_reply = await harness.send_message(f"!score {EIGHT_FRAMES}")
    assert await harness.get_reply_text("!need 250") == "Ann: **250 is out of reach.** The maximum is 132."
    assert (
        "takes 95 in the last game" in (reply := await harness.get_reply_text("!need 500")) and "**95 is on.**" in reply
    )
    assert "**250 is on.**" in await harness.get_reply_text("!need 250", harness.bo)
    assert "Ann: **250 is out" in await harness.get_reply_text("!need 250", harness.bo, reply_to=unfinished_reply)
    await harness.send_message(f"!score Me: {EIGHT_FRAMES} Dad: X X")
    assert "are still in it" in await harness.get_reply_text("!need")


@pytest.mark.parametrize("command", ["score", "explain"])
async def test_explain_paginates_all_bowlers_and_checks_claimed_totals(harness, command):
    sheets = "\n".join(f"Guest{number}: {G140}\n{G137} = 150" for number in range(8))
    reply = await harness.send_message(f"!{command} {sheets}")
    reply = reply if command == "explain" else await harness.send_message("!explain")
    await harness.restart_bot()
    all_pages_text = reply.content
    while "Next" in get_controls(harness.refetch_message(reply)):
        all_pages_text += (await harness.press_control(reply, "Next", harness.bo)).content
    assert all(all_pages_text.count(f"**Guest{number}**") == 2 for number in range(8))
    assert all_pages_text.count("137, not 150") == 8


async def test_explain_heading_names_bowler(harness):
    await harness.send_message(f"!score {G137}", harness.bo)
    assert (await harness.get_reply_text("!explain")).startswith("**How Bo's sheet makes 137**")


async def test_need_and_explain_accept_bowler_name(harness):
    await harness.send_message(f"!score {G137}", harness.bo)
    await harness.send_message(f"!score me X X 9/ Dave {EIGHT_FRAMES}")
    for arguments in ("200 Dave", "Dave 200", "200 for dave"):
        assert (
            await harness.get_reply_text(f"!need {arguments}") == "Dave: **200 is out of reach.** The maximum is 132."
        )
    assert "Bo's sheet makes 137" in await harness.get_reply_text("!explain Bo's game")
    assert "**195 is on.**" in await harness.get_reply_text("!need 600 210 195 X X 9/")
    assert "Ann" in await harness.get_reply_text("!need to beat Dave")


@pytest.mark.parametrize("arguments", ["Bo", "to beat bo"])
async def test_need_finds_opponents_unfinished_game_in_another_post(harness, arguments):
    await harness.send_message("!score X X 9/ 81")
    await harness.send_message("!score X 72 X", harness.bo)
    assert "Ann and Bo are still in it" in await harness.get_reply_text(f"!need {arguments}")


async def test_unknown_name_suggests_similar_name(harness):
    await harness.send_message("!score Dave: 150")
    assert "Did you mean Dave?" in await harness.get_reply_text("!stats Daev")

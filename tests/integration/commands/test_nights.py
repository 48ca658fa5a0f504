"""Night standings, series and game order."""

from io import BytesIO

import pytest
from PIL import Image

from tests.support.bot_harness import DAY, HOUR, get_controls
from tests.support.games import G90, G137, G140

NIGHT_TEXT = "Me: 120 170 Dave: 125 110 Sue: 110 140"


async def test_night_reply_has_verdict_and_night_card(harness):
    reply = await harness.send_message(f"!score {NIGHT_TEXT}")
    assert reply.content == "**Ann won the night by 40**\nNew guests: Dave and Sue."
    (card,) = reply.attachments
    assert Image.open(BytesIO(await card.read())).width == 780
    assert card.description.startswith("Night card. 1st Ann: 120, 170 (won); total 290. 2nd Sue: 110, 140; total 250.")


async def test_table_replaces_night_card_without_attach_files_permission(harness):
    reply = await harness.get_reply_text(
        f"!score {NIGHT_TEXT}", channel=harness.create_restricted_channel("attach_files")
    )
    assert reply.split("```")[1].strip("\n").splitlines() == [
        "               G1   G2 Total",
        "Ann           120  170*  290",
        "Sue           110  140   250",
        "Dave          125* 110   235",
    ]


@pytest.mark.parametrize(
    ("text", "expected_headline"),
    [
        ("Me: 120 130 Dave: 130 120", "Ann and Dave tied the night on 250"),
        ("Me: 120 130 140 Dave: 131 130", "Dave won the night by 0.5 a game"),
        ("Me: 100 100 101 Dave: 100 100", "Ann won the night by 0.33 a game"),
        ("Me: 100 120 110 Dave: 110 110", "Ann and Dave tied the night on 110 a game"),
        ("Me: 100 120 110 Dave: 101 102 103 Sue: 200", "Ann won the night by 24"),
        ("Me: 100 101 102 103 Dave: 200 201", "Ann won the night"),
        ("Me: 100 101 102 103 104 Dave: 110 111 112", "Dave won the night by 9 a game"),
    ],
)
async def test_night_is_won_among_bowlers_with_more_than_half_the_most_games(harness, text, expected_headline):
    for reply in (await harness.get_reply_text(f"!score {text}"), await harness.get_reply_text("!night")):
        assert reply.startswith(f"**{expected_headline}**")


async def test_bowler_with_too_few_games_is_listed_apart(harness):
    text = "!score Me: 100 120 110 Dave: 101 102 103 Sue: 200"
    reply = await harness.send_message(text)
    assert "Short of the 2 games that it takes to win: Sue." in reply.content
    assert reply.attachments[0].description.endswith("total 306. Too few games to win: Sue: 200 (won); total 200.")
    assert await harness.get_leaderboard("wins") == [("Ann", 1), ("Dave", 0), ("Sue", 0)]
    table = await harness.get_reply_text(text, channel=harness.create_restricted_channel("attach_files"))
    assert "Too few games to win\nSue" in table


async def test_side_of_one_bowler_can_beat_larger_side(harness):
    reply = await harness.get_reply_text("!score Me: 100 101 Dave: 102 103 Sue: 104 105 vs Tom: 150 151")
    assert reply.startswith("**Tom won the night by 48 a game**")


async def test_date_shows_its_year_only_in_other_years(harness):
    await harness.send_message("!score 150")
    assert (await harness.get_reply_text("!night")).endswith("· 1 Jan")
    harness.advance_clock(365 * DAY)
    assert (await harness.get_reply_text("!night")).endswith("· 1 Jan 2026")


async def test_unfinished_game_is_shown_first_and_buttons_show_frames(harness):
    reply = await harness.send_message(f"!score Me: {G137}\nX X\nDad: {G140}\nX 72")
    assert (
        reply.content.startswith("**Ann leads by 2** · game 2") and "Before this game: Dad leads by 3." in reply.content
    )
    await harness.edit_message(harness.last_sent, f"!score Me: {G137}\n{G140}\nDad: {G140}\n{G90}")
    assert harness.refetch_message(reply).content.startswith("**Ann won the night by 47**")
    await harness.restart_bot()
    first_game_reply = await harness.press_control(reply, "Game 1 frames")
    assert (
        first_game_reply.content.startswith("**Dad won by 3** · game 1")
        and G140 in first_game_reply.attachments[0].description
    )
    assert "won the night" in (await harness.press_control(reply, "All games")).content


async def test_single_bowler_series_gets_one_line_reply(harness):
    reply = await harness.send_message(f"!score {G137}\n{G140}\n{G90}")
    assert reply.content == "**Ann bowled 137 + 140 + 90 = 367**"
    assert "┌" in (await harness.press_control(reply, "Game 1 frames")).content


async def test_night_aggregates_posts_from_all_members(harness):
    await harness.send_message("!score Me: 150 Dave: 120")
    harness.advance_clock(HOUR)
    assert "Night so far: Ann leads by 60." in await harness.get_reply_text("!score Me: 160 Dave: 130 Sue: 180")
    await harness.send_message("!score 100", harness.bo)
    harness.advance_clock(2 * DAY)
    await harness.send_message("!score 99", harness.cy)
    latest_night_reply = await harness.send_message("!night")
    assert latest_night_reply.content == "**Cy bowled 99** · 3 Jan"
    first_night_reply = await harness.press_control(latest_night_reply, "Earlier night")
    assert first_night_reply.content.startswith("**Ann won the night by 60** · 1 Jan")
    assert "to win: Sue and Bo." in first_night_reply.content
    assert await harness.get_reply_text("!night thursday") == first_night_reply.content
    assert list(get_controls(await harness.send_message("!night friday"))) == ["Fix", "Earlier night", "Later night"]
    assert list(get_controls(await harness.send_message("!night 3/4"))) == ["3 Apr 2025", "4 Mar 2025"]
    assert "not a night" in await harness.get_reply_text("!night owl")


async def test_best_series_is_three_consecutive_games_and_is_announced(harness):
    await harness.send_message("!score 200 200 200")
    harness.advance_clock(2 * DAY)
    await harness.send_message("!score 150")
    reply = await harness.get_reply_text("!score 240 235 230")
    assert "Best series: 705, up from 600." in reply and "Night so far: 150 + 240 + 235 + 230 = 855." in reply
    assert (
        await harness.get_reply_text("!score 101")
        == "**Ann bowled 101** · game 5\nNight so far: 150 + 240 + 235 + 230 + 101 = 956."
    )
    assert await harness.get_leaderboard("series") == [("Ann", 705)]


async def test_game_order_survives_repost_and_replacement(harness):
    await harness.send_message("!score 201")
    await harness.send_message("!score 100 201 188 190")
    assert await harness.get_leaderboard("series") == [("Ann", 579)]
    for total in (187, 200, 210, 100):
        await harness.send_message(f"!score {total}", harness.bo)
    await harness.press_control(await harness.send_message("!score 178", harness.bo), "Replace", harness.bo)
    assert await harness.get_leaderboard("series") == [("Bo", 588), ("Ann", 579)]


async def test_wins_ranking_counts_only_nights_with_opponents(harness):
    for text in (NIGHT_TEXT, "Me: 200", "Me: 100 Dave: 101", "Me: 131 Dave: 131", "Me: 160 Sue: 150"):
        await harness.send_message(f"!score {text}")
        harness.advance_clock(2 * DAY)
    rows = (await harness.send_message("!leaderboard wins")).attachments[0].description.splitlines()[2:]
    assert rows == ["1st Ann: 2; 4.", "2nd Dave: 1; 3.", "3rd Sue: 0; 2."]


async def test_excluding_game_preserves_other_game_numbers(harness):
    await harness.press_control(
        await harness.send_message("!score me 100 200 150 Dave 120 130 160"), "Don't count Ann's 100"
    )
    assert "Ann: 200 (won), 150;" in (await harness.send_message("!night")).attachments[0].description

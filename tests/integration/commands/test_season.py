"""Leaderboards, statistics and aliases."""

import re
from io import BytesIO

import pytest
from PIL import Image

from tests.support.bot_harness import DAY
from tests.support.games import G90, G137, G140, G300


async def test_empty_leaderboard_shows_usage_and_unknown_ranking_is_rejected(harness):
    assert "Start with `!score Me" in await harness.get_reply_text("!leaderboard")
    assert "There is no best-ish leaderboard" in await harness.get_reply_text("!leaderboard best-ish")


async def test_ties_share_rank_and_headline_links_to_sole_leaders_post(harness):
    await harness.send_message(f"!score {G137} Dad: 137 Gran: 100")
    reply = await harness.send_message("!leaderboard")
    assert reply.content == "**High games, all time** · Ann and Dad are tied on **137**"
    assert reply.attachments[0].description.splitlines() == [
        "High games. All time.",
        "Columns: Game, Date.",
        "1st Ann: 137; 1 Jan.",
        "1st Dad: 137; 1 Jan.",
        "3rd Gran: 100; 1 Jan.",
    ]
    await harness.send_message("!score 150", harness.bo)
    link = f"[1 Jan]({harness.last_sent.jump_url})"
    assert await harness.get_reply_text("!lb") == f"**High games, all time** · Bo leads with **150** · {link}"


async def test_leaderboard_page_has_ten_rows_and_callers_rank(harness):
    for index in range(11):
        await harness.send_message(f"!score Guest{index}: {150 + index}")
    await harness.send_message(f"!score {G90}")
    reply = await harness.send_message("!leaderboard")
    alt_text = reply.attachments[0].description
    assert alt_text.count("Guest") == 10 and alt_text.endswith("You:\n12th Ann: 90; 1 Jan.")
    alt_text = (await harness.press_control(reply, "Next")).attachments[0].description
    assert "11th Guest0" in alt_text and "You:" not in alt_text


@pytest.mark.parametrize(("period", "day_count"), [("week", 7), ("month", 30), ("year", 365)])
async def test_leaderboard_filters_by_rolling_period(harness, period, day_count):
    await harness.send_message("!score 200")
    harness.advance_clock((day_count - 1) * DAY)
    await harness.send_message("!score 100")
    assert await harness.get_leaderboard(period) == [("Ann", 200)]
    harness.advance_clock(DAY)
    assert await harness.get_leaderboard(f"{period} high") == [("Ann", 100)]
    assert await harness.get_leaderboard() == [("Ann", 200)]


async def test_leaderboard_ranks_by_average_series_and_strikes(harness):
    for text in (G300, "!undo", G137, f"{G140} Dad: 200 210", "Me: 100", G90):
        await harness.send_message(text if text == "!undo" else f"!score {text}")
    assert await harness.get_leaderboard("average") == [("Ann", 116)]
    assert "Still short of 3 games: Dad (2)." in await harness.get_reply_text("!leaderboard all average")
    assert await harness.get_leaderboard("series") == [("Ann", 377)]
    result = await harness.ann.slash(harness.channel, "leaderboard", ranking="strikes", period="week")
    assert "1st Ann: 22%; 7/32." in result.response.attachments[0].description


async def test_stats_reports_all_statistics_and_chart(harness):
    await harness.send_message(f"!score {G137.replace('8/', 'S8/')} Me: 150 160")
    reply = await harness.send_message("!stats")
    assert dict(re.findall(r"^(\w+(?: [a-z]+)?)  +(.+)$", reply.content, re.MULTILINE)) == {
        "Games": "3",
        "Average": "149",
        "High game": "160",
        "High series": "447",
        "Handicap": "63",
        "Strikes": "4/11  36%",
        "Spares": "3/7  43%",
        "Single pins": "0/1   0%",
        "Splits made": "1/1 100%",
        "First ball": "6.82",
        "Clean games": "0",
        "Strike run": "1",
    }
    assert reply.attachments[0].description == "Ann's scores over time: 3 games from 137 to 160, averaging 149."
    assert "Bo has no games here" in await harness.get_reply_text(f"!stats {harness.bo.mention}")


async def test_versus_accepts_multi_word_names(harness):
    await harness.send_message("!score Uncle Bob: 200 100 O’Brien: 140")
    harness.advance_clock(DAY)
    await harness.send_message("!score Uncle Bob: 150")
    await harness.send_message("!score O'Brien: 150", harness.bo)
    reply = await harness.get_reply_text("!versus uncle bob O’Brien")
    assert reply.startswith("**Uncle Bob averages 5 more than O’Brien**")
    assert "Game by game: Uncle Bob won 1, O’Brien won 0, tied 1." in reply
    assert "Nights together: Uncle Bob won 1, O’Brien won 0, tied 1" in reply and "High series" not in reply
    assert "Uncle Bob gives O’Brien 4 pins" in reply
    assert await harness.get_reply_text("!versus Uncle Bob vs O'Brien") == reply
    assert (
        await harness.ann.slash(harness.channel, "versus", bowler="Uncle Bob", other="O'Brien")
    ).response.content == reply
    assert "two different bowlers" in await harness.get_reply_text("!versus")
    assert "Nobody has no games" in await harness.get_reply_text("!versus Uncle Bob Nobody")


async def test_autocomplete_lists_only_current_boards_bowlers(harness):
    await harness.send_message(f"!score Uncle Bob: 150 {harness.bo.mention} 160")
    await harness.send_message("!score Bobby: 150", channel=harness.guild.create_text_channel("elsewhere"))
    choices = await harness.ann.autocomplete(harness.channel, "stats", "bowler", "bo")
    assert [(choice["name"], choice["value"]) for choice in choices] == [
        ("Bo", harness.bo.mention),
        ("Uncle Bob", "Uncle Bob"),
    ]


async def test_removed_member_keeps_name_and_games(harness):
    await harness.send_message("!score 150", harness.bo)
    harness.guild.remove_member(harness.bo)
    result = await harness.ann.slash(harness.channel, "score", sheet=f"{harness.bo.mention} 160")
    assert "**Bo bowled 160**" in result.response.content
    assert await harness.get_leaderboard() == [("Bo", 160)]


async def test_public_thread_shares_parent_board_and_private_thread_does_not(harness):
    parent = harness.bot.get_channel(harness.channel.id)
    with harness.env.time_context():
        await (await harness.send_message("!help")).create_thread(name="public")
        await (await parent.create_thread(name="private")).add_user(harness.ann)
    await harness.env.settle()
    public_thread, private_thread = harness.channel.threads
    await harness.send_message("!score 150", channel=public_thread)
    await harness.send_message("!score 200", channel=private_thread)
    assert await harness.get_leaderboard() == [("Ann", 150)]
    assert "**200**" in await harness.get_reply_text("!leaderboard", channel=private_thread)


async def test_member_is_shown_with_latest_display_name(harness):
    await harness.send_message("!score 150", harness.bo)
    await harness.bot.http.edit_member(harness.guild.id, harness.bo.id, nick="Bobby")
    await harness.send_message("!score 160", harness.bo)
    assert await harness.get_leaderboard() == [("Bobby", 160)]
    assert "Bobby averages 155" in await harness.get_reply_text("!stats bobby")


async def test_new_display_name_shows_from_any_command(harness):
    await harness.send_message("!score 150", harness.bo)
    await harness.bot.http.edit_member(harness.guild.id, harness.bo.id, nick="Bobby")
    assert "Bobby averages 150" in await harness.get_reply_text("!stats", harness.bo)
    assert await harness.get_leaderboard() == [("Bobby", 150)]


async def test_chart_requires_three_games(harness):
    await harness.send_message("!score 150 160")
    assert not (await harness.send_message("!stats")).attachments


@pytest.mark.parametrize("night_count", [3, 30])
async def test_chart_renders_for_any_night_count(harness, night_count):
    await harness.import_file(
        "Date,Score\n" + "".join(f"2025-03-{day + 1:02},{100 + day}\n" for day in range(night_count))
    )
    (chart,) = (await harness.send_message("!stats", harness.mod)).attachments
    assert len(Image.open(BytesIO(await chart.read())).getcolors(2**16)) > 10

"""Starting, ending, naming and undoing seasons."""

import pytest

from tests.support.bot_harness import DAY, get_controls

NIGHT_TEXT = "!score Me: 200 210 190 Dave: 100 110 120"


async def start_season(harness, text):
    return await harness.send_message(f"!season new {text}", harness.mod)


async def test_new_season_crowns_champions_and_preserves_games(harness):
    assert "no seasons yet" in await harness.get_reply_text("!season")
    await harness.send_message(NIGHT_TEXT)
    harness.advance_clock(2 * DAY)
    for command in ("new", "end", "undo"):
        assert "Changing a season takes Manage Messages" in await harness.get_reply_text(f"!season {command}")
    reply = await start_season(harness, "High Rollers")
    assert reply.content.splitlines() == [
        "**High Rollers starts tonight.**",
        "Results of Season 1:",
        "Champion by average: Ann, with **200**.",
    ]
    assert reply.attachments[0].description.splitlines() == [
        "Champions of Season 1. Until 2 Jan.",
        "Average, Ann: 200; 3 games.",
        "Nights won, Ann: 1; of 1 night.",
        "High game, Ann: 210; 1 Jan.",
        "High series, Ann: 600; 1 Jan.",
    ]
    await harness.send_message("!score 150")
    assert (await harness.get_reply_text("!leaderboard")).startswith("**High games, High Rollers**")
    expected_totals = {"": 150, "high rollers": 150, "all": 210, "last season": 210, "series season 1": 600}
    for arguments, expected_total in expected_totals.items():
        assert (await harness.get_leaderboard(arguments))[0] == ("Ann", expected_total)
    assert (await harness.get_reply_text("!stats Dave last season")).startswith("**Dave averages 110, Season 1**")
    listing = await harness.get_reply_text("!season")
    assert "**High Rollers**, from 3 Jan, leading" in listing and "**Season 1**, until 2 Jan\n" in listing
    assert (await harness.send_message("!season last")).attachments[0].description.startswith("Champions of Season 1")


async def test_undoing_a_season_with_games_asks_first(harness):
    reply = await start_season(harness, "Winter")
    await harness.send_message(NIGHT_TEXT)
    assert "takes Manage Messages" in (await harness.press_control(reply, "Undo the new season")).content
    await harness.press_control(reply, "Undo the new season", harness.mod)
    question = harness.channel.last_message
    assert question.content.startswith("**Undo Winter, which has 6 games?**")
    assert "takes Manage Messages" in (await harness.press_control(question, "Undo the season")).content
    assert "takes Manage Messages" in (await harness.press_control(question, "Keep it")).content
    assert "stays" in (await harness.press_control(question, "Keep it", harness.mod)).content
    assert "Winter" in await harness.get_reply_text("!leaderboard")
    await harness.press_control(reply, "Undo the new season", harness.mod)
    question, leaderboard = harness.channel.last_message, await harness.send_message("!leaderboard")
    assert "Winter is undone" in (await harness.press_control(question, "Undo the season", harness.mod)).content
    assert (await harness.get_reply_text("!leaderboard")).startswith("**High games, all time** · Ann leads")
    assert "out of date" in (await harness.press_control(leaderboard, "Averages")).content


async def test_undoing_a_season_without_games_does_not_ask(harness):
    await start_season(harness, "Winter")
    harness.advance_clock(DAY)
    reply = await harness.press_control(await start_season(harness, "Spring"), "Undo the new season", harness.mod)
    assert reply.content == "**Spring is undone.** Winter goes on."


async def test_new_season_after_the_finale_leaves_tonight_in_the_old_one(harness):
    await start_season(harness, "Winter")
    harness.advance_clock(7 * DAY)
    await harness.send_message(NIGHT_TEXT)
    assert (await start_season(harness, "Sprnig")).content.splitlines() == [
        "**Sprnig starts tomorrow.**",
        "Tonight's games stay in Winter.",
        "Results of Winter:",
        "Champion by average: Ann, with **200**.",
    ]
    assert (await start_season(harness, "Spring")).content.splitlines() == [
        "**Sprnig is now called Spring.**",
        "`!season rename` followed by “Spring to Sprnig” reverts it.",
    ]
    assert "Spring already starts then" in (await start_season(harness, "Spring")).content
    assert "that name already" in await harness.get_reply_text("!season rename Spring to Spring", harness.mod)
    assert (await harness.get_reply_text("!standings")).startswith("**Standings, Winter** · Ann")
    assert await harness.get_leaderboard("spring") == []
    assert (await start_season(harness, "Spring from tonight")).content.startswith("**Spring starts tonight.**")
    assert await harness.get_leaderboard("spring") == [("Ann", 210), ("Dave", 120)]


async def test_first_season_includes_a_boards_first_night(harness):
    await harness.send_message(NIGHT_TEXT)
    assert (await start_season(harness, "Winter")).content == "**Winter starts tonight.**"
    assert await harness.get_leaderboard("winter") == [("Ann", 210), ("Dave", 120)]


async def test_ended_season_includes_tonight_and_no_later_night(harness):
    assert "No season is under way" in await harness.get_reply_text("!season end", harness.mod)
    await start_season(harness, "Winter")
    await harness.send_message(NIGHT_TEXT)
    reply = (await harness.mod.slash(harness.channel, "season", end="tonight")).response
    assert reply.content.startswith("**Winter ends tonight.**") and "Champions of" in reply.attachments[0].description
    await harness.send_message("!score 220", harness.bo)
    harness.advance_clock(2 * DAY)
    assert (await harness.get_reply_text("!standings")).startswith("**Standings, Winter**")
    await harness.send_message("!score 250")
    text = await harness.get_reply_text("!standings")
    assert text.startswith("**Standings, all time**") and "Winter ended on 1 Jan, so this covers all time" in text
    assert "ended on" not in await harness.get_reply_text("!standings all")
    assert (await harness.send_message("!champions")).attachments[0].description.startswith("Champions of Winter")
    assert (await harness.get_leaderboard("last season"))[0] == ("Bo", 220)
    assert "No season is under way" in await harness.get_reply_text("!season end", harness.mod)
    next_reply = await start_season(harness, "Spring")
    assert next_reply.content == "**Spring starts tonight.**" and not next_reply.attachments
    assert "**Winter**, 1 Jan\n" in await harness.get_reply_text("!season")


async def test_ending_can_be_undone(harness):
    await harness.send_message(NIGHT_TEXT)
    reply = await harness.send_message("!season end", harness.mod)
    assert reply.content.startswith("**Season 1 ends tonight.**")
    assert "takes Manage Messages" in (await harness.press_control(reply, "Reopen the season")).content
    await harness.press_control(reply, "Reopen the season", harness.mod)
    assert "no seasons yet" in await harness.get_reply_text("!season")
    reply = await harness.send_message("!season end", harness.mod)
    assert "starts tomorrow" in (await start_season(harness, "Spring")).content
    assert "out of date" in (await harness.press_control(reply, "Reopen the season", harness.mod)).content


@pytest.mark.parametrize(
    ("text", "expected_headline"),
    [
        ("Spring from 21 Jan", "Spring starts on 21 Jan."),
        ("Spring, starting on Jan 21st", "Spring starts on 21 Jan."),
        ("Spring on 19 March", "Spring starts on 19 Mar."),
        ("Spring 2026 19 March", "Spring 2026 starts on 19 Mar."),
        ("Spring tomorrow", "Spring starts tomorrow."),
        ("Fun Friday", "Fun Friday starts tonight."),
        ("Winter 25/26", "Winter 25/26 starts tonight."),
        ("Bowling on Ice", "Bowling on Ice starts tonight."),
        ("Spring 31 Feb", "I cannot start a season from 31 Feb."),
        ("Autumn from 1 Sep", "Autumn started on 1 Sep 2025."),
        ("Old from 2020-03-04", "Old started on 4 Mar 2020."),
        ("from yesterday", "Season 1 started on 31 Dec 2025."),
        ("Spring from monday", "Spring started on 29 Dec 2025."),
        ("Spring from next monday", "Spring starts on 5 Jan."),
        ("Spring from tomorrow", "Spring starts tomorrow."),
        ('"Far from Home" from 21 Jan', "Far from Home starts on 21 Jan."),
        ("Spring from 31 Feb", "I cannot start a season from 31 Feb."),
        ("Spring from 3/4", "I cannot start a season from 3/4."),
        ("Spring from 21 Jan 2030", "I cannot start a season from 21 Jan 2030."),
    ],
)
async def test_season_starts_on_the_nearest_such_date(harness, text, expected_headline):
    assert (await start_season(harness, text)).content.startswith(f"**{expected_headline}**")


async def test_future_season_takes_over_on_its_first_night(harness):
    await start_season(harness, "Winter")
    await harness.send_message(NIGHT_TEXT)
    reply = await start_season(harness, "Spring from 21 Jan")
    assert reply.content == "**Spring starts on 21 Jan.**\nWinter runs until 20 Jan." and not reply.attachments
    harness.advance_clock(19 * DAY)
    assert "Standings, Winter" in await harness.get_reply_text("!standings")
    harness.advance_clock(DAY)
    assert "Standings, Spring" in await harness.get_reply_text("!standings")


async def test_earlier_season_can_be_inserted(harness):
    await harness.import_file("Date,Score\n2025-08-01,250\n2025-10-01,200")
    await start_season(harness, "Winter")
    assert "It runs until 31 Dec 2025." in (await start_season(harness, "Autumn from 1 Sep")).content
    assert await harness.get_leaderboard("last season") == [("Mo", 200)]


@pytest.mark.parametrize(
    "name",
    ["average", "Most Improved", "March", "2026", "last season", "Season", "last 10 games", "21 Jan", "end", "all"],
)
async def test_season_name_may_not_shadow_a_period_or_ranking(harness, name):
    assert "means something else" in (await start_season(harness, name)).content


async def test_unique_prefix_finds_a_season_but_a_ranking_takes_precedence(harness):
    for text in ("Spring 2025 from 1 Mar 2025", "Winter League from 1 Nov", "Spring 2026"):
        await start_season(harness, text)
    for arguments, expected_headline in {
        "winter": "High games, Winter League",
        "wint avg": "Averages, Winter League",
        "win": "Nights won, Spring 2026",
        "spring 2025": "High games, Spring 2025",
        "spring": "That could be Spring 2026 or Spring 2025.",
    }.items():
        assert (await harness.get_reply_text(f"!leaderboard {arguments}")).startswith(f"**{expected_headline}**")
    assert "Winter League" in get_controls(await harness.send_message("!leaderboard"))


async def test_season_names_are_numbered_unique_and_renamable(harness):
    first_reply = await start_season(harness, "")
    assert "Season 1 starts" in first_reply.content
    harness.advance_clock(DAY)
    assert "Season 2 starts" in (await start_season(harness, "")).content
    assert "already starts then" in (await start_season(harness, "")).content
    assert "already a season" in (await start_season(harness, "season 1")).content
    result = await harness.mod.slash(harness.channel, "season", new="Winter")
    assert "now called Winter" in result.response.content and "Season 2" not in await harness.get_reply_text("!season")
    assert "out of date" in (await harness.press_control(first_reply, "Undo the new season", harness.mod)).content


async def test_repeating_a_started_season_corrects_its_date(harness):
    await start_season(harness, "Winter from 1 Dec")
    reply = await start_season(harness, "Winter from 8 Dec")
    assert reply.content == "**Winter started on 8 Dec 2025.**\nIts start was 1 Dec 2025."
    assert "`!season rename" in (await start_season(harness, "Winter from 1 Mar")).content


async def test_season_ends_on_a_date(harness):
    await start_season(harness, "Winter from 1 Dec")
    await start_season(harness, "Spring from 1 Mar")
    for text, expected_headline in {
        "26 Feb": "Winter ends on 26 Feb.",
        "on 20 Dec": "Winter ended on 20 Dec 2025.",
        "20 Nov": "Winter cannot end then.",
        "1 Mar": "Winter cannot end then.",
        "soon": "I cannot end a season on soon.",
    }.items():
        reply = await harness.send_message(f"!season end {text}", harness.mod)
        assert reply.content.startswith(f"**{expected_headline}**")


async def test_season_is_renamed(harness):
    await start_season(harness, "Autumn from 1 Sep")
    await start_season(harness, "Winter from 1 Dec")
    assert "takes Manage Messages" in await harness.get_reply_text("!season rename Mine")
    for text, expected_text in {
        "Winter League": "Winter is now called Winter League.",
        "autumn to Fall": "Autumn is now called Fall.",
        "Atumn to Old": "no season called Atumn",
        "Fall": "already a season",
        "March": "means something else",
        "": "takes a new name",
    }.items():
        assert expected_text in await harness.get_reply_text(f"!season rename {text}", harness.mod)
    assert "**Winter League**, from 1 Dec 2025" in await harness.get_reply_text("!season")


async def test_typed_undo_offers_to_reopen_or_remove(harness):
    await start_season(harness, "Winter")
    await harness.send_message("!season end", harness.mod)
    reply = await harness.send_message("!season undo", harness.mod)
    assert list(get_controls(reply)) == ["Reopen Winter", "Remove Winter"]
    assert "goes on" in (await harness.press_control(reply, "Reopen Winter", harness.mod)).content
    reply = await harness.send_message("!season undo", harness.mod)
    assert "is undone" in (await harness.press_control(reply, "Remove Winter", harness.mod)).content


async def test_backdated_season_reports_the_games_that_it_takes(harness):
    await start_season(harness, "Winter")
    for text in (NIGHT_TEXT, "!score Me: 150 Dave: 90"):
        harness.advance_clock(7 * DAY)
        await harness.send_message(text)
    await harness.send_message("!season end", harness.mod)
    reply = await start_season(harness, "Spring from 10 Jan")
    assert "It takes 2 games from Winter, which now ends on 9 Jan." in reply.content


async def test_one_night_of_three_wins_no_title_by_average(harness):
    await start_season(harness, "Winter")
    for text in (f"{NIGHT_TEXT} Sue: 250 260 270", "!score Me: 150 Dave: 90", "!score Me: 160 Dave: 95"):
        harness.advance_clock(7 * DAY)
        await harness.send_message(text)
    assert "Champion by average: Ann" in await harness.get_reply_text("!season end", harness.mod)


async def test_outdated_season_button_points_to_season_undo(harness):
    first_reply = await start_season(harness, "Wintre 1 Dec")
    await start_season(harness, "Winter 1 Dec")
    reply = await harness.press_control(first_reply, "Undo the new season", harness.mod)
    assert reply.content == "**That button is out of date.** `!season undo` shows what can be undone now."
    assert list(get_controls(await harness.send_message("!season undo", harness.mod))) == ["Remove Winter"]


async def test_backdated_first_season_names_the_season_of_the_champion(harness):
    await harness.import_file("Date,Score\n" + "".join(f"2025-10-01,{total}\n" for total in (190, 200, 210)))
    reply = await start_season(harness, "Winter from 1 Dec")
    assert reply.content.endswith("Results of Season 1:\nChampion by average: Mo, with **200**.")

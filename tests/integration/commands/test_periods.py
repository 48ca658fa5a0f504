"""Periods, in every command that takes one."""

import pytest

from tests.support.bot_harness import DAY, get_controls

LOG_CSV = "Date,Score\n2024-06-01,250\n2025-03-04,240\n2025-12-02,230\n2025-12-22,220\n2025-12-29,210\n2026-01-01,200"


@pytest.mark.parametrize(
    ("arguments", "expected_high_game"),
    [
        ("", 250),
        ("tonight", 200),
        ("last week", 220),
        ("this week", 210),
        ("Last Month", 230),
        ("march", 240),
        ("high dec", 230),
        ("june 2024", 250),
        ("2025 high", 240),
        ("january", 200),
        ("all time", 250),
        ("last 3 days", 200),
        ("in the last 2 weeks", 220),
        ("last 2 months", 230),
        ("Feb to March", 240),
        ("high Dec to Feb", 230),
        ("since December", 230),
        ("20 Dec - 25 Dec", 220),
        ("20-25 Dec high", 220),
        ("between 2024 and 2025", 250),
        ("2 Dec", 230),
        ("since monday", 210),
        ("1 Mar 2025 to 21 Dec", 240),
    ],
)
async def test_leaderboard_filters_by_calendar_period(harness, arguments, expected_high_game):
    await harness.import_file(LOG_CSV)
    assert await harness.get_leaderboard(arguments) == [("Mo", expected_high_game)]


@pytest.mark.parametrize(
    "period",
    ["", "tonight", "yesterday", "week", "month", "year", "this week", "last week", "dec", "2025", "since 2 Dec"],
)
async def test_printed_title_is_accepted_as_typed(harness, period):
    await harness.import_file(LOG_CSV)
    title = (await harness.get_reply_text(f"!leaderboard {period}")).split("**")[1]
    assert (await harness.get_reply_text(f"!leaderboard {title}")).split("**")[1] == title
    period_title = title.removeprefix("High games, ")
    assert (await harness.get_reply_text(f"!standings {period_title}")).startswith(f"**Standings, {period_title}**")
    for command in ("stats", "history"):
        expected = await harness.get_reply_text(f"!{command} Mo {period}")
        assert await harness.get_reply_text(f"!{command} Mo {period_title}") == expected


async def test_ranking_titles_are_accepted_as_typed(harness):
    titles = list(get_controls(await harness.send_message("!leaderboard")))[:7]
    phrases = dict(zip(titles, titles, strict=True)) | {
        "strike rate": "Strike rates",
        "improved": "Most improved",
        "nights won with handicap": "Handicap wins",
    }
    for phrase, title in phrases.items():
        assert (await harness.get_reply_text(f"!lb {phrase} last 7 days")).startswith(f"**{title}, last 7 days**")
    assert "not a number of games" in await harness.get_reply_text("!leaderboard last 10 games")


async def test_known_name_takes_precedence_over_period(harness):
    await harness.import_file("Date,Bowler,Score\n2025-05-06,Ann,100\n2025-05-06,May,110\n2025-06-03,May,200")
    await harness.send_message("!link Ann me")
    for command, expected_headline in {
        "stats May": "May averages 155",
        "stats May May": "May averages 110, May 2025",
        "stats June May": "May averages 200, June 2025",
        "stats May in June": "May averages 200, June 2025",
        "stats May, last game": "May averages 200, last game",
        "stats May March": "May has no games in that time",
        "stats Zed March": "Zed has no games here.",
        "stats May last season": "This channel has no seasons yet.",
        "versus Ann May": "May averages 55 more than Ann",
        "versus Ann vs May May 2025": "May averages 10 more than Ann, May 2025",
        "versus Ann May June": "Ann has no games in that time",
        "history May june": "May's games, June 2025",
    }.items():
        assert (await harness.get_reply_text(f"!{command}")).startswith(f"**{expected_headline}**")


async def test_slash_commands_take_a_period_option(harness):
    await harness.import_file(LOG_CSV)
    for command, expected in {
        "stats": "Mo averages 220, December 2025",
        "history": "Mo's games, December 2025",
    }.items():
        assert expected in (await harness.mod.slash(harness.channel, command, period="dec")).response.content
    assert "not a period" in (await harness.mod.slash(harness.channel, "stats", period="soon")).response.content
    assert "Standings, 2025" in (await harness.mod.slash(harness.channel, "standings", period="2025")).response.content


async def test_paging_button_keeps_its_dates_on_a_later_day(harness):
    rows = [f"2025-12-26,Guest{index},{200 - index}" for index in range(13)]
    rows += [f"2025-12-26,Dave,{100 + index}" for index in range(12)]
    await harness.import_file("\n".join(["Date,Bowler,Score", *rows]))
    commands = ("leaderboard week", "standings week", "history Dave week", "history Dave last 11 games")
    leaderboard, standings, history, last_games = [await harness.send_message(f"!{text}") for text in commands]
    harness.advance_clock(3 * DAY)
    await harness.send_message("!score Dave: 250")
    await harness.restart_bot()
    page = await harness.press_control(leaderboard, "Next")
    assert page.content.startswith("**High games, 26 Dec 2025 to 1 Jan** · Guest0 leads")
    assert "14th Dave: 111" in page.attachments[0].description
    assert (await harness.press_control(standings, "Next")).content.startswith("**Standings, 26 Dec 2025 to 1 Jan**")
    assert (await harness.press_control(history, "Older")).content.count("· game") == 2
    page = await harness.press_control(last_games, "Older")
    assert page.content == "**Dave's last 11 games to 1 Jan** · page 2 of 2\n**101** · 26 Dec 2025 · game 2"
    page = await harness.press_control(page, "Don't count 101, 26 Dec 2025", harness.mod)
    assert "~~101~~" in page.content and "**100**" in page.content


async def test_season_phrases_and_typos(harness):
    await harness.import_file("Date,Bowler,Score\n2025-12-02,Dave,150")
    await harness.send_message("!season new Winter from 1 Dec", harness.mod)
    for command, expected_text in {
        "standings winter season": "Standings, Winter",
        "lb average the Winter season": "Averages, Winter",
        "stats Dave last 2 months": "Dave averages 150, 2 Nov 2025 to 1 Jan",
        "stats Dave last seson": "Did you mean last season?",
        "history Dave Wintr": "Did you mean Winter?",
        "stats Dave last fortnite": "last fortnite is not a period",
        "stats Marc": "Marc has no games here",
        "versus Dave Mary": "Mary has no games here",
        "lb Wintr": "Did you mean Winter?",
        "lb avrage month": "Did you mean average?",
        "lb last season": "No season has ended here yet.",
    }.items():
        assert expected_text in await harness.get_reply_text(f"!{command}")
    for command, title in {"standings": "Standings", "leaderboard": "High games"}.items():
        assert f"{title}, Winter" in (await harness.ann.slash(harness.channel, command, period="Win")).response.content
    assert "Preseason" not in get_controls(await harness.send_message("!leaderboard"))

"""Free-text posts: name resolution, dates, and questions about ambiguous input."""

import discord
import pytest

from tests.support.bot_harness import HOUR, get_controls
from tests.support.games import G137


@pytest.mark.parametrize("text", ["Cy 150", "@cy 150", "150 for Cy"])
async def test_member_without_posts_is_resolved_by_name(harness, text):
    reply = await harness.send_message(f"!score {text}")
    assert "I took Cy to be the member of that name." in reply.content
    await harness.send_message("!score 175", harness.cy)
    assert await harness.get_counted_games() == [("Cy", 150), ("Cy", 175)]
    assert await harness.get_leaderboard() == [("Cy", 175)]


async def test_resolved_member_can_be_permanently_changed_to_guest(harness):
    reply, post = await harness.send_message("!score me 142 Cy 150"), harness.last_sent
    assert "not your game" in (await harness.press_control(reply, "Make Cy a guest", harness.bo)).content
    assert "New guest: Cy." in (await harness.press_control(reply, "Make Cy a guest")).content
    await harness.edit_message(post, "!score me 142 Cy 155")
    assert str(harness.cy.id).encode() not in await (await harness.send_message("!export")).attachments[0].read()
    await harness.send_message("!score 100", harness.cy)
    assert await harness.get_leaderboard() == [("Cy (guest)", 155), ("Ann", 142), ("Cy", 100)]


async def test_name_resolves_only_to_unique_member_with_channel_access(harness):
    member_without_access = harness.add_member("Hal")
    overwrites = {member_without_access: discord.PermissionOverwrite(view_channel=False)}
    channel = harness.guild.create_text_channel("private", overwrites=overwrites)
    harness.add_member("sam1", nick="Sam"), harness.add_member("sam2", nick="Sam"), harness.add_member("Samantha")
    assert "New guests: Hal and Sam." in await harness.get_reply_text("!score Hal 150 Sam 160", channel=channel)


async def test_similar_name_offers_known_bowler(harness):
    await harness.send_message("!score Dave 100 Sue 101", harness.bo)
    reply = await harness.send_message("!score Dvae: 140 Sue: 111")
    assert (await harness.press_control(reply, "I meant Dave")).content.startswith("**Dave won by 29**")
    assert await harness.get_leaderboard() == [("Dave", 140), ("Sue", 111)]


async def test_single_unknown_name_can_be_reassigned_to_poster(harness):
    await harness.press_control(await harness.send_message("!score Kingpin: 140"), "That was me")
    await harness.press_control(
        await harness.send_message("!score Kingpin: 120", harness.bo), "That was me", harness.bo
    )
    assert await harness.get_counted_games() == [("Ann", 140), ("Bo", 120)]


async def test_question_requires_poster_or_moderator_and_survives_restart(harness):
    question = await harness.send_message("!score 72")
    assert await harness.get_counted_games() == [] and list(get_controls(question)) == [
        "Record",
        "Score as frames",
        "Fix",
        "Cancel",
    ]
    await harness.restart_bot()
    assert "whoever posted" in (await harness.press_control(question, "Record", harness.bo)).content
    assert (await harness.press_control(question, "Record", harness.mod)).content.startswith("**Ann bowled 72**")
    assert await harness.get_counted_games() == [("Ann", 72)]


async def test_question_expires_after_72_hours(harness):
    question = await harness.send_message("!score 72")
    harness.advance_clock(72 * HOUR)
    assert "closed" in (await harness.press_control(question, "Record")).content


async def test_ambiguous_edit_keeps_game_until_question_is_answered(harness):
    reply, post = await harness.send_message("!score 150"), harness.last_sent
    await harness.edit_message(post, "!score 72")
    assert "Kept as recorded: Ann's 150." in harness.refetch_message(reply).content
    await harness.press_control(reply, "Record")
    assert await harness.get_counted_games() == [("Ann", 72)]


async def test_reply_shows_earlier_night_and_edit_changes_it(harness):
    reply = await harness.send_message("!score 142 last night")
    assert reply.content == "**Ann bowled 142** · 31 Dec 2025"
    await harness.edit_message(harness.last_sent, "!score 142 on Monday")
    assert (await harness.get_reply_text("!history")).splitlines()[1:] == ["**142** · 29 Dec 2025 · game 1"]


async def test_sides_apply_only_within_their_post(harness):
    reply = await harness.get_reply_text("!score me 142 Dave 120 vs Bo 130 Sue 98")
    assert reply.splitlines()[:3] == [
        "**Ann & Dave won by 34**",
        "1st Ann 142 + Dave 120 = **262**",
        "2nd Bo 130 + Sue 98 = **228**",
    ]
    assert (await harness.get_reply_text("!night")).startswith("**Ann won the night by 12**")


async def test_explicit_handicap_affects_only_handicap_result(harness):
    assert "With league handicap, Ann won by 5: 180 to 175." in await harness.get_reply_text(
        "!score me 150+30 Dave 170+5"
    )
    assert await harness.get_leaderboard() == [("Dave", 170), ("Ann", 150)]


async def test_bowler_joining_in_game_2_is_omitted_from_game_1(harness):
    reply = await harness.send_message("!score Game 1\nme 120 Dave 110\nGame 2\nme 130 Dave 100 Sue 190")
    assert "Ann: 120 (won), 130;" in (alt_text := reply.attachments[0].description) and "Sue: 190 (won)" in alt_text


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [
        ("!score142", "bowled 142"),
        ("!Score: 142", "bowled 142"),
        ("!need200 X X", "200 is on"),
        (f"!explain why is Dave's {G137} so low?", "Dave's sheet makes 137"),
        ("!versus Dave & Sue", "Dave averages 10 more than Sue"),
        ("!vs Dave and Sue", "Dave averages 10 more than Sue"),
        ("!scores 142", "use `!score 142`"),
        *[(f"!{name}", "High games") for name in ("lb", "top", "scores", "highscores")],
    ],
)
async def test_command_aliases_and_syntax_variants_are_accepted(harness, text, expected_text):
    await harness.send_message("!score Dave 120 Sue 110")
    assert expected_text in await harness.get_reply_text(text)
    assert await harness.send_message("!scoreboard") is None


async def test_small_number_before_vs_is_parsed_as_handicap_or_total(harness):
    assert "With league handicap, Ann won by 5: 180 to 175." in await harness.get_reply_text(
        "!score me 150+30 vs Dave 170+5"
    )
    assert "Ann 142 + Dave 45 = **187**" in await harness.get_reply_text("!score me 142 Dave 45 vs Bo 130 Sue 38")


@pytest.mark.parametrize(
    ("holiday", "expected_night"),
    [("new years eve", "31 Dec 2025"), ("New Year’s Eve:", "31 Dec 2025"), ("boxing day", "26 Dec 2025")],
)
async def test_holiday_name_is_parsed_as_date(harness, holiday, expected_night):
    assert f"**Ann won by 11** · {expected_night}" in await harness.get_reply_text(f"!score {holiday} me 133 dave 122")

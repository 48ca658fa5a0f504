import pytest

from tests.support.bot_harness import DAY, HOUR
from tests.support.games import G137, G300


async def test_buttons_exclude_and_restore_game_after_restart(harness):
    reply = await harness.send_message(f"!score {G300}")
    await harness.restart_bot()
    assert "Not counted" in (await harness.press_control(reply, "Don't count it")).content
    assert await harness.get_leaderboard() == []
    await harness.press_control(reply, "Count it")
    assert await harness.get_leaderboard() == [("Ann", 300)]


async def test_decision_is_overridden_only_by_sufficient_authority(harness):
    reply = await harness.send_message(f"!score {harness.bo.mention} {G137}")
    assert "not your game" in (await harness.press_control(reply, "Don't count it", harness.cy)).content
    await harness.press_control(reply, "Don't count it", harness.ann)
    await harness.press_control(reply, "Count it", harness.bo)
    assert "The bowler decided" in (await harness.press_control(reply, "Don't count it", harness.ann)).content
    assert "The bowler decided" in await harness.get_reply_text("!undo")
    await harness.press_control(reply, "Don't count it", harness.mod)
    assert "A moderator decided" in (await harness.press_control(reply, "Count it", harness.bo)).content
    assert await harness.get_leaderboard() == []


async def test_repost_does_not_bypass_moderator_exclusion(harness):
    await harness.press_control(await harness.send_message(f"!score {G300}"), "Don't count it", harness.mod)
    assert (
        "A moderator decided"
        in (await harness.press_control(await harness.send_message(f"!score {G300}"), "Count it")).content
    )
    assert await harness.get_leaderboard() == []


async def test_repost_after_own_undo_is_counted(harness):
    for text in ("!score 150", "!undo", "!score 150"):
        await harness.send_message(text)
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_deleting_messages_removes_no_game(harness):
    reply = await harness.send_message("!score 150")
    await harness.mod.delete(harness.last_sent)
    await harness.mod.delete(reply)
    assert await harness.get_leaderboard() == [("Ann", 150)]
    assert "Off the board" in await harness.get_reply_text("!undo")


async def test_history_is_paginated_newest_first_and_can_exclude_games(harness):
    await harness.send_message("!score Uncle Bob: " + " ".join(map(str, range(101, 112))))
    harness.advance_clock(DAY)
    await harness.send_message(f"!score Uncle Bob: {G137}")
    reply = await harness.send_message("!history uncle bob")
    assert reply.content.startswith(f"**Uncle Bob's games** · page 1 of 2\n**137** · 2 Jan · game 1\n`{G137}`\n**111**")
    await harness.press_control(reply, "Older")
    assert "not your game" in (await harness.press_control(reply, "Don't count 101, 1 Jan", harness.bo)).content
    assert "~~101~~" in (await harness.press_control(reply, "Don't count 101, 1 Jan")).content
    assert ("Uncle Bob", 101) not in await harness.get_counted_games()
    assert "**101**" in (await harness.press_control(reply, "Count 101, 1 Jan")).content


@pytest.mark.parametrize(
    "edited_texts",
    [["300 300"], [G300], ["yesterday 300"], ["150", "300"], ["Me: 300 Dad: 100", "Dad: 100", "300 150"]],
)
async def test_edit_does_not_bypass_moderator_exclusion(harness, edited_texts):
    reply, post = await harness.send_message("!score 300"), harness.last_sent
    await harness.press_control(reply, "Don't count it", harness.mod)
    for text in edited_texts:
        await harness.edit_message(post, f"!score {text}")
    assert "by a moderator" in harness.refetch_message(reply).content
    assert ("Ann", 300) not in await harness.get_counted_games()


async def test_moderator_exclusion_survives_edit_repost_link_and_import(harness):
    reply, post = await harness.send_message("!score 300"), harness.last_sent
    await harness.press_control(reply, "Don't count it", harness.mod)
    await harness.edit_message(post, "!score 150")
    harness.advance_clock(HOUR)
    await harness.send_message("!score 300")
    await harness.send_message("!score Annie: 300")
    assert "that score was taken off: Ann's 300" in await harness.get_reply_text("!link Annie me")
    await harness.import_file("Date,Bowler,Score\n2026-01-01,Ann,300")
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_decision_applies_only_to_its_own_result(harness):
    reply, post = await harness.send_message("!score 200"), harness.last_sent
    await harness.press_control(reply, "Don't count it", harness.mod)
    await harness.press_control(reply, "Count it", harness.mod)
    assert "A moderator decided" in await harness.get_reply_text("!undo")
    await harness.edit_message(post, "!score 100")
    assert await harness.get_reply_text("!undo") == "**Off the board: Ann's 100.**"


@pytest.mark.parametrize("member_name", ["ann", "mod"])
async def test_exclusion_covers_duplicates_but_not_other_games_with_same_total(harness, member_name):
    first_reply = await harness.send_message("!score 150")
    await harness.send_message(f"!score {harness.ann.mention} 150 150", harness.bo)
    await harness.press_control(first_reply, "Don't count it", getattr(harness, member_name))
    assert await harness.get_counted_games() == [("Ann", 150)]
    await harness.press_control(first_reply, "Count it", getattr(harness, member_name))
    assert await harness.get_counted_games() == [("Ann", 150)] * 2


async def test_restored_game_and_its_repost_count_once(harness):
    first_reply = await harness.send_message(f"!score {G137}")
    await harness.press_control(first_reply, "Don't count it")
    second_reply = await harness.send_message(f"!score {G137}")
    for label in ("Don't count it", "Count it"):
        await harness.press_control(second_reply, label)
    await harness.press_control(first_reply, "Count it")
    assert await harness.get_counted_games() == [("Ann", 137)]


async def test_excluded_game_is_omitted_from_match_result(harness):
    reply = await harness.send_message(f"!score Me: {G137} Dad: {G300} Gran: 100")
    reply = await harness.press_control(reply, "Don't count Dad's 300")
    assert reply.content.startswith("**Ann won by 37**") and "taken off the board: Dad's 300" in reply.content
    assert "Dad" not in reply.attachments[0].description
    assert "Ann won by 37" in await harness.get_reply_text("!explain")

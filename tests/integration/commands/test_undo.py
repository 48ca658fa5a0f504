import pytest

from tests.support.bot_harness import DAY, get_controls

LOG_CSV = "Date,Bowler,Score\n2026-01-01,Dad,150\n2026-01-01,Dad,160\n"


async def test_undo_targets_own_latest_post_and_confirms_earlier_posts(harness):
    first_reply = await harness.send_message("!score 150")
    harness.advance_clock(DAY)
    await harness.send_message("!score Me: 160 Dad: 170")
    await harness.send_message("!score 180", harness.bo)
    undo_reply = await harness.send_message("!undo")
    assert undo_reply.content == "**Off the board: Ann's 160 and Dad's 170.**"
    question = await harness.send_message("!undo")
    assert "take off Ann's 150, posted on 1 Jan?" in question.content
    assert "not your game" in (await harness.press_control(question, "Take that off", harness.cy)).content
    assert "Ann's 150, from 1 Jan" in (await harness.press_control(question, "Take that off")).content
    assert "Count it" in get_controls(harness.refetch_message(first_reply))
    await harness.press_control(undo_reply, "Count them")
    assert await harness.get_counted_games() == [("Ann", 160), ("Bo", 180), ("Dad", 170)]
    assert "nothing to undo" in await harness.get_reply_text("!undo", harness.cy)


@pytest.mark.parametrize("text", ["!score 150", "!score X X", "!score X 65", "!score", "!import"])
async def test_undo_after_post_without_new_games_changes_nothing(harness, text):
    await harness.send_message("!score 150", harness.mod)
    await harness.send_message(text, harness.mod)
    assert "nothing changed" in await harness.get_reply_text("!undo", harness.mod)
    assert await harness.get_counted_games() == [("Mo", 150)]


async def test_undone_duplicate_is_not_counted_after_original_is_edited(harness):
    await harness.send_message("!score 150")
    post = harness.last_sent
    await harness.send_message("!score 150")
    await harness.send_message("!undo")
    await harness.edit_message(post, "!score 160")
    assert await harness.get_counted_games() == [("Ann", 160)]


async def test_undo_targets_referenced_post_or_named_bowler(harness):
    await harness.send_message("!score 100", harness.mod)
    reply, post = await harness.send_message("!score 150", harness.bo), harness.last_sent
    await harness.send_message("!score 160", harness.bo)
    assert "not your game" in await harness.get_reply_text("!undo", reply_to=post)
    assert "not your game" in await harness.get_reply_text(f"!undo {harness.bo.mention}")
    assert "Bo's 150" in await harness.get_reply_text("!undo", harness.mod, reply_to=reply)
    assert "Bo's 160" in await harness.get_reply_text(f"!undo {harness.bo.mention}", harness.mod)
    assert "holds no score" in await harness.get_reply_text(
        "!undo", harness.mod, reply_to=await harness.send_message("!help")
    )
    await harness.send_message("!score Me: 120 Dad: 130 Bo: 140")
    await harness.send_message("!undo Dad")
    await harness.send_message("!undo me", harness.bo)
    assert "Nobody here is called" in await harness.get_reply_text("!undo everything")
    assert await harness.get_counted_games() == [("Ann", 120), ("Mo", 100)]


async def test_count_button_restores_only_games_removed_by_that_undo(harness):
    await harness.send_message("!score Me: 150 Dad: 160 Gran: 170")
    reply = await harness.send_message("!score Me: 150 Dad: 160 Gran: 107 Sue: 99")
    await harness.press_control(reply, "Replace")
    await harness.press_control(reply, "Don't count Sue's 99")
    undo_reply = await harness.send_message("!undo")
    assert undo_reply.content.startswith("**Off the board: Gran's 107.**\nCounted again: Gran's 170.")
    await harness.press_control(undo_reply, "Count it")
    assert await harness.get_counted_games() == [("Ann", 150), ("Dad", 160), ("Gran", 107)]


@pytest.mark.parametrize("member_name", ["ann", "mod"])
async def test_corrected_repost_stays_counted_after_original_is_undone(harness, member_name):
    first_reply = await harness.send_message("!score Me: 150 Dad: 160 Gran: 170")
    await harness.press_control(await harness.send_message("!score Me: 150 Dad: 160 Gran: 107"), "Replace")
    assert "still counted once: Ann's 150 and Dad's 160" in await harness.get_reply_text(
        "!undo", getattr(harness, member_name), reply_to=first_reply
    )
    assert await harness.get_counted_games() == [("Ann", 150), ("Dad", 160), ("Gran", 107)]


async def test_moderator_undo_also_excludes_duplicates(harness):
    first_reply = await harness.send_message("!score 300")
    await harness.send_message("!score 300")
    await harness.send_message("!undo", harness.mod, reply_to=first_reply)
    assert await harness.get_counted_games() == []


async def test_restored_import_does_not_double_count_later_post(harness):
    reply = await harness.import_file(LOG_CSV)
    await harness.press_control(reply, "Undo the import", harness.mod)
    await harness.send_message("!score Dad: 150")
    await harness.press_control(reply, "Restore the import", harness.mod)
    assert await harness.get_counted_games() == [("Dad", 150), ("Dad", 160)]


async def test_undoing_import_keeps_games_of_overlapping_import(harness):
    first_reply = await harness.import_file(LOG_CSV)
    await harness.import_file(LOG_CSV + "2026-01-01,Dad,170\n")
    assert "not your import" in (await harness.press_control(first_reply, "Undo the import", harness.bo)).content
    assert "still counted once" in (await harness.press_control(first_reply, "Undo the import", harness.mod)).content
    assert await harness.get_counted_games() == [("Dad", 150), ("Dad", 160), ("Dad", 170)]
    await harness.press_control(first_reply, "Undo that one too", harness.mod)
    assert await harness.get_counted_games() == []


async def test_undo_after_duplicate_import_requires_confirmation(harness):
    await harness.import_file(LOG_CSV)
    assert "Nothing new" in (await harness.import_file(LOG_CSV)).content
    question = await harness.send_message("!undo", harness.mod)
    assert "take off the import of 2 games" in question.content and len(await harness.get_counted_games()) == 2
    await harness.press_control(question, "Take that off", harness.mod)
    assert await harness.get_counted_games() == []


async def test_undoing_own_post_does_not_exclude_another_members_post(harness):
    await harness.send_message("!score Bo 150, Al 210", harness.mod)
    await harness.send_message("!undo", harness.mod)
    await harness.send_message("!score me 150, Al 120", harness.bo)
    assert await harness.get_counted_games() == [("Al", 120), ("Bo", 150)]


async def test_undo_confirmation_is_stale_after_post_is_edited(harness):
    await harness.send_message("!score 150")
    post = harness.last_sent
    await harness.send_message("!score X X")
    question = await harness.send_message("!undo")
    await harness.edit_message(post, "!score 170")
    assert "out of date" in (await harness.press_control(question, "Take that off")).content

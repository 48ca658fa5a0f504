import pytest

from tests.support.bot_harness import HOUR, get_controls
from tests.support.games import G90, G137, G140


async def test_edit_updates_existing_reply_after_restart(harness):
    reply = await harness.send_message(f"!score {G137}")
    await harness.restart_bot()
    await harness.edit_message(harness.last_sent, f"!score {G140}")
    assert harness.channel.last_message.id == reply.id
    assert harness.refetch_message(reply).content.startswith("**Ann bowled 140** (was 137)")
    assert await harness.get_counted_games() == [("Ann", 140)]


async def test_invalid_sheet_edited_frame_by_frame_is_recorded_when_finished(harness):
    reply, post = await harness.send_message("!score X 65"), harness.last_sent
    for frame_count in range(1, 11):
        await harness.edit_message(post, "!score " + " ".join(G137.split()[:frame_count]))
        assert ("so far" in harness.refetch_message(reply).content) == (frame_count < 10)
    assert await harness.get_counted_games() == [("Ann", 137)]


@pytest.mark.parametrize("text", ["!score X 65", "!score X X", "!score", "never mind"])
async def test_invalid_edit_keeps_recorded_game(harness, text):
    reply, post = await harness.send_message(f"!score {G137}"), harness.last_sent
    original_text = reply.content
    await harness.edit_message(post, text)
    assert "Kept as recorded: Ann's 137." in harness.refetch_message(reply).content
    assert "Don't count it" in get_controls(harness.refetch_message(reply))
    assert await harness.get_counted_games() == [("Ann", 137)]
    await harness.edit_message(post, f"!score {G137}")
    assert harness.refetch_message(reply).content == original_text


async def test_edit_after_window_changes_nothing_and_notifies_once(harness):
    await harness.send_message("!score 150")
    post = harness.last_sent
    harness.advance_clock(72 * HOUR)
    await harness.edit_message(post, "!score 160")
    await harness.edit_message(post, "!score 170")
    assert sum("after 72 hours" in message.content for message in harness.channel.history()) == 1
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_edit_with_unchanged_text_sends_no_request(harness):
    await harness.send_message("!score 150")
    request_count = len(harness.env.http_requests)
    await harness.edit_message(harness.last_sent, "!score 150")
    harness.advance_clock(13 * HOUR)
    await harness.edit_message(harness.last_sent, "!score 150")
    assert len(harness.env.http_requests) == request_count


async def test_edit_matches_games_by_bowler_and_order(harness):
    reply, post = await harness.send_message(f"!score Bo: {G140}\nDad: {G137}\nGran: 100"), harness.last_sent
    await harness.press_control(reply, "Don't count Dad's 137")
    await harness.edit_message(post, f"!score Dad: {G90}\nBo: {G140}")
    assert "Dad's 90 (was 137)" in harness.refetch_message(reply).content
    assert "No longer counted: Gran's 100." in harness.refetch_message(reply).content
    assert await harness.get_counted_games() == [("Bo", 140), ("Dad", 90)]
    await harness.edit_message(post, "!score Gran: 100")
    await harness.edit_message(post, f"!score Gran: 100 Dad: {G137}")
    assert await harness.get_counted_games() == [("Gran", 100)]


async def test_removing_excluded_game_does_not_transfer_exclusion(harness):
    reply = await harness.send_message("!score 300 150")
    await harness.press_control(reply, "Don't count Ann's 300")
    await harness.edit_message(harness.last_sent, "!score 150")
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_duplicate_edited_to_different_total_is_counted(harness):
    await harness.send_message("!score 150")
    await harness.send_message("!score 150")
    await harness.edit_message(harness.last_sent, "!score 160")
    assert await harness.get_counted_games() == [("Ann", 150), ("Ann", 160)]


async def test_mistyped_command_runs_after_edit(harness):
    assert await harness.send_message("!scroe 150") is None
    await harness.edit_message(harness.last_sent, "!score 150")
    assert "bowled 150" in harness.channel.last_message.content


async def test_edit_resends_deleted_reply(harness):
    reply = await harness.send_message(f"!score Me: {G137} Dad: {G140}")
    await harness.mod.delete(reply)
    await harness.edit_message(harness.last_sent, f"!score Me: {G90} Dad: {G140}")
    assert "Dad won by 50" in harness.channel.last_message.content
    assert await harness.channel.last_message.attachments[0].read()


async def test_duplicate_is_counted_after_original_is_edited(harness):
    first_reply, post = await harness.send_message("!score 150"), harness.last_sent
    second_reply = await harness.send_message("!score 150")
    await harness.edit_message(post, "!score 160")
    assert await harness.get_counted_games() == [("Ann", 150), ("Ann", 160)]
    assert "Counted from another post: Ann's 150." in harness.refetch_message(first_reply).content
    assert (
        harness.refetch_message(second_reply).content == "**Ann bowled 150** · game 2\nNight so far: 160 + 150 = 310."
    )


async def test_history_hides_corrected_totals_and_restores_withdrawn_games(harness):
    await harness.send_message("!score 150 170")
    await harness.edit_message(harness.last_sent, "!score 160")
    history = await harness.send_message("!history")
    assert "150" not in history.content and "~~170~~ · 1 Jan · edited out" in history.content
    await harness.press_control(history, "Count 170, 1 Jan")
    assert await harness.get_counted_games() == [("Ann", 160), ("Ann", 170)]

"""Bowler identity: links, renames, and guests that share a name with a member."""

import pytest

from tests.support.bot_harness import HOUR, get_controls
from tests.support.games import G137


async def test_link_applies_to_past_and_future_games_and_is_reversible(harness):
    await harness.send_message("!score Dda: 150 Dad: 160")
    await harness.send_message("!link Dda Dad", harness.mod)
    assert "same bowler already" in await harness.get_reply_text("!link Dad Dda", harness.mod)
    assert "2 games moved" in await harness.get_reply_text(f"!link Dad {harness.bo.mention}", harness.mod)
    assert "already linked" in await harness.get_reply_text("!link Dad me", harness.cy)
    harness.advance_clock(HOUR)
    assert "**Bo bowled 170**" in await harness.get_reply_text("!score Dda: 170")
    assert "Only Bo or" in await harness.get_reply_text("!unlink Dad")
    await harness.send_message("!unlink Dad", harness.bo)
    assert await harness.get_leaderboard() == [("Dad", 170)]
    await harness.send_message("!unlink Dda", harness.mod)
    assert await harness.get_counted_games() == [("Dad", 160), ("Dda", 150), ("Dda", 170)]


async def test_same_sheet_under_linked_names_counts_once(harness):
    await harness.send_message(f"!score Dad: {G137}")
    second_reply = await harness.send_message(f"!score Pop: {G137}", harness.bo)
    assert "Posted twice, so counted once: Dad's 137." in await harness.get_reply_text("!link Pop Dad", harness.bo)
    assert await harness.get_counted_games() == [("Dad", 137)]
    assert "already posted" in harness.refetch_message(second_reply).content
    await harness.send_message("!unlink Pop", harness.bo)
    assert await harness.get_counted_games() == [("Dad", 137), ("Pop", 137)]


async def test_linking_guest_to_self_requires_approval_from_another_poster(harness):
    await harness.send_message("!score Dad: 150 160")
    await harness.send_message("!score Dad: 100", harness.cy)
    question = await harness.send_message("!link Dad me", harness.cy)
    assert "**Is Dad really Cy?** That would move 3 games." in question.content
    for member in (harness.cy, harness.bo):
        assert "takes a press from someone" in (await harness.press_control(question, "Yes, Dad is Cy", member)).content
    assert await harness.get_leaderboard() == [("Dad", 160)]
    assert "Dad is now Cy" in (await harness.press_control(question, "Yes, Dad is Cy")).content
    assert "erased too: Dad (3 games)" in await harness.get_reply_text("!forgetme", harness.cy)


async def test_link_approval_is_stale_after_target_is_linked(harness):
    await harness.send_message("!score Dad: 150")
    question = await harness.send_message("!link Dad Father", harness.cy)
    await harness.send_message("!link Father me", harness.cy)
    assert "out of date" in (await harness.press_control(question, "Yes, Dad is Father")).content


@pytest.mark.parametrize(
    ("typo", "arguments", "expected_name"),
    [
        ("Dvae", "Dvae Dave", "Dave"),
        ("Dvae", "Dvae David", "David"),
        ("Uncel Bob", "Uncel Bob, Uncle Bob", "Uncle Bob"),
        ("Uncel Bob", "Uncel Bob Uncle Bob", "Uncle Bob"),
        ("sue", "sue Sue", "Sue"),
    ],
)
async def test_sole_poster_of_guests_games_can_rename_guest(harness, typo, arguments, expected_name):
    await harness.send_message("!score Dave: 100", harness.bo)
    await harness.send_message(f"!score {typo}: 150")
    await harness.send_message(f"!link {arguments}")
    assert await harness.get_counted_games() == sorted([("Dave", 100), (expected_name, 150)])


async def test_guest_without_games_does_not_reserve_name(harness):
    await harness.import_file("Date,Bowler,Score\n2025-03-04,Zed,100")
    await harness.send_message("!undo", harness.mod)
    assert await harness.get_reply_text("!score 150", harness.add_member("Zed")) == "**Zed bowled 150**"
    await harness.send_message("!score Zed: 160")
    assert "Zed averages 155" in await harness.get_reply_text("!stats Zed")


async def test_guest_and_member_with_same_name_are_distinct_until_linked(harness):
    await harness.send_message("!score Zed: 100")
    zed = harness.add_member("Zed")
    reply = await harness.send_message("!score 150", zed)
    assert await harness.get_leaderboard() == [("Zed", 150), ("Zed (guest)", 100)]
    assert "Zed (guest) averages 100" in await harness.get_reply_text("!stats Zed (guest)")
    assert "Zed (guest) is not linked to you" in await harness.get_reply_text("!forgetme", zed)

    other_channel = harness.guild.create_text_channel("other")
    await harness.send_message("!score 90 95 yesterday", zed, other_channel)
    await harness.import_file(
        await (await harness.send_message("!export")).attachments[0].read(), channel=other_channel
    )
    assert await harness.get_leaderboard(channel=other_channel) == [("Zed", 150), ("Zed (guest)", 100)]

    label = "Join Zed (guest) to Zed"
    assert label in get_controls(await harness.send_message("!leaderboard"))
    assert "takes a press from someone else" in (await harness.press_control(reply, label, zed)).content
    linked_reply = await harness.press_control(reply, label)
    assert label not in get_controls(linked_reply) and "**Zed (guest) is now Zed.**" in linked_reply.content
    assert await harness.get_leaderboard() == [("Zed", 150)]


async def test_link_counts_fixed_game_once(harness):
    await harness.send_message("!score 125", harness.bo)
    await harness.fix_night(await harness.send_message("!score me 150 Smithy: 120"), "120", "125")
    await harness.send_message("!link Smithy Bo", harness.mod)
    assert await harness.get_counted_games() == [("Ann", 150), ("Bo", 125)]


async def test_copy_of_removed_game_stays_excluded_after_link_and_unlink(harness):
    await harness.send_message("!score Pop: 137", harness.bo)
    first_post = harness.last_sent
    await harness.send_message("!score Pop: 137")
    await harness.send_message("!undo", harness.mod, reply_to=first_post)
    await harness.send_message("!score Dad: 137")
    assert await harness.get_counted_games() == [("Dad", 137)]
    for command in ("!link Pop Dad", "!unlink Pop"):
        await harness.send_message(command, harness.mod)
        assert await harness.get_counted_games() == [("Dad", 137)]

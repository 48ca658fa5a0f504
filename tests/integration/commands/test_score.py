import re

import pytest

from bot.services import scores
from tests.support.bot_harness import DAY, HOUR, get_controls
from tests.support.games import G90, G137, G140, G300

G137_TABLE = """```
┌───┬───┬───┬───┬─────┐
│ 1 │ 2 │ 3 │ 4 │  5  │
│  X│- /│  X│5 -│  8 /│
│ 20│ 40│ 55│ 60│   79│
├───┼───┼───┼───┼─────┤
│ 6 │ 7 │ 8 │ 9 │ 10  │
│9 -│  X│8 1│1 -│4 / X│
│ 88│107│116│117│  137│
└───┴───┴───┴───┴─────┘
```"""


async def test_sheet_gets_table_and_persists_across_restart(harness):
    await harness.send_message(f"!score {G140}", harness.bo)
    await harness.send_message("!score 121")
    expected_notes = "Personal best, up from 121. 2nd in this channel, 3 behind Bo.\nNight so far: 121 + 137 = 258."
    assert (
        await harness.get_reply_text(f"!score {G137}") == f"**Ann bowled 137** · game 2\n{G137_TABLE}\n{expected_notes}"
    )
    await harness.restart_bot()
    assert await harness.get_leaderboard() == [("Bo", 140), ("Ann", 137)]


@pytest.mark.parametrize("prefix", ["!Score ", "! score\n", "<@{}> score ", "<@!{}>score “"])
async def test_prefix_and_mention_variants_invoke_command(harness, prefix):
    assert G137_TABLE in await harness.get_reply_text(prefix.format(harness.bot.user.id) + G137)


async def test_slash_command_accepts_mention(harness):
    result = await harness.ann.slash(harness.channel, "score", sheet=f"{harness.bo.mention} {G140} Dad: {G137}")
    assert result.response.content.startswith("**Bo won by 3**")
    assert f"/{result.response.id})" in await harness.get_reply_text("!leaderboard")


async def test_reply_announces_achievements(harness):
    async def get_achievements(text, author=None):
        harness.advance_clock(2 * DAY)
        return (await harness.get_reply_text(f"!score {text}", author)).split("```")[-1].split("**")[-1].strip()

    assert await get_achievements("9/ " * 9 + "9/9") == "A clean game!"
    assert await get_achievements(G90) == ""
    assert await get_achievements("190") == "Equals their best."
    assert await get_achievements("190", harness.bo) == "1st in this channel, tied with Ann."
    assert (await get_achievements(G300)).startswith("A perfect game! Personal best, up from 190. Channel record! 1st")


async def test_reply_shows_splits_fouls_and_normalized_marks(harness):
    reply = await harness.get_reply_text("!score (8)/ F9 -X X X X X X X XXS8")
    assert "│8s/│F 9│- /│" in reply and "│X X 8s│" in reply
    assert "Frame 3 is a spare: a strike takes the first ball." in reply


async def test_unfinished_game_is_not_recorded(harness):
    reply = await harness.send_message("!score X 7/ 9")
    assert "48 so far" in reply.content and "can reach 269. Not recorded" in reply.content
    assert list(get_controls(reply)) == ["Fix", "Explain"]
    assert await harness.get_counted_games() == []


async def test_score_without_arguments_shows_valid_examples(harness):
    examples = re.findall("`(.+)`", await harness.get_reply_text("!score"))
    assert [(await harness.get_reply_text(example)).split("**")[1] for example in examples] == [
        "Ann bowled 142",
        "Ann won by 22",
        "Ann bowled 137",
    ]


async def test_sheet_error_marks_invalid_span(harness):
    reply = await harness.get_reply_text("!score X 9/ 65 X 81")
    assert reply.startswith("**Frame 3 has 11 pins: 6 then 5.**")
    assert "```\nX 9/ 65 X 81\n     ^^\n```" in reply


async def test_duplicate_is_shown_and_counted_only_on_request(harness):
    await harness.send_message(f"!score {G137}")
    reply = await harness.send_message(f"!score {harness.ann.mention} {G137.lower()}", harness.bo)
    assert G137_TABLE in reply.content and "Not counted: already posted" in reply.content
    assert await harness.get_counted_games() == [("Ann", 137)]
    await harness.press_control(reply, "Count it")
    assert await harness.get_counted_games() == [("Ann", 137)] * 2


async def test_night_ends_at_5_am(harness):
    harness.advance_clock(9.9 * HOUR)
    await harness.send_message("!score 150")
    harness.advance_clock(0.1 * HOUR)
    await harness.record_score("150")
    assert (await harness.get_reply_text("!history")).splitlines()[1:] == [
        "**150** · 2 Jan · game 1",
        "**150** · 1 Jan · game 1",
    ]


async def test_equal_totals_are_duplicates_only_across_posts(harness):
    await harness.send_message("!score 150 150")
    await harness.send_message("!score 150 150 150")
    assert await harness.get_counted_games() == [("Ann", 150)] * 3


async def test_different_sheets_with_same_total_both_count(harness):
    await harness.send_message(f"!score {G90}")
    await harness.send_message("!score " + "81 " * 10)
    assert "already posted" in await harness.get_reply_text("!score Score: 90")
    assert await harness.get_counted_games() == [("Ann", 90)] * 2


async def test_sheet_can_replace_total_only_game(harness):
    await harness.send_message("!score 137")
    await harness.send_message(f"!score {G137}")
    assert await harness.get_counted_games() == [("Ann", 137)]
    assert "Strikes" in await harness.get_reply_text("!stats")


async def test_corrected_repost_offers_replacement(harness):
    first_reply = await harness.send_message(f"!score {G137}")
    reply = await harness.send_message(f"!score {G137.replace('5-', '5/')}")
    assert "Replace" not in get_controls(await harness.press_control(reply, "Replace"))
    assert await harness.get_counted_games() == [("Ann", 155)]
    assert "Not counted" in harness.refetch_message(first_reply).content
    harness.advance_clock(HOUR)
    later_reply = await harness.send_message(f"!score {G137.replace('5-', '53')}")
    assert list(get_controls(later_reply)) == ["Fix", "Explain", "Don't count it"]
    assert await harness.get_counted_games() == [("Ann", 143), ("Ann", 155)]


async def test_claimed_total_is_checked_and_computed_total_is_recorded(harness):
    assert "137 is right." in await harness.get_reply_text(f"!score {G137} = 137")
    assert "make 137, not 94. Leaving out the bonuses would give 94." in await harness.get_reply_text(
        f"!score {G137} 94", harness.bo
    )
    harness.advance_clock(DAY)
    assert (await harness.get_reply_text(f"!score {G137} = 250")).endswith("The frames make 137, not 250.")
    assert {total for _, total in await harness.get_counted_games()} == {137}


async def test_bot_authors_and_unknown_commands_are_ignored(harness):
    other_bot = harness.guild.add_member(harness.env.create_user("Robot", bot=True))
    assert await harness.send_message("!play something") is None
    assert await harness.send_message(f"!score {G137}", other_bot) is None
    assert "does not bowl" in await harness.get_reply_text(f"!score {other_bot.mention} 150")


async def test_unexpected_exception_sends_error_reply_and_logs_traceback(harness, monkeypatch):
    monkeypatch.setattr(scores, "record_entries", lambda *_: 1 / 0)
    harness.expected_failures = ["record_score failed"]
    assert "Sorry" in await harness.get_reply_text("!score 150")


async def test_direct_message_channel_has_separate_board(harness):
    await harness.ann.send_dm("!score 150")
    await harness.ann.send_dm("!leaderboard")
    assert "[1 Jan](https://discord.com/channels/@me/" in harness.ann.user.dm_channel.last_message.content
    assert await harness.get_leaderboard() == []

"""`!need` as a follow-up to games that are already posted, and its odds."""

import re

import pytest

from bot.presenters.odds import describe_next_game
from scoring.odds import BowlerRecord
from tests.support.bot_harness import HOUR
from tests.support.games import G90, G137

LIVE_FRAMES = "X X 9/ 81"
EIGHT_FRAMES = "9- " * 8


def parse_chances(reply):
    return dict(re.findall(r"^\*\*(\w+)\*\* ([<>]?\d+)%", reply, re.MULTILINE))


def parse_target_chance(reply):
    return int(re.search(r"Chance: [<>]?(\d+)%", reply)[1])


async def assert_replies_contain(harness, expected_by_arguments, who=None):
    for arguments, expected in expected_by_arguments.items():
        assert expected in await harness.get_reply_text(f"!need {arguments}", who), arguments


@pytest.mark.parametrize("later_post", ["Dave: 120", "60", "150", G90, "Dave: X 72"])
async def test_live_game_survives_another_post(harness, later_post):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    await harness.send_message(f"!score {later_post}")
    reply = await harness.get_reply_text("!need 200")
    assert reply.startswith("Ann: **200 is on.**") and "from frame 5 makes 200" in reply
    assert ("assumes that the 150 posted since was another game" in reply) == (later_post == "150")


@pytest.mark.parametrize("first_frames", [LIVE_FRAMES, "X X 9/ 8", "X X 9/ 72"])
async def test_finished_sheet_ends_live_game(harness, first_frames):
    await harness.send_message(f"!score {first_frames}")
    await harness.send_message(f"!score {LIVE_FRAMES} 9- 9- 9- 9- 9- 9-")
    assert "from frame 1" in await harness.get_reply_text("!need 200")


async def test_live_game_expires(harness):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    harness.advance_clock(13 * HOUR)
    assert "from frame 1" in await harness.get_reply_text("!need 200")


async def test_series_counts_game_once_after_its_total_is_posted(harness):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    await harness.send_message("!score 150")
    await assert_replies_contain(harness, {"450": "300 over 2 games after 150", "280 series": "130 over 2 games"})


async def test_target_wordings_use_live_game(harness):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    wordings = ["200?", "can i still make 200", "how many more do I need to hit 200 😭", "a 200 game", "to beat 199"]
    wordings += ["to tie 200", "200 in game 2", "200.5"]
    await assert_replies_contain(harness, dict.fromkeys(wordings, "from frame 5 makes 200"))
    await assert_replies_contain(harness, dict.fromkeys(["X X X for 200", "to beat 199 X X X"], "frame 4 makes 200"))
    expected = {"can I still make 90 with 72 81": "from frame 3 makes 90", "Dave 200 X X": "from frame 3 makes 200"}
    await assert_replies_contain(harness, expected)


async def test_finished_rival_sets_target(harness):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    await harness.send_message("!score X 72 X", harness.cy)
    await harness.send_message("!score 171", harness.cy)
    await harness.send_message("!score 120", harness.bo)
    wordings = ["to beat Cy", "beat cy?", f"to beat <@{harness.cy.id}>", "Cy", "to beat Bo and Cy", "me vs Cy"]
    expected = dict.fromkeys(wordings, "Ann: **Beating Cy's 171 takes 172.**")
    expected |= {
        "to beat Cy, what do I need": "from frame 5 makes 172",
        "to tie Cy": "**Matching Cy's 171 takes 171.**",
        "to beat Cy's 171": "from frame 5 makes 172",
        "to beat Cy with X X X": "from frame 4 makes 172",
        "200 to beat Cy": "from frame 5 makes 200.\nCy finished on 171, so 172 is sure to win.",
        "600 to beat Cy": "200 a game",
    }
    await assert_replies_contain(harness, expected)
    await assert_replies_contain(
        harness, {"to beat Cy": "frame 1 makes 172", "Ann to beat me": "makes 121"}, harness.bo
    )


async def test_rival_total_already_beaten_or_out_of_reach(harness):
    await harness.send_message(f"!score Me: {EIGHT_FRAMES} Dave: 140 Sue: = 60")
    expected = {
        "to beat Dave": "**Beating Dave's 140 is out of reach.** The maximum is 132.",
        "to beat Sue": "**Beating Sue's 60 is already certain.**",
        "to beat Daev": "Did you mean Dave?",
        "to beat Zed with X X": "**That rival has no games here.**",
    }
    await assert_replies_contain(harness, expected)
    harness.advance_clock(48 * HOUR)
    await assert_replies_contain(harness, {"to beat Dave": "**Dave has no game tonight.**"})


async def test_finished_sender_against_live_rival(harness):
    await harness.send_message("!score 100")
    await harness.send_message(f"!score {EIGHT_FRAMES}", harness.cy)
    await assert_replies_contain(harness, dict.fromkeys(["to beat Cy", ""], "· finished on 100."))


async def test_average_target_gives_next_game_or_series(harness):
    await assert_replies_contain(harness, {"to raise my average to 150": "no average to raise yet"})
    await harness.send_message("!score 140 150 139")
    wordings = ["to raise my average to 150", "150 average", "avg 150", "to raise my average by 7"]
    wordings += ["to get my average from 143 to 150 in 3 games"]
    expected = dict.fromkeys(wordings, "**171 in the next game raises the average from 143 to 150.**")
    expected |= {
        "average 145": "Or bowl a 441 series, 147 a game.",
        "to raise my average": "**147 in the next game raises the average from 143 to 144.**",
        "to average 200": "**A 771 series, 257 a game, raises the average from 143 to 200.**",
        "to average 280": "30 games at 294 or 100 games at 285 would do it.",
        "average 300": "out of reach",
        "to keep my 140 average": "**131 in the next game keeps the average at 140 or more.**",
        "average 90": "**The average stays at 90 or more,**",
        "to beat my best": "takes 151",
    }
    await assert_replies_contain(harness, expected)
    await assert_replies_contain(harness, {"Ann's average to 150": "Ann: **171 in the next game"}, harness.bo)
    await harness.send_message(f"!score {LIVE_FRAMES}")
    await assert_replies_contain(
        harness, {"to raise my average to 150": "Ann: **171 in this game", "avg 150": "frame 5"}
    )


@pytest.mark.parametrize(("total", "expected_average"), [(170, 149), (171, 150)])
async def test_stated_game_is_least_that_raises_average(harness, total, expected_average):
    await harness.send_message(f"!score 140 150 139 {total}")
    assert f"averages {expected_average}" in await harness.get_reply_text("!stats")


async def test_live_games_in_separate_posts_get_chances(harness):
    await harness.send_message("!score X X X X X", harness.mod)
    harness.advance_clock(3 * HOUR)
    await harness.send_message(f"!score {LIVE_FRAMES}")
    await harness.send_message("!score Me: X 72 X Will: 9- 9- 9-", harness.cy)
    for arguments in ("", "who will win", "can Cy still win", "odds", "to beat everyone"):
        chances = parse_chances(await harness.get_reply_text(f"!need {arguments}", harness.bo))
        assert list(chances) == ["Ann", "Cy", "Will"] and 97 <= sum(map(int, chances.values())) <= 101


async def test_previous_game_is_not_part_of_match(harness):
    await harness.send_message("!score X -/ X", harness.bo)
    await harness.send_message(f"!score {G137}", harness.bo)
    await harness.send_message("!score 120")
    await harness.send_message(f"!score {LIVE_FRAMES}")
    assert "Give a target, or a rival" in await harness.get_reply_text("!need")


async def test_chance_follows_average(harness):
    match = "!need Me: X 72 9/ Dave: X 72 9/"
    even_chances = parse_chances(await harness.get_reply_text(match))
    unknown_chance = parse_target_chance(await harness.get_reply_text("!need 160"))
    assert even_chances["Ann"] == even_chances["Dave"] == "49"
    await harness.send_message("!score Me: 181 175 190 168 Dave: 101 95 110 104")
    reply = await harness.get_reply_text(match)
    assert int(parse_chances(reply)["Ann"]) > 85 and "averages: Ann 178 and Dave 102" in reply
    assert parse_target_chance(await harness.get_reply_text("!need 160")) > 50 > 10 > unknown_chance


@pytest.mark.parametrize(
    ("winning_total", "expected_chances"),
    [
        (71, {"Ann": "100", "Dave": "0"}),
        (72, {"Ann": ">99", "Dave": "0"}),
        (131, {"Ann": "<1", "Dave": ">99"}),
        (132, {"Ann": "0", "Dave": ">99"}),
        (133, {"Ann": "0", "Dave": "100"}),
    ],
)
async def test_zero_and_hundred_percent_only_when_certain(harness, winning_total, expected_chances):
    reply = await harness.get_reply_text(f"!need Me: {EIGHT_FRAMES} Dave: = {winning_total}")
    assert parse_chances(reply) == expected_chances


async def test_typed_totals_stand_in_for_missing_average(harness):
    await assert_replies_contain(harness, {"600 210 195": "averaging 202 over 2 games"})


def test_next_game_sentence_escapes_names():
    sentence = describe_next_game("A*nn", BowlerRecord(1500, 10), "Dad", BowlerRecord())
    assert sentence == "Chance to win the next game: A\\*nn 80%, Dad 19%."


async def test_tie_is_reported_apart_from_wins(harness):
    reply = await harness.get_reply_text(f"!need Me: {EIGHT_FRAMES} 9- 9 Dave: = 90")
    tie_percent = int(re.search(r"A tie: (\d+)%", reply)[1])
    assert parse_chances(reply)["Dave"] == "0" and int(parse_chances(reply)["Ann"]) + tie_percent > 50
    assert "%" not in await harness.get_reply_text("!need Me: 150 Dave: 150")


async def test_typed_rival_is_set_against_live_game(harness):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    expected = {"to beat Dad X 72 X": "has 76, can reach 256", "to beat Dad X 72 X, I have X X X": "has 60"}
    await assert_replies_contain(harness, expected)


async def test_margin_is_added_to_the_rivals_total(harness):
    await harness.send_message("!score 150", harness.cy)
    await harness.send_message(f"!score {LIVE_FRAMES}", harness.bo)
    expected = {
        "to beat Cy by 20": "**Beating Cy's 150 by 20 takes 170.**",
        "to beat Cy by more than 20 pins": "takes 171",
        "to beat 180 by 20": "**200 is on.**",
        "to beat Bo by 20": "A margin needs a rival who has finished",
        "to win by 20": "A margin needs a rival who has finished",
    }
    await assert_replies_contain(harness, expected, harness.ann)


async def test_night_average_counts_only_tonights_games(harness):
    await harness.send_message("!score 140 150 139")
    await assert_replies_contain(harness, {"to keep my average": "**143 in the next game keeps the average at 143"})
    await assert_replies_contain(harness, {"to average 150 tonight": "**600 takes 171 in the last game,**"})
    harness.advance_clock(72 * HOUR)
    await harness.send_message("!score 110")
    expected = {
        "to average 150 tonight": "**450 takes 340 over 2 games after 110:**",
        "to get my average to 150 tonight": "raises the average from 134 to 150",
        "to average 150 this season": "Leave out the period",
    }
    await assert_replies_contain(harness, expected)


async def test_series_target_mentions_the_live_game(harness):
    await harness.send_message(f"!score {LIVE_FRAMES}")
    await assert_replies_contain(harness, {"a 500 series": "the live game, which has 76 and can reach 256"})

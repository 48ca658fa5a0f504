from io import BytesIO

import pytest
from PIL import Image

from bot.presenters.images.style import get_drawable_name
from tests.support.bot_harness import DAY, get_controls
from tests.support.games import G137, G140


async def test_match_reply_has_ranking_and_scorecard(harness):
    reply = await harness.send_message(f"!score {harness.bo.mention} {G140}\nDad: {G137}")
    assert reply.content == "**Bo won by 3**\nNew guest: Dad."
    (scorecard,) = reply.attachments
    assert Image.open(BytesIO(await scorecard.read())).format == "PNG"
    assert scorecard.description == f"Scorecard. Bo 140: {G140}. Dad 137: {G137}."


async def test_names_resolve_to_known_bowlers(harness):
    await harness.send_message("!score 100", harness.bo)
    await harness.send_message("!score O’Brien: 110")
    assert "New guest" not in await harness.get_reply_text("!score bo: 150 o'brien: 160 ANN: 170")
    assert await harness.get_leaderboard() == [("Ann", 170), ("O’Brien", 160), ("Bo", 150)]


async def test_name_shared_by_two_members_is_rejected(harness):
    await harness.send_message("!score 100", harness.bo)
    await harness.send_message("!score 110", harness.add_member("bo2", nick="Bo"))
    assert "More than one member here is called Bo" in await harness.get_reply_text("!score Dad: 150 Bo: 160")
    assert await harness.get_counted_games() == [("Bo", 100), ("Bo", 110)]


async def test_one_invalid_sheet_rejects_whole_post(harness):
    assert (await harness.get_reply_text(f"!score {G137}\nDad: X 65")).startswith("Dad's sheet: **Frame 2 has 11 pins")
    assert await harness.get_counted_games() == []


async def test_notes_for_later_pages_appear_on_first_page(harness):
    await harness.send_message("!score 160")
    reply = await harness.get_reply_text(f"!score Me: 150 160 Dad: 100 Dad: {G137} = 150")
    assert "already posted: Ann's 160" in reply and "Dad's 137: The frames make 137, not 150." in reply


async def test_each_game_can_be_excluded_individually(harness):
    reply = await harness.send_message("!score Me: 150 Dad: 160")
    assert "taken off the board: Dad's 160" in (await harness.press_control(reply, "Don't count Dad's 160")).content
    assert await harness.get_counted_games() == [("Ann", 150)]
    assert "Count Dad's 160" in get_controls(harness.refetch_message(reply))


async def test_handicap_requires_three_games_before_that_night(harness):
    await harness.send_message("!score Me: 200 200 200 Dad: 100 101")
    harness.advance_clock(DAY)
    for text in ("Me: 200 Dad: 102", "Me: 200 Dad: 101"):
        assert "handicap" not in await harness.get_reply_text(f"!score today {text}")
    harness.advance_clock(7 * DAY)
    # Ann averages 200 and gets 18; Dad averages 101 and gets 107.
    assert "With handicap, Dad won by 29: 227 to 198." in await harness.get_reply_text("!score Me: 180 Dad: 120")


async def test_newcomer_is_left_out_of_handicap_result(harness):
    await harness.send_message("!score Me: 200 200 200 Dad: 100 101 102")
    harness.advance_clock(7 * DAY)
    expected = "With handicap, Dad won by 29: 227 to 198. No average yet: Sue."
    assert expected in await harness.get_reply_text("!score Me: 180 Dad: 120 Sue: 250")
    assert expected in await harness.get_reply_text("!night")


async def test_text_beside_card_has_records_maxima_and_undrawable_names(harness):
    await harness.send_message("!score Me: 100 Dad: 139")
    harness.advance_clock(7 * DAY)
    reply = await harness.get_reply_text(f"!score Me: {G137}\n李雷: {G140}\nDad: X X")
    assert reply.splitlines()[1:3] == [
        "1st 李雷 **140**",
        "李雷's 140: channel record. Ann's 137: personal best. Dad can reach 300.",
    ]


async def test_tables_fill_message_limit_without_attach_files_permission(harness):
    restricted_channel = harness.create_restricted_channel("attach_files", "embed_links", "read_message_history")
    reply = await harness.send_message(
        "!score " + " ".join(f"Guest{index}: {G137}" for index in range(8)), channel=restricted_channel
    )
    assert not reply.attachments and reply.reference is None
    assert reply.content.count("**137**") == 8
    assert 4 <= reply.content.count("┌") == reply.content.count("```") / 2 < 8


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Zoë Ж", "Zoë Ж"),
        ("Bo 🎳", "Bo"),
        ("𝓑𝓸", "Bo"),
        ("李雷", "2nd place"),
        ("🎳", "2nd place"),
        ("שרה", "2nd place"),
    ],
)
def test_drawable_name_omits_unsupported_glyphs(name, expected):
    assert get_drawable_name(name, "2nd place") == expected

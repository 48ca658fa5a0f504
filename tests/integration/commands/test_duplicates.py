"""Duplicate detection and corrections."""

import pytest

from tests.support.bot_harness import DAY, HOUR, get_controls
from tests.support.games import G137

MATCH_TEXT = "Ann: 142 Dave: 120 Sue: 98"
MINUTE, UNTIL_MORNING = 60, 14 * HOUR


@pytest.mark.parametrize(
    ("steps", "expected_game_count"),
    [
        ([G137, HOUR, G137], 1),
        ([G137, UNTIL_MORNING, G137], 1),
        ([G137, 2 * DAY, G137], 2),
        ([f"{G137}\n{G137}"], 1),
        (["190", MINUTE, "190"], 1),
        (["190", HOUR, "190"], 2),
        (["190", "137", "190"], 3),
        (["190", "137", "190", "190"], 3),
        (["190 137", "190"], 2),
        (["190", HOUR, "Bo", "Ann: 190"], 1),
        (["190", UNTIL_MORNING, "Bo", "Ann: 190"], 2),
        (["190", HOUR, "201", HOUR, "190"], 3),
        (["190", HOUR, "190 201", HOUR, "190 201 190"], 3),
        (["190", HOUR, "201", HOUR, "190 201 188 170"], 4),
        (["190 201", HOUR, "190 188"], 4),
        (["142", HOUR, MATCH_TEXT], 3),
        (["137", HOUR, G137], 1),
        ([MATCH_TEXT, HOUR, MATCH_TEXT], 3),
        ([MATCH_TEXT, UNTIL_MORNING, "Bo", MATCH_TEXT], 3),
        ([MATCH_TEXT, UNTIL_MORNING, "Bo", "Dave: 120 Sue: 98 me: 130"], 4),
        (["142", "Dave: 120", "Sue: 98", UNTIL_MORNING, "Bo", MATCH_TEXT], 3),
        ([MATCH_TEXT, UNTIL_MORNING, "Ann: 150 Dave: 133 Sue: 98"], 6),
        ([MATCH_TEXT, MINUTE, "Bo", "Ann: 150 Dave: 133 Sue: 98"], 6),
        ([MATCH_TEXT, 2 * DAY, MATCH_TEXT], 6),
        (["me 150 Dave 140", DAY, "me 100 200 150 Dave 120 130 135"], 8),
        ([G137, UNTIL_MORNING, f"today {G137}"], 2),
        ([MATCH_TEXT, UNTIL_MORNING, f"today {MATCH_TEXT}"], 6),
        (["190", UNTIL_MORNING, "Bo", "Ann 190 last night"], 1),
        (["game 1: 190", MINUTE, "game 2: 190"], 2),
    ],
)
async def test_duplicate_posts_count_once(harness, steps, expected_game_count):
    """In `steps`, an int is a delay in seconds, "Bo" switches the author, and any other string is posted."""
    author = harness.ann
    for step in steps:
        if isinstance(step, int):
            harness.advance_clock(step)
        elif step == "Bo":
            author = harness.bo
        else:
            await harness.record_score(step, author)
    assert len(await harness.get_counted_games()) == expected_game_count


async def test_editing_one_game_keeps_other_duplicates_of_match(harness):
    harness.advance_clock(4 * HOUR)
    await harness.send_message("!score Me: 142 Dave: 120")
    post = harness.last_sent
    harness.advance_clock(9 * HOUR)
    await harness.send_message("!score Ann: 142 Dave: 120", harness.bo)
    await harness.edit_message(post, "!score Me: 142 Dave: 125")
    assert await harness.get_counted_games() == [("Ann", 142), ("Dave", 125)]


@pytest.mark.parametrize(
    ("first_text", "delay_seconds", "second_text", "expected_totals"),
    [
        ("187", MINUTE, "178", [178]),
        ("187", MINUTE, "87", [87]),
        ("Me 142 Dave 120", MINUTE, "Me 120 Dave 142", [120, 142]),
        ("Al 150 Ed 120", UNTIL_MORNING, "Al 150 Ed 102", [102, 150]),
        ("Al 150 Ed 120", HOUR, "Al 150 Ed 102", [102, 150]),
        (G137, MINUTE, G137.replace("81 1-", "1- 81"), [129]),
        (MATCH_TEXT, HOUR, MATCH_TEXT.replace("98", "89"), [89, 120, 142]),
        (MATCH_TEXT, UNTIL_MORNING, MATCH_TEXT.replace("98", "89"), [89, 120, 142]),
        (
            "Me: 150 160 170 Dad: 100 110 120",
            MINUTE,
            "Me: 150 160 170 Dad: 100 110 129",
            [100, 110, 129, 150, 160, 170],
        ),
    ],
)
async def test_probable_correction_changes_nothing_until_replace_is_pressed(
    harness, first_text, delay_seconds, second_text, expected_totals
):
    await harness.send_message(f"!score {first_text}")
    harness.advance_clock(delay_seconds)
    counted_before = await harness.get_counted_games()
    reply = await harness.send_message(f"!score {second_text}")
    assert list(get_controls(reply)) == ["Replace", "Record as new", "Fix", "Cancel"]
    assert await harness.get_counted_games() == counted_before
    assert "This replaces" in (await harness.press_control(reply, "Replace")).content
    assert sorted(total for _, total in await harness.get_counted_games()) == expected_totals


async def test_series_posted_game_by_game_is_not_correction(harness):
    await harness.send_message("!score 187")
    reply = await harness.send_message("!score 201")
    assert reply.content.splitlines() == [
        "**Ann bowled 201** · game 2",
        "Personal best, up from 187. Channel record!",
        "Night so far: 187 + 201 = 388.",
    ]
    assert list(get_controls(reply)) == ["Fix", "Don't count it"]
    assert await harness.get_counted_games() == [("Ann", 187), ("Ann", 201)]


async def test_replace_keeps_earlier_game_that_was_edited_meanwhile(harness):
    await harness.send_message("!score 187")
    post, reply = harness.last_sent, await harness.send_message("!score 178")
    assert "not your game" in (await harness.press_control(reply, "Replace", harness.cy)).content
    await harness.edit_message(post, "!score 210")
    await harness.press_control(reply, "Replace")
    assert await harness.get_counted_games() == [("Ann", 178), ("Ann", 210)]


async def test_reposted_series_with_typo_offers_replacement(harness):
    for text in ("190", "201", "175"):
        await harness.send_message(f"!score {text}")
        harness.advance_clock(HOUR)
    await harness.press_control(await harness.send_message("!score 190 210 175"), "Replace")
    assert await harness.get_leaderboard("series") == [("Ann", 575)]


async def test_replaced_total_does_not_exclude_later_game(harness):
    first_reply = await harness.send_message("!score 187")
    reply = await harness.press_control(await harness.send_message("!score 178"), "Replace", harness.mod)
    assert (
        "This replaces Ann's 187" in reply.content and "corrected later" in harness.refetch_message(first_reply).content
    )
    harness.advance_clock(HOUR)
    await harness.send_message("!score 187")
    assert await harness.get_counted_games() == [("Ann", 178), ("Ann", 187)]


async def test_reposted_game_number_replaces_only_that_game(harness):
    await harness.send_message("!score game 1 me 150")
    await harness.send_message("!score game 2 me 150")
    harness.advance_clock(HOUR)
    reply = await harness.press_control(await harness.send_message("!score game 2 me 201"), "Replace")
    assert "150 + 201 = 351" in reply.content


@pytest.mark.parametrize(
    ("delay_minutes", "text", "expected_games"),
    [
        (1, "Dave 145", [("Ann", 120), ("Ann", 170), ("Dave", 110), ("Dave", 145)]),
        (60, "correction: dave 157", [("Ann", 120), ("Ann", 170), ("Dave", 110), ("Dave", 157)]),
        (60, "actually i got 126 not 120", [("Ann", 126), ("Ann", 170), ("Dave", 110), ("Dave", 144)]),
    ],
)
async def test_correction_replaces_one_game_of_multi_bowler_post(harness, delay_minutes, text, expected_games):
    await harness.send_message("!score me 120 170 Dave 144 110")
    harness.advance_clock(60 * delay_minutes)
    reply = await harness.send_message(f"!score {text}")
    if "Replace" in get_controls(reply):
        await harness.press_control(reply, "Replace")
    assert await harness.get_counted_games() == expected_games


@pytest.mark.parametrize(
    ("text", "replaced_games"),
    [
        ("Bo 131 not 135", ["Bo's 135"]),
        ("Bo's 135 should be 131", ["Bo's 135"]),
        ("Bo 136*", ["Bo's 135"]),
        ("oops my first game was 138", ["Ann's 120"]),
        ("wrong way round, me 130 Bo 140", ["Ann's 140", "Bo's 130"]),
    ],
)
async def test_correction_replaces_only_referenced_games(harness, text, replaced_games):
    await harness.send_message("!score me 120 Bo 135")
    await harness.send_message("!score me 140 Bo 130")
    reply = await harness.send_message(f"!score {text}")
    if "Replace" in get_controls(reply):
        reply = await harness.press_control(reply, "Replace")
    assert f"This replaces {' and '.join(replaced_games)}." in reply.content
    assert len(await harness.get_counted_games()) == 4


@pytest.mark.parametrize(
    ("delay_seconds", "text", "is_last_night"),
    [
        (UNTIL_MORNING, "oops mine was 124", True),
        (UNTIL_MORNING, "Ed 97 Ann 142 Dave 120", True),
        (UNTIL_MORNING, "Ann 142 Dave 120 Ed 97 Al 88", True),
        (UNTIL_MORNING, "you forgot Ed, 97 101", True),
        (UNTIL_MORNING, "game 2 me 135", True),
        (DAY, "Dave 126 not 120", True),
        (UNTIL_MORNING, "forgot my shoes, 107", False),
        (UNTIL_MORNING, "oops, 87 today", False),
        (DAY, "oops, 87", False),
        (UNTIL_MORNING, "me 150 Dave 120", False),
    ],
)
async def test_post_referring_to_previous_night_is_assigned_to_it(harness, delay_seconds, text, is_last_night):
    harness.advance_clock(HOUR)
    await harness.send_message(f"!score {MATCH_TEXT}")
    harness.advance_clock(delay_seconds)
    await harness.record_score(text)
    await harness.edit_message(harness.last_sent, f"!score {text} lol")
    assert ("Sue" in (await harness.send_message("!night")).attachments[0].description) == is_last_night


async def test_reordered_duplicate_series_preserves_game_winners(harness):
    await harness.send_message("!score me 122 Bo 150")
    await harness.send_message("!score me 133 Bo 151")
    await harness.send_message("!score 151 150", harness.bo)
    assert "Bo: 150 (won), 151 (won)" in (await harness.send_message("!night")).attachments[0].description


async def test_correction_reply_needs_no_command(harness):
    reply = await harness.send_message("!score 143")
    assert "This replaces Ann's 143" in await harness.get_reply_text("oops mine was 134", reply_to=reply)
    assert await harness.get_counted_games() == [("Ann", 134)]
    assert await harness.send_message("nice 143", reply_to=reply) is None


async def test_match_result_includes_correction_only_while_counted(harness):
    match_reply = await harness.send_message("!score me 110 115 Dave 120 125")
    correction_reply = await harness.send_message("!score 151 not 115")
    assert "Ann won the night by 16" in harness.refetch_message(match_reply).content
    await harness.press_control(correction_reply, "Don't count it")
    await harness.press_control(match_reply, "Don't count Ann's 110")
    assert harness.refetch_message(match_reply).content.startswith("**Dave bowled 120 + 125 = 245**")


async def test_previous_night_series_total_is_not_recorded_as_game(harness):
    await harness.send_message("!score me 110 115 Bo 120 125")
    harness.advance_clock(UNTIL_MORNING)
    assert "added up" in await harness.get_reply_text("!score my total was 245", harness.bo)


async def test_late_posted_game_is_not_correction(harness):
    await harness.send_message("!score me 120 Bo 140")
    harness.advance_clock(HOUR)
    reply = await harness.send_message("!score oops forgot game 2 me 135 Bo 150")
    assert reply.content.splitlines() == [
        "**Bo won by 15** · game 2",
        "1st Bo **150** · channel record",
        "2nd Ann **135** · personal best",
        "Night so far: Bo leads by 35.",
    ]
    assert list(get_controls(reply)) == ["Fix", "Don't count Ann's 135", "Don't count Bo's 150"]
    assert await harness.get_counted_games() == [("Ann", 120), ("Ann", 135), ("Bo", 140), ("Bo", 150)]


async def test_copy_of_total_cannot_be_restored_over_its_frames(harness):
    await harness.send_message("!score Ann: 137", harness.bo)
    copy_reply = await harness.send_message("!score 137")
    await harness.send_message(f"!score {G137}")
    assert "on the board already, with its frames" in (await harness.press_control(copy_reply, "Count it")).content
    assert await harness.get_counted_games() == [("Ann", 137)]

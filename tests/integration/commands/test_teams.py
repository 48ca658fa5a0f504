"""`!teams`."""

from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.careers import PinCount
from bot.domain.people import Person
from bot.domain.teams import split_teams
from tests.support.bot_harness import DAY
from tests.support.season import compute_mean

NIGHT_TEXT = "!score Me: 179 180 181 Uncle Bob: 149 150 151 Dave: 139 140 141 Sue: 99 100 101"
EVEN_LINES = [
    "**Side A gives side B 9 pins a game**",  # handicaps: 36 + 108, less 63 + 72
    "Side A: Uncle Bob 150 + Dave 140 = **290**",
    "Side B: Ann 180 + Sue 100 = **280**",
]


async def test_teams_default_to_tonights_bowlers(harness):
    await harness.send_message(NIGHT_TEXT)
    assert (await harness.get_reply_text("!teams")).splitlines() == EVEN_LINES
    harness.advance_clock(DAY)
    assert "at least two bowlers" in await harness.get_reply_text("!teams")


@pytest.mark.parametrize(
    "text",
    [
        "Ann Uncle Bob Dave Sue",
        "me, uncle bob, dave and sue",
        "{ann} Sue & Dave Uncle Bob",
        "Sue\nDave\nUncle Bob\nme",
        "me Dave, Sue Uncle Bob",
        "Ann me Dave dave Sue Uncle Bob",
        "for Ann, Dave, Sue and Uncle Bob?",
    ],
)
async def test_teams_accept_names_as_typed(harness, text):
    await harness.send_message(NIGHT_TEXT)
    assert (await harness.get_reply_text(f"!teams {text.format(ann=harness.ann.mention)}")).splitlines() == EVEN_LINES


async def test_uneven_sides_and_missing_averages_are_stated(harness):
    await harness.send_message(NIGHT_TEXT)
    await harness.send_message("!score 121", harness.bo)
    assert (await harness.get_reply_text("!teams me, Dave, Sue, Bo, Aunt Flo")).splitlines() == [
        "**Side A gives side B 3 pins a bowler**",
        "Side A: Dave 140, Aunt Flo 135 · **137.5** a bowler",
        "Side B: Ann 180, Bo 121, Sue 100 · **133.67** a bowler",
        "It is 2 against 3, so compare pins per bowler.",
        "No average yet, so taken as the group's 135: Aunt Flo.",
        "From fewer than 3 games: Bo.",
    ]


async def test_teams_without_any_average_and_beyond_the_limit(harness):
    lines = (await harness.get_reply_text("!teams Al Bea Cal Di")).splitlines()
    assert lines == [
        "**Nobody has an average yet, so there are no pins to give**",
        "Side A: Al and Bea",
        "Side B: Cal and Di",
    ]
    assert "up to 32" in await harness.get_reply_text("!teams " + " ".join(f"N{index}" for index in range(40)))


@given(st.lists(st.integers(0, 300), min_size=2, max_size=9))
def test_split_is_as_close_as_exhaustive_search(averages):
    teams = split_teams({Person(f"N{index}"): PinCount(average, 1) for index, average in enumerate(averages)})
    sides = [[member.average for member in side] for side in teams]
    size = len(averages) // 2
    gaps = [
        abs(compute_mean(side) - compute_mean([sum(averages) - sum(side)]) / (len(averages) - size))
        for side in combinations(averages, size)
    ]
    assert sorted(sides[0] + sides[1]) == sorted(averages) and min(map(len, sides)) == size
    assert compute_mean(sides[0]) - compute_mean(sides[1]) == min(gaps)


@pytest.mark.parametrize("text", ["tonight", "everyone", "all of us", "2 teams", "week", "everyone tonight please"])
async def test_group_words_and_periods_select_bowlers(harness, text):
    await harness.send_message(NIGHT_TEXT)
    assert (await harness.get_reply_text(f"!teams {text}")).splitlines() == EVEN_LINES


@pytest.mark.parametrize("text", ["without Bo", "everyone except bo", "tonight but not Bo", "week, minus Bo"])
async def test_excluded_bowler_is_left_out(harness, text):
    await harness.send_message(NIGHT_TEXT)
    await harness.send_message("!score 121", harness.bo)
    assert (await harness.get_reply_text(f"!teams {text}")).splitlines() == EVEN_LINES


async def test_earlier_bowlers_are_selected_on_a_night_without_games(harness):
    await harness.send_message(NIGHT_TEXT)
    harness.advance_clock(7 * DAY)
    for text in ("last week", "everyone"):
        assert (await harness.get_reply_text(f"!teams {text}")).splitlines() == EVEN_LINES


async def test_unknown_words_do_not_become_bowlers(harness):
    await harness.send_message(NIGHT_TEXT)
    for text, expected_text in {
        "me Sue Dvae": "Did you mean Dave?",
        "me Sue Uncle": "Did you mean Uncle Bob?",
        "me, Dave Smith, Sue": "Did you mean Dave?",
        "without Dvae": "Did you mean Dave?",
        "without Gran": "Gran has no games here",
        "3 me Sue Dave": "two sides, not 3",
        "me Sue Dave randomly": "randomly has no games here",
        "me vs Sue vs Dave": "only two sides",
        "me Sue vs": "Each side takes a bowler",
        "me Sue vs Sue": "Sue is on both sides",
        'me Sue "Dav"': "group's 140: Dav.",
    }.items():
        assert expected_text in await harness.get_reply_text(f"!teams {text}")


async def test_given_sides_are_kept(harness):
    await harness.send_message(NIGHT_TEXT)
    for text in ("me Uncle Bob vs Dave Sue", "me and Uncle Bob against everyone"):
        assert (await harness.get_reply_text(f"!teams {text}")).splitlines() == [
            "**Side A gives side B 81 pins a game**",
            "Side A: Ann 180 + Uncle Bob 150 = **330**",
            "Side B: Dave 140 + Sue 100 = **240**",
        ]


async def test_short_or_long_form_of_a_name_is_no_newcomer(harness):
    await harness.send_message("!score Me: 150 Bobby: 140 Al: 130")
    assert "Did you mean Bobby?" in await harness.get_reply_text("!teams Ann Bo Al")
    assert "Did you mean Al?" in await harness.get_reply_text("!teams Ann Bobby Alfie")
    assert "Side A" in await harness.get_reply_text("!teams Ann Bobby Mel")


@pytest.mark.parametrize(
    ("text", "equivalent_text"),
    [
        ("plus Gran", "everyone and Gran"),
        ("with Gran", "everyone and Gran"),
        ("tonight + Gran and Flo", "everyone and Gran and Flo"),
        ("with Gran without Dave", "everyone and Gran without Dave"),
        ("with Dave and Sue", "Dave Sue"),
        ("Dave plus Sue", "Dave Sue"),
    ],
)
async def test_leading_plus_or_with_adds_to_everyone(harness, text, equivalent_text):
    await harness.send_message(NIGHT_TEXT)
    reply = await harness.get_reply_text(f"!teams {text}")
    assert "Side A" in reply and reply == await harness.get_reply_text(f"!teams {equivalent_text}")

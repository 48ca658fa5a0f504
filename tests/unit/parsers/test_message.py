"""The message parser. The inputs and expected values are model-labelled."""

import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from bot.domain.interpretations import MAX_INTERPRETATIONS, DoubtKind, IntentKind
from bot.domain.limits import MAX_GAMES_PER_MESSAGE
from bot.domain.people import Person, normalize_name
from bot.errors import UserError
from bot.parsers.message import is_correcting_reply, parse_message
from bot.parsers.message.dates import parse_nights
from bot.parsers.message.sheets import InvalidSheetError
from bot.templates import format_plain
from tests.support.games import G90, G137, G140, compute_reference_total, flatten_pins, format_frames, frames_strategy

ANN = Person("Ann", 1)
THURSDAY = "2026-01-01"
KNOWN_PEOPLE = {normalize_name(name): Person(name) for name in ("Raj", "Kit", "Old Tom", "Lucky", "Zed (guest)")}


def parse_result(text, known_people=KNOWN_PEOPLE, **options):
    return parse_message(text, ANN, THURSDAY, known_people, **options)


def parse_text(text, known_people=KNOWN_PEOPLE, **options):
    """Return the entries of a message that must be certain."""
    result = parse_result(text, known_people, **options)
    assert not result.doubts
    return result.entries


def format_entries(entries):
    """Format each entry as "name total", appending "…" if unfinished and "=N" for a claimed total N."""
    return ", ".join(
        f"{person.name or person.user_id} {score.total}{'' if score.is_finished else '…'}"
        + ("" if score.claimed is None else f"={score.claimed}")
        for person, score, *_ in entries
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"<@7> {G140}\nDad: {G137}", "7 140, Dad 137"),
        (f"{G140} Uncle Bob: {G137} <@!7>: {G90}", "Ann 140, Uncle Bob 137, 7 90"),
        (f"Bo: {G140}, and O’Brien:{G137}", "Bo 140, O’Brien 137"),
        (f"- **Bo:** {G140}\n- __Dad__: {G137}", "Bo 140, Dad 137"),
        (f"```\n1. Bo: {G140}\n2. Dad: {G137}\n```", "Bo 140, Dad 137"),
        (
            "Lois Kent: 150\nPlayer 2: 160\nMalcolm X: 170\nG Force: 180",
            "Lois Kent 150, Player 2 160, Malcolm X 170, G Force 180",
        ),
        ("=1+1: 150 李雷： 160 🎳: 170 cool_guy_9: 180", "=1+1 150, 李雷 160, 🎳 170, cool_guy_9 180"),
        (f"Me: {G137} <@1> 150", "Ann 137, Ann 150"),
        ("dad: 150\nDAD: 160\nDad's game 3: 170", "dad 150, dad 160, dad 170"),
        (f"Lane 4: Game 1: {G137}\nGame #2: 150\nTotal: 287", "Ann 137, Ann 150"),
        ("Game 1:\nMe: 150\nBo: 170\nGame 2:\nMe: 180\nBo: 120", "Ann 150, Ann 180, Bo 170, Bo 120"),
        ("Game 1:\nMe: X X\nBo: X\nGame 2:\nMe: X\nBo: X", "Ann 30…, Ann 10…, Bo 10…, Bo 10…"),
        (f"Dad:\n{G137}\n{G140}", "Dad 137, Dad 140"),
        (f"Score: {G137}", "Ann 137"),
        (f"{G137} Total: 150", "Ann 137=150"),
        (f"{G137}\nScore: 137\n{G140}\nScore: 141\nTotal: 277", "Ann 137=137, Ann 140=141"),
        ("Raj 130, Raj’s girlfriend 91, Kit's wife Sue 120", "Raj 130, Raj's girlfriend 91, Sue 120"),
        ("150 for Raj's dad", "Raj's dad 150"),
        ("X -/ X 5- 8/\n9- X 81 1- 4/\nX", "Ann 137"),
        ("Frames 1-5: X -/ X 5- 8/\nFrames 6-10: 9- X 81 1- 4/X", "Ann 137"),
        ("Bo: X -/ X 5- 8/\nDad: X X\nBo: 9- X 81 1- 4/X", "Bo 137, Dad 30…"),
        (f"X X\n{G137}\n9/", "Ann 30…, Ann 137, Ann 10…"),
        (f"{G137} = 150", "Ann 137=150"),
        (f"{G137} 150", "Ann 137=150"),
        (f"{G137} (95)", "Ann 137=95"),
        (f"{G137}\n150", "Ann 137=150"),
        (f"{G137}\n= 72", "Ann 137=72"),
        (f"Dad: {G137}\nDad: 150", "Dad 137, Dad 150"),
        (f"{G137} 137 Dad: {G140} = 140", "Ann 137=137, Dad 140=140"),
        ("150, 162, 171 = 483", "Ann 150, Ann 162, Ann 171"),
        ("150/162/99", "Ann 150, Ann 162, Ann 99"),
        ("Scores: 150-162", "Ann 150, Ann 162"),
        ("Dad: 150 + 162 = 312", "Dad 150, Dad 162"),
        ("123-123-123-12-12-12", "Ann 27"),
        ("127-81", "Ann 19…"),
        ("72-81", "Ann 18…"),
        (f"{G137}: 137", "Ann 137=137"),
        (f"{G137} - 150", "Ann 137=150"),
        ("9 - " * 10 + "100", "Ann 90=100"),
        ("72 105 98", "Ann 72, Ann 105, Ann 98"),
        ("= 72 0", "Ann 72, Ann 0"),
        ("85", "Ann 85"),
        ("72 81", "Ann 18…"),
        ("72\n81", "Ann 18…"),
        ("", ""),
    ],
)
def test_parses_sheets_totals_and_names_with_colons(text, expected):
    assert format_entries(parse_text(text, {})) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("raj 131 KIT 87 me 156", "Raj 131, Kit 87, Ann 156"),
        ("Raj131 Kit87", "Raj 131, Kit 87"),
        ("131 Raj, 87 Kit, I had 156", "Raj 131, Kit 87, Ann 156"),
        ("156 Raj 131 Kit 87", "Ann 156, Raj 131, Kit 87"),
        ("156 and 140 for me, 131 for <@7>", "Ann 156, Ann 140, 7 131"),
        ("Raj 131 and 87 for Kit", "Raj 131, Kit 87"),
        ("Raj, Kit and me: 131, 87, 156", "Raj 131, Kit 87, Ann 156"),
        ("Raj and Kit both got 131", "Raj 131, Kit 131"),
        ("Raj beat me 131-156", "Raj 156, Ann 131"),
        ("lost to Raj 156 to 131", "Ann 131, Raj 156"),
        ("played Raj, I got 156 and he got 131", "Ann 156, Raj 131"),
        ("went with Raj and got 156", "Ann 156"),
        ("old tom 131 lucky 140", "Old Tom 131, Lucky 140"),
        ("Zed (guest) 131", "Zed (guest) 131"),
        ("@Yara 131", "Yara 131"),
        ("Nguyễn Văn Minh 155 me 140", "Nguyễn Văn Minh 155, Ann 140"),
        ("Me: 150 007: 160", "Ann 150, 007 160"),
        ("Raj 120 beat me 98", "Raj 120, Ann 98"),
        ("Raj 120 130 beat Kit 98 101", "Raj 120, Raj 130, Kit 98, Kit 101"),
        ("Bob the Builder: 150 The Hammer: 160 Mr. T: 170", "Bob the Builder 150, The Hammer 160, Mr. T 170"),
        ("A: 150 2pac: 160 Dad's Score: 170", "A 150, 2pac 160, Dad 170"),
        ("Xio (pb): 88 Otis (6) 85", "Xio 88, Otis 85"),
        ("Dad = 152", "Dad 152"),
        ("my son Otis got 54", "Otis 54"),
        ("Bob the Builder 150 me 120", "Bob the Builder 150, Ann 120"),
        ("my mate got 150, I got 132", "mate 150, Ann 132"),
        ("Raj K 131 Raj 140", "Raj K 131, Raj 140"),
        ("Will 131 Hope 87 Moose 140", "Will 131, Hope 87, Moose 140"),
        ("kwesi 131 ngozi 87", "kwesi 131, ngozi 87"),
        ("Дима 131 प्रिया 87 李雷140", "Дима 131, प्रिया 87, 李雷 140"),
        ("sniper99 131 me 140", "sniper99 131, Ann 140"),
        (f"Uncle Bob {G137}\nFred {G140}", "Uncle Bob 137, Fred 140"),
        ("Raj one thirty one Kit eighty seven me a hundred and five", "Raj 131, Kit 87, Ann 105"),
    ],
)
def test_assigns_scores_to_bowlers_in_free_text(text, expected):
    assert format_entries(parse_text(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Raj Yara Me\n131 87 156\n120 99 140", "Raj 131, Raj 120, Yara 87, Yara 99, Ann 156, Ann 140"),
        ("Raj Kit\nG1 131 87\nG2 120 99\nTotal 251 186", "Raj 131, Raj 120, Kit 87, Kit 99"),
        ("| Name | G1 | G2 | Total |\n|---|---|---|---|\n| Raj | 131 | 120 | 251 |", "Raj 131, Raj 120"),
        ("Name Avg 1 2\nRaj 160 131 120", "Raj 131, Raj 120"),
        ("1. Raj - 131\n2. Kit - 87", "Raj 131, Kit 87"),
    ],
)
def test_parses_tables(text, expected):
    assert format_entries(parse_text(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "156 🎳",
        "yesss 156 :tada: <:pin:123> xx",
        "personal best: 156",
        "Rubbish 156",
        "156 at Megabowl",
        "lanes 23 & 24, 7:30, £18: 156",
        "156 with 4 strikes and a 7-10 split",
        "made the 4-6-7! 156",
        "game over: 156",
        "Lane: 32 156",
        "waited 45 minutes, got 156",
        "156, up from 120",
        "156 avg 149",
        "156, 24 lanes all busy",
        "156 avg 149.5",
        "finally broke 150 with 156",
        "3/3 spares, 156",
        "156, can you believe it?",
        "156 thanks Raj",
        "Raj didn't bowl, I got 156",
        "rough night, my thumb hurts. 156",
        "felt awful but still got 156",
        "a well earned 156",
        "156, see you Tuesday",
        "9 28 48 67 76 96 116 135 144 156",
    ],
)
def test_ignores_unrelated_words_and_numbers(text):
    assert format_entries(parse_text(text)) == "Ann 156"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("me 156 140 Kit 90 81", "Ann 156, Ann 140, Kit 90, Kit 81"),
        ("Kit got 72", "Kit 72"),
        ("72 85", "Ann 72, Ann 85"),
        ("64. what a shambles", "Ann 64"),
        ("1) 150 2) 140", "Ann 150, Ann 140"),
        ("me 140 with handicap 170", "Ann 140"),
        ("Raj 130 - 140 me", "Raj 130, Ann 140"),
        ("me 120 then 130, Raj 110 then 140", "Ann 120, Ann 130, Raj 110, Raj 140"),
        ("me 133 Raj 141 beers on Raj", "Ann 133, Raj 141"),
        ("Took Ellie bowling, she got 67", "Ellie 67"),
        ("Raj 120 135\nKit 133 122\nTotal 253 257", "Raj 120, Raj 135, Kit 133, Kit 122"),
        ("Raj 72, Kit 81", "Raj 72, Kit 81"),
        ("Our granddaughter Maisie bowled 67", "Maisie 67"),
        ("Raj and I tied on 131", "Raj 131, Ann 131"),
        ("184 191 173 for a 548 set", "Ann 184, Ann 191, Ann 173"),
        ("#1: 135 #2: 122", "Ann 135, Ann 122"),
        ("Raj [126] 119 141", "Raj 119, Raj 141"),
        ("Raj casually put up 175", "Raj 175"),
        ("140 twice", "Ann 140, Ann 140"),
        ("Raj (190) 150 160", "Raj 150, Raj 160"),
        ("me X Kit 72", "Ann 10…, Kit 9…"),
        ("201 190 196 587", "Ann 201, Ann 190, Ann 196"),
        ("587 series! 201 190 196", "Ann 201, Ann 190, Ann 196"),
        (f"{G137} nice game", "Ann 137"),
        (f"{G137} but the screen said 147", "Ann 137=147"),
        (f"147: {G137}", "Ann 137=147"),
        (f"{G137} then 147", "Ann 137, Ann 147"),
    ],
)
def test_distinguishes_totals_frames_sums_and_claims(text, expected):
    assert format_entries(parse_text(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected_interpretations"),
    [
        ("72", ["Ann 72", "Ann 9…"]),
        ("Raj: 72 Kit: 81", ["Raj 72, Kit 81", "Raj 9…, Kit 9…"]),
        ("Yara 131", ["Yara 131", "Ann 131"]),
        ("Gazzaed got 131", ["Gazzaed 131", "Ann 131"]),
        ("Дима 131", ["Дима 131", "Ann 131"]),
        ("Rja 131 me 140", ["Rja 131, Ann 140", "Raj 131, Ann 140"]),
        ("131 <@7>", ["7 131", "Ann 131"]),
        ("bowling with Raj 131", ["Raj 131", "Ann 131"]),
        ("congrats Kit on the 190", ["Kit 190", "Ann 190"]),
        ("110 120 230", ["Ann 110, Ann 120", "Ann 110, Ann 120, Ann 230"]),
        ("156 (183)", ["Ann 156", "Ann 156, Ann 183"]),
        ("156, need 170 next time", ["Ann 156", "Ann 156, Ann 170"]),
        ("someone got 250 but I got 156", ["Ann 156", "Ann 250, Ann 156"]),
        ("I'm 55 today and bowled 156", ["Ann 156", "Ann 55, Ann 156"]),
        ("finally hit 200! 214", ["Ann 200, Ann 214", "Ann 214", "Ann 200"]),
        ("Raj 131 spud 120", ["Raj 131, spud 120", "Raj 131"]),
        ("me 172, Raj 143 (blind)", ["Ann 172, Raj 143", "Ann 172"]),
        ("me 161, Raj (sub) 172", ["Ann 161, Raj 172", "Ann 161"]),
        ("me 142 155 Raj 120 17", ["Ann 142, Ann 155, Raj 120, Raj 17", "Ann 142, Ann 155, Raj 120"]),
        ("me 150 Raj 140\n162 180", ["Ann 150, Ann 162, Raj 140, Raj 180"]),
        ("me 150 Raj 140\n162", ["Ann 150, Raj 140, Raj 162"]),
        ("150, Raj too", ["Ann 150"]),
        ("150 162 = 300", ["Ann 150, Ann 162"]),
        ("150 162 322", ["Ann 150, Ann 162"]),
        ("game 2: 140 125", ["Ann 140, Ann 125"]),
        ("Raj 190 175\nKit 133 152\nHandicap 88 88", ["Raj 190, Raj 175, Kit 133, Kit 152"]),
        (
            "Raj 190 175\nBlind 140 140",
            ["Raj 190, Raj 175", "Raj 190, Raj 175, Blind 140, Blind 140", "Raj 190, Raj 175, Raj 140, Raj 140"],
        ),
        ("Leadoff Rick 190 me 150", ["Leadoff Rick 190, Ann 150", "Ann 150"]),
        ("wore Raj's shoes and got 159", ["Raj 159", "Ann 159"]),
        ("Raj 131 Kit", ["Raj 131"]),
        ("9 pin 250", ["Ann 250", "Ann 9, Ann 250"]),
        ("me 140 Raj 130 game 2 150 120", ["Ann 140, Ann 150, Raj 130, Raj 120"]),
        ("Congrats Raj! 210", ["Raj 210", "Ann 210"]),
        ("Raj got me with a 170", ["Ann 170", "Raj 170"]),
        ("me 140 Raj 130 Blind 150", ["Ann 140, Raj 130", "Ann 140, Raj 130, Blind 150", "Ann 140, Raj 130, Raj 150"]),
        ("3 games: 150 160", ["Ann 150, Ann 160"]),
    ],
)
def test_uncertain_text_returns_interpretations(text, expected_interpretations):
    result = parse_result(text)
    assert result.doubts
    assert [format_entries(option.entries) for option in result.interpretations] == expected_interpretations


@pytest.mark.parametrize(
    ("text", "expected_word"),
    [
        ("my high game ever is 245", "ever"),
        ("no-tap night: me 245 Raj 300", "no-tap"),
        ("practice 150 160", "practice"),
        ("150. that was with bumpers", "bumpers"),
        ("me 150 Raj 140 Vacant 120", "Vacant"),
        ("me 150, Raj gave up at 58", "gave"),
        ("I would have had 160", "would"),
        ("league average is up to 186", "average"),
        ("236 on the wii", "wii"),
        ("the guys next door got 250", "guys"),
        ("she smashed it! 142", "she"),
        ("we got 262", "we"),
        ("remember when I bowled 201", "remember"),
        ("Raj got 210 right", "right"),
        ("roughly 160", "roughly"),
        ("about 160 170", "about"),
        ("~150", "~"),
        ("131?", "?"),
        ("150 to beat", "to"),
        ("150 last time", "last time"),
        ("lost 150-140", "lost"),
        ("100 strikes", "strikes"),
        ("beat my 150", "beat"),
        ("next friday 200", "next friday"),
        ("me 150 Team Raj: 160", "Team Raj"),
        ("please delete my 142", "delete"),
        ("150, in the 150s again", "150s"),
    ],
)
def test_qualifying_word_is_reported(text, expected_word):
    phrases = [doubt.subject for doubt in parse_result(text).doubts if doubt.kind is DoubtKind.UNKNOWN_WORD]
    assert any(f" {expected_word} " in f" {phrase} " for phrase in phrases)


@pytest.mark.parametrize(
    ("text", "expected_nights"),
    [
        ("3/4 131", [["2025-04-03"], ["2025-03-04"]]),
        ("Raj 131 last night Kit 87", [["2025-12-31", "2025-12-31"], [THURSDAY, "2025-12-31"]]),
        ("131, my arm hurts from yesterday", [["2025-12-31"], [THURSDAY]]),
        ("131 next game friday", [["2025-12-26"], [THURSDAY]]),
        ("Kit sat near the bar, Raj 131", [[THURSDAY]]),
    ],
)
def test_uncertain_date_returns_interpretation_per_night(text, expected_nights):
    result = parse_result(text)
    assert result.doubts
    assert [[entry.night for entry in option.entries] for option in result.interpretations] == expected_nights


@pytest.mark.parametrize(
    ("text", "expected_kind", "expected_wrong_total"),
    [
        ("145", IntentKind.NEW, None),
        ("145, actually decent", IntentKind.NEW, None),
        ("forgot my shoes, 145", IntentKind.NEW, None),
        ("and 145", IntentKind.CONTINUATION, None),
        ("oops, forgot Raj 145", IntentKind.ADDITION, None),
        ("mine was 145", IntentKind.POSSIBLE_CORRECTION, None),
        ("that was for Raj", IntentKind.POSSIBLE_CORRECTION, None),
        ("oops 145", IntentKind.CORRECTION, None),
        ("Raj not Rja", IntentKind.CORRECTION, None),
        ("154 I mean 145", IntentKind.CORRECTION, 154),
        ("145*", IntentKind.CORRECTION, None),
        ("145 not 154", IntentKind.CORRECTION, 154),
        ("Raj's 154 should be 145", IntentKind.CORRECTION, 154),
        ("change 154 to 145", IntentKind.CORRECTION, 154),
    ],
)
def test_parses_intent(text, expected_kind, expected_wrong_total):
    assert parse_result(text).intent[:2] == (expected_kind, expected_wrong_total)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("oops mine was 134", True), ("no, Raj got 145", True), ("nice 143", False), ("sorry about your 98 lol", False)],
)
def test_is_correcting_reply(text, expected):
    assert is_correcting_reply(text) == expected


def test_recent_date_needs_no_order():
    assert [entry.night for entry in parse_message("3/10 165", ANN, "2026-03-14", {}).entries] == ["2026-03-10"]
    assert not parse_message("3/10 165", ANN, "2026-03-14", {}).doubts


def test_known_name_takes_precedence_over_weekday():
    assert format_entries(parse_text("Sun 140", {"sun": Person("Sun")})) == "Sun 140"


def test_accepts_max_games_per_message_as_sheets():
    assert len(parse_text("\n".join(f"Raj: {G137}" for _ in range(MAX_GAMES_PER_MESSAGE)))) == MAX_GAMES_PER_MESSAGE


def test_known_member_name_is_unambiguous():
    yara = Person("Yara", 9)
    assert [entry.person for entry in parse_text("yara 131", {"yara": yara})] == [yara]


@pytest.mark.parametrize(
    ("text", "expected_error"),
    [
        ("301", "No game scores 301"),
        ("Raj 1310 Kit 87", "No game scores 1310"),
        ("Raj and Kit: 262", "what each bowler scored"),
        ("last week 131", "past nights"),
        ("2027-01-01 131", "past nights"),
        ("x" * 20 + "y" * 20 + ": 150", "too long for a name"),
        (" ".join(f"Guest{index}: 150" for index in range(9)), "too many bowlers"),
        ("150\n" * (MAX_GAMES_PER_MESSAGE + 1), "too many games"),
        pytest.param("150\n" * 900, "too much to read", id="900 games"),
        pytest.param("&" * 4000, "too much to read", id="4,000 signs"),
        ("140 x2", "after a total"),
    ],
)
def test_invalid_text_raises_user_error(text, expected_error):
    with pytest.raises(UserError, match=expected_error):
        parse_text(text)


@pytest.mark.parametrize(
    ("text", "expected_error", "expected_span_text", "expected_owner"),
    [
        ("62 71 65 81 90 72 63 54 81 72", "Frame 3 has 11 pins", "65", None),
        (f"{G137} 72", "A total goes after `=`", "72", None),
        (f"{G137} = X", "not a mark", "=", None),
        ("X -/ X 5- 8/\n9- X 85", "Frame 8 has 13 pins", "85", None),
        ("X 9/ 8? Dad: 150", "Frame 3", "?", ANN),
        ("me 150 Raj X 9/ K 81", "Frame 3", "K", KNOWN_PEOPLE["raj"]),
        ("X 9/ 5o 81 = 137", "Frame 3", "o", None),
        ("X 9/ 4/Z 137", "Frame 3", "Z", None),
        ("X 9/ nine X 81", "Frame 3", "n", None),
    ],
)
def test_invalid_sheet_error_has_span_and_owner(text, expected_error, expected_span_text, expected_owner):
    with pytest.raises(InvalidSheetError, match=expected_error) as exc_info:
        parse_text(text)
    error = exc_info.value.error
    assert (error.text[slice(*error.span)], exc_info.value.owner) == (expected_span_text, expected_owner)


@pytest.mark.parametrize(
    ("text", "expected_nights"),
    [
        ("131", [None]),
        ("131 this morning", [THURSDAY]),
        ("Raj 131, Kit 87, last night", ["2025-12-31"] * 2),
        ("May 5: 170", ["2025-05-05"]),
        ("monday 131, tuesday 140", ["2025-12-29", "2025-12-30"]),
        ("131 monday, 140 tuesday", ["2025-12-29", "2025-12-30"]),
        ("131, see you monday", [None]),
        (f"12/20 {G140}", ["2025-12-20"]),
    ],
)
def test_assigns_nights_to_entries(text, expected_nights):
    assert [(entry.night, entry.is_dated) for entry in parse_text(text)] == [
        (night or THURSDAY, bool(night)) for night in expected_nights
    ]


@pytest.mark.parametrize(
    ("text", "expected_nights"),
    [
        ("Thursday", [THURSDAY]),
        ("last thursday", ["2025-12-25"]),
        ("3 days ago", ["2025-12-29"]),
        ("Sat 20th December", ["2025-12-20"]),
        ("Jan 2", ["2025-01-02"]),
        ("Feb 29", ["2024-02-29"]),
        ("20.12.25", ["2025-12-20"]),
        ("2025-12-20", ["2025-12-20"]),
        ("3/4", ["2025-04-03", "2025-03-04"]),
        ("4/4", ["2025-04-04"]),
        *((text, []) for text in ("Feb 30", "2026-01-02", "last week", "few days ago", "friday 131", "")),
    ],
)
def test_parse_nights_returns_candidate_dates(text, expected_nights):
    assert parse_nights(text, THURSDAY) == expected_nights


@pytest.mark.parametrize(
    ("text", "expected_numbers"),
    [
        ("131 140", [None, None]),
        ("Game 1\nRaj 131\nGame 2\nRaj 140\nKit 87", [1, 2, 2]),
        ("2nd: 131 3rd: 140", [2, 3]),
        ("131 in game 2 and 140 in game 3", [2, 3]),
        ("131 140, the lanes were toast by the third game", [None, None]),
        ("109 and 160 in the second", [None, 2]),
        ("1st Raj 131 2nd Kit 87", [None, None]),
        ("Raj 131 me 150\n\nRaj 140 Kit 87", [1, 2, 1, 2]),
        ("Raj 131\n\nKit 87", [None, None]),
        ("Raj: 131 140 Kit: - 87", [None, None, 2]),
        ("Raj - 131 140\nKit - 87", [None, None, None]),
    ],
)
def test_assigns_game_numbers(text, expected_numbers):
    assert [entry.number for entry in parse_text(text)] == expected_numbers


@pytest.mark.parametrize(
    ("text", "expected_sides"),
    [
        ("me 156 Raj 131 vs Kit 87", [(1, None), (1, None), (2, None)]),
        ("me 156 Raj 131 = 287 vs Kit 87", [(1, None), (1, None), (2, None)]),
        ("me 156 vs Raj 131, Kit 87 vs Lucky 140", [(None, None)] * 4),
        ("Raj 131 vs Kit 87", [(None, None)] * 2),
        ("Team A: me 156 Raj 131 Team B: Kit 87", [(1, "Team A"), (1, "Team A"), (2, "Team B")]),
        ("Pin Pals\nme 156\nRaj 131\n\nGutter Rats:\nKit 87", [(1, "Pin Pals"), (1, "Pin Pals"), (2, "Gutter Rats")]),
    ],
)
def test_assigns_sides_and_teams(text, expected_sides):
    assert [(entry.side, entry.team) for entry in parse_text(text)] == expected_sides


@pytest.mark.parametrize(
    ("text", "expected_handicaps"),
    [
        ("150+30", [30]),
        ("150 + 162", [None, None]),
        ("me 150 162 hdcp 27 Raj 131", [27, 27, None]),
        ("Raj (hdcp 27) 131 Kit 87 +40", [27, 40]),
        ("150+30 = 180", [30]),
        ("me 225 hdcp -4, Raj 190 hdcp 25", [-4, 25]),
    ],
)
def test_parses_handicaps(text, expected_handicaps):
    assert [entry.handicap for entry in parse_text(text)] == expected_handicaps


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("72", "Ann 9…"),
        ("about 150?", "Ann 150"),
        ("what is X 9/ 72?", "Ann 46…"),
        ("is X X 9/?", "Ann 59…"),
        ("if I get 150", "Ann 150"),
        ("how does it work?", ""),
    ],
)
def test_what_if_mode_accepts_hypothetical_scores(text, expected):
    assert format_entries(parse_text(text, is_what_if=True)) == expected


NOTATION_PAGE = (Path(__file__).parents[3] / "docs/notation.md").read_text(encoding="utf-8")
DOCUMENTED_EXAMPLES = re.findall(r"^\| `(.+?)` \| (.+?) \|", NOTATION_PAGE.split("| Typed | Games |")[1], re.MULTILINE)


@pytest.mark.parametrize(("text", "expected"), DOCUMENTED_EXAMPLES)
def test_notation_page_messages_parse_as_documented(text, expected):
    try:
        result = parse_result(text, {})
    except InvalidSheetError, UserError:
        assert expected == "refused"
    else:
        assert expected == ("a preview" if result.doubts else re.sub(r"=\d+", "", format_entries(result.entries)))


@seed(1)
@given(frames_strategy, st.sampled_from("-0G"), st.sampled_from([" ", ", ", " | ", "\n"]))
def test_any_sheet_is_parsed_within_free_text(frames, miss_mark, separator):
    entries = parse_text(f"good night! Raj {format_frames(frames, miss_mark, separator)} lol")
    assert format_entries(entries) == f"Raj {compute_reference_total(flatten_pins(frames))}"


WORDS = "Raj Yara me my he and vs for by beat got both total hdcp avg about then friday one forty Team A G1 g x é 🎳"
TEXT_FRAGMENTS = [
    G137,
    "Game 1",
    "<@7>",
    "**",
    "\n",
    *["X", "72", "150", "10", "0", "5", "9/", "3/4", "999"],
    *"=:-,.?!+(/",
    *WORDS.split(),
]
USER_ERROR_PATTERN = "|".join(
    [
        r"No game scores \d+\.",
        r"I cannot find .+ among past nights\.",
        r"That is too much to read\.",
        r".+ is too long for a name\.",
        r"That is too many (bowlers|games)\.",
        r"I cannot place .+ after a total\.",
        r"I cannot tell what each bowler scored\.",
    ]
)
SHEET_ERROR_PATTERN = r"Frame (10|[1-9]) |After the tenth frame |The sheet goes on after frame 10"


@seed(1)
@settings(max_examples=1000, deadline=None)
@given(
    st.text() | st.builds(str.join, st.sampled_from(["", " "]), st.lists(st.sampled_from(TEXT_FRAGMENTS))),
    st.booleans(),
)
def test_any_text_returns_entries_or_interpretations_or_raises_user_error(text, is_what_if):
    try:
        result = parse_result(text, is_what_if=is_what_if)
    except UserError as error:
        assert re.fullmatch(USER_ERROR_PATTERN, format_plain(error.cause), re.DOTALL)
        assert format_plain(error.advice).endswith(".")
        return
    except InvalidSheetError as error:
        sheet_error = error.error
        assert re.match(SHEET_ERROR_PATTERN, sheet_error.cause)
        if sheet_error.span:
            start, end = sheet_error.span
            assert 0 <= start < end <= len(sheet_error.text)
        return
    assert 1 <= len(result.interpretations) <= (MAX_INTERPRETATIONS if result.doubts else 1)
    entries = [entry for interpretation in result.interpretations for entry in interpretation.entries]
    assert all(entry.person.name or entry.person.user_id for entry in entries)
    assert all(0 <= entry.score.total <= 300 and entry.night <= THURSDAY for entry in entries)


CERTAIN_MESSAGES = [
    "156",
    "150 162 171 = 483",
    "me 142 131 , Raj 120 155 , Kit 98 101",
    "Raj : 131 \n Kit : 87",
    "131 for Raj and 156 for me",
    "last night I got 156 with 4 strikes",
    "great night ! Raj got 131 and Kit got 187 lol",
    "game 1 : me 150 Raj 140 \n game 2 : me 160 Raj 130",
    "me 150 hdcp 27 Raj 131 vs Kit 87 Lucky 140",
    "Raj Kit me \n 131 87 156",
    f"Raj {G137} screen said 150",
]


@pytest.mark.parametrize("text", CERTAIN_MESSAGES)
@pytest.mark.parametrize("insertion", ["zork", "Zork", "зорк", "blind", "Blind", "not", "7", "17", "999", "1998"])
def test_inserting_unknown_word_or_stray_number_never_changes_certain_games(text, insertion):
    """Except where the word is a new guest's name in a lane, or makes the message a correction."""
    words, expected = text.split(" "), format_entries(parse_text(text))
    for index in range(len(words) + 1):
        try:
            result = parse_result(" ".join([*words[:index], insertion, *words[index:]]))
        except InvalidSheetError, UserError:
            continue
        games = format_entries([entry for entry in result.entries if entry.score.is_finished])
        is_new_guest = insertion.lower() in ("zork", "зорк") and insertion in games
        assert result.doubts or result.intent.wrong_total or is_new_guest or games in (expected, ""), index

"""For any input, replies stay within Discord's limits and user text is escaped."""

import random
import re

import pytest

from bot.client.dispatch import COMMANDS
from bot.presenters.formatting import escape_markdown, get_utf16_length
from bot.presenters.help import TOPICS
from tests.support.bot_harness import get_controls
from tests.support.games import G137, format_frames, generate_frames

ADVERSARIAL_NAMES = [
    "*" * 30 + "a_",
    "a`" * 16,
    "🎳" * 32,
    "ש" * 32,
    "a@everyone",
    "a<#1>[b](c)",
    "a||~~\\" * 5,
    "a```b",
    "{0}{p}",
    "W" * 32,
]
TEXT_FRAGMENTS = [
    *ADVERSARIAL_NAMES,
    G137,
    "X",
    "65",
    "150",
    "=",
    ":",
    "\n",
    " ",
    "```",
    "<@1>",
    "@here",
    "\u202e",
    "week",
    "9" * 30,
]
NAME_ERROR_PATTERN = r".+ is too long for a name|I cannot find the member you mentioned"
PARSE_ERROR_PATTERN = (
    r".+ is too long for a name|That is too much to read|No game scores \d+|Frame \d+ has|The sheet goes on"
)
SHORTCUT_PATTERN = rf".+ (averages 137|has no games)|There is no .+ leaderboard|That command shows|{NAME_ERROR_PATTERN}"
# The first line of each command's reply to the generated arguments, without its leading `**`.
HEADING_PATTERNS = {
    "explain": rf"How .+ makes \d+|.+ has no sheet|There is no score|{NAME_ERROR_PATTERN}|{PARSE_ERROR_PATTERN}",
    "averages": rf"Averages|{SHORTCUT_PATTERN}",
    "handicap": rf"Handicap wins|{SHORTCUT_PATTERN}",
    "improved": rf"Most improved|{SHORTCUT_PATTERN}",
    "periods": r"Periods",
    "export": r"This channel has 10 games",
    "forgetme": r"Erase you from Pinfall\?|`!forgetme` takes no name",
    "help": r"Pinfall scores your bowling",
    "history": rf".+'s games|.+ has no games here|{NAME_ERROR_PATTERN}",
    "import": r"There is no file to import",
    "leaderboard": r"High games|There is no .+ leaderboard|That command shows the leaderboard",
    "link": rf"Name the guest|.+ is not a guest here|.+ is now |{NAME_ERROR_PATTERN}",
    "need": rf"\d+ is on|Beating .+ takes|Give a target|{NAME_ERROR_PATTERN}|{PARSE_ERROR_PATTERN}",
    "fix": r"Press Fix to open .+|.+ is not a night that I can find",
    "night": r".+ tied the night|.+ is not a night that I can find",
    "score": rf".+ (bowled \d+|has \d+ so far|has no score)|I see no game's|Type your score|{PARSE_ERROR_PATTERN}",
    "season": r"There is no season called",
    "standings": r"Standings|There is no .+ leaderboard|That command shows the leaderboard",
    "teams": rf"Side A gives|The sides are level|Nobody has an average|Teams take|I can split|{NAME_ERROR_PATTERN}"
    r"|.+ has no games here|I make two sides",
    "stats": rf".+ averages 137|.+ has no games here|{NAME_ERROR_PATTERN}",
    "undo": rf"There is nothing to undo|Nobody here is called|{NAME_ERROR_PATTERN}",
    "unlink": rf".+ is not a guest here|.+ is not linked|{NAME_ERROR_PATTERN}",
    "versus": rf".+ has no games here|That takes two different bowlers|{NAME_ERROR_PATTERN}",
}
# The start of each command's reply to Bo on an empty board, without arguments.
DEFAULT_HEADINGS = {
    "explain": "There is no score here yet.",
    "averages": "Averages, all time",
    "handicap": "Handicap wins, all time",
    "improved": "Most improved, all time",
    "periods": "Periods: times to ask about",
    "export": "There are no games here to export.",
    "forgetme": "Erase you from Pinfall?",
    "help": "Pinfall scores your bowling",
    "history": "Bo has no games here.",
    "import": "There is no file to import.",
    "leaderboard": "High games, all time",
    "link": "Name the guest, then who that really is.",
    "need": "Give a target, or a rival.",
    "fix": "Press Fix to open 1 Jan,",
    "night": "No night has been bowled here yet.",
    "score": "Type your score after the command,",
    "season": "This channel has no seasons yet.",
    "standings": "Standings, all time",
    "stats": "Bo has no games here.",
    "teams": "Teams take at least two bowlers.",
    "undo": "There is nothing to undo.",
    "unlink": "Name the guest.",
    "versus": "That takes two different bowlers.",
}
# The same for slash commands whose required options change the reply.
SLASH_HEADINGS = DEFAULT_HEADINGS | {
    "import": "I found no scores in that file.",
    "link": "Dad and Dad are the same bowler already.",
    "unlink": "Dad is not a guest here.",
    "versus": "Bo has no games here.",
}


def assert_messages_within_limits(harness):
    bodies = [request.json for request in harness.env.http_requests if isinstance(request.json, dict)]
    messages = [body.get("data", body) for body in bodies if "content" in body.get("data", body)]
    assert messages
    for message in messages:
        text = message["content"]
        assert 0 < get_utf16_length(text) <= 2000
        assert message["allowed_mentions"]["parse"] == [] and not message["allowed_mentions"].get("replied_user")
        assert text.count("```") % 2 == 0
        assert [line for block in text.split("```")[1::2] for line in block.splitlines() if len(line) > 28] == []
        assert not re.search(r"@everyone|@here|<@\d", text)
        assert len(message.get("components") or []) <= 5
        for item in (item for row in message.get("components") or [] for item in row["components"]):
            assert get_utf16_length(item["custom_id"]) <= 100 and get_utf16_length(item.get("label", "")) <= 80
            assert len(item.get("options", [])) <= 25


@pytest.mark.parametrize("command", COMMANDS)
async def test_random_arguments_get_reply_within_limits(harness, command):
    rng = random.Random(command)
    # An import stores the names verbatim; `!score` would strip their Markdown or ask a question.
    rows = [f"2026-01-01,{name},{G137}" for name in ADVERSARIAL_NAMES]
    await harness.import_file("\n".join(["Date,Bowler,Sheet", *rows]))
    exported_games = [(name.removeprefix("'"), total) for name, total in await harness.get_counted_games()]
    assert sorted(exported_games) == sorted((name, 137) for name in ADVERSARIAL_NAMES)
    texts = ["".join(rng.choices(TEXT_FRAGMENTS, k=rng.choice([1, 2, 5, 400])))[:1900] for _ in range(25)]
    texts = [*ADVERSARIAL_NAMES, " ".join(ADVERSARIAL_NAMES[:2]), *texts]
    replies = [(text, await harness.get_reply_text(f"!{command} {text}", harness.mod)) for text in texts]
    assert_messages_within_limits(harness)
    heading_pattern = re.compile(rf"(?:.+: )?\*\*(?:{HEADING_PATTERNS[command]})")
    assert [(text, reply) for text, reply in replies if not heading_pattern.match(reply)] == []


async def test_largest_post_and_its_controls_stay_within_limits(harness):
    rng = random.Random(1)
    sheets = "\n".join(
        f"{name}: " + "\n".join(f"{format_frames(generate_frames(rng))} = 99" for _ in range(3))
        for name in ADVERSARIAL_NAMES[:8]
    )
    for command in ("score", "explain", "need", "need 250"):
        reply = await harness.send_message(f"!{command} {sheets}")
        if command == "score":  # the name "a```b" is uncertain
            reply = await harness.press_control(reply, "Record")
            assert len(await harness.get_counted_games()) == 24
        for label in list(get_controls(reply))[:12]:
            if label in get_controls(harness.refetch_message(reply)):
                await harness.press_control(reply, label)
    assert len(await harness.get_counted_games()) >= 12
    assert_messages_within_limits(harness)


async def test_leaderboard_of_500_longest_names_stays_within_limits(harness):
    rows = [
        f"2025-12-28,{'*_' * 14}a{index:03},{300 - index // 2}" for index in range(500) for _ in range(2 + index % 2)
    ]
    await harness.import_file("\n".join(["Date,Bowler,Score", *rows]))
    await harness.send_message("!score = 5 6 7")
    for ranking in ("high", "average", "series"):
        (card,) = (await harness.send_message(f"!leaderboard {ranking}")).attachments
        assert len(re.findall(r"^.+: \d+;", card.description, re.MULTILINE)) == 11 and "You:" in card.description
    assert_messages_within_limits(harness)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Mary-Jane O'Brien", "Mary-Jane O'Brien"),
        ("**a_b**", r"\*\*a\_b\*\*"),
        ("# 1. [a](b)", r"\# 1\. \[a\](b)"),
        ("@everyone", "@\u200beveryone"),
        ("https://x.io/a", "https:\u200b//x\u200b.io/a"),
        ("\u202eשרה", "\u2068שרה\u2069"),
    ],
)
def test_escape_markdown_neutralizes_markup_mentions_and_links(name, expected):
    assert escape_markdown(name) == expected


async def test_rate_limit_sends_one_notice_then_ignores_commands(harness):
    for _ in range(25):
        await harness.ann.send(harness.channel, "!help")
    replies = [message.content for message in harness.channel.history() if message.author.bot]
    assert len(replies) == 21 and "a lot at once" in replies[-1]
    assert await harness.get_reply_text("!help", harness.bo) == replies[0]
    harness.advance_clock(10)
    assert await harness.get_reply_text("!help") == replies[0]


async def test_help_covers_every_command(harness):
    overview = await harness.get_reply_text("!help")
    full_help = overview + (await harness.press_control(harness.channel.last_message, "More commands")).content
    assert set(TOPICS) == set(COMMANDS) and len(overview.splitlines()) <= 14 and "I store" in full_help
    assert await harness.get_reply_text(f"<@{harness.bot.user.id}>") == overview
    assert "no command called scroe" in await harness.get_reply_text(f"<@{harness.bot.user.id}> scroe 150")
    for name in COMMANDS:
        harness.advance_clock(1)
        assert f"`!{name}" in full_help and f"`!{name}" in await harness.get_reply_text(f"!help {name}")


@pytest.mark.parametrize("command", COMMANDS)
async def test_command_runs_by_prefix_mention_and_slash(harness, command):
    for prefix in ("!", f"<@{harness.bot.user.id}> "):
        reply = await harness.get_reply_text(f"{prefix}{command}", harness.bo)
        assert reply.startswith(f"**{DEFAULT_HEADINGS[command]}**")
    options = {option: ("log.csv", b"x") if option == "file" else "Dad" for option in COMMANDS[command].required}
    result = await harness.bo.slash(harness.channel, command, **options)
    assert result.modal if command == "fix" else result.response.content.startswith(f"**{SLASH_HEADINGS[command]}**")

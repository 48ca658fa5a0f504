"""Check the examples in README.md and docs/ against the bot. docs/api.md runs as a doctest."""

import re
from pathlib import Path

import pytest

from bot.client.dispatch import COMMANDS
from bot.playground import strip_markdown
from scoring import SheetError, parse

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]}


def read_page(page):
    return PAGES[page].read_text(encoding="utf-8")


def extract_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", read_page(page), re.DOTALL)


def extract_table_rows(heading):
    rows = read_page("notation.md").split(heading)[1].split("\n\n")[0]
    return re.findall(r"^\| `(.+?)` \| `?(.+?)`? \|", rows, re.MULTILINE)


@pytest.mark.parametrize("page", ["commands.md", "arguments.md"])
async def test_transcript_matches_replies(harness, page):
    members = {"Ann": harness.ann, "Bo": harness.bo, "Mo": harness.mod}
    exchanges = re.findall(
        r"^(\w+)> (.+)\n((?:(?!\w+> ).*\n)*)", "".join(extract_code_blocks(page, "chat")), re.MULTILINE
    )
    assert len(exchanges) >= 5
    for author_name, command, expected_reply in exchanges:
        assert strip_markdown(await harness.get_reply_text(command, members[author_name])) == expected_reply.strip()


def test_commands_page_lists_every_command():
    assert all(f"`!{name}" in read_page("commands.md") for name in COMMANDS)


async def test_readme_commands_return_expected_replies(harness):
    commands = re.findall(r"^\|.*`(!.+)` \|$", read_page("README.md"), re.MULTILINE)
    expected_texts = [
        "Ann won the night by 40",
        "Ann won by 3",
        "Costliest miss",
        "137, not 150",
        "Press Fix",
        "200 is on",
        "averages 24 more",
        "Averages, last 30 days",
        "Standings, all time",
        "Side A: ",
    ]
    for command, expected_text in zip(commands, expected_texts, strict=True):
        assert expected_text in await harness.get_reply_text(command)


@pytest.mark.parametrize(("text", "expected"), extract_table_rows("| Typed | Read as |"))
def test_notation_page_sheets_parse_as_documented(text, expected):
    try:
        assert str(parse(text)) == expected
    except SheetError:
        assert expected == "refused"


async def test_spreadsheets_page_examples_import_as_documented(harness):
    export, *logs = extract_code_blocks("spreadsheets.md", "csv")
    await harness.import_file(export)
    data = await (await harness.send_message("!export")).attachments[0].read()
    assert data.decode("utf-8-sig").splitlines() == export.splitlines()
    assert [(await harness.import_file(log)).content.split()[1] for log in logs] == ["1", "3", "2"]


@pytest.mark.parametrize("page", PAGES)
def test_documented_links_and_paths_exist(page):
    links = [PAGES[page].parent / link for link in re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', read_page(page))]
    paths = [ROOT / path for path in re.findall(r"`((?:bot|scoring|tests)/[\w./]*)`", read_page(page))]
    assert [path for path in links + paths if not path.exists()] == []

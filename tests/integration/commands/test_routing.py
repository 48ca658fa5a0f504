"""Dispatch of commands and component interactions."""

import re

import discord

from bot.client.dispatch import ACTION_HANDLERS, COMMANDS, CommandSpec, install_command
from bot.presenters.actions import ExplainPost
from bot.presenters.rendering import FIRST_OPTIONS
from bot.presenters.reply import Reply


async def test_argument_conversion_error_gets_usage_reply(harness):
    async def show_lane(ctx, number: int):
        """Echo the integer option `number`."""
        return Reply([f"Lane {number}"])

    install_command(harness.bot, "lane", CommandSpec(show_lane, (), ()))
    assert await harness.get_reply_text("!lane 4") == "Lane 4"
    assert await harness.get_reply_text("!lane four") == "**I could not read that.** `!help lane` shows how to type it."
    harness.expected_errors = 1  # `env.errors` includes command errors that the bot handled


async def test_component_context_author_is_interacting_user(harness, monkeypatch):
    async def echo_author(ctx, action):
        return Reply([ctx.author.name], is_private=True)

    monkeypatch.setitem(ACTION_HANDLERS, ExplainPost, echo_author)
    assert (
        await harness.press_control(await harness.send_message("!score X X"), "Explain", harness.bo)
    ).content == "Bo"


async def test_button_without_handler_is_reported_as_stale(harness, monkeypatch):
    reply = await harness.send_message("!score X X")
    monkeypatch.delitem(ACTION_HANDLERS, ExplainPost)
    assert "out of date" in (await harness.press_control(reply, "Explain")).content


def test_action_codes_are_unique():
    assert len({action_type.code for action_type in ACTION_HANDLERS}) == len(ACTION_HANDLERS)


async def test_required_slash_options_are_declared_and_named_in_examples(harness):
    required_options = {
        command.name: [option.name for option in command.parameters if option.required]
        for command in harness.bot.tree.get_commands()
    }
    assert (
        required_options["need"] == ["target"]
        and required_options["link"] == ["guest", "bowler"]
        and required_options["import"] == ["file"]
    )
    commands_with_text = {
        command.name
        for command in harness.bot.tree.get_commands()
        if any(option.type is discord.AppCommandOptionType.string for option in command.parameters)
    }
    assert commands_with_text - {"link", "import"} == set(FIRST_OPTIONS)
    for name, option in FIRST_OPTIONS.items():
        assert harness.bot.tree.get_command(name).get_parameter(option)
    for topic in COMMANDS:
        harness.advance_clock(1)
        text = (await harness.ann.slash(harness.channel, "help", topic=topic)).response.content
        assert f"`/{topic}" in text and not re.search(r"`/\w+ (?!\w+:)", text)
    assert "`/need target:200 X X 9/ 81`" in (await harness.ann.slash(harness.channel, "help")).response.content


async def test_aliases_are_answered_and_unknown_commands_are_not(harness):
    for alias, command in {"standing": "standings", "team": "teams", "champions": "season"}.items():
        assert await harness.get_reply_text(f"!{alias}") == await harness.get_reply_text(f"!{command}")
    for command, title in {"averages": "Averages", "handicap": "Handicap wins", "improved": "Most improved"}.items():
        assert (await harness.ann.slash(harness.channel, command)).response.content.startswith(f"**{title}, all")
    assert await harness.send_message("!play") is None


async def test_help_leads_to_the_rankings_and_explains_them(harness):
    overview = await harness.get_reply_text("!help")
    assert all(f"`!{name}`" in overview for name in ("teams", "season", "versus", "history", "handicap"))
    for topic, expected_text in {
        "handicap": "average 150, and you get 63",
        "improved": "first half",
        "periods": "`Jan to Feb`",
        "need": "`!need to beat Dave`",
        "explain": "`!explain me vs Dave`",
        "score": "**Record**, **Fix** and **Cancel**",
    }.items():
        assert expected_text in await harness.get_reply_text(f"!help {topic}")

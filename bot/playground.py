"""The real bot on a simulated Discord: no token, no network, a throwaway database."""

import asyncio
import os
import re
import signal
import sys
import tempfile
from contextlib import closing, suppress
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import discord
import simcord
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.commands.router import PinfallBot
from bot.errors import HostError
from bot.services.upgrade import open_database

EXAMPLE = "!score X -/ X 5- 8/ 9- X 81 1- 4/X"
MEMBERS = ("Ann", "Bo", "Cy", "Dee")
GUIDE = """You are Ann, a moderator, with @Bo, @Cy and @Dee. Nothing is kept. Try !help, or:
  press Explain      a button or menu entry
  edit !score ...    your last message (edit 2 ... for the one before)
  reply !undo        to my last answer (reply 2 ... for the one before)
  !import log.csv    a file's path attaches it, as in !score screen.jpg
  as Bo              change who you are
  wait 14            hours
Cards are text here; --browser shows the pictures. Ctrl-D or Ctrl-C leaves."""
_EXPORT_PATTERN = re.compile(r"\s*(?:[!/]|@pinfall )export", re.IGNORECASE)


async def run_playground(*, in_browser: bool) -> None:
    if in_browser and not find_spec("av"):
        raise HostError("The browser playground needs Python 3.14, for the av package. The terminal one works here.")
    with (
        tempfile.TemporaryDirectory(prefix="pinfall-") as directory,
        closing(open_database(Path(directory, "pinfall.db"))) as database,
    ):
        async with simcord.run(PinfallBot(database), settle_timeout=60) as env:
            playground = Playground(env, Path(directory))
            await (playground.serve_browser() if in_browser else playground.run_terminal())


class Playground:
    def __init__(self, env: simcord.Env, directory: Path) -> None:
        self.env, self.directory = env, directory
        env.backend.bot_user.name = "Pinfall"
        guild = env.create_guild("Pinfall Lanes")
        self.channel = guild.create_text_channel("bowling")
        moderators = guild.create_role("Moderators", permissions=discord.Permissions(manage_messages=True))
        self.members = {
            name.casefold(): guild.add_member(env.create_user(name), roles=[moderators] if name == MEMBERS[0] else [])
            for name in MEMBERS
        }
        self.user = self.members["ann"]
        self.last_interaction: simcord.InteractionResult | None = None
        self.printed_texts: dict[int, str] = {}

    def advance_clock(self, min_seconds: float = 0) -> None:
        """The simulator's clock advances only on request."""
        self.env.backend.advance_clock(max((datetime.now(UTC) - self.env.now()).total_seconds(), min_seconds))

    async def serve_browser(self) -> None:
        self.advance_clock()
        await self.members["bo"].send(self.channel, EXAMPLE)
        async with self.env.preview(self.channel, viewers=list(self.members.values()), layout="channel") as preview:
            print(f"Open {preview.url}\nAnn is a moderator. Nothing is kept. Ctrl-C leaves.", flush=True)
            closed = asyncio.create_task(preview.wait_closed())
            while not (await asyncio.wait([closed], timeout=0.5))[0]:
                self.advance_clock()

    async def run_terminal(self) -> None:
        print(f"{GUIDE}\n\nBo> {EXAMPLE}")
        self.advance_clock()
        await self.members["bo"].send(self.channel, EXAMPLE)
        await self.print_updates()
        while line := _read_line(f"{self.user.name}> "):
            await self.set_attach_permission(bool(_EXPORT_PATTERN.match(line)))
            self.advance_clock(min_seconds=1)  # so that piped commands stay under the rate limit
            try:
                await self.execute_line(line.strip())
            except (simcord.SetupError, simcord.BackendError) as error:
                print(f"(Discord would not allow that: {error})")
            await self.print_updates()

    async def set_attach_permission(self, is_allowed: bool) -> None:
        """Without Attach Files, the bot replaces each card with text, which a terminal can show."""
        denied = discord.Permissions(attach_files=not is_allowed).value
        overwrite = Overwrite(self.env.backend.bot_user.id, OverwriteType.MEMBER, allow=0, deny=denied)
        self.env.backend.set_overwrite(self.channel.id, overwrite)
        await self.env.settle()

    async def execute_line(self, line: str) -> None:
        keyword, _, arguments = line.partition(" ")
        if keyword == "as" and arguments.casefold() in self.members:
            self.user = self.members[arguments.casefold()]
        elif keyword == "wait" and re.fullmatch(r"\d{1,4}(\.\d+)?", arguments):
            self.env.backend.advance_clock(float(arguments) * 3600)
        elif keyword == "press":
            await self.press_control(arguments.strip("[] ").casefold())
        elif keyword == "submit" and self.last_interaction and self.last_interaction.modal:
            await self.user.submit_modal(self.last_interaction, {"text": self.expand_mentions(arguments)})
        elif keyword in ("edit", "reply"):
            await self.edit_or_reply(keyword, arguments)
        elif keyword[1:] and keyword[0] == "/":
            await self.send_slash_command(keyword[1:], arguments)
        elif line:
            await self.send_message(line)

    async def send_message(self, line: str, reply_to: discord.Message | None = None) -> None:
        text, attachments = _split_files(line)
        text = self.expand_mentions(text)
        sent = await self.user.send(self.channel, text, reply_to=reply_to, attachments=attachments)
        if self.channel.last_message == sent:
            print("(No answer. Commands start with !, as in !help.)")

    async def send_slash_command(self, name: str, text: str) -> None:
        command = self.env.bot.tree.get_command(name)  # type: ignore[attr-defined]
        options = command.parameters if command else []
        text_options = [
            item.name for item in options if item.type is discord.AppCommandOptionType.string and not item.choices
        ]
        if text and not text_options:  # choices and files are picked, which a terminal cannot do
            await self.send_message(f"!{name} {text}")
        else:
            values = {text_options[0]: self.expand_mentions(text)} if text else {}
            self.print_form(await self.user.slash(self.channel, name, **values))

    async def edit_or_reply(self, keyword: str, arguments: str) -> None:
        number, _, text = arguments.partition(" ")
        offset, text = (int(number), text) if re.fullmatch("[1-9][0-9]?", number) else (1, arguments)
        author_id = self.user.id if keyword == "edit" else self.env.backend.bot_user.id
        messages = [message for message in self.channel.history(viewer=self.user) if message.author.id == author_id]
        if offset > len(messages):
            print("(There is no such message.)")
        elif keyword == "edit":
            await self.user.edit(messages[-offset], self.expand_mentions(text))
        else:
            await self.send_message(text, reply_to=messages[-offset])

    async def press_control(self, label: str) -> None:
        """Press the latest control whose label equals `label`, or else starts with it."""
        messages = reversed(self.channel.history(viewer=self.user))
        matches = [
            (message, item)
            for message in messages
            for item in _list_controls(message)
            if item.label.casefold().startswith(label)
        ]
        if not matches:
            print("(No button has that label.)")
            return
        message, control = min(matches, key=lambda pair: pair[1].label.casefold() != label)
        if isinstance(control, discord.SelectOption):
            await self.user.select(message, [control.value], custom_id=find_menu_id(message, control))
            return
        self.print_form(await self.user.click(message, label=control.label))

    def print_form(self, interaction: simcord.InteractionResult) -> None:
        """If `interaction` opened a modal, print it and keep it for `submit`."""
        if form := interaction.modal:
            self.last_interaction = interaction
            text = form["components"][0]["component"]["value"].replace("\n", "\\n")
            print(f"(A form opens. To send it, change this line and enter it.)\nsubmit {text}\n")

    def expand_mentions(self, text: str) -> str:
        mentions = {name: member.mention for name, member in self.members.items()} | {
            "pinfall": f"<@{self.env.backend.bot_user.id}>"
        }
        return re.sub(r"@(\w+)", lambda matches: mentions.get(matches[1].casefold(), matches[0]), text).replace(
            "\\n", "\n"
        )

    async def print_updates(self) -> None:
        """Print the bot's messages that are new or were edited."""
        for message in self.channel.history(viewer=self.user)[-50:]:
            text = "\n".join(
                [strip_markdown(message.content), " ".join(f"[{control.label}]" for control in _list_controls(message))]
            ).strip()
            if message.author.bot and self.printed_texts.get(message.id) != text:
                print(f"(edited) {text}" if message.id in self.printed_texts else text)
                self.printed_texts[message.id] = text
                for attachment in message.attachments:
                    path = self.directory / f"{attachment.id}-{attachment.filename}"
                    path.write_bytes(await attachment.read())
                    print(f"(attached: {path})")
                print()


def _split_files(line: str) -> tuple[str, list[tuple[str, bytes]]]:
    """Return `line` without the words that are file paths, and those files."""
    paths = [word for word in line.split() if os.path.isfile(word)]  # noqa: PTH113 (never raises)
    text = " ".join(word for word in line.split(" ") if word not in paths)
    return text, [(Path(path).name, Path(path).read_bytes()) for path in paths]


def _read_line(prompt: str) -> str:
    """Blocks the loop, which is idle meanwhile. Under asyncio's own handler, Ctrl-C would wait for Enter."""
    print(prompt, end="", flush=True)
    line, handler = "", signal.signal(signal.SIGINT, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        line = sys.stdin.readline()
    signal.signal(signal.SIGINT, handler)
    if not (line and sys.stdin.isatty()):
        print(line.strip())
    return line


def _list_controls(message: discord.Message) -> list[Any]:
    items = [item for row in message.components for item in getattr(row, "children", ())]
    return [control for item in items for control in getattr(item, "options", [item])]


def find_menu_id(message: discord.Message, option: discord.SelectOption) -> str:
    items = [item for row in message.components for item in getattr(row, "children", ())]
    menus = (item for item in items if isinstance(item, discord.SelectMenu))
    return next(menu.custom_id for menu in menus if any(item.label == option.label for item in menu.options)) or ""


def strip_markdown(markdown: str) -> str:
    text = re.sub(r"```\n|\n```|\*\*|(?<!\\)\[(?=[^]]*\]\()|\]\(https:[^)]*\)", "", markdown)
    return re.sub(r"\\(\W|_)", r"\1", text)

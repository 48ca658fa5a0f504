"""Test harness that runs the bot in a simulated guild with three members and a moderator."""

import re
from datetime import UTC

import discord

from bot.commands.router import PinfallBot
from bot.playground import find_menu_id
from bot.services.upgrade import open_database

HOUR, DAY = 3600, 86400


class BotHarness:
    def __init__(self, path):
        self.path = path
        self.bot = self._create_bot()
        self.expected_failures = []
        self.expected_errors = 0

    def _create_bot(self):
        return PinfallBot(open_database(self.path), timezone=UTC)

    async def populate_guild(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("bowling")
        moderator_role = self.guild.create_role("Mods", permissions=discord.Permissions(manage_messages=True))
        self.ann, self.bo, self.cy = (self.add_member(name) for name in ("Ann", "Bo", "Cy"))
        self.mod = self.add_member("Mo", roles=[moderator_role])
        self.advance_clock(19 * HOUR)  # 2026-01-01 19:00 UTC
        await env.settle()

    def add_member(self, name, **options):
        return self.guild.add_member(self.env.create_user(name), **options)

    def advance_clock(self, seconds):
        self.env.backend.advance_clock(seconds)

    async def restart_bot(self):
        self.bot.database.close()
        self.bot = self._create_bot()
        await self.env.restart_bot(self.bot)

    async def send_message(self, text, who=None, channel=None, **options):
        """Send `text` as `who` (default Ann), store it in `last_sent`, and return the bot's reply or None."""
        channel = channel or self.channel
        self.advance_clock(1)
        self.last_sent = await (who or self.ann).send(channel, text, **options)
        replies = [message for message in channel.history() if message.id > self.last_sent.id]
        assert len(replies) <= 1
        return replies[0] if replies else None

    async def record_score(self, text, who=None, **options):
        """Send `!score` with `text`, press **Record** if it is previewed, and return the reply."""
        reply = await self.send_message(f"!score {text}", who, **options)
        return await self.press_control(reply, "Record", who) if "Record" in get_controls(reply) else reply

    async def get_reply_text(self, text, who=None, channel=None, **options):
        return (await self.send_message(text, who, channel, **options)).content

    async def edit_message(self, message, text, who=None):
        self.advance_clock(1)
        await (who or self.ann).edit(message, text)

    async def import_file(self, data, words="", who=None, channel=None):
        data = data.encode() if isinstance(data, str) else data
        return await self.send_message(f"!import {words}", who or self.mod, channel, attachments=[("log.csv", data)])

    def refetch_message(self, message):
        """Return the current version of `message` from the channel history."""
        return next(candidate for candidate in self.channel.history() if candidate.id == message.id)

    async def press_control(self, message, label, who=None):
        """Activate the control `label` as `who`; return the ephemeral response if any, else the updated `message`."""
        who, message = who or self.ann, self.refetch_message(message)
        control = get_controls(message)[label]
        self.advance_clock(1)
        if isinstance(control, discord.SelectOption):
            result = await who.select(message, [control.value], custom_id=find_menu_id(message, control))
        else:
            result = await who.click(message, label=label)
        assert result.acknowledged
        return result.response if result.ephemeral else self.refetch_message(message)

    async def open_form(self, message, who=None):
        """Press **Fix** under `message`, and return the interaction that holds the modal."""
        self.advance_clock(1)
        return await (who or self.ann).click(self.refetch_message(message), label="Fix")

    async def submit_form(self, form, text, who=None):
        self.advance_clock(1)
        return (await (who or self.ann).submit_modal(form, {"text": text})).response

    async def fix_night(self, message, old_text, new_text, who=None):
        """Replace `old_text` in the form under `message`, submit it, and return the response."""
        form = await self.open_form(message, who)
        assert old_text in get_form_text(form)
        return await self.submit_form(form, get_form_text(form).replace(old_text, new_text), who)

    async def get_grid(self):
        """Return the lines of the latest night's form, without the date."""
        return get_form_text(await self.open_form(await self.send_message("!night", self.cy), self.cy)).splitlines()[1:]

    async def get_leaderboard(self, words="", channel=None):
        """Run `!leaderboard` with the arguments `words` and return its (name, value) rows."""
        reply = await self.send_message(f"!leaderboard {words}", self.cy, channel)
        text = reply.attachments[0].description if reply.attachments else ""
        return [(name, int(value)) for name, value in re.findall(r"^\d+\w\w (.+): (\d+)", text, re.MULTILINE)]

    async def get_counted_games(self, channel=None):
        """Run `!export` and return the counted games as sorted (name, total) pairs."""
        reply = await self.send_message("!export", self.cy, channel)
        text = (await reply.attachments[0].read()).decode() if reply.attachments else ""
        return sorted((name, int(total)) for name, total in re.findall(r'^"(.*?)","[\d-]*",(\d+)', text, re.MULTILINE))

    def create_restricted_channel(self, *permissions):
        overwrite = discord.PermissionOverwrite(**dict.fromkeys(permissions, False))
        return self.guild.create_text_channel("restricted", overwrites={self.guild.me: overwrite})


def get_controls(message):
    items = [item for row in message.components for item in row.children]
    return {control.label: control for item in items for control in getattr(item, "options", [item])}


def get_form_text(interaction):
    return interaction.modal["components"][0]["component"]["value"]

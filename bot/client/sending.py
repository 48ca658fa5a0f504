"""Send replies. Only this module handles permissions, size limits and mentions."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from typing import Any

import discord

from bot.client.base_bot import BaseBot
from bot.client.components import build_modal, build_view
from bot.client.context import Context
from bot.client.retry import NETWORK_ERRORS, is_transient, retry_request
from bot.errors import UserError
from bot.presenters.formatting import get_utf16_length, truncate
from bot.presenters.reply import Form, Reply

log = logging.getLogger(__name__)

SEND_RETRY_SECONDS = 120  # Discord remembers a nonce for only a few minutes
_MAX_MESSAGE_LENGTH = 2000
_MAX_ALT_TEXT_LENGTH = 1024
_MAX_FILE_BYTES = 20 * 2**20
_NONCE_BITS = 64
_NO_MENTIONS = discord.AllowedMentions.none()
_DEFER_AFTER_SECONDS = 1.5  # of the three that Discord allows
_TRUNCATION_NOTICE = "…and more than one message holds."
_IMAGE_EXECUTOR = ThreadPoolExecutor(1, "images")  # one thread, since cached fonts are not thread-safe


async def send_reply(
    ctx: Context, reply: Reply, *, edit_message_id: int | None = None, edit_only: bool = False
) -> int | None:
    """Edit the bot's message `edit_message_id` or else send a new one. Returns the message's ID if delivered."""
    permissions = ctx.get_permissions(ctx.me)
    file_data = await _load_file_data(reply) if permissions.attach_files else None
    fallback_blocks = reply.file.fallback_blocks if reply.file and file_data is None else ()
    content, view = _join_blocks(reply.blocks, fallback_blocks), build_view(reply)
    # Discord deduplicates by nonce, so a retry never sends twice. An edit's reply must not match the first reply.
    nonce = secrets.randbits(_NONCE_BITS) if ctx.message.edited_at else ctx.message.id

    async def deliver_reply() -> int | None:
        message: dict[str, Any] = {"content": content, "view": view, "allowed_mentions": _NO_MENTIONS}
        if ctx.interaction and not edit_only and edit_message_id in (None, ctx.message.id):
            async with ctx.response_lock:
                files, is_update = _build_files(reply, file_data), edit_message_id is not None
                return await _send_response(ctx.interaction, message, files, reply.is_private, is_update)
        if edit_message_id and await _edit_message(ctx, edit_message_id, message, _build_files(reply, file_data)):
            return edit_message_id
        if edit_only:
            return None
        return await _send_message(ctx, message | {"nonce": nonce}, _build_files(reply, file_data), permissions)

    try:
        return await retry_request(deliver_reply, SEND_RETRY_SECONDS)
    except NETWORK_ERRORS as error:
        log.warning("Could not answer in channel %s: %s", ctx.channel.id, error)
        return None


async def send_notice(bot: BaseBot, channel_id: int, text: str) -> None:
    """Send a message that answers no command."""
    channel, nonce = bot.get_partial_messageable(channel_id), secrets.randbits(_NONCE_BITS)
    try:
        await retry_request(lambda: channel.send(text, nonce=nonce, allowed_mentions=_NO_MENTIONS), SEND_RETRY_SECONDS)
    except NETWORK_ERRORS as error:
        log.warning("Could not send a notice to channel %s: %s", channel_id, error)


async def respond(ctx: Context, reply: Reply) -> None:
    """A component interaction updates its own message, unless the reply is private."""
    is_update = ctx.is_component_interaction and not reply.is_private
    await send_reply(ctx, reply, edit_message_id=ctx.message.id if is_update else None)


async def open_form(ctx: Context, form: Form) -> None:
    """Raises UserError if the interaction was deferred, since a modal must be the initial response."""
    async with ctx.response_lock:
        if ctx.interaction is None or ctx.interaction.response.is_done():
            raise UserError("I was too slow to open that.", "Press it again.")
        with suppress(*NETWORK_ERRORS):
            await ctx.interaction.response.send_modal(build_modal(form))


async def show_typing(ctx: Context) -> None:
    """Lasts ten seconds. An interaction has its own indicator."""
    if ctx.interaction is None and _may_send(ctx, ctx.get_permissions(ctx.me)):
        with suppress(*NETWORK_ERRORS):
            await ctx.channel.typing()


async def defer_after_delay(ctx: Context, interaction: discord.Interaction) -> None:
    async def defer_response() -> None:
        async with ctx.response_lock:
            if not interaction.response.is_done():
                with suppress(*NETWORK_ERRORS):
                    await interaction.response.defer()

    await asyncio.sleep(_DEFER_AFTER_SECONDS)
    await asyncio.shield(defer_response())


async def _send_response(
    interaction: discord.Interaction,
    message: dict[str, Any],
    files: list[discord.File],
    is_private: bool,
    is_update: bool,
) -> int | None:
    if interaction.response.is_done():
        return await _send_deferred_response(interaction, message, files, is_private, is_update)
    if is_update:
        await interaction.response.edit_message(attachments=files, **message)
        return interaction.message.id if interaction.message else None
    return (await interaction.response.send_message(**_build_send_options(message, files, is_private))).message_id


async def _send_deferred_response(
    interaction: discord.Interaction,
    message: dict[str, Any],
    files: list[discord.File],
    is_private: bool,
    is_update: bool,
) -> int:
    """A deferred slash command has a public placeholder, which its first follow-up would replace, even if private."""
    has_placeholder = interaction.message is None
    if is_update or (has_placeholder and not is_private):
        return (await interaction.edit_original_response(attachments=files, **message)).id
    if has_placeholder:
        await interaction.edit_original_response(content="Answered privately.")
    return int((await interaction.followup.send(wait=True, **_build_send_options(message, files, is_private))).id)


def _build_send_options(message: dict[str, Any], files: list[discord.File], is_private: bool) -> dict[str, Any]:
    options = {key: value for key, value in message.items() if value is not None}
    return options | {"files": files or discord.utils.MISSING, "ephemeral": is_private, "suppress_embeds": True}


async def _edit_message(ctx: Context, message_id: int, message: dict[str, Any], files: list[discord.File]) -> bool:
    """Return False if the message was deleted or is in an archived thread. Raises transient errors."""
    existing = ctx.bot.get_partial_messageable(ctx.channel.id).get_partial_message(message_id)
    try:
        await existing.edit(attachments=files, **message)
    except discord.HTTPException as error:
        if is_transient(error):
            raise
        return False
    return True


async def _send_message(
    ctx: Context, message: dict[str, Any], files: list[discord.File], permissions: discord.Permissions
) -> int | None:
    if not _may_send(ctx, permissions):
        log.warning("Not allowed to send messages in channel %s", ctx.channel.id)
        return None
    if permissions.read_message_history:
        message["reference"] = ctx.message.to_reference(fail_if_not_exists=False)
    return int((await ctx.channel.send(files=files, suppress_embeds=True, **message)).id)


def _may_send(ctx: Context, permissions: discord.Permissions) -> bool:
    """Checked first, since rejected requests count towards a temporary ban."""
    return (
        permissions.send_messages_in_threads if isinstance(ctx.channel, discord.Thread) else permissions.send_messages
    )


async def _load_file_data(reply: Reply) -> bytes | None:
    if reply.file is None:
        return None
    data = reply.file.data
    if not isinstance(data, bytes):
        try:
            data = await asyncio.get_running_loop().run_in_executor(_IMAGE_EXECUTOR, data)
        except Exception:  # the fallback text still answers the command
            log.exception("Could not draw %s", reply.file.name)
            return None
    return data if len(data) <= _MAX_FILE_BYTES else None


def _build_files(reply: Reply, data: bytes | None) -> list[discord.File]:
    """Each request needs its own, since discord.py closes them."""
    if reply.file is None or data is None:
        return []
    description = truncate(reply.file.alt_text, _MAX_ALT_TEXT_LENGTH) or None
    return [discord.File(BytesIO(data), reply.file.name, description=description)]


def _join_blocks(blocks: Sequence[str], optional_blocks: Sequence[str]) -> str:
    """Truncates between blocks only, so that no code fence or bold span is left open."""
    included, remaining_length = [], _MAX_MESSAGE_LENGTH - len(_TRUNCATION_NOTICE)
    for index, block in enumerate([*blocks, *optional_blocks]):
        remaining_length -= get_utf16_length(block) + 1
        if remaining_length < 0:
            included.append(_TRUNCATION_NOTICE if index < len(blocks) else "")
            break
        included.append(block)
    return "\n".join(filter(None, included)).strip()

"""Find and download attachments."""

from contextlib import suppress
from mimetypes import guess_file_type

import discord

from bot.client.context import Context
from bot.client.retry import NETWORK_ERRORS, retry_request
from bot.errors import UserError

_DOWNLOAD_RETRY_SECONDS = 10
_BACKFILL_RETRY_SECONDS = 600  # nobody is waiting to attach it again


async def download_attachment(ctx: Context, attachment: discord.Attachment, max_bytes: int, size_advice: str) -> bytes:
    if attachment.size > max_bytes:
        raise UserError(t"That file is over {max_bytes // 2**20} MB.", size_advice)
    timeout_seconds = _BACKFILL_RETRY_SECONDS if ctx.is_backfilled else _DOWNLOAD_RETRY_SECONDS
    try:
        return await retry_request(attachment.read, timeout_seconds)
    except NETWORK_ERRORS:
        raise UserError("Discord would not give me that file.", "Attach it again.") from None


async def find_photos(ctx: Context) -> list[discord.Attachment]:
    """Return the images attached to the command, or else to the message that it replies to."""
    attachments, reference = _list_attachments(ctx.message), ctx.message.reference
    if not attachments and reference and reference.message_id:
        replied_to = reference.resolved
        if replied_to is None and ctx.get_permissions(ctx.me).read_message_history:
            with suppress(*NETWORK_ERRORS):
                replied_to = await ctx.channel.fetch_message(reference.message_id)
        if isinstance(replied_to, discord.Message) and replied_to.author != ctx.me:
            attachments = _list_attachments(replied_to)
    return list(filter(_is_image, attachments))


def _list_attachments(message: discord.Message) -> list[discord.Attachment]:
    """A forwarded message's attachments are in its snapshots."""
    return [
        *message.attachments,
        *(attachment for snapshot in message.message_snapshots for attachment in snapshot.attachments),
    ]


def _is_image(attachment: discord.Attachment) -> bool:
    content_type = attachment.content_type or guess_file_type(attachment.filename)[0] or ""
    return content_type.startswith("image/")

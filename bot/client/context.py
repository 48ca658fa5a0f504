"""One context type for a message, a slash command, a component interaction and an edit."""

import asyncio
from contextlib import suppress
from functools import cached_property, partial
from typing import Any, NamedTuple

import discord
from discord.ext import commands

from bot.client.base_bot import BaseBot
from bot.client.retry import NETWORK_ERRORS, retry_request
from bot.database.connection import Database
from bot.domain.identifiers import BoardId, PostId, UserId
from bot.domain.nights import get_night
from bot.domain.people import Actor, sanitize_text
from bot.domain.posts import Post, PostKind
from bot.domain.snowflakes import Snowflake, convert_to_snowflake
from bot.errors import StorageError, UserError

_LOOKUP_RETRY_SECONDS = 10


class UserInfo(NamedTuple):
    name: str
    is_bot: bool


def is_user_message(message: discord.Message) -> bool:
    """A system message, such as the one for a new thread, has content that no user sent."""
    return not message.author.bot and not message.is_system()


def get_board_id(channel: discord.abc.Snowflake) -> BoardId:
    if isinstance(channel, discord.Thread) and not channel.is_private():
        return BoardId(channel.parent_id)
    return BoardId(channel.id)


class Context(commands.Context[BaseBot]):
    is_backfilled = False  # sent while the bot was offline
    storage_error: StorageError | None = None  # why a backfilled command must be replayed again
    is_bare_correction = False  # a reply to the bot that corrects a score, with no command
    query: str | None = None  # the text of a mention that is routed by its keywords

    @cached_property
    def response_lock(self) -> asyncio.Lock:
        """An interaction accepts only one initial response."""
        return asyncio.Lock()

    @property
    def database(self) -> Database:
        return self.bot.database

    @cached_property
    def board_id(self) -> BoardId:
        return get_board_id(self.channel)

    @property
    def post_id(self) -> PostId:
        return PostId(self.message.id)

    @cached_property
    def author(self) -> discord.User | discord.Member:
        """For a component interaction, `message.author` is the bot."""
        return self.interaction.user if self.interaction else self.message.author

    @cached_property
    def actor(self) -> Actor:
        """In a DM, the user moderates their own board."""
        is_moderator = isinstance(self.channel, discord.DMChannel) or self.get_permissions(self.author).manage_messages
        name, event_id = sanitize_text(self.author.display_name), (self.interaction or self.message).id
        return Actor(UserId(self.author.id), name, is_moderator, event_id, self.is_backfilled)

    @property
    def is_component_interaction(self) -> bool:
        """True for a button, menu or modal, in which case `message` is the bot's own."""
        return self.interaction is not None and self.interaction.message is not None

    @property
    def night(self) -> str:
        return get_night((self.interaction or self.message).created_at, self.bot.timezone)

    @property
    def display_prefix(self) -> str:
        """The prefix for example commands: a slash if one was used, or if no other prefix works."""
        return "/" if self.prefix == "/" or not self.bot.intents.message_content else self.bot.prefix

    @property
    def replied_to_id(self) -> int | None:
        return self.message.reference.message_id if self.message.reference else None

    @property
    def replied_message(self) -> discord.Message | None:
        message = self.message.reference and self.message.reference.resolved
        return message if isinstance(message, discord.Message) else None

    @property
    def is_reply_to_bot(self) -> bool:
        return self.replied_message is not None and self.replied_message.author == self.bot.user

    def get_permissions(self, member: discord.User | discord.Member | discord.ClientUser) -> discord.Permissions:
        if self.interaction:
            return self.interaction.permissions if member is self.author else self.interaction.app_permissions
        if not isinstance(self.channel, discord.PartialMessageable):
            with suppress(discord.ClientException, AttributeError):
                return self.channel.permissions_for(member)  # type: ignore[arg-type]
        # The channel, its parent or the member is not cached, so assume the minimum that allows a reply.
        return discord.Permissions(send_messages=True, send_messages_in_threads=True)

    def get_argument_text(self) -> str:
        return self.view.buffer[self.view.index :].strip()

    def build_post(self, kind: PostKind) -> Post:
        guild = getattr(self.channel, "guild", None)
        return Post(
            self.post_id,
            kind,
            board_id=self.board_id,
            guild_id=guild.id if guild else None,
            channel_id=self.channel.id,
            poster_id=self.actor.user_id,
            night=self.night,
            is_slash=self.interaction is not None,
            by_moderator=self.actor.is_moderator,
        )

    def get_question_time(self, post: Post) -> Snowflake:
        """A backfilled post's question opens now, so that it does not expire before it is shown."""
        if self.is_backfilled:
            return max(post.submitted_at, convert_to_snowflake(discord.utils.utcnow()))
        return post.submitted_at

    async def resolve_channel(self) -> None:
        """An uncached channel may be a thread, whose games belong on its parent's board."""
        if isinstance(self.channel, discord.PartialMessageable):
            request: Any = partial(self.bot.fetch_channel, self.channel.id)
            try:
                self.channel = await retry_request(request, _LOOKUP_RETRY_SECONDS)
            except NETWORK_ERRORS:
                raise UserError("Discord would not tell me which channel this is.", "Try again.") from None

    async def fetch_user_info(self, user_id: int) -> UserInfo | None:
        """Makes a request only if the event does not include the user."""
        for user in (self.author, *self.message.mentions):
            if user.id == user_id:
                return UserInfo(user.display_name, user.bot)
        data: Any = self.interaction.data if self.interaction else {}
        resolved = data.get("resolved", {})
        if payload := resolved.get("users", {}).get(str(user_id)):
            nickname = resolved.get("members", {}).get(str(user_id), {}).get("nick")
            return UserInfo(nickname or payload.get("global_name") or payload["username"], payload.get("bot", False))
        fetch_user: Any = self.guild.fetch_member if self.guild else self.bot.fetch_user
        with suppress(*NETWORK_ERRORS):
            user = await retry_request(partial(fetch_user, user_id), _LOOKUP_RETRY_SECONDS)
            return UserInfo(user.display_name, user.bot)
        return None

"""Builders of Discord API payloads, with only the fields that discord.py requires."""

from datetime import UTC, datetime
from itertools import count

import discord

BOT_ID, GUILD_ID, OWNER_ID = 10**17 + 1, 10**17 + 2, 10**17 + 3
CHANNEL_IDS = [2 * 10**17 + index for index in range(60)]
DEFAULT_PERMISSIONS = 274878024704  # the permissions that the invite URL requests
MANAGE_MESSAGES = 1 << 13
_id_counter = count()


def generate_id():
    return discord.utils.time_snowflake(datetime.now(UTC)) + next(_id_counter) % 2**22


def build_user(user_id):
    return {
        "id": str(user_id),
        "username": f"User{user_id % 10**6}",
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT_ID,
    }


def build_member(user_id):
    return {"user": build_user(user_id), "roles": [], "joined_at": "2026-01-01T00:00:00+00:00", "flags": 0}


def build_application(has_message_content_intent):
    base_fields = {
        "id": str(BOT_ID),
        "name": "Pinfall",
        "description": "",
        "icon": None,
        "verify_key": "",
        "owner": build_user(OWNER_ID),
    }
    return base_fields | {
        "bot_public": True,
        "bot_require_code_grant": False,
        "flags": (1 << 19) * has_message_content_intent,
    }


def build_everyone_role(permissions):
    return {"id": str(GUILD_ID), "name": "@everyone", "permissions": str(permissions), "position": 0}


def build_channel(channel_id):
    return {"id": str(channel_id), "guild_id": str(GUILD_ID), "type": 0, "name": "lane", "position": 0}


def build_thread(thread_id, parent_id):
    metadata = {"archived": True, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01T00:00:00+00:00"}
    thread_fields = {
        "type": 11,
        "parent_id": str(parent_id),
        "owner_id": str(OWNER_ID),
        "message_count": 0,
        "member_count": 0,
    }
    return build_channel(thread_id) | thread_fields | {"thread_metadata": metadata}


def build_guild():
    base_fields = {
        "id": str(GUILD_ID),
        "name": "Alley",
        "owner_id": str(OWNER_ID),
        "member_count": 1,
        "unavailable": False,
    }
    return base_fields | {
        "roles": [build_everyone_role(DEFAULT_PERMISSIONS)],
        "members": [build_member(BOT_ID)],
        "channels": list(map(build_channel, CHANNEL_IDS)),
    }


def build_message(content, author_id, channel_id, **fields):
    base_fields = {
        "id": str(generate_id()),
        "channel_id": str(channel_id),
        "guild_id": str(GUILD_ID),
        "type": 0,
        "content": content,
    }
    list_fields = {"attachments": [], "embeds": [], "mentions": [], "mention_roles": []}
    flags = {"pinned": False, "tts": False, "mention_everyone": False, "edited_timestamp": None}
    return (
        base_fields
        | list_fields
        | flags
        | {"author": build_user(author_id), "member": build_member(author_id)}
        | fields
    )


def build_interaction(interaction_type, data, author_id, channel_id, **fields):
    permissions = DEFAULT_PERMISSIONS | (MANAGE_MESSAGES if author_id == OWNER_ID else 0)
    interaction_id = str(generate_id())
    base_fields = {
        "id": interaction_id,
        "token": interaction_id,
        "application_id": str(BOT_ID),
        "type": interaction_type,
        "version": 1,
    }
    channel_fields = {"guild_id": str(GUILD_ID), "channel_id": str(channel_id), "channel": build_channel(channel_id)}
    member_fields = {
        "member": build_member(author_id) | {"permissions": str(permissions)},
        "app_permissions": str(DEFAULT_PERMISSIONS),
    }
    return base_fields | channel_fields | member_fields | {"data": data, "attachment_size_limit": 10 * 2**20} | fields

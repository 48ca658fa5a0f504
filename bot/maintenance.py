"""Periodic tasks: expire questions, finish erasures and make backups."""

import asyncio
import logging
from contextlib import suppress
from datetime import UTC, datetime

from discord.ext import tasks

from bot.config import Settings
from bot.database.backup import rotate_backups
from bot.database.connection import Database
from bot.database.repositories import maintenance
from bot.domain.snowflakes import convert_to_snowflake
from bot.errors import HostError, StorageError
from bot.services.erasure import rebuild_if_needed
from bot.services.questions import delete_expired_questions

log = logging.getLogger(__name__)

_INTERVAL_MINUTES = 1
_BACKUP_RETRY_MINUTES = 15


class Maintenance:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._settings = settings
        self._database = database

    def start(self) -> None:
        self._clean_database.start()
        self._update_backup.start()

    def stop(self) -> None:
        self._clean_database.cancel()
        self._update_backup.cancel()

    @tasks.loop(minutes=_INTERVAL_MINUTES)
    async def _clean_database(self) -> None:
        with suppress(StorageError):
            await self._database.write(delete_expired_questions, convert_to_snowflake(datetime.now(UTC)))
            await rebuild_if_needed(self._database)

    @tasks.loop(minutes=_INTERVAL_MINUTES)
    async def _update_backup(self) -> None:
        try:
            if await self._database.read(maintenance.has_ever_stored_games):
                today = datetime.now(self._settings.timezone).date()
                erased_at = (await self._database.read(maintenance.get_state)).erased_at
                directory = self._settings.backup_directory
                if path := await asyncio.to_thread(rotate_backups, self._database.path, directory, today, erased_at):
                    log.info("Backed up to %s", path)
        except (HostError, StorageError, OSError) as error:
            log.error("No backup was made: %s", error)
            self._update_backup.change_interval(minutes=_BACKUP_RETRY_MINUTES)
        else:
            self._update_backup.change_interval(minutes=_INTERVAL_MINUTES)

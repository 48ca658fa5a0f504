"""Track the event up to which every message and edit has been processed. Backfill starts there."""

from collections import Counter
from contextlib import suppress
from datetime import timedelta

from bot.database.connection import Database
from bot.domain.snowflakes import Snowflake, get_elapsed
from bot.errors import StorageError
from bot.services import checkpoints

_SAVE_INTERVAL = timedelta(minutes=1)


class MessageCheckpoint:
    """Tracks event IDs, since wall-clock time advances while a host is suspended."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._latest: Snowflake = 0
        self._saved: Snowflake = 0
        self._unfinished = Counter[Snowflake]()
        self._is_backfilling = False
        self._live_event_ids: set[Snowflake] = set()  # received during the current backfill

    def begin_event(self, event_id: Snowflake) -> None:
        """The checkpoint stays before `event_id` until `finish_event`, which a cancelled command never calls."""
        self._unfinished[event_id] += 1
        if self._is_backfilling:
            self._live_event_ids.add(event_id)

    async def finish_event(self, event_id: Snowflake) -> None:
        self._unfinished -= Counter([event_id])
        self._latest = max(self._latest, event_id)
        if get_elapsed(self._saved, self._get_position()) > _SAVE_INTERVAL:
            await self.save()

    def was_received_live(self, event_id: Snowflake) -> bool:
        return event_id in self._live_event_ids or event_id in self._unfinished

    async def begin_backfill(self) -> Snowflake | None:
        """Freeze the checkpoint and return it, or None before the first session. Call it before any new event."""
        position = 0 if self._is_backfilling else self._get_position()
        self._is_backfilling = True
        stored = await self._database.read(checkpoints.load_checkpoint)
        return None if stored is None else max(stored, position)

    async def finish_backfill(self, session_start: Snowflake) -> None:
        self._is_backfilling = False
        self._live_event_ids.clear()
        self._latest = max(self._latest, session_start)
        await self.save()

    async def save(self) -> None:
        if self._is_backfilling or not self._latest:
            return
        self._saved = self._get_position()
        with suppress(StorageError):  # an older checkpoint only makes the next backfill longer
            await self._database.write(checkpoints.save_checkpoint, self._saved)

    def _get_position(self) -> Snowflake:
        return min(self._latest, min(self._unfinished) - 1) if self._unfinished else self._latest

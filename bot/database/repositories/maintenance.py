"""State that one run of the bot leaves for the next, and the queries of an upgrade."""

import time
from sqlite3 import Connection
from typing import NamedTuple

from bot.domain.games import ResultKey
from bot.domain.identifiers import PostId, UserId
from bot.domain.snowflakes import Snowflake


class MaintenanceState(NamedTuple):
    message_checkpoint: Snowflake | None  # every message up to it was processed; None before the first connection
    needs_rebuild: bool  # the file may still contain erased rows
    erased_at: float  # Unix time; an older backup contains erased rows


def get_state(db: Connection) -> MaintenanceState:
    return MaintenanceState._make(
        db.execute(f"SELECT {', '.join(MaintenanceState._fields)} FROM maintenance").fetchone()
    )


def advance_checkpoint(db: Connection, checkpoint: Snowflake) -> None:
    db.execute("UPDATE maintenance SET message_checkpoint = max(coalesce(message_checkpoint, 0), ?)", (checkpoint,))


def record_erasure(db: Connection, *, needs_rebuild: bool) -> None:
    db.execute("UPDATE maintenance SET needs_rebuild = ?, erased_at = ?", (needs_rebuild, time.time()))


def has_ever_stored_games(db: Connection) -> bool:
    return bool(db.execute("SELECT 1 FROM sqlite_sequence WHERE name = 'games' AND seq > 0").fetchone())


def list_stale_results(db: Connection) -> list[ResultKey]:
    """Available only in the transaction of migration 4."""
    return list(map(ResultKey._make, db.execute("SELECT * FROM temp.stale_results")))


def list_interrupted_erasures(db: Connection) -> list[UserId]:
    """Available only in the transaction of migration 4."""
    return [row["user_id"] for row in db.execute("SELECT user_id FROM temp.interrupted_erasures")]


def list_rule_dependent_results(db: Connection) -> list[ResultKey]:
    """Omits counted games with no equal total nearby, which count under any rules."""
    select = """SELECT bowler_id, total, night FROM games WHERE state != 'counted' OR EXISTS (
                    SELECT 1 FROM games AS other WHERE other.bowler_id = games.bowler_id AND other.total = games.total
                    AND other.night BETWEEN date(games.night, '-1 day') AND games.night AND other.id != games.id)"""
    return list(map(ResultKey._make, db.execute(select)))


def list_dated_post_ids(db: Connection) -> list[PostId]:
    select = "SELECT DISTINCT post_id FROM games WHERE night IS NOT NULL ORDER BY post_id"
    return [row["post_id"] for row in db.execute(select)]

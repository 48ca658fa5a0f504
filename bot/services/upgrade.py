"""Open the database, and finish a migration with the steps that need the domain's rules."""

from pathlib import Path
from sqlite3 import Connection

from bot.database import files
from bot.database.connection import Database
from bot.database.repositories import maintenance, posts
from bot.services.erasure import erase_user
from bot.services.game_states import preserve_counted_states, refresh_states
from bot.services.placement import number_games

_GRID_FORMAT = 4  # the first with game numbers and without resumable changes


def open_database(path: Path, backup_directory: Path | None = None, *, create: bool = True) -> Database:
    """Raises HostError."""
    return Database(path, files.connect_read_write(path, upgrade_data, create=create), backup_directory)


def upgrade_data(db: Connection, previous_version: int) -> None:
    predates_grid = previous_version < _GRID_FORMAT
    if predates_grid:
        refresh_states(db, maintenance.list_stale_results(db))
    preserve_counted_states(db, maintenance.list_rule_dependent_results(db))
    if predates_grid:
        _number_all_games(db)
        for user_id in maintenance.list_interrupted_erasures(db):
            erase_user(db, user_id)
            maintenance.record_erasure(db, needs_rebuild=True)  # even if all their rows were already deleted


def _number_all_games(db: Connection) -> None:
    for post_id in maintenance.list_dated_post_ids(db):
        if post := posts.get_post(db, post_id):
            number_games(db, post)

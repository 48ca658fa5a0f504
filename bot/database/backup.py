"""Verified copies of the database: on request, and one for each recent day."""

import logging
import os
import shutil
import time
from collections.abc import Callable
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from sqlite3 import Connection

from bot.database import files
from bot.database.repositories import games
from bot.domain.limits import BACKUP_RETENTION_DAYS
from bot.errors import HostError

log = logging.getLogger(__name__)

_RETENTION = timedelta(BACKUP_RETENTION_DAYS)
_REFRESH_INTERVAL = timedelta(minutes=30)


def create_backup(database_path: Path, backup_path: Path, *, overwrite: bool = False) -> int:
    """Return the number of games in the copy. Raises HostError."""
    if os.path.lexists(backup_path) and not overwrite:
        raise HostError(f"{backup_path} already exists and was left as it is; choose another name.")
    with files.wrap_io_errors(f"Cannot back up {database_path} to {backup_path}", backup_path):
        files.validate_file(database_path)
        if not database_path.stat().st_size:
            raise HostError(f"The database {database_path} is empty, so there is nothing to back up.")
        files.copy_database(database_path, backup_path)
        with closing(files.connect_read_only(backup_path)) as db:
            return games.count_all_games(db)


def rotate_backups(database_path: Path, directory: Path, today: date, erased_at: float) -> Path | None:
    """Create or refresh today's backup if it is due, then delete expired copies.

    Returns the path if a backup was written. Raises HostError.
    """
    backup_path, started_at = _get_backup_path(database_path, directory, today), time.time()
    if not _is_due(database_path, backup_path, erased_at):
        return None
    with files.wrap_io_errors(f"Cannot keep backups in {directory}", directory):
        directory.mkdir(0o700, parents=True, exist_ok=True)
        delete_partial_copies(database_path, directory)
        create_backup(database_path, backup_path, overwrite=True)
        os.utime(backup_path, (started_at, started_at))
        newest_expired = _get_backup_path(database_path, directory, today - _RETENTION)
        for path in _list_backups(database_path, directory):
            if path <= newest_expired:
                path.unlink()
        for path in files.list_upgrade_copies(database_path):
            if started_at - path.stat().st_mtime >= _RETENTION.total_seconds():
                path.unlink()
    return backup_path


def rewrite_backups(database_path: Path, directory: Path, change: Callable[[Connection], object]) -> None:
    """Apply `change` to each daily backup. A backup that cannot be changed is logged, and expires as usual."""
    for path in _list_backups(database_path, directory):
        try:
            with files.wrap_io_errors(f"Cannot rewrite the backup {path}", path):
                files.rewrite_copy(path, change)
        except HostError as error:
            log.error("%s", error)


def delete_partial_copies(database_path: Path, directory: Path) -> None:
    """Delete what a process that was killed during a backup or an upgrade left behind."""
    for parent in (database_path.parent, directory):
        for partial_path in list(parent.glob(f"tmp????????/{files.PARTIAL_COPY_NAME}")):
            if all(path.name.startswith(partial_path.name) for path in partial_path.parent.iterdir()):
                shutil.rmtree(partial_path.parent)


def find_newest_backup(database_path: Path, directory: Path) -> Path | None:
    return max(_list_backups(database_path, directory), default=None)


def _is_due(database_path: Path, backup_path: Path, erased_at: float) -> bool:
    if not backup_path.exists():
        return True
    backed_up_at = backup_path.stat().st_mtime
    if backed_up_at < erased_at:
        return True
    wal_path = database_path.with_name(f"{database_path.name}-wal")
    changed_at = max(path.stat().st_mtime for path in (database_path, wal_path) if path.exists())
    return backed_up_at < changed_at and time.time() - backed_up_at >= _REFRESH_INTERVAL.total_seconds()


def _get_backup_path(database_path: Path, directory: Path, day: date) -> Path:
    return directory / f"{database_path.stem}-{day}.db"


def _list_backups(database_path: Path, directory: Path) -> list[Path]:
    dated = directory.glob("*-[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9].db")
    return [path for path in dated if path.name.rsplit("-", 3)[0] == database_path.stem]

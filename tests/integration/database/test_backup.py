import os
import shutil
import time
from contextlib import closing
from datetime import date
from pathlib import Path, PureWindowsPath

import pytest

from bot.database import backup, files
from bot.database.repositories.games import count_all_games
from bot.errors import HostError
from bot.services.upgrade import open_database

TODAY = date(2026, 1, 1)


def rotate_backups(database_path):
    return backup.rotate_backups(database_path, database_path.with_name("backups"), TODAY, erased_at=0)


def set_age(path, minutes):
    timestamp = time.time() - 60 * minutes
    os.utime(path, (timestamp, timestamp))


async def test_backup_is_refreshed_within_an_hour_of_a_change(harness):
    await harness.send_message("!score 150")
    backup_path = rotate_backups(harness.path)
    await harness.send_message("!score 160")
    assert rotate_backups(harness.path) is None
    set_age(backup_path, minutes=45)
    assert rotate_backups(harness.path) == backup_path
    with closing(files.connect_read_only(backup_path)) as db:
        assert count_all_games(db) == 2


def test_backup_is_not_refreshed_without_a_change(database_path):
    open_database(database_path).close()
    set_age(rotate_backups(database_path), minutes=120)
    for path in database_path.parent.glob("pinfall.db*"):
        set_age(path, minutes=180)
    assert rotate_backups(database_path) is None


def test_partial_copies_are_deleted_and_other_files_kept(database_path, tmp_path):
    open_database(database_path).close()
    partial_paths = ["backups/tmpa1b2c3d4/partial", "backups/tmpa1b2c3d4/partial-journal", "tmp_9z8y7x6/partial"]
    other_paths = ["backups/tmpnotmine1/partial", "backups/tmpnotmine1/notes.txt"]
    for name in partial_paths + other_paths:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    rotate_backups(database_path)
    assert [name for name in partial_paths + other_paths if (tmp_path / name).exists()] == other_paths


@pytest.mark.parametrize(("age_days", "is_kept"), [(6, True), (7, False)])
def test_upgrade_copy_expires_like_a_backup(database_path, tmp_path, age_days, is_kept):
    shutil.copy(Path(__file__).with_name("versions") / "3.sqlite3", database_path)
    open_database(database_path).close()
    (upgrade_copy,) = tmp_path.glob("*.bak")
    set_age(upgrade_copy, minutes=age_days * 24 * 60)
    rotate_backups(database_path)
    assert upgrade_copy.exists() == is_kept


def test_path_with_uri_metacharacters_opens_read_only(tmp_path):
    database_path = tmp_path / "a b#c%20é" / "pinfall.db"
    open_database(database_path).close()
    assert backup.create_backup(database_path, database_path.with_name("copy.db")) == 0


def test_windows_network_share_is_refused_with_reason():
    with pytest.raises(HostError, match="is on a network share"):
        open_database(PureWindowsPath(r"\\nas\bowling\pinfall.db"))


def test_io_error_on_full_disk_names_the_cause(database_path, monkeypatch):
    usage = shutil.disk_usage(database_path.parent)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=0))
    database_path.with_name("pinfall.db-wal").mkdir()  # so that SQLite cannot create its WAL
    with pytest.raises(HostError, match="the disk is full"):
        open_database(database_path)

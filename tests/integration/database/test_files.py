import asyncio
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path

import pytest

from bot.database import files
from bot.database.repositories import statistics
from bot.database.repositories.games import count_all_games
from bot.domain.periods import ALL_TIME
from bot.errors import HostError
from bot.services.export import load_export
from bot.services.upgrade import open_database
from tests.support.games import G137

RELEASED_FORMATS = (1, 2, 3)
VERSIONS_DIRECTORY = Path(__file__).with_name("versions")


@pytest.fixture
def version_1_path(tmp_path):
    return Path(shutil.copy(VERSIONS_DIRECTORY / "1.sqlite3", tmp_path / "pinfall.db"))


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


@pytest.mark.parametrize("version", RELEASED_FORMATS)
async def test_each_released_format_migrates_without_data_loss(version, tmp_path):
    old_path = Path(shutil.copy(VERSIONS_DIRECTORY / f"{version}.sqlite3", tmp_path / "old.db"))
    ((board_id,),) = run_sql(old_path, "SELECT DISTINCT board_id FROM posts")
    with closing(open_database(old_path)) as database, closing(open_database(tmp_path / "new.db")):
        games = await database.read(load_export, board_id)
        assert [(game.name, game.total, game.sheet) for game in games] == [
            ("Gran", 99, None),
            ("Ann", 137, G137),
            ("Dad", 150, None),
            ("Dad", 160, None),
        ]
        assert len(await database.read(statistics.list_high_games, board_id, ALL_TIME)) == 3
        assert await database.read(count_all_games) == 5
    # The schemas differ if a released migration was modified.
    schema_query = "SELECT sql FROM sqlite_master ORDER BY name"
    assert run_sql(old_path, schema_query) == run_sql(tmp_path / "new.db", schema_query)


def add_migration(monkeypatch, tmp_path, sql):
    (migration := tmp_path / "next.sql").write_text(sql)
    monkeypatch.setattr(files, "MIGRATIONS", [*files.MIGRATIONS, migration])


def test_migration_creates_backup_first(version_1_path, tmp_path, monkeypatch):
    add_migration(monkeypatch, tmp_path, "CREATE TABLE lanes (id);\n")
    open_database(version_1_path).close()
    (backup_path,) = tmp_path.glob("pinfall.db.v1-*.bak")
    assert run_sql(version_1_path, "PRAGMA user_version") == [(len(files.MIGRATIONS),)]
    assert (run_sql(backup_path, "PRAGMA user_version"), run_sql(backup_path, "SELECT count(*) FROM games")) == (
        [(1,)],
        [(5,)],
    )


def test_failed_migration_is_rolled_back(version_1_path, tmp_path, monkeypatch):
    add_migration(monkeypatch, tmp_path, "DELETE FROM games;\nNOT SQL;\n")
    with pytest.raises(HostError):
        open_database(version_1_path)
    assert (run_sql(version_1_path, "PRAGMA user_version"), run_sql(version_1_path, "SELECT count(*) FROM games")) == (
        [(1,)],
        [(5,)],
    )


@pytest.mark.parametrize(
    ("corrupt_file", "expected_error"),
    [
        (lambda version_1_path: version_1_path.write_bytes(b"Not a database. " * 99), "damaged"),
        (lambda version_1_path: version_1_path.write_bytes(version_1_path.read_bytes()[:-8192]), "damaged"),
        (
            lambda version_1_path: version_1_path.write_bytes(version_1_path.read_bytes()[:-4096] + b"\xff" * 4096),
            "damaged",
        ),
        (lambda version_1_path: run_sql(version_1_path, "PRAGMA user_version = 999"), "newer Pinfall"),
        (lambda version_1_path: run_sql(version_1_path, "PRAGMA application_id = 0"), "another program"),
    ],
)
def test_unusable_database_file_is_rejected_unmodified(version_1_path, corrupt_file, expected_error):
    corrupt_file(version_1_path)
    original_bytes = version_1_path.read_bytes()
    with pytest.raises(HostError, match=expected_error):
        open_database(version_1_path)
    assert version_1_path.read_bytes() == original_bytes


def test_concurrent_opens_of_new_file_succeed(tmp_path):
    with ThreadPoolExecutor(2) as pool:
        for attempt in range(20):
            for db in pool.map(open_database, [tmp_path / f"{attempt}.db"] * 2):
                with closing(db):
                    assert asyncio.run(db.read(count_all_games)) == 0


async def test_writes_use_synchronous_full(harness):
    for _ in range(2):
        assert await harness.bot.database.write(lambda db: db.execute("PRAGMA synchronous").fetchone()[0]) == 2  # FULL
        await harness.send_message("!score 150")


@pytest.mark.parametrize(
    ("pragma", "expected_error"), [("query_only = ON", "read-only"), ("max_page_count = 1", "disk is full")]
)
async def test_storage_error_is_reported_for_each_unsaved_game(harness, pragma, expected_error):
    await harness.bot.database.write(lambda db: db.execute(f"PRAGMA {pragma}").fetchall())
    nights = [date(2025, 1, 1) + timedelta(day_count) for day_count in range(70)]
    replies = [await harness.get_reply_text(f"!score {night} Guest{night.day}: {G137}") for night in nights]
    assert all("bowled 137" in reply and "┌" in reply for reply in replies) and expected_error in replies[-1]
    assert len(await harness.get_counted_games()) == sum("Not saved" not in reply for reply in replies)


async def test_deleted_database_file_fails_writes(harness):
    reply = await harness.send_message("!score 150")
    harness.path.unlink()
    assert "Not saved" in await harness.get_reply_text("!score 160")
    assert "could not be done" in (await harness.press_control(reply, "Don't count it")).content


def test_unsupported_sqlite_version_is_rejected(version_1_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(HostError, match=r"needs SQLite 3\.32"):
        open_database(version_1_path)

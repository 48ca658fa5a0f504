"""One transaction per call: writes in order on one thread, and reads beside them."""

import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.errors import StorageError, StorageFailure, UserError
from bot.services.upgrade import open_database


@pytest.fixture
async def database(database_path):
    with closing(open_database(database_path)) as database:
        await database.write(lambda db: db.execute("CREATE TABLE notes (note)").close())
        yield database


def insert_note(db, note, error=None):
    db.execute("INSERT INTO notes VALUES (?)", (note,))
    if error:
        raise error
    return note


def list_notes(db):
    return [row["note"] for row in db.execute("SELECT note FROM notes")]


async def test_exception_rolls_back_only_its_own_write(database):
    error = UserError("No.")
    writes = [database.write(insert_note, 1), database.write(insert_note, 2, error), database.write(insert_note, 3)]
    assert await asyncio.gather(*writes, return_exceptions=True) == [1, error, 3]
    assert await database.read(list_notes) == [1, 3]


async def test_deferred_write_runs_once_even_if_next_write_rolls_back(database):
    error = UserError("No.")
    writes = [database.write_deferred(insert_note, 1), database.write(insert_note, 2, error)]
    assert await asyncio.gather(*writes, database.write(insert_note, 3), return_exceptions=True) == [None, error, 3]
    await database.write_deferred(insert_note, 4)
    assert await database.read(list_notes) == [1, 3, 4]


async def test_read_sees_last_commit_while_write_is_in_progress(database):
    started, released = threading.Event(), threading.Event()

    def insert_and_block(db):
        insert_note(db, 2)
        started.set()
        released.wait(10)

    await database.write(insert_note, 1)
    write = asyncio.create_task(database.write(insert_and_block))
    await asyncio.to_thread(started.wait)
    assert await database.read(list_notes) == [1]
    released.set()
    await write
    assert await database.read(list_notes) == [1, 2]


async def test_full_disk_raises_storage_error(database):
    await database.write(lambda db: db.execute("PRAGMA max_page_count = 1").close())
    with pytest.raises(StorageError) as raised:
        await database.write(insert_note, bytes(10**5))
    assert raised.value.failure is StorageFailure.DISK_FULL
    assert await database.read(list_notes) == []


async def test_invalid_sql_is_not_reported_as_storage_error(database):
    with pytest.raises(sqlite3.OperationalError, match="no such table"):
        await database.read(lambda db: db.execute("SELECT * FROM missing"))


async def test_close_rolls_back_long_write(database):
    started = threading.Event()

    def insert_forever(db):
        while insert_note(db, 1):
            started.set()

    write = asyncio.create_task(database.write(insert_forever))
    await asyncio.to_thread(started.wait)
    database.close()
    with pytest.raises(StorageError, match="interrupted"):
        await write
    with closing(open_database(database.path)) as reopened:
        assert await reopened.read(list_notes) == []

"""Automatic backups and completion of pending erasures."""

import signal
import sqlite3
from contextlib import closing
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.support.loopback import BO_ID


def get_today(server):
    return datetime.now(ZoneInfo(server.timezone)).date()


async def test_seven_daily_backups_are_retained_and_corruption_error_names_newest(server):
    backup_directory = server.working_directory / "elsewhere"
    process = await server.start_process(BACKUP_PATH=str(backup_directory))
    await server.run_command("!score 150")
    await process.wait_for_exit(signal.SIGTERM)
    assert [path.name for path in server.database_path.parent.iterdir()] == ["pinfall.db"]  # no WAL file remains
    assert not backup_directory.exists()  # the database was empty at start-up
    backup_directory.mkdir()
    backup_names = [f"pinfall-{get_today(server) - timedelta(days)}.db" for days in range(10)]
    for name in [*backup_names[1:], "pinfall-mine.db"]:
        (backup_directory / name).touch()
    process = await server.start_process(BACKUP_PATH=str(backup_directory))
    await process.wait_for_log("Backed up")
    await process.wait_for_exit(signal.SIGTERM)
    assert {path.name for path in backup_directory.iterdir()} == {*backup_names[:7], "pinfall-mine.db"}
    with closing(sqlite3.connect(backup_directory / backup_names[0])) as connection:
        assert connection.execute("SELECT total FROM games").fetchall() == [(150,)]

    server.database_path.write_bytes(b"Not a database. " * 99)
    process = await server.start_process(wait=False, BACKUP_PATH=str(backup_directory))
    assert await process.wait_for_exit() == 1 and f"The newest is {backup_directory / backup_names[0]}." in process.log
    for destroy_database in (lambda: server.database_path.write_bytes(b""), server.database_path.unlink):
        destroy_database()
        process = await server.start_process(wait=False, BACKUP_PATH=str(backup_directory))
        assert await process.wait_for_exit() == 1
        assert f"missing or empty; move any -wal file away and copy {backup_directory / backup_names[0]}" in process.log


async def test_erasure_reaches_every_daily_backup(server):
    process = await server.start_process()
    await server.run_command("!score 150", BO_ID)
    await server.run_command("!score 160")
    await process.wait_for_exit(signal.SIGTERM)
    await (await server.start_process()).wait_for_log("Backed up")
    (newest_path,) = server.database_path.with_name("backups").iterdir()
    older_path = newest_path.copy(newest_path.with_name(f"pinfall-{get_today(server) - timedelta(3)}.db"))
    newest_path.with_name(f"pinfall-{get_today(server) - timedelta(4)}.db").write_text("Not a database. " * 99)
    assert BO_ID.to_bytes(8) in older_path.read_bytes()
    await server.click_button(await server.run_command("!forgetme", BO_ID), "Erase everything", BO_ID)
    assert "are erased" in (await server.receive_reply()).text
    for path in (newest_path, older_path):
        assert BO_ID.to_bytes(8) not in path.read_bytes()
        with closing(sqlite3.connect(path)) as connection:
            assert connection.execute("SELECT total FROM games").fetchall() == [(160,)]


async def test_backup_failure_does_not_stop_bot(server):
    process = await server.start_process()
    await server.run_command("!score 150")
    await process.wait_for_exit(signal.SIGTERM)
    await (await server.start_process(BACKUP_PATH="process-0.log/backups")).wait_for_log("No backup was made")
    assert "bowled 160" in (await server.run_command("!score 160")).text


async def test_interrupted_erasure_completes_after_restart(server):
    process = await server.start_process()
    await server.run_command("!score 150", BO_ID)
    question = await server.run_command("!forgetme", BO_ID)
    with closing(sqlite3.connect(server.database_path)) as read_connection:  # an open reader blocks WAL truncation
        read_connection.execute("BEGIN")
        read_connection.execute("SELECT * FROM games").fetchall()
        await server.click_button(question, "Erase everything", BO_ID)
        assert (await server.receive_reply()).body["type"] == 6  # deferred update, not a success reply
        await process.wait_for_exit(signal.SIGKILL)

        def is_user_id_on_disk():
            return any(
                BO_ID.to_bytes(8) in path.read_bytes() for path in server.database_path.parent.glob("pinfall.db*")
            )

        assert is_user_id_on_disk()
    await server.start_process()
    assert not is_user_id_on_disk()

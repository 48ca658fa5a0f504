"""An import, a link or an erasure happens whole or not at all, whichever of its writes fails."""

import itertools
import sqlite3
from contextlib import closing

import pytest

from tests.support.games import G137

LOG = "Date,Bowler,Score\n" + "\n".join(f"2025-03-0{day},Dad,{140 + day}" for day in range(1, 5))
DAD_GAMES = [("Dad", 141), ("Dad", 142), ("Dad", 143), ("Dad", 144)]
DISK_FULL_REPLY = "That could not be done:** the host's disk is full"


class FailingConnection:
    """Wraps a connection, and raises SQLITE_FULL in place of write number `failure_index`."""

    def __init__(self, connection):
        self._connection = connection
        self.failure_index = None
        self.write_count = 0

    def __getattr__(self, name):
        return getattr(self._connection, name)

    def __enter__(self):
        self._changes_before = self._connection.total_changes
        return self

    def __exit__(self, *exception):
        try:
            if exception[0] is None and self._connection.total_changes != self._changes_before:
                self._count_write("COMMIT")
                self._connection.commit()
        finally:
            self._connection.rollback()

    def execute(self, statement, *parameters):
        self._count_write(statement)
        return self._connection.execute(statement, *parameters)

    def executemany(self, statement, parameters):
        self._count_write(statement)
        return self._connection.executemany(statement, parameters)

    def _count_write(self, statement):
        if not statement.lstrip().startswith(("INSERT", "UPDATE", "DELETE", "COMMIT")):
            return
        self.write_count += 1
        if self.write_count - 1 == self.failure_index:
            error = sqlite3.OperationalError("database or disk is full")
            error.sqlite_errorcode, error.sqlite_errorname = sqlite3.SQLITE_FULL, "SQLITE_FULL"
            raise error


def dump_board(path):
    """Omits commands without games, which are stored before they run."""
    queries = [f"SELECT * FROM {table}" for table in ("games", "drafts", "bowlers", "boards", "questions")]
    queries.append("SELECT * FROM posts WHERE id IN (SELECT post_id FROM games)")
    with closing(sqlite3.connect(path)) as db:
        return [db.execute(query).fetchall() for query in queries]


@pytest.fixture
def fail_each_write(harness, monkeypatch):
    """Repeat a command, failing each write in turn, until it succeeds. Returns that reply and the failure count."""

    async def run_command(send_command):
        connection = FailingConnection(harness.bot.database._write_connection)
        monkeypatch.setattr(harness.bot.database, "_write_connection", connection)
        before = dump_board(harness.path)
        for failure_index in itertools.count():
            connection.failure_index, connection.write_count = failure_index, 0
            reply = (await send_command()).content
            if DISK_FULL_REPLY not in reply:
                connection.failure_index = None
                return reply, failure_index
            assert dump_board(harness.path) == before

    return run_command


async def test_import(harness, fail_each_write):
    await harness.send_message("!score 2025-03-04 Dad 144")
    reply, failure_count = await fail_each_write(lambda: harness.import_file(f"{LOG}\n2025-03-01,Gran,90"))
    assert "Imported 4 games" in reply and failure_count > 8
    assert await harness.get_counted_games() == [*DAD_GAMES, ("Gran", 90)]


async def test_import_undo_and_restore(harness, fail_each_write):
    message = await harness.import_file(LOG)
    for label, expected in (("Undo the import", []), ("Restore the import", DAD_GAMES)):
        _, failure_count = await fail_each_write(
            lambda label=label: harness.press_control(message, label, harness.mod),
        )
        assert failure_count > 4
        assert await harness.get_counted_games() == expected


async def test_link_and_unlink(harness, fail_each_write):
    await harness.import_file(LOG)
    await harness.send_message("!score 2025-03-04 144")
    reply, failure_count = await fail_each_write(lambda: harness.send_message("!link Dad Ann", harness.mod))
    assert "4 games moved" in reply and failure_count > 3
    assert await harness.get_counted_games() == [("Ann", total) for _, total in DAD_GAMES]
    reply, failure_count = await fail_each_write(lambda: harness.send_message("!unlink Dad", harness.mod))
    assert "4 games back" in reply and failure_count > 3
    assert await harness.get_counted_games() == [("Ann", 144), *DAD_GAMES]


async def test_erasure(harness, fail_each_write):
    await harness.import_file(LOG.replace("Dad", "Ann"), who=harness.ann)
    await harness.send_message(f"!score Me: {G137} Dad: 150")
    await harness.ann.send_dm("!score Me: 160 Gran: 90")
    question = await harness.send_message("!forgetme")
    _, failure_count = await fail_each_write(lambda: harness.press_control(question, "Erase everything"))
    assert failure_count > 8
    assert await harness.get_counted_games() == [("Dad", 150)]


async def test_failed_erasure_does_not_run_after_restart(harness):
    await harness.send_message("!score 150")
    question = await harness.send_message("!forgetme")
    await harness.bot.database.write(lambda db: db.execute("PRAGMA query_only = ON").close())
    assert "could not be done" in (await harness.press_control(question, "Erase everything")).content
    await harness.restart_bot()
    assert await harness.get_counted_games() == [("Ann", 150)]

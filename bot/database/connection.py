"""Run a function in one transaction: writes on one thread, and reads beside it under WAL."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import Concatenate

from bot.database.files import connect_read_only
from bot.errors import StorageError, StorageFailure

DEFER_SECONDS = 0.005
_READER_COUNT = 4
_CLOSE_CHECK_INSTRUCTIONS = 100_000  # SQLite instructions between checks for close()
# By primary result code. Any other code, such as SQLITE_CONSTRAINT, is a bug and propagates unchanged.
_FAILURES = {
    sqlite3.SQLITE_FULL: StorageFailure.DISK_FULL,
    sqlite3.SQLITE_BUSY: StorageFailure.LOCKED,
    sqlite3.SQLITE_LOCKED: StorageFailure.LOCKED,
    sqlite3.SQLITE_PROTOCOL: StorageFailure.LOCKED,
    sqlite3.SQLITE_READONLY: StorageFailure.READ_ONLY,
    sqlite3.SQLITE_PERM: StorageFailure.READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: StorageFailure.OTHER,
    sqlite3.SQLITE_CORRUPT: StorageFailure.OTHER,
    sqlite3.SQLITE_INTERRUPT: StorageFailure.OTHER,
    sqlite3.SQLITE_IOERR: StorageFailure.OTHER,
    sqlite3.SQLITE_NOTADB: StorageFailure.OTHER,
}
_PRIMARY_CODE_MASK = 0xFF


class Database:
    def __init__(self, path: Path, write_connection: Connection, backup_directory: Path | None = None) -> None:
        self.path = path
        self.backup_directory = backup_directory
        self._inode = path.stat().st_ino
        self._is_closed = False
        self._write_connection = write_connection
        self._write_connection.set_progress_handler(lambda: self._is_closed, _CLOSE_CHECK_INSTRUCTIONS)
        self._write_executor = ThreadPoolExecutor(1, "database-write")
        self._read_executor = ThreadPoolExecutor(_READER_COUNT, "database-read")
        self._read_connections: dict[int, Connection] = {}  # by thread ID
        self._deferred_changes: list[Callable[[Connection], None]] = []

    async def read[**P, R](
        self, query: Callable[Concatenate[Connection, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run `query` on a snapshot of the last commit. It never waits for a write."""
        return await self._submit(self._read_executor, partial(self._run_read, lambda db: query(db, *args, **kwargs)))

    async def write[**P, R](
        self, change: Callable[Concatenate[Connection, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R:
        """Run `change` in one transaction, which is on disk if this returns and rolled back if it raises."""
        job = partial(self._run_write, lambda db: change(db, *args, **kwargs))
        return await self._submit(self._write_executor, job)

    async def write_deferred[**P](
        self, change: Callable[Concatenate[Connection, P], None], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Run `change` at the start of the next `write`, or alone after DEFER_SECONDS. It must not raise UserError."""

        def apply_change(db: Connection) -> None:
            change(db, *args, **kwargs)

        self._deferred_changes.append(apply_change)
        await asyncio.sleep(DEFER_SECONDS)
        if apply_change in self._deferred_changes:
            await self.flush_deferred()

    async def flush_deferred(self) -> None:
        """Commit the deferred changes, so that a `read` sees them."""
        if self._deferred_changes:
            await self.write(lambda db: None)

    async def rebuild(self, on_success: Callable[[Connection], None]) -> None:
        """Rewrite the file and truncate the WAL, so that no deleted row remains; then call `on_success`."""
        await self._submit(self._write_executor, partial(self._run_rebuild, on_success))

    def close(self) -> None:
        """Roll back a long write in progress, and cancel queued work."""
        self._is_closed = True
        for executor in (self._read_executor, self._write_executor):
            executor.shutdown(cancel_futures=True)
        # The writer closes last, since only it can merge the WAL into the file.
        for connection in (*self._read_connections.values(), self._write_connection):
            connection.close()

    async def _submit[R](self, executor: ThreadPoolExecutor, job: Callable[[], R]) -> R:
        if self._is_closed:
            raise StorageError("the database is closed")
        try:
            return await asyncio.get_running_loop().run_in_executor(executor, job)
        except sqlite3.DatabaseError as error:
            if failure := _FAILURES.get(getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK):
                raise StorageError(f"{error} ({error.sqlite_errorname})", failure) from error
            raise

    def _run_read[R](self, query: Callable[[Connection], R]) -> R:
        thread_id = threading.get_ident()
        if thread_id not in self._read_connections:
            self._read_connections[thread_id] = connect_read_only(self.path)
        with self._read_connections[thread_id] as db:
            db.execute("BEGIN")
            return query(db)

    def _run_write[R](self, change: Callable[[Connection], R]) -> R:
        self._check_file_exists()
        deferred_changes = self._deferred_changes.copy()
        with self._write_connection as db:
            db.execute("BEGIN IMMEDIATE")
            for deferred_change in deferred_changes:
                deferred_change(db)
            result = change(db)
        del self._deferred_changes[: len(deferred_changes)]  # after a rollback, they wait for the next write
        return result

    def _run_rebuild(self, on_success: Callable[[Connection], None]) -> None:
        self._write_connection.execute("VACUUM")
        if self._write_connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()["busy"]:
            raise StorageError("a reader is blocking the WAL checkpoint", StorageFailure.LOCKED)
        self._run_write(on_success)

    def _check_file_exists(self) -> None:
        """SQLite keeps writing to a deleted file, whose contents are lost when the process exits."""
        with suppress(OSError):
            if self.path.stat().st_ino == self._inode:
                return
        raise StorageError(f"the database file {self.path} was moved or deleted")


@contextmanager
def savepoint(db: Connection, *, is_dry_run: bool = False) -> Iterator[None]:
    """Within a transaction, roll back the block's changes if it raises, or always if `is_dry_run`."""
    db.execute("SAVEPOINT block")
    is_kept = False
    try:
        yield
        is_kept = not is_dry_run
    finally:
        if db.in_transaction:  # some errors have already rolled back the whole transaction
            if not is_kept:
                db.execute("ROLLBACK TO block")
            db.execute("RELEASE block")

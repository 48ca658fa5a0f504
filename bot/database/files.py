"""Validate, open and copy the database file."""

import glob
import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from sqlite3 import Connection
from urllib.parse import quote

from bot.errors import CorruptDatabaseError, HostError

MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
APPLICATION_ID = int.from_bytes(b"Pinf")
MIN_SQLITE_VERSION = (3, 32)
PARTIAL_COPY_NAME = "partial"
_MIN_FREE_BYTES = 2**20
_LOCK_TIMEOUT_SECONDS = 2  # long enough for another process's commit, and short enough to still reply
_LOCK_RETRY_SECONDS = 0.02
_PRAGMAS = """
    PRAGMA synchronous = FULL;   -- a commit survives a power cut
    PRAGMA fullfsync = ON;       -- on macOS too
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA cache_size = -16000;  -- in KiB: holds one board's games, however scattered they are
"""

type DataUpgrade = Callable[[Connection, int], None]  # receives the file's previous format version


def connect_read_write(path: Path, upgrade_data: DataUpgrade, *, create: bool = True) -> Connection:
    """Open the file and migrate it to the latest format. Raises HostError."""
    if sqlite3.sqlite_version_info < MIN_SQLITE_VERSION:
        required = ".".join(map(str, MIN_SQLITE_VERSION))
        raise HostError(f"Pinfall needs SQLite {required} or later, and this Python has {sqlite3.sqlite_version}.")
    if path.drive.startswith("\\\\"):  # a UNC path, to which a mapped drive also resolves
        advice = "set DATABASE_PATH to a local disk, and BACKUP_PATH to the share"
        raise HostError(f"{path} is on a network share, where SQLite's locking is unreliable; {advice}.")
    with wrap_io_errors(f"Cannot use the database {path}", path):
        if path.exists() or not create:
            validate_file(path)
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)
        db = sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False)
        db.row_factory = sqlite3.Row
        try:
            _enable_wal(db)
            db.executescript(_PRAGMAS)
            _apply_migrations(db, path, upgrade_data)
        except BaseException:
            db.close()
            raise
        return db


def connect_read_only(path: Path) -> Connection:
    uri = (
        f"file:{quote(os.fsencode(path), safe='')}?mode=ro"  # Path.as_uri() puts a share's host where SQLite rejects it
    )
    db = sqlite3.connect(uri, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None, check_same_thread=False, uri=True)
    db.row_factory = sqlite3.Row
    return db


def validate_file(path: Path) -> None:
    """Raise HostError unless `path` is an intact database in a supported format. Never modifies the file."""
    if path.is_dir():
        raise HostError(f"{path} is a directory; DATABASE_PATH must name a file, such as {path / 'pinfall.db'}.")
    if not path.is_file():
        raise HostError(f"There is no database file at {path}; check DATABASE_PATH.")
    with closing(connect_read_only(path)) as db:
        if not _is_intact(db):
            advice = "move it away with any -wal file beside it, and copy a backup into its place"
            raise CorruptDatabaseError(f"The database {path} is damaged and was left untouched; {advice}.")
        has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if has_tables and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise HostError(f"{path} is another program's database and was left untouched; check DATABASE_PATH.")
        if _get_format_version(db) > len(MIGRATIONS):
            raise HostError(f"The database {path} is from a newer Pinfall and was left untouched; upgrade Pinfall.")


def copy_database(source_path: Path, target_path: Path) -> None:
    """Take a consistent copy, even during writes. `target_path` appears only once the copy is verified."""
    with tempfile.TemporaryDirectory(dir=target_path.parent) as directory:
        partial_path = Path(directory, PARTIAL_COPY_NAME)
        partial_path.touch(0o600)
        with closing(connect_read_only(source_path)) as source, closing(sqlite3.connect(partial_path)) as target:
            source.backup(target)
            target.execute("PRAGMA journal_mode = DELETE")  # one file, with no WAL beside it
            if not _is_intact(target):
                raise sqlite3.DatabaseError("the copy failed its integrity check")
        partial_path.replace(target_path)


def rewrite_copy(path: Path, change: Callable[[Connection], object]) -> None:
    """Apply `change` to a copy in the current format, leaving no deleted row in it. Its modification time is kept."""
    stat = path.stat()
    with closing(sqlite3.connect(path, timeout=_LOCK_TIMEOUT_SECONDS, isolation_level=None)) as db:
        db.row_factory = sqlite3.Row
        if _get_format_version(db) != len(MIGRATIONS):
            return
        db.executescript(_PRAGMAS)
        with db:
            db.execute("BEGIN IMMEDIATE")
            change(db)
        db.execute("VACUUM")
    os.utime(path, (stat.st_atime, stat.st_mtime))


def list_upgrade_copies(path: Path) -> list[Path]:
    return list(path.parent.glob(f"{glob.escape(path.name)}.v[0-9]*-*-*-*.bak"))


@contextmanager
def wrap_io_errors(operation: str, path: Path) -> Iterator[None]:
    """Raise HostError for a failure to use `path`. SQLite can report a full disk as just an I/O error."""
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = "the disk is full" if _is_disk_full(path) else getattr(error, "strerror", None) or error
        raise HostError(f"{operation}: {cause}.") from error


def _is_disk_full(path: Path) -> bool:
    for candidate in (path, *path.absolute().parents):
        with suppress(OSError):  # it does not exist yet
            usage = shutil.disk_usage(candidate)
            return usage.total > 0 and usage.free < _MIN_FREE_BYTES  # a virtual file system has no size
    return False


def _get_format_version(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _is_intact(db: Connection) -> bool:
    try:
        return bool(db.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return False
        raise


def _enable_wal(db: Connection) -> None:
    """This pragma ignores the busy timeout, so retry in case another process is creating the same file."""
    deadline = time.monotonic() + _LOCK_TIMEOUT_SECONDS
    while time.monotonic() < deadline:
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
            return
        time.sleep(_LOCK_RETRY_SECONDS)
    db.execute("PRAGMA journal_mode = WAL")


def _apply_migrations(db: Connection, path: Path, upgrade_data: DataUpgrade) -> None:
    with db:
        db.execute("BEGIN IMMEDIATE")  # a second process waits here, then reads the new version
        version = _get_format_version(db)
        is_upgrade = 0 < version < len(MIGRATIONS)
        if is_upgrade:
            copy_database(path, path.with_name(f"{path.name}.v{version}-{datetime.now():%Y%m%d-%H%M%S-%f}.bak"))
        for migration in MIGRATIONS[version:]:
            _execute_script(db, migration.read_text(encoding="utf-8"))
        if is_upgrade:
            upgrade_data(db, version)
        # Set at every start, which also verifies that the file is writable.
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _execute_script(db: Connection, script: str) -> None:
    """Unlike `executescript`, this does not commit the open transaction."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""

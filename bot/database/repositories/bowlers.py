"""The `bowlers` and `screen_names` tables."""

from collections.abc import Iterable
from sqlite3 import Connection, Row

from bot.domain.identifiers import BoardId, BowlerId, UserId
from bot.domain.name_resolution import NameRecord
from bot.domain.people import GUEST_SUFFIX, Bowler, normalize_name
from bot.domain.posts import Authority

COLUMNS = """bowlers.id AS bowler_id, bowlers.name, bowlers.user_id,
             bowlers.user_id IS NULL AND EXISTS (
                 SELECT 1 FROM bowlers AS member
                 WHERE member.board_id = bowlers.board_id AND member.name_key = bowlers.name_key AND member.user_id
             ) AS has_namesake"""
_HAS_GAMES_OR_OWNER = """(alias_of IS NOT NULL
                          OR EXISTS (SELECT 1 FROM games WHERE bowler_id = bowlers.id AND state = 'counted')
                          OR EXISTS (SELECT 1 FROM drafts WHERE bowler_id = bowlers.id))"""


def read_bowler(row: Row) -> Bowler:
    """Convert a row that includes COLUMNS."""
    return Bowler(row["bowler_id"], row["name"] + (GUEST_SUFFIX if row["has_namesake"] else ""), row["user_id"])


def get_bowler(db: Connection, board_id: BoardId, bowler_id: BowlerId) -> Bowler | None:
    return _select_one(db, "id = ? AND board_id = ?", bowler_id, board_id)


def find_member(db: Connection, board_id: BoardId, user_id: UserId) -> Bowler | None:
    return _select_one(db, "board_id = ? AND user_id = ?", board_id, user_id)


def find_alias_target(db: Connection, bowler_id: BowlerId) -> Bowler | None:
    return _select_one(db, "id = (SELECT alias_of FROM bowlers WHERE id = ?)", bowler_id)


def find_by_screen_name(db: Connection, board_id: BoardId, name_key: str) -> Bowler | None:
    condition = "id = (SELECT bowler_id FROM screen_names WHERE board_id = ? AND name_key = ?)"
    return _select_one(db, condition, board_id, name_key)


def list_bowlers(db: Connection, board_id: BoardId) -> list[Bowler]:
    return list(map(read_bowler, db.execute(f"SELECT {COLUMNS} FROM bowlers WHERE board_id = ?", (board_id,))))


def list_names(db: Connection, board_id: BoardId, name_key: str | None = None) -> list[NameRecord]:
    """Return the board's bowlers with `name_key`, or all of them if it is None."""
    rows = db.execute(
        f"""SELECT {COLUMNS}, name_key, alias_of IS NOT NULL AS is_alias,
                   user_id IS NOT NULL OR {_HAS_GAMES_OR_OWNER} AS is_in_use
            FROM bowlers WHERE board_id = :board_id {"" if name_key is None else "AND name_key = :name_key"}""",
        {"board_id": board_id, "name_key": name_key},
    )
    return [
        NameRecord(read_bowler(row), row["name"], row["name_key"], row["is_alias"], row["is_in_use"]) for row in rows
    ]


def search_bowlers(db: Connection, board_id: BoardId, text: str, guests_only: bool, limit: int) -> list[Bowler]:
    rows = db.execute(
        f"""SELECT {COLUMNS} FROM bowlers
            WHERE board_id = :board_id AND instr(name_key, :key) AND NOT (:guests_only AND user_id IS NOT NULL)
              AND {_HAS_GAMES_OR_OWNER}
            ORDER BY instr(name_key, :key), name_key LIMIT :limit""",
        {"board_id": board_id, "key": normalize_name(text), "guests_only": guests_only, "limit": limit},
    )
    return list(map(read_bowler, rows))


def list_memberships(db: Connection, user_id: UserId) -> dict[BoardId, BowlerId]:
    return dict(db.execute("SELECT board_id, id FROM bowlers WHERE user_id = ?", (user_id,)))


def list_ids_with_aliases(db: Connection, bowler_id: BowlerId) -> list[BowlerId]:
    """Return `bowler_id`, followed by every alias that resolves through it."""
    select = """WITH RECURSIVE family (id) AS (
                    VALUES (?) UNION ALL SELECT bowlers.id FROM family JOIN bowlers ON alias_of = family.id
                ) SELECT id FROM family"""
    return [row["id"] for row in db.execute(select, (bowler_id,))]


def count_bowlers(db: Connection, board_id: BoardId) -> int:
    return int(db.execute("SELECT count(*) FROM bowlers WHERE board_id = ?", (board_id,)).fetchone()[0])


def get_link_authority(db: Connection, bowler_id: BowlerId) -> Authority:
    return Authority(db.execute("SELECT linked_by FROM bowlers WHERE id = ?", (bowler_id,)).fetchone()[0])


def insert_bowler(db: Connection, board_id: BoardId, name: str, user_id: UserId | None) -> Bowler:
    insert = "INSERT INTO bowlers (board_id, user_id, name, name_key) VALUES (?, ?, ?, ?)"
    cursor = db.execute(insert, (board_id, user_id, name, normalize_name(name)))
    return Bowler(BowlerId(cursor.lastrowid or 0), name, user_id)


def rename_bowler(db: Connection, bowler: Bowler, name: str) -> Bowler:
    db.execute("UPDATE bowlers SET name = ?, name_key = ? WHERE id = ?", (name, normalize_name(name), bowler.id))
    return bowler._replace(name=name)


def set_alias(db: Connection, bowler_id: BowlerId, target_id: BowlerId | None, authority: Authority) -> None:
    db.execute("UPDATE bowlers SET alias_of = ?, linked_by = ? WHERE id = ?", (target_id, authority, bowler_id))


def save_screen_name(db: Connection, board_id: BoardId, name: str, bowler_id: BowlerId) -> None:
    db.execute("INSERT OR REPLACE INTO screen_names VALUES (?, ?, ?)", (board_id, normalize_name(name), bowler_id))


def delete_bowlers(db: Connection, bowler_ids: Iterable[BowlerId]) -> None:
    db.executemany("DELETE FROM bowlers WHERE id = ?", ((bowler_id,) for bowler_id in bowler_ids))


def delete_if_unreferenced(db: Connection, bowler_id: BowlerId) -> None:
    db.execute(
        """DELETE FROM bowlers WHERE id = :id AND alias_of IS NULL
           AND NOT EXISTS (SELECT 1 FROM games WHERE bowler_id = :id)
           AND NOT EXISTS (SELECT 1 FROM drafts WHERE bowler_id = :id)
           AND NOT EXISTS (SELECT 1 FROM bowlers WHERE alias_of = :id)""",
        {"id": bowler_id},
    )


def _select_one(db: Connection, condition: str, *values: object) -> Bowler | None:
    row = db.execute(f"SELECT {COLUMNS} FROM bowlers WHERE {condition}", values).fetchone()
    return read_bowler(row) if row else None

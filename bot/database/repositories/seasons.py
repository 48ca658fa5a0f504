"""The `seasons` table."""

from sqlite3 import Connection

from bot.domain.identifiers import BoardId
from bot.domain.periods import Season


def list_seasons(db: Connection, board_id: BoardId) -> list[Season]:
    select = "SELECT id, name, first_night, last_night FROM seasons WHERE board_id = ? ORDER BY first_night"
    return list(map(Season._make, db.execute(select, (board_id,))))


def insert_season(db: Connection, board_id: BoardId, season: Season) -> None:
    insert = "INSERT INTO seasons (board_id, id, name, first_night, last_night) VALUES (?, ?, ?, ?, ?)"
    db.execute(insert, (board_id, *season))


def set_last_night(db: Connection, season_id: int, last_night: str | None) -> None:
    db.execute("UPDATE seasons SET last_night = ? WHERE id = ?", (last_night, season_id))


def rename_season(db: Connection, season_id: int, name: str) -> None:
    db.execute("UPDATE seasons SET name = ? WHERE id = ?", (name, season_id))


def delete_season(db: Connection, season: Season) -> None:
    db.execute("DELETE FROM seasons WHERE id = ?", (season.id,))

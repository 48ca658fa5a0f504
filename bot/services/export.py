"""Load a board's games for `!export`."""

from sqlite3 import Connection

from bot.database.repositories import statistics
from bot.domain.identifiers import BoardId
from bot.domain.results import ExportedGame
from bot.errors import UserError
from bot.templates import Usage


def load_export(db: Connection, board_id: BoardId) -> list[ExportedGame]:
    """Return the counted games, oldest first."""
    games = statistics.list_exported_games(db, board_id)
    if not games:
        raise UserError("There are no games here to export.", t"{Usage('score')} records one.")
    return games

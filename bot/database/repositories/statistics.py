"""Aggregates over counted games. Every query starts from one board's bowlers, so other boards cost nothing."""

from fractions import Fraction
from sqlite3 import Connection, Cursor, Row

from bot.database.repositories.bowlers import COLUMNS, read_bowler
from bot.domain.careers import PinCount
from bot.domain.games import GameState
from bot.domain.identifiers import BoardId, BowlerId, PostId
from bot.domain.people import Bowler
from bot.domain.periods import Period
from bot.domain.post_view import PostedGame
from bot.domain.rankings import Standing
from bot.domain.results import CareerGame, ExportedGame
from bot.domain.scores import Score
from scoring.stats import Tally

_TALLY = ", ".join(f"coalesce({'max' if name == 'longest_run' else 'sum'}({name}), 0)" for name in Tally._fields)


def list_high_games(db: Connection, board_id: BoardId, period: Period) -> list[Standing]:
    rows = db.execute(
        f"""SELECT {COLUMNS}, total, games.night, guild_id, channel_id, iif(is_slash, reply_id, posts.id) AS message_id
            FROM bowlers
            CROSS JOIN games ON games.id = (SELECT id FROM games INDEXED BY games_by_result
                                            WHERE bowler_id = bowlers.id AND {_is_counted_in(period)}
                                            ORDER BY total DESC, night, post_id LIMIT 1)
            CROSS JOIN posts ON posts.id = post_id
            WHERE bowlers.board_id = :board_id ORDER BY games.night, games.id""",
        {"board_id": board_id, **period._asdict()},
    )
    return [Standing(read_bowler(row), row["total"], night=row["night"], message_url=_build_url(row)) for row in rows]


def list_averages(db: Connection, board_id: BoardId, period: Period) -> list[Standing]:
    rows = _aggregate_by_bowler(db, board_id, period, "sum(total) AS pins, count(*) AS games")
    return [Standing(read_bowler(row), Fraction(row["pins"], row["games"]), row["games"]) for row in rows]


def list_strike_rates(db: Connection, board_id: BoardId, period: Period) -> list[Standing]:
    aggregates = "sum(sheets) AS sheets, sum(strikes) AS strikes, sum(racks) AS racks"
    return [
        Standing(read_bowler(row), Fraction(row["strikes"], row["racks"]), row["sheets"], row["racks"])
        for row in _aggregate_by_bowler(db, board_id, period, aggregates)
        if row["racks"]
    ]


def list_best_totals(db: Connection, board_id: BoardId, excluded_post_id: PostId) -> dict[Bowler, int | None]:
    """Map every bowler on the board to their best total outside one post."""
    rows = db.execute(
        f"""SELECT {COLUMNS},
                   (SELECT total FROM games WHERE bowler_id = bowlers.id AND state = 'counted' AND post_id != ?
                    ORDER BY total DESC LIMIT 1) AS best
            FROM bowlers WHERE board_id = ?""",
        (excluded_post_id, board_id),
    )
    return {read_bowler(row): row["best"] for row in rows}


def list_totals_by_night(
    db: Connection, bowler_id: BowlerId, period: Period, excluded_post_id: PostId | None = None
) -> dict[str, list[int]]:
    """Return dated totals in the order bowled."""
    rows = db.execute(
        """SELECT night, total FROM games INDEXED BY games_in_order
           WHERE bowler_id = ? AND night BETWEEN ? AND ? AND state = 'counted' AND post_id IS NOT ?
           ORDER BY night, game_number""",
        (bowler_id, period.first_night or "", period.last_night, excluded_post_id),
    )
    nights: dict[str, list[int]] = {}
    for night, total in rows:
        nights.setdefault(night, []).append(total)
    return nights


def list_cells(db: Connection, bowler: Bowler, night: str) -> list[PostedGame]:
    select = """SELECT id, game_number, total FROM games
                WHERE bowler_id = ? AND night = ? AND state = 'counted' ORDER BY game_number"""
    return [
        PostedGame(bowler, Score(total), night, game_number, id=game_id, state=GameState.COUNTED)
        for game_id, game_number, total in db.execute(select, (bowler.id, night))
    ]


def list_night_post_ids(db: Connection, board_id: BoardId, night: str, limit: int) -> list[PostId]:
    select = """SELECT DISTINCT post_id FROM bowlers CROSS JOIN games ON bowler_id = bowlers.id
                WHERE board_id = ? AND night = ? AND state = 'counted' LIMIT ?"""
    return [row["post_id"] for row in db.execute(select, (board_id, night, limit))]


def sum_games_through(db: Connection, bowler_id: BowlerId, last_night: str | None) -> PinCount:
    """Sum the undated games, and the dated ones up to and including `last_night`."""
    select = """SELECT coalesce(sum(total), 0), count(*) FROM games
                WHERE bowler_id = ? AND state = 'counted' AND (night IS NULL OR night <= ?)"""
    return PinCount._make(db.execute(select, (bowler_id, last_night)).fetchone())


def list_career_games(db: Connection, bowler_id: BowlerId, period: Period) -> list[CareerGame]:
    """In the order bowled, with undated games first."""
    order = "night, game_number, post_id, position"
    select = f"SELECT night, game_number, total, sheet FROM {_select_career(period)} ORDER BY {order}"
    return list(map(CareerGame._make, db.execute(select, {"bowler_id": bowler_id, **period._asdict()})))


def sum_tallies(db: Connection, bowler_id: BowlerId, period: Period) -> Tally:
    select = f"SELECT {_TALLY} FROM {_select_career(period)}"
    return Tally._make(db.execute(select, {"bowler_id": bowler_id, **period._asdict()}).fetchone())


def list_undated_totals(db: Connection, bowler_id: BowlerId) -> list[int]:
    select = """SELECT total FROM games
                WHERE bowler_id = ? AND state = 'counted' AND night IS NULL ORDER BY post_id, position"""
    return [row["total"] for row in db.execute(select, (bowler_id,))]


def list_night_bowlers(db: Connection, board_id: BoardId, night: str) -> list[Bowler]:
    """In the order in which they were first posted that night."""
    select = f"""SELECT {COLUMNS}, (SELECT min(id) FROM games WHERE bowler_id = bowlers.id AND night = ?) AS first_id
                 FROM bowlers WHERE board_id = ? AND first_id IS NOT NULL ORDER BY first_id"""
    return list(map(read_bowler, db.execute(select, (night, board_id))))


def find_adjacent_night(db: Connection, board_id: BoardId, night: str, *, is_later: bool) -> str | None:
    aggregate, operator, order = ("min", ">", "ASC") if is_later else ("max", "<", "DESC")
    per_bowler = f"""SELECT night FROM games WHERE bowler_id = bowlers.id AND night {operator} ? AND state = 'counted'
                     ORDER BY night {order} LIMIT 1"""
    select = f"SELECT {aggregate}(({per_bowler})) FROM bowlers WHERE board_id = ?"
    adjacent_night: str | None = db.execute(select, (night, board_id)).fetchone()[0]
    return adjacent_night


def list_exported_games(db: Connection, board_id: BoardId) -> list[ExportedGame]:
    """Oldest first."""
    rows = db.execute(
        """SELECT name, user_id, night, total, sheet, game_number
           FROM bowlers CROSS JOIN games ON bowler_id = bowlers.id
           WHERE board_id = ? AND state = 'counted' ORDER BY night, game_number, post_id, position""",
        (board_id,),
    )
    return list(map(ExportedGame._make, rows))


def _is_counted_in(period: Period) -> str:
    if period.first_night is not None:
        return "state = 'counted' AND night BETWEEN :first_night AND :last_night"
    return "state = 'counted'" + ("" if period.is_open else " AND (night IS NULL OR night <= :last_night)")


def _select_career(period: Period) -> str:
    """Return a subquery of one bowler's counted games in `period`."""
    limit = "ORDER BY night DESC, game_number DESC, post_id DESC, position DESC LIMIT :game_limit"
    condition = f"bowler_id = :bowler_id AND {_is_counted_in(period)}"
    return f"(SELECT * FROM games INDEXED BY games_in_order WHERE {condition} {limit if period.game_limit else ''})"


def _aggregate_by_bowler(db: Connection, board_id: BoardId, period: Period, aggregates: str) -> Cursor:
    return db.execute(
        f"""SELECT {COLUMNS}, {aggregates}
            FROM bowlers CROSS JOIN games INDEXED BY games_in_order ON bowler_id = bowlers.id
            WHERE board_id = :board_id AND {_is_counted_in(period)} GROUP BY name_key, bowlers.id""",
        {"board_id": board_id, **period._asdict()},
    )


def _build_url(row: Row) -> str | None:
    if row["message_id"] is None:
        return None
    return f"https://discord.com/channels/{row['guild_id'] or '@me'}/{row['channel_id']}/{row['message_id']}"

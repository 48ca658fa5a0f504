"""Find stored games that resemble new ones: candidates for corrections, duplicates and unnamed photo rows."""

from collections import defaultdict
from sqlite3 import Connection
from typing import NamedTuple

from bot.database.repositories.bowlers import COLUMNS, read_bowler
from bot.database.repositories.games import select_games
from bot.domain.games import StoredGame
from bot.domain.identifiers import BowlerId, PostId
from bot.domain.people import Bowler
from bot.domain.posts import Post
from bot.domain.snowflakes import Snowflake
from bot.domain.undated_logs import LoggedGame

_MAX_GAMES_COMPARED = 500  # per night
_IS_BARE_TOTAL = "post_id = ? AND state = 'counted' AND sheet IS NULL"


class ImportedBowler(NamedTuple):
    bowler: Bowler
    has_other_games: bool


class LatestScore(NamedTuple):
    post_id: PostId
    post_night: str
    night: str  # of its last counted game
    is_dated: bool


class RepeatedTotal(NamedTuple):
    total: int
    night: str
    earlier_night: str | None  # the latest on which its bowler had that total


def list_night_games(db: Connection, post: Post, night: str) -> list[StoredGame]:
    """Return the board's counted games of `night` in posts before `post`."""
    condition = """bowler_id IN (SELECT id FROM bowlers WHERE board_id = ?)
                   AND games.night = ? AND post_id < ? AND state = 'counted' LIMIT ?"""
    return select_games(db, condition, post.board_id, night, post.id, _MAX_GAMES_COMPARED)


def find_latest_score(db: Connection, post: Post, since: Snowflake) -> LatestScore | None:
    """Return the board's last message before `post` that has a counted game."""
    select = """SELECT posts.id, posts.night, games.night, is_dated FROM posts CROSS JOIN games ON post_id = posts.id
                WHERE board_id = ? AND posts.id > ? AND posts.id < ? AND kind = 'score' AND state = 'counted'
                ORDER BY posts.id DESC LIMIT 1"""
    row = db.execute(select, (post.board_id, since, post.id)).fetchone()
    return LatestScore(*row) if row else None


def list_running_totals(db: Connection, post_id: PostId) -> list[int]:
    """Return the post's bare totals that equal the sum of their bowler's other games, that night or the one before."""
    sums = """SELECT sum(total) FROM games
              WHERE bowler_id = own.bowler_id AND night IN (own.night, date(own.night, '-1 day'))
              AND post_id != own.post_id AND state = 'counted' GROUP BY night HAVING count(*) > 1"""
    select = f"SELECT total FROM games AS own WHERE {_IS_BARE_TOTAL} AND number IS NULL AND total IN ({sums})"
    return [row["total"] for row in db.execute(select, (post_id,))]


def list_recent_equal_totals(db: Connection, post_id: PostId, max_days: int) -> list[RepeatedTotal]:
    """Return a row for each of the post's bare totals whose date was not stated."""
    earlier_night = """SELECT max(night) FROM games
                       WHERE bowler_id = own.bowler_id AND total = own.total AND state = 'counted'
                       AND night BETWEEN date(own.night, ?) AND date(own.night, '-1 day')"""
    select = f"SELECT total, night, ({earlier_night}) FROM games AS own WHERE {_IS_BARE_TOTAL} AND NOT is_dated"
    return [RepeatedTotal(*row) for row in db.execute(select, (f"-{max_days} days", post_id))]


def duplicates_earlier_night(db: Connection, post_id: PostId) -> bool:
    select = """SELECT 1 FROM games CROSS JOIN games AS original ON original.id = games.cause_id
                WHERE games.post_id = ? AND games.state = 'duplicate' AND original.night < games.night"""
    return bool(db.execute(select, (post_id,)).fetchone())


def count_duplicates_by_import(db: Connection, post_id: PostId) -> dict[PostId, int]:
    """Map each earlier import to the number of its games that this post duplicates."""
    select = """SELECT original.post_id, count(*)
                FROM games CROSS JOIN games AS original ON original.id = games.cause_id
                CROSS JOIN posts ON posts.id = original.post_id
                WHERE games.post_id = ? AND games.state = 'duplicate' AND kind = 'import' GROUP BY original.post_id"""
    return dict(db.execute(select, (post_id,)))


def get_totals_fingerprint(db: Connection, post_id: PostId) -> tuple[int, ...]:
    """Return the game count, then two sums that identify the sequence of totals."""
    select = "SELECT count(*), sum(total), sum(total * position) FROM games WHERE post_id = ?"
    return tuple(db.execute(select, (post_id,)).fetchone())


def list_counted_games(db: Connection, post_id: PostId, not_duplicated_by: PostId | None = None) -> list[StoredGame]:
    condition = """post_id = ? AND state = 'counted'
                   AND games.id NOT IN (SELECT cause_id FROM games WHERE post_id = ? AND state = 'duplicate')
                   ORDER BY position"""
    return select_games(db, condition, post_id, not_duplicated_by)


def list_omitted_games(db: Connection, post_id: PostId) -> list[StoredGame]:
    """Return the counted games that the post lacks, of each bowler and night that it adds a game to."""
    condition = """(bowler_id, games.night) IN (
                       SELECT bowler_id, night FROM games WHERE post_id = ?1 AND state = 'counted')
                   AND post_id != ?1 AND state = 'counted'
                   AND games.id NOT IN (SELECT cause_id FROM games WHERE post_id = ?1 AND state = 'duplicate')
                   ORDER BY game_number"""
    return select_games(db, condition, post_id)


def list_undated_imports(db: Connection, bowler_id: BowlerId) -> list[list[LoggedGame]]:
    select = "SELECT post_id, total, log_id FROM games WHERE bowler_id = ? AND night IS NULL ORDER BY post_id, position"
    imports: dict[PostId, list[LoggedGame]] = defaultdict(list)
    for row in db.execute(select, (bowler_id,)):
        imports[row["post_id"]].append(LoggedGame(row["total"], row["log_id"]))
    return list(imports.values())


def list_imported_bowlers(db: Connection, post_id: PostId) -> list[ImportedBowler]:
    rows = db.execute(
        f"""SELECT {COLUMNS}, EXISTS (SELECT 1 FROM games WHERE bowler_id = bowlers.id
                                      AND post_id != ?1 AND state = 'counted') AS has_other_games
            FROM bowlers WHERE id IN (SELECT bowler_id FROM games WHERE post_id = ?1 AND state = 'counted')""",
        (post_id,),
    )
    return [ImportedBowler(read_bowler(row), row["has_other_games"]) for row in rows]

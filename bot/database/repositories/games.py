"""Read rows of `games`. `game_writes` changes them, and `statistics` aggregates them."""

from sqlite3 import Connection, Row

from bot.domain.games import Decision, DecisionKind, GameState, ResultKey, StoredGame, Withdrawal
from bot.domain.identifiers import BoardId, BowlerId, GameId, PostId, UserId
from bot.domain.nights import add_days
from bot.domain.posts import Authority, PostKind
from bot.domain.snowflakes import Snowflake

# In the order of StoredGame's fields. The last seven columns need conversion.
_SELECT = """SELECT games.id, bowler_id, named_id, total, sheet, games.night, is_dated, number,
                    game_number, replaced_by, post_id, position,
                    submitted_at, log_id, cause_id, poster_id, by_moderator, is_retry, name, user_id,
                    is_duplicate, kind, state, withdrawn, decision, authority, decided_at
             FROM games CROSS JOIN posts ON posts.id = post_id CROSS JOIN bowlers ON bowlers.id = bowler_id"""
# Omits games that an edit superseded, and those that an import duplicated or undid.
_IS_IN_HISTORY = """(state = 'counted' OR withdrawn = 'edit'
                     OR withdrawn IS NULL AND (decision IS NOT NULL
                                               OR (SELECT kind FROM posts WHERE id = post_id) != 'import'))"""


def select_games(db: Connection, condition: str, *values: object) -> list[StoredGame]:
    """For repositories only: `condition` is SQL, and may end with ORDER BY and LIMIT."""
    return list(map(_read_game, db.execute(f"{_SELECT} WHERE {condition}", values)))


def get_game(db: Connection, game_id: GameId) -> StoredGame | None:
    return next(iter(select_games(db, "games.id = ?", game_id)), None)


def list_post_games(db: Connection, post_id: PostId) -> list[StoredGame]:
    """Includes withdrawn games."""
    return select_games(db, "post_id = ? ORDER BY position", post_id)


def list_post_result_keys(db: Connection, post_id: PostId) -> list[ResultKey]:
    rows = db.execute("SELECT bowler_id, total, night FROM games WHERE post_id = ?", (post_id,))
    return list(map(ResultKey._make, rows))


def list_adjacent_games(db: Connection, key: ResultKey, limit: int | None) -> list[StoredGame]:
    """Return the games with the key's bowler and total, within one day of its night."""
    if key.night is None:
        nights, bounds = "IS NULL", []
    else:
        nights, bounds = "BETWEEN ? AND ?", [add_days(key.night, -1), add_days(key.night, 1)]
    condition = f"bowler_id = ? AND total = ? AND games.night {nights} LIMIT ?"
    return select_games(db, condition, key.bowler_id, key.total, *bounds, limit or -1)


def list_earlier_version_posts(db: Connection, game_id: GameId) -> list[PostId]:
    """Return the posts that hold the game, or a game that it replaced, directly or not."""
    select = """WITH RECURSIVE versions (id, post_id) AS (
                    SELECT id, post_id FROM games WHERE id = ?
                    UNION
                    SELECT games.id, games.post_id FROM versions JOIN revisions USING (post_id)
                    JOIN games ON games.id = revisions.game_id AND games.replaced_by = versions.id)
                SELECT DISTINCT post_id FROM versions"""
    return [row["post_id"] for row in db.execute(select, (game_id,))]


def list_revised_games(db: Connection, post_id: PostId) -> list[StoredGame]:
    """Return the post's games that a correction or a fix has replaced."""
    return select_games(db, "post_id = ? AND replaced_by IS NOT NULL", post_id)


def list_night_games(db: Connection, bowler_id: BowlerId, night: str) -> list[StoredGame]:
    condition = "bowler_id = ? AND games.night = ? AND state != 'withdrawn' ORDER BY game_number"
    return select_games(db, condition, bowler_id, night)


def list_duplicates(db: Connection, game: StoredGame) -> list[StoredGame]:
    condition = "bowler_id = ? AND total = ? AND state = 'duplicate' AND cause_id = ?"
    return select_games(db, condition, game.bowler_id, game.total, game.id)


def find_free_number(db: Connection, game_id: GameId) -> int | None:
    """Return the number after its bowler's last, if a counted game lacks a cell or shares one. Otherwise None."""
    others = "games WHERE bowler_id = own.bowler_id AND night = own.night AND state = 'counted' AND id != own.id"
    select = f"""SELECT (SELECT coalesce(max(game_number), 0) + 1 FROM {others}) FROM games AS own
                 WHERE id = ? AND state = 'counted' AND night IS NOT NULL
                 AND (game_number IS NULL OR EXISTS (SELECT 1 FROM {others} AND game_number = own.game_number))"""
    row = db.execute(select, (game_id,)).fetchone()
    return int(row[0]) if row else None


def list_named_game_ids(db: Connection, owner_id: BowlerId, named_id: BowlerId) -> list[GameId]:
    select = "SELECT id FROM games WHERE bowler_id = ? AND named_id = ? ORDER BY night, game_number"
    return [row["id"] for row in db.execute(select, (owner_id, named_id))]


def list_overridden_shared_cells(db: Connection, bowler_id: BowlerId, other_id: BowlerId) -> list[GameId]:
    """Return either bowler's games that are marked as no duplicate, and equal the other's game in that cell."""
    select = """SELECT id FROM games AS own WHERE bowler_id IN (?1, ?2) AND is_duplicate = FALSE AND EXISTS (
                    SELECT 1 FROM games WHERE bowler_id = iif(own.bowler_id = ?1, ?2, ?1) AND night = own.night
                    AND game_number = own.game_number AND total = own.total AND state = 'counted')"""
    return [row["id"] for row in db.execute(select, (bowler_id, other_id))]


def list_rejected_games(db: Connection, bowler_id: BowlerId) -> list[StoredGame]:
    return select_games(db, "bowler_id = ? AND state = 'excluded' AND decision IN ('exclude', 'undo')", bowler_id)


def find_excluding_decision(db: Connection, game_id: GameId) -> Decision | None:
    causes = select_games(db, "games.id = (SELECT cause_id FROM games WHERE id = ? AND state = 'excluded')", game_id)
    return causes[0].decision if causes else None


def list_replaced_games(db: Connection, game: StoredGame) -> list[StoredGame]:
    """Return the bowler's earlier games of that night that were replaced after `game` was submitted."""
    condition = "bowler_id = ? AND games.night = ? AND post_id < ? AND decision = 'replace' AND decided_at > ?"
    return select_games(db, condition, game.bowler_id, game.night, game.post_id, game.submitted_at)


def list_games_replaced_since(db: Connection, board_id: BoardId, post_id: PostId) -> list[StoredGame]:
    condition = """bowler_id IN (SELECT id FROM bowlers WHERE board_id = ?1)
                   AND state = 'excluded' AND decision = 'replace' AND post_id < ?2 AND decided_at > ?2"""
    return select_games(db, condition, board_id, post_id)


def list_history(db: Connection, bowler_id: BowlerId, limit: int, offset: int) -> list[StoredGame]:
    order = "ORDER BY games.night DESC, game_number DESC, post_id DESC, position DESC LIMIT ? OFFSET ?"
    return select_games(db, f"bowler_id = ? AND {_IS_IN_HISTORY} {order}", bowler_id, limit, offset)


def count_history(db: Connection, bowler_id: BowlerId) -> int:
    return _count_rows(db, f"games WHERE bowler_id = ? AND {_IS_IN_HISTORY}", bowler_id)


def count_all_games(db: Connection) -> int:
    return _count_rows(db, "games")


def count_board_games(db: Connection, board_id: BoardId) -> int:
    """Excludes withdrawn games. Triggers maintain this count."""
    row = db.execute("SELECT games FROM boards WHERE id = ?", (board_id,)).fetchone()
    return int(row["games"]) if row else 0


def count_post_games(db: Connection, post_id: PostId) -> dict[GameState, int]:
    rows = db.execute("SELECT state, count(*) FROM games WHERE post_id = ? GROUP BY state", (post_id,))
    return dict.fromkeys(GameState, 0) | {GameState(state): count for state, count in rows}


def list_counted_nights(db: Connection, post_id: PostId) -> list[str | None]:
    """Return the distinct nights of a post's counted games in order, with None first if any is undated."""
    select = "SELECT DISTINCT night FROM games WHERE post_id = ? AND state = 'counted' ORDER BY night"
    return [row["night"] for row in db.execute(select, (post_id,))]


def count_named_games(db: Connection, owner_id: BowlerId, named_id: BowlerId) -> int:
    return _count_rows(db, "games WHERE bowler_id = ? AND named_id = ? AND state = 'counted'", owner_id, named_id)


def count_imported_games(db: Connection, importer_id: UserId | None, since: Snowflake) -> int:
    source = "posts CROSS JOIN games ON post_id = posts.id WHERE posts.id > ? AND kind = 'import' AND poster_id = ?"
    return _count_rows(db, source, since, importer_id)


def list_poster_ids(db: Connection, owner_id: BowlerId, named_id: BowlerId) -> list[UserId | None]:
    select = """SELECT DISTINCT poster_id FROM games JOIN posts ON posts.id = post_id
                WHERE bowler_id = ? AND named_id = ? AND withdrawn IS NOT 'changed'"""
    return [row["poster_id"] for row in db.execute(select, (owner_id, named_id))]


def _count_rows(db: Connection, source: str, *values: object) -> int:
    return int(db.execute(f"SELECT count(*) FROM {source}", values).fetchone()[0])


def _read_game(row: Row) -> StoredGame:
    *unconverted, is_duplicate, kind, state, withdrawn, decision, authority, decided_at = row
    converted = (
        None if is_duplicate is None else bool(is_duplicate),
        PostKind(kind),
        GameState(state),
        withdrawn and Withdrawal(withdrawn),
        decision and Decision(DecisionKind(decision), Authority(authority), decided_at),
    )
    return StoredGame._make((*unconverted, *converted))

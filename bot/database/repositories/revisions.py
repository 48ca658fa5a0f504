"""The `revisions` table: what a correction or a fix changed in other posts' games, so that undo can restore it."""

import json
from sqlite3 import Connection

from bot.domain.games import CellState, Decision, DecisionKind, Revision, StoredGame
from bot.domain.identifiers import PostId
from bot.domain.posts import Authority


def save_revision(db: Connection, post_id: PostId, revision: Revision) -> None:
    """A second revision of one game by one post keeps the first one's `before`."""
    db.execute(
        """INSERT INTO revisions (post_id, game_id, state_before, state_after) VALUES (?, ?, ?, ?)
           ON CONFLICT (post_id, game_id) DO UPDATE SET state_after = excluded.state_after""",
        (post_id, revision.game_id, json.dumps(revision.before), json.dumps(revision.after)),
    )


def list_revisions(db: Connection, post_id: PostId) -> list[Revision]:
    rows = db.execute("SELECT game_id, state_before, state_after FROM revisions WHERE post_id = ?", (post_id,))
    return [Revision(game_id, _read_state(before), _read_state(after)) for game_id, before, after in rows]


def find_revising_post(db: Connection, game: StoredGame) -> PostId | None:
    """Return the post whose revision gave `game` its current state."""
    rows = db.execute("SELECT post_id, state_after FROM revisions WHERE game_id = ?", (game.id,))
    return next((post_id for post_id, after in rows if _read_state(after) == game.cell_state), None)


def _read_state(text: str) -> CellState:
    game_number, decision, replaced_by = json.loads(text)
    if decision:
        kind, authority, decided_at = decision
        decision = Decision(DecisionKind(kind), Authority(authority), decided_at)
    return CellState(game_number, decision, replaced_by)

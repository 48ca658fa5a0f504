"""Count or exclude one game."""

from sqlite3 import Connection

from bot.database.repositories import game_writes, games
from bot.domain.games import DecisionKind, GameState, StoredGame, Withdrawal
from bot.domain.identifiers import BoardId, GameId, PostId
from bot.domain.people import Actor
from bot.domain.permissions import CountRequest, authorize_decision
from bot.domain.post_view import StateChange
from bot.errors import GameNotFoundError, OutdatedButtonError, UserError
from bot.services.game_states import refresh_states, require_counted
from bot.services.posts import require_post
from bot.services.revisions import switch_revisions


def set_game_counted(
    db: Connection, board_id: BoardId, actor: Actor, post_id: PostId, game_id: GameId, request: CountRequest
) -> list[StateChange]:
    """Idempotent."""
    post = require_post(db, board_id, post_id)
    game = games.get_game(db, game_id)
    if game is None or game.post_id != post_id or game.withdrawal is Withdrawal.IMPORT_UNDONE:
        raise GameNotFoundError
    if game.withdrawal is Withdrawal.SUPERSEDED:
        raise OutdatedButtonError
    if request is CountRequest.EXCLUDE:
        record_decision(db, actor, game, DecisionKind.EXCLUDE)
        return refresh_states(db, [game.result_key])
    if game.state is GameState.EXCLUDED:
        _reject_restoring_over_frames(db, game)
    record_decision(db, actor, game, DecisionKind.COUNT)
    game_writes.set_withdrawal(db, game_id, None)
    if request is CountRequest.COUNT_DUPLICATE and game.state is GameState.DUPLICATE:
        game_writes.set_duplicate_override(db, game_id, False)
    revised = switch_revisions(db, actor, post, is_applied=True, replacement_ids=[game_id])
    state_changes = refresh_states(db, [game.result_key, *(other.result_key for other in revised)])
    require_counted(db, [game_id])
    return state_changes


def record_decision(db: Connection, actor: Actor, game: StoredGame, kind: DecisionKind) -> None:
    """Raises UserError if `actor` may not make this decision."""
    if decision := authorize_decision(actor, game, kind):
        game_writes.save_decision(db, game.id, decision)


def _reject_restoring_over_frames(db: Connection, game: StoredGame) -> None:
    """A total that a sheet replaced is the same game as the sheet, and so is each copy of that total."""
    for other in games.list_adjacent_games(db, game.result_key, limit=None):
        is_same_cell = (other.night, other.game_number) == (game.night, game.game_number)
        if is_same_cell and other.is_counted and other.sheet and not game.sheet and other.is_duplicate is False:
            raise UserError(
                t"{game.bowler_name}'s {game.total} is on the board already, with its frames.",
                "To add another game, press Fix.",
            )

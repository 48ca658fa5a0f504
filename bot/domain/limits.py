"""Limits on stored data: far above real use, and low enough to keep commands fast."""

from collections.abc import Sequence
from datetime import timedelta

from bot.domain.games import GameState, StoredGame
from bot.domain.people import Actor
from bot.errors import UserError

MAX_GAMES_PER_BOARD = 100_000
MAX_BOWLERS_PER_BOARD = 5_000
MAX_RELATED_GAMES = 5_000  # games that duplicate detection must compare with each other
MAX_COMPARISONS = 100_000  # among those games
MAX_IMPORTED_GAMES = 10_000  # per user per IMPORT_QUOTA_PERIOD
MAX_IMPORTED_GAMES_FOR_MODERATOR = 200_000
IMPORT_QUOTA_PERIOD = timedelta(days=1)
BACKUP_RETENTION_DAYS = 7

MAX_BOWLERS_PER_MESSAGE = 8
MAX_GAMES_PER_MESSAGE = 24


def check_message_game_count(game_count: int) -> None:
    if game_count > MAX_GAMES_PER_MESSAGE:
        raise UserError("That is too many games.", t"One message holds up to {MAX_GAMES_PER_MESSAGE}.")


def check_game_count(game_count: int) -> None:
    if game_count > MAX_GAMES_PER_BOARD:
        advice = "Undo an import, or go on in another channel."
        raise UserError(t"A channel holds up to {MAX_GAMES_PER_BOARD:,} games.", advice)


def check_bowler_count(bowler_count: int) -> None:
    if bowler_count > MAX_BOWLERS_PER_BOARD:
        raise UserError(t"A channel holds up to {MAX_BOWLERS_PER_BOARD:,} names.", "Go on in another channel.")


def check_related_count(game_count: int, comparison_count: int = 0) -> None:
    if game_count > MAX_RELATED_GAMES or comparison_count > MAX_COMPARISONS:
        cause = "That would make too many games that look like repeats of each other."
        raise UserError(cause, "Check names and dates.")


def check_related_games(games: Sequence[StoredGame]) -> None:
    """Each game in a message, and each import as a whole, is compared with every non-duplicate."""
    occurrences = {(game.post_id, 0 if game.is_imported else game.position) for game in games}
    original_count = sum(game.state is not GameState.DUPLICATE for game in games)
    check_related_count(len(games), len(occurrences) * original_count)


def check_import_quota(actor: Actor, game_count: int) -> None:
    quota = MAX_IMPORTED_GAMES_FOR_MODERATOR if actor.is_moderator else MAX_IMPORTED_GAMES
    if game_count > quota:
        raise UserError(t"You can import up to {quota:,} games in a day.", "Split the file, or try again tomorrow.")

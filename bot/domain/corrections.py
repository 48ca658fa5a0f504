"""Match a game to the earlier game that it corrects."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from datetime import timedelta
from typing import NamedTuple

from bot.domain.games import StoredGame
from bot.domain.identifiers import GameId
from bot.domain.posts import Post
from bot.domain.scores import count_differing_frames
from bot.domain.snowflakes import get_elapsed
from scoring.stats import SERIES_LENGTH

REPOST_WINDOW = timedelta(minutes=10)
_MAX_MISTYPED_FRAMES = 2  # two may have been swapped


class CorrectionMatch(NamedTuple):
    target: StoredGame
    is_certain: bool


def get_bowler_night_key(game: StoredGame) -> Hashable:
    return game.bowler_id, game.night


def get_bowler_total_key(game: StoredGame) -> Hashable:
    return game.bowler_id, game.total


def get_night_total_key(game: StoredGame) -> Hashable:
    return game.night, game.total


def pair_unmatched_games(
    new_games: Sequence[StoredGame], earlier_games: Sequence[StoredGame], *keys: Callable[[StoredGame], Hashable]
) -> dict[GameId, StoredGame]:
    """Map each new game's ID to an earlier game. Each of `keys` in turn pairs, in order, games with equal keys."""
    pairs: dict[GameId, StoredGame] = {}
    for key in keys:
        paired_ids = {earlier.id for earlier in pairs.values()}
        queues: dict[Hashable, deque[StoredGame]] = defaultdict(deque)
        for earlier in earlier_games:
            if earlier.id not in paired_ids:
                queues[key(earlier)].append(earlier)
        for game in new_games:
            if game.id not in pairs and queues.get(key(game)):
                pairs[game.id] = queues[key(game)].popleft()
    return pairs


def match_correction(
    post: Post, game: StoredGame, candidates: Sequence[StoredGame], row_size: int, post_size: int
) -> CorrectionMatch | None:
    """Match by the post's words, when `game` has no known cell. `candidates` are its bowler's games, in order."""
    if not candidates:
        return None
    last_game = candidates[-1]
    if named := [earlier for earlier in candidates if earlier.total == post.wrong_total]:
        return CorrectionMatch(named[-1], is_certain=len(named) == row_size == 1)
    if post.is_about_last_game and row_size == 1:
        # Before a series is complete, it may announce the next game.
        is_certain = post.is_correction or len(candidates) >= SERIES_LENGTH or is_mistyped(game, last_game)
        return CorrectionMatch(last_game, is_certain)
    if post.is_correction or post.may_correct:
        similar = [earlier for earlier in candidates if is_mistyped(game, earlier)]
        nearest = min(reversed(similar or candidates), key=lambda earlier: abs(earlier.total - game.total))
        is_identified = len(similar) == row_size == 1 and post.wrong_total is None
        return CorrectionMatch(nearest, is_certain=post.is_correction and is_identified)
    retyped = [earlier for earlier in candidates if post_size == 1 and _is_retyped(game, earlier)]
    return CorrectionMatch(retyped[-1], is_certain=False) if retyped else None


def _is_retyped(game: StoredGame, earlier: StoredGame) -> bool:
    """Between totals posted one at a time, one different digit is too common to be a sign."""
    if get_elapsed(earlier.post_id, game.post_id) > REPOST_WINDOW:
        return False
    if earlier.poster_id != game.poster_id:  # a bowler may be correcting what was posted for them
        return game.poster_id == game.bowler_user_id and is_mistyped(game, earlier)
    is_one_digit_off = len(str(game.total)) == len(str(earlier.total)) and not _is_transposed(game.total, earlier.total)
    return is_mistyped(game, earlier) and bool(game.sheet or earlier.position or not is_one_digit_off)


def is_mistyped(game: StoredGame, earlier: StoredGame) -> bool:
    if game.sheet and earlier.sheet:
        return 0 < count_differing_frames(game.sheet, earlier.sheet) <= _MAX_MISTYPED_FRAMES
    return not (game.sheet or earlier.sheet) and is_mistyped_total(game.total, earlier.total)


def is_mistyped_total(total: int, earlier_total: int) -> bool:
    """Return True if one digit is wrong or missing, or the digits are transposed."""
    shorter, longer = sorted((str(total), str(earlier_total)), key=len)
    if len(shorter) < len(longer):
        return any(longer[:index] + longer[index + 1 :] == shorter for index in range(len(longer)))
    mismatch_count = sum(left != right for left, right in zip(shorter, longer, strict=True))
    return mismatch_count == 1 or _is_transposed(total, earlier_total)


def _is_transposed(total: int, earlier_total: int) -> bool:
    return total != earlier_total and sorted(str(total)) == sorted(str(earlier_total))

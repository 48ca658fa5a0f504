"""Derive whether each game counts. No other code decides this, and it ignores the stored states."""

from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.domain.duplicates import DuplicateDetector
from bot.domain.games import DecisionKind, GameState, StoredGame
from bot.domain.identifiers import BowlerId, GameId
from bot.domain.nights import add_days


class DerivedState(NamedTuple):
    state: GameState
    cause_id: GameId | None = None  # the game that it duplicates, or whose decision excludes it


def derive_states(games: Sequence[StoredGame]) -> dict[GameId, DerivedState]:
    """Return the state of every game in `games`.

    For each game, `games` must include the rest of its message, and its bowler's games with the same total
    on that night and, unless its date was stated, on the previous night. No other game affects it.
    """
    detector = DuplicateDetector(games)
    groups: dict[tuple[BowlerId, int], list[StoredGame]] = defaultdict(list)
    for game in sorted(games, key=_get_precedence):
        groups[game.bowler_id, game.total].append(game)
    states: dict[GameId, DerivedState] = {}
    for group in groups.values():
        states |= _derive_group(group, detector)
    return states


def _get_precedence(game: StoredGame) -> tuple[str, int, bool, int]:
    """The earliest occurrence counts. Within a post, sheets are matched before bare totals."""
    return game.session_key, game.post_id, game.sheet is None, game.position


def _derive_group(games: list[StoredGame], detector: DuplicateDetector) -> dict[GameId, DerivedState]:
    """`games` share a bowler and a total, and are in order of precedence."""
    states = {game.id: DerivedState(GameState.WITHDRAWN) for game in games if game.withdrawal}
    rejected = [game for game in games if game.has_decision_against]
    counted_by_session: dict[str, list[StoredGame]] = defaultdict(list)
    posted = (game for game in games if not game.withdrawal)
    for (session_key, post_id), group in groupby(posted, key=lambda game: (game.session_key, game.post_id)):
        post_games = list(group)
        has_stated_date = all(game.is_dated or game.is_imported for game in post_games)
        session_keys = [session_key] if has_stated_date else [session_key, add_days(session_key, -1)]
        counted_pool = _OriginalPool((game for key in session_keys for game in counted_by_session[key]), detector)
        earlier_rejected = (game for game in rejected if game.session_key in session_keys and game.post_id <= post_id)
        rejected_pool = _OriginalPool(earlier_rejected, detector)
        for game in post_games:
            original = counted_pool.take_original(game)
            rejected_original = None if original else rejected_pool.take_original(game)
            if game.is_duplicate is False:
                original = rejected_original = None
            excluding = (other for other in rejected if _excludes(other, game, other is rejected_original, detector))
            if game.has_decision_against:
                states[game.id] = DerivedState(GameState.EXCLUDED, game.id)
            elif original:
                states[game.id] = DerivedState(GameState.DUPLICATE, original.id)
            elif cause := next(excluding, None):
                states[game.id] = DerivedState(GameState.EXCLUDED, cause.id)
            else:
                states[game.id] = DerivedState(GameState.COUNTED)
                counted_by_session[session_key].append(game)
                if game.sheet and not game.is_imported:  # a message may contain one sheet twice
                    counted_pool.add_game(game)
    return states


def _excludes(rejected: StoredGame, game: StoredGame, is_duplicate: bool, detector: DuplicateDetector) -> bool:
    """Return True if the decision against `rejected` also excludes `game`, which has its bowler and total."""
    decision = rejected.decision
    assert decision
    authority, submitted_at = game.poster_authority, game.submitted_at
    if game.decision:  # a decision to count it
        authority = max(authority, game.decision.authority)
        submitted_at = max(submitted_at, game.decision.decided_at)
    is_outranked = decision.authority > authority
    if submitted_at >= decision.decided_at:
        is_same_result = game.session_key == rejected.session_key and decision.kind is not DecisionKind.REPLACE
        return is_outranked and (is_duplicate or is_same_result)
    if decision.kind is DecisionKind.UNDO:  # a corrected post still counts when the first is undone
        return is_duplicate and is_outranked and detector.is_post_subset(game, rejected)
    # If named_id differs, one was probably excluded because it duplicated the other.
    has_equal_authority = decision.authority == authority and rejected.named_id == game.named_id
    return is_duplicate and (is_outranked or has_equal_authority)


class _OriginalPool:
    """Earlier games that one post may duplicate. Each matches once: `150`, then `150 150`, is two games."""

    def __init__(self, games: Iterable[StoredGame], detector: DuplicateDetector) -> None:
        self._detector = detector
        self._games: OrderedDict[GameId, StoredGame] = OrderedDict()
        self._games_by_sheet: dict[str | None, OrderedDict[GameId, StoredGame]] = defaultdict(OrderedDict)
        for game in games:
            self.add_game(game)

    def add_game(self, game: StoredGame) -> None:
        self._games[game.id] = game
        self._games_by_sheet[game.normalized_sheet][game.id] = game

    def take_original(self, game: StoredGame) -> StoredGame | None:
        same_sheet = self._games_by_sheet[game.normalized_sheet]
        compatible = self._games_by_sheet[None] if game.sheet else self._games
        for candidates in (same_sheet, compatible):
            for earlier in candidates.values():
                if earlier is game or not self._detector.is_duplicate(game, earlier):
                    continue
                # Equal sheets are always one game outside an import, so that original can match again.
                if game.is_imported or not (game.sheet and earlier.sheet):
                    del self._games[earlier.id]
                    del self._games_by_sheet[earlier.normalized_sheet][earlier.id]
                return earlier
        return None

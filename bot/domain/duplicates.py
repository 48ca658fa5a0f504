"""Distinguish a game that was posted again from a new game with the same total."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from bot.domain.corrections import REPOST_WINDOW, is_mistyped_total
from bot.domain.games import StoredGame
from bot.domain.identifiers import BowlerId, PostId
from bot.domain.nights import add_days
from bot.domain.snowflakes import get_elapsed

type Lineup = Counter[tuple[BowlerId, int]]  # a multiset of (bowler, total)


class DuplicateDetector:
    """Compares games by the lineups of their messages. Imports have no lineup."""

    def __init__(self, games: Iterable[StoredGame]) -> None:
        self._current_lineups: dict[tuple[PostId, str | None], Lineup] = defaultdict(Counter)
        self._withdrawn_lineups: dict[tuple[PostId, str | None], Lineup] = defaultdict(Counter)
        self._results_by_night: dict[str | None, Lineup] = defaultdict(Counter)
        self._named_lineups: dict[PostId, Lineup] = defaultdict(Counter)
        for game in games:
            result = game.bowler_id, game.total
            self._results_by_night[game.night][result] += 1
            if not game.is_imported:
                lineups = self._withdrawn_lineups if game.withdrawal else self._current_lineups
                lineups[game.post_id, game.night][result] += 1
                if not game.withdrawal:
                    self._named_lineups[game.post_id][game.named_id, game.total] += 1

    def is_duplicate(self, game: StoredGame, earlier: StoredGame) -> bool:
        """Both games must have the same bowler and total, and sheets that do not conflict."""
        has_same_sheet = bool(game.sheet and earlier.sheet)
        if game.is_duplicate or (game.is_retry and game.post_id != earlier.post_id):
            return True
        if game.night != earlier.night:
            is_next_morning = not game.is_dated and game.night == add_days(earlier.night, 1)
            return is_next_morning and (has_same_sheet or self._duplicates_previous_night(game, earlier))
        if game.post_id == earlier.post_id:
            return has_same_sheet and not game.is_imported and game.number == earlier.number
        if has_same_sheet or game.is_imported or earlier.is_imported:
            return True
        if game.number and earlier.number:
            return game.number == earlier.number
        if game.sheet:  # the sheet for an earlier bare total
            return True
        if game.poster_id != earlier.poster_id or get_elapsed(earlier.post_id, game.post_id) <= REPOST_WINDOW:
            match_count, game_count = self._count_matches(game, earlier)
            return 2 * match_count >= game_count or self._extends_lineup(game, earlier)
        return self._has_same_lineup(game, earlier) or self._extends_lineup(game, earlier)

    def is_post_subset(self, game: StoredGame, earlier: StoredGame) -> bool:
        """Return True if every result in the message of `game` is in that of `earlier`, under the same name."""
        return not game.is_imported and self._named_lineups[game.post_id] <= self._named_lineups[earlier.post_id]

    def _get_lineup(self, game: StoredGame) -> Lineup:
        return self._current_lineups[game.post_id, game.night]

    def _get_full_lineup(self, game: StoredGame) -> Lineup:
        """Includes results that were edited out, which still identify the match."""
        withdrawn = self._withdrawn_lineups[game.post_id, game.night]
        return self._get_lineup(game) | Counter(withdrawn.keys()) if withdrawn else self._get_lineup(game)

    def _duplicates_previous_night(self, game: StoredGame, earlier: StoredGame) -> bool:
        match_count = (self._get_full_lineup(game) & self._results_by_night[earlier.night]).total()
        game_count = self._get_lineup(game).total()
        if _is_majority(match_count, game_count):
            return True
        return 2 * match_count >= game_count and self._has_same_lineup(game, earlier)

    def _has_same_lineup(self, game: StoredGame, earlier: StoredGame) -> bool:
        # With exactly two games, one must be equal and the other equal except for a typo.
        is_pair = self._get_lineup(game).total() == self._get_lineup(earlier).total() == 2
        return _is_majority(*self._count_matches(game, earlier)) or (is_pair and self._has_typo(game, earlier))

    def _has_typo(self, game: StoredGame, earlier: StoredGame) -> bool:
        added = self._get_lineup(game) - self._get_lineup(earlier)
        removed = self._get_lineup(earlier) - self._get_lineup(game)
        return any(
            bowler_id == earlier_bowler_id and is_mistyped_total(total, earlier_total)
            for bowler_id, total in added
            for earlier_bowler_id, earlier_total in removed
        )

    def _count_matches(self, game: StoredGame, earlier: StoredGame) -> tuple[int, int]:
        """Return the number of equal results, and the number of games by bowlers who are in both posts."""
        matches = self._get_full_lineup(game) & self._get_full_lineup(earlier)
        comparable = _count_by_bowler(self._get_lineup(game)) & _count_by_bowler(self._get_lineup(earlier))
        return matches.total(), comparable.total()

    def _extends_lineup(self, game: StoredGame, earlier: StoredGame) -> bool:
        """Return True if the later lineup is a strict superset of the earlier, overall or for this bowler."""
        lineup, earlier_lineup = self._get_lineup(game), self._get_lineup(earlier)
        if earlier_lineup < lineup:
            return True
        return _count_totals(earlier_lineup, game.bowler_id) < _count_totals(lineup, game.bowler_id)


def _is_majority(match_count: int, game_count: int) -> bool:
    """Return True if `match_count` exceeds half of `game_count` and both exceed 1."""
    return min(match_count, game_count) > 1 and 2 * match_count > game_count


def _count_by_bowler(lineup: Lineup) -> Counter[BowlerId]:
    return Counter(bowler_id for bowler_id, _ in lineup.elements())


def _count_totals(lineup: Lineup, bowler_id: BowlerId) -> Counter[int]:
    return Counter(total for owner_id, total in lineup.elements() if owner_id == bowler_id)

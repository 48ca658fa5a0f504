"""Who won a game or a night, between bowlers or between sides."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.people import Participant
from bot.domain.post_view import PostedGame
from bot.domain.reconciliation import assign_columns
from scoring.stats import compute_exact_average, compute_handicap, compute_ranks


class Placing(NamedTuple):
    """The result of one bowler or side."""

    rank: int
    games: list[PostedGame]
    pins: int
    value: Fraction  # what is ranked: total pins, or the exact average

    @property
    def bowlers(self) -> list[Participant]:
        return list(group_by_bowler(self.games))


class ContestResult(NamedTuple):
    placings: list[Placing]  # best first
    is_by_average: bool  # because the game counts of `placings` differ
    is_over: bool
    unranked: Sequence[Placing] = ()  # with fewer than `min_game_count` games
    min_game_count: int = 1

    @property
    def winners(self) -> list[Placing]:
        return [placing for placing in self.placings if placing.rank == 1]

    @property
    def is_contest(self) -> bool:
        return len(self.placings) + len(self.unranked) > 1

    @property
    def margin(self) -> Fraction:
        """Requires two `placings`."""
        return self.placings[0].value - self.placings[1].value


def compute_min_game_count(game_counts: Iterable[int]) -> int:
    """Return the games needed to win a night: more than half of the highest of `game_counts`."""
    return max(game_counts, default=0) // 2 + 1


def compute_result(
    games: Sequence[PostedGame], get_handicap: Callable[[PostedGame], int] = lambda _: 0
) -> ContestResult:
    """Excluded games are ignored. A side's game count is its number of rounds, whatever its size."""
    games = [game for game in games if game.is_competing]
    groups = list(group_games(games, get_competitor).values())
    game_counts = [len(group_by_round(group)) for group in groups]
    min_game_count = compute_min_game_count(game_counts)
    eligible = [group for group, count in zip(groups, game_counts, strict=True) if count >= min_game_count]
    ineligible = [group for group, count in zip(groups, game_counts, strict=True) if count < min_game_count]
    is_by_average = len(set(map(len, eligible))) > 1

    def rank_groups(groups: list[list[PostedGame]], rank_offset: int) -> list[Placing]:
        totals = [[game.score.total + get_handicap(game) for game in group] for group in groups]
        values = [compute_exact_average(own) if is_by_average else Fraction(sum(own)) for own in totals]
        ranks = [rank + rank_offset for rank in compute_ranks(values)]
        placings = map(Placing, ranks, groups, map(sum, totals), values, strict=True)
        return sorted(placings, key=lambda placing: placing.rank)

    is_over = all(game.score.is_finished for game in games)
    unranked = rank_groups(ineligible, len(eligible))
    return ContestResult(rank_groups(eligible, 0), is_by_average, is_over, unranked, min_game_count)


def has_league_handicap(games: Iterable[PostedGame]) -> bool:
    return any(game.handicap is not None for game in games)


def compute_handicap_result(games: Sequence[PostedGame]) -> ContestResult | None:
    """Use league handicaps if any was typed, or else the board's, between the bowlers who have an average."""
    if has_league_handicap(games):
        return compute_result(games, lambda game: game.handicap or 0)
    rated_games = [game for game in games if game.average is not None]
    result = compute_result(rated_games, lambda game: compute_handicap(game.average or 0))
    return result if result.is_contest else None


def get_competitor(game: PostedGame) -> int | Participant:
    return game.side or game.bowler


def group_games[Key: Hashable](
    games: Iterable[PostedGame], key: Callable[[PostedGame], Key]
) -> dict[Key, list[PostedGame]]:
    groups: dict[Key, list[PostedGame]] = {}
    for game in games:
        groups.setdefault(key(game), []).append(game)
    return groups


def group_by_bowler(games: Iterable[PostedGame]) -> dict[Participant, list[PostedGame]]:
    return group_games(games, lambda game: game.bowler)


def group_by_round(games: Iterable[PostedGame]) -> list[list[PostedGame]]:
    """Return every bowler's game 1, then every bowler's game 2, and so on."""
    rounds = group_games(games, lambda game: (game.night or "", game.number or 0))
    return [rounds[key] for key in sorted(rounds)]


def is_match(games: Iterable[PostedGame]) -> bool:
    return len(group_by_bowler(games)) > 1


def assign_game_numbers(games: Sequence[PostedGame]) -> list[PostedGame]:
    """Number the games of one post that are not stored, in line with those that are."""
    columns = {
        key: iter(assign_columns([None if game.id else game.number for game in row]))
        for key, row in group_games(games, lambda game: (game.bowler, game.night)).items()
    }
    pairs = [(game, next(columns[game.bowler, game.night])) for game in games]
    offset = next((game.number - column for game, column in reversed(pairs) if game.id and game.number), 0)
    return [game if game.number else game._replace(number=max(1, column + offset)) for game, column in pairs]


def build_unrecorded_games(entries: Sequence[Entry]) -> list[PostedGame]:
    games = [
        PostedGame(entry.person, entry.score, entry.night, entry.number, entry.side, entry.team, entry.handicap)
        for entry in entries
    ]
    return assign_game_numbers(games)

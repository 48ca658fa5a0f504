"""Give a post's games their cells, and apply its corrections."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from sqlite3 import Connection

from bot.database.repositories import game_writes, games, matching
from bot.domain.games import DecisionKind, GameState, StoredGame
from bot.domain.identifiers import BowlerId
from bot.domain.people import Actor
from bot.domain.permissions import authorize_decision
from bot.domain.post_view import PostChanges, StateChange
from bot.domain.posts import Post
from bot.domain.reconciliation import Placement, PlacementKind, make_room, reconcile_games
from bot.errors import UserError
from bot.services.game_states import refresh_states, require_counted
from bot.services.revisions import remove_game, revise_game


class CorrectionMode(Enum):
    DETECT = auto()  # apply certain corrections, and raise UncertainPostError for the others
    REQUIRE = auto()  # the same, but a new game is a conflict too
    REPLACE = auto()  # treat conflicts as corrections
    ADD = auto()  # like NONE, but a lane with a further game for one bowler is new for all
    NONE = auto()  # treat every game as new or a duplicate


class UncertainPostError(Exception):
    """A user must confirm the post, or choose between REPLACE and ADD. The caller rolls back."""

    def __init__(self, placements: Sequence[Placement]) -> None:
        super().__init__(f"{len(placements)} placements need confirmation")
        self.placements = placements


def number_games(db: Connection, post: Post) -> None:
    """Number a post's new games without looking for corrections."""
    for placement in _reconcile_nights(db, post, find_corrections=False):
        game_writes.set_game_number(db, placement.game.id, placement.game_number)


def place_games(
    db: Connection, post: Post, actor: Actor, mode: CorrectionMode, changes: PostChanges
) -> list[StateChange]:
    """Number a message's new games and apply its corrections. Their states must already be derived."""
    state_changes = _count_whole_lane(db, post) if mode is CorrectionMode.ADD else []
    find_corrections = mode not in (CorrectionMode.ADD, CorrectionMode.NONE)
    placements = list(_reconcile_nights(db, post, find_corrections))
    if mode is CorrectionMode.REQUIRE and {placement.kind for placement in placements} == {PlacementKind.DUPLICATE}:
        raise UserError("That is what the board has already.")
    if mode in (CorrectionMode.DETECT, CorrectionMode.REQUIRE):
        placements = [_check_permission(actor, placement) for placement in placements]
        kinds = {placement.kind for placement in placements}
        lacks_target = post.is_correction and kinds == {PlacementKind.NEW}
        must_correct = mode is CorrectionMode.REQUIRE or lacks_target
        if PlacementKind.CONFLICT in kinds or (must_correct and PlacementKind.NEW in kinds):
            raise UncertainPostError(placements)
    changes.placements = placements
    corrections = []
    for game, kind, game_number, target in placements:
        game_writes.set_game_number(db, game.id, game_number)
        if kind is PlacementKind.RECURRENCE:
            game_writes.set_duplicate_override(db, game.id, False)
            state_changes += refresh_states(db, [game.result_key])
        if target and kind is not PlacementKind.DUPLICATE:
            corrections.append((game, target))
    return apply_corrections(db, post, actor, corrections) if corrections else state_changes


def apply_corrections(
    db: Connection, post: Post, actor: Actor, corrections: Iterable[tuple[StoredGame, StoredGame]]
) -> list[StateChange]:
    """Count the first game of each pair instead of the second. Raises UserError if `actor` may not."""
    keys, game_ids = [], []
    for game, target in corrections:
        remove_game(db, actor, post.id, target, replacement_id=game.id)
        game_writes.set_duplicate_override(db, game.id, False)
        keys += [game.result_key, target.result_key]
        game_ids.append(game.id)
    state_changes = refresh_states(db, keys)
    require_counted(db, game_ids)
    return state_changes


def _count_whole_lane(db: Connection, post: Post) -> list[StateChange]:
    """In a lane of one game each, if one bowler's is a further game, then the others' equal totals are too."""
    lane = games.list_post_games(db, post.id)
    if len(lane) != len({game.bowler_id for game in lane}):
        return []
    rows = (games.list_night_games(db, game.bowler_id, game.night) for game in lane if game.is_counted and game.night)
    if not any(len(row) > 1 for row in rows):
        return []
    repeats = [game for game in lane if game.state is GameState.DUPLICATE and not game.sheet]
    for game in repeats:
        game_writes.set_duplicate_override(db, game.id, False)
    return refresh_states(db, [game.result_key for game in repeats])


def _reconcile_nights(db: Connection, post: Post, find_corrections: bool) -> Iterator[Placement]:
    bowler_ids_by_night: dict[str, set[BowlerId]] = defaultdict(set)
    for key in games.list_post_result_keys(db, post.id):
        if key.night:
            bowler_ids_by_night[key.night].add(key.bowler_id)
    for night, bowler_ids in bowler_ids_by_night.items():
        night_games = [
            game for bowler_id in sorted(bowler_ids) for game in games.list_night_games(db, bowler_id, night)
        ]
        new_numbers = make_room(post, night_games)
        for index, game in enumerate(night_games):
            if game.id in new_numbers:
                revise_game(db, post.id, game, game.cell_state._replace(game_number=new_numbers[game.id]))
                night_games[index] = game._replace(game_number=new_numbers[game.id])
        own_count = sum(game.post_id == post.id for game in night_games)
        may_rename = find_corrections and (post.is_correction or own_count > 1)
        board_games = matching.list_night_games(db, post, night) if may_rename else []
        other_games = [game for game in board_games if game.bowler_id not in bowler_ids]
        yield from reconcile_games(post, night_games, other_games, find_corrections=find_corrections)


def _check_permission(actor: Actor, placement: Placement) -> Placement:
    """A correction that `actor` may not make waits for someone who may. A sheet for a total stays a duplicate."""
    if placement.kind is PlacementKind.CORRECTION and placement.target:
        try:
            authorize_decision(actor, placement.target, DecisionKind.REPLACE)
        except UserError:
            is_duplicate = placement.game.state is GameState.DUPLICATE
            return placement._replace(kind=PlacementKind.DUPLICATE if is_duplicate else PlacementKind.CONFLICT)
    return placement

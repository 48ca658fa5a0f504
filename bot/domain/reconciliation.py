"""A night is a grid of bowlers by game numbers. Decide which cell each of a post's games belongs in."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.domain.corrections import CorrectionMatch, is_mistyped, match_correction
from bot.domain.games import DecisionKind, GameState, StoredGame
from bot.domain.identifiers import BowlerId, GameId, PostId
from bot.domain.posts import Post


class PlacementKind(Enum):
    NEW = auto()
    RECURRENCE = auto()  # a new game, although it looks like a duplicate
    DUPLICATE = auto()
    CORRECTION = auto()
    CONFLICT = auto()  # either a correction or a new game, so a user must decide


class Placement(NamedTuple):
    game: StoredGame
    kind: PlacementKind
    game_number: int
    target: StoredGame | None = None  # the game in that cell


def reconcile_games(
    post: Post, games: Sequence[StoredGame], other_games: Sequence[StoredGame] = (), *, find_corrections: bool
) -> list[Placement]:
    """Place each of the post's games that has no number yet.

    `games` are the post's games of one night, with their derived states, and its bowlers' other games of that night.
    `other_games` are other bowlers' games of that night, which the post may rename.
    """
    grid = _Grid(post, games)
    placements = []
    for game in grid.incoming:
        original = grid.get_original(game)
        if original and find_corrections and grid.is_recurrence(game, original):
            placements.append(Placement(game, PlacementKind.RECURRENCE, grid.get_next_number(game)))
            continue
        if original:
            adds_sheet = find_corrections and game.sheet and not original.sheet and original.post_id != post.id
            kind = PlacementKind.CORRECTION if adds_sheet else PlacementKind.DUPLICATE
            placements.append(Placement(game, kind, original.game_number or grid.get_aligned_number(game), original))
            continue
        is_correctable = find_corrections and game.is_counted
        match = grid.take_correction(game) if is_correctable else None
        if is_correctable and not (match and match.is_certain) and (renamed := grid.take_renamed(game, other_games)):
            placements.append(Placement(game, PlacementKind.CONFLICT, grid.take_cell(game), renamed))
        elif match:
            kind = PlacementKind.CORRECTION if match.is_certain else PlacementKind.CONFLICT
            placements.append(Placement(game, kind, match.target.game_number or 0, match.target))
        else:
            placements.append(Placement(game, PlacementKind.NEW, grid.take_cell(game)))
    return placements


def make_room(post: Post, games: Sequence[StoredGame]) -> dict[GameId, int]:
    """Return new numbers for stored games that a new post repeats after more games than there are cells before them.

    After `201`, the post `100 201 188` makes 201 game 2. `games` are as for `reconcile_games`.
    """
    own = sorted((game for game in games if game.post_id == post.id), key=lambda game: game.position)
    repeating_ids = {game.bowler_id for game in own if game.state is GameState.DUPLICATE}
    new_numbers: dict[GameId, int] = {}
    for bowler_id in repeating_ids if not any(game.game_number for game in own) else ():
        bowler_games = [game for game in games if game.bowler_id == bowler_id]
        if not any(game.number for game in bowler_games):  # a stated number is believed
            stored = {game.id: game.game_number for game in bowler_games if game.game_number}
            shifted = _shift_row([game for game in own if game.bowler_id == bowler_id], stored)
            new_numbers |= {game_id: number for game_id, number in shifted.items() if number != stored[game_id]}
    return new_numbers


def _shift_row(row: Sequence[StoredGame], numbers: dict[GameId, int]) -> dict[GameId, int]:
    anchor_number = new_count = 0
    for game in row:
        if game.state is not GameState.DUPLICATE or game.cause_id not in numbers:
            new_count += 1
            continue
        number = numbers[game.cause_id]
        shift = anchor_number + new_count + 1 - number
        if shift > 0 and number > anchor_number:
            numbers = {game_id: other + shift if other >= number else other for game_id, other in numbers.items()}
        anchor_number, new_count = max(anchor_number, numbers[game.cause_id]), 0
    return numbers


def assign_columns(stated_numbers: Sequence[int | None]) -> list[int]:
    """Return the column of each game in one bowler's row: its stated number, or else the next unused one."""
    reserved = set(stated_numbers)
    columns, column = [], 0
    for stated_number in stated_numbers:
        column = stated_number or column + 1
        while not stated_number and column in reserved:
            column += 1
        reserved.add(column)
        columns.append(column)
    return columns


class _Grid:
    def __init__(self, post: Post, games: Sequence[StoredGame]) -> None:
        self._post = post
        self._own = sorted((game for game in games if game.post_id == post.id), key=lambda game: game.position)
        self._stored = [game for game in games if game.post_id != post.id and game.game_number]
        self._games_by_id = {game.id: game for game in games}
        self.incoming = [game for game in self._own if not game.game_number]
        self._cells: dict[BowlerId, dict[int, StoredGame]] = defaultdict(dict)
        self._last_numbers = Counter[BowlerId]()
        for game in games:
            if game.is_counted and game.game_number:
                self._fill_cell(game, game.game_number)
        self._matched_ids = {game.cause_id for game in self._own if game.state is GameState.DUPLICATE}
        self._has_duplicates = bool(self._matched_ids)
        self._rows: dict[BowlerId, list[StoredGame]] = defaultdict(list)
        for game in self._own:
            self._rows[game.bowler_id].append(game)
        self._columns: dict[GameId, int] = {}
        for row in self._rows.values():
            columns = assign_columns([game.number for game in row])
            self._columns |= {game.id: column for game, column in zip(row, columns, strict=True)}
        self._offsets = self._find_offsets()
        self._permuted_post_id = self._find_permuted_post()

    def get_original(self, game: StoredGame) -> StoredGame | None:
        return self._games_by_id.get(game.cause_id) if game.cause_id and game.state is GameState.DUPLICATE else None

    def is_recurrence(self, game: StoredGame, original: StoredGame) -> bool:
        """Return True for the third of `150`, `137`, `150`, posted one at a time by one user."""
        if len(self._own) > 1 or game.sheet or game.number or game.is_retry or self._post.is_correction:
            return False
        game_counts = Counter(stored.post_id for stored in self._stored)
        last = self._cells[game.bowler_id].get(self._last_numbers[game.bowler_id])
        if last is None or last.total == game.total:
            return False
        return game.poster_id == original.poster_id == last.poster_id and game_counts[original.post_id] == 1

    def get_next_number(self, game: StoredGame) -> int:
        return self._last_numbers[game.bowler_id] + 1

    def get_aligned_number(self, game: StoredGame) -> int:
        return game.number or self._columns[game.id] + self._offsets[game.id]

    def take_cell(self, game: StoredGame) -> int:
        """Return the aligned cell if it is free, or else the one after the bowler's last."""
        number = self.get_aligned_number(game)
        if number < 1 or number in self._cells[game.bowler_id]:
            number = self.get_next_number(game)
        if game.is_counted:
            self._fill_cell(game, number)
        return number

    def take_correction(self, game: StoredGame) -> CorrectionMatch | None:
        row = self._cells[game.bowler_id]
        candidates = [row[number] for number in sorted(row) if self._is_correctable(row[number])]
        is_positioned = bool(game.number) or self._has_duplicates
        occupant = row.get(self.get_aligned_number(game)) if is_positioned else None
        match: CorrectionMatch | None
        if occupant and occupant in candidates and self._post.wrong_total in (None, occupant.total):
            is_certain = self._post.is_correction or bool(game.number and is_mistyped(game, occupant))
            match = CorrectionMatch(occupant, is_certain)
        elif swapped := [candidate for candidate in candidates if candidate.post_id == self._permuted_post_id]:
            match = CorrectionMatch(swapped[0], self._post.is_correction)
        elif is_positioned and not occupant and self._post.wrong_total is None:
            match = None  # its cell is free
        else:
            match = match_correction(self._post, game, candidates, len(self._rows[game.bowler_id]), len(self._own))
        if match:
            self._matched_ids.add(match.target.id)
        return match

    def take_renamed(self, game: StoredGame, other_games: Sequence[StoredGame]) -> StoredGame | None:
        """Return another bowler's game with this total, if the post is a correction or repeats that game's post."""
        repeated_post_ids = {original.post_id for own in self._own if (original := self.get_original(own))}
        is_reassignment = self._post.is_correction and self._post.wrong_total is None
        own_totals = sorted(own.total for own in self._own)
        for other in other_games:
            if other.total != game.total or not self._is_correctable(other):
                continue
            post_totals = sorted(each.total for each in other_games if each.post_id == other.post_id)
            if is_reassignment or other.post_id in repeated_post_ids or post_totals == own_totals:
                self._matched_ids.add(other.id)
                return other
        return None

    def _is_correctable(self, game: StoredGame) -> bool:
        return game.post_id < self._post.id and game.id not in self._matched_ids

    def _fill_cell(self, game: StoredGame, number: int) -> None:
        self._cells[game.bowler_id][number] = game
        self._last_numbers[game.bowler_id] = max(number, self._last_numbers[game.bowler_id])

    def _find_permuted_post(self) -> PostId | None:
        """Return the latest post's ID if it has the same totals as this one, for other bowlers."""
        latest_id = max((game.post_id for game in self._stored), default=None)
        totals = sorted(game.total for game in self._stored if game.post_id == latest_id)
        return latest_id if len(self._rows) > 1 and totals == sorted(game.total for game in self._own) else None

    def _find_offsets(self) -> dict[GameId, int]:
        """Return each game's number minus its column, from the nearest game in its row whose cell is known."""
        anchors: dict[GameId, int] = {}
        for game in self._own:
            original = self.get_original(game)
            if number := game.game_number or (original and original.game_number) or game.number:
                anchors[game.id] = number - self._columns[game.id]
        post_offset = Counter(anchors.values()).most_common(1)[0][0] if anchors else self._find_first_number() - 1
        offsets = {}
        for row in self._rows.values():
            offset = next((anchors[game.id] for game in row if game.id in anchors), post_offset)
            for game in row:
                offset = offsets[game.id] = anchors.get(game.id, offset)
        return offsets

    def _find_first_number(self) -> int:
        """A post starts after its bowlers' last game, unless it refills the gap that an undo left."""
        next_number = max(self._last_numbers.values(), default=0) + 1
        undo_times = {game: game.decision.decided_at for game in self._stored if _is_undone(game) and game.decision}
        if not undo_times:
            return next_number
        undone_at = max(undo_times.values())
        undone = [game for game, decided_at in undo_times.items() if decided_at == undone_at]
        gap_number = min(game.game_number or 0 for game in undone)
        is_next_post = all(game.post_id < undone_at for game in self._stored if game.is_counted)
        is_repost = {game.result_key for game in self._own} <= {game.result_key for game in undone}
        fits = all(gap_number + self._columns[game.id] - 1 not in self._cells[game.bowler_id] for game in self._own)
        return min(gap_number, next_number) if fits and (is_next_post or is_repost) else next_number


def _is_undone(game: StoredGame) -> bool:
    return game.decision is not None and game.decision.kind is DecisionKind.UNDO

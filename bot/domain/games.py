"""A stored game: its facts, and the state that `game_state.derive_states` computes from them."""

from enum import StrEnum
from typing import NamedTuple

from bot.domain.identifiers import BowlerId, GameId, PostId, UserId
from bot.domain.people import Person
from bot.domain.posts import Authority, PostKind
from bot.domain.scores import normalize_sheet
from bot.domain.snowflakes import Snowflake


class GameState(StrEnum):
    COUNTED = "counted"
    DUPLICATE = "duplicate"
    EXCLUDED = "excluded"
    WITHDRAWN = "withdrawn"


class Withdrawal(StrEnum):
    """Why a game is no longer part of its post."""

    EDITED_OUT = "edit"
    SUPERSEDED = "changed"  # an edit changed its result, which created another row
    IMPORT_UNDONE = "import"


class DecisionKind(StrEnum):
    COUNT = "count"
    EXCLUDE = "exclude"  # applies to this result in every post
    REPLACE = "replace"  # a correction takes this game's position
    UNDO = "undo"  # applies to this post only


class Decision(NamedTuple):
    kind: DecisionKind
    authority: Authority
    decided_at: Snowflake


class ResultKey(NamedTuple):
    """What a decision applies to, such as one bowler's 300 on one night."""

    bowler_id: BowlerId
    total: int
    night: str | None


class CellState(NamedTuple):
    """The facts of a game that a correction or a fix can change."""

    game_number: int | None
    decision: Decision | None
    replaced_by: GameId | None


class Revision(NamedTuple):
    game_id: GameId
    before: CellState
    after: CellState


class StoredGame(NamedTuple):
    """A row of `games`, joined to its post and bowler."""

    id: GameId
    bowler_id: BowlerId
    named_id: BowlerId  # the bowler as posted, before following aliases
    total: int
    sheet: str | None
    night: str | None
    is_dated: bool
    number: int | None  # as stated in its post
    game_number: int | None  # its cell in the night; None if undated
    replaced_by: GameId | None
    post_id: PostId
    position: int
    submitted_at: Snowflake  # when it was posted, edited in or restored
    log_id: PostId | None  # replaces the night of an undated game: see `undated_logs`
    cause_id: GameId | None  # derived: the game that it duplicates, or whose decision excludes it

    poster_id: UserId | None
    by_moderator: bool
    is_retry: bool
    bowler_name: str
    bowler_user_id: UserId | None

    is_duplicate: bool | None  # an override of duplicate detection, or None
    post_kind: PostKind
    state: GameState  # derived
    withdrawal: Withdrawal | None
    decision: Decision | None

    @property
    def result_key(self) -> ResultKey:
        return ResultKey(self.bowler_id, self.total, self.night)

    @property
    def cell_state(self) -> CellState:
        return CellState(self.game_number, self.decision, self.replaced_by)

    @property
    def session_key(self) -> str:
        return self.night or f"log {self.log_id}"

    @property
    def normalized_sheet(self) -> str | None:
        return self.sheet and normalize_sheet(self.sheet)

    @property
    def is_imported(self) -> bool:
        return self.post_kind is PostKind.IMPORT

    @property
    def person(self) -> Person:
        return Person(self.bowler_name, self.bowler_user_id)

    @property
    def is_counted(self) -> bool:
        return self.state is GameState.COUNTED

    @property
    def is_active(self) -> bool:
        """Whether it counts, or duplicates a game that does."""
        return self.state in (GameState.COUNTED, GameState.DUPLICATE)

    @property
    def has_decision_against(self) -> bool:
        return self.decision is not None and self.decision.kind is not DecisionKind.COUNT

    @property
    def poster_authority(self) -> Authority:
        if self.is_imported:  # importing a file is not a decision about any one game
            return Authority.NONE
        if self.by_moderator:
            return Authority.MODERATOR
        is_own_game = self.bowler_user_id is not None and self.bowler_user_id == self.poster_id
        return Authority.BOWLER if is_own_game else Authority.POSTER

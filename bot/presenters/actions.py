"""Actions: what a button or menu option requests. Each is encoded in its component's ID.

An action needs no state in memory and names its target state, so it survives a restart and is idempotent.
Old messages keep their IDs: when an action's fields change, give it a new code.
"""

from dataclasses import dataclass
from typing import ClassVar

from bot.domain.identifiers import BowlerId, GameId, PostId, UserId
from bot.domain.permissions import CountRequest
from bot.domain.snowflakes import Snowflake


@dataclass(frozen=True)
class Action:
    code: ClassVar[str]


@dataclass(frozen=True)
class ShowPost(Action):
    code = "card"
    post_id: PostId
    page: int


@dataclass(frozen=True)
class ExplainPost(Action):
    code = "explain"
    post_id: PostId
    page: int


@dataclass(frozen=True)
class ShowExplanationPage(Action):
    code = "explained"
    post_id: PostId  # or the ID of a what-if, which is stored as a question
    page: int


@dataclass(frozen=True)
class ExplainSheet(Action):
    code = "frames"
    index: int  # component IDs must be unique, and two sheets may be equal
    sheet: str


@dataclass(frozen=True)
class SetGameCounted(Action):
    code = "count-game"
    post_id: PostId
    game_id: GameId
    request: CountRequest


@dataclass(frozen=True)
class ResolveConflict(Action):
    code = "resolve"
    post_id: PostId
    asked_at: Snowflake
    is_correction: bool


@dataclass(frozen=True)
class UndoPost(Action):
    code = "undo"
    post_id: PostId
    offered_at: Snowflake  # a later edit invalidates the button


@dataclass(frozen=True)
class ReverseUndo(Action):
    code = "reverse"
    post_id: PostId
    decided_at: Snowflake  # identifies the games that one undo or reversal changed
    is_counted: bool


@dataclass(frozen=True)
class SetImportCounted(Action):
    code = "count-import"
    post_id: PostId
    is_counted: bool


@dataclass(frozen=True)
class ApproveLink(Action):
    code = "link"
    guest_id: BowlerId
    bowler_id: BowlerId
    requester_id: UserId | None  # who cannot approve it


@dataclass(frozen=True)
class ClaimGuest(Action):
    code = "claim"
    guest_id: BowlerId
    user_id: UserId


@dataclass(frozen=True)
class ReassignToGuest(Action):
    code = "guest"
    post_id: PostId
    bowler_id: BowlerId


@dataclass(frozen=True)
class ReassignToPoster(ReassignToGuest):
    code = "mine"


@dataclass(frozen=True)
class ChooseInterpretation(Action):
    code = "answer"
    post_id: PostId
    asked_at: Snowflake
    index: int


@dataclass(frozen=True)
class ShowPeriodHistory(Action):
    code = "games"
    bowler_id: BowlerId
    period: str
    page: int


@dataclass(frozen=True)
class SetPeriodGameCounted(ShowPeriodHistory):
    code = "games-count"
    post_id: PostId
    game_id: GameId
    request: CountRequest


@dataclass(frozen=True)
class ShowStandings(Action):
    code = "standings"
    period: str
    page: int


@dataclass(frozen=True)
class ShowLeaderboard(Action):
    code = "board"
    ranking: str
    period: str
    page: int


@dataclass(frozen=True)
class ConfirmErasure(Action):
    code = "forget"
    user_id: UserId
    is_confirmed: bool
    guest_count: int  # the linked guests that the confirmation listed


@dataclass(frozen=True)
class ShowNight(Action):
    code = "night"
    night: str


@dataclass(frozen=True)
class ShowSeasons(Action):
    code = "seasons"
    page: int


@dataclass(frozen=True)
class CancelSeason(Action):
    code = "unseason"
    season_id: int


@dataclass(frozen=True)
class ConfirmCancelSeason(CancelSeason):
    code = "confirm-unseason"
    is_confirmed: bool


@dataclass(frozen=True)
class ReopenSeason(Action):
    code = "reopen-season"
    season_id: int
    last_night: str


@dataclass(frozen=True)
class ShowHelp(Action):
    code = "help"
    is_second_page: bool


@dataclass(frozen=True)
class DismissQuestion(Action):
    code = "dismiss"
    post_id: PostId
    asked_at: Snowflake


@dataclass(frozen=True)
class CheckErasure(Action):
    code = "erased"


@dataclass(frozen=True)
class OpenNightForm(Action):
    code = "open-night"
    night: str
    post_id: PostId | None  # under whose reply the button is


@dataclass(frozen=True)
class ReopenNightForm(Action):
    code = "reopen-night"
    form_id: PostId
    night: str
    post_id: PostId | None


@dataclass(frozen=True)
class SubmitNightForm(ReopenNightForm):
    code = "submit-night"

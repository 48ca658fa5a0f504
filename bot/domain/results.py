"""What the use cases return to presenters. See also `post_view`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.domain.careers import Career
from bot.domain.games import StoredGame
from bot.domain.identifiers import BowlerId, PostId, UserId
from bot.domain.interpretations import ParseResult
from bot.domain.night_form import CellChange
from bot.domain.pagination import ResultPage
from bot.domain.people import Bowler, Namesakes
from bot.domain.periods import BoardCalendar, Period, Season
from bot.domain.post_view import PostedGame, StateChange
from bot.domain.posts import Post
from bot.domain.rankings import Attendance, Ranking, Standing
from bot.domain.reconciliation import Placement
from bot.domain.snowflakes import Snowflake
from scoring.stats import HeadToHead, Tally


class CareerGame(NamedTuple):
    night: str | None
    game_number: int | None
    total: int
    sheet: str | None


class BowlerStats(NamedTuple):
    period: Period
    career: Career
    games: list[CareerGame]
    tally: Tally


class Comparison(NamedTuple):
    first: BowlerStats
    second: BowlerStats
    night_record: HeadToHead
    game_record: HeadToHead
    namesakes: list[Namesakes]


class History(NamedTuple):
    bowler: Bowler
    period: Period
    games: list[StoredGame]
    page: ResultPage


class Leaderboard(NamedTuple):
    ranking: Ranking
    period: Period
    standings: list[Standing]
    namesakes: list[Namesakes]
    calendar: BoardCalendar
    attendance: Attendance  # of no nights, unless `ranking` is by a mean


class Champions(NamedTuple):
    season: Period
    holders: dict[Ranking, list[Standing]]  # only titles that someone holds
    standings: dict[Ranking, list[Standing]]
    attendance: Attendance


class SeasonStart(NamedTuple):
    season: Period
    replaced: Season | None  # the season that was renamed or moved
    previous: Period
    is_previous_closed: bool  # by this change, and no later than tonight
    keeps_tonight: bool  # tonight has games, and is the last night of `previous`
    moved_game_count: int  # games that were in `previous`, and are now in `season`


class SeasonUndoOptions(NamedTuple):
    removable: Season | None
    reopenable: Season | None


class SeasonCancellation(NamedTuple):
    season: Period
    game_count: int
    is_done: bool  # False until confirmed
    successor: Period | None = None  # the season that now covers its nights


class NightView(NamedTuple):
    date: str
    games: list[PostedGame]
    previous_night: str | None  # the nearest nights with games
    next_night: str | None


class ExportedGame(NamedTuple):
    name: str
    user_id: UserId | None
    night: str | None
    total: int
    sheet: str | None
    game_number: int | None = None


class LinkResult(NamedTuple):
    guest: Bowler
    owner: Bowler  # who receives, or had, the guest's games
    game_count: int  # the guest's counted games
    state_changes: list[StateChange]
    needs_approval: bool = False  # if so, nothing has changed


class ImportResult(NamedTuple):
    post_id: PostId
    added_count: int
    duplicate_count: int
    excluded_count: int  # results that a user had already excluded
    span: tuple[str, str] | None  # the first and the last night of the added games, if any has one
    has_undated: bool
    bowlers: list[Bowler]
    new_guests: list[Bowler]
    corrections: Sequence[tuple[StoredGame, StoredGame]] = ()  # a game in this file, and the one that it corrects
    members_by_name: Sequence[Bowler] = ()
    in_other_posts: Sequence[StateChange] = ()
    is_rolled_back: bool = False  # nothing has changed, since a user must decide on `corrections`


class UndoResult(NamedTuple):
    """The result of an undo, or of reversing one."""

    post: Post
    is_counted: bool  # True if the games were restored
    decided_at: Snowflake
    state_changes: list[StateChange]  # in this post and in others
    overruled_count: int = 0  # games that a higher authority's decision left unchanged
    night: str | None = None
    duplicate_count: int = 0
    own_post_ids: Collection[PostId] = ()  # the posts whose games were undone with it, such as its fixes
    revised_post_ids: Sequence[PostId] = ()  # whose games a correction or a fix had changed
    replaced_games: Sequence[tuple[str, int]] = ()  # name and total of earlier versions, which stay excluded


class UndoOffer(NamedTuple):
    """Undoing `post` changed nothing that counts, so the previous post that does count is offered, if any."""

    post: Post
    was_duplicate: bool
    earlier_post: Post | None
    earlier_games: list[tuple[str, int]]  # name and total
    offered_at: Snowflake


class ErasureScope(NamedTuple):
    """What an erasure removes besides the member's own games."""

    guests: list[tuple[Bowler, int]]  # linked to the member on this board, with their game counts
    other_board_guest_count: int
    namesake: Bowler | None  # an unlinked guest with the member's name, who is kept

    @property
    def guest_count(self) -> int:
        return len(self.guests) + self.other_board_guest_count


class Preview(NamedTuple):
    """Nothing was recorded, since the post is uncertain or conflicts with the board."""

    post: Post
    asked_at: Snowflake
    parsed: ParseResult
    placements: Sequence[Placement]  # of the first interpretation, had it been recorded
    kept_games: list[PostedGame]  # recorded before an edit


class FixResult(NamedTuple):
    post: Post
    changes: list[CellChange]
    names: dict[BowlerId, str]
    night: NightView
    stale_post_ids: set[PostId]
    answered_post: Post | None  # whose open question the form replaced

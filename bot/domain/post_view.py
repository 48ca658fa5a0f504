"""The data that a post's reply shows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.domain.games import Decision, GameState, StoredGame
from bot.domain.identifiers import GameId, PostId
from bot.domain.people import Bowler, Namesakes, Participant
from bot.domain.posts import Post
from bot.domain.reconciliation import Placement
from bot.domain.scores import Score


class PostedGame(NamedTuple):
    bowler: Participant
    score: Score
    night: str | None = None
    number: int | None = None
    side: int | None = None
    team: str | None = None
    handicap: int | None = None  # as typed
    id: GameId | None = None  # None, like `state`, if it is not recorded
    state: GameState | None = None
    decision: Decision | None = None  # the decision that excludes it
    average: int | None = None  # in a match: over the bowler's games before that night, if there are enough

    @property
    def is_counted(self) -> bool:
        return self.state is GameState.COUNTED

    @property
    def is_competing(self) -> bool:
        """A duplicate was really bowled, so it still competes in its match."""
        return self.state is not GameState.EXCLUDED


class StateChange(NamedTuple):
    """A game that started or stopped counting."""

    post_id: PostId
    name: str
    total: int
    state: GameState

    @property
    def is_counted(self) -> bool:
        return self.state is GameState.COUNTED


class SeriesResult(NamedTuple):
    """A single bowler's best series of the night, which the post has raised."""

    pins: int
    previous_best: int | None


@dataclass
class PostChanges:
    """The effects of an edit or a button press that the post's games do not show."""

    previous_totals: dict[GameId, int] = field(default_factory=dict)
    kept_game_ids: list[GameId] = field(default_factory=list)  # their sheets were edited to unfinished ones
    dropped_games: list[tuple[str, int]] = field(default_factory=list)  # name and total
    rejected_entry_count: int = 0  # entries for bowlers whom a sealed post cannot add
    in_other_posts: Sequence[StateChange] = ()
    stale_post_ids: Sequence[PostId] = ()  # whose replies no longer show the whole night
    members_by_name: Sequence[Bowler] = ()
    placements: Sequence[Placement] = ()
    notes: Sequence[str] = ()


@dataclass
class PostView:
    post: Post
    games: list[PostedGame]
    best_totals: dict[Participant, int] = field(default_factory=dict)  # each bowler's best outside this post
    known_bowlers: list[Bowler] = field(default_factory=list)  # members, and guests with games outside this post
    new_guests: list[Bowler] = field(default_factory=list)
    namesakes: list[Namesakes] = field(default_factory=list)
    night_games: list[PostedGame] = field(default_factory=list)  # the night's games, if other posts add to them
    corrections: list[StoredGame] = field(default_factory=list)  # the games that this post replaced
    series: SeriesResult | None = None
    changes: PostChanges = field(default_factory=PostChanges)

"""What `!need` asks, and who can still win a match in progress."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.people import Participant, Person
from bot.domain.post_view import PostedGame
from bot.domain.scores import Score, normalize_sheet
from scoring import Game, easiest_finish
from scoring.odds import BowlerRecord, build_certain_distribution, compute_distribution, compute_win_probabilities

_FRAMES_PER_TYPO = 4  # an unfinished sheet may differ from its final one in one frame of this many


class TargetKind(Enum):
    GAME = auto()
    SERIES = auto()
    AVERAGE = auto()
    AVERAGE_INCREASE = auto()
    NIGHT_AVERAGE = auto()


class NeedRequest(NamedTuple):
    """The default asks who will win."""

    target: int | None = None
    kind: TargetKind = TargetKind.GAME
    person: Person | None = None  # whose game, if named
    rivals: Sequence[Person] = ()  # whose games are to be looked up
    rival_entries: Sequence[Entry] = ()  # rivals' games that were given
    margin: int = 1  # pins above the rivals; 0 for a tie


class Position(NamedTuple):
    """The games that a NeedRequest is about."""

    games: list[PostedGame]  # a bowler's unfinished game follows their finished games
    rival_games: list[PostedGame]
    records: Mapping[Participant, BowlerRecord]
    ignored_total: int | None = None  # a later total that is assumed not to be the unfinished game's


class MatchProspects(NamedTuple):
    game: PostedGame
    win_probability: float  # of winning outright
    has_won: bool
    is_eliminated: bool
    can_only_tie: bool
    clinching_total: int  # the lowest total that no opponent can reach
    finish: Game | None  # the easiest way to reach it, if any


def compute_prospects(games: Sequence[PostedGame], records: Mapping[Participant, BowlerRecord]) -> list[MatchProspects]:
    """Return the prospects of two or more `games`, the likeliest winner first."""
    distributions = [
        compute_distribution(game.score.game, records[game.bowler])
        if game.score.game
        else build_certain_distribution(game.score.total)
        for game in games
    ]
    totals, maxima = [game.score.total for game in games], [game.score.maximum for game in games]
    prospects = []
    for index, (game, probability) in enumerate(zip(games, compute_win_probabilities(distributions), strict=True)):
        leading_total = max(totals[:index] + totals[index + 1 :])
        clinching_total = max(maxima[:index] + maxima[index + 1 :]) + 1
        prospects.append(
            MatchProspects(
                game,
                probability,
                has_won=totals[index] >= clinching_total,
                is_eliminated=maxima[index] < leading_total,
                can_only_tie=maxima[index] == leading_total,
                clinching_total=clinching_total,
                finish=easiest_finish(game.score.game, clinching_total) if game.score.game else None,
            )
        )
    return sorted(prospects, key=lambda item: (item.is_eliminated, -item.win_probability, -item.game.score.total))


def could_finish(unfinished: Score, final: Score) -> bool:
    """Return True if `final` is a sheet that continues `unfinished`, or a total that `unfinished` can reach."""
    if final.sheet is None:
        return unfinished.total <= final.total <= unfinished.maximum
    frames, final_frames = normalize_sheet(unfinished.sheet or "").split(), normalize_sheet(final.sheet).split()
    typo_count = sum(not later.startswith(frame) for frame, later in zip(frames, final_frames, strict=False))
    return typo_count <= len(frames) // _FRAMES_PER_TYPO

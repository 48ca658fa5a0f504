"""Follow each bowler's unfinished game across a board's posts."""

from datetime import timedelta
from sqlite3 import Connection
from typing import NamedTuple

from bot.database.repositories import drafts, games, posts
from bot.domain.identifiers import BoardId
from bot.domain.people import Actor, Bowler, Participant
from bot.domain.post_view import PostedGame
from bot.domain.posts import Post
from bot.domain.prospects import could_finish
from bot.domain.scores import Score
from bot.domain.snowflakes import subtract_duration
from bot.services.names import resolve_alias
from bot.services.posts import require_post

_LIVE_GAME_LIFETIME = timedelta(hours=12)
_MAX_LIVE_POSTS = 100


class LiveGame(NamedTuple):
    """A bowler's latest unfinished game."""

    game: PostedGame  # numbered after the games that the bowler had finished by then
    post: Post
    final_score: Score | None  # from a later post, if it could be this game's
    has_later_game: bool

    @property
    def is_unfinished(self) -> bool:
        return self.final_score is None

    @property
    def latest_game(self) -> PostedGame:
        return self.game._replace(score=self.final_score or self.game.score)


def load_live_games(db: Connection, board_id: BoardId, actor: Actor, tonight: str) -> dict[Participant, LiveGame]:
    """Newest first."""
    live_games: dict[Participant, LiveGame] = {}
    since = subtract_duration(actor.event_id, _LIVE_GAME_LIFETIME)
    for post_id in drafts.list_draft_post_ids(db, board_id, since, _MAX_LIVE_POSTS):
        post = require_post(db, board_id, post_id)
        draft_games = [game for game in posts.list_entries(db, post_id) if not game.score.is_finished]
        for named_bowler, game in {game.bowler: game for game in draft_games}.items():
            assert isinstance(named_bowler, Bowler)
            if (bowler := resolve_alias(db, named_bowler)) not in live_games:
                live_games[bowler] = _build_live_game(db, bowler, game, post, tonight)
    return live_games


def load_night_sheets(db: Connection, bowler: Bowler, night: str) -> list[PostedGame]:
    """Return the bowler's counted games in order. A total takes the sheet of its duplicate, if that has one."""
    stored_games = games.list_night_games(db, bowler.id, night)
    duplicate_sheets = {game.cause_id: game.sheet for game in stored_games if game.is_active and game.sheet}
    return [
        PostedGame(
            bowler, Score.from_stored(game.total, game.sheet or duplicate_sheets.get(game.id)), night, game.game_number
        )
        for game in stored_games
        if game.is_counted
    ]


def _build_live_game(db: Connection, bowler: Bowler, game: PostedGame, post: Post, tonight: str) -> LiveGame:
    nights = sorted({game.night or tonight, tonight})
    stored_games = [stored for night in nights for stored in games.list_night_games(db, bowler.id, night)]
    earlier_numbers = [
        stored.game_number or 0
        for stored in stored_games
        if stored.is_counted and stored.post_id <= post.id and stored.night == game.night
    ]
    later_scores = [
        Score.from_stored(stored.total, stored.sheet)
        for stored in stored_games
        if stored.is_active and stored.post_id > post.id
    ]
    final_scores = [score for score in later_scores if could_finish(game.score, score)]
    return LiveGame(
        game._replace(bowler=bowler, number=max(game.number or 1, max(earlier_numbers, default=0) + 1)),
        post,
        final_score=max(final_scores, key=lambda score: score.sheet is not None, default=None),
        has_later_game=bool(later_scores),
    )

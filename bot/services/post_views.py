"""Load everything that the reply to a post shows. It is loaded again for every redraw."""

from collections.abc import Iterable
from sqlite3 import Connection

from bot.database.repositories import bowlers, games, posts, revisions, statistics
from bot.domain.contests import assign_game_numbers, is_match
from bot.domain.games import DecisionKind, GameState, StoredGame
from bot.domain.identifiers import BoardId, PostId
from bot.domain.people import GUEST_SUFFIX, Bowler
from bot.domain.periods import ALL_TIME
from bot.domain.post_view import PostedGame, PostView, SeriesResult
from bot.domain.posts import Post
from bot.domain.scores import Score
from bot.errors import GameNotFoundError
from bot.services.careers import load_average_before, load_high_series
from bot.services.names import find_namesakes, resolve_alias
from bot.services.nights import load_night_games
from bot.services.posts import require_post
from bot.services.revisions import list_later_versions
from scoring.stats import find_best_series


def load_post_view(db: Connection, board_id: BoardId, post_id: PostId) -> PostView:
    view = build_post_view(db, require_post(db, board_id, post_id))
    if not view.games:
        raise GameNotFoundError
    return view


def build_post_view(db: Connection, post: Post) -> PostView:
    view = PostView(post, load_post_games(db, post))
    view.corrections = _load_replaced_games(db, post)
    _add_bowlers(db, view)
    if is_match(view.games):
        view.games = [
            shown for game in view.games for shown in (game, _load_replacement(db, post.board_id, game)) if shown
        ]
    _add_night(db, view)
    return view


def load_post_games(db: Connection, post: Post) -> list[PostedGame]:
    post_games = []
    for game in posts.list_entries(db, post.id):
        if game.id is None:  # a draft, which keeps its bowler as posted
            game = game._replace(bowler=resolve_alias(db, _get_bowler(game)))
        elif game.state is GameState.EXCLUDED:
            game = game._replace(decision=games.find_excluding_decision(db, game.id))
        post_games.append(game)
    post_games = assign_game_numbers(post_games)
    if not is_match(post_games):
        return post_games
    first_nights = {_get_bowler(game): game.night for game in reversed(post_games)}
    averages = {bowler: load_average_before(db, bowler.id, night) for bowler, night in first_nights.items()}
    return [game._replace(average=averages[_get_bowler(game)]) for game in post_games]


def find_outdated_verdict(db: Connection, view: PostView) -> PostId | None:
    """If one other post held the whole night until now, its reply names a winner that this post may change."""
    night = next((game.night for game in view.games if game.is_counted), None)
    post_ids = statistics.list_night_post_ids(db, view.post.board_id, night, limit=3) if night else []
    if len(post_ids) != 2:
        return None
    other_id = post_ids[0] if post_ids[1] == view.post.id else post_ids[1]
    bowler_ids = [key.bowler_id for key in games.list_post_result_keys(db, other_id)]
    return other_id if 1 < len(set(bowler_ids)) < len(bowler_ids) else None


def list_bowlers(post_games: Iterable[PostedGame]) -> list[Bowler]:
    """Return the distinct bowlers of games that were loaded from a board."""
    return list(dict.fromkeys(map(_get_bowler, post_games)))


def _get_bowler(game: PostedGame) -> Bowler:
    assert isinstance(game.bowler, Bowler)
    return game.bowler


def _add_bowlers(db: Connection, view: PostView) -> None:
    board_id = view.post.board_id
    best_totals = statistics.list_best_totals(db, board_id, view.post.id)
    view.best_totals = {bowler: total for bowler, total in best_totals.items() if total is not None}
    view.known_bowlers = [bowler for bowler, total in best_totals.items() if total is not None or bowler.user_id]
    competing = list_bowlers(game for game in view.games if game.is_competing)
    known_ids = {bowler.id for bowler in view.known_bowlers} | {game.bowler_id for game in view.corrections}
    view.new_guests = [bowler for bowler in competing if not bowler.user_id and bowler.id not in known_ids]
    if any(bowler.name.endswith(GUEST_SUFFIX) for bowler in best_totals):
        view.namesakes = find_namesakes(db, board_id, list_bowlers(view.games))


def _load_replaced_games(db: Connection, post: Post) -> list[StoredGame]:
    """Omits duplicates that only followed their original, and games that an undo has restored."""
    replaced = []
    for revision in revisions.list_revisions(db, post.id):
        game = games.get_game(db, revision.game_id)
        if game and game.cell_state == revision.after and game.decision and game.decision.authority:
            replaced.append(game)
    return replaced


def _load_replacement(db: Connection, board_id: BoardId, game: PostedGame) -> PostedGame | None:
    """Return a replaced game's correction, so that its match shows the right winner."""
    if game.id is None or game.decision is None or game.decision.kind is not DecisionKind.REPLACE:
        return None
    stored = games.get_game(db, game.id)
    versions = list_later_versions(db, stored) if stored else []
    if not (versions and (latest := versions[-1]).is_active and latest.night == game.night):
        return None
    bowler = bowlers.get_bowler(db, board_id, latest.bowler_id) or game.bowler
    score = Score.from_stored(latest.total, latest.sheet)
    return game._replace(bowler=bowler, score=score, id=None, state=None, decision=None)


def _add_night(db: Connection, view: PostView) -> None:
    """Add the games in other posts of that night, and any series that this post raises."""
    counted = [game for game in view.games if game.is_counted]
    if not counted or (night := counted[0].night) is None or any(game.night != night for game in view.games):
        return
    night_bowlers = list_bowlers(view.games)
    if len(night_bowlers) > 1:  # a verdict on the night counts every post
        night_bowlers = statistics.list_night_bowlers(db, view.post.board_id, night)
    night_games = load_night_games(db, night_bowlers, night)
    if len(night_games) > sum(game.score.is_finished and game.is_competing for game in view.games):
        view.night_games = night_games
    if len(night_bowlers) == 1 and (pins := find_best_series([game.score.total for game in night_games])):
        own_ids = {game.id for game in counted}
        if pins > (find_best_series([game.score.total for game in night_games if game.id not in own_ids]) or 0):
            previous_best = load_high_series(db, night_bowlers[0].id, ALL_TIME, excluded_post_id=view.post.id)
            view.series = SeriesResult(pins, previous_best[0] if previous_best else None)

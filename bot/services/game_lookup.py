"""Find the games that `!explain` refers to when its arguments contain none."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from bot.database.repositories import posts, statistics
from bot.domain.contests import build_unrecorded_games, group_by_bowler, group_by_round, is_match
from bot.domain.identifiers import BoardId, PostId
from bot.domain.people import Actor, Bowler, Person
from bot.domain.post_view import PostedGame
from bot.domain.posts import Post, PostKind
from bot.errors import GameNotFoundError, UserError
from bot.services.live_games import load_live_games, load_night_sheets
from bot.services.names import find_bowler, require_bowler
from bot.services.post_views import load_post_games, load_post_view
from bot.services.questions import find_open_question
from bot.templates import Usage
from scoring.rules import MAX_FRAME_SCORE

LAST_GAME = -1
_EXAMPLE = Usage("explain X 7/ 9-")
_NIGHT_ADVICE = t"{Usage('night')} shows who bowled what."


class ExplainRequest(NamedTuple):
    people: Sequence[Person] = ()
    game_number: int | None = None  # or LAST_GAME
    totals: Sequence[int] = ()  # each identifies a game, or else is a claimed total
    claimed_total: int | None = None
    is_comparison: bool = False

    @property
    def has_total(self) -> bool:
        return bool(self.totals) or self.claimed_total is not None

    @property
    def is_specific(self) -> bool:
        return self.has_total or self.is_comparison or self.game_number is not None


class Selection(NamedTuple):
    games: list[PostedGame]
    post_id: PostId | None = None  # set if the whole post is to be explained, starting at `games`
    claimed_total: int | None = None  # set if it is to be checked against the only game


def select_games(
    db: Connection, board_id: BoardId, actor: Actor, tonight: str, replied_to_id: int | None, request: ExplainRequest
) -> Selection:
    """Select from the post replied to or the latest relevant one, or else from the other posts of its night."""
    sender = find_bowler(db, board_id, actor.person)
    people = [] if sender is None and list(request.people) == [actor.person] else request.people
    bowlers = list(dict.fromkeys(require_bowler(db, board_id, person) for person in people))
    if replied_to_id:
        post = require_replied_post(db, board_id, replied_to_id, _EXAMPLE)
    else:
        post = _find_post(db, board_id, bowlers, sender, prefers_sender=request.has_total)
    post_games = load_post_games(db, post)
    if bowlers == [sender] and not _list_sheets(post_games, bowlers):  # as in "I don't get it"
        bowlers = []
    if not post_games or not (request.is_specific or (bowlers and replied_to_id)):
        return Selection([], post.id)

    night_games = _load_night(db, board_id, actor, tonight, post_games[-1].night or post.night)
    post_games = [game for game in post_games if game.is_competing or replied_to_id]
    if request.game_number is not None:
        number = _require_game_number(request.game_number, post_games + night_games, bowlers)
        night_games = [game for game in night_games if game.number == number]
        # A post numbers its unfinished games without regard to the night's other posts.
        post_games = [game for game in post_games if game.number == number and game.score.is_finished]
    if len(bowlers) > 1:
        fallback_games = _load_latest_sheets(db, board_id, bowlers)
        return Selection(_select_comparison(bowlers, [post_games, night_games], fallback_games))
    post_sheets, night_sheets = _list_sheets(post_games, bowlers), _list_sheets(night_games, bowlers)
    if not (post_sheets or night_sheets):
        raise UserError("That score has no sheet to explain.", t"Give the frames, as in {_EXAMPLE}.")
    if request.has_total:
        return _select_by_total(request, post_sheets or night_sheets, night_sheets, sender)
    if post_sheets and (is_match(post_games) or not request.is_comparison):
        return Selection(post_sheets[-1:] if request.game_number else [], post.id)
    sheets = night_sheets or post_sheets
    matches = [games for games in group_by_round(night_games) if is_match(games) and set(games) & set(sheets)]
    return Selection(matches[-1] if matches and (request.is_comparison or not bowlers) else sheets[-1:])


def require_replied_post(db: Connection, board_id: BoardId, replied_to_id: int, example: Usage) -> Post:
    post = posts.find_by_message(db, board_id, replied_to_id)
    if post is None or post.kind is not PostKind.SCORE:
        raise UserError("That message holds no score.", t"Give the frames, as in {example}.")
    return post


def load_games_to_explain(db: Connection, board_id: BoardId, actor: Actor, post_id: PostId) -> list[PostedGame]:
    """`post_id` identifies a post, or a what-if that is stored as a question."""
    if posts.get_post(db, post_id):
        return load_post_view(db, board_id, post_id).games
    if question := find_open_question(db, board_id, actor, post_id):
        return build_unrecorded_games(question.interpretations[0])
    raise GameNotFoundError


def _find_post(
    db: Connection, board_id: BoardId, bowlers: Sequence[Bowler], sender: Bowler | None, prefers_sender: bool
) -> Post:
    """Return the latest post with a sheet of one of `bowlers`, or else the board's latest."""
    if sheet_posts := [post for bowler in bowlers if (post := posts.find_latest_with_sheet(db, board_id, bowler.id))]:
        return max(sheet_posts, key=lambda post: post.id)
    if bowlers and bowlers != [sender]:  # "I" is often no request for the sender's own game
        raise UserError(t"{bowlers[-1].name} has no sheet here.", t"Give one, as in {_EXAMPLE}.")
    latest_post = posts.find_latest_score(db, board_id)
    if latest_post is None:
        raise UserError("There is no score here yet.", t"Give a sheet, as in {_EXAMPLE}.")
    own_post = posts.find_latest_with_sheet(db, board_id, sender.id) if sender and prefers_sender else None
    return own_post if own_post and own_post.night == latest_post.night else latest_post


def _load_night(db: Connection, board_id: BoardId, actor: Actor, tonight: str, night: str) -> list[PostedGame]:
    """Return the night's counted games, then its live ones."""
    bowlers = statistics.list_night_bowlers(db, board_id, night)
    live_games = load_live_games(db, board_id, actor, tonight).values()
    return [
        *(game for bowler in bowlers for game in load_night_sheets(db, bowler, night)),
        *(live.game for live in live_games if not live.has_later_game and live.game.night == night),
    ]


def _load_latest_sheets(db: Connection, board_id: BoardId, bowlers: Sequence[Bowler]) -> list[PostedGame]:
    games = []
    for bowler in bowlers:
        if post := posts.find_latest_with_sheet(db, board_id, bowler.id):
            games += _list_sheets(load_post_games(db, post), [bowler])[-1:]
    return games


def _require_game_number(number: int, games: Sequence[PostedGame], bowlers: Sequence[Bowler]) -> int:
    """Resolve LAST_GAME. Raises UserError unless each of `bowlers`, or else anyone, has that game."""
    numbers = {game.number or 1 for game in games} or {1}
    for bowler in bowlers:
        numbers &= {game.number for game in games if game.bowler == bowler}
        if not numbers or number not in (*numbers, LAST_GAME):
            raise UserError(t"{bowler.name} has no such game on that night.", _NIGHT_ADVICE)
    if number not in (*numbers, LAST_GAME):
        raise UserError(t"There is no game {number} on that night.", t"The last is game {max(numbers)}.")
    return max(numbers) if number == LAST_GAME else number


def _list_sheets(games: Sequence[PostedGame], bowlers: Sequence[Bowler]) -> list[PostedGame]:
    """Return the games that have a sheet. An empty `bowlers` selects everyone."""
    named_games = [game for game in games if game.bowler in bowlers or not bowlers]
    return [game for game in named_games if game.score.sheet]


def _select_comparison(
    bowlers: Sequence[Bowler], sources: Sequence[list[PostedGame]], fallback_games: list[PostedGame]
) -> list[PostedGame]:
    """Return the latest round that all `bowlers` bowled, preferring more sheets, or else each one's latest game."""
    for games in sources:
        rounds = group_by_round(game for game in games if game.bowler in bowlers and game.is_competing)
        shared_rounds = [games for games in rounds if len(group_by_bowler(games)) == len(bowlers)]
        best_round = max(reversed(shared_rounds), key=lambda games: len(_list_sheets(games, ())), default=[])
        if _list_sheets(best_round, ()):
            return best_round
    night_games = sources[-1]
    latest_games = {game.bowler: game for game in [*fallback_games, *night_games, *_list_sheets(night_games, ())]}
    for bowler in bowlers:
        if bowler not in latest_games:
            raise UserError(t"{bowler.name} has no sheet, and no game on that night.", _NIGHT_ADVICE)
    return [latest_games[bowler] for bowler in bowlers]


def _select_by_total(
    request: ExplainRequest, sheets: list[PostedGame], night_sheets: list[PostedGame], sender: Bowler | None
) -> Selection:
    """Select the game that has one of the totals, or else the nearest of `sheets`, preferring the sender's."""
    totals = [*request.totals, *([] if request.claimed_total is None else [request.claimed_total])]
    identifying_totals = totals if len(totals) > 1 else request.totals
    game = next((game for game in [*sheets[::-1], *night_sheets] if game.score.total in identifying_totals), None)
    if game is None:
        game = min(
            reversed(sheets),
            key=lambda game: abs(game.score.total - totals[-1]) - MAX_FRAME_SCORE * (game.bowler == sender),
        )
    claimed_total = next((total for total in reversed(totals) if total != game.score.total), request.claimed_total)
    return Selection([game], claimed_total=claimed_total)

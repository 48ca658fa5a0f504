"""Find the games and averages that `!need` is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from sqlite3 import Connection

from bot.database.repositories import statistics
from bot.domain.contests import build_unrecorded_games, group_by_bowler, group_by_round, is_match
from bot.domain.entries import Entry
from bot.domain.identifiers import BoardId
from bot.domain.people import Actor, Bowler, Participant, Person
from bot.domain.periods import ALL_TIME
from bot.domain.post_view import PostedGame
from bot.domain.prospects import NeedRequest, Position, TargetKind
from bot.domain.scores import Score
from bot.domain.snowflakes import get_elapsed
from bot.errors import UserError
from bot.services.game_lookup import require_replied_post
from bot.services.live_games import LiveGame, load_live_games
from bot.services.names import find_bowler, require_bowler, resolve_alias
from bot.services.nights import load_night_games
from bot.services.post_views import load_post_games
from bot.templates import Usage
from scoring import Game
from scoring.odds import BowlerRecord

_MATCH_DURATION = timedelta(hours=1)  # unfinished games that were posted further apart are not one match


def load_position(
    db: Connection,
    board_id: BoardId,
    actor: Actor,
    tonight: str,
    replied_to_id: int | None,
    request: NeedRequest,
    entries: Sequence[Entry],
) -> Position:
    """`entries`, or else the games of the post replied to, take precedence over the board's live games."""
    finder = _GameFinder(db, board_id, actor, tonight, build_unrecorded_games(entries))
    if replied_to_id and not entries:
        post = require_replied_post(db, board_id, replied_to_id, Usage("need 200 X X 9/ 81"))
        finder.given_games = [game for game in load_post_games(db, post) if game.is_competing]
    if request.kind is not TargetKind.GAME:
        request = request._replace(rivals=(), rival_entries=())
    if request.target is None and request.person and not (request.rivals or request.rival_entries):
        request = finder.resolve_lone_name(request.person)

    rival_games = [*map(finder.find_rival_game, request.rivals), *build_unrecorded_games(request.rival_entries)]
    bowler = finder.resolve_person(request.person or actor.person)
    if rival_games:
        games = finder.given_games if entries else [finder.find_own_game(bowler, rival_games)]
    elif request.target is None:
        games = finder.list_match_games(bowler)
    else:
        games = finder.given_games if entries else finder.list_target_games(bowler, request)

    records = {game.bowler: finder.load_record(game.bowler) for game in games + rival_games}
    live = finder.live_games.get(bowler)
    ignored_total = live.final_score.total if live and live.final_score and live.game in games else None
    return Position(games, rival_games, records, ignored_total)


@dataclass
class _GameFinder:
    db: Connection
    board_id: BoardId
    actor: Actor
    tonight: str
    given_games: list[PostedGame]

    @cached_property
    def live_games(self) -> dict[Participant, LiveGame]:
        return load_live_games(self.db, self.board_id, self.actor, self.tonight)

    def resolve_person(self, person: Participant) -> Participant:
        """Return `person` unchanged if the board has no such bowler."""
        bowler = find_bowler(self.db, self.board_id, person) if isinstance(person, Person) else person
        return resolve_alias(self.db, bowler) if bowler else person

    def resolve_lone_name(self, person: Person) -> NeedRequest:
        """In `!need Bo`, Bo is the actor's rival, unless Bo is bowling or the games were given."""
        named, sender = self.resolve_person(person), self.resolve_person(self.actor.person)
        if named == sender or self.given_games or self._is_bowling(named):
            return NeedRequest(person=person)
        return NeedRequest(rivals=[person])

    def load_record(self, participant: Participant) -> BowlerRecord:
        """Return the bowler's counted games or, if there are none, any finished games that were given."""
        bowler = self.resolve_person(participant)
        if isinstance(bowler, Bowler):
            record = BowlerRecord(*statistics.sum_games_through(self.db, bowler.id, ALL_TIME.last_night))
            if record.game_count:
                return record
        totals = [
            game.score.total for game in self.given_games if game.bowler == participant and game.score.is_finished
        ]
        return BowlerRecord(sum(totals), len(totals))

    def find_rival_game(self, person: Person) -> PostedGame:
        """Return the rival's given game, or else the one that was posted last."""
        rival = require_bowler(self.db, self.board_id, person)
        live = self.live_games.get(rival)
        games = (
            group_by_bowler(self.given_games).get(rival)
            or ([live.game] if live and not live.has_later_game else [])
            or self._list_finished_games([rival], self.tonight)
            or ([live.latest_game] if live else [])
        )
        if not games:
            raise UserError(t"{rival.name} has no game tonight.", t"Give the score, as in {Usage('need to beat 150')}.")
        return games[-1]

    def find_own_game(self, bowler: Participant, rival_games: Sequence[PostedGame]) -> PostedGame:
        """Return the bowler's given or live game, or the finished one that a rival is still bowling, or a new one."""
        live_numbers = {game.number for game in rival_games if not game.score.is_finished}
        games = (
            group_by_bowler(self.given_games).get(bowler)
            or self._list_resumable_games(bowler)
            or [game for game in self._list_finished_games([bowler], self.tonight) if game.number in live_numbers]
        )
        return games[-1] if games else self._build_new_game(bowler)

    def list_match_games(self, bowler: Participant) -> list[PostedGame]:
        """Return the last given round if it is a match, or else the match of `bowler`, or else the newest one."""
        given_round = group_by_round(self.given_games)[-1] if self.given_games else []
        if is_match(given_round):
            return given_round
        if given_round:
            bowler = self.resolve_person(given_round[0].bowler)
        candidates = [live for live in self.live_games.values() if live.is_unfinished]
        for anchor in [live for live in candidates if live.game.bowler == bowler] + candidates[:1]:
            games = self._list_concurrent_games(anchor)
            if given_round:
                games = given_round + [game for game in games if game.bowler != bowler]
            if is_match(games):
                return games
        advice = t"Try {Usage('need 200 X X 9/ 81')} or {Usage('need Me X X 9/ Dad X 72 X')}."
        raise UserError("Give a target, or a rival.", advice)

    def list_target_games(self, bowler: Participant, request: NeedRequest) -> list[PostedGame]:
        """Return each bowler's current game and, for a series, their finished games of the night."""
        if request.kind is TargetKind.GAME:
            games = self.given_games or self._list_resumable_games(bowler)
        else:
            games = self.given_games or ([self.live_games[bowler].game] if self._is_bowling(bowler) else [])
        if request.person or request.kind in (TargetKind.AVERAGE, TargetKind.AVERAGE_INCREASE):
            games = [game for game in games if game.bowler == bowler]
        elif not games:
            games = self._list_games_posted_by_actor()
        if request.kind in (TargetKind.SERIES, TargetKind.NIGHT_AVERAGE):
            night = (games[0].night if games else None) or self.tonight
            finished_games = self._list_finished_games(list(group_by_bowler(games)) or [bowler], night)
            games = finished_games + [game for game in games if not game.score.is_finished]
        else:
            games = [group[-1] for group in group_by_bowler(games).values()]
        return games or [self._build_new_game(bowler)]

    def _is_bowling(self, bowler: Participant) -> bool:
        return bowler in self.live_games and self.live_games[bowler].is_unfinished

    def _list_resumable_games(self, bowler: Participant) -> list[PostedGame]:
        """Only a sheet proves that the live game is over. A later total may be another game's."""
        live = self.live_games.get(bowler)
        return [live.game] if live and not (live.final_score and live.final_score.sheet) else []

    def _list_games_posted_by_actor(self) -> list[PostedGame]:
        posted = [live for live in self.live_games.values() if live.post.poster_id == self.actor.user_id]
        return [live.game for live in posted if live.post == posted[0].post and live.is_unfinished]

    def _list_finished_games(self, participants: Sequence[Participant], night: str) -> list[PostedGame]:
        return load_night_games(self.db, [bowler for bowler in participants if isinstance(bowler, Bowler)], night)

    def _list_concurrent_games(self, anchor: LiveGame) -> list[PostedGame]:
        """Return one game per bowler. Each source overrides the one before it."""
        night = anchor.game.night or self.tonight
        night_games = self._list_finished_games(statistics.list_night_bowlers(self.db, self.board_id, night), night)
        last_games = [group[-1] for group in group_by_bowler(night_games).values()]
        games = [game for game in last_games if game.number == anchor.game.number]
        games += group_by_round(game for game in load_post_games(self.db, anchor.post) if game.is_competing)[-1]
        for live in self.live_games.values():
            is_concurrent = abs(get_elapsed(live.post.id, anchor.post.id)) <= _MATCH_DURATION
            if live.post == anchor.post or (is_concurrent and live.is_unfinished):
                games.append(live.latest_game)
        return list({game.bowler: game for game in games}.values())

    def _build_new_game(self, bowler: Participant) -> PostedGame:
        is_actor = bowler.user_id == self.actor.user_id
        return PostedGame(self.actor.person if is_actor else bowler, Score.from_game(Game(())), self.tonight)

"""Load the bowlers for `!teams`, and split them."""

from collections.abc import Sequence
from sqlite3 import Connection

from bot.database.repositories import statistics
from bot.domain.careers import PinCount
from bot.domain.identifiers import BoardId
from bot.domain.people import Participant, Person
from bot.domain.periods import ALL_TIME
from bot.domain.teams import Teams, TeamsRequest, compare_sides, split_teams
from bot.services.names import find_bowler, resolve_alias


def load_teams(db: Connection, board_id: BoardId, request: TeamsRequest) -> Teams:
    groups = [_resolve_people(db, board_id, people) for people in request.groups]
    if request.period:
        standings = statistics.list_averages(db, board_id, request.period)
        groups[-1] += [standing.bowler for standing in standings if standing.bowler not in groups[0]]
    excluded = _resolve_people(db, board_id, request.excluded)
    records = [{bowler: _load_record(db, bowler) for bowler in group if bowler not in excluded} for group in groups]
    return split_teams(*records) if len(records) == 1 else compare_sides(*records)


def _resolve_people(db: Connection, board_id: BoardId, people: Sequence[Person]) -> list[Participant]:
    """A newcomer stays a Person."""
    distinct_people = {person.identity: person for person in people}.values()
    return [
        resolve_alias(db, bowler) if (bowler := find_bowler(db, board_id, person)) else person
        for person in distinct_people
    ]


def _load_record(db: Connection, bowler: Participant) -> PinCount:
    if isinstance(bowler, Person):
        return PinCount(0, 0)
    return statistics.sum_games_through(db, bowler.id, ALL_TIME.last_night)

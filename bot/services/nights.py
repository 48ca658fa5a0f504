"""Load one night on a board, from every post."""

from collections.abc import Iterable
from sqlite3 import Connection

from bot.database.repositories import statistics
from bot.domain.identifiers import BoardId
from bot.domain.people import Bowler, Participant
from bot.domain.periods import ALL_TIME
from bot.domain.post_view import PostedGame
from bot.domain.results import NightView
from bot.errors import UserError
from bot.services.careers import load_average_before
from bot.templates import Usage


def load_night(db: Connection, board_id: BoardId, night: str | None) -> NightView:
    """With no `night`, load the latest."""
    night = night or statistics.find_adjacent_night(db, board_id, ALL_TIME.last_night, is_later=False)
    if night is None:
        raise UserError("No night has been bowled here yet.", t"Start with {Usage('score Me 142 Dave 120')}.")
    bowlers = statistics.list_night_bowlers(db, board_id, night)
    averages: dict[Participant, int | None] = {bowler: load_average_before(db, bowler.id, night) for bowler in bowlers}
    night_games = [game._replace(average=averages[game.bowler]) for game in load_night_games(db, bowlers, night)]
    return NightView(
        night,
        night_games,
        previous_night=statistics.find_adjacent_night(db, board_id, night, is_later=False),
        next_night=statistics.find_adjacent_night(db, board_id, night, is_later=True),
    )


def load_night_games(db: Connection, bowlers: Iterable[Bowler], night: str) -> list[PostedGame]:
    """Return the counted totals of `bowlers`, with their game numbers."""
    return [game for bowler in bowlers for game in statistics.list_cells(db, bowler, night)]

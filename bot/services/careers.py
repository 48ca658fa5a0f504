"""Load one bowler's games over time."""

from sqlite3 import Connection

from bot.database.repositories import bowlers, games, statistics
from bot.domain.careers import Career
from bot.domain.games import GameState, StoredGame
from bot.domain.identifiers import BoardId, BowlerId, PostId
from bot.domain.name_resolution import NoGamesError, UnlinkedGuestError
from bot.domain.nights import add_days
from bot.domain.pagination import paginate
from bot.domain.people import Bowler, Person
from bot.domain.periods import ALL_TIME, Period
from bot.domain.rankings import compute_night_record
from bot.domain.results import BowlerStats, Comparison, History
from bot.errors import GameNotFoundError, UserError
from bot.services.names import find_bowler, find_guest_namesakes, require_bowler
from bot.templates import Usage
from scoring.stats import compute_head_to_head, find_high_series


def require_bowler_with_games(db: Connection, board_id: BoardId, person: Person) -> Bowler:
    """Like `require_bowler`, but raises UnlinkedGuestError for a member whose games may be under a guest."""
    member = find_bowler(db, board_id, person) if person.user_id else None
    if person.user_id and not (member and games.count_history(db, member.id)):
        guest = find_bowler(db, board_id, Person(person.name, is_guest=True))
        if guest and games.count_history(db, guest.id):
            raise UnlinkedGuestError(guest, person)
    return require_bowler(db, board_id, person)


def load_stats(db: Connection, board_id: BoardId, person: Person, period: Period) -> BowlerStats:
    """The result has no games if `period` has none. Raises UserError if no period has any."""
    bowler = require_bowler_with_games(db, board_id, person)
    career_games = statistics.list_career_games(db, bowler.id, period)
    if not career_games and not statistics.sum_games_through(db, bowler.id, ALL_TIME.last_night).game_count:
        raise NoGamesError(bowler.name)
    nights: dict[str, list[int]] = {}
    undated_totals: list[int] = []
    for game in career_games:
        (nights.setdefault(game.night, []) if game.night else undated_totals).append(game.total)
    career = Career(bowler, nights, undated_totals, statistics.sum_games_through(db, bowler.id, period.last_night))
    return BowlerStats(period, career, career_games, statistics.sum_tallies(db, bowler.id, period))


def load_comparison(db: Connection, board_id: BoardId, people: tuple[Person, Person], period: Period) -> Comparison:
    if people[0] != people[1]:
        first, second = (load_stats(db, board_id, person, period) for person in people)
        if first.career.bowler != second.career.bowler:
            first_cells, second_cells = (
                {(game.night, game.game_number): [game.total] for game in stats.games if game.night}
                for stats in (first, second)
            )
            return Comparison(
                first,
                second,
                night_record=compute_night_record(first.career, second.career),
                game_record=compute_head_to_head(first_cells, second_cells),
                namesakes=find_guest_namesakes(db, board_id, [first.career.bowler, second.career.bowler]),
            )
    advice = t"Try {Usage('versus Dad')}, or {Usage('versus Dad Uncle Bob')}."
    raise UserError("That takes two different bowlers.", advice)


def load_history(
    db: Connection, board_id: BoardId, bowler_id: BowlerId, page_index: int, page_size: int, period: Period
) -> History:
    """Return one page of games, counted or not, newest first."""
    bowler = bowlers.get_bowler(db, board_id, bowler_id)
    if bowler is None:
        raise GameNotFoundError
    game_count = games.count_history(db, bowler_id)
    if not game_count:
        raise NoGamesError(bowler.name)
    if period == ALL_TIME:
        page = paginate(game_count, page_size, page_index)
        return History(bowler, period, games.list_history(db, bowler_id, page_size, page.item_slice.start), page)
    selected_games = _select_in_period(games.list_history(db, bowler_id, game_count, offset=0), period)
    page = paginate(len(selected_games), page_size, page_index)
    return History(bowler, period, selected_games[page.item_slice], page)


def _select_in_period(newest_first: list[StoredGame], period: Period) -> list[StoredGame]:
    """Only counted games count towards `period.game_limit`."""
    selected_games, counted_count = [], 0
    for game in newest_first:
        if period.contains_night(game.night) and counted_count != period.game_limit:
            selected_games.append(game)
            if game.state is GameState.COUNTED:
                counted_count += 1
    return selected_games


def load_high_series(
    db: Connection, bowler_id: BowlerId, period: Period, excluded_post_id: PostId | None = None
) -> tuple[int, str] | None:
    """Return the best series and the first night with it."""
    return find_high_series(statistics.list_totals_by_night(db, bowler_id, period, excluded_post_id))


def load_average_before(db: Connection, bowler_id: BowlerId, night: str | None) -> int | None:
    """Return None if there are fewer than MIN_RANKED_GAMES earlier games."""
    return statistics.sum_games_through(db, bowler_id, add_days(night, -1)).established_average

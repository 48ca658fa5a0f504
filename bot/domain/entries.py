"""The common output of the message, spreadsheet and photo parsers."""

import re
from typing import NamedTuple

from bot.domain.identifiers import BowlerId, GameId, PostId
from bot.domain.people import Person
from bot.domain.scores import Score


class Entry(NamedTuple):
    """One reported game. A bowler's entries are in the order bowled."""

    person: Person
    score: Score
    night: str | None  # None for a log without dates
    is_dated: bool = False  # the night was stated, and not taken from the post's timestamp
    number: int | None = None  # the game number, if stated
    side: int | None = None  # from 1, in a post with teams
    team: str | None = None  # the side's name, if it has one
    handicap: int | None = None  # a league handicap, as typed; `score` is scratch
    screen_name: str | None = None  # None unless from a photo; stored with the bowler that it resolved to
    game_id: GameId | None = None  # the stored game, in a Fix form


class PendingGame(NamedTuple):
    """An entry whose bowler is resolved, ready to be stored."""

    entry: Entry
    position: int  # within the post
    named_id: BowlerId  # the bowler as posted
    bowler_id: BowlerId  # the same, after following aliases
    log_id: PostId | None = None  # for an undated game
    game_number: int | None = None  # None leaves it to `reconcile_games`


def build_placeholder(row_number: int) -> Person:
    """Stands for the bowler of a photo's row that has no name, until a user gives one."""
    return Person(f"Bowler {row_number}")


def is_placeholder(person: Person) -> bool:
    return not person.user_id and bool(re.fullmatch(r"Bowler \d+", person.name))

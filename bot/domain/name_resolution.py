"""Which bowler a name refers to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.domain.people import GUEST_SUFFIX, Bowler, Namesakes, Person
from bot.errors import UserError
from bot.templates import Usage


class NameRecord(NamedTuple):
    bowler: Bowler
    stored_name: str  # without GUEST_SUFFIX
    name_key: str
    is_alias: bool
    is_in_use: bool  # a member, an alias, or a guest with a counted or unfinished game


class NoGamesError(UserError):
    def __init__(self, name: str) -> None:
        advice = t"{Usage('leaderboard')} shows who has, and {Usage('score')} records one."
        super().__init__(t"{name} has no games here.", advice)


def select_bowler(person: Person, records: Sequence[NameRecord]) -> Bowler | None:
    """Choose among `records`, which all have the person's name. A guest with games takes precedence over a member.

    Raises UserError if the name belongs to several members.
    """
    guest = next((record for record in records if not record.bowler.user_id), None)
    members = [record.bowler for record in records if record.bowler.user_id]
    if person.is_guest or not members or (guest and guest.is_in_use):
        return guest.bowler if guest else None
    if len(members) > 1:
        raise UserError(t"More than one member here is called {person.name}.", "Mention the one you mean.")
    return members[0]


def index_names(records: Iterable[NameRecord]) -> dict[str, Person]:
    """Return each name in use, by its key. `select_bowler` resolves it."""
    names = {}
    for record in records:
        if not record.is_in_use:
            continue
        names[record.name_key] = Person(record.stored_name)
        if record.bowler.name != record.stored_name:
            names[record.name_key + GUEST_SUFFIX] = Person(record.stored_name, is_guest=True)
    return names


def pair_namesakes(records: Sequence[NameRecord]) -> Namesakes | None:
    """Return a pair if `records`, which share a name, are one member and one unlinked guest with games."""
    guests = [record for record in records if not record.bowler.user_id]
    members = [record.bowler for record in records if record.bowler.user_id]
    if len(guests) == len(members) == 1 and guests[0].is_in_use and not guests[0].is_alias:
        return Namesakes(guests[0].bowler, members[0])
    return None


class UnlinkedGuestError(UserError):
    """A member has no games, but a guest with their name has."""

    def __init__(self, guest: Bowler, member: Person) -> None:
        cause = t"{member.name}'s games here are under a guest of that name."
        super().__init__(cause, "If that is the same person, link the two.")
        self.guest = guest
        self.member = member

"""Split bowlers into the two sides closest by average."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from bot.domain.careers import PinCount
from bot.domain.people import Participant, Person
from bot.domain.periods import Period
from bot.errors import UserError
from bot.templates import Usage
from scoring.stats import compute_average, compute_exact_average, compute_handicap

_MAX_BOWLERS = 32


class TeamsRequest(NamedTuple):
    groups: list[list[Person]]  # one to split, or two given sides
    period: Period | None  # whose bowlers join the last group, unless they are in the first
    excluded: list[Person]


class TeamMember(NamedTuple):
    name: str
    average: int  # with no games, the mean of the others' averages
    game_count: int


class Teams(NamedTuple):
    stronger: list[TeamMember]
    weaker: list[TeamMember]

    @property
    def is_even(self) -> bool:
        return len(self.stronger) == len(self.weaker)

    @property
    def pins_to_give(self) -> int:
        """The difference between the sides' handicaps: their sums if `is_even`, or else their means."""
        stronger, weaker = (compute_exact_average([compute_handicap(own.average) for own in side]) for side in self)
        return max(0, int((weaker - stronger) * (len(self.weaker) if self.is_even else 1)))


def check_bowler_count(bowler_count: int) -> None:
    if bowler_count > _MAX_BOWLERS:
        raise UserError(t"I can split up to {_MAX_BOWLERS} bowlers.", "Name fewer.")


def split_teams(records: Mapping[Participant, PinCount]) -> Teams:
    """Minimize the difference between the sides' mean averages. Their sizes differ by at most one."""
    if len(records) < 2:
        advice = t"Name them, as in {Usage('teams Ann Bo Cy Dave')}, or say when they bowled: "
        raise UserError("Teams take at least two bowlers.", advice + t"{Usage('teams last week')}.")
    members = sorted(_build_members(records), key=lambda member: -member.average)
    indexes = _select_closest_half([member.average for member in members])
    others = [member for index, member in enumerate(members) if index not in indexes]
    return _order_sides([members[index] for index in indexes], others)


def compare_sides(first: Mapping[Participant, PinCount], second: Mapping[Participant, PinCount]) -> Teams:
    """Keep the given sides. Raises UserError if one is empty, or if they overlap."""
    if not (first and second):
        raise UserError("Each side takes a bowler.", t"Try {Usage('teams Ann Bo vs Cy Dave')}.")
    if repeated := next((bowler for bowler in first if bowler in second), None):
        raise UserError(t"{repeated.name} is on both sides.")
    members = _build_members({**first, **second})
    return _order_sides(members[: len(first)], members[len(first) :])


def _build_members(records: Mapping[Participant, PinCount]) -> list[TeamMember]:
    check_bowler_count(len(records))
    averages = {bowler: compute_average(*record) for bowler, record in records.items() if record.game_count}
    assumed_average = compute_average(sum(averages.values()), len(averages)) if averages else 0
    return [
        TeamMember(bowler.name, averages.get(bowler, assumed_average), record.game_count)
        for bowler, record in records.items()
    ]


def _order_sides(*sides: list[TeamMember]) -> Teams:
    return Teams(*sorted(sides, key=lambda side: -compute_exact_average([member.average for member in side])))


def _select_closest_half(values: Sequence[int]) -> tuple[int, ...]:
    """Return the indexes of the half of `values`, rounded down, whose mean is closest to the mean of the rest."""
    half_count = len(values) // 2
    # subsets[size][total] is one subset with that size and sum, which bounds the work by the range of sums.
    subsets: list[dict[int, tuple[int, ...]]] = [{0: ()}, *({} for _ in range(half_count))]
    for index, value in enumerate(values):
        for size in range(half_count, 0, -1):
            for total, indexes in subsets[size - 1].items():
                if total + value not in subsets[size]:
                    subsets[size][total + value] = (*indexes, index)
    target = Fraction(sum(values) * half_count, len(values))
    return subsets[half_count][min(subsets[half_count], key=lambda total: abs(total - target))]

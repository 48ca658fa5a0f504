"""One bowler's games in a period, and the figures that come from them alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from bot.domain.people import Bowler
from scoring.stats import MIN_RANKED_GAMES, compute_average, compute_exact_average, compute_handicap

MIN_TREND_GAMES = 2 * MIN_RANKED_GAMES  # for improvement and for recent form
_MAX_FORM_GAMES = 10


class PinCount(NamedTuple):
    """Total pins over a number of games."""

    pins: int
    game_count: int

    @property
    def established_average(self) -> int | None:
        """The average that a night's handicap comes from, or None with fewer than MIN_RANKED_GAMES games."""
        return compute_average(self.pins, self.game_count) if self.game_count >= MIN_RANKED_GAMES else None


class RecentForm(NamedTuple):
    game_count: int
    average: int


@dataclass
class Career:
    bowler: Bowler
    nights: dict[str, list[int]]  # totals, in the order bowled
    undated_totals: list[int]
    lifetime: PinCount  # every game up to the end of the period, including those before its start

    @cached_property
    def dated_totals(self) -> list[int]:
        return [total for totals in self.nights.values() for total in totals]

    @cached_property
    def totals(self) -> list[int]:
        return self.undated_totals + self.dated_totals

    @cached_property
    def average(self) -> int:
        return compute_average(sum(self.totals), len(self.totals))

    @property
    def handicap(self) -> int:
        """The handicap for the first night after the period."""
        return compute_handicap(compute_average(*self.lifetime))

    def compute_night_handicaps(self) -> dict[str, int]:
        """Return the handicap for each night, omitting nights before the bowler had an established average."""
        pins = self.lifetime.pins - sum(self.dated_totals)
        game_count = self.lifetime.game_count - len(self.dated_totals)
        handicaps = {}
        for night, totals in self.nights.items():
            if (average := PinCount(pins, game_count).established_average) is not None:
                handicaps[night] = compute_handicap(average)
            pins, game_count = pins + sum(totals), game_count + len(totals)
        return handicaps

    def compute_half_averages(self) -> tuple[Fraction, Fraction] | None:
        """Return the averages of the first and second half of the dated games. An odd middle game is in neither."""
        totals, half_count = self.dated_totals, len(self.dated_totals) // 2
        if len(totals) < MIN_TREND_GAMES:
            return None
        return compute_exact_average(totals[:half_count]), compute_exact_average(totals[-half_count:])

    def compute_recent_form(self) -> RecentForm | None:
        """Cover the latest _MAX_FORM_GAMES games, or the latest half if that is fewer."""
        if len(self.totals) < MIN_TREND_GAMES:
            return None
        game_count = min(_MAX_FORM_GAMES, len(self.totals) // 2)
        return RecentForm(game_count, compute_average(sum(self.totals[-game_count:]), game_count))


def count_single_pin_spares(sheets: Iterable[str]) -> tuple[int, int]:
    """Return conversions and attempts. In standard notation, a mark follows a 9 only if the 9 was a first ball."""
    text = " ".join(sheets)
    conversion_count = text.count("9/")
    return conversion_count, conversion_count + text.count("9-") + text.count("9F")

"""A ten-week season, and its figures computed without the package under test."""

import random
from datetime import date, timedelta
from fractions import Fraction

from tests.support.games import compute_reference_total, flatten_pins, format_frames, generate_frames

SEASON_NIGHTS = [date(2025, 10, 28) + timedelta(weeks=week) for week in range(10)]
REGULARS = ("Ann", "Uncle Bob", "Dave", "Sue", "May")


def generate_season(seed):
    """Return {night: {name: [frames of each game]}}, with a preseason night, a newcomer and a one-night guest."""
    rng = random.Random(seed)
    season = {SEASON_NIGHTS[0] - timedelta(14): dict.fromkeys(REGULARS[:3], 3)}
    for week, night in enumerate(SEASON_NIGHTS):
        names = [*REGULARS, "Newt"] if week >= 5 else REGULARS
        season[night] = {name: rng.choice([1, 2, 3, 3, 3, 4]) for name in names if rng.random() < 0.85}
    season = {
        night: {name: [generate_frames(rng) for _ in range(count)] for name, count in counts.items()}
        for night, counts in season.items()
    }
    season[SEASON_NIGHTS[3]]["Pro"] = [[(10,)] * 9 + [(10, 10, fill)] for fill in (7, 8, 9)]
    return season


def format_log(season):
    rows = [
        f"{night},{name},{format_frames(frames)}"
        for night, bowlers in season.items()
        for name, games in bowlers.items()
        for frames in games
    ]
    return "\n".join(["Date,Bowler,Sheet", *rows])


def compute_mean(values):
    return Fraction(sum(values), len(values))


class ReferenceSeason:
    """The figures for `nights`. Handicaps use every earlier night of `season`."""

    def __init__(self, season, nights=SEASON_NIGHTS):
        self.season, self.nights = season, nights
        self.totals = {
            night: {name: [compute_reference_total(flatten_pins(own)) for own in games] for name, games in row.items()}
            for night, row in season.items()
        }
        self.names = sorted({name for night in nights for name in season[night]})

    def list_totals(self, name):
        return [total for night in self.nights for total in self.totals[night].get(name, [])]

    def compute_average(self, name):
        return compute_mean(self.list_totals(name))

    def compute_high_series(self, name):
        rows = [self.totals[night].get(name, []) for night in self.nights]
        return max((sum(row[start : start + 3]) for row in rows for start in range(len(row) - 2)), default=None)

    def compute_handicap(self, name, before=date.max):
        totals = [total for night, row in self.totals.items() if night < before for total in row.get(name, [])]
        return max(0, (220 - sum(totals) // len(totals)) * 9 // 10) if len(totals) >= 3 else None

    def find_winner(self, night, with_handicap=False, among=None):
        row = {name: totals for name, totals in self.totals[night].items() if among is None or name in among}
        handicaps = {name: self.compute_handicap(name, night) if with_handicap else 0 for name in row}
        row = {name: totals for name, totals in row.items() if handicaps[name] is not None}
        if len(row) < 2:
            return None
        most_games = max(map(len, row.values()))
        means = {name: compute_mean(own) + handicaps[name] for name, own in row.items() if 2 * len(own) > most_games}
        winners = [name for name in means if means[name] == max(means.values())]
        return winners[0] if len(winners) == 1 else None

    def count_wins(self, name, **options):
        return sum(self.find_winner(night, **options) == name for night in self.nights)

    def compute_gain(self, name):
        totals = self.list_totals(name)
        half = len(totals) // 2
        return compute_mean(totals[-half:]) - compute_mean(totals[:half]) if len(totals) >= 6 else None

    def list_racks(self, name):
        """Return the balls thrown at each fresh rack."""
        racks = []
        for frame in (frame for night in self.nights for game in self.season[night].get(name, []) for frame in game):
            while frame:
                ball_count = 1 if frame[0] == 10 else 2
                racks.append(frame[:ball_count])
                frame = frame[ball_count:]
        return racks

    def compute_strike_rate(self, name):
        return compute_mean([rack == (10,) for rack in self.list_racks(name)])

    def list_title_contenders(self):
        attendance = {name: sum(name in self.totals[night] for night in self.nights) for name in self.names}
        return [name for name in self.names if 3 * attendance[name] >= len(self.nights) and self.list_totals(name)[2:]]

    def compute_ranks(self):
        averages = {name: self.compute_average(name) for name in self.list_title_contenders()}
        return {name: 1 + sum(other > own for other in averages.values()) for name, own in averages.items()}

"""How each ranking is titled and formatted."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from bot.domain.careers import MIN_TREND_GAMES
from bot.domain.rankings import Ranking, Standing
from bot.presenters.formatting import format_count, format_date, format_percent

_HUNDREDTH = Fraction(1, 100)


class RankingStyle(NamedTuple):
    title: str
    champion_label: str
    headings: tuple[str, ...]  # of the figure, then of `list_details`
    empty_text: str = "No games"
    footnote: str = ""


RANKING_STYLES = {
    Ranking.HIGH: RankingStyle("High games", "High game", ("Game", "Date")),
    Ranking.AVERAGE: RankingStyle("Averages", "Average", ("Average", "Games")),
    Ranking.SERIES: RankingStyle(
        "High series", "High series", ("Series", "Date"), "Nobody has three games in one night"
    ),
    Ranking.STRIKES: RankingStyle("Strike rates", "Strike rate", ("Rate", "Strikes"), "No games with a sheet"),
    Ranking.WINS: RankingStyle("Nights won", "Nights won", ("Won", "Nights"), "No night with two bowlers"),
    Ranking.HANDICAP: RankingStyle(
        "Handicap wins",
        "Handicap wins",
        ("Won", "Nights", "Handicap"),
        "Nobody has three games",
        "Each night's handicaps come from the games before it.",
    ),
    Ranking.IMPROVED: RankingStyle(
        "Most improved",
        "Most improved",
        ("Gain", "From", "To"),
        footnote=f"Average, first half to second, of at least {MIN_TREND_GAMES} games.",
    ),
}


def format_figure(ranking: Ranking, value: int | Fraction, rival_values: Iterable[int | Fraction]) -> str:
    """Format `value`, with two decimals if it would otherwise look equal to a different one of `rival_values`."""
    text = _format_rounded(ranking, value)
    if not any(rival != value and _format_rounded(ranking, rival) == text for rival in rival_values):
        return text
    if ranking is Ranking.AVERAGE:  # capped, so that the whole number stays the average
        return f"{float(min(value, math.floor(value) + 1 - _HUNDREDTH)):.2f}"
    return f"{float(value):.2%}" if ranking is Ranking.STRIKES else f"{float(value):+.2f}"


def list_details(ranking: Ranking, standing: Standing) -> list[str]:
    """Return the cells that follow the figure."""
    match ranking:
        case Ranking.HIGH | Ranking.SERIES:
            return [format_date(standing.night)]
        case Ranking.AVERAGE:
            return [f"{standing.game_count:,}"]
        case Ranking.STRIKES:
            return [f"{standing.value * standing.attempt_count}/{standing.attempt_count}"]
        case Ranking.WINS:
            return [str(standing.attempt_count)]
        case Ranking.HANDICAP:
            return [str(standing.attempt_count), str(standing.handicap)]
        case Ranking.IMPROVED:
            first_average = standing.first_half_average
            return [f"{float(average):.1f}" for average in (first_average, first_average + standing.value)]


def describe_details(ranking: Ranking, standing: Standing) -> str:
    """Return the details as one phrase, for a table without headings."""
    details = list_details(ranking, standing)
    match ranking:
        case Ranking.AVERAGE:
            return format_count(standing.game_count, "game")
        case Ranking.WINS | Ranking.HANDICAP:
            return f"of {format_count(standing.attempt_count, 'night')}"
        case _:
            return " to ".join(details)


def _format_rounded(ranking: Ranking, value: int | Fraction) -> str:
    if ranking is Ranking.STRIKES:
        return format_percent(value.numerator, value.denominator) or ""
    return f"{float(value):+.1f}" if ranking is Ranking.IMPROVED else str(math.floor(value))

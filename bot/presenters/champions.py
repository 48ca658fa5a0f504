"""A season's titles, as a card and as lines of text."""

from bot.domain.periods import Period
from bot.domain.rankings import Ranking
from bot.domain.results import Champions
from bot.presenters.card_table import CardRow, CardSection, CardTable, Cell
from bot.presenters.cards import build_card_file
from bot.presenters.formatting import escape_markdown, format_date, format_list
from bot.presenters.periods import format_date_range
from bot.presenters.rankings import RANKING_STYLES, describe_details, format_figure
from bot.presenters.reply import File

_TITLE_ORDER = (
    Ranking.AVERAGE,
    Ranking.WINS,
    Ranking.HANDICAP,
    Ranking.IMPROVED,
    Ranking.HIGH,
    Ranking.SERIES,
    Ranking.STRIKES,
)
_MAX_LISTED_HOLDERS = 6


def build_champions_card(champions: Champions, is_over: bool) -> tuple[File, list[str]]:
    """Return the card, and the lines that go with it. `champions` must have a title holder."""
    rows = []
    for ranking in _list_held_titles(champions):
        holders, label = champions.holders[ranking], RANKING_STYLES[ranking].champion_label
        figure = Cell(_format_title_figure(champions, ranking))
        shown = holders if len(holders) <= _MAX_LISTED_HOLDERS else holders[: _MAX_LISTED_HOLDERS - 1]
        rows += [
            CardRow(label, own.bowler.name, [figure, Cell(describe_details(ranking, own))], ranking is Ranking.AVERAGE)
            for own in shown
        ]
        if hidden_count := len(holders) - len(shown):
            rows.append(rows[-1]._replace(name=f"{hidden_count} more", cells=[figure, Cell("")]))
    season, attendance = champions.season, champions.attendance
    footnotes = []
    if attendance.min_night_count > 1:
        footnotes.append(
            f"Titles by average or rate take {attendance.min_night_count} of the {attendance.night_count} nights."
        )
    title = f"{'Champions' if is_over else 'Leaders'} of {season.title}"
    dates = describe_season_dates(season)
    table = CardTable(title, dates[0].upper() + dates[1:], ("", ""), [CardSection("", rows)], footnotes)
    file, legend = build_card_file("champions.png", table, [*list_title_lines(champions), *footnotes])
    return file, [_describe_average_title(champions, is_over), legend]


def list_title_lines(champions: Champions) -> list[str]:
    return [
        f"{RANKING_STYLES[ranking].champion_label}: {_format_holders(champions, ranking)} "
        f"**{_format_title_figure(champions, ranking)}**"
        for ranking in _list_held_titles(champions)
    ]


def describe_season_dates(season: Period) -> str:
    if season.is_open:
        return f"from {format_date(season.first_night)}"
    return format_date_range(season.first_night, season.last_night)


def _list_held_titles(champions: Champions) -> list[Ranking]:
    return [ranking for ranking in _TITLE_ORDER if ranking in champions.holders]


def _describe_average_title(champions: Champions, is_over: bool) -> str:
    if Ranking.AVERAGE not in champions.holders:
        return ""
    names, figure = _format_holders(champions, Ranking.AVERAGE), _format_title_figure(champions, Ranking.AVERAGE)
    return f"{'Champion' if is_over else 'Leading'} by average: {names}, with **{figure}**."


def _format_holders(champions: Champions, ranking: Ranking) -> str:
    names = [escape_markdown(standing.bowler.name) for standing in champions.holders[ranking]]
    return format_list(names, _MAX_LISTED_HOLDERS)


def _format_title_figure(champions: Champions, ranking: Ranking) -> str:
    rival_values = (standing.value for standing in champions.standings[ranking])
    return format_figure(ranking, champions.holders[ranking][0].value, rival_values)

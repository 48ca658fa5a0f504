"""The reply to `!leaderboard`: one page of a ranking."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial

from bot.domain.pagination import paginate
from bot.domain.periods import ALL_TIME, Period, build_relative_periods
from bot.domain.rankings import Ranking, Standing, rank_with_attendance
from bot.domain.results import Leaderboard
from bot.presenters.actions import ShowLeaderboard
from bot.presenters.card_table import CardRow, CardSection, CardTable, Cell
from bot.presenters.cards import build_card_file
from bot.presenters.formatting import escape_markdown, format_count, format_date, format_list, format_page_suffix
from bot.presenters.links import build_join_button
from bot.presenters.periods import format_period
from bot.presenters.rankings import RANKING_STYLES, format_figure, list_details
from bot.presenters.rendering import format_usage
from bot.presenters.reply import Choice, Menu, Reply, build_page_buttons

PAGE_SIZE = 10
OWN_ROW_HEADING = "You"
_MAX_LISTED_NAMES = 6
_MAX_LISTED_LEADERS = 3
_MAX_JOIN_BUTTONS = 3
_MAX_MENU_SEASONS = 12
_MENU_PERIOD_LABELS = {
    "tonight": "Tonight",
    "week": "Last 7 days",
    "month": "Last 30 days",
    "this month": "This month",
    "last month": "Last month",
    "this year": "This year",
    "last year": "Last year",
}


def present_leaderboard(leaderboard: Leaderboard, page_index: int, caller_id: int, prefix: str) -> Reply:
    ranking, period, style = leaderboard.ranking, leaderboard.period, RANKING_STYLES[leaderboard.ranking]
    ranked = rank_with_attendance(ranking, leaderboard.standings, leaderboard.attendance)
    page_index, page_count, item_slice = paginate(len(ranked), PAGE_SIZE, page_index)
    buttons = build_page_buttons(page_index, page_count, partial(ShowLeaderboard, ranking, period.key))
    buttons += [build_join_button(pair) for pair in leaderboard.namesakes[:_MAX_JOIN_BUTTONS]]
    menus = [_build_ranking_menu(ranking, period), _build_period_menu(leaderboard)]
    title = f"**{style.title}, {escape_markdown(format_period(period))}**"
    shortfall = _describe_unqualified(leaderboard, caller_id)
    if not ranked:
        return Reply([title, shortfall or describe_no_games(style.empty_text, period, prefix)], buttons, menus)

    def build_row(index: int) -> CardRow:
        rank, standing = ranked[index]
        figure = format_figure(ranking, standing.value, values if rank else ())
        cells = [Cell(text) for text in (figure, *list_details(ranking, standing))]
        return CardRow(str(rank or ""), standing.bowler.name, cells, is_leader=rank == 1 and standing.value > 0)

    values, page_indexes = {standing.value for rank, standing in ranked if rank}, range(len(ranked))[item_slice]
    own_indexes = [index for index, (_, standing) in enumerate(ranked) if standing.bowler.user_id == caller_id]
    rows, requirement = (
        list(map(build_row, page_indexes)),
        format_count(leaderboard.attendance.min_night_count, "night"),
    )
    sections = [
        CardSection("", [row for row in rows if row.label]),
        CardSection(f"Short of {requirement}", [row for row in rows if not row.label]),
        CardSection(OWN_ROW_HEADING, [build_row(index) for index in own_indexes if index not in page_indexes]),
    ]
    subtitle = capitalize_period(period) + format_page_suffix(page_index, page_count)
    table = CardTable(style.title, subtitle, style.headings, sections, [style.footnote] if style.footnote else [])
    file, legend = build_card_file("leaderboard.png", table)
    leaders = [standing for rank, standing in ranked if rank == 1]
    headline = f"{title} · {_describe_leaders(ranking, leaders, values)}"
    own_handicap = ranked[own_indexes[0]][1].handicap if own_indexes else None
    handicap_note = "" if own_handicap is None else f"Your handicap is {own_handicap}."
    return Reply([headline, handicap_note, legend, shortfall], buttons, menus, file)


def capitalize_period(period: Period) -> str:
    title = format_period(period)
    return title if period.season_id else title[0].upper() + title[1:]


def describe_no_games(empty_text: str, period: Period, prefix: str) -> str:
    if period == ALL_TIME:
        return f"{empty_text} yet. Start with {format_usage('score Me 142 Dave 120', prefix)}."
    return f"{empty_text} in that time."


def describe_lead(names: Sequence[str], figure: str) -> str:
    verb = "leads with" if len(names) == 1 else "are tied on"
    return f"{format_list([escape_markdown(name) for name in names], _MAX_LISTED_LEADERS)} {verb} **{figure}**"


def _describe_leaders(ranking: Ranking, leaders: Sequence[Standing], values: Iterable[int | Fraction]) -> str:
    if not leaders or (leaders[0].value <= 0 and ranking in (Ranking.WINS, Ranking.HANDICAP, Ranking.IMPROVED)):
        return "nobody yet"
    first = leaders[0]
    figure = format_figure(ranking, first.value, values)
    link = f" · [{format_date(first.night)}]({first.message_url})" if first.message_url and len(leaders) == 1 else ""
    return describe_lead([standing.bowler.name for standing in leaders], figure) + link


def _describe_unqualified(leaderboard: Leaderboard, caller_id: int) -> str:
    min_game_count = leaderboard.ranking.min_game_count
    unqualified = [standing for standing in leaderboard.standings if standing.game_count < min_game_count]
    unqualified.sort(key=lambda standing: (standing.bowler.user_id != caller_id, -standing.game_count))
    names = [f"{escape_markdown(standing.bowler.name)} ({standing.game_count})" for standing in unqualified]
    requirement = format_count(min_game_count, "sheet" if leaderboard.ranking is Ranking.STRIKES else "game")
    return f"Still short of {requirement}: {format_list(names, _MAX_LISTED_NAMES)}." if names else ""


def _build_ranking_menu(selected_ranking: Ranking, period: Period) -> Menu:
    choices = [
        Choice(style.title, ShowLeaderboard(ranking, period.key, 0)) for ranking, style in RANKING_STYLES.items()
    ]
    return Menu("Ranking", choices, ShowLeaderboard(selected_ranking, period.key, 0))


def _build_period_menu(leaderboard: Leaderboard) -> Menu:
    """An option such as Tonight keeps its phrase, so that it means what its label says on a later day."""
    relative_periods = build_relative_periods(leaderboard.calendar.tonight)
    options = [(season.title, season.key, season) for season in leaderboard.calendar.seasons[::-1][:_MAX_MENU_SEASONS]]
    options += [(label, phrase, relative_periods[phrase]) for phrase, label in _MENU_PERIOD_LABELS.items()]
    options.append(("All time", ALL_TIME.key, ALL_TIME))
    choices, selected = [], None
    for label, text, period in options:
        choices.append(Choice(label, ShowLeaderboard(leaderboard.ranking, text, 0)))
        if period == leaderboard.period:
            selected = choices[-1].action
    return Menu(capitalize_period(leaderboard.period), choices, selected)

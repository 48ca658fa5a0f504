"""The reply to `!standings`. It has no menus, since any reader's choice would change a pinned message."""

import math
from functools import partial

from bot.domain.pagination import paginate
from bot.domain.rankings import Ranking
from bot.domain.standings import StandingsRow, StandingsTable
from bot.presenters.actions import ShowStandings
from bot.presenters.card_table import CardRow, CardSection, CardTable, Cell
from bot.presenters.cards import build_card_file
from bot.presenters.formatting import escape_markdown, format_count, format_date, format_page_suffix
from bot.presenters.leaderboard import OWN_ROW_HEADING, describe_lead, describe_no_games
from bot.presenters.periods import HANDICAP_BASIS_NOTE, format_date_range, format_period
from bot.presenters.rankings import format_figure
from bot.presenters.reply import Reply, build_page_buttons

PAGE_SIZE = 12
_HEADINGS = ("Avg", "Gms", "High", "Series", "Pins", "Won", "Hcp")


def present_standings(table: StandingsTable, page_index: int, caller_id: int, prefix: str) -> Reply:
    headline = f"**Standings, {escape_markdown(format_period(table.period))}**"
    if not table.rows:
        return Reply([headline, describe_no_games("No games", table.period, prefix)])
    page_index, page_count, item_slice = paginate(len(table.rows), PAGE_SIZE, page_index)
    page_rows = table.rows[item_slice]
    own_rows = [row for row in table.rows if row.bowler.user_id == caller_id and row not in page_rows]
    sections = [
        CardSection("", [_build_row(table, row) for row in page_rows if row.rank]),
        CardSection(_describe_requirement(table), [_build_row(table, row) for row in page_rows if not row.rank]),
        CardSection(OWN_ROW_HEADING, [_build_row(table, row) for row in own_rows]),
    ]
    subtitle = _describe_nights(table) + format_page_suffix(page_index, page_count)
    card = CardTable(f"Standings, {format_period(table.period)}", subtitle, _HEADINGS, sections)
    footnotes = []
    if any(row.movement for row in card.rows):
        footnotes.append(f"▲▼ Places gained or lost on {format_date(table.nights[-1])}.")
    if table.has_earlier_games:
        footnotes.append(HANDICAP_BASIS_NOTE)
    file, legend = build_card_file("standings.png", card._replace(footnotes=footnotes))
    if leaders := [row for row in table.rows if row.rank == 1]:
        headline += (
            f" · {describe_lead([row.bowler.name for row in leaders], _format_average(table, leaders[0]))} a game"
        )
    buttons = build_page_buttons(page_index, page_count, partial(ShowStandings, table.period.key))
    return Reply([headline, legend], buttons, file=file)


def _describe_nights(table: StandingsTable) -> str:
    if not table.nights:
        return "Undated games"
    return f"{format_count(len(table.nights), 'night')}, {format_date_range(table.nights[0], table.nights[-1])}"


def _describe_requirement(table: StandingsTable) -> str:
    """Name the nights too, if more than one is required."""
    games_text, night_count = format_count(table.min_game_count, "game"), table.attendance.min_night_count
    if all(table.attendance.is_sufficient(row.bowler) for row in table.rows):
        return f"Short of {games_text}"
    has_enough_games = all(row.game_count >= table.min_game_count for row in table.rows)
    return f"Short of {format_count(night_count, 'night')}" + ("" if has_enough_games else f" or {games_text}")


def _format_average(table: StandingsTable, row: StandingsRow) -> str:
    """Only ranked rows need decimals, to show why their ranks differ."""
    whole_average = math.floor(row.average)
    rivals = [own.average for own in table.rows if row.rank and own.rank and math.floor(own.average) == whole_average]
    return format_figure(Ranking.AVERAGE, row.average, rivals)


def _build_row(table: StandingsTable, row: StandingsRow) -> CardRow:
    cells = [Cell(_format_average(table, row)), Cell(f"{row.game_count:,}")]
    for field in ("high_game", "high_series", "pins", "win_count"):
        value, best_value = getattr(row, field), max(getattr(own, field) or 0 for own in table.rows)
        cells.append(Cell("–" if value is None else f"{value:,}", is_best=bool(value) and value == best_value))
    cells.append(Cell("–" if row.handicap is None else str(row.handicap)))
    return CardRow(str(row.rank or ""), row.bowler.name, cells, row.rank == 1, row.movement)

"""A night as a grid of bowlers by games, shared by the night card and its text fallback."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from bot.domain.contests import ContestResult, compute_result, get_competitor, group_by_bowler, group_by_round
from bot.domain.post_view import PostedGame
from bot.presenters.formatting import format_code_block, format_ordinal
from bot.presenters.tables import PHONE_COLUMNS, escape_code_block
from bot.presenters.verdicts import get_name

MAX_ROWS = 12
MAX_COLUMNS = 24
UNRANKED_HEADING = "Too few games to win"
_GAMES_PER_TABLE = 3
_CELL_WIDTH = 5


class GridCell(NamedTuple):
    pins: int
    has_won: bool = False


class GridRow(NamedTuple):
    name: str
    rank: int | None  # None for a side's member
    cells: dict[int, GridCell]  # by game number
    total: str
    is_ranked: bool = True  # False with too few games to win


class Grid(NamedTuple):
    game_numbers: list[int]
    total_heading: str
    rows: list[GridRow]

    @property
    def first_unranked_row(self) -> GridRow | None:
        return next((row for row in self.rows if not row.is_ranked), None)

    def split_columns(self, column_count: int) -> list[list[int]]:
        """Split `game_numbers` into groups of at most `column_count`."""
        return [list(batch) for batch in batched(self.game_numbers, column_count, strict=False)]


def build_grid(result: ContestResult) -> Grid:
    placings = [*result.placings, *result.unranked]
    games = [game for placing in placings for game in placing.games]
    winner_keys = set()
    for round_games in group_by_round(games):
        if (round_result := compute_result(round_games)).is_contest:
            winner_keys |= {
                (get_competitor(placing.games[0]), round_games[0].number) for placing in round_result.winners
            }

    def build_row(name: str, rank: int | None, row_games: Sequence[PostedGame]) -> GridRow:
        cells = {}
        for round_games in group_by_round(row_games)[:MAX_COLUMNS]:
            has_won = rank is not None and (get_competitor(round_games[0]), round_games[0].number) in winner_keys
            cells[round_games[0].number or 0] = GridCell(sum(game.score.total for game in round_games), has_won)
        pins = sum(game.score.total for game in row_games)
        return GridRow(name, rank, cells, f"{pins / len(row_games):.1f}" if result.is_by_average else str(pins))

    rows = []
    for index, placing in enumerate(placings):
        row = build_row(get_name(placing), placing.rank, placing.games)
        rows.append(row._replace(is_ranked=index < len(result.placings)))
        if placing.games[0].side:
            rows += [
                build_row(bowler.name, None, row_games) for bowler, row_games in group_by_bowler(placing.games).items()
            ]
    game_numbers = sorted({number for row in rows[:MAX_ROWS] for number in row.cells})
    return Grid(game_numbers[:MAX_COLUMNS], "Avg" if result.is_by_average else "Total", rows[:MAX_ROWS])


def format_tables(grid: Grid) -> list[str]:
    """Return the grid as code blocks. An asterisk marks each game's winner."""
    column_groups = grid.split_columns(_GAMES_PER_TABLE)
    return [
        _format_table(grid, game_numbers, has_totals=game_numbers is column_groups[-1])
        for game_numbers in column_groups
    ]


def _format_table(grid: Grid, game_numbers: list[int], has_totals: bool) -> str:
    name_width = PHONE_COLUMNS - _CELL_WIDTH * (len(game_numbers) + 1)

    def format_line(name: str, cells: list[str], total: str) -> str:
        columns = "".join(cell.rjust(_CELL_WIDTH) for cell in [*cells, total if has_totals else ""])
        return escape_code_block(name)[:name_width].ljust(name_width) + columns

    lines = [format_line("", [f"G{number} " for number in game_numbers], grid.total_heading)]
    for row in grid.rows:
        if row is grid.first_unranked_row:
            lines.append(UNRANKED_HEADING)
        cells = [_format_cell(row.cells.get(number)) for number in game_numbers]
        lines.append(format_line(row.name if row.rank else f" {row.name}", cells, row.total))
    return format_code_block("\n".join(map(str.rstrip, lines)))


def _format_cell(cell: GridCell | None) -> str:
    if cell is None:
        return ""
    return f"{cell.pins}*" if cell.has_won else f"{cell.pins} "


def describe_grid(grid: Grid) -> str:
    """Return the night card's alt text."""
    rows = []
    for row in grid.rows:
        games = ", ".join(f"{cell.pins} (won)" if cell.has_won else str(cell.pins) for cell in row.cells.values())
        rank_prefix = f"{format_ordinal(row.rank)} " if row.rank and row.is_ranked else ""
        if row is grid.first_unranked_row:
            rows.append(f"{UNRANKED_HEADING}:")
        rows.append(f"{rank_prefix}{row.name}: {games}; {grid.total_heading.lower()} {row.total}.")
    return " ".join(["Night card.", *rows])

"""Find the rows that are no bowler's games: totals, averages and a team's sum."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import is_summary_label, parse_number
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.mapping import SCORE_ROLES, ColumnMapping, Role
from bot.parsers.spreadsheet.model import RowDoubt
from scoring.rules import PERFECT_SCORE

_MAX_FOOTER_ROWS = 6
_MAX_NIGHT_ROWS = 50
_STATISTIC_WORDS = vocabulary.STATISTIC - vocabulary.NAME

type Aggregate = Callable[[Sequence[float]], float]
type RowNumbers = list[float]  # one for each score column; 0 for a blank


def find_labelled_rows(mapping: ColumnMapping) -> set[int]:
    """Return the rows labelled as summaries, and Baker games, whose frames have several bowlers."""
    date, bowlers = mapping.get_column(Role.DATE), mapping.get_columns(Role.BOWLER)
    rows = set[int]()
    for column, role in mapping.roles.items():
        if role in SCORE_ROLES or column.index is None:
            break
        labels = set(filter(is_summary_label, set(column.values)))
        if role is not Role.BOWLER:
            labels |= {cell for cell in set(column.values) if parse_heading(cell).has_only(_STATISTIC_WORDS)}
        # In a dated row, another column's label describes the game, or belongs to an adjacent table.
        is_key = role in (Role.DATE, Role.GAME_NUMBER) or bowlers == [column]
        labelled = (row for row, cell in enumerate(column.cells) if cell in labels)
        rows.update(row for row in labelled if is_key or not (date and date.cells[row]))
    frame_bowlers = [column.cells for column in mapping.roles if {"frame", "bowler"} <= column.heading.words]
    return rows | {row for row, names in enumerate(zip(*frame_bowlers, strict=True)) if len(set(names) - {""}) > 1}


def find_aggregate_rows(mapping: ColumnMapping, row_count: int, labelled: set[int]) -> dict[int, RowDoubt]:
    """Find the rows that seem to aggregate those above them."""
    totals, date, bowler = mapping.get_columns(*SCORE_ROLES), *map(mapping.get_column, (Role.DATE, Role.BOWLER))
    names = bowler.filled_cells if bowler else [""] * row_count
    games: list[RowNumbers] = []
    rows: dict[int, RowDoubt] = {}
    single_matches = []
    night_start, night = 0, ""
    for row in range(row_count):
        numbers = [parse_number(column.cells[row]) or 0.0 for column in totals]
        if row in labelled or not any(numbers):
            continue
        own_date = date.filled_cells[row] if date and date.cells[row] else ""
        if own_date not in ("", night):
            night_start, night = len(games), own_date
        has_key = bool(own_date or (bowler and bowler.raw_cells[row]))
        lacks_date, lacks_name = bool(date and not date.filled_cells[row]), bool(bowler and not names[row])
        is_invalid = any(number > PERFECT_SCORE or not number.is_integer() for number in numbers)
        has_several = sum(map(bool, numbers)) > 1
        night_games = games[max(night_start, len(games) - _MAX_NIGHT_ROWS) :]
        is_footer = not own_date and row >= row_count - _MAX_FOOTER_ROWS
        aggregates: list[Aggregate] = [fmean, sum, max, min]
        if has_key and not lacks_date:  # a game often equals some aggregate by chance
            is_last = row + 1 == row_count or (date and date.cells[row + 1] not in ("", night))
            aggregates = [fmean] if is_last else []
        is_match = _is_trailing_sum(numbers, night_games) or any(
            _is_aggregate(numbers, operands, aggregate)
            for operands in ([night_games, games] if is_footer else [night_games])
            for aggregate in aggregates
        )
        is_suspect = is_invalid or lacks_date or lacks_name or (has_several and not has_key)
        if (is_match and is_suspect) or (lacks_name and not own_date):
            rows[row] = RowDoubt.SUM
            continue
        games.append(numbers)
        if is_match and has_several:
            rows[row] = RowDoubt.POSSIBLE_SUM
        elif is_match:
            single_matches.append(row)
    # A single number often matches by chance, but not in every row with that name.
    row_counts, match_counts = Counter(names), Counter(names[row] for row in [*rows, *single_matches])
    matches = (row for row in single_matches if match_counts[names[row]] == row_counts[names[row]])
    return rows | dict.fromkeys(matches, RowDoubt.POSSIBLE_SUM)


def _is_trailing_sum(numbers: RowNumbers, games: list[RowNumbers]) -> bool:
    """Return True if `numbers` is the sum of the last two or more of `games`."""
    remainders = numbers
    for count, game in enumerate(reversed(games), 1):
        remainders = [remainder - number for remainder, number in zip(remainders, game, strict=True)]
        if min(remainders) < 0 or not any(remainders):
            return count > 1 and not any(remainders)
    return False


def _is_aggregate(numbers: RowNumbers, games: list[RowNumbers], aggregate: Aggregate) -> bool:
    if len(games) < 2 or games[0] == games[-1]:
        return False
    pairs = ((number, [game[index] for game in games if game[index]]) for index, number in enumerate(numbers) if number)
    return all(operands and abs(aggregate(operands) - number) < 1 for number, operands in pairs)

"""Select which of a workbook's sheets to import."""

from collections.abc import Hashable

from bot.errors import UserError
from bot.parsers.spreadsheet import vocabulary
from bot.parsers.spreadsheet.cells import is_name
from bot.parsers.spreadsheet.detection import detect_mapping
from bot.parsers.spreadsheet.extraction import Extraction
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.mapping import SCORE_ROLES, ColumnMapping, Role
from bot.parsers.spreadsheet.tables import Table

_MIN_COPIED_RATIO = 0.8  # of a sheet's games
_SUMMARY_WORDS = (vocabulary.AGGREGATE | vocabulary.STATISTIC) - vocabulary.NAME - vocabulary.AMBIGUOUS_NAME


def map_tables(tables: list[Table]) -> dict[Table, ColumnMapping]:
    """Return the tables that have scores. Raises UserError if none has."""
    mappings = {table: mapping for table in tables if (mapping := detect_mapping(table))}
    if not mappings:
        advice = "Head their column `Score`, or `Game 1`, `Game 2` and so on. Each is a whole number up to 300."
        raise UserError("I found no scores in that file.", advice)
    named = [
        table for table, mapping in mappings.items() if _is_bowler_name(table.sheet_name) and not mapping.has_bowlers
    ]
    if len(named) > 1 or any(mapping.has_bowlers for mapping in mappings.values()):
        mappings |= {table: mappings[table].assign_key(Role.BOWLER, table.sheet_column) for table in named}
    return mappings


def _is_bowler_name(sheet_name: str) -> bool:
    """Return False for a season or a league, such as `Tabelle 2` or `Tuesday Rollers`."""
    heading = parse_heading(sheet_name)
    is_season = heading.has_any({"summer", "autumn"})
    return is_name(sheet_name) and not (heading.numbers or is_season) and heading.words <= vocabulary.NAME


def select_tables(mappings: dict[Table, ColumnMapping]) -> list[Table]:
    """Return the table with the most games, then those with the same layout, such as other seasons."""

    def get_rank(table: Table) -> tuple[bool, int]:
        totals = mappings[table].get_columns(*SCORE_ROLES)
        is_headed = all(column.heading.has_only(vocabulary.SCORE | vocabulary.GAME) for column in totals)
        game_count = sum(len(column.values) for column in totals) or len(table.row_numbers)
        return is_headed or mappings[table].has_dates, game_count

    def get_layout(table: Table) -> Hashable:
        mapping, is_log = mappings[table], get_rank(table)[0]
        is_ranking = not mapping.has_dates and len(mapping.get_columns(*SCORE_ROLES)) == 1
        stems = frozenset(column.stem for column in mapping.get_columns(Role.SCORE))
        return is_log or stems, mapping.has_bowlers, is_ranking

    logs = [table for table in mappings if not parse_heading(table.sheet_name).has_any(_SUMMARY_WORDS)]
    tables = sorted(logs or mappings, key=get_rank, reverse=True)
    return [table for table in tables if get_layout(table) == get_layout(tables[0])]


def remove_copies(extractions: dict[Table, Extraction]) -> dict[Table, Extraction]:
    """Remove the sheets that show an earlier one's games again: sorted, filtered or ranked."""
    originals: dict[Table, Extraction] = {}
    seen_games: set[tuple[str, int]] = set()
    for table, extraction in extractions.items():
        games = [(entry.night, entry.score.total) for entry in extraction.entries if entry.night]
        is_copy = sum(game in seen_games for game in games) > _MIN_COPIED_RATIO * len(extraction.entries)
        if not is_copy and all(extraction.entries != other.entries for other in originals.values()):
            originals[table] = extraction
            seen_games.update(games)
    return originals

"""Parse a file into its games, the reasons to preview them, and the preview's menus.

1. `loader` turns the bytes into worksheets of text.
2. `tables` finds each worksheet's header, and splits the rest into `columns`.
3. `detection` proposes a ColumnMapping for each table, and `worksheets` selects the tables.
4. `choices` applies the user's edits to the mappings.
5. `extraction` reads the games of each table and mapping, except the `summary_rows` and excluded `doubtful_rows`.
6. `certainty` reports the columns that no heading explains, scores in notes, and outlying dates.
"""

from bot.domain import limits
from bot.domain.name_search import extract_words
from bot.errors import UserError
from bot.parsers.spreadsheet import worksheets
from bot.parsers.spreadsheet.certainty import list_column_notices, list_date_notices
from bot.parsers.spreadsheet.choices import apply_choices, assign_score_flags, build_key_menu, list_score_options
from bot.parsers.spreadsheet.dates import DateParser
from bot.parsers.spreadsheet.extraction import check_game_count, extract_games
from bot.parsers.spreadsheet.loader import load_worksheets
from bot.parsers.spreadsheet.mapping import Role
from bot.parsers.spreadsheet.model import (
    ALL_SHEETS,
    BadRow,
    ImportChoices,
    ImportContext,
    Notice,
    NoticeKind,
    OptionList,
    ParsedLog,
    RowDoubt,
)
from bot.parsers.spreadsheet.tables import Table, build_table
from bot.templates import to_template

_MAX_REPORTED_ROWS = 8


def parse_file(data: bytes, context: ImportContext, choices: ImportChoices) -> ParsedLog:
    """Raises UserError if the file gives no games, or exceeds a limit."""
    sheets = load_worksheets(data, choices.encoding)
    words = extract_words(text for sheet in sheets for row in sheet.rows for text in (sheet.name, *row.cells.values()))
    code_page = sheets[0].code_page
    detected = worksheets.map_tables([build_table(sheet) for sheet in sheets])
    del sheets  # the tables hold the same cells in less memory
    default_tables = worksheets.select_tables(detected)
    tables = default_tables
    if choices.sheet:
        tables = list(detected) if choices.sheet == ALL_SHEETS else [list(detected)[int(choices.sheet)]]
    flags = assign_score_flags(detected.values())
    mappings = {table: apply_choices(detected[table], choices, flags) for table in tables}

    date_columns = dict.fromkeys(slot.date for mapping in mappings.values() for slot in mapping.list_slots())
    date_cells = dict.fromkeys(cell for column in date_columns if column for cell in column.values)
    dates = DateParser(date_cells, context, choices.date_order)
    extractions = {each: extract_games(each, mappings[each], context.importer, dates, choices) for each in tables}
    extractions = worksheets.remove_copies(extractions)
    used = [table for table in detected if table in extractions]
    entries = [entry for table in used for entry in extractions[table].entries]
    bad_rows = [row for table in used for row in extractions[table].bad_rows]
    row_notices = [notice for table in used for notice in extractions[table].notices]
    if not entries:
        raise _build_no_games_error(bad_rows, row_notices)
    check_game_count(len(entries))
    people = list(dict.fromkeys(entry.person for entry in entries))
    limits.check_bowler_count(len(people))

    nights = [entry.night for entry in entries if entry.night]
    is_export = all(mappings[table].is_export for table in used)
    notices = [notice for table in used for notice in list_column_notices(mappings[table])]
    notices += row_notices
    if not is_export:
        notices += list_date_notices(nights)
    notices += [(NoticeKind.UNUSED_SHEETS, table.sheet_name) for table in detected if table not in extractions]
    subjects: dict[NoticeKind | RowDoubt, list[str]] = {}
    for kind, subject in dict.fromkeys(notices):
        subjects.setdefault(kind, []).append(subject)
    menus = {
        "sheet": _build_sheet_menu(list(detected), default_tables, choices.sheet),
        "bowler": build_key_menu(tables[0], mappings[tables[0]], Role.BOWLER),
        "date": build_key_menu(tables[0], mappings[tables[0]], Role.DATE),
    }
    return ParsedLog(
        entries=entries,
        people=people,
        span=(min(nights), max(nights)) if nights else None,
        has_undated=len(nights) < len(entries),
        is_export=is_export,
        words=words,
        code_page=code_page,
        notices=subjects,
        bad_rows=bad_rows[:_MAX_REPORTED_ROWS],
        bad_row_count=len(bad_rows),
        date_question=dates.question,
        menus={field: menu for field, menu in menus.items() if len(menu.labels) > 1},
        score_options=list_score_options([mappings[table] for table in used], flags),
    )


def _build_sheet_menu(tables: list[Table], default_tables: list[Table], choice: str | None) -> OptionList:
    labels: dict[str | None, str] = {str(index): table.sheet_name for index, table in enumerate(tables)}
    if len(default_tables) < len(tables):
        labels = {ALL_SHEETS: "Every sheet of games", **labels}
    if len(default_tables) == 1:
        return OptionList(labels, choice or str(tables.index(default_tables[0])))
    return OptionList(
        {None: "Sheets with the same layout" if ALL_SHEETS in labels else "Every sheet of games", **labels}, choice
    )


def _build_no_games_error(bad_rows: list[BadRow], notices: list[Notice]) -> UserError:
    if not bad_rows and any(kind is RowDoubt.SERIES for kind, _ in notices):
        return UserError("That file has only totals of several games.", "Give each game its own row or column.")
    if not bad_rows:
        return UserError("I found no scores in that file.", "Every row is empty, a total or an absence.")
    advice = t"Fix these rows and send the file again."
    for row in bad_rows[:_MAX_REPORTED_ROWS]:
        advice += t"\nRow {row.number}: " + to_template(row.cause)
    if len(bad_rows) > _MAX_REPORTED_ROWS:
        advice += t"\n…and {len(bad_rows) - _MAX_REPORTED_ROWS:,} more."
    return UserError("Nothing was imported.", advice)

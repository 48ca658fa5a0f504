"""Propose a table's ColumnMapping. Where no heading decides, the proposal is a simple default for the menus to edit."""

import re
from collections import Counter
from itertools import chain, takewhile
from statistics import fmean

from bot.parsers.spreadsheet import frames, vocabulary
from bot.parsers.spreadsheet.cells import MIN_LIKELY_SCORE, is_name, is_summary_label, parse_number
from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.dates import could_be_date
from bot.parsers.spreadsheet.headings import parse_heading
from bot.parsers.spreadsheet.mapping import ColumnMapping, Role, ScoreSlot
from bot.parsers.spreadsheet.tables import Table
from scoring.rules import PINS

_EXPORT_ROLES = {"bowler": Role.BOWLER, "date": Role.DATE, "total": Role.SCORE, "sheet": Role.FRAMES}
_MEMBER_ID_HEADINGS = ("memberid", "discordid")
_TIEBREAK_PATTERN = re.compile(r"(?:roll|play).?off|tie.?break|decider|extra game", re.IGNORECASE)
_MIN_NIGHTS_FOR_VENUES = 8  # by then, two of a group's bowlers would have shared a night
_MAX_OPERANDS = 40
_SAMPLE_ROW_COUNT = 40
_MIN_MATCH_RATIO = 0.8


def detect_mapping(table: Table) -> ColumnMapping | None:
    """Return None if the table has no scores."""
    mapping = ColumnMapping(dict.fromkeys(table.all_columns, Role.IGNORED))
    mapping = mapping.assign_role(Role.MEMBER_ID, list(filter(_is_member_id, table.columns)))
    by_title = {column.title: column for column in table.columns}
    if by_title.keys() >= {*_EXPORT_ROLES, "member_id"}:
        roles = mapping.roles | {by_title[title]: role for title, role in _EXPORT_ROLES.items()}
        layout = frames.FrameLayout(frames.parse_sheet_cells, [[by_title["sheet"]]])
        return _assign_game_number(table, ColumnMapping(roles, [layout], is_export=True))

    frame_number, layouts = frames.find_layouts(table)
    mapping = mapping.assign_role(Role.FRAMES, [column for layout in layouts for column in chain(*layout.columns)])
    mapping = mapping.assign_role(Role.FRAME_NUMBER, [frame_number] if frame_number else [])
    columns = [column for column in table.columns if mapping.roles[column] is Role.IGNORED]
    date = _find_date_column(table)
    bowler = _find_bowler_column(table, columns, date)
    totals = [] if frame_number else _find_totals(columns, has_bowlers=bowler is not None)
    if layouts:  # an unknown heading must not overrule the frames
        totals = [column for column in totals if column.heading.has_any(vocabulary.SCORE | vocabulary.GAME)]
    elif not totals:
        return None

    owners = [] if layouts else _find_owners([column for column in columns if column is not bowler])
    if bowler:  # otherwise it is a personal log, and another bowler's games are for the menu to select
        totals += [total for total, _ in owners]

    role = Role.NIGHT_SCORES if any(column.date_text for column in totals) else Role.SCORE
    if not bowler and len({column.bowler_name for column in totals} - {""}) > 1:
        role = Role.BOWLER_SCORES
        totals = [column for column in totals if not is_summary_label(column.bowler_name or column.title)]
    mapping = mapping._replace(frame_layouts=layouts, owners=owners).assign_role(role, totals)
    mapping = mapping.assign_key(Role.BOWLER, bowler).assign_key(Role.DATE, None if role is Role.NIGHT_SCORES else date)
    return _assign_game_number(table, mapping).assign_role(Role.REPEATED, _find_repeated_columns(mapping))


def list_date_columns(table: Table) -> list[Column]:
    """Return the columns that could hold the dates, the likeliest first."""
    columns = [column for column in table.all_columns if column.is_mostly(could_be_date)]

    def get_rank(column: Column) -> tuple[bool, ...]:
        """A form's `Timestamp` is when the row was entered."""
        heading = column.heading
        return not heading.has_only({"date"}), not heading.has_any(vocabulary.DATE), heading.has_any({"timestamp"})

    return sorted(columns, key=get_rank)


def _find_date_column(table: Table) -> Column | None:
    """A bare number may be any quantity, and a single title may date the season or the printout."""
    for column in list_date_columns(table):
        is_caption = column is table.title_dates and len(set(column.values)) == 1
        if is_caption and (table.find_columns({"week"}) or parse_heading(column.values[0]).unknown_text):
            continue
        if column.holds_dates or column.heading.has_any(vocabulary.DATE):
            return column
    return None


def _find_bowler_column(table: Table, columns: list[Column], date: Column | None) -> Column | None:
    dates = date.filled_cells if date else [""] * len(table.row_numbers)
    night_count = len(set(dates))
    headed_names = {column.bowler_name for column in columns if column.resembles_games} - {""}

    def is_candidate(column: Column) -> bool:
        heading = column.heading
        if heading.has_only(vocabulary.BOWLER) and not (heading.numbers and column.could_hold_scores):
            return any(column.raw_cells) and not (heading.words == {"name"} and column.is_mostly(_is_record_name))
        has_shared_night = len({pair for pair in zip(dates, column.filled_cells, strict=True) if pair[1]}) > night_count
        if heading.has_any(vocabulary.BOWLER) and heading.has_any({"id"}):
            return has_shared_night
        # A column of winners repeats the names in the headings.
        if not column.holds_names or not column.filled_cells[0] or headed_names.issuperset(column.sample):
            return False
        if heading.has_only(vocabulary.SIDE) and sum(other.heading.has_any(vocabulary.SIDE) for other in columns) > 1:
            return True  # `Home` with `Away` or `Home score`
        if heading.has_any(vocabulary.GROUP) or column is table.title_names:
            return has_shared_night and len(headed_names) < 2
        is_bowler = heading.has_any(vocabulary.BOWLER - {"name"}) and not heading.has_any(vocabulary.OTHER_BOWLER)
        is_unknown = heading.words <= vocabulary.BOWLER | vocabulary.FILLER
        is_short_log = night_count < _MIN_NIGHTS_FOR_VENUES and len(headed_names) < 2
        return is_bowler or (is_unknown and (has_shared_night or is_short_log))

    def get_rank(column: Column) -> tuple[int, ...]:
        """Bowlers outnumber their teams and venues."""
        heading = column.heading
        is_known = heading.has_only(vocabulary.BOWLER), heading.has_any({"bowler", "player"})
        return column.holds_names, *is_known, not heading.has_any(vocabulary.GROUP), len(set(column.sample))

    return max(filter(is_candidate, [*columns, table.title_names]), key=get_rank, default=None)


def _find_owners(columns: list[Column]) -> list[tuple[Column, Column]]:
    """Pair `Partner score`, or a second `Score` directly after `Partner`, with the names under `Partner`."""

    def get_subject(column: Column) -> tuple[frozenset[str], str]:
        words = column.heading.words - vocabulary.SCORE - vocabulary.GAME - vocabulary.BOWLER - vocabulary.FILLER
        return frozenset("opponent" if word == "opp" else word for word in words), column.heading.unknown_text.lower()

    names = {get_subject(column): column for column in columns if column.holds_names}
    names = {key: column for key, column in names.items() if any(key) and key[0] <= vocabulary.OTHER_BOWLER}
    pairs = []
    for previous, column in zip([None, *columns], columns, strict=False):
        is_second_score = column.title != column.heading_text and not any(get_subject(column))
        owner = names.get(get_subject(previous if previous and is_second_score else column))
        if owner and column.could_hold_scores and column.heading.has_any(vocabulary.SCORE | vocabulary.GAME):
            pairs.append((column, owner))
    return pairs


def _find_totals(columns: list[Column], has_bowlers: bool) -> list[Column]:
    """Try numbered games, a column for each bowler, a known heading, and any likely numbers, in that order."""
    candidates: list[Column] = []
    for column in columns:
        if column.could_hold_scores and not column.is_metric and not _is_aggregate(column, candidates):
            candidates.append(column)
    if games := _find_numbered_games(columns):
        # An unnumbered game directly follows the numbered ones. Past their total, most columns are statistics.
        later = columns[columns.index(games[-1]) + 1 :]
        following = list(takewhile(candidates.__contains__, later))
        following += [column for column in later if column in candidates and _TIEBREAK_PATTERN.search(column.title)]
        unnumbered = (column for column in following if column.resembles_games and not column.heading.numbers)
        return games + [column for column in unnumbered if not column.heading.has_any(vocabulary.SCORE)]
    likely = [column for column in candidates if column.median_number >= MIN_LIKELY_SCORE]
    headed = [column for column in likely if column.heading.has_only(vocabulary.SCORE, vocabulary.GAME)]
    named = [column for column in candidates if column.bowler_name]
    is_named = not has_bowlers and all(column.bowler_name or "total" in column.heading.words for column in headed)
    if likely and is_named and len({column.bowler_name for column in named}) > 1:
        return named
    for words in vocabulary.SCORE_RANKS:
        if matches := [column for column in headed if column.heading.has_any(words)]:
            best = min(matches, key=lambda column: len(column.heading.words))
            return [column for column in likely if column.stem == best.stem]
    varied = [column for column in likely if column.resembles_games]
    varied = varied or [column for column in likely if column.heading.numbers or not column.heading.words]
    if stems := {column.stem for column in varied if column.heading.numbers}:  # weeks, dates or games
        return [column for column in likely if column.stem in stems]
    # Otherwise `Score` holds a child's games, or invalid ones to report, unless it is a long list of balls.
    scores = [column for column in columns if column.heading.has_only({"score"})]
    return varied or [each for each in scores if 0 < len(each.values) < PINS or each.median_number > PINS][:1]


def _find_numbered_games(columns: list[Column]) -> list[Column]:
    """Return `Game 1`, `G2` and so on, without any `Game 1 points` or `Game 1 total` beside them."""
    games = [column for column in columns if len(column.heading.numbers) == 1 or column.group_text]
    games = [each for each in games if each.heading.has_only(vocabulary.GAME | {"score"}, vocabulary.SCORE)]
    games = [column for column in games if not column.is_metric]
    likely = [column for column in games if column.could_hold_scores and max(column.numbers) >= MIN_LIKELY_SCORE]
    best = min(likely, key=lambda column: ("scratch" not in column.stem[0], len(column.stem[0])), default=None)
    return [column for column in games if best and column.stem == best.stem]


def _is_aggregate(column: Column, operands: list[Column]) -> bool:
    """Return True if `column` is the sum, mean, maximum or minimum of `operands` in nearly every row."""
    if not 1 < len(operands) <= _MAX_OPERANDS or column.heading.has_only({"score"}):  # a score may be pins plus bonuses
        return False
    rows = []
    for row, cell in enumerate(column.cells[:_SAMPLE_ROW_COUNT]):
        numbers = list(filter(None, (parse_number(operand.cells[row]) for operand in operands)))
        if numbers and (expected := parse_number(cell)):
            rows.append((numbers, expected))
    # A guest's only game may match by chance.
    min_count = max(_MIN_MATCH_RATIO * len(rows), min(len(column.cells) / 2, 2))
    return any(
        sum(abs(aggregate(numbers) - expected) < 1 for numbers, expected in rows) >= min_count
        for aggregate in (sum, fmean, max, min)
    )


def _assign_game_number(table: Table, mapping: ColumnMapping) -> ColumnMapping:
    columns = table.find_columns(vocabulary.GAME) + table.find_columns(vocabulary.GAME, {"id"})
    counters = (column for column in columns if mapping.roles[column] is Role.IGNORED and not column.heading.numbers)
    return mapping.assign_key(Role.GAME_NUMBER, next(counters, None))


def _find_repeated_columns(mapping: ColumnMapping) -> list[Column]:
    """Return the score columns whose games an earlier column with the same heading holds too."""
    first_slots: dict[tuple[str, str], ScoreSlot] = {}
    repeated = []
    for slot in mapping.list_slots():
        if slot.total and slot.total.heading_text:
            first_slot = first_slots.setdefault((slot.total.group_text, slot.total.heading_text), slot)
            if slot is not first_slot and _count_games(slot) <= _count_games(first_slot):
                repeated.append(slot.total)
    return repeated


def _count_games(slot: ScoreSlot) -> Counter[tuple[str, ...]]:
    keys = [column.filled_cells for column in (slot.bowler, slot.date) if column]
    return Counter(row for row in zip(slot.total.cells, *keys, strict=True) if row[0]) if slot.total else Counter()


def _is_record_name(cell: str) -> bool:
    """An app's `Name` may be that of the record, such as `Game 2` or `Tuesday league`."""
    return bool(parse_heading(cell).words) and not is_name(cell) and not is_summary_label(cell)


def _is_member_id(column: Column) -> bool:
    return "".join(filter(str.isalpha, column.heading_text)).casefold() in _MEMBER_ID_HEADINGS

"""Build the preview's menus, and apply a user's choices to a mapping. Both identify a column by its heading."""

from collections.abc import Collection, Iterable

from bot.parsers.spreadsheet.detection import list_date_columns
from bot.parsers.spreadsheet.mapping import SCORE_ROLES, ColumnMapping, Role
from bot.parsers.spreadsheet.model import ImportChoices, OptionList, RowDoubt, ScoreOption, Source
from bot.parsers.spreadsheet.tables import Table

_MAX_SCORE_FLAGS = 44 - len(RowDoubt)  # two masks must fit in a component's ID
_HEADING_ROLES = {Role.BOWLER: Role.BOWLER_SCORES, Role.DATE: Role.NIGHT_SCORES}
_NONE_LABELS = {Role.BOWLER: "They are all my games", Role.DATE: "No dates"}


def assign_score_flags(mappings: Iterable[ColumnMapping]) -> dict[str, int]:
    """Map the key of each score candidate to a bit. Numbered columns, which are least in doubt, come last."""
    columns = [column for mapping in mappings for column in mapping.score_candidates]
    keys = list(dict.fromkeys(column.key for column in sorted(columns, key=lambda each: bool(each.heading.numbers))))
    return {key: 1 << (len(RowDoubt) + index) for index, key in enumerate(keys[:_MAX_SCORE_FLAGS])}


def apply_choices(mapping: ColumnMapping, choices: ImportChoices, flags: dict[str, int]) -> ColumnMapping:
    score_role = next((role for role in mapping.roles.values() if role in SCORE_ROLES), Role.SCORE)
    for column in mapping.score_candidates:
        if flag := flags.get(column.key, 0) & choices.edited_flags:
            mapping = mapping.assign_role(score_role if flag & choices.selected_flags else Role.IGNORED, [column])
    if choices.bowler == Source.NONE:
        mapping = mapping._replace(owners=())
    for role, choice in (Role.BOWLER, choices.bowler), (Role.DATE, choices.date):
        key = next((column for column in mapping.roles if column.key == choice and any(column.raw_cells)), None)
        if key or choice in Source:
            mapping = mapping.assign_role(Role.IGNORED, mapping.get_columns(role)).assign_key(role, key)
            mapping = mapping.assign_role(Role.SCORE, mapping.get_columns(_HEADING_ROLES[role]))
        if choice == Source.HEADINGS:
            mapping = mapping.assign_role(_HEADING_ROLES[role], mapping.get_columns(*SCORE_ROLES))
    return mapping


def list_score_options(mappings: Collection[ColumnMapping], flags: dict[str, int]) -> list[ScoreOption]:
    selected_keys = {column.key for mapping in mappings for column in mapping.get_columns(*SCORE_ROLES)}
    titles = {column.key: column.title for mapping in mappings for column in mapping.score_candidates}
    return [ScoreOption(title, flags[key], key in selected_keys) for key, title in titles.items() if key in flags]


def build_key_menu(table: Table, mapping: ColumnMapping, role: Role) -> OptionList:
    """Return the possible sources of the bowlers or the dates, as `role` says."""
    key, totals = mapping.get_column(role), mapping.get_columns(*SCORE_ROLES)
    if role is Role.DATE:
        columns, has_headings = list_date_columns(table), any(column.date_text for column in totals)
    else:
        columns = [each for each in mapping.get_columns(role, Role.IGNORED) if each.holds_text]
        has_headings = any(column.bowler_name for column in totals)
    selected = key.key if key else Source.HEADINGS if mapping.get_column(_HEADING_ROLES[role]) else Source.NONE
    labels: dict[str | None, str] = {column.key: column.title for column in ([key, *columns] if key else columns)}
    if has_headings or selected == Source.HEADINGS:
        labels[Source.HEADINGS] = "Column headings"
    return OptionList(labels | {Source.NONE: _NONE_LABELS[role]}, selected)

"""The preview of a parsed spreadsheet, shown before it is imported."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from bot.parsers.spreadsheet.model import (
    BadRow,
    DateOrder,
    DateQuestion,
    NoticeKind,
    OptionList,
    ParsedLog,
    RowDoubt,
    Source,
)
from bot.presenters.actions import DismissQuestion
from bot.presenters.formatting import escape_markdown, format_code_block, format_count, format_date, format_list
from bot.presenters.import_actions import ConfirmImport, PreviewImport
from bot.presenters.imports import (
    describe_dates,
    describe_skipped_rows,
    describe_unsearched_names,
    format_rows,
    format_subjects,
)
from bot.presenters.rendering import render_text
from bot.presenters.reply import Choice, FlagOption, Menu, MultiSelectMenu, Reply
from bot.presenters.tables import escape_code_block

_MAX_SAMPLE_ROWS = 5
_MAX_LISTED_ITEMS = 6
_MAX_MENU_OPTIONS = 25  # Discord's limit
_NAME_WIDTH, _DATE_WIDTH, _TOTAL_WIDTH = 11, 11, 5
_DATE_ORDER_LABELS = {
    DateOrder.DAY_FIRST: "day first",
    DateOrder.MONTH_FIRST: "month first",
    DateOrder.YEAR_FIRST: "year first",
}
_CODE_PAGE_LABELS: dict[str | None, str] = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1254": "Turkish",
    "cp1253": "Greek",
    "cp1251": "Cyrillic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gbk": "Chinese, simplified",
    "cp950": "Chinese, traditional",
}
_MENU_PROMPTS = {"sheet": "Sheet", "encoding": "Alphabet", "bowler": "Bowler", "date": "Date"}
# {subjects} is the notice's list of subjects, and {s} its plural suffix.
_NOTICE_TEXTS = {
    NoticeKind.UNUSED_SHEETS: "Sheet{s} left out: {subjects}.",
    NoticeKind.UNUSED_NAMES: "The games go to the importer, not to {subjects}. The **Bowler** menu can change that.",
    NoticeKind.INFERRED_BOWLERS: "Bowlers' names taken from: {subjects}.",
    NoticeKind.INFERRED_DATES: "Dates taken from: {subjects}.",
    NoticeKind.INFERRED_SCORES: "Scores taken from: {subjects}.",
    NoticeKind.INFERRED_FRAMES: "Frame or ball numbers taken from: {subjects}.",
    NoticeKind.BOWLER_HEADINGS: "Read as a bowler's scores, by the heading: {subjects}.",
    NoticeKind.DATE_HEADINGS: "Read as a night's scores, by the heading: {subjects}.",
    NoticeKind.ANNOTATED_SCORES: "Each number counts as a game in: {subjects}.",
    NoticeKind.REPEATED_COLUMNS: "Left out, as the same games again: {subjects}.",
    NoticeKind.ROWS_ABOVE_HEADER: "Left out, above the headings: row{s} {subjects}.",
    NoticeKind.AMBIGUOUS_NAMES: "Read as a bowler's name: {subjects}.",
    NoticeKind.SCORES_IN_NOTES: "Left out, with no score but a number in a note: row{s} {subjects}.",
    NoticeKind.OUTLYING_DATES: "Years away from the other dates, so perhaps mistyped: {subjects}.",
    NoticeKind.BLANK_KEYS: "Some games have a blank under {subjects}.",
    NoticeKind.UNREADABLE_FRAMES: "I cannot read the frames, so only the totals count.",
    NoticeKind.NO_DATES: "Dates are read only if they have a year.",
}
_ROW_DOUBT_TEXTS = {
    RowDoubt.SUM: "a sum or average",
    RowDoubt.POSSIBLE_SUM: "equal to a sum or average of rows above",
    RowDoubt.LABEL: "not one bowler's scratch game",
    RowDoubt.POSSIBLE_LABEL: "perhaps not one bowler's scratch game",
    RowDoubt.SERIES: "the total of several games",
    RowDoubt.REPEAT: "a copy of an earlier row",
}


def present_preview(
    log: ParsedLog, selection: PreviewImport, is_allowed: bool, unsearched_names: list[str], prefix: str
) -> Reply:
    people = log.people
    if log.code_page:  # show the names that the encoding affects
        people = sorted(people, key=lambda person: person.name.isascii())
    names = [escape_markdown(person.name or "a member") for person in people]
    blocks = [
        f"**Import {format_count(len(log.entries), 'game')}?**",
        f"For {format_list(names, _MAX_LISTED_ITEMS)}, {describe_dates(log.span, log.has_undated)}.",
        _format_sample_rows(log),
        "" if is_allowed else "Importing other people's games takes Manage Messages: a moderator can press **Import**.",
        _describe_date_question(log.date_question) if log.date_question else "",
        "The file does not say its alphabet. If a name looks wrong, choose another." if log.code_page else "",
        *_describe_notices(log, selection),
        describe_unsearched_names(unsearched_names),
        describe_skipped_rows(log),
        *(_describe_bad_row(row, prefix) for row in log.bad_rows),
    ]
    if omitted_count := log.bad_row_count - len(log.bad_rows):
        blocks.append(f"…and {format_count(omitted_count, 'more bad row')}.")
    menus: list[Menu | MultiSelectMenu] = [_build_menu(field, menu, selection) for field, menu in log.menus.items()]
    if log.code_page:  # a CSV file has no sheet menu, so there is a row for this one
        menus.insert(0, _build_menu("encoding", OptionList(_CODE_PAGE_LABELS, log.code_page), selection))
    score_menu = _build_score_menu(log, selection)
    if len(score_menu.options) > 1 or not all(option.is_selected for option in score_menu.options):
        menus.append(score_menu)
    return Reply(blocks, _build_buttons(log, selection), menus)


def _format_sample_rows(log: ParsedLog) -> str:
    """Format the first entries and the last entry as a table."""
    sample_entries = log.entries
    if len(log.entries) > _MAX_SAMPLE_ROWS:  # the ellipsis takes one row
        sample_entries = [*log.entries[: _MAX_SAMPLE_ROWS - 2], log.entries[-1]]
    rows = []
    for entry in sample_entries:
        name = escape_code_block(entry.person.name)[:_NAME_WIDTH]
        rows.append(
            f"{name:<{_NAME_WIDTH}} {format_date(entry.night):>{_DATE_WIDTH}}{entry.score.total:>{_TOTAL_WIDTH}}"
        )
    if len(sample_entries) < len(log.entries):
        rows.insert(-1, "…")
    return format_code_block("\n".join(rows))


def _describe_date_question(question: DateQuestion) -> str:
    labels = [_DATE_ORDER_LABELS[order] for order in question.orders]
    if question.cell is None:
        return f"The dates are in more than one order, and an import reads only one. They are shown {labels[0]}."
    return f"Is {escape_markdown(question.cell)} {format_list(labels, conjunction='or')}? It is shown {labels[0]}."


def _describe_notices(log: ParsedLog, selection: PreviewImport) -> Iterator[str]:
    for kind, text in _NOTICE_TEXTS.items():
        if kind in log.notices and not (kind is NoticeKind.NO_DATES and selection.date == Source.NONE):
            subjects = log.notices[kind]
            yield _format_notice(text, [*map(format_date, subjects)] if kind is NoticeKind.OUTLYING_DATES else subjects)
    for doubt, text in _ROW_DOUBT_TEXTS.items():
        if doubt in log.notices:
            verb = "Counted, though" if selection.choices.counts_rows(doubt) else "Left out as"
            yield f"{verb} {text}: {format_rows(log.notices[doubt])}."
    if titles := log.notices.get(NoticeKind.UNKNOWN_COLUMNS, []) + log.notices.get(NoticeKind.KNOWN_COLUMNS, []):
        yield _format_notice("Column{s} left out: {subjects}.", titles)


def _format_notice(text: str, subjects: list[str]) -> str:
    sentence = text.format(subjects=format_subjects(subjects), s="s" if len(subjects) > 1 else "")
    return sentence.removesuffix(".") if sentence.endswith(("?.", "!.", "..")) else sentence


def _describe_bad_row(row: BadRow, prefix: str) -> str:
    sheet = f" of {escape_markdown(row.sheet)}" if row.sheet else ""
    return f"Row {row.number}{sheet}: {render_text(row.cause, prefix)}"


def _build_buttons(log: ParsedLog, selection: PreviewImport) -> list[Choice]:
    confirm_action = ConfirmImport(**vars(selection))
    label = "Import the rest" if log.bad_row_count else f"Import {format_count(len(log.entries), 'game')}"
    buttons = [Choice(label, confirm_action)]
    if log.date_question:
        buttons = [
            Choice(f"Import, {_DATE_ORDER_LABELS[order]}", replace(confirm_action, date_order=order))
            for order in log.date_question.orders
        ]
    return [*buttons, Choice("Cancel", DismissQuestion(selection.post_id, selection.post_id))]


def _build_menu(field: str, option_list: OptionList, selection: PreviewImport) -> Menu:
    def build_action(value: Any) -> PreviewImport:
        return replace(selection, **{field: value})

    prompt = _MENU_PROMPTS[field]
    by_priority = sorted(option_list.labels, key=lambda value: value != option_list.selected and value not in Source)
    choices = [
        Choice(f"{prompt}: {label}", build_action(value))
        for value, label in option_list.labels.items()
        if value in by_priority[:_MAX_MENU_OPTIONS]
    ]
    return Menu(prompt, choices, build_action(option_list.selected))


def _build_score_menu(log: ParsedLog, selection: PreviewImport) -> MultiSelectMenu:
    """Columns beyond the menu's capacity keep their roles."""
    row_options = [
        FlagOption(f"Rows: {text}", doubt.value, selection.choices.counts_rows(doubt))
        for doubt, text in _ROW_DOUBT_TEXTS.items()
        if doubt in log.notices
    ]
    flags = sorted(option.flag for option in log.score_options)[: _MAX_MENU_OPTIONS - len(row_options)]
    options = [
        FlagOption(f"Scores: {label}", flag, is_selected)
        for label, flag, is_selected in log.score_options
        if flag in flags
    ]
    mask = sum(option.flag for option in options + row_options)
    edited, selected = selection.edited_flags | mask, selection.selected_flags & ~mask
    action = replace(selection, edited_flags=edited, selected_flags=selected)
    return MultiSelectMenu("Columns and rows that count", options + row_options, action)

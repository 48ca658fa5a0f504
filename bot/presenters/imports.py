"""Replies to a completed import, and to one that would correct an earlier import."""

from dataclasses import replace

from bot.domain.games import StoredGame
from bot.domain.import_mode import ImportMode
from bot.domain.results import ImportResult
from bot.parsers.spreadsheet.model import NoticeKind, ParsedLog
from bot.presenters.actions import DismissQuestion, SetImportCounted
from bot.presenters.formatting import escape_markdown, format_count, format_date, format_list
from bot.presenters.import_actions import ConfirmImport
from bot.presenters.links import build_make_guest_button, describe_matched_members, describe_new_guests
from bot.presenters.reply import Choice, Reply
from bot.presenters.undo import describe_other_posts

_MAX_LISTED_ITEMS = 4
_MAX_LISTED_CORRECTIONS = 6
_MAX_SUBJECTS, _MAX_SUBJECT_LENGTH = 6, 40
_MAX_GUEST_BUTTONS = 10
_MAX_UNSEARCHED_NAMES = 12


def present_import(result: ImportResult, log: ParsedLog, unsearched_names: list[str]) -> Reply:
    excluded_note = (
        f"Left off, since someone took off or replaced those scores: {format_count(result.excluded_count, 'game')}."
        if result.excluded_count
        else ""
    )
    if not result.added_count:
        headline = "**Nothing new.**"
        if result.duplicate_count:
            headline += f" This channel already has {format_count(result.duplicate_count, 'game')} of that file."
        return Reply([headline, excluded_note, *_describe_omitted_rows(log)])
    names = [escape_markdown(bowler.name) for bowler in result.bowlers]
    blocks = [
        f"**Imported {format_count(result.added_count, 'game')}**",
        f"For {format_list(names, _MAX_LISTED_ITEMS)}, {describe_dates(result.span, result.has_undated)}.",
        _describe_corrections(result, "Replaced"),
        f"Already here, so skipped: {result.duplicate_count:,}." if result.duplicate_count else "",
        excluded_note,
        *_describe_omitted_rows(log),
        *describe_other_posts(result.in_other_posts),
        describe_matched_members(result.members_by_name),
        describe_new_guests(result.new_guests),
        describe_unsearched_names(unsearched_names),
    ]
    guest_buttons = [
        build_make_guest_button(result.post_id, member) for member in result.members_by_name[:_MAX_GUEST_BUTTONS]
    ]
    undo_button = Choice("Undo the import", SetImportCounted(result.post_id, is_counted=False))
    return Reply(blocks, [undo_button, *guest_buttons])


def present_corrections(result: ImportResult, action: ConfirmImport) -> Reply:
    """`action` holds the choices with which the file was parsed."""
    other_count = result.added_count - len(result.corrections)
    blocks = [
        "**Does this correct earlier games?** Nothing is imported yet.",
        _describe_corrections(result, "It would replace"),
        f"Either way, it adds {format_count(other_count, 'other game')}." if other_count else "",
    ]
    buttons = [
        Choice("Replace", replace(action, mode=ImportMode.REPLACE)),
        Choice("Import as new", replace(action, mode=ImportMode.ADD)),
        Choice("Cancel", DismissQuestion(action.post_id, action.post_id)),
    ]
    return Reply(blocks, buttons)


def describe_dates(span: tuple[str, str] | None, has_undated: bool) -> str:
    if span is None:
        return "undated"
    first_night, last_night = span
    text = format_date(first_night)
    if last_night != first_night:
        text += f" to {format_date(last_night)}"
    return f"{text}, and some undated" if has_undated else text


def describe_skipped_rows(log: ParsedLog) -> str:
    rows = log.notices.get(NoticeKind.SKIPPED_ROWS)
    return f"Skipped as totals, averages or absences: {format_rows(rows)}." if rows else ""


def format_rows(rows: list[str]) -> str:
    return f"{'rows' if len(rows) > 1 else 'row'} {format_subjects(rows)}"


def format_subjects(subjects: list[str]) -> str:
    return format_list([escape_markdown(subject, _MAX_SUBJECT_LENGTH) for subject in subjects], _MAX_SUBJECTS)


def describe_unsearched_names(names: list[str]) -> str:
    if not names:
        return ""
    listed = format_list([escape_markdown(name) for name in names], _MAX_UNSEARCHED_NAMES)
    return f"Too many new names to look for among the members, so guests until they are linked: {listed}."


def _describe_omitted_rows(log: ParsedLog) -> list[str]:
    return [
        describe_skipped_rows(log),
        f"Left out as unreadable: games in {format_count(log.bad_row_count, 'row')}." if log.bad_row_count else "",
    ]


def _describe_corrections(result: ImportResult, verb: str) -> str:
    if not result.corrections:
        return ""
    lines = [_describe_correction(new, old) for new, old in result.corrections[:_MAX_LISTED_CORRECTIONS]]
    if omitted_count := len(result.corrections) - len(lines):
        lines.append(f"…and {omitted_count:,} more.")
    return "\n".join([f"{verb} {format_count(len(result.corrections), 'earlier game')}:", *lines])


def _describe_correction(new: StoredGame, old: StoredGame) -> str:
    if old.bowler_id != new.bowler_id:
        previous_value = f"{escape_markdown(old.bowler_name)}'s"
    else:
        previous_value = format_date(old.night) if old.night != new.night else str(old.total)
    return f"{escape_markdown(new.bowler_name)}'s {new.total}, {format_date(new.night)}: was {previous_value}"

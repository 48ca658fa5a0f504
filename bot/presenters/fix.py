"""The Fix form, and the replies to it."""

from collections.abc import Mapping, Sequence

from bot.domain.entries import is_placeholder
from bot.domain.identifiers import BowlerId, PostId
from bot.domain.night_form import CellChange
from bot.domain.people import Person
from bot.domain.questions import Question
from bot.domain.results import FixResult
from bot.errors import UserError
from bot.presenters.actions import OpenNightForm, ReopenNightForm, SubmitNightForm, UndoPost
from bot.presenters.failures import present_error
from bot.presenters.formatting import escape_markdown, format_count, format_date
from bot.presenters.night import present_night
from bot.presenters.reply import Choice, Form, Reply

ANSWERED_BY_FORM = Reply(["**This was settled with Fix.**"])
_MAX_LISTED_CHANGES = 10


def present_fix_buttons(nights: Sequence[str]) -> Reply:
    if len(nights) > 1:
        return Reply(
            ["**Which night?**"], [Choice(f"Fix {format_date(night)}", OpenNightForm(night, None)) for night in nights]
        )
    text = f"**Press Fix to open {format_date(nights[0])},** and change, add or delete any game."
    return Reply([text], [Choice("Fix", OpenNightForm(nights[0], None))])


def build_form(form: Question, night: str, post_id: PostId | None) -> Form:
    lacks_names = any(is_placeholder(Person(line.partition(":")[0])) for line in (form.text or "").splitlines())
    label = "Replace each Bowler with a name" if lacks_names else "A line per bowler; - for a game sat out"
    return Form("Fix the night", label, form.text or "", SubmitNightForm(form.id, night, post_id))


def present_rejected_form(error: UserError, action: SubmitNightForm, prefix: str) -> Reply:
    reply = present_error(error, prefix).with_note("Nothing was changed. **Fix** opens your text again.")
    return reply._replace(buttons=[Choice("Fix", ReopenNightForm(action.form_id, action.night, action.post_id))])


def present_fix(result: FixResult) -> Reply:
    if not result.changes:
        return Reply(["**Nothing was changed.**"], is_private=True)
    night_reply = present_night(result.night)
    is_only_additions = not any(change.old for change in result.changes)
    headline = f"{'Recorded' if is_only_additions else 'Fixed'} {format_count(len(result.changes), 'game')}"
    lines = [] if is_only_additions else _describe_changes(result)
    buttons = [
        Choice("Undo", UndoPost(result.post.id, result.post.id)),
        Choice("Fix", OpenNightForm(result.night.date, result.post.id)),
    ]
    return Reply([f"**{headline}**", *lines, *night_reply.blocks], buttons, file=night_reply.file)


def _describe_changes(result: FixResult) -> list[str]:
    lines = [_describe_change(change, result.names) for change in result.changes[:_MAX_LISTED_CHANGES]]
    if hidden_count := len(result.changes) - len(lines):
        lines.append(f"…and {hidden_count:,} more.")
    return lines


def _describe_change(change: CellChange, names: Mapping[BowlerId, str]) -> str:
    old, new = change
    if old is None:
        assert new
        return f"Added {escape_markdown(names[new.bowler_id])}'s {new.score.total} as game {new.game_number}."
    subject = f"{escape_markdown(names[old.bowler_id])}'s {old.total} in game {old.game_number}"
    if new is None:
        return f"Took off {subject}."
    if new.bowler_id != old.bowler_id:
        return f"{subject} is now {escape_markdown(names[new.bowler_id])}'s."
    if new.night != old.night:
        return f"{subject} is now on {format_date(new.night)}."
    if new.score.total != old.total:
        return f"{subject} is now {new.score.total}."
    return f"{subject} is now game {new.game_number}." if change.is_renumbering else f"{subject} has a new sheet."

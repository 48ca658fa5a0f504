"""The preview of a message or photo that was not recorded: its result, why it asks, and the choices."""

from collections import Counter
from collections.abc import Sequence

from bot.domain.contests import build_unrecorded_games
from bot.domain.entries import Entry, is_placeholder
from bot.domain.games import GameState
from bot.domain.interpretations import MAX_INTERPRETATIONS, Doubt, DoubtKind, Interpretation
from bot.domain.people import normalize_name
from bot.domain.post_view import PostView
from bot.domain.reconciliation import Placement, PlacementKind
from bot.domain.results import Preview
from bot.presenters import notes
from bot.presenters.actions import ChooseInterpretation, DismissQuestion, OpenNightForm, ResolveConflict
from bot.presenters.formatting import escape_markdown, format_count, format_date, format_games, format_list
from bot.presenters.reply import Choice, Reply
from bot.presenters.score import present_post

PHOTO_ADVICE = "Take it straight on and close up, with no glare, or type the scores."
_MAX_REASONS = 3
_MAX_QUOTED_WORDS = 4
_MAX_LISTED_REPLACEMENTS = 8
_MAX_SUBJECT_LENGTH = 40
_SOMEONE = "the member you mention"

# In the order shown.
_REASONS = {
    DoubtKind.CAPTION_MISMATCH: "You typed {subject}, which is not in the picture.",
    DoubtKind.UNREAD_PHOTO: "I could not read the picture, so this is what you typed.",
    DoubtKind.PHOTO: "Read from the picture: check the names.",
    DoubtKind.REPLIED_MESSAGE: "Read from {subject}'s message.",
    DoubtKind.CHAT: "Is that a score to record, or just chat?",
    DoubtKind.EMPTY_PHOTO: "I see no scores in picture {subject}.",
    DoubtKind.EARLIER_NIGHT: "It gives no date, and the post before it was for {night}.",
    DoubtKind.UNDATED_POST: "The post before it is on {night}. If that was last night too, **Fix** can move it.",
    DoubtKind.RUNNING_TOTAL: "{subject} is also the night so far, added up.",
    DoubtKind.RECENT_TOTALS: "The board has {subject} for {night} too.",
    DoubtKind.QUOTED_TOTAL: "{alternative} just bowled {subject} too. Is this your own game?",
    DoubtKind.WRONG_SUM: "That adds up to {alternative}, not {subject}.",
    DoubtKind.SIMILAR_NAME: "Is {subject} a new guest, or {alternative}?",
    DoubtKind.ASSUMED_NAME: "Is {subject} a bowler?",
    DoubtKind.TOTAL_OR_FRAME: "{subject} could also be the start of a sheet.",
    DoubtKind.SUM_OR_GAME: "I took {subject} as the sum.",
    DoubtKind.DATE_ORDER: "That date can be read in two ways.",
    DoubtKind.OMITTED_NUMBER: "I left out {subject}.",
    DoubtKind.UNUSED_NAME: "I have no score for {subject}.",
    DoubtKind.UNNAMED_ROW: "Some scores have no name.",
    DoubtKind.MISSED_GAMES: "I took the shorter rows as missing the start.",
    DoubtKind.DATE_SCOPE: "Is “{subject}” when it was bowled?",
}
# Shown only if no word is quoted, which would be the cause.
_SECONDARY_REASONS = {
    DoubtKind.IGNORED_NAME: "Is {subject} a bowler?",
    DoubtKind.OWNER: "Did {subject} bowl that?",
    DoubtKind.COUNTED_NUMBER: "Is {subject} a game?",
}
_ALTERNATIVE_LABELS = {
    DoubtKind.SIMILAR_NAME: "I meant {alternative}",
    DoubtKind.TOTAL_OR_FRAME: "Score as frames",
    DoubtKind.MISSED_GAMES: "Missed the end",
    DoubtKind.CAPTION_MISMATCH: "Record what I typed",
}


def present_preview(preview: Preview) -> Reply:
    parsed = preview.parsed
    reply = _present_unrecorded(PostView(preview.post, build_unrecorded_games(parsed.entries)), "not on the board yet")
    placements = [placement for placement in preview.placements if placement.game.state is not GameState.EXCLUDED]
    blocks = [
        *reply.blocks,
        *_describe_placements(placements, is_correction=preview.post.is_correction or not parsed.doubts),
        *_describe_screen_names(parsed.entries),
        _describe_doubts(parsed.doubts),
        notes.describe_kept_games(preview.kept_games) if preview.kept_games else "",
    ]
    return Reply(blocks, _build_buttons(preview), file=reply.file)


def present_dismissal(view: PostView | None) -> Reply:
    """The result stays, so that an unofficial night still has a winner."""
    if view is None:
        return Reply(["**Nothing was recorded.**"])
    return present_post(view) if any(game.id for game in view.games) else _present_unrecorded(view, "not on the board")


def _present_unrecorded(view: PostView, status: str) -> Reply:
    reply = present_post(view)
    return Reply([f"{reply.blocks[0]} · **{status}**", *reply.blocks[1:]], file=reply.file)


def _build_buttons(preview: Preview) -> list[Choice]:
    post, parsed = preview.post, preview.parsed
    question_key = post.id, preview.asked_at
    night = next((doubt.night for doubt in parsed.doubts if doubt.night), parsed.entries[0].night)
    open_form = OpenNightForm(night or post.night, post.id)
    conflicts = [placement for placement in preview.placements if placement.kind is PlacementKind.CONFLICT]
    if any(is_placeholder(entry.person) for entry in parsed.entries):
        return [Choice("Record", open_form), Choice("Cancel", DismissQuestion(*question_key))]
    if any(map(_is_change, conflicts)):
        buttons = [
            Choice("Replace", ResolveConflict(*question_key, is_correction=True)),
            Choice("Record as new", ResolveConflict(*question_key, is_correction=False)),
        ]
    elif conflicts or not parsed.doubts or post.is_correction:  # choosing would only ask again
        has_target = any(placement.target for placement in preview.placements)
        buttons = [Choice("Record", ResolveConflict(*question_key, is_correction=has_target))]
    else:
        buttons = [Choice("Record", ChooseInterpretation(*question_key, 0))]
    alternatives = {
        _format_label(option, parsed.entries): ChooseInterpretation(*question_key, index)
        for index, option in reversed(list(enumerate(parsed.interpretations[:MAX_INTERPRETATIONS])))
        if index
    }
    buttons += [Choice(label, action) for label, action in reversed(alternatives.items())]
    return [*buttons, Choice("Fix", open_form), Choice("Cancel", DismissQuestion(*question_key))]


def _format_label(option: Interpretation, first_entries: Sequence[Entry]) -> str:
    """Name what `option` changes: the games included, their night, or their bowler."""
    doubt = option.reversed_doubt
    if doubt and doubt.kind in _ALTERNATIVE_LABELS:
        return _ALTERNATIVE_LABELS[doubt.kind].format(alternative=doubt.alternative)
    added, removed = _subtract_games(option.entries, first_entries), _subtract_games(first_entries, option.entries)
    if not added:
        return f"Leave out {_format_totals(removed)}"
    if not removed:
        return f"Count {_format_totals(added)} too"
    if added[0].night != removed[0].night:
        scope = "Record" if len(added) == len(option.entries) else f"Record {_format_totals(added)}"
        return f"{scope} for {format_date(added[0].night)}"
    return (
        f"Record {_format_totals(added)} for {format_list(list(dict.fromkeys(entry.person.name for entry in added)))}"
    )


def _subtract_games(entries: Sequence[Entry], others: Sequence[Entry]) -> list[Entry]:
    def count_games(entries: Sequence[Entry]) -> Counter[Entry]:
        return Counter(Entry(entry.person, entry.score, entry.night) for entry in entries)

    return list((count_games(entries) - count_games(others)).elements())


def _format_totals(entries: Sequence[Entry]) -> str:
    return " ".join(str(entry.score.total) for entry in entries)


def _describe_doubts(doubts: Sequence[Doubt]) -> str:
    words = [doubt.subject for doubt in doubts if doubt.kind is DoubtKind.UNKNOWN_WORD][:_MAX_QUOTED_WORDS]
    quotes = [f"“{escape_markdown(word, _MAX_SUBJECT_LENGTH)}”" for word in words]
    reasons = [f"I am not sure what to make of {format_list(quotes)}."] if quotes else []
    for kind, template in (_REASONS if quotes else _REASONS | _SECONDARY_REASONS).items():
        reasons += [_format_reason(template, doubt) for doubt in doubts if doubt.kind is kind]
    unread = [int(doubt.subject) for doubt in doubts if doubt.kind is DoubtKind.UNREAD_ROWS]
    advice = [f"I could not be sure of {format_count(count, 'more row')}. {PHOTO_ADVICE}" for count in unread]
    return " ".join([*list(dict.fromkeys(reasons))[:_MAX_REASONS], *advice])


def _format_reason(template: str, doubt: Doubt) -> str:
    subject = escape_markdown(doubt.subject, _MAX_SUBJECT_LENGTH) or _SOMEONE
    return template.format(
        subject=subject, alternative=escape_markdown(doubt.alternative), night=format_date(doubt.night)
    )


def _describe_placements(placements: Sequence[Placement], is_correction: bool) -> list[str]:
    changes = [placement for placement in placements if _is_change(placement)]
    repeats = [
        placement.game
        for placement in placements
        if not _is_change(placement) and (placement.target or placement.game.state is GameState.DUPLICATE)
    ]
    lines = list(map(_describe_replacement, changes[:_MAX_LISTED_REPLACEMENTS]))
    if hidden_count := len(changes) - len(lines):
        lines.append(f"…and {hidden_count} more.")
    if any(change.target and change.target.bowler_id != change.game.bowler_id for change in changes):
        lines.append("If the board has the right names already, **Cancel**.")
    if repeats:
        adds_frames = any(placement.kind is PlacementKind.CORRECTION for placement in placements)
        effect = "**Record** adds the frames" if adds_frames else "A repeat counts once"
        lines.append(
            f"Already on the board: {format_games((game.bowler_name, game.total) for game in repeats)}. {effect}."
        )
    if is_correction and placements and not (changes or repeats):
        lines.append("That reads as a correction, but no earlier game matches it.")
    return lines


def _is_change(placement: Placement) -> bool:
    """Return True if the game would replace one with another result, or a different sheet."""
    game, target = placement.game, placement.target
    if target is None or placement.kind is PlacementKind.DUPLICATE:
        return False
    return (game.bowler_id, game.total) != (target.bowler_id, target.total) or bool(game.sheet and target.sheet)


def _describe_replacement(placement: Placement) -> str:
    game, target = placement.game, placement.target
    assert target
    owner = "the" if target.bowler_id == game.bowler_id else f"{escape_markdown(target.bowler_name)}'s"
    subject = f"{escape_markdown(game.bowler_name)}'s {game.total}"
    return f"{subject} would replace {owner} {target.total} in game {target.game_number}."


def _describe_screen_names(entries: Sequence[Entry]) -> list[str]:
    if any(is_placeholder(entry.person) for entry in entries):
        return ["I could not read every name, so **Record** will ask who bowled."]
    matches = [
        f"{escape_markdown(screen_name)} as {escape_markdown(name)}"
        for screen_name, name in dict.fromkeys((entry.screen_name, entry.person.name) for entry in entries)
        if screen_name and not normalize_name(name).startswith(normalize_name(screen_name))
    ]
    return [f"I took the screen's {format_list(matches)}."] if matches else []

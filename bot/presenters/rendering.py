"""Render t-strings as Markdown, with user input escaped and example commands prefixed."""

from string.templatelib import Interpolation, Template

from bot.presenters.formatting import escape_markdown
from bot.templates import Text, Usage

# Discord drops text typed after a slash command unless it goes in a named option.
FIRST_OPTIONS = {
    "score": "sheet",
    "explain": "sheet",
    "need": "target",
    "night": "date",
    "fix": "date",
    "leaderboard": "period",
    "standings": "period",
    "averages": "period",
    "handicap": "period",
    "improved": "period",
    "teams": "bowlers",
    "stats": "bowler",
    "versus": "bowler",
    "history": "bowler",
    "undo": "bowler",
    "season": "new",
    "unlink": "guest",
    "help": "topic",
}
_SEASON_OPTION_DEFAULTS = {"end": "tonight", "rename": "", "undo": "True"}


def render_text(text: Text, prefix: str) -> str:
    if isinstance(text, str):
        return text
    return "".join(part if isinstance(part, str) else _render_interpolation(part, prefix) for part in text)


def format_usage(command_line: str, prefix: str) -> str:
    """Format an example such as "score 142" as it must be typed with `prefix`."""
    name, _, arguments = command_line.strip().partition(" ")
    if not arguments:
        return f"`{prefix}{name}`"
    if prefix != "/":
        return f"`{prefix}{name} {arguments}`"
    if name == "link":
        guest, _, bowler = arguments.partition(", " if "," in arguments else " ")
        return f"`/link guest:{guest} bowler:{bowler}`"
    subcommand, _, value = arguments.partition(" ")
    if name == "season" and subcommand in _SEASON_OPTION_DEFAULTS:
        return f"`/season {subcommand}:{value or _SEASON_OPTION_DEFAULTS[subcommand]}`"
    option = FIRST_OPTIONS[name]
    value = arguments.removeprefix(f"{option} ")
    return f"`/{name} {option}:{value}`"


def _render_interpolation(interpolation: Interpolation[object], prefix: str) -> str:
    match interpolation.value:
        case str(user_input):
            return escape_markdown(user_input)
        case Usage(command_line):
            return format_usage(command_line, prefix)
        case Template() as nested:
            return render_text(nested, prefix)
        case value:
            return format(value, interpolation.format_spec)

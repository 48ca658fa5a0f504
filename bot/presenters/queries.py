"""The parts of a query's reply that its command does not provide."""

from bot.presenters.formatting import escape_markdown
from bot.presenters.rendering import format_usage
from bot.presenters.reply import Reply

_MAX_ARGUMENTS_LENGTH = 400


def present_unmatched_query() -> Reply:
    examples = "“who won last night?”, “what's my average?” or “can I still make 200?”"
    return Reply([f"**Ask me about your bowling,** such as {examples}"])


def describe_command(name: str, arguments: str, prefix: str) -> str:
    """A slash command takes named options, so the mention form replaces it."""
    typed_prefix = "@Pinfall " if prefix == "/" else escape_markdown(prefix)
    return f"-# {typed_prefix}{name} {escape_markdown(arguments, _MAX_ARGUMENTS_LENGTH)}".strip()


def describe_unrecorded_scores(prefix: str) -> str:
    return f"-# A question records nothing. {format_usage('score 142', prefix)} does."

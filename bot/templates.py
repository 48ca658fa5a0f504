"""Reply text that is rendered later, by `presenters.rendering.render_text`."""

from dataclasses import dataclass
from string.templatelib import Template

# A str is trusted Markdown. User input belongs in a t-string, whose interpolated strings are escaped.
type Text = str | Template


@dataclass(frozen=True)
class Usage:
    """An example command without its prefix, which is not known until rendering."""

    command_line: str

    def __str__(self) -> str:
        return f"`{self.command_line}`"


def to_template(text: Text) -> Template:
    """Wrap trusted Markdown, so that it can join a t-string without being escaped."""
    return Template(text) if isinstance(text, str) else text


def format_plain(value: object, format_spec: str = "") -> str:
    """Format `value` without escaping, for logs and the terminal."""
    if not isinstance(value, Template):
        return format(value, format_spec)
    return "".join(part if isinstance(part, str) else format_plain(part.value, part.format_spec) for part in value)

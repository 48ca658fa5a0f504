"""The value types of a reply, independent of discord.py."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.presenters.actions import Action


class Choice(NamedTuple):
    """A button or a menu entry."""

    label: str
    action: Action
    is_destructive: bool = False  # cannot be undone


class Menu(NamedTuple):
    prompt: str
    choices: Sequence[Choice]
    selected: Action | None = None


class FlagOption(NamedTuple):
    label: str
    flag: int
    is_selected: bool


class MultiSelectMenu(NamedTuple):
    """On submit, the selected options' flags are added to the last field of `action`, which is a bit mask."""

    prompt: str
    options: Sequence[FlagOption]
    action: Action


class File(NamedTuple):
    name: str
    data: bytes | Callable[[], bytes]  # a callable runs on the image thread, and only if the file can be attached
    alt_text: str = ""
    fallback_blocks: Sequence[str] = ()  # sent if the file cannot be attached


class Form(NamedTuple):
    """A modal with one text input."""

    title: str
    label: str
    text: str
    action: Action  # dispatched on submit


class Reply(NamedTuple):
    blocks: Sequence[str]  # in priority order: blocks beyond Discord's length limit are dropped
    buttons: Sequence[Choice] = ()
    menus: Sequence[Menu | MultiSelectMenu] = ()
    file: File | None = None
    is_private: bool = False  # applies to interactions only

    def with_note(self, note: str) -> Reply:
        return self._replace(blocks=[*self.blocks, note])


def build_page_buttons(
    page_index: int,
    page_count: int,
    build_action: Callable[[int], Action],
    previous_label: str = "Previous",
    next_label: str = "Next",
) -> list[Choice]:
    target_indexes = {previous_label: page_index - 1, next_label: page_index + 1}
    return [Choice(label, build_action(index)) for label, index in target_indexes.items() if 0 <= index < page_count]

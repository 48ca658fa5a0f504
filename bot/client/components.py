"""Build Discord components from a `Reply`, and decode an interaction into its `Action`."""

from collections.abc import Iterable
from dataclasses import fields
from types import NoneType
from typing import Any, get_args

import discord

from bot.presenters.actions import Action
from bot.presenters.formatting import truncate
from bot.presenters.reply import Form, Menu, MultiSelectMenu, Reply

_MAX_LABEL_LENGTH = 80
_MENU_ID_PREFIX = "menu-"  # of a menu whose options each encode an action


def build_view(reply: Reply) -> discord.ui.View | None:
    if not reply.buttons and not reply.menus:
        return None
    view = discord.ui.View(timeout=None)
    for button in reply.buttons:
        style = discord.ButtonStyle.danger if button.is_destructive else discord.ButtonStyle.secondary
        label = truncate(button.label, _MAX_LABEL_LENGTH)
        view.add_item(discord.ui.Button(style=style, label=label, custom_id=encode_action(button.action)))
    for index, menu in enumerate(reply.menus):
        view.add_item(_build_select(menu, index) if isinstance(menu, Menu) else _build_multi_select(menu))
    view.stop()  # interactions are dispatched by their action, so discord.py need not store the view
    return view


def _build_select(menu: Menu, index: int) -> discord.ui.Select[discord.ui.View]:
    options = [
        _build_option(label, encode_action(action), action == menu.selected) for label, action, _ in menu.choices
    ]
    return discord.ui.Select(custom_id=f"{_MENU_ID_PREFIX}{index}", placeholder=menu.prompt, options=options)


def _build_multi_select(menu: MultiSelectMenu) -> discord.ui.Select[discord.ui.View]:
    options = [_build_option(label, str(flag), is_selected) for label, flag, is_selected in menu.options]
    custom_id = encode_action(menu.action)
    return discord.ui.Select(custom_id=custom_id, placeholder=menu.prompt, options=options, max_values=len(options))


def _build_option(label: str, value: str, is_selected: bool) -> discord.SelectOption:
    return discord.SelectOption(label=truncate(label, _MAX_LABEL_LENGTH), value=value, default=is_selected)


def build_modal(form: Form) -> discord.ui.Modal:
    modal = discord.ui.Modal(title=form.title, custom_id=encode_action(form.action), timeout=None)
    text_input = discord.ui.TextInput[discord.ui.Modal](
        custom_id="text", style=discord.TextStyle.long, default=form.text
    )
    modal.add_item(discord.ui.Label(text=form.label, component=text_input))
    modal.stop()
    return modal


def get_modal_text(interaction: discord.Interaction[Any]) -> str:
    data: Any = interaction.data
    return str(data["components"][0]["component"]["value"])


def encode_action(action: Action) -> str:
    return ":".join([action.code, *map(_encode_value, vars(action).values())])


def decode_action(interaction: discord.Interaction[Any], action_types: Iterable[type[Action]]) -> Action | None:
    """Return None if the component's code or fields belong to another version."""
    data: Any = interaction.data
    custom_id, selection = data["custom_id"], data.get("values") or []
    is_single_select = custom_id.startswith(_MENU_ID_PREFIX) and selection
    code, *values = (selection[0] if is_single_select else custom_id).split(":")
    action_type = next((action_type for action_type in action_types if action_type.code == code), None)
    if action_type is None:
        return None
    try:
        if selection and not is_single_select:
            values[-1] = str(int(values[-1]) | sum(set(map(int, selection))))
        return action_type(*map(_decode_value, (field.type for field in fields(action_type)), values, strict=True))
    except ValueError:
        return None


def _encode_value(value: str | int | None) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else str(int(value))


def _decode_value(field_type: Any, text: str) -> Any:
    if NoneType in get_args(field_type):
        return _decode_value(get_args(field_type)[0], text) if text else None
    is_text = isinstance(field_type, type) and issubclass(field_type, str)
    return field_type(text if is_text else int(text))

"""The card of a leaderboard, the standings or a season's champions."""

from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.presenters.abbreviation import abbreviate_names
from bot.presenters.card_table import CardRow, CardTable
from bot.presenters.images.style import (
    BLUE,
    DARK_BLUE,
    GOLD,
    GREEN,
    NAVY,
    PALE_BLUE,
    RED,
    WHITE,
    draw_text,
    encode_png,
    get_drawable_name,
    measure_text,
    truncate_to_width,
)

# In pixels. A phone displays the image at about half size.
_WIDTH, _MARGIN, _GAP = 780, 12, 4
_CONTENT_WIDTH = _WIDTH - 2 * _MARGIN
_TITLE_Y, _SUBTITLE_Y, _TITLE_BLOCK_HEIGHT = 34, 72, 98
_HEADING_HEIGHT, _FOOTNOTE_HEIGHT, _UNDERLINE_HEIGHT = 36, 30, 5
_BADGE_HEIGHT, _BADGE_PADDING = 30, 4
_NAME_PADDING, _MIN_NAME_WIDTH = 10, 136
_TITLE_FONT_SIZE, _SMALL_FONT_SIZE, _HEADING_FONT_SIZE = 36, 22, 20
_MIN_NAME_FONT_SIZE = 22
_TITLE_LABEL_GAP = 20


class _Scale(NamedTuple):
    font_size: int
    row_height: int
    cell_padding: int


_SCALES = (_Scale(32, 56, 22), _Scale(28, 54, 7), _Scale(26, 52, 6), _Scale(24, 50, 5), _Scale(20, 48, 3))


class _Layout(NamedTuple):
    scale: _Scale
    label_width: int
    cell_widths: list[int]

    @property
    def name_left(self) -> int:
        return _MARGIN + self.label_width

    @property
    def cell_lefts(self) -> list[int]:
        widths = [width + _GAP for width in self.cell_widths]
        return [_WIDTH - _MARGIN + _GAP - sum(widths[index:]) for index in range(len(widths))]

    @property
    def name_right(self) -> int:
        return self.cell_lefts[0] - _GAP


def draw_table_card(table: CardTable) -> bytes:
    layout = _choose_layout(table)
    names = _fit_names(table, layout)
    row_pitch = layout.scale.row_height + _GAP
    sections = [section for section in table.sections if section.rows]
    heading_count = any(table.headings) + sum(bool(section.heading) for section in sections)
    table_height = heading_count * _HEADING_HEIGHT + len(table.rows) * row_pitch
    height = _TITLE_BLOCK_HEIGHT + table_height + len(table.footnotes) * _FOOTNOTE_HEIGHT + _MARGIN
    image = Image.new("RGB", (_WIDTH, height), NAVY)
    _draw_line(image, table.title, _TITLE_Y, _TITLE_FONT_SIZE, WHITE)
    _draw_line(image, table.subtitle, _SUBTITLE_Y, _SMALL_FONT_SIZE, PALE_BLUE)
    top = _TITLE_BLOCK_HEIGHT
    if any(table.headings):
        for heading, left, width in zip(table.headings, layout.cell_lefts, layout.cell_widths, strict=True):
            draw_text(image, heading, left + width // 2, top + _HEADING_HEIGHT // 2, _HEADING_FONT_SIZE, PALE_BLUE)
        top += _HEADING_HEIGHT
    for heading, rows in sections:
        if heading:
            _draw_line(image, heading, top + _HEADING_HEIGHT // 2, _SMALL_FONT_SIZE, PALE_BLUE)
            top += _HEADING_HEIGHT
        for row in rows:
            _draw_name(image, layout, top, row, *names[row.name])
            _draw_cells(image, layout, top, row)
            top += row_pitch
    for footnote in table.footnotes:
        top += _FOOTNOTE_HEIGHT
        _draw_line(image, footnote, top - _MARGIN, _SMALL_FONT_SIZE, PALE_BLUE)
    return encode_png(image)


def _choose_layout(table: CardTable) -> _Layout:
    """Return the largest scale that leaves _MIN_NAME_WIDTH for names, or else the smallest."""
    rows = table.rows
    movement_width = max(map(_measure_badge, rows))
    label_width = max(measure_text(row.label, _SMALL_FONT_SIZE) for row in rows) + 2 * _NAME_PADDING + _GAP
    if any(row.label and not row.label.isdigit() for row in rows):
        label_width += _TITLE_LABEL_GAP
    for scale in _SCALES:
        cell_widths = [
            max(
                measure_text(heading, _HEADING_FONT_SIZE) + scale.cell_padding,
                *(measure_text(row.cells[index].text, scale.font_size) + 2 * scale.cell_padding for row in rows),
            )
            for index, heading in enumerate(table.headings)
        ]
        layout = _Layout(scale, label_width, cell_widths)
        if layout.name_right - layout.name_left - movement_width >= _MIN_NAME_WIDTH:
            break
    return layout


def _fit_names(table: CardTable, layout: _Layout) -> dict[str, tuple[str, int]]:
    """Map each row's name to the text to draw and its font size."""
    font_size, column_width = layout.scale.font_size, layout.name_right - _GAP - layout.name_left
    small_size = min(font_size, _MIN_NAME_FONT_SIZE)
    names = {row.name: get_drawable_name(row.name, "…") for row in table.rows}
    max_widths = {names[row.name]: column_width - _measure_badge(row) for row in table.rows}
    texts = abbreviate_names(max_widths, lambda text: measure_text(text, small_size))
    return {
        name: (texts[drawable], font_size if measure_text(drawable, font_size) <= max_widths[drawable] else small_size)
        for name, drawable in names.items()
    }


def _measure_badge(row: CardRow) -> int:
    return measure_text(row.movement_text, _HEADING_FONT_SIZE) + 2 * _BADGE_PADDING if row.movement else 0


def _get_row_colours(row: CardRow) -> tuple[str, str]:
    """Return the foreground and background."""
    if row.is_leader:
        return NAVY, GOLD
    return (WHITE, BLUE) if row.label else (PALE_BLUE, DARK_BLUE)


def _draw_line(image: Image.Image, text: str, centre_y: int, font_size: int, colour: str) -> None:
    drawable_words = " ".join(get_drawable_name(word, "…") for word in text.split())  # a season's name may be in it
    text = truncate_to_width(get_drawable_name(text, drawable_words), font_size, _CONTENT_WIDTH)
    draw_text(image, text, _MARGIN, centre_y, font_size, colour, "lm")


def _draw_name(image: Image.Image, layout: _Layout, top: int, row: CardRow, name: str, font_size: int) -> None:
    foreground, background = _get_row_colours(row)
    centre_y, right = top + layout.scale.row_height // 2, layout.name_right - _GAP
    image.paste(background, (_MARGIN, top, layout.name_right, top + layout.scale.row_height))
    label_colour = foreground if row.is_leader else PALE_BLUE
    draw_text(image, row.label, _MARGIN + _NAME_PADDING, centre_y, _SMALL_FONT_SIZE, label_colour, "lm")
    draw_text(image, name, layout.name_left, centre_y, font_size, foreground, "lm")
    if row.movement:
        box = (right - _measure_badge(row), centre_y - _BADGE_HEIGHT // 2, right, centre_y + _BADGE_HEIGHT // 2)
        ImageDraw.Draw(image).rounded_rectangle(box, 2 * _BADGE_PADDING, NAVY)
        colour = GREEN if row.movement > 0 else RED
        draw_text(image, row.movement_text, right - _BADGE_PADDING, centre_y, _HEADING_FONT_SIZE, colour, "rm")


def _draw_cells(image: Image.Image, layout: _Layout, top: int, row: CardRow) -> None:
    bottom = top + layout.scale.row_height
    for index, (cell, left, width) in enumerate(zip(row.cells, layout.cell_lefts, layout.cell_widths, strict=True)):
        foreground, background = _get_row_colours(row) if index == 0 else (WHITE if row.label else PALE_BLUE, DARK_BLUE)
        image.paste(background, (left, top, left + width, bottom))
        if cell.is_best:  # underlined, so that colour is not the only indicator
            foreground = GOLD
            image.paste(GOLD, (left, bottom - _UNDERLINE_HEIGHT, left + width, bottom))
        draw_text(image, cell.text, left + width // 2, (top + bottom) // 2, layout.scale.font_size, foreground)

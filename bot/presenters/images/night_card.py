"""The night card: bowlers by games."""

from PIL import Image

from bot.presenters.abbreviation import abbreviate_names
from bot.presenters.formatting import format_ordinal
from bot.presenters.images.style import (
    BLUE,
    DARK_BLUE,
    GOLD,
    NAVY,
    PALE_BLUE,
    WHITE,
    draw_text,
    encode_png,
    get_drawable_name,
    measure_text,
)
from bot.presenters.night_grid import UNRANKED_HEADING, Grid, GridRow

# In pixels. A phone displays the image at about half size.
_WIDTH, _MARGIN, _GAP = 780, 12, 6
_HEADER_HEIGHT, _HEADER_TEXT_Y = 44, 24
_ROW_HEIGHT, _UNDERLINE_HEIGHT = 60, 6
_RANK_WIDTH, _NAME_PADDING, _TOTAL_WIDTH = 48, 8, 136
_NAME_LEFT = _MARGIN + _RANK_WIDTH
_TOTAL_LEFT = _WIDTH - _MARGIN - _TOTAL_WIDTH
_WIDE_COLUMN_WIDTH, _NARROW_COLUMN_WIDTH = 110, 84
_HEADER_FONT_SIZE, _RANK_FONT_SIZE = 24, 28
_ROW_FONT_SIZE, _TOTAL_FONT_SIZE = 32, 36

_MAX_WIDE_COLUMNS = 3
_MAX_GAME_COLUMNS = 5  # further games wrap to a new section

type ColourPair = tuple[str, str]  # (foreground, background)


def draw_night_card(grid: Grid) -> bytes:
    column_groups = grid.split_columns(_MAX_GAME_COLUMNS)
    column_count = len(column_groups[0])
    column_width = _WIDE_COLUMN_WIDTH if column_count <= _MAX_WIDE_COLUMNS else _NARROW_COLUMN_WIDTH
    cell_width = column_width - _GAP
    games_left = _TOTAL_LEFT - column_width * column_count
    max_widths = dict.fromkeys(map(_get_row_name, grid.rows), games_left - _GAP - _NAME_LEFT - _NAME_PADDING)
    names = abbreviate_names(max_widths, lambda text: measure_text(text, _ROW_FONT_SIZE))
    heading_count = 2 if grid.first_unranked_row else 1
    section_height = heading_count * _HEADER_HEIGHT + len(grid.rows) * (_ROW_HEIGHT + _GAP)
    image = Image.new("RGB", (_WIDTH, len(column_groups) * section_height + _GAP), NAVY)
    for section_index, game_numbers in enumerate(column_groups):
        top = section_index * section_height
        has_totals = section_index == len(column_groups) - 1
        column_lefts = {number: games_left + column_width * index for index, number in enumerate(game_numbers)}
        for number, left in column_lefts.items():
            _draw_heading(image, f"G{number}", left, top, cell_width)
        if has_totals:
            _draw_heading(image, grid.total_heading, _TOTAL_LEFT, top, _TOTAL_WIDTH)
        row_top = top + _HEADER_HEIGHT
        for row in grid.rows:
            if row is grid.first_unranked_row:
                draw_text(
                    image, UNRANKED_HEADING, _MARGIN, row_top + _HEADER_TEXT_Y, _HEADER_FONT_SIZE, PALE_BLUE, "lm"
                )
                row_top += _HEADER_HEIGHT
            _draw_name(image, row_top, games_left - _GAP, row, names[_get_row_name(row)])
            _draw_games(image, row_top, column_lefts, cell_width, row)
            if has_totals:
                colours = _get_row_colours(row)
                _draw_cell(image, row.total, _TOTAL_LEFT, row_top, _TOTAL_WIDTH, _TOTAL_FONT_SIZE, colours)
            row_top += _ROW_HEIGHT + _GAP
    return encode_png(image)


def _get_row_name(row: GridRow) -> str:
    return get_drawable_name(row.name, f"{format_ordinal(row.rank)} place" if row.rank and row.is_ranked else "…")


def _get_row_colours(row: GridRow) -> ColourPair:
    if row.rank is None:
        return PALE_BLUE, NAVY
    if not row.is_ranked:
        return PALE_BLUE, DARK_BLUE
    return (NAVY, GOLD) if row.rank == 1 else (WHITE, BLUE)


def _draw_heading(image: Image.Image, text: str, left: int, top: int, width: int) -> None:
    draw_text(image, text, left + width // 2, top + _HEADER_TEXT_Y, _HEADER_FONT_SIZE, PALE_BLUE)


def _draw_name(image: Image.Image, top: int, right: int, row: GridRow, name: str) -> None:
    foreground, background = _get_row_colours(row)
    centre_y = top + _ROW_HEIGHT // 2
    image.paste(background, (_MARGIN, top, right, top + _ROW_HEIGHT))
    if row.rank and row.is_ranked:
        draw_text(image, str(row.rank), _MARGIN + _RANK_WIDTH // 2, centre_y, _RANK_FONT_SIZE, foreground)
    draw_text(image, name, _NAME_LEFT, centre_y, _ROW_FONT_SIZE, foreground, "lm")


def _draw_games(image: Image.Image, top: int, column_lefts: dict[int, int], width: int, row: GridRow) -> None:
    foreground, background = (WHITE, DARK_BLUE) if row.rank else (PALE_BLUE, NAVY)
    bottom = top + _ROW_HEIGHT
    for number, left in column_lefts.items():
        cell = row.cells.get(number)
        text = str(cell.pins) if cell else "–"
        has_won = cell is not None and cell.has_won
        _draw_cell(image, text, left, top, width, _ROW_FONT_SIZE, (GOLD if has_won else foreground, background))
        if has_won:  # underlined, so that colour is not the only indicator
            image.paste(GOLD, (left, bottom - _UNDERLINE_HEIGHT, left + width, bottom))


def _draw_cell(
    image: Image.Image, text: str, left: int, top: int, width: int, font_size: int, colours: ColourPair
) -> None:
    foreground, background = colours
    image.paste(background, (left, top, left + width, top + _ROW_HEIGHT))
    draw_text(image, text, left + width // 2, top + _ROW_HEIGHT // 2, font_size, foreground)

"""The chart of a bowler's totals over time."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from bot.presenters.images.style import (
    GOLD,
    NAVY,
    PALE_BLUE,
    WHITE,
    draw_text,
    encode_png,
    get_drawable_name,
    truncate_to_width,
)
from scoring.rules import PERFECT_SCORE
from scoring.stats import compute_moving_average

type Point = tuple[float, float]

_GRID_LINE_COLOUR, _DOT_COLOUR = "#2a3a6a", "#6f9bff"

# In pixels. A phone displays the image at about half size.
_WIDTH, _HEIGHT = 780, 504
_PLOT_LEFT, _PLOT_TOP, _PLOT_WIDTH, _PLOT_HEIGHT = 84, 104, 672, 348
_PLOT_RIGHT = _PLOT_LEFT + _PLOT_WIDTH
_TITLE_Y, _LEGEND_Y, _DATES_Y = 34, 80, 478
_TITLE_FONT_SIZE, _LABEL_FONT_SIZE = 34, 26
_TICK_LABEL_GAP, _HIGH_GAME_LABEL_GAP = 10, 8
_PADDING_X, _PADDING_TOP, _PADDING_BOTTOM = 30, 44, 12  # inside the plot, for the dots and the high game's label
_GRID_LINE_WIDTH, _AVERAGE_LINE_WIDTH = 2, 5
_MIN_DOT_RADIUS, _MAX_DOT_RADIUS = 2.5, 9.0
_DOT_RADIUS_SCALE = 50  # divided by the square root of the game count, which keeps the dots' total area constant
_SUPERSAMPLING_FACTOR = 3

_AXIS_MARGIN_PINS = 15
_TICK_STEPS = (10, 20, 25, 50, 100)
_MAX_TICK_INTERVALS = 5
_WINDOW_SIZE_BY_MIN_GAME_COUNT = {0: 3, 20: 10, 200: 50, 5000: 500}


class _ScoreAxis(NamedTuple):
    minimum: int
    maximum: int

    def convert_to_y(self, total: float) -> float:
        """Return the distance in pixels from the top of the plot."""
        fraction = (self.maximum - total) / (self.maximum - self.minimum)
        return _PADDING_TOP + fraction * (_PLOT_HEIGHT - _PADDING_TOP - _PADDING_BOTTOM)

    def compute_ticks(self) -> list[int]:
        step = next(step for step in _TICK_STEPS if self.maximum - self.minimum <= step * _MAX_TICK_INTERVALS)
        return [tick for tick in range(0, self.maximum + 1, step) if tick >= self.minimum]


def draw_chart(name: str, totals: Sequence[int], first_date: str, last_date: str) -> bytes:
    """Return a PNG of `totals`, which are in chronological order."""
    axis = _ScoreAxis(max(min(totals) - _AXIS_MARGIN_PINS, 0), min(max(totals) + _AXIS_MARGIN_PINS, PERFECT_SCORE))
    image = Image.new("RGB", (_WIDTH, _HEIGHT), NAVY)
    title = truncate_to_width(get_drawable_name(name, "Scores"), _TITLE_FONT_SIZE, _PLOT_WIDTH)
    draw_text(image, title, _PLOT_LEFT, _TITLE_Y, _TITLE_FONT_SIZE, WHITE, "lm")
    _draw_axis(image, axis)
    _draw_dates(image, first_date, last_date)
    points = _compute_points(totals, axis)
    radius = max(_MIN_DOT_RADIUS, min(_MAX_DOT_RADIUS, _DOT_RADIUS_SCALE / len(totals) ** 0.5))
    _draw_points(image, points, radius, _DOT_COLOUR)
    draw_text(image, "● Each game", _PLOT_LEFT, _LEGEND_Y, _LABEL_FONT_SIZE, _DOT_COLOUR, "lm")
    _draw_moving_average(image, totals, axis)
    high_game = max(totals)
    x, y = points[totals.index(high_game)]
    baseline = _PLOT_TOP + round(y - radius) - _HIGH_GAME_LABEL_GAP
    draw_text(image, str(high_game), _PLOT_LEFT + round(x), baseline, _LABEL_FONT_SIZE, WHITE, "ms")
    return encode_png(image)


def _compute_points(values: Sequence[float], axis: _ScoreAxis) -> list[Point]:
    """Return plot coordinates, spaced by index rather than by date so that one night's games do not overlap."""
    spacing = (_PLOT_WIDTH - 2 * _PADDING_X) / len(values)
    return [(_PADDING_X + (index + 0.5) * spacing, axis.convert_to_y(value)) for index, value in enumerate(values)]


def _draw_axis(image: Image.Image, axis: _ScoreAxis) -> None:
    for tick in axis.compute_ticks():
        y = _PLOT_TOP + round(axis.convert_to_y(tick))
        top = y - _GRID_LINE_WIDTH // 2
        image.paste(_GRID_LINE_COLOUR, (_PLOT_LEFT, top, _PLOT_RIGHT, top + _GRID_LINE_WIDTH))
        draw_text(image, str(tick), _PLOT_LEFT - _TICK_LABEL_GAP, y, _LABEL_FONT_SIZE, PALE_BLUE, "rm")


def _draw_dates(image: Image.Image, first_date: str, last_date: str) -> None:
    if first_date == last_date:
        draw_text(image, first_date, _PLOT_LEFT + _PLOT_WIDTH // 2, _DATES_Y, _LABEL_FONT_SIZE, PALE_BLUE)
    else:
        draw_text(image, first_date, _PLOT_LEFT, _DATES_Y, _LABEL_FONT_SIZE, PALE_BLUE, "lm")
        draw_text(image, last_date, _PLOT_RIGHT, _DATES_Y, _LABEL_FONT_SIZE, PALE_BLUE, "rm")


def _draw_moving_average(image: Image.Image, totals: Sequence[int], axis: _ScoreAxis) -> None:
    window_size = max(size for min_count, size in _WINDOW_SIZE_BY_MIN_GAME_COUNT.items() if len(totals) >= min_count)
    points = _compute_points(compute_moving_average(totals, window_size), axis)
    _draw_points(image, points, _AVERAGE_LINE_WIDTH / 2, GOLD, is_connected=True)
    draw_text(image, f"━ Average of last {window_size}", _PLOT_RIGHT, _LEGEND_Y, _LABEL_FONT_SIZE, GOLD, "rm")


def _draw_points(
    image: Image.Image, points: Sequence[Point], radius: float, colour: str, *, is_connected: bool = False
) -> None:
    """Draw a circle at each point, optionally joined by a line. ImageDraw has no anti-aliasing, so supersample."""
    scale = _SUPERSAMPLING_FACTOR
    mask = Image.new("L", (_PLOT_WIDTH * scale, _PLOT_HEIGHT * scale))
    draw = ImageDraw.Draw(mask)
    distinct_points = list(dict.fromkeys((round(x * scale), round(y * scale)) for x, y in points))
    for point in distinct_points:
        draw.circle(point, int(radius * scale), "white")
    if is_connected:
        draw.line(distinct_points, "white", round(2 * radius * scale))
    image.paste(colour, (_PLOT_LEFT, _PLOT_TOP), mask.reduce(scale))

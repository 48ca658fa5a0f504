"""Tests of the PNG images, through their decoded pixels."""

import subprocess
import sys
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from bot.presenters.images.chart import draw_chart

DOT_COLOUR, AVERAGE_COLOUR, LABEL_COLOUR = (0x6F, 0x9B, 0xFF), (0xFF, 0xCC, 0x33), (0xFF, 0xFF, 0xFF)
COLOUR_TOLERANCE = 16  # the palette is quantized
PLOT_BOX = (84, 104, 756, 452)


def draw_plot(totals):
    png = draw_chart("Ann", totals, "20 Mar", "20 Mar")
    return Image.open(BytesIO(png)).convert("RGB").crop(PLOT_BOX)


def find_bounding_box(image, colour):
    difference = ImageChops.difference(image, Image.new("RGB", image.size, colour))
    red, green, blue = difference.point(lambda value: 255 if value <= COLOUR_TOLERANCE else 0).split()
    return ImageChops.darker(ImageChops.darker(red, green), blue).getbbox()


def run_python(code):
    root = Path(__file__).parents[2]
    return subprocess.run([sys.executable, "-c", code], cwd=root, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    "totals",
    [[0, 0, 0], [0, 150, 300], [150, 150, 150], [300, *range(100, 139)], [index * 7 % 301 for index in range(50_000)]],
    ids=lambda totals: f"{len(totals)} games up to {max(totals)}",
)
def test_dots_and_high_game_label_are_inside_the_plot(totals):
    plot = draw_plot(totals)
    dots, label = find_bounding_box(plot, DOT_COLOUR), find_bounding_box(plot, LABEL_COLOUR)
    for left, top, right, bottom in (dots, label):
        assert 0 < left < right < plot.width
        assert 0 < top < bottom < plot.height
    assert label[3] < dots[1]


@pytest.mark.parametrize(("totals", "expected_third"), [([200, 90, 120], 0), ([90, 200, 120], 1), ([90, 120, 200], 2)])
def test_label_is_at_the_high_game(totals, expected_third):
    plot = draw_plot(totals)
    left, _, right, _ = find_bounding_box(plot, LABEL_COLOUR)
    assert left * 3 // plot.width == right * 3 // plot.width == expected_third


def test_moving_average_ends_at_the_mean():
    plot = draw_plot([100, 200])
    _, dots_top, _, dots_bottom = find_bounding_box(plot, DOT_COLOUR)
    _, line_top, _, _ = find_bounding_box(plot, AVERAGE_COLOUR)
    assert line_top == pytest.approx((dots_top + dots_bottom) / 2, abs=5)


def test_drawing_the_first_images_imports_no_library():
    code = """
import sys
from bot.presenters.images.chart import draw_chart
from bot.presenters.images.night_card import draw_night_card
from bot.presenters.night_grid import Grid, GridCell, GridRow
imported = set(sys.modules)
draw_night_card(Grid([1], "Total", [GridRow("Zo\\u00eb", 1, {1: GridCell(150)}, "150")]))
draw_chart("Ann", [150, 160, 170], "undated", "20 Mar")
print(sorted(set(sys.modules) - imported - sys.stdlib_module_names), "matplotlib" in sys.modules)
"""
    assert run_python(code) == "[] False\n"


def test_score_subcommand_imports_neither_pillow_nor_discord():
    code = """
import sys
from bot.cli import main
main(["score", "X 72"])
print(sorted({"PIL", "discord"} & set(sys.modules)))
"""
    assert run_python(code).endswith("\n[]\n")

"""Randomized visual styles of scoring systems."""

from dataclasses import dataclass, replace
from pathlib import Path

import matplotlib

FONT_DIRECTORY = Path(matplotlib.get_data_path()) / "fonts/ttf"
FONT_NAMES = (
    "DejaVuSans",
    "DejaVuSans-Bold",
    "DejaVuSans-BoldOblique",
    "DejaVuSansMono",
    "DejaVuSansMono-Bold",
    "DejaVuSerif-Bold",
    "STIXGeneral",
    "STIXGeneralBol",
    "cmss10",
    "cmtt10",
)
DARK_COLORS = ("#000000", "#101840", "#0848c8", "#601020", "#105030", "#402070", "#303030")
LIGHT_COLORS = ("#ffffff", "#f4f0d8", "#c8e0ff", "#ffe070", "#d0f0d0")
DARK_THEME_PROBABILITY = 0.7
TOTALS_AT_RIGHT_PROBABILITY = 0.3
NAMES_ABOVE_PROBABILITY = 0.25
HEADER_PROBABILITY = 0.85
TOTAL_COLUMN_PROBABILITY = 0.75
HANDICAP_PROBABILITY = 0.2
PIN_DIAGRAM_PROBABILITY = 0.5


@dataclass(frozen=True)
class ScreenStyle:
    """Lengths are in pixels."""

    font_path: Path
    background_colors: tuple[str, str]  # rows alternate between them
    text_color: str
    marks_color: str
    border_color: str
    border_width: int
    marks_font_size: int
    totals_font_size: int
    line_spacing: float  # line height divided by font size
    tenth_width: int
    boxed_balls: tuple[int, ...]  # indices of the balls that have their own border
    strike_slot: float
    miss_symbol: str
    totals_at_right: bool
    names_above: bool
    has_header: bool
    has_total_column: bool
    y_scale: float  # applied to the whole screen
    bowler_count: int
    has_running_totals: bool = True
    has_graphics: bool = False
    has_handicap: bool = False
    has_pins: bool = False
    has_surnames: bool = False
    frames_per_line: int = 10
    frame_width: int = 100


def generate_style(kind, rng):
    is_dark = kind != "printout" and rng.random() < DARK_THEME_PROBABILITY
    background_colors, text_colors = (DARK_COLORS, LIGHT_COLORS) if is_dark else (LIGHT_COLORS, DARK_COLORS[:2])
    text_color = rng.choice(text_colors)
    tenth_width = rng.choice([100, 125, 150, 150])
    style = ScreenStyle(
        font_path=FONT_DIRECTORY / f"{rng.choice(FONT_NAMES)}.ttf",
        background_colors=(rng.choice(background_colors), rng.choice(background_colors)),
        text_color=text_color,
        marks_color=rng.choice([text_color, rng.choice(text_colors)]),
        border_color=rng.choice([text_color, "#8090a0"]),
        border_width=rng.choice([0, 1, 2, 2, 3, 4]),
        marks_font_size=rng.randint(28, 38 if tenth_width == 100 else 46),
        totals_font_size=rng.randint(32, 44),
        line_spacing=rng.uniform(1.1, 1.6),
        tenth_width=tenth_width,
        boxed_balls=rng.choice([(), (), (1, 2), (0, 1, 2)]),
        strike_slot=rng.choice([0, 0.5, 1, 1]),
        miss_symbol=rng.choice("----0"),
        totals_at_right=rng.random() < TOTALS_AT_RIGHT_PROBABILITY,
        names_above=rng.random() < NAMES_ABOVE_PROBABILITY,
        has_header=rng.random() < HEADER_PROBABILITY,
        has_total_column=rng.random() < TOTAL_COLUMN_PROBABILITY,
        y_scale=rng.uniform(0.9, 1.25),
        bowler_count=rng.randint(2, 5),
        has_handicap=rng.random() < HANDICAP_PROBABILITY,
    )
    return replace(style, **_generate_overrides(kind, rng))


def _generate_overrides(kind, rng):
    app = {"names_above": True, "has_total_column": False, "has_handicap": False, "y_scale": 1}
    app |= {"bowler_count": rng.randint(1, 3), "has_pins": rng.random() < PIN_DIAGRAM_PROBABILITY}
    printout = {
        "background_colors": ("#ffffff", "#ececec"),
        "names_above": False,
        "has_surnames": True,
        "has_handicap": True,
    }
    if kind == "wide app":
        frame_width = rng.choice([250, 400, 550])
        wide_frames = {
            "frame_width": frame_width,
            "tenth_width": frame_width,
            "frames_per_line": rng.choice([5, 5, 10]),
        }
        return app | wide_frames | {"bowler_count": rng.randint(1, 2)}
    if kind == "distant":
        return {"marks_font_size": rng.randint(12, 18)}
    return {
        "console": {"y_scale": rng.uniform(1.3, 2), "bowler_count": rng.randint(2, 3)},
        "graphics": {"has_graphics": True, "strike_slot": 1},
        "no running totals": {"has_running_totals": False, "has_header": True, "has_total_column": True},
        "unfinished": {"has_total_column": True},
        "printout": printout,
        "app": app,
        "wrapped app": app | {"frames_per_line": rng.choice([5, 5, 6])},
    }.get(kind, {})

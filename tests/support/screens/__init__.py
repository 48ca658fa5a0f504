"""Seeded synthetic images of score screens, printouts and apps, with their ground truth."""

from random import Random
from typing import NamedTuple

from bot.parsers.photo.screen import ScreenRow
from tests.support.screens import camera
from tests.support.screens.rendering import generate_bowler_games, render_screen
from tests.support.screens.styles import generate_style

IMAGE_KINDS = (
    "overhead",
    "console",
    "graphics",
    "no running totals",
    "unfinished",
    "two screens",
    "small",
    "sideways",
    "printout",
    "app",
    "wrapped app",
    "wide app",
    "distant",
)
JPEG_QUALITY_RANGE = (55, 92)


class Sample(NamedTuple):
    data: bytes  # a JPEG
    rows: list[ScreenRow]


def generate_sample(kind, seed):
    rng = Random(f"{kind} {seed}")
    style = generate_style(kind, rng)
    screens, rows = [], []
    for _ in range(2 if kind == "two screens" else 1):
        bowlers = generate_bowler_games(rng, style.bowler_count, are_finished=kind != "unfinished")
        screens.append(render_screen(bowlers, style, rng))
        rows += [ScreenRow(bowler.name, bowler.game.total, str(bowler.game)) for bowler in bowlers]
    image = (
        camera.simulate_screenshot(screens[0], kind, rng)
        if "app" in kind
        else camera.simulate_photo(screens, kind, rng)
    )
    return Sample(camera.encode_jpeg(image, quality=rng.randint(*JPEG_QUALITY_RANGE)), rows)

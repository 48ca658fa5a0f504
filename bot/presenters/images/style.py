"""Colours, text rendering and PNG encoding shared by all images."""

import unicodedata
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

# Pillow would otherwise import ImagePalette and PngImagePlugin while it encodes the first image.
from PIL import Image, ImageDraw, ImageFont, ImagePalette, PngImagePlugin  # noqa: F401

from bot.presenters.formatting import is_right_to_left

NAVY, DARK_BLUE, BLUE, SLATE_BLUE = "#0b1430", "#182c64", "#284eaa", "#546eb4"
WHITE, PALE_BLUE, GOLD, RED, GREEN = "#ffffff", "#c4d2f4", "#ffcc33", "#ff6e64", "#5fdd8f"
_FONT_PATH = Path(__file__).with_name("DejaVuSans-Bold.ttf")
_PALETTE_SIZE = 64
_PNG_COMPRESSION_LEVEL = 3
_CACHE_SIZE = 1024
_GLYPH_CHECK_FONT_SIZE = 32
_NONCHARACTER = "\uffff"


def encode_png(image: Image.Image) -> bytes:
    buffer = BytesIO()
    buffer.name = "image.png"  # selects the format; passing `format` instead imports four more plugins
    image.quantize(_PALETTE_SIZE, Image.Quantize.FASTOCTREE).save(buffer, compress_level=_PNG_COMPRESSION_LEVEL)
    return buffer.getvalue()


@lru_cache(_CACHE_SIZE)
def measure_text(text: str, font_size: int) -> int:
    return round(_load_font(font_size).getlength(text))


def truncate_to_width(text: str, font_size: int, max_width: int) -> str:
    while len(text) > 1 and measure_text(text, font_size) > max_width:
        text = text[:-2] + "…"
    return text


def get_drawable_name(name: str, fallback: str) -> str:
    """Remove symbols that the font lacks. Return `fallback` if `name` is right-to-left or has an unsupported letter."""
    name = unicodedata.normalize("NFKC", name)
    supported_text = " ".join("".join(filter(_has_glyph, name)).split())
    # Without a shaping engine, right-to-left scripts render reversed and unjoined.
    if not supported_text or is_right_to_left(name) or not all(_has_glyph(char) for char in name if char.isalnum()):
        return fallback
    return supported_text


def is_drawable(name: str) -> bool:
    """Safe to call on any thread."""
    return bool(get_drawable_name(name, fallback=""))


def draw_text(image: Image.Image, text: str, x: int, y: int, font_size: int, colour: str, anchor: str = "mm") -> None:
    mask, left, top = _render_text_mask(text, font_size, anchor)
    image.paste(colour, (x + left, y + top), mask)


@lru_cache(_CACHE_SIZE)
def _render_text_mask(text: str, font_size: int, anchor: str) -> tuple[Image.Image, int, int]:
    """Return the mask and its offset from the anchor. Cached, since marks and totals recur."""
    left, top, right, bottom = map(int, _load_font(font_size).getbbox(text, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, "white", _load_font(font_size), anchor)
    return mask, left, top


@cache
def _load_font(font_size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(_FONT_PATH, font_size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(_CACHE_SIZE)
def _has_glyph(char: str) -> bool:
    """Return True if `char` renders differently from the font's missing-glyph box."""
    if char.isascii() and char.isprintable():
        return True
    font = _load_font.__wrapped__(_GLYPH_CHECK_FONT_SIZE)  # uncached, since the image thread owns the cached fonts
    return bytes(font.getmask(char)) != bytes(font.getmask(_NONCHARACTER))

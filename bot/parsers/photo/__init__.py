"""OCR pipeline that converts an image of a score screen to entries. `reader.read_screen` runs its stages."""

from importlib.util import find_spec

from bot.parsers.photo.screen import Screen


def is_installed() -> bool:
    return all(map(find_spec, ("rapidocr", "onnxruntime", "pillow_heif")))


def parse_photo(data: bytes) -> Screen:
    """Run `read_screen` on `data`. Call it in the worker process, since it loads the models. Raises UserError."""
    from bot.parsers.photo import reader

    return reader.read_screen(data)

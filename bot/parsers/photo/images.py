"""Image decoding and cropping. A point is a complex number, x + yj, with the y axis pointing down."""

import io
import warnings
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageOps, ImageStat
from pillow_heif import register_heif_opener

from bot.errors import UserError
from bot.parsers.photo.screen import MAX_JPEG_PIXELS, MAX_LOSSLESS_PIXELS, MAX_PHOTO_BYTES

type ImageArray = cv2.typing.MatLike  # shape (height, width, 3) in BGR order, or (height, width) for one channel

SUPPORTED_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "AVIF", "HEIF")
MAX_SIDE_PIXELS = 3000
MAX_INTENSITY = 255
_SIZE_LIMIT_ADVICE = "Send a smaller copy, or a screenshot of it."
_BYTES_PER_MEGABYTE = 2**20
_PIXELS_PER_MEGAPIXEL = 10**6

register_heif_opener()


class BoundingBox(NamedTuple):
    """A rotated rectangle, optionally sheared to approximate perspective."""

    center: complex
    width: float
    height: float
    x_axis: complex = 1  # unit vector in the text direction
    shear: float = 0  # x displacement per unit of y

    @property
    def y_axis(self) -> complex:
        return self.x_axis * complex(self.shear, 1)

    def translate(self, dx: float = 0, dy: float = 0) -> BoundingBox:
        center = self.center + dx * self.x_axis + dy * self.y_axis
        return BoundingBox(center, self.width, self.height, self.x_axis, self.shear)

    def resize(self, width: float, height: float) -> BoundingBox:
        return BoundingBox(self.center, width, height, self.x_axis, self.shear)

    def scale(self, x_factor: float, y_factor: float) -> BoundingBox:
        return self.resize(self.width * x_factor, self.height * y_factor)

    def get_offset(self, point: complex) -> complex:
        """Return `point` in the box's coordinate system, relative to its center."""
        offset = (point - self.center) / self.x_axis
        return offset - self.shear * offset.imag

    def contains_point(self, point: complex) -> bool:
        offset = self.get_offset(point)
        return abs(offset.real) <= self.width / 2 and abs(offset.imag) <= self.height / 2


def get_image_bounds(image: ImageArray) -> BoundingBox:
    height, width = image.shape[:2]
    return BoundingBox(complex(width - 1, height - 1) / 2, width, height)


def crop_image(image: ImageArray, box: BoundingBox, width: int, height: int) -> ImageArray:
    """Return the contents of `box`, rectified and resampled to `width` by `height` pixels."""
    # warpAffine aliases when it downsamples, so warp at full resolution and then resize.
    full_width, full_height = max(width, round(box.width)), max(height, round(box.height))
    x_step = box.x_axis * box.width / full_width
    y_step = box.y_axis * box.height / full_height
    origin = box.center - x_step * (full_width - 1) / 2 - y_step * (full_height - 1) / 2
    matrix = np.array([[x_step.real, y_step.real, origin.real], [x_step.imag, y_step.imag, origin.imag]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(image, matrix, (full_width, full_height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(crop, (width, height), interpolation=cv2.INTER_AREA)


def load_image(data: bytes) -> ImageArray:
    """Decode `data` and apply its EXIF orientation. Raises UserError if it is oversized or not a supported image."""
    if len(data) > MAX_PHOTO_BYTES:
        raise UserError(f"That picture is over {MAX_PHOTO_BYTES // _BYTES_PER_MEGABYTE} MB.", _SIZE_LIMIT_ADVICE)
    try:
        with warnings.catch_warnings(action="ignore"):  # Pillow warns about sizes that _decode_image rejects
            return _decode_image(data)
    except Image.DecompressionBombError:
        raise _build_pixel_limit_error(MAX_JPEG_PIXELS) from None
    except OSError, SyntaxError, ValueError, EOFError, RuntimeError:  # the last two are from HEIC and AVIF
        raise UserError("I can't open that as a picture.", "Send it as a JPEG, PNG or WebP.") from None


def _decode_image(data: bytes) -> ImageArray:
    image: Image.Image = Image.open(io.BytesIO(data), formats=SUPPORTED_FORMATS)
    max_pixels = MAX_JPEG_PIXELS if image.format in ("JPEG", "MPO") else MAX_LOSSLESS_PIXELS
    if image.width * image.height > max_pixels:
        raise _build_pixel_limit_error(max_pixels)
    if image.mode.startswith("I;16"):  # Pillow's conversion clips these values instead of scaling them
        image = image.point(lambda intensity: intensity / (MAX_INTENSITY + 1)).convert("L")
    elif image.has_transparency_data:
        image = _fill_background(image if image.mode == "RGBA" else image.convert("RGBA"))
    image.thumbnail((MAX_SIDE_PIXELS, MAX_SIDE_PIXELS), reducing_gap=1)
    ImageOps.exif_transpose(image, in_place=True)
    image = image.convert("RGB")
    return np.frombuffer(image.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)


def _fill_background(image: Image.Image) -> Image.Image:
    """Composite the RGBA `image` over white if its visible pixels are dark, and otherwise over black."""
    alpha = image.getchannel("A")
    is_dark = ImageStat.Stat(image.convert("L"), alpha).mean[0] < MAX_INTENSITY / 2
    background = Image.new("RGB", image.size, "white" if is_dark else "black")
    background.paste(image, mask=alpha)
    background.info = image.info  # includes the EXIF orientation
    return background


def _build_pixel_limit_error(max_pixels: int) -> UserError:
    return UserError(f"That picture is over {max_pixels // _PIXELS_PER_MEGAPIXEL} megapixels.", _SIZE_LIMIT_ADVICE)

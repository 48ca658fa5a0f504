"""Simulate a photo or screenshot of a rendered screen: perspective, glare, blur, noise and JPEG compression."""

import io

import cv2
import numpy as np
from PIL import Image

SCENE_WIDTH_PIXELS, SCENE_HEIGHT_PIXELS = 2000, 1500
PHONE_SIZES_PIXELS = [(750, 1500), (1080, 2160), (1170, 2340)]
DESKTOP_SIZES_PIXELS = [(1920, 1080), (2560, 1440)]
SCREENSHOT_TOP_PIXELS = 200

SMALL_WIDTH_FRACTION_RANGE = (0.75, 0.9)
WIDTH_FRACTION_RANGE = (0.55, 0.88)
MAX_HEIGHT_FRACTION = 0.8

MIN_BLUR_SIGMA_PIXELS = 0.6
MAX_BLUR_SIGMA_PIXELS = 1.8
ANTIALIAS_SIGMA_PIXELS = 0.4
NOISE_INTENSITY_RANGE = (1, 7)
PHOTO_SIDE_PIXELS_BY_KIND = {"small": 480, "two screens": SCENE_WIDTH_PIXELS, "distant": 700}
PHOTO_SIDES_PIXELS = [1000, 1400, SCENE_WIDTH_PIXELS]
BACKGROUND_INTENSITY_RANGE = (0, 110)
BACKGROUND_GRID_SHAPE = (9, 12, 3)
X_PERSPECTIVE_RANGE = (-0.12, 0.12)
Y_PERSPECTIVE_RANGE = (-0.08, 0.08)
ROTATION_RANGE_DEGREES = (-7, 7)

CREASE_X_FRACTION_RANGE = (0.3, 0.7)
CREASE_SLOPE_RANGE = (-0.035, 0.035)
SHADOW_BRIGHTNESS_RANGE = (0.65, 0.85)
PAPER_BRIGHTNESS = 0.92
RIPPLE_AMPLITUDE_PIXELS = 3
RIPPLE_X_PIXELS_PER_RADIAN = 150
RIPPLE_Y_PIXELS_PER_RADIAN = 200

GLARE_Y_FRACTION_RANGE = (0.25, 0.75)
GLARE_INTENSITY_RANGE = (0, 190)
GLARE_RADIUS_RANGE_PIXELS = (60, 300)


def simulate_screenshot(screen, kind, rng):
    size = rng.choice(DESKTOP_SIZES_PIXELS if kind == "wide app" else PHONE_SIZES_PIXELS)
    canvas = Image.new("RGB", size, screen.getpixel((0, 0)))
    screen.thumbnail((canvas.width, canvas.height - SCREENSHOT_TOP_PIXELS))
    canvas.paste(screen, (0, SCREENSHOT_TOP_PIXELS))
    return canvas


def simulate_photo(screens, kind, rng):
    noise_rng = np.random.default_rng(rng.getrandbits(32))
    scene = _generate_background(noise_rng)
    for index, screen in enumerate(screens):
        screen_pixels = np.asarray(screen, np.float32)
        if kind == "printout":
            screen_pixels = _apply_crease(screen_pixels, rng)
        width_fraction = (
            rng.uniform(*SMALL_WIDTH_FRACTION_RANGE) if kind == "small" else rng.uniform(*WIDTH_FRACTION_RANGE)
        )
        _project_screen(
            scene,
            screen_pixels,
            SCENE_WIDTH_PIXELS * (index + 0.5) / len(screens),
            SCENE_WIDTH_PIXELS * width_fraction / len(screens),
            rng,
        )
    scene += _generate_glare(rng)
    scene = cv2.GaussianBlur(scene, (0, 0), rng.uniform(MIN_BLUR_SIGMA_PIXELS, MAX_BLUR_SIGMA_PIXELS / len(screens)))
    scene += noise_rng.standard_normal(scene.shape, np.float32) * rng.uniform(*NOISE_INTENSITY_RANGE)
    photo = Image.fromarray(scene.clip(0, 255).astype(np.uint8))
    if kind == "sideways":
        return photo.rotate(rng.choice([90, 180, 270]), expand=True)
    max_side = PHOTO_SIDE_PIXELS_BY_KIND.get(kind) or rng.choice(PHOTO_SIDES_PIXELS)
    photo.thumbnail((max_side, max_side))
    return photo


def _generate_background(noise_rng):
    return cv2.resize(
        noise_rng.uniform(*BACKGROUND_INTENSITY_RANGE, BACKGROUND_GRID_SHAPE).astype(np.float32),
        (SCENE_WIDTH_PIXELS, SCENE_HEIGHT_PIXELS),
    )


def encode_jpeg(image, **options):
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", **options)
    return buffer.getvalue()


def _project_screen(scene, screen_pixels, center_x, width, rng):
    """Draw `screen_pixels` into `scene` at `center_x`, with random rotation and perspective."""
    source_height, source_width = screen_pixels.shape[:2]
    scale = min(width / source_width, SCENE_HEIGHT_PIXELS * MAX_HEIGHT_FRACTION / source_height)
    x_perspective, y_perspective = rng.uniform(*X_PERSPECTIVE_RANGE), rng.uniform(*Y_PERSPECTIVE_RANGE)
    rotation = np.exp(1j * np.radians(rng.uniform(*ROTATION_RANGE_DEGREES)))
    source_corners, target_corners = [], []
    for x_sign, y_sign in ((-1, -1), (1, -1), (1, 1), (-1, 1)):
        source_corners.append(((x_sign + 1) * source_width / 2, (y_sign + 1) * source_height / 2))
        depth = 1 + x_sign * x_perspective + y_sign * y_perspective * source_height / source_width * 2
        point = (
            complex(center_x, SCENE_HEIGHT_PIXELS / 2)
            + complex(x_sign * source_width, y_sign * source_height) / 2 * scale * rotation / depth
        )
        target_corners.append((point.real, point.imag))
    matrix = cv2.getPerspectiveTransform(np.float32(source_corners), np.float32(target_corners))
    antialiased = cv2.GaussianBlur(screen_pixels, (0, 0), ANTIALIAS_SIGMA_PIXELS / scale)
    cv2.warpPerspective(
        antialiased, matrix, (SCENE_WIDTH_PIXELS, SCENE_HEIGHT_PIXELS), scene, borderMode=cv2.BORDER_TRANSPARENT
    )


def _apply_crease(pixels, rng):
    y, x = np.indices(pixels.shape[:2], np.float32)
    crease_x = rng.uniform(*CREASE_X_FRACTION_RANGE) * pixels.shape[1]
    ripple = RIPPLE_AMPLITUDE_PIXELS * np.sin(x / RIPPLE_X_PIXELS_PER_RADIAN + y / RIPPLE_Y_PIXELS_PER_RADIAN)
    y_displacement = np.abs(x - crease_x) * rng.uniform(*CREASE_SLOPE_RANGE) + ripple
    brightness = np.where(x > crease_x, rng.uniform(*SHADOW_BRIGHTNESS_RANGE), PAPER_BRIGHTNESS).astype(np.float32)
    return (
        cv2.remap(pixels, x, y + y_displacement, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        * brightness[..., None]
    )


def _generate_glare(rng):
    y, x = np.indices((SCENE_HEIGHT_PIXELS, SCENE_WIDTH_PIXELS), np.float32)
    distance = np.hypot(
        x - rng.uniform(0, SCENE_WIDTH_PIXELS), y - rng.uniform(*GLARE_Y_FRACTION_RANGE) * SCENE_HEIGHT_PIXELS
    )
    intensity = rng.uniform(*GLARE_INTENSITY_RANGE)
    radius = rng.uniform(*GLARE_RADIUS_RANGE_PIXELS)
    return (intensity * np.exp(-((distance / radius) ** 2)))[..., None]

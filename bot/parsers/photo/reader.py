"""Run the OCR pipeline, from image bytes to validated rows."""

from bot.parsers.photo.images import ImageArray, load_image
from bot.parsers.photo.inference import release_sessions
from bot.parsers.photo.refinement import refine_row
from bot.parsers.photo.regions import Cluster, TextRegion, propose_clusterings, recognize_region
from bot.parsers.photo.row_labels import find_name
from bot.parsers.photo.rows import RowDetector
from bot.parsers.photo.screen import Screen, ScreenRow
from bot.parsers.photo.validation import is_bowling_row, validate_row

MAX_FALSE_POSITIVES_PER_REGION = 4  # the best rows come first, so this many indicates an unrelated table


def read_screen(data: bytes) -> Screen:
    """Return the rows in the image `data`. Raises UserError if it is oversized or not a supported image."""
    image = load_image(data)
    screens = []
    for clusters in propose_clusterings(image):
        screens.append(screen := _read_clusters(image, clusters))
        if screen.rows:
            break
    release_sessions()
    return max(screens, key=lambda screen: (len(screen.rows), screen.unread_row_count))


def _read_clusters(image: ImageArray, clusters: list[Cluster]) -> Screen:
    screens = [_read_region(recognize_region(image, cluster)) for cluster in clusters]
    rows = [row for screen in screens for row in screen.rows]
    return Screen(rows, sum(screen.unread_row_count for screen in screens))


def _read_region(region: TextRegion) -> Screen:
    rows_by_y: dict[float, ScreenRow] = {}
    unread_row_count = false_positive_count = 0
    for layouts in RowDetector(region).detect_rows():
        layout, decoded_row = refine_row(layouts)
        name = find_name(region, layout.first_marks_box, layout.first_total_box)
        if row := validate_row(name, decoded_row):
            rows_by_y[layout.first_marks_box.center.imag] = row
        elif is_bowling_row(decoded_row):
            unread_row_count += 1
        else:
            false_positive_count += 1
        if false_positive_count == MAX_FALSE_POSITIVES_PER_REGION:
            break
    return Screen([rows_by_y[y] for y in sorted(rows_by_y)], unread_row_count)

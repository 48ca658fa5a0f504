"""Tests of the photo reader. tests/benchmarks/photos.py measures its accuracy on more images."""

import io
import subprocess
import sys
from unittest.mock import Mock

import pytest
from PIL import ExifTags, Image, ImageDraw

from bot.cli import main
from bot.errors import UserError
from bot.parsers.photo.screen import MAX_PHOTO_BYTES, Screen, ScreenRow
from scoring import parse
from tests.support.games import G137

pytest.importorskip("bot.parsers.photo.ocr", reason="requires the photo extra")

import numpy as np

from bot.parsers.photo import cells as cells_module
from bot.parsers.photo.decoding import RowCells, decode_row
from bot.parsers.photo.images import load_image
from bot.parsers.photo.reader import read_screen
from bot.parsers.photo.validation import validate_row
from tests.support.screens import generate_sample
from tests.support.screens.camera import encode_jpeg


def build_cells(sheet, final_totals=()):
    """Return the cells that an error-free recognizer would produce for `sheet`."""
    game = parse(sheet)
    marks = [{str(frame): 1.0} for frame in game.frames]
    totals = [{"" if total is None else str(total): 1.0} for total in game.running_totals]
    blanks = [{"": 1.0}] * (10 - len(marks))
    return RowCells(marks + blanks, totals + blanks, set(final_totals))


def decode_and_validate(*layouts):
    return validate_row("Ann", decode_row(list(layouts)))


def test_running_totals_correct_a_misrecognized_mark():
    cells = build_cells(G137)
    cells.marks[7] = {"31": 0.6, "81": 0.4}
    assert decode_and_validate(cells) == ScreenRow("Ann", 137, G137)


def test_ambiguous_ball_yields_total_without_sheet():
    cells = build_cells(G137)
    cells.marks[4] = {"3/": 0.5, "8/": 0.5}
    assert decode_and_validate(cells) == ScreenRow("Ann", 137, None)


def test_row_is_rejected_if_tenth_frame_contradicts_its_total():
    cells = build_cells(G137)
    cells.totals[9] = {"131": 1.0}
    assert decode_and_validate(cells) is None


def test_multiplication_table_is_rejected():
    fives = [{text: 1.0} for text in ["5", "10", "15", "20", "25", "53", "03", "54", "04", "51"]]
    sixes = [{str(6 * frame): 1.0} for frame in range(1, 11)]
    assert decode_and_validate(RowCells(fives, sixes, set())) is None


def test_row_without_running_totals_requires_matching_final_total():
    assert decode_and_validate(build_cells(G137, [137])._replace(totals=[])) == ScreenRow("Ann", 137, G137)
    assert decode_and_validate(build_cells(G137, [146])._replace(totals=[])) is None


def test_incomplete_game_requires_matching_final_total():
    sheet = "X 7/ 9- 81 X 62 9/"
    assert decode_and_validate(build_cells(sheet, [83])) == ScreenRow("Ann", 93, sheet)
    assert decode_and_validate(build_cells(sheet, [140])) is None


@pytest.mark.parametrize("candidates", [{"1/": 0.5, "80": 0.4}, {"0/": 0.9}, {"1/": 0.3, "11": 0.3}])
def test_disputed_ball_before_spare_yields_total_without_sheet(candidates):
    cells = build_cells(G137)
    cells.marks[4] = candidates
    assert decode_and_validate(cells) == ScreenRow("Ann", 137, None)


def test_partly_occluded_tenth_frame_is_not_read_as_partial_frame():
    cells = build_cells("9- 8/ 9- 81 X 62 9/ 7- 53 25", [110])
    cells.marks[9], cells.totals[9] = {"7": 1.0}, {"0": 0.5, "": 0.5}
    assert decode_and_validate(cells) in (None, ScreenRow("Ann", 110, None))


def test_incomplete_game_may_end_with_strike():
    sheet = "X 7/ 9- 81 X 62 9/ X"
    assert decode_and_validate(build_cells(sheet, [103])) == ScreenRow("Ann", 113, sheet)


def test_incomplete_game_with_graphic_strikes_is_rejected():
    cells = build_cells("X 7/ 9- 81 X 62 9/", [83])
    cells.marks[0] = cells.marks[4] = {"?": 1.0}
    assert decode_and_validate(cells) is None


def test_running_totals_without_legible_marks_require_header_and_certain_last_total():
    cells = build_cells(G137)._replace(marks=[{"??": 1.0}] * 10)
    assert decode_and_validate(cells) is None
    cells = cells._replace(is_below_header=True)
    assert decode_and_validate(cells) == ScreenRow("Ann", 137, None)
    cells.totals[9] = {"137": 0.7, "187": 0.3}
    assert decode_and_validate(cells) is None


def test_multiplication_table_below_header_is_rejected():
    sixes = [{str(6 * frame): 1.0} for frame in range(1, 11)]
    assert decode_and_validate(RowCells([{"??": 1.0}] * 10, sixes, set(), is_below_header=True)) is None


def test_decoder_rejects_layout_with_total_column_as_tenth_frame():
    aligned = build_cells("-- 8/ 9- 81 X 62 9/ 7- 53 72")
    shifted = RowCells([*aligned.marks[1:], {"": 1.0}], [*aligned.totals[1:], aligned.totals[-1]], set())
    assert decode_and_validate(shifted, aligned).sheet == "-- 8/ 9- 81 X 62 9/ 7- 53 72"


@pytest.mark.parametrize(
    ("kind", "seed"),
    [("no running totals", 3), ("wrapped app", 5), ("sideways", 2), ("unfinished", 1), ("wide app", 1)],
)
def test_read_screen_returns_every_row_of_generated_image(kind, seed):
    generated = generate_sample(kind, seed)
    expected_rows = [row._replace(sheet=row.sheet.replace("S", "")) for row in generated.rows]
    assert read_screen(generated.data) == Screen(expected_rows, unread_row_count=0)


def test_clear_image_needs_fewer_than_two_recognitions_per_frame(monkeypatch):
    recognize = Mock(wraps=cells_module.recognize_candidates)
    monkeypatch.setattr(cells_module, "recognize_candidates", recognize)
    generated = generate_sample("app", 1)
    assert read_screen(generated.data).rows == [
        row._replace(sheet=row.sheet.replace("S", "")) for row in generated.rows
    ]
    assert len(recognize.call_args_list) < 2 * 10 * len(generated.rows)


def test_pin_diagrams_are_not_counted_as_unread_rows():
    generated = generate_sample("app", 1004)
    screen = read_screen(generated.data)
    assert (len(screen.rows), screen.unread_row_count) == (len(generated.rows), 0)


def test_read_screen_returns_totals_of_distant_screen():
    generated = generate_sample("distant", 1)
    assert [row.total for row in read_screen(generated.data).rows] == [row.total for row in generated.rows]


def test_read_screen_returns_no_rows_for_unrelated_image():
    image = Image.new("RGB", (600, 200), "white")
    ImageDraw.Draw(image).text((20, 60), "Shoe hire, sizes 1 2 3 4 5 6 7 8 9 10", "black", font_size=30)
    assert read_screen(encode_jpeg(image)) == Screen([], unread_row_count=0)


def test_load_image_applies_exif_orientation():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    assert load_image(encode_jpeg(Image.new("RGB", (40, 30)), exif=exif)).shape == (40, 30, 3)


def encode_image(image, image_format):
    buffer = io.BytesIO()
    image.save(buffer, image_format)
    return buffer.getvalue()


def encode_blank_png(size):
    return encode_image(Image.new("1", size), "PNG")


@pytest.mark.parametrize(
    ("image_format", "mode", "background", "foreground", "expected_intensities"),
    [
        ("AVIF", "RGB", "white", "black", (255, 0)),
        ("HEIF", "RGB", "white", "black", (255, 0)),
        ("PNG", "RGBA", (0, 0, 0, 0), "black", (255, 0)),
        ("PNG", "RGBA", (255, 255, 255, 0), "white", (0, 255)),
        ("PNG", "LA", (0, 0), (0, 255), (255, 0)),
        ("GIF", "RGBA", (0, 0, 0, 0), "black", (255, 0)),
        ("PNG", "I;16", 200 * 257, 40 * 257, (200, 40)),
    ],
)
def test_load_image_preserves_contrast(image_format, mode, background, foreground, expected_intensities):
    image = Image.new(mode, (64, 64), background)
    ImageDraw.Draw(image).rectangle((32, 0, 64, 64), foreground)
    pixels = load_image(encode_image(image, image_format))
    assert np.mean(pixels[32, [8, 56]], axis=1) == pytest.approx(expected_intensities, abs=3)


@pytest.mark.parametrize(
    ("build_data", "expected_message"),
    [
        (lambda: b"", "can't open"),
        (lambda: b"X X X", "can't open"),
        (lambda: encode_blank_png((300, 300))[:50], "can't open"),
        (lambda: encode_image(Image.effect_noise((64, 64), 50), "HEIF")[:-200], "can't open"),
        (lambda: encode_image(Image.effect_noise((64, 64), 50), "AVIF")[:-200], "can't open"),
        (lambda: bytes(MAX_PHOTO_BYTES + 1), "over 20 MB"),
        (lambda: encode_blank_png((5000, 4000)), "over 16 megapixels"),
    ],
)
def test_invalid_or_oversized_image_raises_user_error(build_data, expected_message):
    with pytest.raises(UserError, match=expected_message):
        read_screen(build_data())


def test_screen_module_imports_no_imaging_libraries():
    code = "import sys, bot.parsers.photo.screen; print({'numpy', 'cv2', 'PIL', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_read_command_prints_one_line_per_row(tmp_path, capsys, monkeypatch):
    screen = Screen([ScreenRow("Ann", 137, G137), ScreenRow("", 90, None)], unread_row_count=1)
    monkeypatch.setattr("bot.parsers.photo.reader.read_screen", lambda data: screen)
    (tmp_path / "screen.jpg").touch()
    assert main(["read", str(tmp_path / "screen.jpg")]) == 0
    assert capsys.readouterr() == (f"Ann: {G137} = 137\n: = 90\n", "Rows too unclear to read: 1.\n")


def test_read_command_reports_missing_file_scores_or_extra(tmp_path, capsys, monkeypatch):
    path = tmp_path / "screen.png"
    assert main(["read", str(path)]) == 1
    assert "I can't open" in capsys.readouterr().err
    path.write_bytes(encode_blank_png((50, 50)))
    assert main(["read", str(path)]) == 1
    assert "no bowling scores" in capsys.readouterr().err
    monkeypatch.setitem(sys.modules, "bot.parsers.photo.reader", None)
    assert main(["read", str(path)]) == 1
    assert '".[photo]"' in capsys.readouterr().err

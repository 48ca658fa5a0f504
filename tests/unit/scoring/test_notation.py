import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import AmbiguousSheetError, ImpossibleSheetError, SheetError, UnreadableSheetError, parse, score
from scoring.notation import parse_sheet
from tests.support.games import G137, compute_reference_total, flatten_pins, format_frames, frames_strategy

NINE_OPEN_FRAMES = "9- " * 9


@pytest.mark.parametrize(
    "sheet",
    [
        G137.lower(),
        G137.replace("-", "0"),
        G137.replace("-", "G"),
        G137.replace("-", "–"),
        G137.replace("X", "✖️"),
        G137.replace("X", "Х"),
        G137.replace("8", "8️⃣"),
        G137.replace(" ", "\u00a0"),
        G137.replace(" ", ";\n"),
        G137.replace(" ", ""),
        G137.replace("-", "\\-"),
        G137.replace("X", "**X**"),
        " ".join(G137.replace(" ", "")),
        "".join(f"({frame})" for frame in G137.split()),
        "".join(chr(ord(char) + 0xFEE0) if char != " " else "\u3000" for char in G137),
        f"\ufeff{G137}\u200b",
        f"```text\n{G137}\n```",
        f"||__***{G137}***__||",
        f"> {G137}!",
        f"# “{G137}”.",
        "X -X X 5- 82 9- X 81 1- 4 6 X",
    ],
)
def test_parse_normalizes_aliases_separators_and_markdown(sheet):
    assert str(parse(sheet)) == G137
    assert score(sheet) == 137


@pytest.mark.parametrize(
    ("sheet", "expected_notation"),
    [
        ("s8/ 8s1 (7)2 ⑥/ 72", "S8/ S81 S72 S6/ 72"),
        ("72S818s1", "72 S81 S81"),
        ("(8)(1) S9/", "S81 9/"),
        ("F/ 5f FF", "F/ 5F FF"),
        ("X — XXX", "X -- X X X"),
        ("X 10 9/", "X 1- 9/"),
        ("10 7 3 0 10", "X 7/ -/"),
        (NINE_OPEN_FRAMES + "10 10 10", NINE_OPEN_FRAMES + "XXX"),
        ("X " + "9- " * 8 + "9/10", "X " + "9- " * 8 + "9/X"),
        ("10" * 12, "X " * 9 + "XXX"),
        (["X", 10, "10", "s8", "/", "F"], "X X X S8/ F"),
    ],
)
def test_game_formats_as_standard_notation_and_round_trips(sheet, expected_notation):
    assert str(parse(sheet)) == expected_notation
    assert parse(expected_notation) == parse(sheet)


@pytest.mark.parametrize(
    ("sheet", "error_type", "frame", "span_text", "expected_text"),
    [
        ("X 9/ 65 X", ImpossibleSheetError, 3, "65", "only 4 are standing. For a spare, write `6/`"),
        ("X /5", ImpossibleSheetError, 2, "/", "spare on the first ball"),
        ("X 7X", ImpossibleSheetError, 2, "7X", "strike on the second ball"),
        ("X 3 45", ImpossibleSheetError, 2, "3", "Write `3-`"),
        ("72 - X", AmbiguousSheetError, 2, "-", "`--` if the second missed, or `-/`"),
        ("X 123 4", ImpossibleSheetError, 2, "123", "more than two balls"),
        ("9- " * 8 + "X81", ImpossibleSheetError, 9, "X81", "an earlier frame is missing"),
        (NINE_OPEN_FRAMES + "345", ImpossibleSheetError, 10, "5", "a ball too many"),
        (NINE_OPEN_FRAMES + "X66", ImpossibleSheetError, 10, "66", "12 pins"),
        (NINE_OPEN_FRAMES + "81 72", ImpossibleSheetError, 10, "72", "goes on after frame 10"),
        ("\u200bX 8? 9-", UnreadableSheetError, 2, "?", "not a mark"),
        ("8\\ 1\\", UnreadableSheetError, 1, "\\", "For a spare, write `/`"),
        ("8_ 1_", UnreadableSheetError, 1, "_", "not a mark"),
        ("72 10 81", AmbiguousSheetError, 2, "10", "`X` for a strike, or `1-`"),
        ("X X 10 X X X X X X X X X", AmbiguousSheetError, 3, "10", "could be ten pins"),
        ("X 10 " + "9- " * 7 + "10 10 9", AmbiguousSheetError, 2, "10", "could be ten pins"),
    ],
)
def test_sheet_error_reports_frame_span_and_advice(sheet, error_type, frame, span_text, expected_text):
    with pytest.raises(error_type) as exception_info:
        parse(sheet)
    error = exception_info.value
    assert (error.frame, sheet[slice(*error.span)]) == (frame, span_text)
    assert expected_text in str(error)


@pytest.mark.parametrize(
    "sheet", ["", " ", "X" * 5000, [], [11], [-1], [5, 6], [True], [1.0], [None], [[1]], ["81"], [0] * 99, None, 7]
)
def test_parse_rejects_invalid_types_values_and_lengths(sheet):
    parse([1, 1])  # caches the key 1, which compares equal to True and 1.0
    with pytest.raises(SheetError):
        parse(sheet)


def capture_result(function, sheet):
    try:
        return function(sheet)
    except SheetError as error:
        return type(error), error.frame


GROUP_STRATEGY = st.sampled_from(
    ["X", "x", "10", "0", "1", "9", "/", "-", "S8", "s8/", "8s", "72", "9/", "-X", "XX", "G", "X10", "010", "f"]
)


@settings(max_examples=1000)
@given(
    st.text()
    | st.text("Xx/-0189SF() ,*_`\\.—⑧\u200b\n", max_size=30)
    | st.lists(GROUP_STRATEGY, max_size=14).map(" ".join)
)
def test_fast_path_matches_full_parser_on_arbitrary_text(text):
    assert capture_result(parse, text) == capture_result(parse_sheet, text)


@given(frames_strategy)
def test_score_with_zeros_for_misses_is_correct_or_ambiguous(frames):
    result = capture_result(score, format_frames(frames, miss="0"))
    assert result == compute_reference_total(flatten_pins(frames)) or result[0] is AmbiguousSheetError


@pytest.mark.parametrize("sheet", ["_" * 1995 + "x" + "_" * 1995, " _x" * 1300, "*_" * 999 + "x" + "_*" * 999])
def test_parse_rejects_excessive_emphasis_markers(sheet):
    with pytest.raises(UnreadableSheetError):
        parse(sheet)

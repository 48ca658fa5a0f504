import io
import pickle
import random
import zipfile
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.domain.people import Person
from bot.domain.results import ExportedGame
from bot.errors import UserError
from bot.parsers.spreadsheet import model, parse_spreadsheet
from bot.parsers.spreadsheet.model import (
    MAX_FILE_BYTES,
    DateOrder,
    ImportChoices,
    ImportContext,
    NoticeKind,
    RowDoubt,
    Source,
)
from bot.presenters import export
from bot.templates import format_plain
from tests.support.games import G137, G140

MO = Person("Mo", 1)
DAY_1, DAY_2 = "2025-03-04", "2025-03-11"
LOG_CSV = f"Date,Lanes,Bowler,Score\n{DAY_1},NA,José,150\n{DAY_1},7,José,150\n{DAY_1},7,Al,99\n{DAY_2},7,Al,NA\n"
BALL_HEADER = ",".join(f"f{frame}_t{ball}" for frame in range(1, 11) for ball in range(1, 3 + (frame == 10)))
FRAME_HEADER = ",".join(f"Frame {frame}" for frame in range(1, 11))
BALL_CELLS = "10,,0,10,10,,5,0,8,2,9,0,10,,8,1,1,0,4,6,10"
PINS_BY_FRAME = [[10], [0, 10], [10], [5, 0], [8, 2], [9, 0], [10], [8, 1], [1, 0], [4, 6, 10]]
RUNNING_TOTALS = [20, 40, 55, 60, 79, 88, 107, 116, 117, 137]


def parse_log(data, timezone=UTC, **choices):
    """Parse `data` with the column `choices`. If `data` is a str, `|` denotes a line break."""
    data = data.replace("|", "\n").encode() if isinstance(data, str) else data
    return parse_spreadsheet(data, ImportContext(MO, "2026-03-14", timezone), ImportChoices(**choices))


def format_entries(log):
    return ", ".join(f"{entry.person.name} {entry.score.total}" for entry in log.entries)


def get_nights(log):
    return [entry.night for entry in log.entries]


def get_option_value(log, field, label):
    return next(value for value, text in log.menus[field].labels.items() if text == label)


def select_scores(log, *labels):
    """Return the choices that submitting the score menu with `labels` selected would make."""
    return {
        "edited_flags": sum(option.flag for option in log.score_options),
        "selected_flags": sum(option.flag for option in log.score_options if option.label in labels),
    }


def get_score_options(log):
    return {option.label: option.is_selected for option in log.score_options}


def get_error_message(data):
    with pytest.raises(UserError) as exc_info:
        parse_log(data)
    return str(exc_info.value)


def build_workbook(**sheets):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for name, text in sheets.items():
        sheet = workbook.create_sheet(name)
        for line in text.split("|"):
            sheet.append([convert_cell(cell) for cell in line.split(",")])
    return serialize_workbook(workbook)


def convert_cell(cell):
    return date.fromisoformat(cell) if cell in (DAY_1, DAY_2) else float(cell) if cell.isdecimal() else cell or None


def serialize_workbook(workbook):
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        LOG_CSV.encode("utf-8-sig"),
        LOG_CSV.replace(",", ";").replace("\n", "\r").encode(),
        LOG_CSV.replace(",", "|").encode(),
        LOG_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        "Tuesday league, 2025\n\n" + LOG_CSV.replace("\n", "\n,,,\n"),
        LOG_CSV.replace("Bowler", " Player name ").replace("Score", "FINAL_SCORE").replace("150", "150.0"),
        LOG_CSV.replace("Date", "gamedate").replace("Score", "Score (scratch)"),
        LOG_CSV.replace("\n", "," * 8000 + "\n"),
        LOG_CSV.replace("NA", "a" * 140_000, 1),
        build_workbook(Rules="Dues,15", Scores="Spring league||" + LOG_CSV.replace("\n", "|")),
    ],
    ids=range(10),
)
def test_simple_log_is_unambiguous_in_any_file_format(data):
    log = parse_log(data)
    assert (format_entries(log), get_nights(log), log.is_uncertain) == ("José 150, José 150, Al 99", [DAY_1] * 3, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"League;Date;Week;Game1;Game2;Game3;Total|Tue;{DAY_1};2;150;-;171;321", "Mo 150, Mo 171"),
        (
            f"Date,First name,Last name,Marks,Score|{DAY_1},Bob,Lee,7,150|{DAY_1},Bob,Day,10,190",
            "Bob Lee 150, Bob Day 190",
        ),
        (f"Date,Bowler,Score|{DAY_1},me,99|{DAY_1},Max,5", "Mo 99, Max 5"),
        (f"Date,Location,Ball,Opponent,Opp avg,Score|{DAY_1},Oakwood,Zen,Al,180,150", "Mo 150"),
        (f"Date,Name,Type,Score,Notes|{DAY_1},Al,League,150,new high|{DAY_1},Bo,Practice,98,split", "Al 150, Bo 98"),
        (f"Date,Name,Opponent,Score,Absent|{DAY_1},Al,Blind Squirrels,150,No", "Al 150"),
        (f"Date,Name,Avg,Game 1,Game 1 Hdcp,Game 2|{DAY_1},Al,140,150,190,162", "Al 150, Al 162"),
        ("Year,Month,Day,Clean?,Score|2025,3,4,Y,150", "Mo 150"),
        (f"Date,Game 1,Game 1 total,Game 1 points|{DAY_1},150,190,2", "Mo 150"),
        (f"Date,G1,G2|{DAY_1},22,19|{DAY_2},31,8", "Mo 22, Mo 19, Mo 31, Mo 8"),
        (f"Date,Name,RawScore,HandiCapScore|{DAY_1},@Al,150,190", "Al 150"),
    ],
)
def test_recognized_headers_are_unambiguous(text, expected):
    log = parse_log(text)
    assert (format_entries(log), log.is_uncertain) == (expected, False)


@pytest.mark.parametrize(
    ("text", "expected", "expected_nights"),
    [
        (f"alias,score,date|AL,150,{DAY_1}|BO,98,{DAY_1}", "AL 150, BO 98", [DAY_1, DAY_1]),
        (f"SQUADRA,GIOCATORE,PUNTI,GIORNO|Blu,Al,150,{DAY_1}|Blu,Bo,98,{DAY_1}", "Al 150, Bo 98", [DAY_1, DAY_1]),
        (
            f"Tag,Wer,Spiel 1,Spiel 2,Summe|{DAY_1},Al,150,120,270|{DAY_1},Bo,98,90,188",
            "Al 150, Al 120, Bo 98, Bo 90",
            [DAY_1] * 4,
        ),
        (f"{DAY_1},Al,150|{DAY_2},Bo,98", "Al 150, Bo 98", [DAY_1, DAY_2]),
        (f"Date,Al,Max,Total|{DAY_1},150,98,248|{DAY_2},,120,120", "Al 150, Max 98, Max 120", [DAY_1, DAY_1, DAY_2]),
        (f"Date,Al,Bo,Baker 1|{DAY_1},150,98,170", "Al 150, Bo 98", [DAY_1, DAY_1]),
        (f"date,al_score,bo_score,al_strikes|{DAY_1},150,98,3", "al 150, bo 98", [DAY_1, DAY_1]),
        ("Name,4 Mar 2025,11 Mar 2025,Avg|Al,150,162,156", "Al 150, Al 162", [DAY_1, DAY_2]),
        (f",Al,,Bo,|Date,G1,G2,G1,G2|{DAY_1},150,162,98,101", "Al 150, Al 162, Bo 98, Bo 101", [DAY_1] * 4),
        (
            f"Name,{DAY_1},,{DAY_2},|,1,2,1,2|Al,150,162,98,101",
            "Al 150, Al 162, Al 98, Al 101",
            [DAY_1, DAY_1, DAY_2, DAY_2],
        ),
        (
            f"Date,Name,Score|{DAY_1},Al,150|,Bo,98|{DAY_2},Al,162|,Bo,99",
            "Al 150, Bo 98, Al 162, Bo 99",
            [DAY_1, DAY_1, DAY_2, DAY_2],
        ),
        (f"Al|Date,Score|{DAY_1},150||Bo|Date,Score|{DAY_1},98", "Al 150, Bo 98", [DAY_1, DAY_1]),
        (f"Week of {DAY_1}|Name,Score|Al,150|Week of {DAY_2}|Name,Score|Al,98", "Al 150, Al 98", [DAY_1, DAY_2]),
        (f"Al,G1,G2|{DAY_1},150,162|Bo,G1,G2|{DAY_1},98,99", "Al 150, Al 162, Bo 98, Bo 99", [DAY_1] * 4),
        ("Name,Week,G1|Al,1,150|,2,162|Bo,1,98|,2,99", "Al 150, Al 162, Bo 98, Bo 99", [None] * 4),
        ("Name,Week 1,Week 2|Al,150,162", "Al 150, Al 162", [None, None]),
        ("Date,Score|March 4,150", "Mo 150", [None]),
        (f"Date,Total,Pins,Hcp|{DAY_1},190,150,40", "Mo 150", [DAY_1]),
        (f"Date,Pins,Bonus,Score|{DAY_1},90,60,150|{DAY_2},85,45,130", "Mo 150, Mo 130", [DAY_1, DAY_2]),
        (f"Date,Name,Score|{DAY_1},Game 1,150|{DAY_1},Session 2,98", "Mo 150, Mo 98", [DAY_1] * 2),
        (f"Date,Name,G1,G2,G1+H,G2+H|{DAY_1},Al,150,98,180,128", "Al 150, Al 98", [DAY_1] * 2),
        (f"Date,Name,Score,,Name|{DAY_1},Al,150,,Bo|{DAY_1},Bo,98,,Al", "Al 150, Bo 98", [DAY_1] * 2),
        (f"Date,Frame,Score|{DAY_1},9,150", "Mo 150", [DAY_1]),
        (f"Date,Game 1,Score|{DAY_1},150,|{DAY_2},,98", "Mo 150", [DAY_1]),
        (f"Week 1,{DAY_1}|Name,G1,G2|Al,150,98|Week 2,{DAY_2}|Al,162", "Al 150, Al 98, Al 162", [DAY_1, DAY_1, DAY_2]),
        (f"Bowler:,Al|Date,Score|{DAY_1},150|Bowler:,Bo|{DAY_1},98", "Al 150, Bo 98", [DAY_1] * 2),
        (f"Date,Helyszin,Al,Bo|{DAY_1},Mammut,150,98", "Al 150, Bo 98", [DAY_1] * 2),
        (f"Date,Score (Al),Score (Bo)|{DAY_1},150,98", "Al 150, Bo 98", [DAY_1] * 2),
        (f"Date,Nick score|{DAY_1},150", "Mo 150", [DAY_1]),
        (f"Date,Bowler,Score|{DAY_1},Average Joe,120", "Average Joe 120", [DAY_1]),
        (f"Date,Game,Score|{DAY_1},1,150|{DAY_1},2,98|{DAY_1},1,150", "Mo 150, Mo 98, Mo 150", [DAY_1] * 3),
        (f"Date:,{DAY_1}|Name,Score|Al,150|Bo,98", "Al 150, Bo 98", [DAY_1] * 2),
        (f"Date,Al,Bo,Gagnant|{DAY_1},150,98,Al|{DAY_1},99,120,Bo", "Al 150, Bo 98, Al 99, Bo 120", [DAY_1] * 4),
        (f"Date,Al 1,Al 2,Bo 1,Bo 2|{DAY_1},150,98,99,120", "Al 150, Al 98, Bo 99, Bo 120", [DAY_1] * 4),
        (f"Date,My score,Mark score|{DAY_1},150,98", "Mo 150, Mark 98", [DAY_1] * 2),
        (
            f"{DAY_1},Al,Bo|Game 1,150,98||{DAY_2},Cy,Al|Game 1,120,162",
            "Al 150, Bo 98, Al 162, Cy 120",
            [DAY_1, DAY_1, DAY_2, DAY_2],
        ),
    ],
)
def test_inferred_layouts_are_marked_uncertain(text, expected, expected_nights):
    log = parse_log(text)
    assert (format_entries(log), get_nights(log), log.is_uncertain) == (expected, expected_nights, True)
    assert [entry.is_dated for entry in log.entries] == [night is not None for night in expected_nights]


def test_sparse_bowler_column_above_average_row_is_kept():
    log = parse_log(f"Date,Al,Ed|{DAY_1},120,|{DAY_1},131,160|{DAY_2},125,155|{DAY_2},140,sick|Average,129,154.7")
    assert format_entries(log) == "Al 120, Al 131, Ed 160, Al 125, Ed 155, Al 140" and log.bad_row_count == 1


def test_score_column_is_inferred_among_ids_averages_and_handicaps():
    rng, lines, totals = random.Random(1), ["nr,pvm,kuka,rata,ka,tasoitus,tulos,yht"], []
    for row in range(120):
        total, bowler = rng.randint(100, 200), row % 3
        average, handicap = 140 + 15 * bowler + row // 40, 70 - 9 * bowler
        night = date(2024, 1, 2) + timedelta(7 * (row // 3))
        cells = [row + 1, night, ("Al", "Bo", "Cy")[bowler], rng.randint(1, 60), average, handicap, total]
        lines.append(",".join(map(str, [*cells, total + handicap])))
        totals.append(total)
    assert [entry.score.total for entry in parse_log("|".join(lines)).entries] == totals


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Date,Name,Score|{DAY_1},Al,150|{DAY_1},Team total,150", "Al 150"),
        (f"Date,Name,Score|{DAY_1},Al,150|{DAY_1},Vacant,120", "Al 150"),
        (f"Date,Name,Score|,,248|{DAY_1},Al,150|{DAY_1},Bo,98", "Al 150, Bo 98"),
        (f"Date,Name,G1,G2|{DAY_1},Al,250,90|{DAY_1},Bo,98,80|{DAY_1},Pin Pals,348,170", "Al 250, Al 90, Bo 98, Bo 80"),
        (f"Date,Al,Bo|{DAY_1},150,98|{DAY_2},163,120|,157,109", "Al 150, Bo 98, Al 163, Bo 120"),
        (f"Date,G1,G2|{DAY_1},150,0|{DAY_2},0,0", "Mo 150"),
        (f"Date,G1,G2|{DAY_1},150,DNB|{DAY_2},b140,absent", "Mo 150"),
        (f"Date,Score|{DAY_1},150|{DAY_1},170|,160|{DAY_2},99|{DAY_2},98", "Mo 150, Mo 170, Mo 99, Mo 98"),
        ("Week,Score|1,150|2,160|Average,155", "Mo 150, Mo 160"),
        (f"Date,Frame1Bowler,Frame2Bowler,Score|{DAY_1},Al,Al,150|{DAY_1},Al,Bo,180", "Al 150"),
    ],
)
def test_non_game_rows_are_reported_as_skipped_or_excluded(text, expected):
    log = parse_log(text)
    omitted_count = len(log.notices.get(NoticeKind.SKIPPED_ROWS, []) + log.notices.get(RowDoubt.SUM, []))
    assert (format_entries(log), omitted_count, log.bad_row_count) == (expected, 1, 0)


def test_text_column_with_one_value_per_night_is_not_bowler_column():
    rows = [f"2025-03-{day:02},{('Oakwood', 'Rialto')[day % 2]},{total}" for day in range(1, 9) for total in (150, 98)]
    log = parse_log("|".join(["Date,Helyszin,Score", *rows]))
    assert {entry.person for entry in log.entries} == {MO} and log.is_uncertain
    choice = get_option_value(log, "bowler", "Helyszin")
    assert format_entries(parse_log("|".join(["Date,Helyszin,Score", *rows]), bowler=choice)).startswith("Rialto 150")


def test_mostly_empty_bowler_column_is_kept():
    rows = [f"{DAY_1},{120 + game * 37 % 70},{110 + game * 53 % 80},-" for game in range(12)]
    assert format_entries(parse_log("|".join(["Date,Al,Bo,Cy", f"{DAY_1},100,120,110", *rows]))).startswith(
        "Al 100, Bo 120, Cy 110"
    )


def test_coincidental_sum_and_adjacent_summary_do_not_skip_rows():
    assert len(parse_log(f"Date,Name,Score|{DAY_1},Al,100|{DAY_1},Bo,98|{DAY_1},Cy,198").entries) == 3
    assert (
        format_entries(parse_log(f"Date,Name,Score,,|{DAY_1},Al,150,,Average,124|{DAY_1},Bo,98,,Best,150"))
        == "Al 150, Bo 98"
    )


@pytest.mark.parametrize(
    ("header", "cells", "sheet"),
    [
        (BALL_HEADER, BALL_CELLS, G137),
        (BALL_HEADER, BALL_CELLS.replace(",,", ",0,"), G137),
        (BALL_HEADER, BALL_CELLS.replace(",0,8", ",,8").replace("9,0", "9,").replace("1,0", "1,"), G137),
        (",".join(f"Roll {box}" for box in range(1, 22)), BALL_CELLS, G137),
        (FRAME_HEADER.replace(",", ",,") + ",,", BALL_CELLS, G137),
        (FRAME_HEADER, G137.replace(" ", ","), G137),
        (FRAME_HEADER, ",".join(" / ".join(map(str, frame)) for frame in PINS_BY_FRAME), G137),
        (FRAME_HEADER, ",".join(map(str, RUNNING_TOTALS)), None),
        (FRAME_HEADER.replace("Frame ", ""), ",".join(map(str, RUNNING_TOTALS)), None),
        (FRAME_HEADER, ",".join(" ".join(frame) for frame in G137.split()), G137),
        (FRAME_HEADER, ",".join(" / ".join(map(str, frame)) for frame in [[10.0], *PINS_BY_FRAME[1:]]), G137),
        ("Sheet", G137, G137),
    ],
)
@pytest.mark.parametrize(("heading", "total"), [(",Score", ",137"), ("", "")])
def test_parses_frame_and_ball_columns(header, cells, sheet, heading, total):
    [entry] = parse_log(f"Date{heading},{header}|{DAY_1}{total},{cells}").entries
    assert (entry.score.total, entry.score.sheet) == (137, sheet)


def test_spaced_spare_in_tenth_frame_is_not_a_separator():
    assert format_entries(parse_log(f"Date,{FRAME_HEADER}|{DAY_1},{'9 -,' * 9}6 / 9")) == "Mo 100"


def test_totals_are_used_when_frame_notation_is_unknown():
    log = parse_log(f"Date,Score,{FRAME_HEADER}" + f"|{DAY_1},137{',hit' * 10}" * 3)
    assert (format_entries(log), log.is_uncertain) == ("Mo 137, Mo 137, Mo 137", True)


def test_running_total_row_merges_with_marks_but_total_only_row_does_not():
    marks, running = G137.replace(" ", ","), ",".join(map(str, RUNNING_TOTALS))
    assert (
        format_entries(parse_log(f"Name,Score,{FRAME_HEADER}|Al,137,{marks}|Al,137,{running}|Bo,137"))
        == "Al 137, Bo 137"
    )


def test_parses_row_per_ball_without_frame_column():
    balls = [f"{ball},{pins}" for ball, pins in enumerate((pins for frame in PINS_BY_FRAME for pins in frame), 1)]
    assert format_entries(parse_log("|".join(["Roll,Pins", *balls, *balls]))) == "Mo 137, Mo 137"


def test_parses_row_per_ball_or_frame():
    turns = [(name, frame, pins) for frame, pins in enumerate(PINS_BY_FRAME, 1) for name in ("Al", "Bo")] * 2
    by_ball = [
        f"{name},{frame},{ball},{pin_count}" for name, frame, pins in turns for ball, pin_count in enumerate(pins, 1)
    ]
    by_frame = [f"{name},{frame},{','.join(map(str, pins))}" for name, frame, pins in turns]
    running = [f"{name},{frame},{RUNNING_TOTALS[frame - 1]}" for name, frame, _ in turns]
    for header, rows, sheet in [("Roll,Pins", by_ball, G137), ("B1,B2,B3", by_frame, G137), ("Score", running, None)]:
        log = parse_log("|".join([f"Name,Frame,{header}", *rows]))
        assert format_entries(log) == "Al 137, Bo 137, Al 137, Bo 137" and log.entries[0].score.sheet == sheet


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Date,Game,Score|{DAY_1},2,162|{DAY_1},1,150", [(1, 150), (2, 162)]),
        (f"Date,G1,G2,G3|{DAY_1},150,,162", [(1, 150), (3, 162)]),
        (f"Date,Name,G1,G2,G3|{DAY_1},Al,150,-,171|{DAY_1},Bo,,98,", [(1, 150), (3, 171), (2, 98)]),
        (f"Date,1st,2nd,3rd|{DAY_1},-,150,171", [(2, 150), (3, 171)]),
        (f"Date,Name,Game,Score|{DAY_1},Al,1,150|{DAY_1},Al,3,171|{DAY_1},Bo,2,98", [(1, 150), (3, 171), (2, 98)]),
        (f"Date,Game,Score|{DAY_1},1,150|{DAY_2},3,99|{DAY_2},2,162", [(None, 150), (None, 162), (None, 99)]),
        (f"Date,Game,Score|{DAY_1},1,150|{DAY_1},2,162|{DAY_1},1,99", [(None, 150), (None, 162), (None, 99)]),
        ("Game,Score|1,150|2,162", [(None, 150), (None, 162)]),
    ],
)
def test_game_column_is_used_only_if_it_numbers_games_per_night(text, expected):
    assert [(entry.number, entry.score.total) for entry in parse_log(text).entries] == expected


@pytest.mark.parametrize(
    "cell",
    [
        "4 March 2025",
        "04-Mar-25 07.30",
        "Tue, Mar 4th, 2025",
        "4th of Mar. 2025",
        "2025-Mar-04",
        "45720",
        "20250304",
        "2025-03-04T19:00:00Z",
        "2025-03-04 00:00:00",
        "4. März 2025",
        "4 de marzo de 2025",
        "1741100000",
    ],
)
def test_parses_date_formats(cell):
    assert get_nights(parse_log(f"Date;Score|{cell};150")) == [DAY_1]


@pytest.mark.parametrize(
    ("cells", "expected_nights", "expected_orders"),
    [
        (["04/03/2025 7:30 PM", "13.3.25"], [DAY_1, "2025-03-13"], None),
        (["18/03/25", "25/03/25"], ["2025-03-18", "2025-03-25"], None),
        (["04/03/2025", "11/03/2025"], [DAY_1, DAY_2], ["dmy", "mdy"]),
        (["25/03/04", "25/03/11", "25/03/18"], [DAY_1, DAY_2, "2025-03-18"], ["ymd", "dmy"]),
        (["13/03/2025", "14/03/2025", "03/15/2025"], ["2025-03-13", "2025-03-14"], ["dmy", "mdy"]),
    ],
)
def test_date_order_is_inferred_or_asked(cells, expected_nights, expected_orders):
    log = parse_log("Date,Score" + "".join(f"|{cell},150" for cell in cells))
    assert (get_nights(log), log.date_question and log.date_question.orders) == (expected_nights, expected_orders)
    assert log.is_uncertain == bool(expected_orders)


def test_chosen_date_order_is_applied():
    log = parse_log("Date,Score|04/03/2025,150|11/03/2025,150", date_order=DateOrder.MONTH_FIRST)
    assert (get_nights(log), log.date_question) == (["2025-04-03", "2025-11-03"], None)


@pytest.mark.parametrize(
    "cells",
    [
        ("2025-03-04 23:40", "2025-03-05 00:15"),
        ("2025-03-04T23:40:00", "2025-03-05T04:59:59.5"),
        ("4 Mar 2025 11:40 PM", "5 Mar 2025 12:15 a.m."),
        ("2025-03-04 23:40", "2025-03-05 1:15"),
        ("2025-03-04 2:30", "2025-03-04 3:10"),  # may be the afternoon
        ("2025-03-04 05:00", "2025-03-04 00:00"),
        ("45720.98", "45721.01"),
        ("1741131600", "1741133700000"),
    ],
)
def test_night_ends_at_five_in_the_morning(cells):
    log = parse_log("Date,Score|{},150|{},160".format(*cells))
    assert (get_nights(log), log.is_uncertain) == ([DAY_1, DAY_1], False)


def test_timestamp_with_offset_is_converted_to_bot_timezone():
    text = "Date,Score|2025-03-05T06:30:00Z,150|2025-03-04T08:00:00.000Z,160|2025-03-04T00:00:00Z,170"
    assert get_nights(parse_log(text, ZoneInfo("America/Los_Angeles"))) == [DAY_1] * 3


def test_early_time_in_separate_column_is_previewed_and_can_be_ignored():
    text = f"Date,Time,Score|{DAY_1},23:40,150|2025-03-05,00:15,160"
    log = parse_log(text)
    assert (get_nights(log), log.is_uncertain) == ([DAY_1, DAY_1], True)
    assert get_nights(parse_log(text, date=get_option_value(log, "date", "Date"))) == [DAY_1, "2025-03-05"]


@pytest.mark.parametrize(
    ("row", "expected_cause"),
    [
        (f"{DAY_1},Al,301", "301 is not a score from 0 to 300."),
        ("2030-01-01,Al,150", "2030-01-01 is in the future."),
        (f"{'9' * 40}h,Al,150", f"{'9' * 40}h is not a date with a day, month and year."),
        (f"{DAY_1},,150", "It has no bowler."),
        (f"{DAY_1},Al,140,{G137}", "Its frames make 137, not 140."),
        (f"{DAY_1},Al,,{G140[:-4]}", "The game is not finished: frame 10 is still to be bowled."),
    ],
)
def test_invalid_row_is_reported_and_valid_rows_are_parsed(row, expected_cause):
    log = parse_log(f"Date,Name,Score,Sheet|{DAY_1},Al,150|{DAY_1},Bo,98||{row}")
    assert (format_entries(log), log.is_uncertain) == ("Al 150, Bo 98", True)
    assert [(bad_row.number, format_plain(bad_row.cause)) for bad_row in log.bad_rows] == [(5, expected_cause)]


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        ("", "is empty"),
        ("Name,Games,Average,High game|Al,30,150,220", "no scores"),
        (f"Date,Score|{DAY_1},{{0}}{{x}}", "Row 2: {0}{x} is not a score"),
        ("Date,Score" + f"|{DAY_1},451" * 9, "and 1 more"),
        (f'Date,Score,Notes|{DAY_1},150,"oops|{DAY_2},160,', "Row 2 has a stray quotation mark"),
        (b"PK\x03\x04\x00\x00\x08\x00\xff\xfe\x00\x00\x00", "cannot open that workbook"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "not a CSV file"),
        pytest.param(b"x" * (MAX_FILE_BYTES + 1), "over 10 MB", id="large"),
    ],
)
def test_file_without_valid_games_raises_user_error(data, expected_error):
    assert expected_error in get_error_message(data)


def test_exceeding_size_limits_raises_user_error(monkeypatch):
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = workbook.active["CL1000000"] = 150
    assert "stray cells" in get_error_message(serialize_workbook(workbook))
    assert "1,000 columns" in get_error_message("".join(f"Date,Al{index},Bo|{DAY_1},150,98||" for index in range(1001)))
    monkeypatch.setattr(model, "MAX_UNPACKED_BYTES", 1000)
    assert "unpacks to over" in get_error_message(build_workbook(Scores="Score|150"))
    monkeypatch.setattr(model, "MAX_GAMES", 2)
    assert "over 2 games" in get_error_message(LOG_CSV)
    monkeypatch.setattr(model, "MAX_ROWS", 2)
    assert "over 2 rows" in get_error_message(LOG_CSV)


def test_menus_offer_alternative_columns():
    text = f"Date,Paid,Wer,Wo,Score,Hdcp score|{DAY_1},{DAY_2},Al,Bonn,150,190|{DAY_1},{DAY_2},Bo,Bonn,98,158"
    log = parse_log(text)
    assert {field: list(menu.labels.values()) for field, menu in log.menus.items()} == {
        "bowler": ["Wer", "Wo", "They are all my games"],
        "date": ["Date", "Paid", "No dates"],
    }
    log = parse_log(text, bowler=Source.NONE, date=Source.NONE, **select_scores(log, "Hdcp score"))
    assert (format_entries(log), get_nights(log)) == ("Mo 190, Mo 158", [None, None])
    assert get_score_options(log) == {"Score": False, "Hdcp score": True}
    assert pickle.loads(pickle.dumps(log)) == log


@pytest.mark.parametrize(
    ("text", "labels", "expected"),
    [
        (f"Date,Al,Bo|{DAY_1},150,98", ["Bo"], "Bo 98"),
        (f"Date,Al,Bo,Low|{DAY_1},150,98,120", ["Al", "Low"], "Al 150, Low 120"),
        (f"Date,Player 1,Score 1,Player 2,Score 2|{DAY_1},Al,150,Bo,98", ["Score 2"], "Bo 98"),
        (f"Date,Player 1,Player 2,Score 1,Score 2|{DAY_1},Al,Bo,150,98", ["Score 1"], "Al 150"),
        (f"Date,Name,Score,,Date,Name,Score|{DAY_1},Al,150,,{DAY_1},Al,150", ["Score", "Score (2)"], "Al 150, Al 150"),
    ],
)
def test_selected_score_columns_keep_their_bowlers(text, labels, expected):
    assert format_entries(parse_log(text, **select_scores(parse_log(text), *labels))) == expected


@pytest.mark.parametrize(
    ("header", "cells", "expected_options"),
    [
        ("Bowled,With bonus", "150,170", {"Bowled": True, "With bonus": True}),
        ("Score,Score", "150,170", {"Score": True, "Score (2)": True}),
        ("Score,Total", "150,170", {"Score": True, "Total": False}),
        ("Score,Rematch", "150,170", {"Score": True, "Rematch": False}),
        ("Game 1,Game 2,Decider", "150,170,133", {"Game 1": True, "Game 2": True, "Decider": True}),
        ("Game 1,Game 2,Extra game", "150,170,133", {"Game 1": True, "Game 2": True, "Extra game": True}),
        ("G1,G2,Total,Rolloff", "150,140,290,171", {"G1": True, "G2": True, "Total": False, "Rolloff": True}),
        ("G1,G2,Total,Base", "150,140,290,171", {"G1": True, "G2": True, "Total": False, "Base": False}),
        ("Game 1,Game 2,Both", "100,120,220", {"Game 1": True, "Game 2": True, "Both": False}),
    ],
)
def test_second_score_candidate_is_previewed_with_menu(header, cells, expected_options):
    log = parse_log(f"Date,Name,{header}|{DAY_1},Al,{cells}")
    assert (get_score_options(log), log.is_uncertain) == (expected_options, True)


@pytest.mark.parametrize(
    ("text", "kind", "expected_subjects"),
    [
        (f"Date,Name,Score,Guest|{DAY_1},Al,150,|{DAY_1},Bo,98,Cy", NoticeKind.UNKNOWN_COLUMNS, ["Guest"]),
        (f"Date,Name,Score,|{DAY_1},Al,150,|{DAY_1},Bo,98,25", NoticeKind.UNKNOWN_COLUMNS, ["Column 4"]),
        (f"Date,Winner,Score|{DAY_1},Al,150|{DAY_2},Bo,98", NoticeKind.UNKNOWN_COLUMNS, ["Winner"]),
        (f"Mira|Date,Score|{DAY_1},150", NoticeKind.UNUSED_NAMES, ["Mira"]),
        (f"Date,Name,Score,Opp score|{DAY_1},Al,150,98", NoticeKind.UNKNOWN_COLUMNS, ["Opp score"]),
        (f"Date,Name,Score,Present|{DAY_1},Al,150,Yes|{DAY_1},Bo,98,No", NoticeKind.UNKNOWN_COLUMNS, ["Present"]),
        (f"Date,Al,Bo,Lane,Cost|{DAY_1},150,98,12,45", NoticeKind.KNOWN_COLUMNS, ["Lane", "Cost"]),
        (f"{DAY_1},Bo,98|Date,Name,Score|{DAY_1},Al,150", NoticeKind.ROWS_ABOVE_HEADER, ["1"]),
        ("Date,Score" + f"|{DAY_1},150|{DAY_1},98|{DAY_2},120" * 2, RowDoubt.REPEAT, ["5", "6", "7"]),
    ],
)
def test_unaccounted_column_or_row_is_named_in_preview(text, kind, expected_subjects):
    log = parse_log(text)
    assert (log.notices[kind], log.is_uncertain) == (expected_subjects, True)


@pytest.mark.parametrize("name", ["Nan", "Na", "NA", "Ave", "My", "Tot", "Max", "Mark", "Lane", "May"])
def test_name_that_resembles_blank_or_label_is_bowler(name):
    by_column = parse_log(f"Date,Dad,{name},Sue|{DAY_1},150,90,120|{DAY_2},161,NA,131")
    assert format_entries(by_column) == f"Dad 150, {name} 90, Sue 120, Dad 161, Sue 131" and by_column.is_uncertain
    by_row = parse_log(f"Date,Bowler,Score|{DAY_1},Dad,150|{DAY_1},{name},90|{DAY_2},{name},NA")
    assert format_entries(by_row) == f"Dad 150, {name} 90"
    assert by_row.notices.get(NoticeKind.AMBIGUOUS_NAMES) == ([name] if name in ("NA", "Ave", "My", "Tot") else None)


def test_column_headed_ave_is_excluded_if_it_averages_the_others():
    assert format_entries(parse_log(f"Date,Al,Bo,Ave|{DAY_1},150,98,124")) == "Al 150, Bo 98"


def test_column_of_low_scores_is_included():
    log = parse_log(f"Date,Dad,Timmy|{DAY_1},150,22|{DAY_2},162,9")
    assert format_entries(log) == "Dad 150, Timmy 22, Dad 162, Timmy 9"


@pytest.mark.parametrize("cell", ["sick", "301", "149?", "140 (hdcp)", "150 400"])
def test_invalid_cell_loses_only_its_own_game(cell):
    log = parse_log(f"Date,Name,G1,G2,G3|{DAY_1},Al,150,{cell},133|{DAY_1},Bo,98,99,120")
    assert format_entries(log) == "Al 150, Al 133, Bo 98, Bo 99, Bo 120"
    assert [format_plain(row.cause) for row in log.bad_rows] == [f"{cell} is not a score from 0 to 300."]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Spieler 1,Pins 1,Spieler 2,Pins 2", "Al,150,Bo,98"),
        ("Kuka 1,Tulos 1,Kuka 2,Tulos 2", "Al,150,Bo,98"),
        ("Score 1,Player 1,Score 2,Player 2", "150,Al,98,Bo"),
        ("Player 1,Player 2,Score 1,Score 2", "Al,Bo,150,98"),
        ("Player A,Score A,Player B,Score B", "Al,150,Bo,98"),
        ("Home,Home score,Away,Away score", "Al,150,Bo,98"),
        ("winner,loser,winner_score,loser_score", "Al,Bo,150,98"),
        ("Name,Score,,Name,Score", "Al,150,,Bo,98"),
        ("Winner,Score,Loser,Score", "Al,150,Bo,98"),
        ("Bowler,Score,Opponent,Opponent Score", "Al,150,Bo,98"),
        ("Player,Opponent name,Score,Opp Score", "Al,Bo,150,98"),
        ("Bowler,Score,Opponent,Score", "Al,150,Bo,98"),
        ("Bowler,Score,Partner,Partner Score", "Al,150,Bo,98"),
        ("Name,Score,Gegner,Gegner Score", "Al,150,Bo,98"),
        ("Name,G1,Opponent,Opp G1", "Al,150,Bo,98"),
    ],
)
def test_bowlers_and_scores_are_paired_by_position(header, cells):
    log = parse_log(f"Datum,{header}|{DAY_1},{cells}")
    assert (format_entries(log), log.is_uncertain) == ("Al 150, Bo 98", True)


def test_sparse_second_pair_keeps_its_bowler():
    text = f"Date,Player 1,Score 1,Player 2,Score 2|{DAY_1},Al,150,Bo,98" + f"|{DAY_2},Al,162,," * 3
    assert format_entries(parse_log(text)) == "Al 150, Bo 98, Al 162, Al 162, Al 162"


@pytest.mark.parametrize(
    ("text", "expected_title"),
    [
        (f"Date,Name,Score,,Date,Name,Score|{DAY_1},Al,150,,{DAY_1},Bo,98|{DAY_1},Bo,98,,{DAY_1},Al,150", "Score (2)"),
        (f"Date,Al,Bo,,Date,Bo|{DAY_1},150,,,{DAY_2},98|{DAY_2},,98", "Bo (2)"),
    ],
)
def test_table_repeated_beside_itself_counts_once(text, expected_title):
    log = parse_log(text)
    assert (format_entries(log), log.notices[NoticeKind.REPEATED_COLUMNS]) == ("Al 150, Bo 98", [expected_title])


@pytest.mark.parametrize("rows", ["60,70|{0},Lil,75,65|{0},Dad,135,135", "60|{0},Lil,75|{0},Dad,135"])
def test_row_equal_to_sum_is_included_after_preview_and_can_be_excluded(rows):
    text = f"Date,Name,Game 1,Game 2|{DAY_1},Tim," + rows.format(DAY_1)
    log = parse_log(text)
    assert "Dad 135" in format_entries(log) and log.notices[RowDoubt.POSSIBLE_SUM] == ["4"]
    assert "Dad" not in format_entries(parse_log(text, edited_flags=RowDoubt.POSSIBLE_SUM.value))


@pytest.mark.parametrize(("name", "encoding"), [("Ayşe", "cp1254"), ("Łukasz", "cp1250"), ("민수", "cp949")])
def test_legacy_code_page_is_previewed_and_can_be_chosen(name, encoding):
    data = f"Date,Bowler,Score\n{DAY_1},{name},150".encode(encoding)
    assert parse_log(data).is_uncertain
    assert format_entries(parse_log(data, encoding=encoding)) == f"{name} 150"


def test_workbook_with_malformed_zip_timestamps_is_read():
    output = io.BytesIO()
    data = build_workbook(Scores=f"Date,Score|{DAY_1},150")
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w") as archive:
        for entry in source.infolist():
            content = source.read(entry)
            entry.extra = b"UT\x0d\x00\x02" + bytes(12)  # flags one timestamp, but holds three
            archive.writestr(entry, content)
    assert format_entries(parse_log(output.getvalue())) == "Mo 150"


def test_choices_apply_by_heading_on_every_worksheet():
    data = build_workbook(
        Spring=f"Date,Wer,Mit,G1,G2|{DAY_1},Al,Cy,150,160", Autumn=f"G2,G1,Mit,Wer,Date|98,99,Di,Bo,{DAY_2}"
    )
    log = parse_log(data)
    choices = {"bowler": get_option_value(log, "bowler", "Mit"), **select_scores(log, "G2")}
    assert format_entries(parse_log(data, **choices)) == "Cy 160, Di 98"
    assert format_entries(parse_log(data, sheet=get_option_value(log, "sheet", "Autumn"), **choices)) == "Di 98"


@pytest.mark.parametrize(
    ("sheets", "expected"),
    [
        ({"Al": f"Date,Score|{DAY_1},150", "Bo": f"Date,Score|{DAY_1},98"}, "Al 150, Bo 98"),
        ({"Al": f"Date,Score|{DAY_1},150", "Bo": f"Date,Score|{DAY_2},98"}, "Al 150, Bo 98"),
        ({"League": f"Date,Bowler,Score|{DAY_1},Al,150", "Cy": f"Date,Score|{DAY_2},98"}, "Al 150, Cy 98"),
        ({"Trios": f"Date,Score|{DAY_1},150", "Mixed": f"Date,Score|{DAY_2},98"}, "Mo 150, Mo 98"),
        ({"Best": f"Date,Score|{DAY_1},150", "Games": f"Date,Score|{DAY_1},150|{DAY_2},98"}, "Mo 150, Mo 98"),
        (
            {"Sorted": f"Date,Score|{DAY_2},98|{DAY_1},150", "Games": f"Date,Score|{DAY_1},150|{DAY_2},98"},
            "Mo 98, Mo 150",
        ),
        ({"Guests": f"Date,Name,Score|{DAY_1},Al,99", "Games": f"Date,G1,G2|{DAY_1},150,98"}, "Mo 150, Mo 98"),
        ({"Eins": "Name,Foo 1,Foo 2|Al,150,98", "Zwei": "Name,Bar 1,Bar 2|Al,124"}, "Al 150, Al 98"),
        ({"Averages": "Name,Week 1|Al,141|Bo,99", "Week 1": "Name,G1|Al,150"}, "Al 150"),
    ],
)
def test_selects_worksheets_with_distinct_games(sheets, expected):
    log = parse_log(build_workbook(**sheets))
    assert (format_entries(log), log.is_uncertain) == (expected, True)


def test_single_worksheet_can_be_selected():
    data = build_workbook(Rules="Dues,15", Al=f"Date,Score|{DAY_1},150", Bo=f"Date,Score|{DAY_1},98|{DAY_1},400")
    log = parse_log(data)
    assert list(log.menus["sheet"].labels.values()) == ["Every sheet of games", "Al", "Bo"]
    assert (log.menus["sheet"].selected, log.bad_rows[0].sheet) == (None, "Bo")
    selected = parse_log(data, sheet=get_option_value(log, "sheet", "Bo"))
    assert (format_entries(selected), selected.notices[NoticeKind.UNUSED_SHEETS]) == ("Bo 98", ["Al"])


def test_every_worksheet_can_be_selected_despite_different_layouts():
    data = build_workbook(Guests=f"Date,Name,Score|{DAY_1},Al,99", Games=f"Date,G1,G2|{DAY_1},150,98")
    choice = get_option_value(parse_log(data), "sheet", "Every sheet of games")
    assert format_entries(parse_log(data, sheet=choice)) == "Al 99, Mo 150, Mo 98"


@pytest.mark.parametrize(
    ("text", "doubt", "is_counted"),
    [
        ("Date,Name,Type,Score|{0},Al,Scratch,150|{0},Al,Handicap,180", RowDoubt.LABEL, False),
        ("Date,Name,Format,Score|{0},Al,Regular,150|{0},Al,Baker,180", RowDoubt.LABEL, False),
        ("Date,Name,Score,Absent|{0},Al,150,No|{0},Bo,180,Yes", RowDoubt.LABEL, False),
        ("Date,Name,Score,Blind?|{0},Al,150,0|{0},Bo,180,1", RowDoubt.LABEL, False),
        ("Date,Name,Score,Notes|{0},Al,150,|{0},Bo,180,absent - blind score", RowDoubt.LABEL, False),
        ("Date,Name,Score,Notes|{0},Al,150,|{0},Al,180,season average", RowDoubt.LABEL, False),
        ("Date,Name,Score|{0},Al,150|{0},Al & Bo,180", RowDoubt.LABEL, False),
        ("Date,Name,Score|{0},Al,150|{0},Bo and Cy,180", RowDoubt.LABEL, False),
        ("Date,Bowler,Score|{0},Al,150|{0},Al w/ hdcp,180", RowDoubt.LABEL, False),
        ("Date,Name,Score|{0},Al,150|{0},Al avg,180", RowDoubt.LABEL, False),
        ("date,player,metric,value|{0},Al,score,150|{0},Al,strikes,4", RowDoubt.LABEL, False),
        ("Date,Name,Games,Total|{0},Al,1,150|{0},Bo,2,180", RowDoubt.SERIES, False),
        ("Date,Name,Total pins,Average|{0},Al,150,150|{0},Bo,180,60", RowDoubt.SERIES, False),
        ("Date,Name,Games,Score|{0},Al,1,150|{0},Al,2,180", RowDoubt.POSSIBLE_LABEL, True),
        ("Date,Name,Score,Notes|{0},Al,150,|{0},Bo,180,way above average", RowDoubt.POSSIBLE_LABEL, True),
        ("Date,Name,Format,Score|{0},Al,League,150|{0},Al,No-tap,180", RowDoubt.POSSIBLE_LABEL, True),
        ("Date,Name,Score|{0},Al,150|{0},Pin Pals total,180", RowDoubt.POSSIBLE_LABEL, True),
        ("Date,Name,Game,Score|{0},Al,1,150|{0},Al,1,150", RowDoubt.REPEAT, True),
    ],
)
def test_doubtful_row_is_previewed_and_can_be_included_or_excluded(text, doubt, is_counted):
    text = text.format(DAY_1)
    log = parse_log(text)
    assert log.is_uncertain and [subject[0] for subject in log.notices[doubt]] == ["3"]
    assert len(log.entries) == (2 if is_counted else 1)
    assert format_entries(parse_log(text, edited_flags=doubt.value)) == "Al 150"
    assert len(parse_log(text, edited_flags=doubt.value, selected_flags=doubt.value).entries) == 2


def test_label_on_every_row_is_previewed_with_rows_included():
    log = parse_log(f"Date,Type,Score|{DAY_1},Handicap,150|{DAY_2},Handicap,98")
    assert (format_entries(log), log.is_uncertain) == ("Mo 150, Mo 98", True)


@pytest.mark.parametrize("header", ["Games Played,Total Pins,Average", "Games,Total", "game_count,score"])
def test_file_of_series_totals_is_rejected(header):
    assert "only totals of several games" in get_error_message(f"Date,Bowler,{header}|{DAY_1},Timmy,3,210")


def test_opponent_in_personal_log_is_previewed_and_can_be_selected():
    text = f"Date,Opponent,Opp score,Score|{DAY_1},Al,180,150"
    log = parse_log(text)
    assert (format_entries(log), log.is_uncertain) == ("Mo 150", True)
    assert format_entries(parse_log(text, **select_scores(log, "Score", "Opp score"))) == "Al 180, Mo 150"


def test_selected_column_is_kept_although_its_heading_is_a_label():
    text = f"Date,Me,Opponent|{DAY_1},150,120"
    choices = select_scores(parse_log(text), "Me", "Opponent")
    assert format_entries(parse_log(text, bowler=Source.HEADINGS, **choices)) == "Mo 150, Opponent 120"


@pytest.mark.parametrize(
    "data",
    [
        "Date,Score|2025-03-04 23:40,150|2025-03-05 00:00,161|2025-03-05 00:20,141",
        "Date,Score|2025-03-05 00:20,141|2025-03-05 00:00,161|2025-03-04 23:40,150",
        "Date,Score|4 Mar 2025 1:10 PM,141|4 Mar 2025 12:40 PM,161|4 Mar 2025 11:50 AM,150",
        "Date,Score|2025-03-04 9:00,141|2025-03-04 8:30,161|2025-03-04 8:00,150",
        "Date,Score|2025-03-04 12:10,150|2025-03-04 12:40,161|2025-03-04 1:10,141",
        "Date,Time,Score|2025-03-04,21:00,141|2025-03-04,20:30,161|2025-03-04,20:00,150",
        "Date,Time,Score|2025-03-04,23:40,150|2025-03-05,00:00,161|2025-03-05,00:20,141",
    ],
)
def test_times_order_one_night(data):
    log = parse_log(data)
    assert (format_entries(log), get_nights(log)) == ("Mo 150, Mo 161, Mo 141", [DAY_1] * 3)


def test_midnight_in_workbook_belongs_to_night_with_other_times():
    workbook = openpyxl.Workbook()
    for row in ["Date", "Score"], [datetime(2025, 3, 4, 23, 40), 150], [datetime(2025, 3, 5), 161]:
        workbook.active.append(row)
    assert get_nights(parse_log(serialize_workbook(workbook))) == [DAY_1] * 2


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Date,Al,Bo|{0},150,120|Date,Bo,Al|{1},161,133", "Al 150, Bo 120, Al 133, Bo 161"),
        ("Date,Al,Bo|{0},150,120|Date,Bo,Cy|{1},161,133", "Al 150, Bo 120, Bo 161, Cy 133"),
        ("Date,Al,Bo|{0},150,120|Date,Bo|{1},161", "Al 150, Bo 120, Bo 161"),
        ("Al,Bo,Date|150,120,{0}|Bo,Al,Date|161,133,{1}", "Al 150, Bo 120, Al 133, Bo 161"),
        ("Date,Name,Score|{0},Al,150|Name,Score,Date|Bo,161,{1}", "Al 150, Bo 161"),
    ],
)
def test_repeated_header_may_reorder_columns(rows, expected):
    log = parse_log(rows.format(DAY_1, DAY_2))
    assert (format_entries(log), log.bad_row_count) == (expected, 0)


@pytest.mark.parametrize(
    ("text", "expected_nights"),
    [
        ("Bowling 2025|Date,Score|Mar 4,150|11 March,120", [DAY_1, DAY_2]),
        ("Bowling 2024-25|Date,Score|Mar 4,150|Mar 11,120", [None, None]),
        ("Bowling 2025|Date,Score|Dec 30,150|Jan 6,120", [None, None]),
    ],
)
def test_title_supplies_year_only_if_unambiguous(text, expected_nights):
    log = parse_log(text)
    assert (get_nights(log), log.is_uncertain) == (expected_nights, True)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [('"150, 161, 171"', [150, 161, 171]), ("150/161", [150, 161]), ("150*", [150]), ("120 (new ball)", [120])],
)
def test_listed_or_annotated_scores_are_previewed(cell, expected):
    log = parse_log(f"Date,Bowler,Scores|{DAY_1},Al,{cell}")
    assert ([entry.score.total for entry in log.entries], log.is_uncertain) == (expected, True)


@pytest.mark.parametrize("mark", ["''", '""""', "same", "Ditto"])
def test_ditto_mark_repeats_date_and_bowler(mark):
    log = parse_log(f"Date,Bowler,Score|{DAY_1},Al,150|{mark},{mark},161|{mark},Bo,98")
    assert (format_entries(log), get_nights(log)) == ("Al 150, Al 161, Bo 98", [DAY_1] * 3)


def test_form_timestamp_yields_to_another_date_column():
    log = parse_log(f"Timestamp,Your name,Date bowled,What did you score?|{DAY_2} 10:01:22,Al,{DAY_1},150")
    assert (format_entries(log), get_nights(log)) == ("Al 150", [DAY_1])


def build_ods(extra_rows=""):
    rows = [("Date", "Score"), (DAY_1, "150")]
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    body = "".join(f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in rows)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Games">{body}{extra_rows}</table:table>')
    return data.getvalue()


def test_ods_repeat_limit_applies_only_to_non_empty_cells():
    row = '<table:table-row table:number-rows-repeated="90000">{}</table:table-row>'
    cells = row.format('<table:table-cell table:number-columns-repeated="1000"{}/>')
    assert format_entries(parse_log(build_ods())) == format_entries(parse_log(build_ods(cells.format("")))) == "Mo 150"
    assert "spreads over" in get_error_message(build_ods(cells.format(' office:value-type="float" office:value="1"')))


EDGE_CASE_NAMES = [
    "Total",
    "Average",
    "Me",
    "150",
    "=1+1",
    "NA",
    "'Al",
    "May 5",
    "Score",
    "X",
    "-",
    'a;b,"c"',
    "Bo 👩‍🎨",
    "Пётр",
]
exported_game_strategy = st.builds(
    lambda name, user_id, night, score: ExportedGame(name, user_id, night, *score),
    st.sampled_from(EDGE_CASE_NAMES),
    st.sampled_from([None, 123456789012345678]),
    st.sampled_from([None, DAY_1, DAY_2]),
    st.sampled_from([(0, None), (5, None), (150, None), (300, None), (137, G137), (0, " ".join(["--"] * 10))]),
)


@given(st.lists(exported_game_strategy, min_size=1, max_size=8))
def test_export_round_trips(exported):
    log = parse_log(export.write_csv(exported))
    actual = [(*entry.person[:2], entry.night, entry.score.total, entry.score.sheet) for entry in log.entries]
    assert actual == [game[:-1] for game in exported]
    assert not log.is_uncertain


@given(
    st.lists(st.lists(st.sampled_from(["", "Date", "Name", "Score", "G1", "Frame", "Al", DAY_1, "0", "9", "150", "X"])))
)
def test_any_table_and_menu_choice_is_parsed_or_raises_user_error(rows):
    text = "|".join(map(",".join, rows))
    try:
        log = parse_log(text)
    except UserError:
        return
    choices = [{field: value} for field, menu in log.menus.items() for value in menu.labels]
    for choice in choices + [select_scores(log, option.label) for option in log.score_options]:
        with suppress(UserError):
            assert parse_log(text, **choice).entries


@pytest.mark.parametrize(
    ("nights", "expected_outliers"),
    [
        ([DAY_1, "2005-03-11", "2025-03-18"], ["2005-03-11"]),
        (["2023-03-11", DAY_1], ["2023-03-11"]),
        (["2015-03-04", "2015-03-11", "2025-03-18"], ["2025-03-18"]),
        (["2005-03-04", "2005-03-11", DAY_1, DAY_2, "2025-03-18"], ["2005-03-04", "2005-03-11"]),
        (["2022-12-26", "2023-12-27", "2025-01-02"], None),
        ([f"{year}-03-0{day}" for year in (2019, 2025) for day in range(1, 5)], None),
        ([DAY_1], None),
    ],
)
def test_outlying_dates_are_previewed(nights, expected_outliers):
    log = parse_log("Date,Score|" + "|".join(f"{night},{120 + index**2}" for index, night in enumerate(nights)))
    assert log.notices.get(NoticeKind.OUTLYING_DATES) == expected_outliers
    assert log.is_uncertain == bool(expected_outliers) and sorted(get_nights(log)) == sorted(nights)


@pytest.mark.parametrize("heading", ["Notes", "Comment", "Mood"])
@pytest.mark.parametrize("other_note", ["", "left 100 pins"])
@pytest.mark.parametrize(
    ("row", "is_uncertain"),
    [
        (f"{DAY_2},Al,,bowled 120", True),
        (f"{DAY_2},Al,-,got 98.", True),
        (f"{DAY_2},Al,NA,120/135 I think", True),
        (f"{DAY_2},Al,,120ish", True),
        (",,,Bo bowled 120", True),
        (f"{DAY_2},Al,,away until 7:45 on the 12th", False),
        (f"{DAY_2},Al,,owes $40 from 2024", False),
    ],
)
def test_score_in_note_of_row_without_game_is_previewed(heading, other_note, row, is_uncertain):
    log = parse_log(f"Date,Bowler,Score,{heading}|{DAY_1},Al,150,{other_note}|{row}|{DAY_2},Bo,99,")
    assert format_entries(log) == "Al 150, Bo 99"
    assert log.is_uncertain == (NoticeKind.SCORES_IN_NOTES in log.notices) == is_uncertain


def test_bare_score_in_note_is_previewed_but_lane_and_average_are_not():
    csv_text = f"Date,Lane,Average,Score,Notes|{DAY_1},31,140,150,|{DAY_2},32,141,,"
    assert not parse_log(csv_text).is_uncertain
    assert parse_log(csv_text + "120").notices[NoticeKind.SCORES_IN_NOTES] == ["3 (120)"]

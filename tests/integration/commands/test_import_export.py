import csv
import io

import pytest

from tests.support.bot_harness import DAY
from tests.support.games import G137, G140

LOG_CSV = (
    "Date,Lanes,Bowler,Score\n2025-03-04,NA,José,150\n2025-03-04,7,José,150\n2025-03-04,7,Mo,99\n2025-03-11,7,Mo,NA\n"
)
EXPECTED_GAMES = [("José", 150), ("José", 150), ("Mo", 99)]
BALL_HEADER = ",".join(f"f{frame}_t{ball}" for frame in range(1, 11) for ball in range(1, 3 + (frame == 10)))
FRAME_HEADER = ",".join(f"Frame {frame}" for frame in range(1, 11))
BALL_CELLS = "10,,F,10,10,,5,0,8,2,9,0,10,,8,1,1,0,4,6,10"


async def export_csv(harness, channel=None):
    return await (await harness.send_message("!export", channel=channel)).attachments[0].read()


async def export_rows(harness):
    return list(csv.reader(io.StringIO((await export_csv(harness)).decode("utf-8-sig"))))[1:]


async def test_export_escapes_excel_formulas_and_round_trips(harness):
    await harness.send_message("!score Bo: 120")
    await harness.press_control(harness.channel.last_message, "Make Bo a guest")
    await harness.send_message("!score -/ S8/ F9 X X X X X X XXX =SUM(A1): 150 150 Guest1: 160 Guest2: 170")
    await harness.send_message("!link Guest1 NA")
    await harness.send_message("!link Guest2, May 5")
    await harness.send_message(f"!score {harness.bo.mention} 180")
    data = await export_csv(harness)
    assert data.startswith(b"\xef\xbb\xbfbowler,date,total,sheet,member_id,game\r\n")
    assert [(row[0], row[3], row[4]) for row in await export_rows(harness)] == [
        ("Bo", "", ""),
        ("Ann", "0/ S8/ F9 X X X X X X XXX", f"id:{harness.ann.id}"),
        *[(name, "", "") for name in ("'=SUM(A1)", "'NA", "'May 5")],
        ("Bo", "", f"id:{harness.bo.id}"),
        ("'=SUM(A1)", "", ""),
    ]
    assert "Nothing new" in (await harness.import_file(data)).content
    other_channel = harness.guild.create_text_channel("other")
    await harness.import_file(data, channel=other_channel)
    assert await export_csv(harness, other_channel) == data


@pytest.mark.parametrize(
    "data",
    [
        LOG_CSV.encode("utf-8-sig"),
        LOG_CSV.replace(",", ";").encode(),
        LOG_CSV.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        ("Tuesday league, 2025\n\n" + LOG_CSV.replace("\n", "\n,,,\n")).encode(),
        LOG_CSV.replace("Bowler", " Player name ").replace("Score", "FINAL_SCORE").replace("150", "150.0").encode(),
    ],
)
async def test_import_accepts_encoding_delimiter_and_header_variants(harness, data):
    assert "Imported 3 games" in (await harness.import_file(data)).content
    assert await harness.get_counted_games() == EXPECTED_GAMES


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Ruë Râtö-Seçmônô", "utf-8"),
        ("Bo 👩‍🎨 ✅", "utf-8"),
        ("João", "cp1252"),
        ("Müller", "cp1252"),
        ("Ольга", "cp1251"),
    ],
)
async def test_import_preserves_non_ascii_names(harness, name, encoding):
    reply = await harness.import_file(f"Date,Bowler,Score\n2025-03-04,{name},150".encode(encoding))
    if encoding != "utf-8":
        assert f"For {name}," in reply.content
        await harness.press_control(reply, "Import 1 game", harness.mod)
    assert await harness.get_counted_games() == [(name, 150)]


async def test_import_joins_name_columns_and_ignores_mark_count_column(harness):
    await harness.import_file(
        "Date,First name,Last name,Marks,Score\n2025-03-04,Bob,Lee,7,150\n2025-03-04,Bob,Day,10,190"
    )
    await harness.import_file("Date,Bowler,Score\n2025-03-04,me,99")
    assert await harness.get_counted_games() == [("Bob Day", 190), ("Bob Lee", 150), ("Mo", 99)]


async def test_file_without_bowler_column_is_assigned_to_importer(harness):
    await harness.import_file(
        "League,Date,Week,Game1,Game2,Game3,Total\nTue,3/14/25,1,150,160,170,480\nTue,4/1/25,2,180,,-,180\n"
    )
    assert [row[1:3] for row in await export_rows(harness)] == [
        ["2025-03-14", total] for total in ("150", "160", "170")
    ] + [["2025-04-01", "180"]]
    assert await harness.get_leaderboard("series") == [("Mo", 480)]


@pytest.mark.parametrize(
    ("header", "cells", "expected_sheet"),
    [
        (BALL_HEADER, BALL_CELLS, G137.replace("-/", "F/")),
        (
            BALL_HEADER.replace("f", "Frame").replace("_t", "Ball"),
            BALL_CELLS.replace(",,", ",0,").replace("F", "0"),
            G137,
        ),
        (FRAME_HEADER, G137.replace(" ", ","), G137),
        (FRAME_HEADER, "20,40,55,60,79,88,107,116,117,137", ""),
    ],
)
async def test_import_parses_frame_and_ball_columns(harness, header, cells, expected_sheet):
    await harness.import_file(
        f"bowler,date,game_num,score,{header}\nDad,2025-03-04,2,137,{cells}\nDad,2025-03-04,1,150\n"
    )
    assert [row[2:4] for row in await export_rows(harness)] == [["150", ""], ["137", expected_sheet]]


@pytest.mark.parametrize(
    ("dates", "arguments", "expected_nights"),
    [
        ("2025-03-04|13/03/2025", "", ["2025-03-04", "2025-03-13"]),
        ("04/03/2025|13.3.25", "", ["2025-03-04", "2025-03-13"]),
        ("03/04/2025 7:30 PM|3/13/2025", "", ["2025-03-04", "2025-03-13"]),
        ("04/03/2025|2025-03-05T19:00:00Z", "dmy", ["2025-03-04", "2025-03-05"]),
        ("4 March 2025|05-Mar-25|Thu, Mar 6, 2025|45723|20250308", "", [f"2025-03-0{day}" for day in range(4, 9)]),
    ],
)
async def test_import_parses_date_formats(harness, dates, arguments, expected_nights):
    await harness.import_file("Date;Score\n" + "".join(f"{date};150\n" for date in dates.split("|")), arguments)
    assert [row[1] for row in await export_rows(harness)] == expected_nights


@pytest.mark.parametrize(
    ("data", "expected_error"),
    [
        ("Date,Score\n2030-01-01,150", "Row 2: 2030-01-01 is in the future"),
        ("Date,Score\n2025-03-04,{0}{x}", "Row 2: {0}{x} is not a score"),
        (f"Date,Score,{BALL_HEADER}\n2025-03-04,140,{BALL_CELLS}", "Row 2: Its frames make 137, not 140"),
        (f"Date,{BALL_HEADER}\n2025-03-04,{BALL_CELLS.replace('5,0', '5,6')}", "Frame 4 has 11 pins"),
        (f"Date,Sheet\n2025-03-04,{G140[:-4]}", "not finished"),
        ('Date,Score,Notes\n2025-03-04,150,"oops\n2025-03-05,160,\n', "quotation mark"),
        ("Date,Name\n2025-03-04,Dad", "score"),
        (b"PK\x03\x04\x00\x00\x08\x00\xff\xfe\x00\x00\x00", "cannot open"),
        pytest.param(b"x" * (10 * 2**20 + 1), "over 10 MB", id="large"),
    ],
)
async def test_invalid_file_reports_cause_and_records_nothing(harness, data, expected_error):
    assert expected_error in (await harness.import_file(data)).content
    assert await harness.get_counted_games() == []


async def test_import_skips_duplicates_of_posted_games(harness):
    await harness.send_message(f"!score Dad: {G137}")
    harness.advance_clock(DAY)
    assert (
        "skipped: 1" in (await harness.import_file("Date,Bowler,Score\n2026-01-01,dad,137\n2026-01-01,dad,140")).content
    )


async def test_importing_other_bowlers_requires_manage_messages_outside_dm(harness):
    assert (
        "Imported 1 game"
        in (await harness.import_file("Date,Bowler,Score\n2025-03-04,ann,150", who=harness.ann)).content
    )
    preview = await harness.import_file(LOG_CSV, who=harness.ann)
    assert "takes Manage Messages" in (await harness.press_control(preview, "Import 3 games")).content
    assert await harness.get_counted_games() == [("Ann", 150)]
    attachments = harness.env.backend.store_attachments(harness.ann.user.dm_channel.id, [("log.csv", LOG_CSV.encode())])
    await harness.ann.send_dm("!import", attachments=attachments)
    assert "Imported 3 games" in harness.ann.user.dm_channel.last_message.content
    result = await harness.mod.slash(harness.channel, "import", file=("log.csv", LOG_CSV.encode()))
    assert "Imported 3 games" in result.response.content


async def test_export_reports_missing_attach_files_permission(harness):
    restricted_channel = harness.create_restricted_channel("attach_files")
    await harness.send_message("!score 150", channel=restricted_channel)
    assert "Attach Files" in await harness.get_reply_text("!export", channel=restricted_channel)


async def test_import_summary_dates_cover_only_added_games(harness):
    log = "Date,Bowler,Score\n2025-03-04,Dad,150\n"
    await harness.import_file(log)
    assert "For Dad, 11 Mar 2025." in (await harness.import_file(log + "2025-03-11,Dad,160")).content


async def test_preview_omits_date_hint_when_dates_are_turned_off(harness):
    preview = await harness.import_file("Date,Bowler,Score\n03/04/2025,Dad,150")
    preview = await harness.press_control(preview, "Date: No dates", harness.mod)
    assert "undated" in preview.content and "have a year" not in preview.content

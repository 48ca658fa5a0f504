"""Photo posts, from attachment to recorded games. tests/unit/parsers/test_photo.py covers the photo parser."""

import pytest

from bot import workers
from bot.parsers import photo
from bot.parsers.photo.screen import Screen, ScreenRow
from tests.support.bot_harness import DAY, HOUR, get_controls, get_form_text
from tests.support.games import G137, G140

ATTACHMENTS = [("screen.jpg", b"placeholder image data")]


@pytest.fixture
def mock_screens(monkeypatch):
    """Mock `PHOTO_WORKER.run` to pop one `Screen` per photo from the returned list."""
    screens = []

    async def pop_screen(_):
        return screens.pop(0)

    monkeypatch.setattr(workers.PHOTO_WORKER, "run", pop_screen)
    monkeypatch.setattr(photo, "is_installed", lambda: True)
    return screens


@pytest.fixture
def send_photo(harness, mock_screens):
    """Return a function that posts one picture for each list of (name, total, sheet) rows."""

    async def send(*pictures, caption="", who=None):
        mock_screens.extend(Screen([ScreenRow(*row) for row in rows], 0) for rows in pictures)
        return await harness.send_message(f"!score {caption}", who, attachments=ATTACHMENTS * len(pictures))

    return send


async def test_rendered_photo_is_recorded_only_on_confirmation(harness):
    screens = pytest.importorskip("tests.support.screens", reason="requires the photo extra")
    sample = screens.generate_sample("console", 1)
    result = await harness.ann.slash(harness.channel, "score", photo=("screen.jpg", sample.data))
    assert result.acknowledged and await harness.get_counted_games() == []
    reply = next(message for message in harness.channel.history() if "Record" in get_controls(message))
    assert "whoever posted" in (await harness.press_control(reply, "Record", harness.bo)).content
    await harness.press_control(reply, "Record")
    assert sorted(total for _, total in await harness.get_counted_games()) == sorted(row.total for row in sample.rows)
    assert sample.data[:200] not in b"".join(path.read_bytes() for path in harness.path.parent.iterdir())
    error_text = await harness.get_reply_text("!score", attachments=[("cat.png", b"not a picture")])
    assert "cat.png: I can't open" in error_text


async def test_reply_to_photo_takes_night_from_caption(harness, mock_screens):
    mock_screens.append(Screen([ScreenRow("ANN", 137, G137), ScreenRow("CY", 150, None)], unread_row_count=2))
    photo_message = await harness.bo.send(harness.channel, "look", attachments=ATTACHMENTS)
    reply = await harness.send_message("!score from last night, lane 12", reply_to=photo_message)
    assert reply.content.startswith("**Cy won by 13** · 31 Dec 2025") and "sure of 2 more rows" in reply.content
    assert reply.attachments[0].filename == "scorecard.png"
    await harness.restart_bot()
    await harness.press_control(reply, "Record")
    assert "**150** · 31 Dec 2025" in await harness.get_reply_text("!history", harness.cy)


async def test_reply_to_forwarded_photo_is_read(harness, mock_screens):
    mock_screens.append(Screen([ScreenRow("ANN", 137, G137)], 0))
    original = await harness.bo.send(harness.guild.create_text_channel("photos"), "look", attachments=ATTACHMENTS)
    forwarded = await harness.bo.forward(original, harness.channel)
    assert (await harness.get_reply_text("!score", reply_to=forwarded)).startswith("**Ann bowled 137**")


@pytest.mark.parametrize(("label", "expected_total"), [("Record", 137), ("Record what I typed", 200)])
async def test_caption_that_disagrees_with_picture_is_reported(harness, send_photo, label, expected_total):
    reply = await send_photo([("", 137, G137)], caption="first 200 game!")
    assert "You typed 200, which is not in the picture." in reply.content and await harness.get_counted_games() == []
    await harness.press_control(reply, label)
    assert await harness.get_counted_games() == [("Ann", expected_total)]


async def test_typed_score_names_row_with_that_total(harness, send_photo):
    reply = await send_photo([("AB", 137, G137), ("", 140, G140)], caption="me 140 Dave 137")
    await harness.press_control(reply, "Record")
    assert await harness.get_counted_games() == [("Ann", 140), ("Dave", 137)]


async def test_typed_score_beside_picture_without_scores_is_previewed(harness, send_photo):
    reply = await send_photo([], caption="I got 150!")
    assert "could not read the picture" in reply.content
    await harness.press_control(reply, "Record")
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_fix_changes_only_edited_rows_and_names_persist(harness, send_photo):
    await harness.send_message("!score Nicholas 100 Dave 101")
    rows = [("NICHOLA", 137, G137), ("Na", 140, G140), ("No", 99, None), ("STRANGER", 88, None)]
    form = await harness.open_form(await send_photo(rows))
    await harness.submit_form(form, get_form_text(form).replace("Na:", "Dave:").rsplit("\n", 1)[0])
    assert await harness.get_leaderboard() == [("Dave", 140), ("Nicholas", 137), ("No", 99)]
    assert G140 in await harness.get_reply_text("!history Dave")
    harness.advance_clock(2 * DAY)
    reply = await send_photo([("Na", 160, None), ("No", 150, None)])
    assert reply.content.startswith("**Dave won by 10**") and "I took the screen's Na as Dave." in reply.content


@pytest.mark.parametrize("delay_seconds", [HOUR, 14 * HOUR])
async def test_photo_of_typed_lane_adds_sheets_and_learns_names(harness, send_photo, delay_seconds):
    await harness.send_message("!score me 137 Tom 140 Sue 72")
    harness.advance_clock(delay_seconds)
    reply = await send_photo([("GUS", 137, G137), ("SUE", 140, G140), ("KIT", 72, None)])
    assert "Already on the board" in reply.content and "adds the frames" in reply.content
    reply = await harness.press_control(reply, "Record")
    assert "This adds the frames to" in reply.content and "New guest" not in reply.content
    assert await harness.get_counted_games() == [("Ann", 137), ("Sue", 72), ("Tom", 140)]
    assert f"1 Jan · game 1\n`{G137}`" in await harness.get_reply_text("!history")
    harness.advance_clock(7 * DAY)
    assert (await send_photo([("GUS", 180, None)])).content.startswith("**Ann bowled 180**")


@pytest.mark.parametrize("sheet", [G137, None])
@pytest.mark.parametrize("second_name", ["DAVF", "DAVE"])
async def test_second_photo_of_game_is_duplicate(harness, send_photo, sheet, second_name):
    await harness.press_control(await send_photo([("DAVE", 137, sheet)]), "Record")
    harness.advance_clock(HOUR)
    reply = await send_photo([(second_name, 137, sheet)])
    assert "Already on the board: Dave's 137" in reply.content
    await harness.press_control(reply, "Record")
    assert await harness.get_counted_games() == [("Dave", 137)]


@pytest.mark.parametrize("is_first_post_recorded_first", [True, False])
async def test_two_open_previews_of_one_photo_count_once(harness, send_photo, is_first_post_recorded_first):
    rows = [("NA", 137, G137), ("PG", 140, G140), ("AD", 99, None)]
    replies = [await send_photo(rows), await send_photo(rows)][:: 1 if is_first_post_recorded_first else -1]
    await harness.fix_night(replies[0], "Na:", "Me:")
    assert "recorded meanwhile" in (await harness.press_control(replies[1], "Record")).content
    assert await harness.get_counted_games() == [("Ad", 99), ("Ann", 137), ("Pg", 140)]


async def test_edit_after_fix_changes_nothing(harness, send_photo):
    reply, message = await send_photo([("NA", 137, G137), ("PG", 99, None)]), harness.last_sent
    await harness.fix_night(reply, "Na:", "Me:")
    await harness.edit_message(message, "!score yesterday")
    assert "recorded with Fix, so it changed nothing" in harness.channel.last_message.content
    assert await harness.get_grid() == ["Ann: 137", "Pg: 99"]


async def test_lone_unnamed_row_is_posters_despite_another_bowlers_equal_total(harness, send_photo):
    await harness.send_message("!score 137", harness.bo)
    await harness.press_control(await send_photo([("", 137, G137)]), "Record")
    assert await harness.get_counted_games() == [("Ann", 137), ("Bo", 137)]


@pytest.mark.parametrize(("label", "expected_count"), [("Record", 1), ("Record for 2 Jan", 2)])
async def test_photo_of_own_game_next_morning_is_that_game(harness, send_photo, label, expected_count):
    await harness.send_message("!score 137")
    harness.advance_clock(14 * HOUR)
    await harness.press_control(await send_photo([("", 137, G137)]), label)
    assert len(await harness.get_counted_games()) == expected_count


async def test_caption_names_every_row(harness, send_photo):
    await harness.press_control(await send_photo([("NA", 137, G137), ("PG", 99, None)], caption="Me Dave"), "Record")
    assert await harness.get_counted_games() == [("Ann", 137), ("Dave", 99)]


async def test_faulty_first_frame_in_form_is_named(harness, send_photo):
    assert "Frame 1 has 11 pins" in (await harness.fix_night(await send_photo([("", 140, G140)]), "62", "65")).content


async def test_other_bowlers_equal_total_is_new_game(harness, send_photo):
    await harness.send_message("!score Dave 137 Sue 99")
    await harness.press_control(await send_photo([("SUE", 137, None)]), "Record")
    assert await harness.get_counted_games() == [("Dave", 137), ("Sue", 99), ("Sue", 137)]


async def test_two_pictures_of_one_screen_are_merged(harness, send_photo):
    first = [("", 55, G137[:6]), ("SUE", 140, None), ("TOM", 99, None)]
    second = [("DAVE", 137, G137), ("", 140, G140), ("T0M", 99, None), ("KIT", 88, None)]
    await harness.press_control(await send_photo(first, second), "Record")
    assert await harness.get_counted_games() == [("Dave", 137), ("Kit", 88), ("Sue", 140), ("Tom", 99)]
    assert G140 in await harness.get_reply_text("!history Sue")


async def test_pictures_of_two_games_stay_apart(harness, send_photo):
    reply = await send_photo([("SUE", 140, None), ("TOM", 99, None)], [("SUE", 120, None), ("TOM", 140, None)])
    await harness.press_control(reply, "Record")
    assert await harness.get_grid() == ["Sue: 140 120", "Tom: 99 140"]


@pytest.mark.parametrize(
    ("caption", "expected_bowler"),
    [
        ("", "Ann"),
        ("Dave", "Dave"),
        ("Cy last night", "Cy"),
        ("great night!", "Ann"),
        ("Gazza", "Gazza"),
        ("Bo's game on Tuesday", "Bo"),
        ("me", "Ann"),
    ],
)
async def test_single_unnamed_row_takes_bowler_from_caption(send_photo, caption, expected_bowler):
    reply = await send_photo([("", 109, None)], caption=caption)
    assert reply.content.startswith(f"**{expected_bowler} bowled 109**")


async def test_unnamed_rows_take_names_from_caption_or_form(harness, send_photo):
    rows = [("", 137, G137), ("SUE", 99, None), ("", 140, G140)]
    assert (await send_photo(rows, caption="me and Dave")).content.startswith("**Dave won by 3**")
    reply = await send_photo(rows, caption="great night")
    assert "will ask who bowled" in reply.content
    form = await harness.ann.click(reply, label="Record")
    text = get_form_text(form).replace("Bowler 1", "me")
    rejection = await harness.submit_form(form, text)
    assert "Bowler 3 needs a name" in rejection.content
    form = await harness.ann.click(rejection, label="Fix")
    await harness.submit_form(form, get_form_text(form).replace("Bowler 3", "Dave"))
    assert await harness.get_counted_games() == [("Ann", 137), ("Dave", 140), ("Sue", 99)]


async def test_caption_edit_changes_only_night_or_single_bowler(harness, send_photo):
    reply = await send_photo([("", 137, G137)], caption="Cy")
    message = harness.last_sent
    await harness.press_control(reply, "Record")
    for caption, expected_bowler, expected_date in [
        ("wow", "Cy", "1 Jan"),
        ("with Dave", "Cy", "1 Jan"),
        ("Uncle Bob, yesterday", "Uncle Bob", "31 Dec"),
        ("31 Feb", "Uncle Bob", "31 Dec"),
        ("me 28 Dec", "Ann", "28 Dec"),
        ("my first 200! 28 Dec", "Ann", "28 Dec"),
    ]:
        await harness.edit_message(message, f"!score {caption}")
        assert await harness.get_counted_games() == [(expected_bowler, 137)]
        assert expected_date in await harness.get_reply_text(f"!history {expected_bowler}")
    await harness.edit_message(message, "!score on 11/12")
    await harness.press_control(reply, "Record for 12 Nov 2025")
    assert "12 Nov" in await harness.get_reply_text("!history")


async def test_need_takes_unfinished_games_from_photo(harness, mock_screens):
    mock_screens += [Screen([ScreenRow("", 86, "X X 9/ 81")], 0)]
    assert "200 is on" in await harness.get_reply_text("!need 200", attachments=ATTACHMENTS)
    mock_screens += [Screen([ScreenRow("ANN", 76, "X X 9/ 81"), ScreenRow("DAVE", 36, "81 81 81 81")], 0)]
    reply = await harness.get_reply_text("!need", attachments=ATTACHMENTS)
    assert "Dave" in reply and "%" in reply and await harness.get_counted_games() == []


async def test_picture_without_scores_is_reported(send_photo):
    reply = await send_photo([("DEE Lee", 150, None)], [], caption="see you Tuesday")
    assert reply.content.startswith("**Dee Lee bowled 150** · **not") and "no scores in picture 2" in reply.content


async def test_rejected_photo_reports_cause_and_records_nothing(harness, mock_screens, monkeypatch):
    mock_screens += [Screen([], 0), Screen([], 3)]
    assert "I see no scores" in await harness.get_reply_text("!score", attachments=ATTACHMENTS)
    assert "straight on" in await harness.get_reply_text("!score", attachments=ATTACHMENTS)
    assert "too many pictures" in await harness.get_reply_text("!score", attachments=ATTACHMENTS * 5)
    for date in ("31 Feb", "1 Jan 2028"):
        assert f"cannot find {date}" in await harness.get_reply_text(f"!score {date}", attachments=ATTACHMENTS)
    monkeypatch.setattr(workers.PHOTO_WORKER, "job_count", 4)
    assert "several pictures" in await harness.get_reply_text("!score", attachments=ATTACHMENTS)
    monkeypatch.setattr(photo, "is_installed", lambda: False)
    assert "type the scores" in await harness.get_reply_text("!score", attachments=ATTACHMENTS)
    assert await harness.get_counted_games() == []

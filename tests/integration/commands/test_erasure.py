import pytest

from bot.errors import StorageError
from tests.support.bot_harness import HOUR, get_controls
from tests.support.games import G137, G140


async def test_erasure_removes_all_bytes_and_keeps_games_posted_for_others(harness):
    zebedee, other = harness.add_member("Zebedee"), harness.guild.create_text_channel("other")
    match = await harness.send_message(f"!score {G137} Dad: 150", zebedee)
    await harness.press_control(match, "Don't count Dad's 150", zebedee)
    await harness.press_control(match, "Count Dad's 150", zebedee)
    await harness.send_message(f"!score Zebedee: 160 Zebby: 170 Me: {G140}")
    await harness.send_message(f"!score {zebedee.mention} X X", channel=other)
    await harness.press_control(await harness.send_message("!link Zebby me", zebedee), "Yes, Zebby is Zebedee")
    question = await harness.send_message("!forgetme", zebedee)
    assert "someone else" in (await harness.press_control(question, "Erase everything", harness.mod)).content
    assert "are erased" in (await harness.press_control(question, "Erase everything", zebedee)).content

    assert await harness.get_counted_games() == [("Ann", 140), ("Dad", 150)]
    stored = b"".join(path.read_bytes() for path in harness.path.parent.iterdir())
    assert b"Dad" in stored
    for trace in (b"Zeb", b"zeb", G137.encode(), zebedee.id.to_bytes(8), str(zebedee.id).encode()):
        assert trace not in stored
    assert "no longer stored" in (await harness.press_control(match, "Don't count Zebedee's 137", zebedee)).content


async def test_erasure_requires_confirmation(harness):
    await harness.send_message("!score 150")
    assert (
        "Nothing was erased"
        in (await harness.press_control(await harness.send_message("!forgetme"), "Keep it")).content
    )
    assert await harness.get_leaderboard() == [("Ann", 150)]


async def erase_user(harness, who):
    await harness.press_control(await harness.send_message("!forgetme", who), "Erase everything", who)
    return b"".join(path.read_bytes() for path in harness.path.parent.iterdir() if path.is_file())


@pytest.mark.parametrize("name", ["Zebedee:", "{}"])
async def test_edit_does_not_restore_erased_user(harness, name):
    zebedee = harness.add_member("Zebedee")
    await harness.send_message("!score 100", zebedee)
    rest = f"{name.format(zebedee.mention)} 130 Dad: 120"
    reply, post = await harness.send_message(f"!score Me: 150 {rest}"), harness.last_sent
    await erase_user(harness, zebedee)
    await harness.edit_message(post, f"!score Me: 160 {rest}")
    assert await harness.get_counted_games() == [("Ann", 160), ("Dad", 120)]
    assert "asked to be forgotten" in harness.refetch_message(reply).content
    assert b"Zeb" not in b"".join(path.read_bytes() for path in harness.path.parent.iterdir() if path.is_file())


async def test_erasure_deletes_direct_message_board(harness):
    await harness.bo.send_dm("!score Me: 150 Grandma: 120")
    stored = await erase_user(harness, harness.bo)
    assert b"Grandma" not in stored and harness.bo.user.dm_channel.id.to_bytes(8) not in stored


async def test_erasure_does_not_double_other_bowlers_games(harness):
    await harness.send_message(f"!score Me: 142 {harness.bo.mention} 130")
    harness.advance_clock(14 * HOUR)
    await harness.send_message("!score Ann: 142 Me: 130", harness.bo)
    await erase_user(harness, harness.bo)
    assert await harness.get_counted_games() == [("Ann", 142)]


async def test_guest_linked_after_confirmation_prompt_requires_new_confirmation(harness):
    question = await harness.send_message("!forgetme")
    await harness.send_message("!score Annie: 150")
    await harness.send_message("!link Annie me")
    assert "Annie (1 game)" in (await harness.press_control(question, "Erase everything")).content
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_expired_confirmation_erases_nothing(harness):
    question = await harness.send_message("!forgetme")
    harness.advance_clock(13 * HOUR)
    await harness.send_message("!score 150")
    assert "closed" in (await harness.press_control(question, "Erase everything")).content
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_erasure_is_not_reported_complete_while_rebuild_fails(harness, monkeypatch):
    async def fail_rebuild(_):
        raise StorageError("database or disk is full")

    await harness.send_message("!score 150")
    question = await harness.send_message("!forgetme")
    assert "backups take 7 days" in question.content
    with monkeypatch.context() as patch:
        patch.setattr(harness.bot.database, "rebuild", fail_rebuild)
        assert "may still hold traces" in (await harness.press_control(question, "Erase everything")).content
        assert (
            "may still hold traces"
            in (await harness.press_control(await harness.send_message("!forgetme"), "Erase everything")).content
        )
    assert "are erased" in (await harness.press_control(question, "Check again")).content
    assert harness.ann.id.to_bytes(8) not in b"".join(path.read_bytes() for path in harness.path.parent.iterdir())


async def test_pending_import_with_users_name_or_id_is_closed_on_every_board(harness):
    zebedee = harness.add_member("Zebedee")
    await harness.send_message("!score 150", zebedee)
    previews = []
    for who, rows in ((harness.ann, "Zebedee,120,"), (harness.bo, f"Zeb,120,id:{zebedee.id}")):
        channel = harness.guild.create_text_channel("other")
        log = f"date,bowler,total,member_id\n2025-03-04,{rows}"
        previews.append((channel, await harness.import_file(log, who=who, channel=channel)))
    stored = await erase_user(harness, zebedee)
    assert b"Zeb" not in stored and b"zeb" not in stored and str(zebedee.id).encode() not in stored
    for channel, preview in previews:
        result = await harness.mod.click(preview, label="Import 1 game")
        assert "closed" in result.response.content
        assert await harness.get_counted_games(channel) == []


async def test_other_users_questions_and_previews_stay_open(harness):
    await harness.send_message("!score 150", harness.bo)
    question = await harness.send_message("!score 72")
    preview = await harness.import_file("Date,Bowler,Score\n2025-03-04,Bob,120", who=harness.cy)
    await erase_user(harness, harness.bo)
    await harness.press_control(question, "Record")
    await harness.press_control(preview, "Import 1 game", harness.mod)
    assert await harness.get_counted_games() == [("Ann", 72), ("Bob", 120)]


async def test_question_that_includes_erased_user_records_the_other_games(harness):
    zebedee = harness.add_member("Zebedee")
    await harness.send_message("!score 150", zebedee)
    question = await harness.send_message("!score 3/4 Me: 140 Zebedee: 130 Dad: 120")
    assert b"Zeb" not in await erase_user(harness, zebedee)
    await harness.press_control(question, next(iter(get_controls(question))))
    assert await harness.get_counted_games() == [("Ann", 140), ("Dad", 120)]


@pytest.mark.parametrize(("guest", "total"), [("Zebedee", 130), ("Zebedee", 135), ("Zebby", 130)])
async def test_guest_game_edited_to_users_mention_is_erased(harness, guest, total):
    await harness.send_message(f"!score Me: 140 {guest}: 130")
    post, zebedee = harness.last_sent, harness.add_member("Zebedee")
    await harness.edit_message(post, f"!score Me: 140 {zebedee.mention} {total}")
    assert b"Zeb" not in await erase_user(harness, zebedee)
    assert "has no games here" in await harness.get_reply_text(f"!history {guest}")
    assert await harness.get_counted_games() == [("Ann", 140)]


async def test_unlinked_guest_with_users_name_keeps_games_and_questions(harness):
    await harness.send_message("!score Me: 140 Zebedee: 130")
    zebedee = harness.add_member("Zebedee")
    await harness.send_message("!score 150", zebedee)
    question = await harness.send_message("!score 3/4 Zebedee: 111")
    await erase_user(harness, zebedee)
    await harness.press_control(question, next(iter(get_controls(question))))
    assert await harness.get_counted_games() == [("Ann", 140), ("Zebedee", 111), ("Zebedee", 130)]


async def test_team_named_after_user_loses_its_name(harness):
    zebedee = harness.add_member("Zebedee")
    reply = await harness.send_message(
        f"!score Team Zebedee:\n{zebedee.mention} 130\nDad 120\nTeam Gutter:\nMe 140\nGran 90"
    )
    assert "Zebedee" in reply.content.partition("\n")[0]
    stored = await erase_user(harness, zebedee)
    assert b"Zeb" not in stored and b"Gutter" in stored


async def test_team_named_after_former_display_name_is_erased(harness):
    zebedee = harness.add_member("Zebedee")
    await harness.send_message(f"!score Team Zippy: {zebedee.mention} 130 Dad 120 vs Team Gutter: Me 140 Gran 90")
    stored = await erase_user(harness, zebedee)
    assert b"Zippy" not in stored and b"Gutter" in stored


async def test_edit_does_not_restore_erased_team_name(harness):
    zebedee = harness.add_member("Zebedee")
    text = f"!score Team Zebedee: {zebedee.mention} 130 Dad 120 vs Team Gutter: Me 140 Gran 90"
    reply = await harness.send_message(text)
    message = harness.last_sent
    await erase_user(harness, zebedee)
    await harness.edit_message(message, text.replace("Gran 90", "Gran 95"))
    assert ("Gran", 95) in await harness.get_counted_games()
    assert "Zebedee" not in harness.refetch_message(reply).content
    assert b"Zeb" not in b"".join(path.read_bytes() for path in harness.path.parent.iterdir())


async def test_erase_button_has_danger_style(harness):
    question = await harness.send_message("!forgetme")
    assert [button.style.name for button in question.components[0].children] == ["danger", "secondary"]


async def test_forgetme_rejects_a_name(harness):
    await harness.send_message("!score Me: 140 Dave: 130")
    reply = await harness.send_message("!forgetme Dave")
    assert "takes no name" in reply.content and "Dave" not in reply.content and not get_controls(reply)
    assert "nights and titles are worked out again" in await harness.get_reply_text("!forgetme please")


async def test_erasure_asks_again_after_another_guest_is_linked(harness):
    await harness.send_message("!score Me 140 Dad 120")
    question = await harness.send_message("!forgetme", harness.bo)
    await harness.press_control(await harness.send_message("!link Dad me", harness.bo), "Yes, Dad is Bo")
    reply = await harness.press_control(question, "Erase everything", harness.bo)
    assert reply.content.startswith("**Nothing is erased yet") and "Dad (1 game)" in reply.content
    assert ("Bo", 120) in await harness.get_counted_games()

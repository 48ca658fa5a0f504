"""Mentions without a command, and `!score` in reply to a typed message."""

import pytest

from tests.support.bot_harness import DAY, get_controls


async def test_score_reply_previews_games_as_the_authors(harness):
    await harness.send_message("I got 142 and Dave 120", harness.bo)
    preview = await harness.send_message("!score", reply_to=harness.last_sent)
    assert "Read from Bo's message" in preview.content and await harness.get_counted_games() == []
    await harness.press_control(preview, "Record")
    assert await harness.get_counted_games() == [("Bo", 142), ("Dave", 120)]


async def test_score_reply_uses_the_night_of_the_message(harness):
    await harness.send_message("142", harness.bo)
    message = harness.last_sent
    harness.advance_clock(3 * DAY)
    await harness.record_score("", reply_to=message)
    assert "**142** · 1 Jan" in await harness.get_reply_text("!history Bo")


async def test_score_reply_does_not_double_a_recorded_game(harness):
    await harness.send_message("!score 142", harness.bo)
    await harness.record_score("", reply_to=harness.last_sent)
    assert await harness.get_counted_games() == [("Bo", 142)]


async def test_score_reply_with_own_scores_ignores_the_message(harness):
    await harness.send_message("I got 142", harness.bo)
    await harness.send_message("!score 150", reply_to=harness.last_sent)
    assert await harness.get_counted_games() == [("Ann", 150)]


async def test_score_reply_to_chat_or_to_the_bot_has_no_games(harness):
    await harness.send_message("anyone bowling?", harness.bo)
    for message in (harness.last_sent, await harness.send_message("!score 142", harness.bo)):
        assert "not on the board yet" not in await harness.get_reply_text("!score", reply_to=message)


async def send_mention(harness, text, **options):
    return await harness.send_message(f"{harness.bot.user.mention} {text}", **options)


@pytest.fixture
async def board(harness):
    await harness.record_score("Me 150 160 170 Bo 140 141 139 Uncle Bob: 120 125 131")
    harness.advance_clock(DAY)
    await harness.send_message("!score X X 9/ 81")
    return await harness.get_counted_games()


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("whos in the lead", "standings"),
        ("standings please", "standings"),
        ("top game this month?", "leaderboard high this month"),
        ("win count for 2026", "leaderboard wins 2026"),
        ("best average over the last two months", "leaderboard average last 60 days"),
        ("who has improved since January", "leaderboard improved since 1 january"),
        ("who won yesterday", "night yesterday"),
        ("who won on the 1st", "night 2026-01-01"),
        ("scores from Thursday", "night thursday"),
        ("what's my average?", "stats"),
        ("tell me uncle bobs average", "stats Uncle Bob"),
        ("stats for Bo", "stats Bo"),
        ("what is Priya's average", "stats Priya"),
        ("who's better, Bo or Uncle Bob?", "versus Bo vs Uncle Bob"),
        ("have I ever beaten Bo", "versus Bo ever"),
        ("show my last two", "history last 2"),
        ("can I still make 200?", "need 200"),
        ("who will win?", "need"),
        ("will I make 200", "need 200"),
        ("what are my chances of 180", "need 180"),
        ("what's my max", "need 300"),
        ("what does Bo need for a 500 series", "need Bo 500 series"),
        ("what are my odds against Bo", "need to beat Bo"),
        ("what are Bo's odds against Uncle Bob", "versus Bo vs Uncle Bob"),
        ("what's the most I can get", "need 300"),
        ("can I average 170 tonight", "need to average 170 tonight"),
        ("how do I get rid of that game", "help undo"),
        ("can Bo catch me?", "need Bo to tie me"),
        ("what do I need to beat Bo by 20", "need to beat Bo by 20"),
        ("can I raise my average to 170?", "need to average 170"),
        ("what do I need to raise my average", "need to raise the average by 1"),
        ("what do I need to keep my average", "need to keep the average"),
        ("what do I need to average 150 tonight", "need to average 150 tonight"),
        ("can Bo still beat Uncle Bob", "need Bo to beat Uncle Bob"),
        ("the screen said 150", "explain the screen said 150"),
        ("why isn't it 150?", "explain the screen said 150"),
        ("why did I lose", "explain me, the match"),
        ("why did I lose to Bo", "explain me vs Bo"),
        ("walk me through my last game", "explain me, last game"),
        ("can you split me, Bo and Uncle Bob into teams", "teams me Bo Uncle Bob"),
        ("can I get fair teams for Bo, Uncle Bob, Priya and Sue?", "teams Bo Uncle Bob Priya Sue"),
        ("are Bo and I vs Uncle Bob fair teams?", "teams Bo me vs Uncle Bob"),
        ("make us teams without Bo", "teams without Bo"),
        ("when does the season end?", "season"),
        ("how do I start a new season", "help season"),
        ("end the season", "help season"),
        ("how does handicap work", "help handicap"),
        ("when did we last bowl", "night"),
        ("who came second", "night"),
        ("who came second in January", "standings january"),
        ("who bowled the most games", "standings"),
        ("how do I delete a game", "help undo"),
        ("undo?", "help undo"),
    ],
)
async def test_query_is_answered_by_its_command(harness, board, text, command):
    reply = await send_mention(harness, text)
    assert reply.content == f"{await harness.get_reply_text(f'!{command}')}\n-# !{command}"
    assert await harness.get_counted_games() == board


@pytest.mark.parametrize("template", ["hey {} who won", "who won {}?", "{}, who won"])
async def test_mention_may_follow_a_greeting_or_end_the_message(harness, board, template):
    assert (await harness.get_reply_text(template.format(harness.bot.user.mention))).endswith("-# !night")


async def test_query_may_mention_a_bowler(harness, board):
    assert (await send_mention(harness, f"how good is {harness.bo.mention}?")).content.endswith("-# !stats Bo")


async def test_keyword_is_no_prefix_of_a_season(harness, board):
    await harness.send_message("!season new Winter", harness.mod)
    assert (await send_mention(harness, "win count")).content.endswith("-# !leaderboard wins")
    assert (await send_mention(harness, "who won most in winter")).content.endswith("-# !leaderboard wins winter")


@pytest.mark.parametrize(
    "text", ["150?", "did Bo get 200", "is 180 good", "can you put me down for 150", "142, who won"]
)
async def test_question_with_scores_records_nothing(harness, board, text):
    assert "A question records nothing" in (await send_mention(harness, text)).content
    assert await harness.get_counted_games() == board


@pytest.mark.parametrize(
    "text", ["142", "I got 142", "new high score 142!", "did a 142", "score 142", "game 1: 142 tonight"]
)
async def test_mention_with_scores_is_a_score(harness, text):
    assert "Ann bowled 142" in (await send_mention(harness, text)).content


async def test_mention_with_invalid_score_gets_the_error(harness):
    assert "No game scores 350" in (await send_mention(harness, "350")).content


async def test_mention_score_is_edited_and_undone(harness):
    await send_mention(harness, "142")
    message = harness.last_sent
    await harness.edit_message(message, f"{harness.bot.user.mention} 152")
    assert await harness.get_counted_games() == [("Ann", 152)]
    await harness.edit_message(message, f"{harness.bot.user.mention} is 200 good?")
    assert await harness.get_counted_games() == [("Ann", 152)]
    await harness.send_message("!undo")
    assert await harness.get_counted_games() == []


async def test_mention_score_sent_offline_is_replayed_once(harness, monkeypatch):
    await harness.send_message("!score 120")
    with monkeypatch.context() as patch:
        patch.setattr(harness.bot, "is_stopping", True)
        assert await send_mention(harness, "142") is None
        assert await send_mention(harness, "did I get 200?") is None
    for _ in range(2):
        await harness.restart_bot()
        assert await harness.get_counted_games() == [("Ann", 120), ("Ann", 142)]


@pytest.mark.parametrize(
    "text", ["thanks!", "thanks x", "you're the best", "Bo is buying", "good game", "🎳", "my average is 150"]
)
async def test_banter_gets_no_reply(harness, board, text):
    assert await send_mention(harness, text) is None
    assert await harness.get_counted_games() == board


@pytest.mark.parametrize(
    "text",
    [
        "what is the capital of Peru?",
        "why are you like this",
        "hello",
        "what's a turkey",
        "what was my worst game?",
        "my lowest ever?",
        "who had the lowest score ever",
        "who has the worst average?",
        "whose average is lowest this month",
        "who has the fewest strikes",
        "who is least improved?",
    ],
)
async def test_unmatched_query_gets_one_line_of_examples(harness, text):
    content = (await send_mention(harness, text)).content
    assert "\n" not in content and content.count("“") == 3


@pytest.mark.parametrize("template", ["who won?", "!kick {}", "?info {}", "I told {} about my 150"])
async def test_unaddressed_message_gets_no_reply(harness, template):
    assert await harness.send_message(template.format(harness.bot.user.mention)) is None


@pytest.mark.parametrize("text", ["who won?", "nice, I got 150 once"])
async def test_reply_to_the_bot_without_a_mention_gets_no_reply(harness, text):
    assert await harness.send_message(text, reply_to=await harness.send_message("!score 142")) is None


@pytest.mark.parametrize(
    "text", ["remember when I bowled 201", "Dave got 210 right", "lol Dave 213 no way", "Dave really got 212"]
)
async def test_mention_with_chat_words_is_previewed(harness, text):
    preview = await send_mention(harness, text)
    assert "Record" in get_controls(preview) and await harness.get_counted_games() == []
    await harness.press_control(preview, "Record")
    assert len(await harness.get_counted_games()) == 1


@pytest.mark.parametrize(
    "text", ["me 155 and Dave 120 last night", "{bo} bowled 150 on 30 Dec", "X -/ X 5- 8/ 9- X 81 1- 4/X"]
)
async def test_plain_mention_is_recorded_at_once(harness, text):
    await send_mention(harness, text.format(bo=harness.bo.mention))
    assert await harness.get_counted_games()


async def test_odds_without_a_live_game_compare_the_bowlers(harness, board):
    harness.advance_clock(DAY)
    assert (await send_mention(harness, "what are my odds against Bo")).content.endswith("-# !versus Bo")


async def test_question_with_frames_shows_no_command(harness):
    content = (await send_mention(harness, "what do I need for 200 with X X 9/ 81")).content
    assert content == await harness.get_reply_text("!need 200 X X 9/ 81")


async def test_question_about_one_undated_total_gets_the_examples(harness, board):
    assert "Ask me about" in (await send_mention(harness, "did Bo get 240?")).content


async def test_top_ten_is_the_leaderboard(harness, board):
    assert (await send_mention(harness, "top 10")).content.startswith("**High games")


async def test_night_without_games_names_the_latest(harness, board):
    harness.advance_clock(6 * DAY)
    assert "The latest night was 1 Jan." in (await send_mention(harness, "who won last night?")).content

"""`MAX_RELATED_GAMES` and `MAX_COMPARISONS`, which bound duplicate detection."""

from bot.domain import limits

LOG_CSV = "Date,Bowler,Score\n" + "\n".join(f"2025-03-0{day},Dad,{140 + day}" for day in range(1, 5))


async def test_exceeding_max_related_games_is_rejected_and_records_nothing(harness, monkeypatch):
    monkeypatch.setattr(limits, "MAX_RELATED_GAMES", 4)
    assert "look like repeats" in (await harness.import_file(LOG_CSV + "\n2025-03-04,Dad,144" * 4)).content
    assert "Imported 7 games" in (await harness.import_file(LOG_CSV + "\n2025-03-04,Dad,144" * 3)).content
    assert "look like repeats" in await harness.get_reply_text("!score 2025-03-04 Dad 144")
    assert "Dad bowled 145" in await harness.get_reply_text("!score 2025-03-04 Dad 145")
    assert len(await harness.get_counted_games()) == 8


async def test_max_comparisons_rejects_overlapping_posts_but_not_exact_duplicates(harness, monkeypatch):
    monkeypatch.setattr(limits, "MAX_COMPARISONS", 80)
    for _ in range(4):
        assert (await harness.get_reply_text("!score 150 101 102")).startswith("**Ann bowled 150 + 101 + 102 = 353**")
    assert "look like repeats" in await harness.get_reply_text("!score 150 111 112")
    assert len(await harness.get_counted_games()) == 3

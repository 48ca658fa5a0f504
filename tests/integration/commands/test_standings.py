"""Standings, rankings, titles and statistics, against a season that is worked out independently."""

import re
from functools import partial

import pytest

from bot.presenters.abbreviation import abbreviate_names
from bot.presenters.images.night_card import draw_night_card
from bot.presenters.night_grid import Grid, GridCell, GridRow
from bot.presenters.odds import describe_next_game
from scoring.odds import BowlerRecord
from tests.support.bot_harness import DAY, get_controls
from tests.support.season import SEASON_NIGHTS, ReferenceSeason, compute_mean, format_log, generate_season


@pytest.fixture(params=[1, 2, 3])
async def reference(request, harness):
    season = generate_season(request.param)
    await harness.import_file(format_log(season))
    await harness.send_message("!season new Winter from 28 Oct", harness.mod)
    return ReferenceSeason(season)


async def read_card(harness, command):
    """Return {name: (rank or None, figures)} from the card's alt text."""
    alt_text = (await harness.send_message(command)).attachments[0].description
    rows = re.findall(r"^(?:(\d+)\w\w )?(?!Columns)(.+): (.+)\.$", alt_text, re.MULTILINE)
    return {name: (int(rank) if rank else None, figures.split("; ")) for rank, name, figures in rows}


def format_optional(value):
    return "–" if value is None else f"{value:,}"


async def test_standings_match_reference(harness, reference):
    ranks, previous_ranks = (
        reference.compute_ranks(),
        ReferenceSeason(reference.season, SEASON_NIGHTS[:-1]).compute_ranks(),
    )
    card = await read_card(harness, "!standings")
    assert sorted(card) == reference.names and card["Pro"][0] is None
    for name, (rank, (average, *figures)) in card.items():
        totals, series = reference.list_totals(name), reference.compute_high_series(name)
        values = [
            len(totals),
            max(totals),
            series,
            sum(totals),
            reference.count_wins(name),
            reference.compute_handicap(name),
        ]
        expected = [format_optional(value) for value in values]
        rivals = ranks.keys() & previous_ranks.keys()
        if name in rivals and (
            movement := sum((previous_ranks[own] < previous_ranks[name]) - (ranks[own] < ranks[name]) for own in rivals)
        ):
            expected.append(f"up {movement}" if movement > 0 else f"down {-movement}")
        assert (rank, int(float(average)), figures) == (ranks.get(name), sum(totals) // len(totals), expected)


def list_reference_rankings(reference):
    """Return (command word, title label, value by name, tolerance of the printed figure) for each ranking."""
    return [
        ("high", "High game", lambda name: max(reference.list_totals(name)), 0),
        ("average", "Average", reference.compute_average, 0.999),
        ("series", "High series", reference.compute_high_series, 0),
        ("strikes", "Strike rate", lambda name: 100 * reference.compute_strike_rate(name), 0.5),
        ("wins", "Nights won", reference.count_wins, 0),
        ("handicap", "Handicap wins", partial(reference.count_wins, with_handicap=True), 0),
        ("most improved", "Most improved", reference.compute_gain, 0.051),
    ]


async def test_rankings_match_reference(harness, reference):
    for word, _, get_value, tolerance in list_reference_rankings(reference):
        values = {name: get_value(name) for name in reference.names if get_value(name) is not None}
        card = await read_card(harness, f"!leaderboard {word}")
        assert sorted(card) == sorted(values), word
        for name, (rank, figures) in card.items():
            rivals = reference.list_title_contenders() if word in ("average", "strikes", "most improved") else values
            expected_rank = 1 + sum(values[own] > values[name] for own in rivals if own in values)
            assert rank == (expected_rank if name in rivals else None), word
            assert abs(float(figures[0].rstrip("%")) - values[name]) <= tolerance, word


async def test_averages_and_standings_agree_in_every_period(harness, reference):
    for period in ("", "all", "November", "last month"):
        averages, standings = [await read_card(harness, f"!{name} {period}") for name in ("averages", "standings")]
        assert all(rank == standings[name][0] for name, (rank, _) in averages.items())
    assert "Short of 4 nights:\nPro: " in (await harness.send_message("!averages")).attachments[0].description


async def test_champions_match_reference(harness, reference):
    (card,) = (await harness.send_message("!season end", harness.mod)).attachments
    titles = re.findall(r"^(.+), (.+): ([^;%]+)", card.description, re.MULTILINE)
    for word, label, get_value, tolerance in list_reference_rankings(reference):
        names = (
            reference.list_title_contenders() if word in ("average", "strikes", "most improved") else reference.names
        )
        values = {name: get_value(name) for name in names if get_value(name) is not None}
        best_value = max(values.values())
        holders = {name: float(figure) for own_label, name, figure in titles if own_label == label}
        assert sorted(holders) == [name for name in values if values[name] == best_value > 0], word
        assert all(abs(figure - best_value) <= tolerance for figure in holders.values()), word


async def test_each_nights_verdict_matches_reference(harness, reference):
    for night in SEASON_NIGHTS:
        text = await harness.get_reply_text(f"!night {night}")
        winner, handicap_winner = re.match(r"\*\*(.+) won the night", text), re.search("With handicap, (.+?) won", text)
        assert (winner and winner[1]) == reference.find_winner(night)
        assert (handicap_winner and handicap_winner[1]) == reference.find_winner(night, with_handicap=True)


async def test_stats_and_versus_match_reference(harness, reference):
    totals, text = reference.list_totals("Dave"), await harness.get_reply_text("!stats Dave Winter")
    average, form_count = int(compute_mean(totals)), min(10, len(totals) // 2)
    form = int(compute_mean(totals[-form_count:]))
    assert text.startswith(f"**Dave averages {average}, Winter**")
    assert f"Form: {form} over the last {form_count} games, {abs(form - average) or 'level'} " in text
    single_pins = [rack[1] for rack in reference.list_racks("Dave") if rack[0] == 9 and rack[1:]]
    assert re.search(rf"Single pins +{sum(single_pins)}/{len(single_pins)} ", text)
    assert re.search(rf"Handicap +{reference.compute_handicap('Dave')}\n", text)
    text = await harness.get_reply_text("!stats Dave last 10 games")
    assert text.startswith(f"**Dave averages {sum(totals[-10:]) // 10}, last 10 games**")
    history = await harness.get_reply_text("!history Dave's last 4 games")
    assert re.findall(r"^\*\*(\d+)", history, re.MULTILINE) == [str(total) for total in totals[:-5:-1]]

    pair = ("Uncle Bob", "May")
    text = await harness.get_reply_text("!versus Uncle Bob May this season")
    nights_won = [reference.count_wins(name, among=pair) for name in pair]
    assert f"Nights together: Uncle Bob won {nights_won[0]}, May won {nights_won[1]}" in text
    rows = [[reference.totals[night].get(name, []) for name in pair] for night in SEASON_NIGHTS]
    margins = [own - other for row in rows for own, other in zip(*row, strict=False)]
    games_won = sum(margin > 0 for margin in margins), sum(margin < 0 for margin in margins)
    assert f"Game by game: Uncle Bob won {games_won[0]}, May won {games_won[1]}" in text


async def test_versus_over_last_games_judges_no_partial_night(harness):
    await harness.send_message("!score Me: 200 201 202 Dave: 100 101 102")
    harness.advance_clock(7 * DAY)
    await harness.send_message("!score 110 111")
    assert (await harness.get_reply_text("!versus Dave last 3 games")).splitlines()[-4:] == [
        "Game by game: Ann won 1, Dave won 0.",
        describe_next_game("Ann", BowlerRecord(824, 5), "Dave", BowlerRecord(303, 3)),
        "For a fair game, Ann gives Dave 57 pins.",
        "Handicaps include earlier games.",
    ]
    assert "Nights together" not in harness.channel.last_message.content


async def test_single_pin_spares_count_only_second_balls_at_one_pin(harness):
    await harness.send_message("!score 9/ 9- 9F -9 F9 S8/ 81 X 9/ 9/9")
    assert re.search(r"Single pins +3/5  60%", await harness.get_reply_text("!stats"))


async def test_average_is_ranked_exactly_and_shows_decimals_only_to_separate_rows(harness):
    await harness.send_message("!score Me: 190 191 191 Dave: 189 190 191 Sue: 100 101 101")
    expected = {"Ann": (1, "190.67"), "Dave": (2, "190.00"), "Sue": (3, "100")}
    for command in ("!averages", "!standings"):
        assert {name: (rank, row[0]) for name, (rank, row) in (await read_card(harness, command)).items()} == expected
    assert (await harness.get_reply_text("!versus Dave")).startswith("**Ann averages 0.67 more than Dave**")
    assert "Champion by average: Ann, with **190.67**." in await harness.get_reply_text("!season end", harness.mod)
    assert "High game: Ann and Dave **191**" in await harness.get_reply_text("!season")


async def test_practising_alone_does_not_raise_the_attendance_requirement(harness):
    rows = [f"2025-12-{day:02},Ann,100" for day in range(1, 11)] + [
        f"2025-12-01,Dave,{total}" for total in (150, 151, 152)
    ]
    await harness.import_file("\n".join(["Date,Bowler,Score", *rows]))
    assert (await read_card(harness, "!standings"))["Dave"][0] == 1


async def test_standings_of_short_first_night_have_a_leader(harness):
    assert "Start with `!score" in await harness.get_reply_text("!standings")
    await harness.send_message("!score Me: 150 160 Dave: 120 133 Sue: 200")
    reply = await harness.send_message("!standings")
    assert reply.content == "**Standings, all time** · Ann leads with **155** a game" and not reply.components
    assert reply.attachments[0].description.endswith("Short of 2 games:\nSue: 200; 1; 200; –; 200; 0; –.")


async def test_standings_include_undated_games_for_all_time_only(harness):
    preview = await harness.import_file("Bowler,Score\nDave,100\nDave,110\nDave,120")
    await harness.press_control(preview, "Import 3 games", harness.mod)
    assert await read_card(harness, "!standings") == {"Dave": (1, ["110", "3", "120", "–", "330", "0", "99"])}
    assert "No games in that time" in await harness.get_reply_text("!standings month")
    assert "averages 115, last 2 games" in await harness.get_reply_text("!stats Dave last 2 games")


async def test_standings_are_paged_with_the_senders_row(harness):
    rows = [f"2025-12-30,Guest{index},{200 - index}" for index in range(29)]
    await harness.import_file("\n".join(["Date,Bowler,Score", *rows]))
    await harness.send_message("!score 99")
    reply = await harness.send_message("!standings")
    alt_text = reply.attachments[0].description
    assert alt_text.count("Guest") == 12 and "You:\nAnn: 99" in alt_text
    assert "13th Guest12" in (await harness.press_control(reply, "Next")).attachments[0].description


async def test_tables_replace_cards_without_attach_files_permission(harness):
    channel = harness.create_restricted_channel("attach_files")
    await harness.send_message("!score Me: 150 160 170 Uncle Bob: 120 133 180", channel=channel)
    harness.advance_clock(7 * DAY)
    await harness.send_message("!score Me: 100 101 102 Uncle Bob: 200 201 202", channel=channel)
    tables = (await harness.get_reply_text("!standings", channel=channel)).split("```")[1::2]
    assert [table.strip("\n").splitlines() for table in tables] == [
        ["                Avg Gms High", "1 Uncle Bob     172   6  202", "2 Ann           130   6  170"],
        ["           Ser  Pins Won Hcp", "Uncle Bob  603 1,036   1  43", "Ann        480   783   1  81"],
    ]
    assert "\nUncle Bob ▲1, Ann ▼1\n" in channel.last_message.content
    assert "1 Uncle Bob        202 8 Jan" in await harness.get_reply_text("!leaderboard", channel=channel)
    assert "Most improved: Uncle Bob **+56.7**" in await harness.get_reply_text("!season end", harness.mod, channel)


async def test_name_that_the_font_lacks_is_identified_in_the_text(harness):
    await harness.send_message("!score Me: 150 李雷: 120")
    assert (await harness.get_reply_text("!standings")).endswith("\nBowler A is 李雷.")


async def test_menus_change_ranking_and_period_and_show_the_selection(harness):
    await harness.send_message("!score Me: 150 160 170 Dave: 200 100 101")
    harness.advance_clock(7 * DAY)
    await harness.send_message("!score Me: 110 111 112 Dave: 120 121 122")
    reply = await harness.press_control(await harness.send_message("!leaderboard"), "Tonight")
    assert reply.content.startswith("**High games, tonight** · Dave leads with **122**")
    reply = await harness.press_control(reply, "Averages")
    assert reply.content == "**Averages, tonight** · Dave leads with **121**"
    assert [label for label, option in get_controls(reply).items() if option.default] == ["Averages", "Tonight"]


async def test_averages_and_handicap_commands(harness):
    await harness.send_message("!score Me: 150 160 170 Dave: 200 100 101")
    assert await harness.get_reply_text("!averages") == "**Averages, all time** · Ann leads with **160**"
    assert await harness.get_reply_text("!handicap") == "**Handicap wins, all time** · nobody yet\nYour handicap is 54."
    assert (await read_card(harness, "!handicap"))["Dave"][1] == ["0", "0", "78"]
    assert re.search(r"Handicap +78", await harness.get_reply_text("!handicap Dave"))
    assert "Still short of 6 games: Ann (3) and Dave (3)." in await harness.get_reply_text("!lb improved")


async def test_guest_who_loses_a_rank_moves_nobody(harness):
    rows = [f"2025-12-0{day},{row}" for day in range(1, 5) for row in ("Dave,150", "Sue,120")]
    await harness.import_file("\n".join(["Date,Bowler,Score", *rows, *(f"2025-12-01,Pro,25{n}" for n in range(3))]))
    card = await read_card(harness, "!standings")
    assert {name: (rank, len(row)) for name, (rank, row) in card.items()} == {
        "Dave": (1, 7),
        "Sue": (2, 7),
        "Pro": (None, 7),
    }


async def test_handicaps_are_listed_before_a_seasons_first_game(harness):
    await harness.send_message("!score Me: 150 160 170 Dave: 200 100 101")
    harness.advance_clock(DAY)
    await harness.send_message("!season new Spring", harness.mod)
    assert {name: row[-1] for name, (_, row) in (await read_card(harness, "!handicap")).items()} == {
        "Ann": "54",
        "Dave": "78",
    }


@pytest.mark.parametrize("width", range(4, 18))
def test_abbreviated_names_are_distinct_and_marked(width):
    names = ["Christopher", "Christophe", "Chris", "Alexandria-Rose A", "Alexandria-Rose B", "Alexandria-Jane A"]
    texts = abbreviate_names(dict.fromkeys(names, width))
    assert len(set(texts.values())) == len(names) and max(map(len, texts.values())) <= width
    assert all(text == name if len(name) <= width else "…" in text for name, text in texts.items())


async def test_text_tables_keep_similar_names_distinct(harness):
    channel = harness.create_restricted_channel("attach_files")
    await harness.send_message("!score Alexandria-Rose: 150 160 170 Alexandria-Jane: 120 133 180", channel=channel)
    for command in ("!standings", "!versus Alexandria-Rose Alexandria-Jane"):
        tables = (await harness.get_reply_text(command, channel=channel)).split("```")[1::2]
        assert tables and all(re.search("[…-]R", table) and re.search("[…-]J", table) for table in tables)


async def test_handicap_ranking_omits_bowlers_absent_from_a_period_with_games(harness):
    await harness.send_message("!score Me: 150 160 170 Dave: 200 100 101")
    harness.advance_clock(35 * DAY)
    await harness.send_message("!score 155")
    assert list(await read_card(harness, "!leaderboard handicap February 2026")) == ["Ann"]


def test_night_card_keeps_similar_names_distinct():
    def draw_card(*suffixes):
        rows = [GridRow(f"Alexandria-Rose Montgomery {suffix}", 1, {1: GridCell(150)}, "150") for suffix in suffixes]
        return draw_night_card(Grid([1, 2, 3], "Total", rows))

    assert draw_card("A", "B") != draw_card("B", "A")

"""A night's verdict, standings and card: for `!night`, and for a post of several games."""

from collections.abc import Callable, Sequence
from functools import partial

from bot.domain.contests import ContestResult, Placing, compute_result, group_by_bowler
from bot.domain.post_view import PostedGame
from bot.domain.results import NightView
from bot.presenters import night_grid, verdicts
from bot.presenters.actions import OpenNightForm, ShowNight
from bot.presenters.formatting import (
    escape_markdown,
    format_count,
    format_date,
    format_decimal,
    format_ordinal,
)
from bot.presenters.images.night_card import draw_night_card
from bot.presenters.images.style import is_drawable
from bot.presenters.reply import Choice, File, Reply


def present_night(view: NightView) -> Reply:
    adjacent_nights = {"Earlier night": view.previous_night, "Later night": view.next_night}
    buttons = [Choice("Fix", OpenNightForm(view.date, None))]
    buttons += [Choice(label, ShowNight(date)) for label, date in adjacent_nights.items() if date]
    if not view.games:
        is_after_latest = view.previous_night and not view.next_night
        note = f"The latest night was {format_date(view.previous_night)}." if is_after_latest else ""
        return Reply([f"**No games count for {format_date(view.date)}.**", note], buttons)
    result = compute_result(view.games)
    verdict = verdicts.format_verdict(result, " the night")
    if not result.is_contest:
        verdict = f"{escape_markdown(view.games[0].bowler.name)} bowled {verdicts.format_pinfall(view.games)}"
    blocks = [
        f"**{verdict}** · {format_date(view.date)}",
        *format_card_omissions(result),
        verdicts.describe_handicap_result(view.games),
    ]
    return Reply(blocks, buttons, file=build_card(result))


def format_standings(
    result: ContestResult, placings: Sequence[Placing], format_suffix: Callable[[Placing], str] = lambda _: ""
) -> list[str]:
    """Return a line for each of `placings`, or none if `result` is not a contest."""
    return [
        f"{format_ordinal(placing.rank)} {_format_placing(placing, result)}{format_suffix(placing)}"
        for placing in placings
        if result.is_contest
    ]


def format_card_omissions(result: ContestResult) -> list[str]:
    """Return the lines that a card needs beside it: names that its font lacks, and rows beyond its limit."""
    shown_placings = result.placings[: night_grid.MAX_ROWS]
    unnamed_placings = [placing for placing in shown_placings if not is_drawable(verdicts.get_name(placing))]
    omitted_count = len(result.placings) - len(shown_placings)
    return [
        *format_standings(result, unnamed_placings),
        f"{omitted_count:,} more did not fit on the card." if omitted_count else "",
        verdicts.describe_unranked(result),
    ]


def build_card(result: ContestResult) -> File | None:
    if not result.placings:
        return None
    grid = night_grid.build_grid(result)
    return File(
        "night.png",
        partial(draw_night_card, grid),
        night_grid.describe_grid(grid),
        night_grid.format_tables(grid),
    )


def describe_partial_night(games: Sequence[PostedGame], label: str) -> str:
    """Return a one-line summary of the night, for a post that contains only some of its games."""
    result = compute_result(games)._replace(is_over=False)
    summary = verdicts.format_verdict(result) if result.is_contest else verdicts.format_pinfall(games)
    return f"{label}: {summary}."


def _format_placing(placing: Placing, result: ContestResult) -> str:
    value_text = f"**{format_decimal(placing.value)}**"
    if result.is_by_average:
        value_text += f" over {format_count(len(placing.games), 'game')}"
    if not placing.games[0].side or result.is_by_average or len(placing.bowlers) == 1:
        return f"{verdicts.format_name(placing)} {value_text}"
    members = group_by_bowler(placing.games).items()
    member_totals = " + ".join(
        f"{escape_markdown(bowler.name)} {sum(game.score.total for game in games)}" for bowler, games in members
    )
    team_prefix = f"{escape_markdown(placing.games[0].team)}: " if placing.games[0].team else ""
    return f"{team_prefix}{member_totals} = {value_text}"

"""Replies to `!explain`: frame-by-frame scoring and match analysis."""

from collections.abc import Sequence
from itertools import batched
from typing import NamedTuple

from bot.domain.contests import ContestResult, compute_result, group_by_round
from bot.domain.identifiers import PostId
from bot.domain.people import Person
from bot.domain.post_view import PostedGame
from bot.domain.scores import Score
from bot.errors import UserError
from bot.presenters import achievements
from bot.presenters.actions import ExplainSheet, ShowExplanationPage
from bot.presenters.formatting import escape_markdown, format_count, format_date, format_list, format_page_suffix
from bot.presenters.reply import Choice, Reply, build_page_buttons
from bot.presenters.verdicts import format_verdict
from bot.templates import Usage
from scoring import Game
from scoring.explain import compute_breakdown, describe_frames, find_costliest_miss
from scoring.miscounts import explain_wrong_total

_BREAKDOWN_LABELS = ("pins knocked down", "strike bonus", "spare bonus")
_GAMES_PER_PAGE = 3


class ExplanationPage(NamedTuple):
    result: ContestResult
    games: list[PostedGame]


def present_explanation(
    games: Sequence[PostedGame], post_id: PostId, page_index: int = 0, shows_game_number: bool = False
) -> Reply:
    pages = build_pages(games)
    if not pages:
        raise UserError("That score has no sheet to explain.", t"Give the frames, as in {Usage('explain X 9/ 72')}.")
    page_index = min(page_index, len(pages) - 1)
    result, page_games = pages[page_index]
    page_buttons = build_page_buttons(page_index, len(pages), lambda index: ShowExplanationPage(post_id, index))
    suffix = format_page_suffix(page_index, len(pages))
    if shows_game_number or len(group_by_round(games)) > 1:
        suffix = f" · game {page_games[0].number}{suffix}"
    if not result.is_contest:
        bowler = page_games[0].bowler
        is_own_unrecorded_sheet = len(games) == 1 and isinstance(bowler, Person) and bowler.user_id
        possessive = "that" if is_own_unrecorded_sheet else f"{escape_markdown(bowler.name)}'s"
        return Reply([describe_sheet(page_games[0].score, possessive, suffix)], page_buttons)
    # The action contains the sheet, so the button also works for an unrecorded game.
    buttons = [
        Choice(f"{game.bowler.name}'s {game.score.total} by frame", ExplainSheet(index, game.score.sheet))
        for index, game in enumerate(page_games)
        if game.score.sheet
    ]
    return Reply(
        [f"**{format_verdict(result)}**{suffix}", *(_describe_match_game(game, result) for game in page_games)],
        buttons + page_buttons,
    )


def present_claim(game: PostedGame, claimed_total: int) -> Reply:
    """Check `claimed_total` against the sheet of `game`, and show the frames to compare."""
    sheet, total, name = game.score.game, game.score.total, escape_markdown(game.bowler.name)
    assert sheet
    progress_suffix = "" if sheet.is_complete else " so far"
    headline = f"**{name}'s frames make {total}{progress_suffix}, not {claimed_total}**"
    if claimed_total == total:
        lines = [f"**{total} is right for {name}'s frames{progress_suffix}**"]
    elif claimed_total in sheet.running_totals:
        lines = [headline, f"{claimed_total} is the total after frame {sheet.running_totals.index(claimed_total) + 1}."]
    elif sheet.is_complete and (cause := explain_wrong_total(sheet, claimed_total)):
        lines = [headline, f"{cause} would give {claimed_total}."]
    else:
        lines = [headline, "I find no single slip that gives that. Look for the first running total that differs."]
    return Reply(["\n".join([*lines, "", *describe_frames(sheet)])])


def present_comparison(games: Sequence[PostedGame], post_id: PostId) -> Reply:
    """Explain `games` as one round, and say so if they are from different rounds."""
    if len(group_by_round(games)) == 1:
        return present_explanation(games, post_id, shows_game_number=True)
    has_one_night = len({game.night for game in games}) == 1
    labels = []
    for game in games:
        identifier = game.number if has_one_night else f"of {format_date(game.night)}"
        labels.append(f"{escape_markdown(game.bowler.name)}'s game {identifier}")
    return present_explanation(merge_rounds(games), post_id).with_note(f"-# This compares {format_list(labels)}.")


def merge_rounds(games: Sequence[PostedGame]) -> list[PostedGame]:
    return [game._replace(night=games[0].night, number=games[0].number) for game in games]


def build_pages(games: Sequence[PostedGame]) -> list[ExplanationPage]:
    """Paginate each round in rank order. A non-competing game has its own page."""
    pages = []
    for round_games in group_by_round(games):
        result = compute_result([game._replace(side=None, team=None) for game in round_games])
        ranked_games = [game for placing in result.placings for game in placing.games]
        if any(game.score.sheet for game in ranked_games):
            batches = batched(ranked_games, _GAMES_PER_PAGE, strict=False)
            pages += [ExplanationPage(result, list(batch)) for batch in batches]
        pages += [
            ExplanationPage(compute_result([]), [game])
            for game in round_games
            if game.score.sheet and not game.is_competing
        ]
    return pages


def find_first_page(games: Sequence[PostedGame], page_games: Sequence[PostedGame]) -> int:
    if len(page_games) == len(games):
        return 0
    round_keys = {(game.night, game.number) for game in page_games}
    first_games = [page.games[0] for page in build_pages(games)]
    return next((index for index, game in enumerate(first_games) if (game.night, game.number) in round_keys), 0)


def describe_sheet(score: Score, possessive: str = "that", suffix: str = "") -> str:
    assert score.game
    progress_suffix = "" if score.is_finished else " so far"
    headline = f"**How {possessive} sheet makes {score.total}{progress_suffix}**{suffix}"
    return "\n".join(
        [
            headline,
            *describe_frames(score.game),
            f"{_format_breakdown(score.game)}.",
            *achievements.describe_input(score),
        ]
    )


def _describe_match_game(game: PostedGame, result: ContestResult) -> str:
    name, score, winner = escape_markdown(game.bowler.name), game.score, result.placings[0].games[0].score
    if score.game is None:
        return f"\n**{name}** {score.total}"
    marks = f"{format_count(score.tally.strikes, 'strike')} and {format_count(score.tally.spares, 'spare')}"
    lines = [f"\n**{name}**, {marks}", f"{_format_breakdown(score.game)}.", *achievements.describe_input(score)]
    if score.total < winner.total and result.is_over:
        if winner.game:
            lines.append(_describe_largest_deficit(score.game, winner.game))
        lines.append(_describe_costliest_miss(score.game, winner.total))
    return "\n".join(lines)


def _format_breakdown(game: Game) -> str:
    pins, strike_bonus, spare_bonus = compute_breakdown(game)
    return f"{game.total} = {pins} pins + {strike_bonus} strike bonus + {spare_bonus} spare bonus"


def _describe_largest_deficit(game: Game, winner: Game) -> str:
    label, points, winner_points = max(
        zip(_BREAKDOWN_LABELS, compute_breakdown(game), compute_breakdown(winner), strict=True),
        key=lambda row: row[2] - row[1],
    )
    return f"Lost most on {label}: {points} to {winner_points}."


def _describe_costliest_miss(game: Game, winning_total: int) -> str:
    miss = find_costliest_miss(game)
    if miss is None:
        return "No spare was missed."
    min_total, max_total = miss.converted.total, miss.converted.maximum
    if min_total > winning_total:
        outcome = "enough to win"
    elif max_total > winning_total:
        outcome = f"enough to win with a fill ball of at least {winning_total - min_total + 1}"
    elif max_total == winning_total:
        outcome = "enough to tie with a strike on the fill ball" if max_total > min_total else "enough to tie"
    else:
        outcome = "still not enough"
    total = f"{min_total} to {max_total}" if max_total > min_total else str(min_total)
    return f"Costliest miss: `{miss.frame}` in frame {miss.frame.number}. The spare would have made {total}, {outcome}."

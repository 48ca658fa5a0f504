"""The reply to `!score`: one game, one bowler's several, a match or a night."""

from functools import partial
from typing import NamedTuple

from bot.domain.contests import ContestResult, Placing, compute_result, group_by_round, group_games, is_match
from bot.domain.post_view import PostedGame, PostView
from bot.presenters import achievements, night, notes, verdicts
from bot.presenters.actions import ShowPost
from bot.presenters.controls import build_controls
from bot.presenters.formatting import escape_markdown, format_code_block, format_date, format_sum
from bot.presenters.images.scorecard import draw_scorecard
from bot.presenters.reply import Choice, File, Reply
from bot.presenters.tables import format_frame_table

_MAX_TAGS = 2


class ScorePage(NamedTuple):
    label: str  # of the button that opens this page
    games: list[PostedGame]


def present_post(view: PostView, page_index: int = 0) -> Reply:
    pages = _build_pages(view.games)
    page_index = min(page_index, len(pages) - 1)
    games = pages[page_index].games
    if is_match(games):
        blocks, file = _present_match(view, games)
    elif len(games) == 1:
        blocks, file = _describe_game(view, games[0]), None
    else:
        blocks, file = _describe_series(view, games), None
    if len(group_by_round(games)) == 1 and (len(pages) > 1 or games[0].number != 1):
        blocks[0] += f" · game {games[0].number}"
    if games[0].night != view.post.night:
        blocks[0] += f" · {format_date(games[0].night)}"
    buttons, menus = build_controls(view, games)
    for index in dict.fromkeys([0, page_index - 1, page_index + 1]):
        if 0 <= index < len(pages) and index != page_index:
            buttons.append(Choice(pages[index].label, ShowPost(view.post.id, index)))
    return Reply([*blocks, _describe_night_progress(view, games), *notes.build_notes(view)], buttons, menus, file)


def _build_pages(games: list[PostedGame]) -> list[ScorePage]:
    """Return pages in this order: the latest unfinished round, each night, each other round with a sheet."""
    rounds = group_by_round(games)
    if len(rounds) == 1:
        return [ScorePage("", games)]
    unfinished_rounds = [
        round_games for round_games in rounds if not all(game.score.is_finished for game in round_games)
    ]
    live_rounds = unfinished_rounds[-1:]
    games_by_night = group_games(games, lambda game: game.night)
    pages = [ScorePage("Live game", round_games) for round_games in live_rounds]
    pages += [
        ScorePage(format_date(date) if len(games_by_night) > 1 else "All games", night_games)
        for date, night_games in games_by_night.items()
    ]
    for round_games in rounds:
        if any(game.score.sheet for game in round_games) and round_games not in live_rounds:
            pages.append(ScorePage(f"Game {round_games[0].number} frames", round_games))
    return pages


def _describe_game(view: PostView, game: PostedGame) -> list[str]:
    name, score = escape_markdown(game.bowler.name), game.score
    if not score.is_finished:
        maximum_note = f"It can reach {score.maximum}. Not recorded until it is finished."
        return [f"**{name} has {score.total} so far**", *_format_table_blocks(game), maximum_note]
    headline = f"**{name} bowled {score.total}**"
    if game.id in view.changes.previous_totals and len(view.games) == 1:
        headline += f" (was {view.changes.previous_totals[game.id]})"
    sentences = [f"A {feat}!"] if game.is_competing and (feat := achievements.describe_feat(score)) else []
    if len(view.games) == 1:
        sentences += [verdicts.describe_handicap_result([game]), achievements.describe_standing(view, game.bowler)]
    return [headline, *_format_table_blocks(game), " ".join(filter(None, sentences))]


def _describe_series(view: PostView, games: list[PostedGame]) -> list[str]:
    bowler, competing_games = games[0].bowler, [game for game in games if game.is_competing]
    if not competing_games:
        return [f"**{escape_markdown(bowler.name)}'s games are off the board**"]
    verb = "bowled" if all(game.score.is_finished for game in competing_games) else "has"
    feats = dict.fromkeys(achievements.describe_feat(game.score) for game in competing_games)
    sentences = [f"A {feat}!" for feat in feats if feat]
    sentences += [verdicts.describe_handicap_result(games), achievements.describe_standing(view, bowler)]
    totals = [game.score.total for game in competing_games]
    return [f"**{escape_markdown(bowler.name)} {verb} {format_sum(totals)}**", " ".join(filter(None, sentences))]


def _present_match(view: PostView, games: list[PostedGame]) -> tuple[list[str], File | None]:
    result = compute_result(games)
    if is_night := len(group_by_round(games)) > 1:
        scope = " these games" if view.night_games else " the night"
        file = night.build_card(result)
    else:
        scope, file = "", _build_scorecard(result)
    if file and (is_night or not games[0].side):  # a scorecard has no row for a side's total
        lines = [*night.format_card_omissions(result), _describe_highlights(view, result)]
    else:
        lines = night.format_standings(result, result.placings, partial(_format_tags, view))
    return [f"**{verdicts.format_verdict(result, scope)}**", *lines, verdicts.describe_handicap_result(games)], file


def _list_tags(view: PostView, placing: Placing) -> list[tuple[PostedGame, str]]:
    """Return the games with a feat or a record, or with a maximum if unfinished, and the text for each."""
    tags = {}
    for game in placing.games:
        is_best_game = game.is_counted and game.score.total == achievements.get_best_total(view, game.bowler)
        labels = [
            achievements.describe_feat(game.score),
            achievements.describe_record(view, game.bowler) if is_best_game else None,
        ]
        if not game.score.is_finished:
            labels = [f"can reach {game.score.maximum}"]
        if tag_text := ", ".join(filter(None, labels)):
            tags[game.bowler, game.score.total] = game, tag_text
    return list(tags.values())[:_MAX_TAGS]


def _format_tags(view: PostView, placing: Placing) -> str:
    """Return the suffix of a standings line."""
    is_side = len(placing.games) > 1
    return "".join(f" · {_format_tag(game, text) if is_side else text}" for game, text in _list_tags(view, placing))


def _describe_highlights(view: PostView, result: ContestResult) -> str:
    placings = [*result.placings, *result.unranked]
    return " ".join(f"{_format_tag(game, text)}." for placing in placings for game, text in _list_tags(view, placing))


def _format_tag(game: PostedGame, text: str) -> str:
    name = escape_markdown(game.bowler.name)
    return f"{name}'s {game.score.total}: {text}" if game.score.is_finished else f"{name} {text}"


def _describe_night_progress(view: PostView, page_games: list[PostedGame]) -> str:
    label = "Night so far" if page_games[0].night == view.post.night else "That night"
    if all(game.score.is_finished for game in page_games):
        return night.describe_partial_night(view.night_games, label) if view.night_games else ""
    note = "Unfinished games are not recorded." if len(page_games) > 1 else ""
    earlier_games = [
        game for game in view.games if game.score.is_finished and game.is_competing and game not in page_games
    ]
    summary = night.describe_partial_night(earlier_games, "Before this game") if earlier_games else ""
    return " ".join(filter(None, [summary, note]))


def _format_table_blocks(game: PostedGame) -> list[str]:
    return [format_code_block(format_frame_table(game.score.game))] if game.score.game else []


def _build_scorecard(result: ContestResult) -> File | None:
    games = [game for placing in result.placings for game in placing.games]
    if not any(game.score.sheet for game in games):
        return None
    totals = " · ".join(f"{escape_markdown(game.bowler.name)} **{game.score.total}**" for game in games)
    tables = [
        "\n".join([escape_markdown(game.bowler.name), *_format_table_blocks(game)])
        for game in games
        if game.score.sheet
    ]
    lines = []
    for game in games:
        sheet_suffix = f": {game.score.sheet}" if game.score.sheet else ""
        lines.append(f"{game.bowler.name} {game.score.total}{sheet_suffix}.")
    return File("scorecard.png", partial(draw_scorecard, result), " ".join(["Scorecard.", *lines]), [totals, *tables])

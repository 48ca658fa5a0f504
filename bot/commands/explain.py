"""`!explain` and the Explain button. Neither records a game."""

from discord import app_commands

from bot.client.context import Context
from bot.client.dispatch import register_action, register_command
from bot.commands.explain_arguments import parse_explain_arguments
from bot.domain.contests import build_unrecorded_games
from bot.domain.entries import Entry
from bot.domain.identifiers import PostId
from bot.domain.people import Person
from bot.domain.post_view import PostedGame
from bot.domain.questions import Question
from bot.domain.scores import Score
from bot.presenters.actions import ExplainPost, ExplainSheet, ShowExplanationPage
from bot.presenters.explain import (
    build_pages,
    describe_sheet,
    find_first_page,
    merge_rounds,
    present_claim,
    present_comparison,
    present_explanation,
)
from bot.presenters.reply import Reply
from bot.services import game_lookup, questions
from scoring import parse


@register_command("explain")
@app_commands.describe(
    sheet="Frames, a bowler or two, a game number, or the screen's total. Leave it out for the latest score."
)
async def explain_score(ctx: Context, *, sheet: str = "") -> Reply:
    """Show how a score adds up, or why a match was lost."""
    request, entries = await parse_explain_arguments(ctx, sheet)
    if entries:
        games = build_unrecorded_games(entries)
        if request.claimed_total is not None:
            return present_claim(games[0], request.claimed_total)
        await _save_pages(ctx, games, entries)
        return present_explanation(games, ctx.post_id)
    selection = await ctx.database.read(
        game_lookup.select_games, ctx.board_id, ctx.actor, ctx.night, ctx.replied_to_id, request
    )
    if selection.claimed_total is not None:
        return present_claim(selection.games[0], selection.claimed_total)
    if selection.post_id is None:
        games = merge_rounds(selection.games)
        await _save_pages(ctx, games, [Entry(_get_person(game), game.score, game.night) for game in games])
        return present_comparison(selection.games, ctx.post_id)
    games = await ctx.database.read(game_lookup.load_games_to_explain, ctx.board_id, ctx.actor, selection.post_id)
    page_index = find_first_page(games, selection.games)
    return present_explanation(games, selection.post_id, page_index, request.game_number is not None)


@register_action
async def explain_post(ctx: Context, action: ExplainPost) -> Reply:
    return (await _explain_stored_games(ctx, action.post_id, action.page))._replace(is_private=True)


@register_action
async def show_explanation_page(ctx: Context, action: ShowExplanationPage) -> Reply:
    return await _explain_stored_games(ctx, action.post_id, action.page)


@register_action
async def explain_sheet(ctx: Context, action: ExplainSheet) -> Reply:
    return Reply([describe_sheet(Score.from_game(parse(action.sheet)))], is_private=True)


async def _explain_stored_games(ctx: Context, post_id: PostId, page_index: int) -> Reply:
    games = await ctx.database.read(game_lookup.load_games_to_explain, ctx.board_id, ctx.actor, post_id)
    return present_explanation(games, post_id, page_index)


async def _save_pages(ctx: Context, games: list[PostedGame], entries: list[Entry]) -> None:
    """The page buttons need the entries again, if `games` are not those of one post."""
    if len(build_pages(games)) > 1:
        question = Question(ctx.post_id, ctx.board_id, ctx.actor.user_id, ctx.post_id, [entries])
        await ctx.database.write(questions.save_question, question)


def _get_person(game: PostedGame) -> Person:
    return Person(game.bowler.name, game.bowler.user_id)

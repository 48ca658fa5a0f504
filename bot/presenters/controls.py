"""Build the buttons and menu of a post's reply."""

from collections import Counter

from bot.domain.games import GameState
from bot.domain.permissions import CountRequest
from bot.domain.post_view import PostedGame, PostView
from bot.domain.posts import Post
from bot.presenters import explain, links
from bot.presenters.actions import ExplainPost, OpenNightForm, SetGameCounted, UndoPost
from bot.presenters.reply import Choice, Menu

COUNT_MENU_PROMPT = "Count or uncount a game"


def build_controls(view: PostView, page_games: list[PostedGame]) -> tuple[list[Choice], list[Menu]]:
    """The count toggle is a button for a post of one game, and a menu otherwise."""
    buttons, toggles, is_single_game = [], [], len(view.games) == 1
    if view.corrections:
        buttons.append(Choice("Undo", UndoPost(view.post.id, view.post.submitted_at)))
    buttons.append(build_fix_button(view.post, page_games[0].night))
    buttons += links.build_name_correction_buttons(view)
    if any(game.score.sheet for game in page_games):
        buttons.append(Choice("Explain", ExplainPost(view.post.id, explain.find_first_page(view.games, page_games))))
    occurrence_counts = Counter((game.bowler, game.score.total) for game in view.games)
    for game in view.games:
        if game.id and game.state:
            verb, request = get_toggle(game.state)
            subject = "it" if is_single_game else f"{game.bowler.name}'s {game.score.total}"
            if occurrence_counts[game.bowler, game.score.total] > 1:
                subject += f" in game {game.number}"
            toggles.append(Choice(f"{verb} {subject}", SetGameCounted(view.post.id, game.id, request)))
    if is_single_game or not toggles:
        return buttons + toggles, []
    return buttons, [Menu(COUNT_MENU_PROMPT, toggles)]


def build_fix_button(post: Post, night: str | None = None) -> Choice:
    return Choice("Fix", OpenNightForm(night or post.night, post.id))


def get_toggle(state: GameState) -> tuple[str, CountRequest]:
    if state is GameState.COUNTED:
        return "Don't count", CountRequest.EXCLUDE
    if state is GameState.DUPLICATE:
        return "Count", CountRequest.COUNT_DUPLICATE
    return "Count", CountRequest.RESTORE

"""The reply to `!history`: one page of a bowler's games."""

from functools import partial

from bot.domain.games import GameState
from bot.domain.results import History
from bot.presenters.actions import SetPeriodGameCounted, ShowPeriodHistory
from bot.presenters.controls import COUNT_MENU_PROMPT, get_toggle
from bot.presenters.formatting import escape_markdown, format_date, format_page_suffix
from bot.presenters.periods import format_period, format_period_suffix, present_empty_period
from bot.presenters.reply import Choice, Menu, Reply, build_page_buttons

PAGE_SIZE = 10
_UNCOUNTED_REASONS = {
    GameState.DUPLICATE: "posted twice",
    GameState.EXCLUDED: "taken off",
    GameState.WITHDRAWN: "edited out",
}


def present_history(history: History) -> Reply:
    bowler, period, games, (page_index, page_count, _) = history
    if not games:
        return present_empty_period(bowler, period)
    subject = format_period(period) if period.game_limit else f"games{format_period_suffix(period)}"
    title = f"{escape_markdown(bowler.name)}'s {subject}"
    blocks = [f"**{title}**{format_page_suffix(page_index, page_count)}"]
    choices = []
    for game in games:
        if game.state is GameState.COUNTED:
            line = f"**{game.total}** · {format_date(game.night)}"
            line += f" · game {game.game_number}" if game.game_number else ""
        else:
            line = f"~~{game.total}~~ · {format_date(game.night)} · {_UNCOUNTED_REASONS[game.state]}"
        blocks.append(f"{line}\n`{game.sheet}`" if game.sheet else line)
        verb, request = get_toggle(game.state)
        action = SetPeriodGameCounted(bowler.id, period.key, page_index, game.post_id, game.id, request)
        choices.append(Choice(f"{verb} {game.total}, {format_date(game.night)}", action))
    return Reply(
        blocks,
        build_page_buttons(page_index, page_count, partial(ShowPeriodHistory, bowler.id, period.key), "Newer", "Older"),
        [Menu(COUNT_MENU_PROMPT, choices)],
    )

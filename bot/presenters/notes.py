"""The notes below a post's scores, repeated on every page."""

from bot.domain.games import DecisionKind, GameState
from bot.domain.post_view import PostedGame, PostView
from bot.domain.posts import Authority
from bot.presenters import achievements
from bot.presenters.formatting import format_date, format_games
from bot.presenters.undo import describe_other_posts

_MAX_LISTED_ITEMS = 4


def build_notes(view: PostView) -> list[str]:
    return [
        *_describe_uncounted_games(view),
        *_describe_corrections(view),
        *_describe_edits(view),
        *_describe_inputs(view),
        *achievements.describe_new_names(view),
    ]


def describe_kept_games(games: list[PostedGame]) -> str:
    return f"Kept as recorded: {_format_posted_games(games)}."


def describe_backfill(night: str) -> str:
    return f"Posted on {format_date(night)}, while I was offline."


def _format_posted_games(games: list[PostedGame]) -> str:
    return format_games((game.bowler.name, game.score.total) for game in games)


def _get_uncounted_reason(view: PostView, game: PostedGame) -> str:
    if game.state is GameState.DUPLICATE:
        return "already posted"
    if game.decision and game.decision.kind is DecisionKind.REPLACE:
        return "corrected later"
    is_by_moderator = game.decision and game.decision.authority is Authority.MODERATOR
    return "taken off by a moderator" if is_by_moderator and not view.post.by_moderator else "taken off the board"


def _describe_uncounted_games(view: PostView) -> list[str]:
    games_by_reason: dict[str, list[PostedGame]] = {}
    for game in view.games:
        if game.id and not game.is_counted:
            games_by_reason.setdefault(_get_uncounted_reason(view, game), []).append(game)
    return [
        f"Not counted: {reason}." if games == view.games else f"Not counted, {reason}: {_format_posted_games(games)}."
        for reason, games in games_by_reason.items()
    ]


def _describe_corrections(view: PostView) -> list[str]:
    results = {(game.bowler.name, game.score.total) for game in view.games}
    replaced = [(game.bowler_name, game.total) for game in view.corrections]
    is_sheet_only = all(result in results for result in replaced) and not any(game.sheet for game in view.corrections)
    verb = "adds the frames to" if is_sheet_only else "replaces"
    return [f"This {verb} {format_games(replaced)}."] if replaced else []


def _describe_edits(view: PostView) -> list[str]:
    changes, lines = view.changes, []
    if changed_games := [game for game in view.games if game.id in changes.previous_totals and len(view.games) > 1]:
        descriptions = [
            f"{_format_posted_games([game])} (was {changes.previous_totals[game.id]})"
            for game in changed_games
            if game.id
        ]
        ending = "…" if len(descriptions) > _MAX_LISTED_ITEMS else "."
        lines.append(f"Changed: {', '.join(descriptions[:_MAX_LISTED_ITEMS])}{ending}")
    if kept_games := [game for game in view.games if game.id in changes.kept_game_ids]:
        lines.append(f"The edited sheet is unfinished. {describe_kept_games(kept_games)}")
    if changes.dropped_games:
        lines.append(f"No longer counted: {format_games(changes.dropped_games)}.")
    if changes.rejected_entry_count:
        lines.append("Someone in this post asked to be forgotten, so no edit can add a bowler to it. Post them anew.")
    return [*lines, *changes.notes, *describe_other_posts(changes.in_other_posts)]


def _has_wrong_total(game: PostedGame) -> bool:
    return game.score.claimed not in (None, game.score.total)


def _describe_inputs(view: PostView) -> list[str]:
    """List games with a wrong claimed total first, since the list is truncated."""
    games = sorted(view.games, key=lambda game: not _has_wrong_total(game))
    lines = []
    for game in games:
        if notes := achievements.describe_input(game.score):
            lines.append(" ".join([f"{_format_posted_games([game])}:", *notes] if len(games) > 1 else notes))
    if omitted_count := sum(_has_wrong_total(game) for game in games[_MAX_LISTED_ITEMS:]):
        return [*lines[:_MAX_LISTED_ITEMS], f"Wrong totals in {omitted_count} more: see **Explain**."]
    return lines[:_MAX_LISTED_ITEMS]

"""Describe the result of a contest."""

from collections.abc import Sequence

from bot.domain.contests import ContestResult, Placing, compute_handicap_result, group_by_bowler, has_league_handicap
from bot.domain.post_view import PostedGame
from bot.presenters.formatting import escape_markdown, format_count, format_decimal, format_list, format_sum

_MAX_SUM_TERMS = 12
_MAX_LISTED_NAMES = 3


def get_name(placing: Placing) -> str:
    """Return the unescaped name of the bowler or side."""
    return placing.games[0].team or " & ".join(bowler.name for bowler in placing.bowlers)


def format_verdict(result: ContestResult, scope: str = "") -> str:
    """Return a headline such as "Ann won the night by 40", where `scope` is " the night"."""
    if not result.placings:
        return "No game here counts"
    leaders = format_list([format_name(placing) for placing in result.winners], _MAX_LISTED_NAMES)
    if not result.is_contest:
        verb = "bowled" if result.is_over else "has"
        return f"{leaders} {verb} {format_pinfall(result.placings[0].games)}"
    unit = " a game" if result.is_by_average else ""
    if len(result.winners) > 1:
        verb = f"tied{scope}" if result.is_over else "are level"
        return f"{leaders} {verb} on {format_decimal(result.winners[0].value)}{unit}"
    lead_verb = "lead" if len(result.winners[0].bowlers) > 1 else "leads"
    verb = f"won{scope}" if result.is_over else lead_verb
    margin_suffix = f" by {format_decimal(result.margin)}{unit}" if len(result.placings) > 1 else ""
    return f"{leaders} {verb}{margin_suffix}"


def format_pinfall(games: Sequence[PostedGame]) -> str:
    totals = [game.score.total for game in games]
    if len(totals) <= _MAX_SUM_TERMS:
        return format_sum(totals)
    return f"{sum(totals):,} in {format_count(len(totals), 'game')}"


def describe_handicap_result(games: Sequence[PostedGame]) -> str:
    result = compute_handicap_result(games)
    if result is None or not result.placings:
        return ""
    label = "With league handicap" if has_league_handicap(games) else "With handicap"
    if not result.is_contest:
        return f"{label}, {result.placings[0].pins}."
    text = f"{label}, {format_verdict(result)}"
    if len(result.placings) > 1 and result.margin:
        text += f": {format_decimal(result.placings[0].value)} to {format_decimal(result.placings[1].value)}"
    newcomers = group_by_bowler(game for game in games if game.is_competing and game.average is None)
    if not newcomers or has_league_handicap(games):
        return f"{text}."
    names = format_list([escape_markdown(bowler.name) for bowler in newcomers], _MAX_LISTED_NAMES)
    return f"{text}. No average yet: {names}."


def describe_unranked(result: ContestResult) -> str:
    if not result.unranked:
        return ""
    names = format_list([format_name(placing) for placing in result.unranked], _MAX_LISTED_NAMES)
    return f"Short of the {result.min_game_count} games that it takes to win: {names}."


def format_name(placing: Placing) -> str:
    if placing.games[0].team or len(placing.bowlers) == 1:
        return escape_markdown(get_name(placing))
    return format_list([escape_markdown(bowler.name) for bowler in placing.bowlers], _MAX_LISTED_NAMES, conjunction="&")

"""Parse a leaderboard's arguments: a ranking and a period."""

import re
from collections.abc import Iterator, Sequence

from bot.domain.people import sanitize_text
from bot.domain.periods import BoardCalendar, Period
from bot.domain.rankings import Ranking
from bot.errors import UserError
from bot.parsers.periods import MAX_QUERY_WORDS, PERIOD_EXAMPLES, parse_period
from bot.templates import Usage

# In order of precedence, so that "nights won with handicap" and "high series" each name one ranking.
_RANKING_WORDS = {
    Ranking.HANDICAP: {"handicap", "handicaps", "hdcp", "hcp"},
    Ranking.IMPROVED: {"improved", "improvement"},
    Ranking.SERIES: {"series"},
    Ranking.STRIKES: {"strikes", "strike"},
    Ranking.AVERAGE: {"average", "averages", "avg"},
    Ranking.WINS: {"wins", "win", "won", "nights"},
    Ranking.HIGH: {"high", "highs", "highest", "best", "top", "game", "games", "score", "scores"},
}
_ALL_WORDS = {"most", "rate", "rates", "with", "by", "standings", "3", "5", "10"}.union(*_RANKING_WORDS.values())


def parse_leaderboard_query(text: str, calendar: BoardCalendar) -> tuple[Ranking | None, Period]:
    """Parse a ranking and a period, both optional, in either order. Raises UserError for anything else."""
    text = sanitize_text(text)
    for ranking, period_text in _split_query(text.replace(",", " ").casefold().split()[:MAX_QUERY_WORDS]):
        if period := parse_period(period_text, calendar):
            return ranking, period
    if re.search(r"\b[12][0-9][0-9]\b", text):  # `!scores 142 131`
        raise UserError("That command shows the leaderboard.", t"To record a game, use {Usage('score 142')}.")
    *names, last_name = (f"`{ranking}`" for ranking in Ranking)
    advice = f"Choose {', '.join(names)} or {last_name}, and a time such as {PERIOD_EXAMPLES}."
    raise UserError(t"There is no {text} leaderboard.", advice)


def is_reserved_phrase(text: str, tonight: str) -> bool:
    """Return True if `text` is a ranking or a period, or both, whatever a board's seasons are called."""
    ended_season = Period("", "", tonight)  # so that "last season" resolves
    try:
        parse_leaderboard_query(text, BoardCalendar(tonight, [ended_season]))
    except UserError:
        return False
    return True


def _split_query(words: Sequence[str]) -> Iterator[tuple[Ranking | None, str]]:
    """Yield each span of `words` that has only ranking words around it, as (ranking, span).

    The empty span is first, so that "win" is no prefix of a season "Winter". Longer spans are next, since a season's
    name may contain a ranking word.
    """
    for length in (0, *range(len(words), 0, -1)):
        for start in range(len(words) - length + 1):
            other_words = {*words[:start], *words[start + length :]}
            if other_words <= _ALL_WORDS:
                ranking = next((ranking for ranking, own in _RANKING_WORDS.items() if own & other_words), None)
                yield ranking, " ".join(words[start : start + length])

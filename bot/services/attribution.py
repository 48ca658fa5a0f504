"""Compare a post's bowlers with the board's recent games: a score may be someone else's than it seems."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from sqlite3 import Connection

from bot.database.repositories import games, matching
from bot.domain.entries import Entry
from bot.domain.games import StoredGame
from bot.domain.interpretations import Doubt, DoubtKind, IntentKind, Interpretation, ParseResult
from bot.domain.people import Person
from bot.domain.posts import Post
from bot.domain.snowflakes import subtract_duration
from bot.services.names import find_bowler

_FOLLOW_UP_WINDOW = timedelta(hours=1)


def check_bowlers(db: Connection, post: Post, parsed: ParseResult) -> ParseResult:
    """Return `parsed` with a doubt, and another interpretation, for each bowler who may be the wrong one."""
    if parsed.intent.is_unnamed:
        return _check_unnamed(db, post, parsed)
    for person in dict.fromkeys(entry.person for entry in parsed.entries):
        if not person.user_id and (namesake := _find_same_results(db, post, person, parsed.entries)):
            parsed = _add_alternative(
                parsed, Doubt(DoubtKind.SIMILAR_NAME, person.name, namesake.name), person, namesake
            )
    return parsed


def _check_unnamed(db: Connection, post: Post, parsed: ParseResult) -> ParseResult:
    """After a post about others, a score without a name may continue it, or only quote it."""
    latest = matching.find_latest_score(db, post, subtract_duration(post.id, _FOLLOW_UP_WINDOW))
    latest_games = games.list_post_games(db, latest.post_id) if latest else []
    poster, totals = parsed.entries[0].person, {entry.score.total for entry in parsed.entries}
    others = [game for game in latest_games if game.bowler_user_id != poster.user_id]
    if others and others[0].poster_id == post.poster_id:
        is_follow_up = parsed.intent.kind is IntentKind.CONTINUATION or (parsed.entries[0].number or 0) > 1
        if is_follow_up and others == latest_games:
            return _add_alternative(parsed, Doubt(DoubtKind.OWNER, poster.name), poster, others[-1].person)
        return parsed
    quoted = next((game for game in others if totals == {game.total}), None)
    if quoted and not totals & {game.total for game in latest_games if game not in others}:
        doubt = Doubt(DoubtKind.QUOTED_TOTAL, str(quoted.total), quoted.bowler_name)
        return parsed._replace(doubts=[*parsed.doubts, doubt])
    return parsed


def _find_same_results(db: Connection, post: Post, guest: Person, entries: Sequence[Entry]) -> Person | None:
    """Return a bowler outside the post who has a new guest's totals. A single total also needs the same initial."""
    own = [entry for entry in entries if entry.person == guest]
    if own[0].night is None or find_bowler(db, post.board_id, guest):
        return None
    totals = Counter(entry.score.total for entry in own)
    present = {entry.person.name for entry in entries}
    games_by_person: dict[Person, list[StoredGame]] = {}
    for game in matching.list_night_games(db, post, own[0].night):
        games_by_person.setdefault(game.person, []).append(game)
    for person, night_games in games_by_person.items():
        is_similar = len(own) > 1 or person.name[0].casefold() == guest.name[0].casefold()
        if is_similar and person.name not in present and totals <= Counter(game.total for game in night_games):
            return person
    return None


def _add_alternative(parsed: ParseResult, doubt: Doubt, person: Person, replacement: Person) -> ParseResult:
    if doubt in parsed.doubts:
        return parsed
    entries = [entry._replace(person=replacement) if entry.person == person else entry for entry in parsed.entries]
    first, *others = parsed.interpretations
    return parsed._replace(
        interpretations=[first, Interpretation(entries, doubt), *others], doubts=[*parsed.doubts, doubt]
    )

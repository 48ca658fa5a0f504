"""Compare a post with the board's recent games: it may belong to an earlier night, or only restate them."""

from collections.abc import Sequence
from datetime import timedelta
from sqlite3 import Connection

from bot.database.repositories import game_writes, games, matching
from bot.domain.entries import Entry
from bot.domain.games import GameState
from bot.domain.interpretations import Doubt, DoubtKind, IntentKind, Interpretation, ParseResult
from bot.domain.nights import add_days
from bot.domain.post_view import StateChange
from bot.domain.posts import Post
from bot.domain.snowflakes import get_elapsed, subtract_duration
from bot.services.game_states import refresh_states
from bot.services.names import find_bowler, resolve_alias

_FOLLOW_UP_WINDOW = timedelta(hours=16)  # after that, the group may be bowling again
_SAME_SESSION_WINDOW = timedelta(hours=3)
_RECENT_DAYS = 7


def infer_night(db: Connection, post: Post, parsed: ParseResult) -> ParseResult:
    """Move an undated post to the night that it probably continues. That is a doubt unless its words say so."""
    latest = matching.find_latest_score(db, post, subtract_duration(post.id, _FOLLOW_UP_WINDOW))
    is_same_session = bool(latest and get_elapsed(latest.post_id, post.id) < _SAME_SESSION_WINDOW)
    previous_night = add_days(post.night, -1)
    if any(entry.is_dated for entry in parsed.entries):
        follows_undated = latest and is_same_session and latest.night == post.night and not latest.is_dated
        if follows_undated and all(entry.night == previous_night for entry in parsed.entries):
            return parsed._replace(doubts=[*parsed.doubts, Doubt(DoubtKind.UNDATED_POST, night=post.night)])
        return parsed
    is_backdated = latest and add_days(post.night, -_RECENT_DAYS) <= latest.night < latest.post_night
    night = latest.night if latest and is_backdated and is_same_session else previous_night
    if (post.is_correction or post.is_about_last_game) and _is_correction_of(db, post, parsed.entries, night, latest):
        return _move_to_night(parsed, night, is_certain=True)
    if latest is None or latest.night != night:
        return parsed
    is_follow_up = parsed.intent.kind is not IntentKind.NEW or (parsed.entries[0].number or 0) > 1
    if is_follow_up or (is_backdated and is_same_session) or _is_latecomer(db, post, parsed.entries, latest):
        return _move_to_night(parsed, night, is_certain=parsed.intent.kind is IntentKind.ADDITION)
    return parsed


def find_restatements(db: Connection, post: Post) -> list[Doubt]:
    """Return doubts about a stored post's totals that equal the sum of a night, or a recent night's games."""
    doubts = [Doubt(DoubtKind.RUNNING_TOTAL, str(total)) for total in matching.list_running_totals(db, post.id)[:1]]
    repeats = matching.list_recent_equal_totals(db, post.id, _RECENT_DAYS)
    matches = [repeat for repeat in repeats if repeat.earlier_night]
    is_all_repeated = len(repeats) == len(matches) > 1
    if not is_all_repeated:
        matches = [repeat for repeat in dict.fromkeys(matches) if repeat.earlier_night == add_days(repeat.night, -1)]
    if matches and 2 * len(matches) >= len(repeats):
        totals = " ".join(str(repeat.total) for repeat in matches)
        doubts.append(Doubt(DoubtKind.RECENT_TOTALS, totals, night=matches[0].earlier_night))
    return doubts


def join_previous_night(db: Connection, post: Post) -> list[StateChange]:
    """If a new post duplicates part of the previous night, move its other games to that night too."""
    if not (matching.duplicates_earlier_night(db, post.id) and games.count_post_games(db, post.id)[GameState.COUNTED]):
        return []
    old_keys = games.list_post_result_keys(db, post.id)
    game_writes.move_to_previous_night(db, post.id)
    return refresh_states(db, [*games.list_post_result_keys(db, post.id), *old_keys])


def _is_correction_of(
    db: Connection, post: Post, entries: Sequence[Entry], night: str, latest: matching.LatestScore | None
) -> bool:
    """Return True if the entries' bowlers have the wrong total only on `night`, or their latest games on it."""
    current_totals, earlier_totals = _load_totals(db, post, entries, post.night), _load_totals(db, post, entries, night)
    return post.wrong_total in earlier_totals - current_totals or bool(latest and earlier_totals and not current_totals)


def _is_latecomer(db: Connection, post: Post, entries: Sequence[Entry], latest: matching.LatestScore) -> bool:
    """Return True if last night was posted that night, and has none of these bowlers."""
    return latest.post_night == latest.night and not _load_totals(db, post, entries, latest.night)


def _load_totals(db: Connection, post: Post, entries: Sequence[Entry], night: str) -> set[int]:
    """Return the totals that the entries' bowlers have on `night`."""
    named = filter(None, (find_bowler(db, post.board_id, entry.person) for entry in entries))
    bowler_ids = {resolve_alias(db, bowler).id for bowler in named}
    return {game.total for game in matching.list_night_games(db, post, night) if game.bowler_id in bowler_ids}


def _move_to_night(parsed: ParseResult, night: str, is_certain: bool) -> ParseResult:
    """The post's own night becomes the second interpretation."""
    doubt = Doubt(DoubtKind.EARLIER_NIGHT, night=night)
    first, *others = (
        option._replace(entries=[entry._replace(night=night) for entry in option.entries])
        for option in parsed.interpretations
    )
    as_posted = Interpretation([entry._replace(is_dated=True) for entry in parsed.entries], doubt)
    doubts = parsed.doubts if is_certain else [doubt, *parsed.doubts]
    return parsed._replace(interpretations=[first, as_posted, *others], doubts=doubts)

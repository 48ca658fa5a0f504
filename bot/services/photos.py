"""Decide whose game each row of a photo is: by its score if the board has that game, or else by its name."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from bot.database.repositories import bowlers, matching
from bot.domain.entries import Entry
from bot.domain.games import StoredGame
from bot.domain.identifiers import PostId
from bot.domain.nights import add_days
from bot.domain.people import Person, normalize_name
from bot.domain.posts import Post, PostKind
from bot.domain.scores import normalize_sheet
from bot.domain.snowflakes import Snowflake
from bot.errors import UserError
from bot.services.names import find_bowler, load_known_names, resolve_alias

_MIN_TRUNCATED_LENGTH = 4  # a shorter name is initials, or a whole first name
_MAX_NIGHTS_COMPARED = 7


def resolve_screen_names(db: Connection, post: Post, poster: Person, names: Iterable[str]) -> dict[str, Person]:
    """Resolve each name by an earlier photo, by an exact match, or as a prefix of exactly one bowler's name."""
    known_names = {normalize_name(poster.name): poster} | load_known_names(db, post.board_id)
    resolved = {}
    for name in names:
        key = normalize_name(name)
        if bowler := bowlers.find_by_screen_name(db, post.board_id, key):
            resolved[name] = resolve_alias(db, bowler).person
            continue
        prefix = key if len(key) >= _MIN_TRUNCATED_LENGTH else f"{key} "
        matching_keys = [key] if key in known_names else [known for known in known_names if known.startswith(prefix)]
        people = {_resolve_person(db, post, known_names[known]) for known in matching_keys}
        if len(people) == 1 and (person := people.pop()):
            resolved[name] = person
    return resolved


def match_recorded_games(db: Connection, post: Post, entries: Sequence[Entry]) -> list[Entry]:
    """Give each entry that is already on the board that game's bowler and cell.

    Undated entries are also compared with the previous nights, and move to the latest that they match.
    """
    night = entries[0].night or post.night
    for day_count in range(1 if entries[0].is_dated else _MAX_NIGHTS_COMPARED):
        candidate_night = add_days(night, -day_count)
        stored = matching.list_night_games(db, post, candidate_night)
        if pairs := _find_same_games(db, post, entries, stored, day_count):
            return [
                _copy_cell(entry, pairs.get(index))._replace(night=candidate_night)
                for index, entry in enumerate(entries)
            ]
    return list(entries)


def drop_recorded_since(db: Connection, post: Post, now: Snowflake, entries: Sequence[Entry]) -> list[Entry]:
    """Omit a preview's entries that a later post has recorded, where duplicate detection would miss them.

    That is under another name, for a photo, or through the Fix form.
    """
    night_games = matching.list_night_games(db, post._replace(id=PostId(now)), entries[0].night or post.night)
    later = [game for game in night_games if game.post_id > post.id]
    if entries[0].screen_name is not None:
        pairs = _find_same_games(db, post, entries, later, day_count=0)
    else:
        fixed = _pair_games(entries, [game for game in later if game.post_kind is PostKind.FIX])
        pairs = {index: game for index, game in fixed.items() if _has_same_bowler(entries[index], game)}
    return [entry for index, entry in enumerate(entries) if index not in pairs]


def _find_same_games(
    db: Connection, post: Post, entries: Sequence[Entry], stored: Sequence[StoredGame], day_count: int
) -> dict[int, StoredGame]:
    """`stored` were bowled `day_count` nights before `entries`. The older they are, the more evidence it takes."""
    pairs = _pair_games(entries, stored)
    if len(pairs) > 1 and 2 * len(pairs) > len(entries):
        return pairs
    known_names = load_known_names(db, post.board_id) if pairs else {}

    def is_same_game(entry: Entry, game: StoredGame) -> bool:
        if entry.score.sheet and game.sheet:
            return True
        is_known = bool(entry.person.user_id) or normalize_name(entry.person.name) in known_names
        return day_count <= 1 if _has_same_bowler(entry, game) else day_count == 0 and not is_known

    return {index: game for index, game in pairs.items() if is_same_game(entries[index], game)}


def _pair_games(entries: Sequence[Entry], stored: Sequence[StoredGame]) -> dict[int, StoredGame]:
    """Map entry indexes to distinct games with equal scores, preferring the same bowler, and then the latest."""
    pairs: dict[int, StoredGame] = {}
    latest_first = sorted(stored, key=lambda game: -game.post_id)
    for requires_bowler in (True, False):
        for index, entry in enumerate(entries):
            candidates = (
                game
                for game in latest_first
                if _has_same_score(entry, game)
                and game not in pairs.values()
                and (not requires_bowler or _has_same_bowler(entry, game))
            )
            if index not in pairs and (game := next(candidates, None)):
                pairs[index] = game
    return pairs


def _has_same_score(entry: Entry, game: StoredGame) -> bool:
    sheets = {normalize_sheet(sheet) for sheet in (entry.score.sheet, game.sheet) if sheet}
    return entry.score.is_finished and entry.score.total == game.total and len(sheets) < 2


def _has_same_bowler(entry: Entry, game: StoredGame) -> bool:
    if entry.person.user_id:
        return entry.person.user_id == game.bowler_user_id
    return normalize_name(entry.person.name) == normalize_name(game.bowler_name)


def _copy_cell(entry: Entry, game: StoredGame | None) -> Entry:
    return entry._replace(person=game.person, number=game.game_number) if game else entry


def _resolve_person(db: Connection, post: Post, person: Person) -> Person | None:
    try:
        bowler = find_bowler(db, post.board_id, person)
    except UserError:  # several members have the name
        return None
    return resolve_alias(db, bowler).person if bowler else person

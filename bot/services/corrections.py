"""Find the games on the board that an import probably corrects."""

from sqlite3 import Connection

from bot.database.repositories import games, matching, posts
from bot.domain.corrections import (
    get_bowler_night_key,
    get_bowler_total_key,
    get_night_total_key,
    pair_unmatched_games,
)
from bot.domain.games import StoredGame
from bot.domain.identifiers import PostId
from bot.domain.posts import Post, PostKind
from bot.services.revisions import list_later_versions


def find_import_corrections(db: Connection, post: Post) -> list[tuple[StoredGame, StoredGame]]:
    """Return pairs of a game in this import, and the earlier game that it corrects."""
    overlaps = _count_import_overlaps(db, post)
    omitted_games = matching.list_omitted_games(db, post.id)
    if not (overlaps or omitted_games):
        return []
    new_games = {game.id: game for game in matching.list_counted_games(db, post.id)}
    pairs = []
    for earlier_post_id, overlap_count in overlaps.items():
        unmatched = matching.list_counted_games(db, earlier_post_id, not_duplicated_by=post.id)
        if overlap_count >= len(unmatched):  # the same file, so the correction may be to a date or a name
            keys = (get_bowler_total_key, get_night_total_key, get_bowler_night_key)
            matches = pair_unmatched_games(list(new_games.values()), unmatched, *keys)
            pairs += [(new_games.pop(game_id), earlier) for game_id, earlier in matches.items()]
    paired_ids = {earlier.id for _, earlier in pairs}
    unmatched = [game for game in omitted_games if game.id not in paired_ids]
    matches = pair_unmatched_games(list(new_games.values()), unmatched, get_bowler_night_key)
    return pairs + [(new_games[game_id], earlier) for game_id, earlier in matches.items()]


def _count_import_overlaps(db: Connection, post: Post) -> dict[PostId, int]:
    overlaps = matching.count_duplicates_by_import(db, post.id)
    # Duplicates refer to the first version of a file, but a later version holds the games that it corrected.
    for earlier_post_id, overlap_count in list(overlaps.items()):
        for game in games.list_revised_games(db, earlier_post_id):
            for version in list_later_versions(db, game):
                if version.post_kind is PostKind.IMPORT:
                    overlaps.setdefault(version.post_id, overlap_count)
    # With day and month swapped, a file has the same totals as before but few or no duplicates.
    if previous := posts.find_previous_import(db, post):
        fingerprint = matching.get_totals_fingerprint(db, post.id)
        game_count = fingerprint[0]
        if game_count > 1 and fingerprint == matching.get_totals_fingerprint(db, previous.id):
            overlaps[previous.id] = game_count
    return overlaps

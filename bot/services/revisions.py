"""Replace, remove or renumber another post's game, in a way that undo can restore."""

from collections import defaultdict
from collections.abc import Collection
from sqlite3 import Connection

from bot.database.repositories import game_writes, games, revisions
from bot.domain.games import CellState, Decision, DecisionKind, Revision, StoredGame
from bot.domain.identifiers import GameId, PostId
from bot.domain.people import Actor
from bot.domain.permissions import OverruledError, authorize_decision, require_authority
from bot.domain.posts import Authority, Post


def remove_game(
    db: Connection, actor: Actor, post_id: PostId, game: StoredGame, replacement_id: GameId | None = None
) -> None:
    """Exclude `game` and its duplicates. Raises UserError if `actor` may not. The caller refreshes the states."""
    decision = authorize_decision(actor, game, DecisionKind.REPLACE if replacement_id else DecisionKind.EXCLUDE)
    revise_game(db, post_id, game, CellState(game.game_number, decision or game.decision, replacement_id))
    remove_duplicates(db, actor, post_id, games.list_duplicates(db, game), replacement_id)


def remove_duplicates(
    db: Connection, actor: Actor, post_id: PostId, duplicates: list[StoredGame], replacement_id: GameId | None
) -> None:
    """Duplicates follow their original, so they need no permission and carry no authority."""
    decision = Decision(DecisionKind.REPLACE if replacement_id else DecisionKind.UNDO, Authority.NONE, actor.event_id)
    for duplicate in duplicates:
        if duplicate.id != replacement_id:
            revise_game(db, post_id, duplicate, CellState(duplicate.game_number, decision, replacement_id))


def revise_game(db: Connection, post_id: PostId, game: StoredGame, state: CellState) -> None:
    revisions.save_revision(db, post_id, Revision(game.id, game.cell_state, state))
    game_writes.save_cell_state(db, game.id, state)


def list_later_versions(db: Connection, game: StoredGame) -> list[StoredGame]:
    """Return the game that replaced `game`, the one that replaced that, and so on."""
    versions = [game]
    while versions[-1].replaced_by and (version := games.get_game(db, versions[-1].replaced_by)):
        if version in versions:
            break
        versions.append(version)
    return versions[1:]


def inherit_revisions(db: Connection, post: Post) -> list[StoredGame]:
    """A repost of a lane follows the corrections made to that lane. Returns the games that this excludes."""
    post_games = games.list_post_games(db, post.id)
    originals = _match_earlier_post(db, post_games)
    if 2 * len(originals) <= len(post_games):
        return []
    inheritors = []
    for game, original in originals.items():
        if (
            original.has_decision_against
            and original.decision
            and (revising_id := revisions.find_revising_post(db, original))
        ):
            game_writes.set_game_number(db, game.id, original.game_number or 0)
            state = original.cell_state._replace(decision=original.decision._replace(authority=Authority.NONE))
            revise_game(db, revising_id, game._replace(game_number=original.game_number), state)
            inheritors.append(game)
    return inheritors


def _match_earlier_post(db: Connection, post_games: list[StoredGame]) -> dict[StoredGame, StoredGame]:
    """Pair `post_games` with equal games of the earlier post that has the most, preferring the latest."""
    pairs_by_post: dict[PostId, dict[StoredGame, StoredGame]] = defaultdict(dict)
    for game in post_games:
        for earlier in games.list_night_games(db, game.bowler_id, game.night) if game.night else ():
            pairs = pairs_by_post[earlier.post_id]
            is_equal = earlier.post_id < game.post_id and earlier.total == game.total
            if is_equal and game not in pairs and earlier not in pairs.values():
                pairs[game] = earlier
    return max((pairs for _, pairs in sorted(pairs_by_post.items(), reverse=True)), key=len, default={})


def switch_revisions(
    db: Connection, actor: Actor, post: Post, *, is_applied: bool, replacement_ids: Collection[GameId | None]
) -> list[StoredGame]:
    """Revert or reapply the post's revisions for `replacement_ids`, where None selects those with no replacement.

    The post's own games must be decided first. Returns the games that changed: not those changed by others since.
    """
    switched = []
    for revision in revisions.list_revisions(db, post.id):
        if revision.after.replaced_by not in replacement_ids:
            continue
        expected, target = (revision.before, revision.after) if is_applied else (revision.after, revision.before)
        game = games.get_game(db, revision.game_id)
        if game is None or game.cell_state != expected or not _follows_replacement(db, revision, is_applied):
            continue
        authority = require_authority(actor, game.bowler_user_id, post.poster_id)
        if (
            not is_applied
            and game.decision
            and game.decision != target.decision
            and game.decision.authority > authority
        ):
            raise OverruledError(game.decision.authority, game.is_counted)
        game_writes.save_cell_state(db, game.id, target)
        switched.append(game)
    return switched


def _follows_replacement(db: Connection, revision: Revision, is_applied: bool) -> bool:
    """A game comes back only if its replacement went, and was not itself replaced."""
    replacement = games.get_game(db, revision.after.replaced_by) if revision.after.replaced_by else None
    if replacement is None:
        return True
    is_removed = replacement.has_decision_against or replacement.withdrawal is not None
    return not is_removed if is_applied else is_removed and not replacement.replaced_by

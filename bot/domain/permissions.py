"""Who may change a game, an import or a link."""

from collections.abc import Set
from enum import IntEnum

from bot.domain.games import Decision, DecisionKind, StoredGame
from bot.domain.identifiers import UserId
from bot.domain.people import Actor, Bowler
from bot.domain.posts import Authority, Post
from bot.errors import UserError
from bot.templates import to_template


class CountRequest(IntEnum):
    """What a button requests for one game. The values are stored in button IDs."""

    EXCLUDE = 0
    COUNT_DUPLICATE = 1
    RESTORE = 2


class OverruledError(UserError):
    """A user with higher authority made the opposite decision."""

    def __init__(self, authority: Authority, is_counted: bool) -> None:
        decision = "counts" if is_counted else "does not count"
        if authority is Authority.MODERATOR:
            decider, permitted = "A moderator", "Someone"
        else:
            decider, permitted = "The bowler", "They or someone"
        cause = t"{decider} decided that this game {decision}."
        super().__init__(cause, t"{permitted} with Manage Messages can change that.")


def get_authority(actor: Actor, bowler_user_id: UserId | None, poster_id: UserId | None) -> Authority:
    if actor.is_moderator:
        return Authority.MODERATOR
    if actor.user_id == bowler_user_id:
        return Authority.BOWLER
    return Authority.POSTER if actor.user_id == poster_id else Authority.NONE


def require_authority(actor: Actor, bowler_user_id: UserId | None, poster_id: UserId | None) -> Authority:
    authority = get_authority(actor, bowler_user_id, poster_id)
    if not authority:
        advice = "Its poster, its bowler or someone with Manage Messages can change it."
        raise UserError("That is not your game.", advice)
    return authority


def authorize_decision(actor: Actor, game: StoredGame, kind: DecisionKind) -> Decision | None:
    """Return the decision to store, or None if a higher authority already decided the same way.

    Raises UserError if `actor` has no authority over `game`, or is overruled.
    """
    authority = require_authority(actor, game.bowler_user_id, game.poster_id)
    if game.decision is None or authority >= game.decision.authority:
        return Decision(kind, authority, actor.event_id)
    is_counted = game.decision.kind is DecisionKind.COUNT
    if is_counted != (kind is DecisionKind.COUNT):
        raise OverruledError(game.decision.authority, is_counted)
    return None


def authorize_cell_change(actor: Actor, game: StoredGame) -> None:
    """Like `authorize_decision`, but the error names the game, since a fix changes several."""
    try:
        authorize_decision(actor, game, DecisionKind.REPLACE)
    except UserError as error:
        raise UserError(t"{game.bowler_name}'s {game.total}: " + to_template(error.cause), error.advice) from None


def authorize_import_change(actor: Actor, post: Post) -> Authority:
    authority = get_authority(actor, None, post.poster_id)
    if not authority:
        raise UserError("That is not your import.", "Its importer or someone with Manage Messages can change it.")
    if authority < post.undone_by:
        raise UserError("A moderator undid that import.", "Someone with Manage Messages can restore it.")
    return authority


def get_guest_authority(actor: Actor, poster_ids: Set[UserId | None]) -> Authority:
    """A guest is managed by a moderator, or by the user who posted all their games."""
    if actor.is_moderator:
        return Authority.MODERATOR
    return Authority.POSTER if poster_ids <= {actor.user_id} else Authority.NONE


def authorize_link_approval(
    actor: Actor, guest: Bowler, poster_ids: Set[UserId | None], requester_id: UserId | None
) -> Authority:
    """Any user who posted for the guest, except the requester, may approve a link."""
    if authority := get_guest_authority(actor, poster_ids):
        return authority
    if actor.user_id != requester_id and actor.user_id in poster_ids:
        return Authority.BOWLER
    approver = "someone else" if actor.user_id == requester_id else "someone"
    raise UserError(t"That takes a press from {approver} who has posted for {guest.name}, or a moderator.")


def authorize_unlink(actor: Actor, owner: Bowler, poster_ids: Set[UserId | None], linked_by: Authority) -> None:
    if owner.user_id != actor.user_id and get_guest_authority(actor, poster_ids) < linked_by:
        permitted = t"{owner.name} or someone" if owner.user_id else t"someone"
        raise UserError(t"Only {permitted} with Manage Messages can do that.")


def authorize_season_change(actor: Actor) -> None:
    if not actor.is_moderator:
        raise UserError("Changing a season takes Manage Messages.")

"""Link a guest to another bowler, and unlink them."""

from sqlite3 import Connection

from bot.database.repositories import bowlers, game_writes, games
from bot.domain.games import DecisionKind
from bot.domain.identifiers import BoardId, BowlerId, UserId
from bot.domain.people import UNKNOWN_NAME, Actor, Bowler, Person, normalize_name
from bot.domain.permissions import authorize_link_approval, authorize_unlink, get_guest_authority
from bot.domain.post_view import StateChange
from bot.domain.posts import Authority
from bot.domain.results import LinkResult
from bot.errors import OutdatedButtonError, UserError
from bot.services.game_states import assign_free_cells, refresh_states
from bot.services.names import find_bowler, get_or_create_bowler, load_alias_chain, resolve_alias
from bot.templates import Usage


def link_guest(db: Connection, board_id: BoardId, actor: Actor, source: Person, target: Person) -> LinkResult:
    """A `target` that the board does not know becomes a new name for the guest."""
    target_bowler = get_or_create_bowler(db, board_id, target)
    guest = _require_guest(db, board_id, source)
    authority = get_guest_authority(actor, _load_poster_ids(db, guest))
    is_same_name = target_bowler.id == guest.id and normalize_name(target.name) == normalize_name(guest.name)
    if is_same_name and target.name != guest.name:
        if not authority:
            raise UserError(t"Others have posted for {guest.name} too.", "Someone with Manage Messages can do that.")
        return LinkResult(guest, bowlers.rename_bowler(db, guest, target.name), 0, [])
    owner = _check_linkable(db, guest, target_bowler)
    if not authority:
        return LinkResult(guest, owner, count_guest_games(db, guest), [], needs_approval=True)
    return _create_link(db, guest, target_bowler, authority)


def claim_guest(db: Connection, board_id: BoardId, actor: Actor, guest_id: BowlerId, member: Person) -> LinkResult:
    guest = bowlers.get_bowler(db, board_id, guest_id)
    if guest is None:
        raise OutdatedButtonError
    return link_guest(db, board_id, actor, Person(guest.name, is_guest=True), member)


def approve_link(
    db: Connection,
    board_id: BoardId,
    actor: Actor,
    guest_id: BowlerId,
    target_id: BowlerId,
    requester_id: UserId | None,
) -> LinkResult:
    guest, target = bowlers.get_bowler(db, board_id, guest_id), bowlers.get_bowler(db, board_id, target_id)
    if guest is None or target is None or resolve_alias(db, target) != target:
        raise OutdatedButtonError
    _check_linkable(db, guest, target)
    authority = authorize_link_approval(actor, guest, _load_poster_ids(db, guest), requester_id)
    return _create_link(db, guest, target, authority)


def unlink_guest(db: Connection, board_id: BoardId, actor: Actor, person: Person) -> LinkResult:
    guest = _require_guest(db, board_id, person)
    owner = resolve_alias(db, guest)
    if owner == guest:
        raise UserError(t"{guest.name} is not linked to anyone.")
    authorize_unlink(actor, owner, _load_poster_ids(db, guest), bowlers.get_link_authority(db, guest.id))
    bowlers.set_alias(db, guest.id, None, Authority.NONE)
    state_changes = _move_games(db, guest, source_id=owner.id, target_id=guest.id)
    return LinkResult(guest, owner, count_guest_games(db, guest), state_changes)


def count_guest_games(db: Connection, guest: Bowler) -> int:
    """Return the number of counted games posted under this name or its aliases."""
    owner, named_ids = resolve_alias(db, guest), bowlers.list_ids_with_aliases(db, guest.id)
    return sum(games.count_named_games(db, owner.id, named_id) for named_id in named_ids)


def _check_linkable(db: Connection, guest: Bowler, target: Bowler) -> Bowler:
    """Return the bowler who would receive the games."""
    if (owner := resolve_alias(db, guest)) != guest:
        raise UserError(t"{guest.name} is already linked to {owner.name}.", t"{Usage('unlink')} undoes that.")
    chain = load_alias_chain(db, target)
    if guest in chain:
        advice = t"To link to a member, mention them. To part two names, use {Usage('unlink')}."
        raise UserError(t"{guest.name} and {target.name} are the same bowler already.", advice)
    return chain[-1]


def _create_link(db: Connection, guest: Bowler, target: Bowler, authority: Authority) -> LinkResult:
    owner, game_count = resolve_alias(db, target), count_guest_games(db, guest)
    _limit_decisions_to_own_games(db, guest, owner)
    _clear_shared_cell_overrides(db, guest, owner)
    bowlers.set_alias(db, guest.id, target.id, authority)
    return LinkResult(guest, owner, game_count, _move_games(db, guest, source_id=guest.id, target_id=owner.id))


def _move_games(db: Connection, guest: Bowler, source_id: BowlerId, target_id: BowlerId) -> list[StateChange]:
    old_keys, game_ids = [], []
    for named_id in bowlers.list_ids_with_aliases(db, guest.id):
        game_ids += games.list_named_game_ids(db, source_id, named_id)
        old_keys += game_writes.move_named_games(db, named_id, source_id, target_id)
    state_changes = refresh_states(db, [*old_keys, *(key._replace(bowler_id=target_id) for key in old_keys)])
    assign_free_cells(db, game_ids)
    return state_changes


def _limit_decisions_to_own_games(db: Connection, guest: Bowler, owner: Bowler) -> None:
    """A guest's game that was removed while its owner's equal game counted was removed as a duplicate.

    Each copy that the decision excluded gets a decision of its own, so that it stays excluded after an unlink.
    """
    for game in games.list_rejected_games(db, guest.id):
        owner_games = games.list_adjacent_games(db, game.result_key._replace(bowler_id=owner.id), limit=None)
        if not (game.decision and any(other.is_counted for other in owner_games)):
            continue
        limited_decision = game.decision._replace(kind=DecisionKind.UNDO, authority=Authority.NONE)
        for guest_game in games.list_adjacent_games(db, game.result_key, limit=None):
            if guest_game.cause_id == game.id:
                game_writes.save_decision(db, guest_game.id, limited_decision)


def _clear_shared_cell_overrides(db: Connection, guest: Bowler, owner: Bowler) -> None:
    """A fix marks its game as no duplicate within its row, which says nothing about another name's row."""
    for game_id in games.list_overridden_shared_cells(db, guest.id, owner.id):
        game_writes.set_duplicate_override(db, game_id, None)


def _require_guest(db: Connection, board_id: BoardId, person: Person) -> Bowler:
    bowler = None if person.user_id else find_bowler(db, board_id, person._replace(is_guest=True))
    if bowler is None:
        advice = t"A guest is a name that someone posted a game for, as in {Usage('score Me 142 Dad 152')}."
        raise UserError(t"{person.name or UNKNOWN_NAME} is not a guest here.", advice)
    return bowler


def _load_poster_ids(db: Connection, guest: Bowler) -> set[UserId | None]:
    owner, named_ids = resolve_alias(db, guest), bowlers.list_ids_with_aliases(db, guest.id)
    return {poster_id for named_id in named_ids for poster_id in games.list_poster_ids(db, owner.id, named_id)}

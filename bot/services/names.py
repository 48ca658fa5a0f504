"""Resolve people to a board's bowlers."""

from collections.abc import Iterable, Sequence
from sqlite3 import Connection

from bot.database.repositories import bowlers
from bot.domain import limits
from bot.domain.identifiers import BoardId
from bot.domain.name_resolution import NoGamesError, index_names, pair_namesakes, select_bowler
from bot.domain.people import (
    GUEST_SUFFIX,
    UNKNOWN_NAME,
    Actor,
    Bowler,
    Namesakes,
    Person,
    find_similar_name,
    normalize_name,
)
from bot.domain.posts import Post, PostKind
from bot.errors import UserError

rename_bowler = bowlers.rename_bowler


def find_bowler(db: Connection, board_id: BoardId, person: Person) -> Bowler | None:
    """Return the bowler with the person's ID or name, without following aliases."""
    if person.user_id:
        return bowlers.find_member(db, board_id, person.user_id)
    key = normalize_name(person.name)
    records = bowlers.list_names(db, board_id, key)
    if not records and key.endswith(GUEST_SUFFIX):
        return find_bowler(db, board_id, Person(key.removesuffix(GUEST_SUFFIX), is_guest=True))
    return select_bowler(person, records)


def require_bowler(db: Connection, board_id: BoardId, person: Person) -> Bowler:
    """Return the bowler who is credited with the person's games. Raises UserError if there is none."""
    if bowler := find_bowler(db, board_id, person):
        return resolve_alias(db, bowler)
    known_names = {} if person.user_id else load_known_names(db, board_id)
    if similar_key := find_similar_name(person.name, known_names):
        raise UserError(t"{person.name} has no games here.", t"Did you mean {known_names[similar_key].name}?")
    raise NoGamesError(person.name or UNKNOWN_NAME)


def get_or_create_bowler(db: Connection, board_id: BoardId, person: Person) -> Bowler:
    if bowler := find_bowler(db, board_id, person):
        return bowler
    return bowlers.insert_bowler(db, board_id, person.name or UNKNOWN_NAME, person.user_id)


def register_people(db: Connection, post: Post, actor: Actor, people: Iterable[Person]) -> dict[Person, Bowler]:
    """Map `people` and the actor to bowlers as named, creating new ones. Raises UserError past the board's limit."""
    # Members first, so that a name typed beside a mention resolves to that member and not to a new guest.
    ordered = sorted(dict.fromkeys([*people, actor.person]), key=lambda person: not person.user_id)
    limits.check_bowler_count(len(ordered))
    registered, has_new_bowler = {}, False
    for person in ordered:
        bowler = find_bowler(db, post.board_id, person)
        if bowler is None:
            bowler = bowlers.insert_bowler(db, post.board_id, person.name or UNKNOWN_NAME, person.user_id)
            has_new_bowler = True
        # A file's names may be years old, so only a message updates a member's name.
        elif person.user_id and post.kind is PostKind.SCORE and person.name not in ("", bowler.name):
            bowler = bowlers.rename_bowler(db, bowler, person.name)
        registered[person] = bowler
    if has_new_bowler:
        limits.check_bowler_count(bowlers.count_bowlers(db, post.board_id))
    return registered


def find_renamed_member(db: Connection, board_id: BoardId, actor: Actor) -> Bowler | None:
    """Return the actor's bowler, if it is stored under another name."""
    bowler = bowlers.find_member(db, board_id, actor.user_id)
    return bowler if bowler and actor.name not in ("", bowler.name) else None


def load_known_names(db: Connection, board_id: BoardId) -> dict[str, Person]:
    return index_names(bowlers.list_names(db, board_id))


def load_alias_chain(db: Connection, bowler: Bowler) -> list[Bowler]:
    """Return `bowler`, the bowler that it is an alias of, and so on."""
    chain = [bowler]
    while not chain[-1].user_id and (target := bowlers.find_alias_target(db, chain[-1].id)):
        chain.append(target)
    return chain


def resolve_alias(db: Connection, bowler: Bowler) -> Bowler:
    """Return the bowler who is credited with the games of `bowler`."""
    return load_alias_chain(db, bowler)[-1]


def find_namesakes(db: Connection, board_id: BoardId, candidates: Iterable[Bowler]) -> list[Namesakes]:
    """Return each guest-and-member pair with one name that includes one of `candidates`."""
    keys = dict.fromkeys(normalize_name(bowler.name.removesuffix(GUEST_SUFFIX)) for bowler in candidates)
    return [pair for key in keys if (pair := pair_namesakes(bowlers.list_names(db, board_id, key)))]


def find_guest_namesakes(db: Connection, board_id: BoardId, candidates: Iterable[Bowler]) -> list[Namesakes]:
    """Like `find_namesakes`, but only pairs whose guest is one of `candidates`."""
    return find_namesakes(db, board_id, (bowler for bowler in candidates if bowler.name.endswith(GUEST_SUFFIX)))


def select_best_known(db: Connection, board_id: BoardId, alternatives: Sequence[list[Person]]) -> list[Person]:
    """Return the first of `alternatives` with the highest proportion of people whom the board knows."""
    return max(alternatives, key=lambda people: count_known(db, board_id, people) / len(people))


def count_known(db: Connection, board_id: BoardId, people: Iterable[Person]) -> int:
    return sum(bool(person.user_id or find_bowler(db, board_id, person)) for person in people)


def suggest_bowlers(db: Connection, board_id: BoardId, text: str, guests_only: bool, limit: int) -> list[Bowler]:
    return bowlers.search_bowlers(db, board_id, text.lstrip("@"), guests_only, limit)

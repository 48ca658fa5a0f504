"""Identify everything that stands for one user, and remove them from other users' pending questions."""

from collections.abc import Sequence
from dataclasses import dataclass
from sqlite3 import Connection

from bot.database.repositories import bowlers, posts, questions
from bot.domain.entries import Entry
from bot.domain.identifiers import BoardId, BowlerId, UserId
from bot.domain.name_search import contains_name, extract_words, is_named_after
from bot.domain.people import GUEST_SUFFIX, Person, normalize_name
from bot.domain.posts import Post
from bot.domain.questions import Question
from bot.errors import UserError
from bot.services.names import find_bowler


@dataclass
class ErasureSubject:
    user_id: UserId
    bowler_ids: set[BowlerId]  # on every board: the member, linked guests, and unused guests with their name
    name_keys: set[str]
    own_posts: list[Post]
    bowled_posts: set[Post]
    guild_ids: set[int | None]  # where their bare name refers to them


def load_subject(db: Connection, user_id: UserId, display_name: str | None, guild_id: int | None) -> ErasureSubject:
    name_keys = {normalize_name(display_name)} if display_name else set()
    bowler_ids: set[BowlerId] = set()
    memberships = bowlers.list_memberships(db, user_id)
    records = [record for board_id in memberships for record in bowlers.list_names(db, board_id)]
    for member_id in memberships.values():
        bowler_ids.update(bowlers.list_ids_with_aliases(db, member_id))
    name_keys.update(record.name_key for record in records if record.bowler.id in bowler_ids)
    # A guest with no counted games claims no name, so that name is the member's.
    member_keys = {record.name_key for record in records if record.bowler.user_id == user_id}
    unused_guests = [record for record in records if not record.is_in_use and record.name_key in member_keys]
    for record in unused_guests:
        if bowlers.list_ids_with_aliases(db, record.bowler.id) == [record.bowler.id]:
            bowler_ids.add(record.bowler.id)
    own_posts = posts.list_posts_by_user(db, user_id)
    bowled_posts = {post for bowler_id in bowler_ids for post in posts.list_posts_with_bowler(db, bowler_id)}
    guild_ids = {guild_id, *(post.guild_id for post in (*own_posts, *bowled_posts))} - {None}
    return ErasureSubject(user_id, bowler_ids, name_keys, own_posts, bowled_posts, guild_ids)


def remove_from_questions(db: Connection, subject: ErasureSubject) -> int:
    """Return the number of questions changed or deleted. Call it while the subject's bowlers still exist."""
    changed_count = 0
    for board_id, question_id in questions.list_question_ids(db):
        question = questions.get_question(db, board_id, question_id)
        assert question
        remainder = _remove_subject(db, subject, question)
        if remainder == question:
            continue
        changed_count += 1
        posts.seal_posts(db, [question.id])  # an edit would parse their name again
        if remainder:
            questions.save_question(db, remainder)
        else:
            questions.delete_question(db, question.id)
    return changed_count


def _remove_subject(db: Connection, subject: ErasureSubject, question: Question) -> Question | None:
    """Return `question` without the subject, or None if nothing usable remains."""
    if question.asker_id == subject.user_id:
        return None
    name_keys = {key for key in subject.name_keys if _refers_to(db, subject, question.board_id, Person(key))}
    if question.file:  # a file cannot be edited; file_words is None if an older version stored it
        terms = [str(subject.user_id), *name_keys]
        return (
            None
            if question.file_words is None or any(contains_name(question.file_words, term) for term in terms)
            else question
        )

    def remove_from_entries(entries: Sequence[Entry]) -> list[Entry]:
        own_entries = [entry for entry in entries if _refers_to(db, subject, question.board_id, entry.person)]
        erased_teams = {entry.team for entry in own_entries}
        erased_teams.update(entry.team for entry in entries if entry.team and is_named_after(entry.team, name_keys))
        return [
            entry._replace(team=None) if entry.team in erased_teams else entry
            for entry in entries
            if entry not in own_entries
        ]

    interpretations = [remove_from_entries(entries) for entries in question.interpretations]
    is_in_text = any(contains_name(extract_words([question.text or ""]), key) for key in name_keys)
    if interpretations == question.interpretations and not is_in_text:
        return question
    is_form = question.text is not None  # its entries must match its text
    return None if is_form or not any(interpretations) else question._replace(interpretations=interpretations)


def _refers_to(db: Connection, subject: ErasureSubject, board_id: BoardId, person: Person) -> bool:
    if person.user_id:
        return person.user_id == subject.user_id
    is_their_name = normalize_name(person.name).removesuffix(GUEST_SUFFIX) in subject.name_keys
    try:
        bowler = find_bowler(db, board_id, person)
    except UserError:  # several members have the name
        return is_their_name
    if bowler:
        return bowler.id in subject.bowler_ids
    return is_their_name and posts.find_guild_id(db, board_id) in subject.guild_ids

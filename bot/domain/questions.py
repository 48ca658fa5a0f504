"""A question holds parsed input until a user confirms it or it expires."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.identifiers import BoardId, PostId, UserId
from bot.domain.people import Actor
from bot.domain.snowflakes import Snowflake, get_elapsed
from bot.errors import UserError

QUESTION_LIFETIME_HOURS = 72
QUESTION_LIFETIME = timedelta(hours=QUESTION_LIFETIME_HOURS)


class Question(NamedTuple):
    id: PostId
    board_id: BoardId
    asker_id: UserId
    asked_at: Snowflake  # an edit changes it, which invalidates the earlier buttons
    interpretations: Sequence[Sequence[Entry]] = ()
    text: str | None = None  # of a Fix form, as last submitted
    file: bytes | None = None  # a spreadsheet
    file_words: frozenset[str] | None = None  # its distinct words, which an erasure searches


def is_expired(asked_at: Snowflake, actor: Actor) -> bool:
    return get_elapsed(asked_at, actor.event_id) >= QUESTION_LIFETIME


def require_open(actor: Actor, question: Question | None, asked_at: Snowflake) -> Question:
    """Return `question`. Raises UserError if it is closed or superseded."""
    if question is None or question.asked_at != asked_at or is_expired(asked_at, actor):
        advice = (
            t"It was answered, or its {QUESTION_LIFETIME_HOURS} hours ran out. If nothing was recorded, post again."
        )
        raise UserError("That question is closed.", advice)
    return question


def authorize_answer(actor: Actor, question: Question | None, asked_at: Snowflake) -> Question:
    """Like `require_open`, but also raises UserError if it is another user's."""
    question = require_open(actor, question, asked_at)
    if actor.user_id != question.asker_id and not actor.is_moderator:
        raise UserError("That is for whoever posted.", "Someone with Manage Messages can press it too.")
    return question

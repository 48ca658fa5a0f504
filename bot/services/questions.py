"""Open, load and close questions."""

from sqlite3 import Connection

from bot.database.repositories import questions
from bot.domain.identifiers import BoardId, PostId
from bot.domain.people import Actor
from bot.domain.questions import QUESTION_LIFETIME, Question, authorize_answer, is_expired
from bot.domain.snowflakes import Snowflake, subtract_duration


def save_question(db: Connection, question: Question) -> None:
    if question.file:  # files are large, so each user has at most one pending
        questions.delete_file_questions(db, question.asker_id)
    questions.save_question(db, question)


def find_open_question(db: Connection, board_id: BoardId, actor: Actor, question_id: PostId) -> Question | None:
    question = questions.get_question(db, board_id, question_id)
    return None if question is None or is_expired(question.asked_at, actor) else question


def require_question(
    db: Connection, board_id: BoardId, actor: Actor, question_id: PostId, asked_at: Snowflake
) -> Question:
    """Raises UserError unless the question is open and `actor` may answer it."""
    return authorize_answer(actor, questions.get_question(db, board_id, question_id), asked_at)


def close_question(
    db: Connection, board_id: BoardId, actor: Actor, question_id: PostId, asked_at: Snowflake
) -> Question:
    question = require_question(db, board_id, actor, question_id, asked_at)
    questions.delete_question(db, question_id)
    return question


def delete_expired_questions(db: Connection, now: Snowflake) -> None:
    questions.delete_questions_before(db, subtract_duration(now, QUESTION_LIFETIME))

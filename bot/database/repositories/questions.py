"""The `questions` table."""

import json
from sqlite3 import Connection
from typing import Any

from bot.domain.entries import Entry
from bot.domain.identifiers import BoardId, PostId, UserId
from bot.domain.people import Person
from bot.domain.questions import Question
from bot.domain.scores import Score
from bot.domain.snowflakes import Snowflake

_INSERT = f"""INSERT OR REPLACE INTO questions ({", ".join(Question._fields)})
              VALUES ({", ".join(f":{field}" for field in Question._fields)})"""


def save_question(db: Connection, question: Question) -> None:
    serialized = [list(map(_serialize_entry, entries)) for entries in question.interpretations]
    file_words = None if question.file_words is None else " ".join(question.file_words)
    db.execute(_INSERT, question._asdict() | {"interpretations": json.dumps(serialized), "file_words": file_words})


def get_question(db: Connection, board_id: BoardId, question_id: PostId) -> Question | None:
    row = db.execute("SELECT * FROM questions WHERE id = ? AND board_id = ?", (question_id, board_id)).fetchone()
    if row is None:
        return None
    interpretations = [list(map(_deserialize_entry, entries)) for entries in json.loads(row["interpretations"])]
    file_words = None if row["file_words"] is None else frozenset(row["file_words"].split())
    return Question(**{**row, "interpretations": interpretations, "file_words": file_words})


def list_question_ids(db: Connection) -> list[tuple[BoardId, PostId]]:
    return [(row["board_id"], row["id"]) for row in db.execute("SELECT board_id, id FROM questions")]


def delete_question(db: Connection, question_id: PostId) -> None:
    db.execute("DELETE FROM questions WHERE id = ?", (question_id,))


def delete_file_questions(db: Connection, asker_id: UserId) -> None:
    db.execute("DELETE FROM questions WHERE asker_id = ? AND file IS NOT NULL", (asker_id,))


def delete_questions_before(db: Connection, cutoff: Snowflake) -> None:
    db.execute("DELETE FROM questions WHERE asked_at <= ?", (cutoff,))


def _serialize_entry(entry: Entry) -> dict[str, Any]:
    score = {"total": entry.score.total, "sheet": entry.score.sheet, "claimed": entry.score.claimed}
    return entry._asdict() | {"person": entry.person._asdict(), "score": score}


def _deserialize_entry(data: dict[str, Any]) -> Entry:
    return Entry(Person(**data.pop("person")), Score.from_stored(**data.pop("score")), **data)

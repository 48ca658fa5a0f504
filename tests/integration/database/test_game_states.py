"""Deriving only the games around each change gives the same states as deriving the whole board."""

import random
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import pytest
from discord.utils import snowflake_time

from bot.database.files import connect_read_write
from bot.database.repositories import games, posts
from bot.domain.entries import Entry
from bot.domain.game_state import derive_states
from bot.domain.nights import add_days
from bot.domain.people import Actor, Person
from bot.domain.permissions import CountRequest
from bot.domain.posts import Post, PostKind
from bot.domain.scores import Score
from bot.domain.snowflakes import convert_to_snowflake
from bot.errors import UserError
from bot.services import counting, erasure, imports, links, recording, undo
from bot.services.upgrade import upgrade_data
from tests.support.games import G137

BOARD_ID = 1
MEMBERS = [Person("Ann", 1), Person("Bo", 2), Person("Mo", 3)]
DAD, POP = Person("Dad"), Person("Pop")
SCORES = [Score(137), Score(150), Score(160), Score.from_stored(137, G137)]
OPERATIONS = ["score"] * 4 + ["import", "edit", "decide", "decide", "undo", "link", "unlink", "erase"]


def list_games(db):
    return games.select_games(db, "TRUE ORDER BY games.id")


def generate_entries(rng, night, is_dated):
    people = rng.choices([*MEMBERS[:2], DAD, POP], k=rng.choice([1, 2, 2, 3]))
    night = add_days(night, -1) if is_dated else night
    return [Entry(person, rng.choice(SCORES), night, is_dated) for person in people]


def apply_random_operation(db, rng, actor, night):
    operation, recent_games = rng.choice(OPERATIONS), list_games(db)[-12:]
    game = rng.choice(recent_games) if recent_games else None
    moderator = actor._replace(is_moderator=True)
    post = Post(actor.event_id, PostKind.SCORE, BOARD_ID, 1, 1, actor.user_id, night, is_slash=False)
    if operation == "score" or game is None:
        posts.insert_post(db, post)
        recording.record_entries(db, post, actor, generate_entries(rng, night, is_dated=rng.random() < 0.2))
    elif operation == "import":
        post, entries = post._replace(kind=PostKind.IMPORT), generate_entries(rng, night, is_dated=True)
        posts.insert_post(db, post)
        imports.import_games(db, post, moderator, entries, {entry.person: entry.person for entry in entries})
    elif operation == "edit" and not game.is_imported:
        edited_post = posts.get_post(db, game.post_id)._replace(edited_at=snowflake_time(actor.event_id).timestamp())
        recording.record_entries(db, edited_post, actor, generate_entries(rng, night, is_dated=False))
    elif operation == "decide":
        counting.set_game_counted(db, BOARD_ID, actor, game.post_id, game.id, rng.choice(list(CountRequest)))
    elif operation == "undo":
        undo.undo_post(db, BOARD_ID, actor, game.post_id, actor.event_id)
    elif operation == "link":
        links.link_guest(db, BOARD_ID, moderator, POP, DAD)
    elif operation == "unlink":
        links.unlink_guest(db, BOARD_ID, moderator, POP)
    elif operation == "erase" and rng.random() < 0.3:
        was_counted = {game.id: game.is_counted for game in list_games(db)}
        erasure.erase_user(db, actor.user_id)
        assert all(game.is_counted == was_counted[game.id] for game in list_games(db))


@pytest.mark.parametrize("seed", range(12))
def test_stored_states_equal_derived_states(seed, database_path):
    rng, now = random.Random(seed), datetime(2026, 1, 1, tzinfo=UTC)
    with closing(connect_read_write(database_path, upgrade_data)) as db:
        db.execute("PRAGMA synchronous = OFF")
        for _ in range(60):
            now += timedelta(seconds=rng.choice([1, 1, 3600, 12 * 3600]))
            member = rng.choice(MEMBERS)
            actor = Actor(member.user_id, member.name, member.name == "Mo", convert_to_snowflake(now))
            with suppress(UserError), db:
                db.execute("BEGIN")
                apply_random_operation(db, rng, actor, now.date().isoformat())
            stored = list_games(db)
            assert derive_states(stored) == {game.id: (game.state, game.cause_id) for game in stored}

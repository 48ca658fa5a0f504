"""Migration 4 on a file that version 2.1.0 left in the middle of one change on each of six boards."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest

from bot.database.repositories import games
from bot.domain.game_state import derive_states
from bot.services.erasure import rebuild_if_needed
from bot.services.export import load_export
from bot.services.upgrade import open_database

DAD_GAMES = [("Dad", 141), ("Dad", 142), ("Dad", 143), ("Dad", 144)]


@pytest.fixture
def database(database_path):
    shutil.copy(Path(__file__).with_name("versions") / "3-interrupted.sqlite3", database_path)
    with closing(open_database(database_path)) as database:
        yield database


@pytest.mark.parametrize(
    ("board_id", "expected"),
    [
        pytest.param(1, [("Mo", 100)], id="incomplete import is rolled back"),
        pytest.param(2, DAD_GAMES, id="complete import counts, without doubling a posted game"),
        pytest.param(3, [("Dad", 141)], id="import undo is finished"),
        pytest.param(4, [("Mo", total) for _, total in DAD_GAMES], id="link is finished"),
        pytest.param(5, [*DAD_GAMES, ("Mo", 141)], id="unlink is finished"),
        pytest.param(6, [("Dad", 150)], id="erasure is finished"),
    ],
)
async def test_interrupted_change_is_completed_or_rolled_back(database, board_id, expected):
    assert sorted((game.name, game.total) for game in await database.read(load_export, board_id)) == expected
    stored = await database.read(games.select_games, "posts.board_id = ?", board_id)
    assert derive_states(stored) == {game.id: (game.state, game.cause_id) for game in stored}
    assert await database.read(games.count_board_games, board_id) == sum(not game.withdrawal for game in stored)


async def test_interrupted_erasure_leaves_no_bytes(database):
    assert await rebuild_if_needed(database)
    assert b"Zebedee" not in database.path.read_bytes()

"""Random sheets, CSV files, databases and photos, different in each run."""

import random
from contextlib import closing
from datetime import date, timedelta

from bot.database.files import connect_read_write
from bot.database.repositories.game_writes import insert_game
from bot.database.repositories.posts import insert_post
from bot.domain.entries import Entry, PendingGame
from bot.domain.posts import Post, PostKind
from bot.domain.scores import Score
from bot.services.upgrade import upgrade_data
from scoring import parse
from tests.support.games import format_frames, generate_frames
from tests.support.payloads import CHANNEL_IDS, GUILD_ID
from tests.support.screens import generate_sample

BOWLER_IDS = [3 * 10**17 + number for number in range(1, 31)]
rng = random.Random()

_GAMES_PER_SERIES = 3
_SCORE_POOL_SIZE = 5000


def generate_sheet():
    return format_frames(generate_frames(rng))


def generate_eight_bowler_post():
    return "\n".join(f"Guest {letter}{letter}: {generate_sheet()}" for letter in "ABCDEHJK")


def generate_per_ball_csv(row_count):
    """Return games of Guest0 to Guest9 with one column per ball, the slowest layout to parse."""
    ball_columns = [f"f{frame}_t{ball}" for frame in range(1, 11) for ball in range(1, 3 + (frame == 10))]
    lines = [",".join(["bowler", "date", "game_num", *ball_columns])]
    for row_index in range(row_count):
        frames = [[*frame, "", ""][: 2 + (index == 9)] for index, frame in enumerate(generate_frames(rng))]
        night = date(2020, 1, 1) + timedelta(row_index // 30)
        cells = [f"Guest{row_index % 10}", night, row_index // 10 % _GAMES_PER_SERIES + 1]
        lines.append(",".join(map(str, [*cells, *(ball for frame in frames for ball in frame)])))
    return "\n".join(lines).encode()


def generate_plain_csv(row_count, bowler_name):
    """Return ten games a night, all by `bowler_name`, so that one `!link` moves all `row_count` games."""
    scores = _generate_score_pool()
    lines = ["Date,Bowler,Score,Sheet"]
    for row_index in range(row_count):
        night, score = date.today() - timedelta(2 + row_index // 10), rng.choice(scores)
        lines.append(f"{night},{bowler_name},{score.total},{score.sheet}")
    return "\n".join(lines).encode()


def create_database(path, games_per_board, game_count):
    """Store `game_count` games, interleaved across boards as if posted concurrently. Board 0 is CHANNEL_IDS[0]."""
    scores = _generate_score_pool()
    board_ids = [CHANNEL_IDS[0], *range(1, game_count // games_per_board)]
    bowlers = [(board_id, user_id, f"User{user_id % 10**6}") for board_id in board_ids for user_id in BOWLER_IDS]
    games_per_night = _GAMES_PER_SERIES * len(BOWLER_IDS)

    with closing(connect_read_write(path, upgrade_data)) as db, db:
        db.execute("PRAGMA cache_size = -500000")
        db.execute("BEGIN")
        db.executemany(
            "INSERT INTO bowlers (board_id, user_id, name, name_key) VALUES (?1, ?2, ?3, lower(?3))", bowlers
        )
        for game_index in range(games_per_board):
            night = str(date.today() - timedelta(1, weeks=(games_per_board - game_index) // games_per_night))
            for board_index, board_id in enumerate(board_ids):
                bowler_index = board_index * len(BOWLER_IDS) + game_index % len(BOWLER_IDS)
                post_id, bowler_id = game_index * len(board_ids) + board_index + 1, bowler_index + 1
                user_id = bowlers[bowler_index][1]
                post = Post(post_id, PostKind.SCORE, board_id, GUILD_ID, board_id, user_id, night, is_slash=False)
                insert_post(db, post)
                game_number = (games_per_board - game_index) % games_per_night // len(BOWLER_IDS) + 1
                entry = Entry(None, rng.choice(scores), night)
                insert_game(db, post, PendingGame(entry, 0, bowler_id, bowler_id, game_number=game_number))


def generate_photo():
    return generate_sample("overhead", rng.randrange(10**6)).data


def _generate_score_pool():
    return [Score.from_game(parse(generate_sheet())) for _ in range(_SCORE_POOL_SIZE)]

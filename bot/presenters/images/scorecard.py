"""The scorecard: one round's frames, in the layout of an alley's overhead screen."""

from PIL import Image, ImageDraw

from bot.domain.contests import ContestResult
from bot.domain.post_view import PostedGame
from bot.presenters.formatting import format_ordinal
from bot.presenters.images.style import (
    BLUE,
    DARK_BLUE,
    GOLD,
    NAVY,
    PALE_BLUE,
    RED,
    SLATE_BLUE,
    WHITE,
    draw_text,
    encode_png,
    get_drawable_name,
    truncate_to_width,
)
from scoring import Frame, Game
from scoring.rules import FRAMES, MAX_BALLS

# In pixels. A phone displays the image at about half size.
_BALL_WIDTH, _MARGIN, _GAP = 36, 12, 12
_WIDTH = MAX_BALLS * _BALL_WIDTH + 2 * _MARGIN
_FRAME_WIDTH, _TENTH_FRAME_WIDTH, _BORDER_WIDTH = 2 * _BALL_WIDTH, 3 * _BALL_WIDTH, 2
_HEADER_HEIGHT, _HEADER_TEXT_Y = 40, 22
_NAME_HEIGHT, _NAME_PADDING, _MAX_NAME_WIDTH = 50, 12, 620
_MARKS_HEIGHT, _TOTALS_HEIGHT = 42, 44
_FIRST_MARK_X, _MARK_Y = 20, 24  # from the frame's top left corner
_MARK_SPACING, _TENTH_FRAME_MARK_SPACING = 31, 33
_SPLIT_CIRCLE_RADIUS, _SPLIT_CIRCLE_WIDTH = 16, 3
_HEADER_FONT_SIZE, _NAME_FONT_SIZE, _TOTAL_FONT_SIZE = 24, 32, 38
_FRAME_FONT_SIZE, _SPLIT_FONT_SIZE = 29, 24


def draw_scorecard(result: ContestResult) -> bytes:
    ranked_games = [(placing.rank, game) for placing in result.placings for game in placing.games]
    heights = [
        _NAME_HEIGHT + (_MARKS_HEIGHT + _TOTALS_HEIGHT if game.score.game else 0) + _GAP for _, game in ranked_games
    ]
    image = Image.new("RGB", (_WIDTH, _HEADER_HEIGHT + sum(heights)), NAVY)
    for number in range(1, FRAMES + 1):
        left, right = _compute_frame_bounds(number)
        draw_text(image, str(number), (left + right) // 2, _HEADER_TEXT_Y, _HEADER_FONT_SIZE, PALE_BLUE)
    top = _HEADER_HEIGHT
    for (rank, game), height in zip(ranked_games, heights, strict=True):
        _draw_name_bar(image, top, rank, game, is_winner=result.is_over and result.is_contest and rank == 1)
        if game.score.game:
            _draw_frames(image, top + _NAME_HEIGHT, game.score.game)
        top += height
    return encode_png(image)


def _draw_name_bar(image: Image.Image, top: int, rank: int, game: PostedGame, is_winner: bool) -> None:
    foreground, background = (NAVY, GOLD) if is_winner else (WHITE, BLUE)
    image.paste(background, (_MARGIN, top, _WIDTH - _MARGIN, top + _NAME_HEIGHT))
    name = ("★ " if is_winner else "") + get_drawable_name(game.bowler.name, f"{format_ordinal(rank)} place")
    centre_y = top + _NAME_HEIGHT // 2
    name = truncate_to_width(name, _NAME_FONT_SIZE, _MAX_NAME_WIDTH)
    draw_text(image, name, _MARGIN + _NAME_PADDING, centre_y, _NAME_FONT_SIZE, foreground, "lm")
    total_right = _WIDTH - _MARGIN - _NAME_PADDING
    draw_text(image, str(game.score.total), total_right, centre_y, _TOTAL_FONT_SIZE, foreground, "rm")


def _draw_frames(image: Image.Image, top: int, game: Game) -> None:
    draw, bottom = ImageDraw.Draw(image), top + _MARKS_HEIGHT + _TOTALS_HEIGHT
    for number in range(1, FRAMES + 1):
        left, right = _compute_frame_bounds(number)
        draw.rectangle((left - 1, top - 1, right, bottom), DARK_BLUE, SLATE_BLUE, _BORDER_WIDTH)
    for frame, total in zip(game.frames, game.running_totals, strict=True):
        left, right = _compute_frame_bounds(frame.number)
        _draw_marks(image, left, top + _MARK_Y, frame)
        if total is not None:
            draw_text(image, str(total), (left + right) // 2, bottom - _TOTALS_HEIGHT // 2, _FRAME_FONT_SIZE, WHITE)


def _draw_marks(image: Image.Image, left: int, centre_y: int, frame: Frame) -> None:
    is_tenth_frame = frame.number == FRAMES
    spacing = _TENTH_FRAME_MARK_SPACING if is_tenth_frame else _MARK_SPACING
    first_box_index = 1 if frame.is_strike and not is_tenth_frame else 0
    for box_index, (ball, mark) in enumerate(zip(frame.balls, frame.marks, strict=True), first_box_index):
        centre_x = left + _FIRST_MARK_X + spacing * box_index
        font_size = _SPLIT_FONT_SIZE if ball.split else _FRAME_FONT_SIZE
        draw_text(image, mark[-1], centre_x, centre_y, font_size, GOLD if mark in "X/" else PALE_BLUE)
        if ball.split:
            draw = ImageDraw.Draw(image)
            draw.circle((centre_x, centre_y), _SPLIT_CIRCLE_RADIUS, outline=RED, width=_SPLIT_CIRCLE_WIDTH)


def _compute_frame_bounds(frame_number: int) -> tuple[int, int]:
    left = _MARGIN + _FRAME_WIDTH * (frame_number - 1)
    return left, left + (_TENTH_FRAME_WIDTH if frame_number == FRAMES else _FRAME_WIDTH)

"""Render an undistorted score screen."""

from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from scoring import Ball, Game
from scoring.rules import FIRST_TURN, FRAMES, GAME_OVER, roll

NAMES = ("Ann", "BO", "Carlos", "DEE", "Edwin", "FATIMA", "Gus", "HARRIET", "Kenji", "NICHOLA", "Priya", "TOM")
SURNAMES = ("Baker", "Novak", "Reyes", "Tanaka")

NAME_WIDTH_PIXELS = 240
TOTAL_WIDTH_PIXELS = 150
MARGIN_PIXELS = 20
CANVAS_HEIGHT_PIXELS = 3000
TEXT_INDENT_PIXELS = 10
HEADER_HEIGHT_PIXELS = 44
NAME_ABOVE_CENTER_Y_PIXELS = 32
NAME_ABOVE_HEIGHT_PIXELS = 60
HANDICAP_LINE_CENTER_X_PIXELS = 600
HANDICAP_LINE_CENTER_Y_PIXELS = 22
HANDICAP_LINE_HEIGHT_PIXELS = 48
FOOTER_HEIGHT_PIXELS = 100
FULL_NAME_LINE_OFFSET_PIXELS = 17
TOTAL_PADDING_PIXELS = 7

MARK_PADDING_PIXELS = 4
SPLIT_RADIUS_FONT_SIZES = 0.55
SPLIT_OUTLINE_PIXELS = 3
SPLIT_COLOR = "#e03020"
PIN_ROW_COUNT = 4
PIN_X_SPACING_PIXELS = 20
PIN_Y_SPACING_PIXELS = 18
PIN_TOP_PIXELS = 16
PIN_RADIUS_PIXELS = 6
PIN_DIAGRAM_HEIGHT_PIXELS = 90

HEADER_FONT_PIXELS = 28
NAME_FONT_PIXELS = 38
NAME_ABOVE_FONT_PIXELS = 36
FULL_NAME_FONT_PIXELS = 30
FOOTER_FONT_PIXELS = 32
FINAL_TOTAL_FONT_PIXELS = 52
HANDICAP_TOTAL_FONT_PIXELS = 40
HANDICAP_LINE_FONT_PIXELS = 26

UNFINISHED_LAST_FRAME_RANGE = (6, 9)
CLEAR_PROBABILITY_RANGE = (0.05, 0.6)
SPLIT_PROBABILITY = 0.12
PIN_FILL_PROBABILITY = 0.3
HANDICAP_RANGE = (5, 60)
LANE_NUMBER_RANGE = (1, 40)
MIN_SPLIT_PINS, MAX_SPLIT_PINS = 6, 8


class BowlerGame(NamedTuple):
    name: str
    game: Game


def generate_bowler_games(rng, bowler_count, are_finished=True):
    last_frames = [FRAMES if are_finished else rng.randint(*UNFINISHED_LAST_FRAME_RANGE) for _ in range(bowler_count)]
    games = [_generate_game(rng, last_frame) for last_frame in last_frames]
    return list(map(BowlerGame, rng.sample(NAMES, bowler_count), games, strict=True))


def _generate_game(rng, last_frame):
    clear_probability = rng.uniform(*CLEAR_PROBABILITY_RANGE)
    turn, balls = FIRST_TURN, []
    while turn != GAME_OVER and turn.frame <= last_frame:
        sampled_pins = max(rng.randint(0, turn.standing) for _ in range(2 if turn.is_fresh_rack else 1))
        pins = turn.standing if rng.random() < clear_probability else sampled_pins
        can_split = turn.is_fresh_rack and MIN_SPLIT_PINS <= pins <= MAX_SPLIT_PINS
        balls.append(Ball(pins, split=can_split and rng.random() < SPLIT_PROBABILITY))
        turn, _ = roll(turn, pins)
    return Game(tuple(balls))


def render_screen(bowlers, style, rng):
    renderer = ScreenRenderer(style)
    if style.has_header and style.frames_per_line == FRAMES:
        renderer.draw_header(range(1, FRAMES + 1))
    for index, bowler in enumerate(bowlers):
        renderer.draw_bowler(bowler, style.background_colors[index % 2], rng)
    renderer.draw_footer(
        f"Lane {rng.randint(*LANE_NUMBER_RANGE)}     Team total {sum(bowler.game.total for bowler in bowlers)}"
    )
    return renderer.build_image()


class ScreenRenderer:
    """Renders a screen from top to bottom. `top` is the y coordinate of the next element."""

    def __init__(self, style):
        self.style = style
        self.left = MARGIN_PIXELS + (0 if style.names_above else NAME_WIDTH_PIXELS)
        self.right = self.left + style.frame_width * (style.frames_per_line - 1) + style.tenth_width
        total_column_count = 0
        if style.has_total_column:
            total_column_count = 2 if style.has_handicap else 1
        self.image = Image.new(
            "RGB",
            (self.right + TOTAL_WIDTH_PIXELS * total_column_count + MARGIN_PIXELS, CANVAS_HEIGHT_PIXELS),
            style.background_colors[0],
        )
        self.draw = ImageDraw.Draw(self.image)
        self.top = MARGIN_PIXELS
        self.marks_height = style.marks_font_size * style.line_spacing
        self.row_height = self.marks_height + style.totals_font_size * style.line_spacing

    def draw_header(self, frame_numbers):
        for frame_number in frame_numbers:
            left, width = self._get_column_span(frame_number)
            self._draw_border(left, self.top, width, HEADER_HEIGHT_PIXELS)
            self._draw_text(
                str(frame_number), left + width / 2, self.top + HEADER_HEIGHT_PIXELS // 2, HEADER_FONT_PIXELS
            )
        if self.style.has_total_column:
            self._draw_text(
                "Total", self.right + TOTAL_WIDTH_PIXELS / 2, self.top + HEADER_HEIGHT_PIXELS // 2, HEADER_FONT_PIXELS
            )
        self.top += HEADER_HEIGHT_PIXELS

    def draw_bowler(self, bowler, background, rng):
        style = self.style
        if style.names_above:
            self._draw_text(
                bowler.name,
                MARGIN_PIXELS + TEXT_INDENT_PIXELS,
                self.top + NAME_ABOVE_CENTER_Y_PIXELS,
                NAME_ABOVE_FONT_PIXELS,
                anchor="lm",
            )
            self.top += NAME_ABOVE_HEIGHT_PIXELS
        for first_frame in range(1, FRAMES + 1, style.frames_per_line):
            frame_numbers = range(first_frame, min(first_frame + style.frames_per_line, FRAMES + 1))
            if style.has_header and style.frames_per_line < FRAMES:
                self.draw_header(frame_numbers)
            self.draw.rectangle(
                (MARGIN_PIXELS, self.top, self.image.width - MARGIN_PIXELS, self.top + self.row_height), background
            )
            for frame_number in frame_numbers:
                self._draw_frame(bowler.game, frame_number)
            self._draw_row_labels(bowler, rng)
            self.top += self.row_height
            if style.has_pins:
                self._draw_pins(frame_numbers, rng)
        if style.has_surnames:
            handicap = rng.randint(*HANDICAP_RANGE)
            self._draw_text(
                f"Hdcp {handicap}    With hdcp {bowler.game.total + handicap}",
                HANDICAP_LINE_CENTER_X_PIXELS,
                self.top + HANDICAP_LINE_CENTER_Y_PIXELS,
                HANDICAP_LINE_FONT_PIXELS,
            )
            self.top += HANDICAP_LINE_HEIGHT_PIXELS

    def draw_footer(self, text):
        self._draw_text(
            text,
            MARGIN_PIXELS + TEXT_INDENT_PIXELS,
            self.top + FOOTER_HEIGHT_PIXELS // 2,
            FOOTER_FONT_PIXELS,
            anchor="lm",
        )
        self.top += FOOTER_HEIGHT_PIXELS

    def build_image(self):
        cropped = self.image.crop((0, 0, self.image.width, round(self.top)))
        return cropped.resize((cropped.width, round(cropped.height * self.style.y_scale)))

    def _get_column_span(self, frame_number):
        left = self.left + self.style.frame_width * ((frame_number - 1) % self.style.frames_per_line)
        return left, self.style.tenth_width if frame_number == FRAMES else self.style.frame_width

    def _draw_row_labels(self, bowler, rng):
        style, center_y = self.style, self.top + self.row_height / 2
        if style.has_surnames:
            self._draw_text(
                bowler.name,
                MARGIN_PIXELS + TEXT_INDENT_PIXELS,
                center_y - FULL_NAME_LINE_OFFSET_PIXELS,
                FULL_NAME_FONT_PIXELS,
                anchor="lm",
            )
            self._draw_text(
                rng.choice(SURNAMES),
                MARGIN_PIXELS + TEXT_INDENT_PIXELS,
                center_y + FULL_NAME_LINE_OFFSET_PIXELS,
                FULL_NAME_FONT_PIXELS,
                anchor="lm",
            )
        elif not style.names_above:
            self._draw_border(MARGIN_PIXELS, self.top, NAME_WIDTH_PIXELS, self.row_height)
            self._draw_text(bowler.name, MARGIN_PIXELS + TEXT_INDENT_PIXELS, center_y, NAME_FONT_PIXELS, anchor="lm")
        if style.has_total_column:
            total = max(total or 0 for total in bowler.game.running_totals)
            self._draw_border(self.right, self.top, TOTAL_WIDTH_PIXELS, self.row_height)
            self._draw_text(str(total), self.right + TOTAL_WIDTH_PIXELS / 2, center_y, FINAL_TOTAL_FONT_PIXELS)
            if style.has_handicap:
                self._draw_text(
                    str(total + rng.randint(*HANDICAP_RANGE)),
                    self.right + TOTAL_WIDTH_PIXELS * 1.5,
                    center_y,
                    HANDICAP_TOTAL_FONT_PIXELS,
                )

    def _draw_frame(self, game, frame_number):
        style = self.style
        left, width = self._get_column_span(frame_number)
        slot_width = width / (3 if frame_number == FRAMES else 2)
        self._draw_border(left, self.top, width, self.row_height)
        for index in style.boxed_balls:
            if index < 2 or frame_number == FRAMES:
                self._draw_border(left + slot_width * index, self.top, slot_width, self.marks_height)
        if frame_number > len(game.frames):
            return
        frame, total = game.frames[frame_number - 1], game.running_totals[frame_number - 1]
        for index, mark in enumerate(frame.marks):
            is_single_mark = frame.is_strike and frame_number < FRAMES
            strike_slot = round(style.strike_slot) if style.boxed_balls else style.strike_slot
            self._draw_mark(mark, left + slot_width * (strike_slot if is_single_mark else index), slot_width)
        if total is not None and style.has_running_totals:
            x, anchor = (
                (left + width - TOTAL_PADDING_PIXELS, "rm") if style.totals_at_right else (left + width / 2, "mm")
            )
            y = self.top + (self.marks_height + self.row_height) / 2
            self._draw_text(str(total), x, y, style.totals_font_size, anchor=anchor)

    def _draw_mark(self, mark, left, width):
        style = self.style
        top, bottom = self.top + MARK_PADDING_PIXELS, self.top + self.marks_height - MARK_PADDING_PIXELS
        inner_left, right = left + MARK_PADDING_PIXELS, left + width - MARK_PADDING_PIXELS
        x, y, radius = left + width / 2, (top + bottom) / 2, style.marks_font_size * SPLIT_RADIUS_FONT_SIZES
        if style.has_graphics and mark == "X":
            self.draw.polygon(
                [(inner_left, top), (right, bottom), (right, top), (inner_left, bottom)], style.marks_color
            )
        elif style.has_graphics and mark == "/":
            self.draw.polygon([(inner_left, bottom), (right, bottom), (right, top)], style.marks_color)
        else:
            if mark.startswith("S"):
                self.draw.ellipse(
                    (x - radius, y - radius, x + radius, y + radius), outline=SPLIT_COLOR, width=SPLIT_OUTLINE_PIXELS
                )
            self._draw_text(
                mark[-1].replace("-", style.miss_symbol), x, y, style.marks_font_size, color=style.marks_color
            )

    def _draw_pins(self, frame_numbers, rng):
        for frame_number in frame_numbers:
            left, width = self._get_column_span(frame_number)
            for row in range(PIN_ROW_COUNT):
                for pin in range(PIN_ROW_COUNT - row):
                    x = left + width / 2 + (pin - (PIN_ROW_COUNT - 1 - row) / 2) * PIN_X_SPACING_PIXELS
                    y = self.top + PIN_TOP_PIXELS + row * PIN_Y_SPACING_PIXELS
                    fill = self.style.text_color if rng.random() < PIN_FILL_PROBABILITY else None
                    self.draw.ellipse(
                        (x - PIN_RADIUS_PIXELS, y - PIN_RADIUS_PIXELS, x + PIN_RADIUS_PIXELS, y + PIN_RADIUS_PIXELS),
                        fill,
                        self.style.border_color,
                    )
        self.top += PIN_DIAGRAM_HEIGHT_PIXELS

    def _draw_border(self, left, top, width, height):
        if self.style.border_width:
            corners = [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]
            self.draw.line([*corners, corners[0]], self.style.border_color, self.style.border_width)

    def _draw_text(self, text, x, y, size, anchor="mm", color=None):
        font = ImageFont.truetype(self.style.font_path, size)
        self.draw.text((x, y), text, color or self.style.text_color, font, anchor)

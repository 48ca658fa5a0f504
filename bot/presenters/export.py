"""Export a board's games as CSV that Excel neither evaluates nor converts."""

import csv
import io
import re

from bot.domain.results import ExportedGame
from bot.parsers.spreadsheet.vocabulary import BLANK_MARKERS, MONTH_PREFIXES
from bot.presenters.formatting import format_count
from bot.presenters.reply import File, Reply

# Text that Excel would parse as a formula, number, date or boolean.
_EXCEL_CONVERTED_PATTERN = re.compile(
    rf"[^\w\x80-\U0010ffff]|[\d＝＋－＠€£¥]|(?:true|false)$|(?:{'|'.join(MONTH_PREFIXES)})[a-z]*\W*\d",
    re.IGNORECASE,
)


def present_export(games: list[ExportedGame], night: str) -> Reply:
    fallback_text = (
        "I need the Attach Files permission here to send the file, and it must be within Discord's size limit."
    )
    file = File(f"pinfall-{night}.csv", write_csv(games), fallback_blocks=[fallback_text])
    return Reply([f"**This channel has {format_count(len(games), 'game')}.**"], file=file)


def write_csv(games: list[ExportedGame]) -> bytes:
    buffer = io.StringIO()
    # Quoting also protects names in locales where Excel uses the semicolon as delimiter.
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC)
    buffer.write("bowler,date,total,sheet,member_id,game\r\n")
    for game in games:
        escape_prefix = "'" if _EXCEL_CONVERTED_PATTERN.match(game.name) or game.name.lower() in BLANK_MARKERS else ""
        # "0" also denotes a miss and, unlike "-", starts no formula. Excel rounds a numeric ID to 15 digits.
        marks = re.sub("^-", "0", game.sheet or "")
        member_id = f"id:{game.user_id}" if game.user_id else ""
        writer.writerow(
            [escape_prefix + game.name, game.night or "", game.total, marks, member_id, game.game_number or ""]
        )
    return buffer.getvalue().encode("utf-8-sig")

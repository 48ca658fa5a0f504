"""Turn a `CardTable` into an attachment: its image, alt text and text fallback."""

from collections.abc import Sequence
from functools import partial
from string import ascii_uppercase

from bot.presenters.abbreviation import abbreviate_names
from bot.presenters.card_table import CardSection, CardTable
from bot.presenters.formatting import escape_markdown, format_code_block, format_ordinal, truncate
from bot.presenters.images.style import is_drawable
from bot.presenters.images.table_card import draw_table_card
from bot.presenters.reply import File
from bot.presenters.tables import PHONE_COLUMNS, escape_code_block

_MIN_NAME_WIDTH = 10  # in a text table, with the rank
_MAX_ALT_NAME_LENGTH = 40
_SHORT_HEADINGS = {"Series": "Ser", "Handicap": "Hcp"}


def build_card_file(file_name: str, table: CardTable, fallback_blocks: Sequence[str] = ()) -> tuple[File, str]:
    """Return the attachment, and a line that identifies the names which its font cannot draw, or ""."""
    undrawable_names = dict.fromkeys(row.name for row in table.rows if not is_drawable(row.name))
    aliases = {name: f"Bowler {letter}" for name, letter in zip(undrawable_names, ascii_uppercase, strict=False)}
    sections = [
        CardSection(heading, [row._replace(name=aliases.get(row.name, row.name)) for row in rows])
        for heading, rows in table.sections
    ]
    legend = " ".join(f"{alias} is {escape_markdown(name)}." for name, alias in aliases.items())
    draw_card = partial(draw_table_card, table._replace(sections=sections))
    return File(file_name, draw_card, _describe_table(table), fallback_blocks or _format_text_tables(table)), legend


def _describe_table(table: CardTable) -> str:
    headings = ", ".join(filter(None, table.headings))
    lines = [f"{table.title}. {table.subtitle}.", f"Columns: {headings}." if headings else ""]
    for heading, rows in table.sections:
        lines.append(f"{heading}:" if heading and rows else "")
        for row in rows:
            label = format_ordinal(int(row.label)) if row.label.isdigit() else row.label and f"{row.label},"
            figures = [cell.text for cell in row.cells]
            if row.movement:
                figures.append(f"{'up' if row.movement > 0 else 'down'} {abs(row.movement)}")
            lines.append(f"{label} {truncate(row.name, _MAX_ALT_NAME_LENGTH)}: {'; '.join(figures)}.".lstrip())
    return "\n".join(filter(None, [*lines, *table.footnotes]))


def _format_text_tables(table: CardTable) -> list[str]:
    """Return one code block, or two if one would leave names less than _MIN_NAME_WIDTH, and then the notes."""
    headings = [_SHORT_HEADINGS.get(heading, heading) for heading in table.headings]
    widths = [
        1 + max(len(heading), *(len(row.cells[index].text) for row in table.rows))
        for index, heading in enumerate(headings)
    ]

    def format_table(indexes: range, label_width: int) -> str:
        name_width = PHONE_COLUMNS - sum(widths[index] for index in indexes)
        names = abbreviate_names({escape_code_block(row.name): name_width - label_width for row in table.rows})
        lines = [" " * name_width + "".join(headings[index].rjust(widths[index]) for index in indexes)]
        for heading, rows in table.sections:
            lines += [heading[:PHONE_COLUMNS]] if heading and rows else []
            for row in rows:
                label = f"{row.label} ".rjust(label_width) if label_width else ""
                figures = "".join(row.cells[index].text.rjust(widths[index]) for index in indexes)
                lines.append((label + names[escape_code_block(row.name)]).ljust(name_width) + figures)
        return format_code_block("\n".join(lines))

    label_width, indexes = 1 + max(len(row.label) for row in table.rows), range(len(widths))
    split = len(widths)
    if sum(widths) > PHONE_COLUMNS - _MIN_NAME_WIDTH:
        split = min(indexes[1:], key=lambda index: max(label_width + sum(widths[:index]), sum(widths[index:])))
    blocks = [format_table(indexes[:split], label_width)]
    if indexes[split:]:
        blocks.append(format_table(indexes[split:], label_width=0))
    movements = ", ".join(f"{escape_markdown(row.name)} {row.movement_text}" for row in table.rows if row.movement)
    return [*blocks, movements, *table.footnotes]

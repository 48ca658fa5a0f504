"""Parse a spreadsheet into entries. `pipeline` lists the stages."""

from bot.parsers.spreadsheet.model import ImportChoices, ImportContext, ParsedLog


def parse_spreadsheet(data: bytes, context: ImportContext, choices: ImportChoices) -> ParsedLog:
    """Runs in the worker, the only process that loads the parser's libraries. Raises UserError."""
    from bot.parsers.spreadsheet.pipeline import parse_file

    return parse_file(data, context, choices)

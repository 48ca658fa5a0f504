"""Apply a table's header line to the numbers below it."""

from bot.parsers.message.lexicon import LABELS, PREFIXES
from bot.parsers.message.spans import Role, Span, split_spans

_MIN_NUMBERED_COLUMNS = 3  # in a header of nothing but numbers
_PREFIX_ROLES = {"sum": Role.SUM, "handicap": Role.HANDICAP}


def apply_column_headers(spans: list[Span]) -> list[Span]:
    """Under a header such as `Name G1 G2 Avg`, each number takes its column's role, and the header is removed."""
    result: list[Span] = []
    columns: list[Role] = []
    for line in split_spans(spans, [Role.LINE]):
        cell_indexes = [index for index, span in enumerate(line) if span.role is Role.NUMBER or _is_decimal(span)]
        if header := _parse_header(line):
            columns = header
            line = [span for span in line if not _get_column_role(span) and span.key not in LABELS.name_columns]
        elif len(cell_indexes) == len(columns) and all(span.role is not Role.MARKS for span in line):
            for index, role in zip(cell_indexes, columns, strict=True):
                if line[index].role is Role.NUMBER or role is Role.DETAIL:
                    line[index] = line[index].with_role(role)
        result += line
    return result


def _parse_header(line: list[Span]) -> list[Role]:
    headings = [span for span in line[:-1] if span.role is not Role.COMMA]
    if line[-1].role is not Role.LINE or any(span.role in (Role.MARKS, Role.NAME) for span in headings):
        return []
    numbers = [span.value for span in headings if span.role is Role.NUMBER]
    first_number = 2 if line[0].role is Role.GAME else 1  # "Game 1 2 3" begins with a label
    if numbers != list(range(first_number, first_number + len(numbers))):
        return []
    if len(numbers) == len(headings) < _MIN_NUMBERED_COLUMNS:
        return []
    columns = list(filter(None, map(_get_column_role, headings)))
    return columns if Role.TOTAL in columns and len(columns) >= max(2, len(headings) / 2) else []


def _get_column_role(heading: Span) -> Role | None:
    if heading.role in (Role.GAME, Role.NUMBER) or heading.key in LABELS.score_columns:
        return Role.TOTAL
    if heading.key in LABELS.ignored_columns:
        return Role.DETAIL
    return _PREFIX_ROLES.get(PREFIXES.get(heading.key, ""))


def _is_decimal(span: Span) -> bool:
    return "." in span.text and span.text.replace(".", "").isdecimal()

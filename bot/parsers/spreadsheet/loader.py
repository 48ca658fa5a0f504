"""Load a CSV file or a workbook as worksheets of text."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from bot.errors import UserError
from bot.parsers.encoding import UNICODE_ENCODINGS, detect_encoding
from bot.parsers.spreadsheet import model
from bot.parsers.spreadsheet.model import MAX_CELLS, MAX_FILE_BYTES, MAX_SHEETS, FileTooLargeError

_ZIP_SIGNATURE = b"PK\x03\x04"  # xlsx and ods
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_XLSX_CELL_PATTERN = re.compile(rb'<c r="(?P<column>[A-Z]{1,3})(?P<row>\d{1,7})"[^<>/]*>')
_ODS_TAG_PATTERN = re.compile(rb"<table:(?:covered-)?table-(?P<kind>row|cell)(?![-\w])[^<>]*>")
_ODS_REPEAT_PATTERN = re.compile(rb'-repeated="(\d{1,18})')
_DELIMITERS = "\t;|,"  # the comma loses ties, since a file with another delimiter may have one in every row
_SNIFFED_CHARACTERS, _SNIFFED_LINES = 100_000, 50
MAX_ROW_LENGTH = 16_384  # Excel's limit
_MAX_CELL_LENGTH = 200  # exceeds any name, date or score sheet
_FORMAT_ADVICE = "Save it as CSV, xlsx, xls or ods, without a password."
_AREA_ERROR_TEXT = (
    f"That workbook spreads over more than {MAX_CELLS:,} cells.",
    "Delete any stray cells far from the games, or split the file.",
)


class SheetRow(NamedTuple):
    number: int  # as the spreadsheet shows it
    cells: dict[int, str]  # by column index, without the empty ones


class Worksheet(NamedTuple):
    name: str  # empty for a CSV file
    rows: list[SheetRow]  # without the empty ones
    code_page: str | None = None  # the encoding of a CSV file that is not Unicode


def load_worksheets(data: bytes, code_page: str | None) -> list[Worksheet]:
    """Return those that are visible and not empty. Raises UserError for an unreadable or oversized file."""
    if len(data) > MAX_FILE_BYTES:
        raise FileTooLargeError(f"That file is over {MAX_FILE_BYTES // 2**20} MB.")
    is_workbook = data.startswith((_ZIP_SIGNATURE, _XLS_SIGNATURE))
    try:
        worksheets = list(_load_workbook(data)) if is_workbook else [_load_csv(data, code_page)]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        if "limit" in str(error):
            raise FileTooLargeError(*_AREA_ERROR_TEXT) from None
        raise UserError("I cannot open that workbook.", _FORMAT_ADVICE) from None
    if not any(worksheet.rows for worksheet in worksheets):
        raise UserError("That file is empty.")
    return [worksheet for worksheet in worksheets if worksheet.rows]


def _load_csv(data: bytes, code_page: str | None) -> Worksheet:
    encoding = code_page or detect_encoding(data)
    if encoding is None:
        raise UserError("That is not a CSV file or a workbook.", _FORMAT_ADVICE)
    text = data.decode(encoding, errors="replace")
    lines = text[:_SNIFFED_CHARACTERS].splitlines()[:_SNIFFED_LINES]

    def count_split_lines(delimiter: str) -> int:
        return sum(len(next(csv.reader([line], delimiter=delimiter))) > 1 for line in lines)

    csv.field_size_limit(MAX_FILE_BYTES)
    delimiter = max(_DELIMITERS, key=count_split_lines)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True)
    return Worksheet("", _build_rows(reader), None if encoding in UNICODE_ENCODINGS else encoding)


def _load_workbook(data: bytes) -> Iterator[Worksheet]:
    workbook = CalamineWorkbook.from_filelike(_repack(data) if data.startswith(_ZIP_SIGNATURE) else io.BytesIO(data))
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    if len(names) > MAX_SHEETS:
        raise FileTooLargeError(f"That file has over {MAX_SHEETS} sheets.")
    area = 0
    for name in names:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        area += (sheet.total_height + 1) * (sheet.total_width + 1)
        if area > MAX_CELLS:
            raise FileTooLargeError(*_AREA_ERROR_TEXT)
        yield Worksheet(name, _build_rows(_format_records(sheet.to_python(False))))


def _repack(data: bytes) -> io.BytesIO:
    """Copy an archive without its entries' extra fields, some of which calamine rejects.

    Each entry's area is checked first, since calamine allocates every cell up to the farthest one.
    """
    output = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(output, "w") as copy:
        if sum(entry.file_size for entry in archive.infolist()) > model.MAX_UNPACKED_BYTES:
            raise FileTooLargeError(f"That file unpacks to over {model.MAX_UNPACKED_BYTES // 2**20} MB.")
        for name in dict.fromkeys(archive.namelist()):
            content = archive.read(name)
            if name == "content.xml":  # an ods file's sheets are all loaded at once
                area = sum(map(_measure_ods_area, content.split(b"</table:table>")))
            else:
                area = _measure_xlsx_area(content) if name.startswith("xl/worksheets/") else 0
            if area > MAX_CELLS:
                raise FileTooLargeError(*_AREA_ERROR_TEXT)
            copy.writestr(name, content)
    output.seek(0)
    return output


def _measure_xlsx_area(xml: bytes) -> int:
    height, last_column = 0, b""
    for cell in _XLSX_CELL_PATTERN.finditer(xml):
        height = max(height, int(cell["row"]))
        last_column = max(last_column, cell["column"].rjust(3))
    width = 0
    for letter in last_column.strip():
        width = 26 * width + letter - ord("A") + 1
    return height * width


def _measure_ods_area(xml: bytes) -> int:
    row = column = height = width = 0
    for tag in _ODS_TAG_PATTERN.finditer(xml):
        repeat_count = int(match[1]) if (match := _ODS_REPEAT_PATTERN.search(tag[0])) else 1
        row, column = (row + repeat_count, 0) if tag["kind"] == b"row" else (row, column + repeat_count)
        if b"value" in tag[0] or b"formula" in tag[0]:
            height, width = row, max(width, column)
    return height * width


def _format_records(records: Sequence[Sequence[object]]) -> Iterator[list[str]]:
    """Calamine returns midnight as a date, so a column with other times gets that time back."""
    timed_indexes = {index for record in records for index, value in enumerate(record) if isinstance(value, datetime)}
    for record in records:
        yield [_format_value(value, index in timed_indexes) for index, value in enumerate(record)]


def _format_value(value: object, is_timed: bool) -> str:
    if is_timed and type(value) is date:
        return f"{value} 00:00"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _build_rows(records: Iterable[list[str]]) -> list[SheetRow]:
    rows, cell_count, number = [], 0, 0
    try:
        for number, record in enumerate(records, 1):
            if len(record) > MAX_ROW_LENGTH:
                raise FileTooLargeError(f"That file has over {MAX_ROW_LENGTH:,} columns.")
            texts = map(str.strip, record) if any(record) else ()
            if cells := {index: text[:_MAX_CELL_LENGTH] for index, text in enumerate(texts) if text}:
                rows.append(SheetRow(number, cells))
                cell_count += len(cells)
            if len(rows) > model.MAX_ROWS or cell_count > MAX_CELLS:
                raise FileTooLargeError(f"That file has over {model.MAX_ROWS:,} rows or {MAX_CELLS:,} cells.")
    except csv.Error:
        cause = f"Row {number + 1} has a stray quotation mark."
        raise UserError(cause, "Remove it, and send the file again.") from None
    return rows

"""Parse date cells into nights. One order of day, month and year applies to the whole file."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property, lru_cache

from bot.domain.nights import get_night
from bot.errors import UserError
from bot.parsers.spreadsheet.model import DateOrder, DateQuestion, ImportContext
from bot.parsers.spreadsheet.vocabulary import MONTH_PREFIXES

_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_MONTH = rf"(?P<month>{'|'.join(MONTH_PREFIXES)})[^\W\d]*"
_YEAR = r"(?P<year>\d{4}|\d\d)(?!\d)"
_UNAMBIGUOUS_PATTERNS = [
    re.compile(r"(?<!\d)(?P<year>\d{4})[-/._ 年년] ?(?P<month>\d\d?)[-/._ 月월] ?(?P<day>\d\d?)(?!\d)"),
    re.compile(r"^(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)$"),
    re.compile(rf"\b(?P<year>\d{{4}})\W{{0,2}}{_MONTH}\W{{0,2}}{_DAY}(?!\d)"),
    re.compile(rf"\b{_DAY}(?:\W{{0,2}}| of | de ){_MONTH}(?:\W{{0,3}}| de ){_YEAR}"),
    re.compile(rf"\b{_MONTH}\W{{0,3}}{_DAY}\W{{1,3}}{_YEAR}"),
]
_NUMERIC_PATTERN = re.compile(rf"(?<!\d)(\d\d?)([-/._ ]) ?(\d\d?)\2 ?{_YEAR}")
_TIME_PATTERN = re.compile(r"(?<=\d)(?:[ t,]+| at )(?P<hour>\d\d?)(?::|\.(?=\d\d$))(?P<minute>\d\d)(?P<suffix>.*)")
_SERIAL_PATTERN = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")  # a date that Excel shows as a number of days
_UNIX_TIME_PATTERN = re.compile(r"(1\d{9})(?:\d{3})?")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_MIN_YEAR, _CENTURY_PIVOT = 1900, 50
NOON_HOUR = 12
_MIDNIGHT = time.min  # also how programs store a date without a time, so it counts only in a night with other times


class DateParser:
    """Uses `order`, or else the likeliest order for `cells`. `question` is set if others are possible too."""

    def __init__(self, cells: Collection[str], context: ImportContext, order: DateOrder | None) -> None:
        self._timezone = context.timezone
        self._latest_date = date.fromisoformat(context.tonight) + timedelta(1)  # today, if it is before 5 a.m.
        # Only a 24-hour clock makes 2:30 certain to be in the morning.
        hours = {match["hour"] for cell in cells if (match := _TIME_PATTERN.search(cell.lower()))}
        self._is_24_hour = any(hour.startswith("0") or int(hour) > NOON_HOUR for hour in hours)
        numeric_cells = [cell for cell in cells if _NUMERIC_PATTERN.search(cell)]
        dates = {each: _parse_dates(numeric_cells, each) for each in ([order] if order else DateOrder)}
        orders = self._rank_orders(dates)
        self._order = orders[0]
        ambiguous_cells = (cell for cell in numeric_cells if len({dates[each].get(cell) for each in orders}) > 1)
        examples = list(ambiguous_cells)
        example = next((cell for cell in examples if all(cell in dates[each] for each in orders)), None)
        self.question = DateQuestion(example, orders) if examples else None
        self._cells = cells
        self.parse_night = lru_cache(4096)(self._parse_night)

    @cached_property
    def _timed_nights(self) -> set[str]:
        """The nights that have a time other than midnight. Empty unless most cells have one."""
        timestamps = (self._parse_local_time(cell, self._is_24_hour) for cell in self._cells)
        nights = [_get_night(timestamp) for timestamp in timestamps if timestamp and timestamp.time() != _MIDNIGHT]
        return set(nights) if 2 * len(nights) >= len(self._cells) else set()

    def parse_sort_time(self, cell: str) -> datetime | None:
        """Return None if `cell` has no time. A time without `a.m.` or `p.m.` is read as written."""
        timestamp = self._parse_local_time(cell, is_24_hour=True)
        is_date_only = timestamp and timestamp.time() == _MIDNIGHT and _get_night(timestamp) not in self._timed_nights
        return None if is_date_only else timestamp

    def _parse_night(self, cell: str) -> str:
        """Raises UserError if `cell` is not a date, or is in the future."""
        parsed = _parse_timestamp(cell, self._order, self._is_24_hour)
        if parsed is None:
            raise UserError(t"{cell} is not a date with a day, month and year.")
        if _get_date(parsed) > self._latest_date:
            raise UserError(t"{cell} is in the future.")
        timestamp = self.parse_sort_time(cell) if isinstance(parsed, datetime) else None
        return _get_night(timestamp) if timestamp else _get_date(parsed).isoformat()

    def _parse_local_time(self, cell: str, is_24_hour: bool) -> datetime | None:
        timestamp = _parse_timestamp(cell, self._order, is_24_hour)
        if not isinstance(timestamp, datetime):
            return None
        if timestamp.tzinfo and timestamp.time() != _MIDNIGHT:
            timestamp = timestamp.astimezone(self._timezone)
        return timestamp.replace(tzinfo=UTC)

    def _rank_orders(self, dates: dict[DateOrder, dict[str, date]]) -> list[DateOrder]:
        """Return the plausible orders, the likeliest first. A wrong order turns weeks into months or years."""

        def get_rank(order: DateOrder) -> tuple[int, bool, timedelta]:
            last_date = max(dates[order].values(), default=date.min)
            span = last_date - min(dates[order].values(), default=last_date)
            return -len(dates[order]), last_date > self._latest_date, span

        plausible: list[DateOrder] = []
        for order in sorted(dates, key=get_rank):
            is_dominated = any(dates[order].keys() < dates[other].keys() for other in plausible)
            is_unlikely = order is DateOrder.YEAR_FIRST and plausible and get_rank(order) > get_rank(plausible[0])
            if not is_dominated and not is_unlikely:
                plausible.append(order)
        return plausible


def is_date(cell: str) -> bool:
    """Like `could_be_date`, but False for a serial number or a Unix time, which could be any quantity."""
    return could_be_date(cell) and not (_SERIAL_PATTERN.fullmatch(cell) or _UNIX_TIME_PATTERN.fullmatch(cell))


def could_be_date(cell: str) -> bool:
    return any(_parse_timestamp(cell, order) for order in DateOrder)


def add_year(cell: str, year: str) -> date | None:
    """Return None unless `cell` is a day and a month's name."""
    text = f"{cell} {year}"
    return None if _NUMERIC_PATTERN.search(text) else _parse_date(text.lower(), DateOrder.DAY_FIRST)


def _get_night(local_time: datetime) -> str:
    return get_night(local_time, UTC)


def _get_date(value: date) -> date:
    return value.date() if isinstance(value, datetime) else value


def _parse_dates(cells: Collection[str], order: DateOrder) -> dict[str, date]:
    return {cell: _get_date(timestamp) for cell in cells if (timestamp := _parse_timestamp(cell, order))}


@lru_cache(4096)
def _parse_timestamp(cell: str, order: DateOrder, is_24_hour: bool = False) -> date | None:
    """Return a datetime if `cell` has a usable time."""
    if _SERIAL_PATTERN.fullmatch(cell):
        return _EXCEL_EPOCH + timedelta(float(cell.replace(",", ".")))
    if unix_time := _UNIX_TIME_PATTERN.fullmatch(cell):
        return datetime.fromtimestamp(int(unix_time[1]), UTC)
    clock = _TIME_PATTERN.search(cell.lower())
    parsed_date = _parse_date(cell.lower()[: clock.start() if clock else None], order)
    parsed_time = _parse_time(clock, is_24_hour) if clock else None
    return datetime.combine(parsed_date, parsed_time) if parsed_date and parsed_time else parsed_date


def _parse_time(clock: re.Match[str], is_24_hour: bool) -> time | None:
    """Return None if the time is invalid or may be in the afternoon."""
    hour, suffix = int(clock["hour"]), clock["suffix"].replace(" ", "").upper()
    if meridiem := re.search(r"([AP])\.?M", suffix):
        hour, suffix = hour % NOON_HOUR + (NOON_HOUR if meridiem[1] == "P" else 0), ""
    elif not is_24_hour:
        return None
    try:
        return time.fromisoformat(f"{hour:02}:{clock['minute']}{suffix.replace('UTC', 'Z')}")
    except ValueError:
        return None


def _parse_date(text: str, order: DateOrder) -> date | None:
    if match := next(filter(None, (pattern.search(text) for pattern in _UNAMBIGUOUS_PATTERNS)), None):
        year, month, day = match.group("year", "month", "day")
    elif match := _NUMERIC_PATTERN.search(text):
        fields = dict(zip(order, match.group(1, 3, 4), strict=True))
        year, month, day = fields["y"], fields["m"], fields["d"]
    else:
        return None
    century = 0 if len(year) != len("yy") else 1900 if int(year) > _CENTURY_PIVOT else 2000
    try:
        parsed_date = date(century + int(year), MONTH_PREFIXES.get(month) or int(month), int(day))
    except ValueError:
        return None
    return parsed_date if parsed_date.year >= _MIN_YEAR else None

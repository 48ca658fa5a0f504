"""A night is an ISO date that continues past midnight."""

from datetime import date, datetime, timedelta, tzinfo
from typing import overload

MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
MONTH_NUMBERS = {spelling.lower(): number for number, name in enumerate(MONTHS, 1) for spelling in (name, name[:3])}
MONTH_NUMBERS["sept"] = 9
_NIGHT_END_OFFSET = timedelta(hours=5)


def get_night(timestamp: datetime, timezone: tzinfo | None) -> str:
    local_time = timestamp.astimezone(timezone).replace(tzinfo=None)
    return (local_time - _NIGHT_END_OFFSET).date().isoformat()


@overload
def add_days(night: str, day_count: int) -> str: ...
@overload
def add_days(night: str | None, day_count: int) -> str | None: ...
def add_days(night: str | None, day_count: int) -> str | None:
    return night and (date.fromisoformat(night) + timedelta(day_count)).isoformat()

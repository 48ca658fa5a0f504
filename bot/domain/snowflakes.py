"""Event times are stored as snowflakes: Discord IDs, which hold milliseconds since 2015 above their lowest 22 bits."""

from datetime import UTC, datetime, timedelta

Snowflake = int  # not a `type` statement, since actions are decoded by calling their field types

_EPOCH = datetime(2015, 1, 1, tzinfo=UTC)
_TIMESTAMP_SHIFT = 22
_MILLISECOND = timedelta(milliseconds=1)


def convert_to_snowflake(timestamp: datetime) -> Snowflake:
    return ((timestamp - _EPOCH) // _MILLISECOND) << _TIMESTAMP_SHIFT


def convert_to_datetime(snowflake: Snowflake) -> datetime:
    return _EPOCH + (snowflake >> _TIMESTAMP_SHIFT) * _MILLISECOND


def get_elapsed(start: Snowflake, end: Snowflake) -> timedelta:
    return ((end >> _TIMESTAMP_SHIFT) - (start >> _TIMESTAMP_SHIFT)) * _MILLISECOND


def subtract_duration(snowflake: Snowflake, duration: timedelta) -> Snowflake:
    return snowflake - ((duration // _MILLISECOND) << _TIMESTAMP_SHIFT)

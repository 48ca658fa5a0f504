"""Notices about scores that backfill could not record."""

from collections.abc import Sequence

from bot.domain.snowflakes import Snowflake, convert_to_datetime
from bot.presenters.formatting import format_count


def describe_unread_period(start: Snowflake, end: Snowflake) -> str:
    return (
        "**I was offline, and this channel had too many messages to read them all.** "
        f"Post again, with its date, any score sent from {_format_time(start)} to {_format_time(end)}."
    )


def describe_missing_posts(post_ids: Sequence[Snowflake]) -> str:
    start, end = _format_time(min(post_ids)), _format_time(max(post_ids))
    period = f"at {start}" if start == end else f"from {start} to {end}"
    return (
        f"**My records lack {format_count(len(post_ids), 'post')} sent here {period},** "
        "as after a restored backup. Post again, with its date, any game that should count, "
        "and repeat any undo, fix, link or erasure made since."
    )


def _format_time(snowflake: Snowflake) -> str:
    """Discord shows this in each reader's time zone."""
    return f"<t:{int(convert_to_datetime(snowflake).timestamp())}:f>"

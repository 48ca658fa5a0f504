"""Describe a period. `bot.parsers.periods` accepts every title that this prints."""

from bot.domain.people import Bowler
from bot.domain.periods import ALL_TIME, Period
from bot.presenters.formatting import current_night, escape_markdown, format_date
from bot.presenters.rendering import format_usage
from bot.presenters.reply import Reply

HANDICAP_BASIS_NOTE = "Handicaps include earlier games."


def format_period(period: Period) -> str:
    """Return the unescaped title."""
    if period.game_limit and period.last_night != current_night.get():
        return f"{period.title} to {format_date(period.last_night)}"
    return period.title or format_date_range(period.first_night, period.last_night)


def format_date_range(first_night: str | None, last_night: str) -> str:
    if first_night == last_night:
        return format_date(last_night)
    return (
        f"{format_date(first_night)} to {format_date(last_night)}"
        if first_night
        else f"until {format_date(last_night)}"
    )


def format_period_suffix(period: Period) -> str:
    """Return a headline's suffix such as ", March 2025", or "" for all time."""
    return "" if period == ALL_TIME else f", {escape_markdown(format_period(period))}"


def describe_ended_season(season: Period, prefix: str) -> str:
    ending = f"{escape_markdown(season.title)} ended on {format_date(season.last_night)}"
    return f"{ending}, so this covers all time. {format_usage('standings last season', prefix)} has its table."


def present_empty_period(bowler: Bowler, period: Period) -> Reply:
    title = escape_markdown(format_period(period))
    return Reply([f"**{escape_markdown(bowler.name)} has no games in that time** · {title}"])

"""Parse the names and dates in `!season`."""

import re

from bot.domain.people import normalize_name, parse_person
from bot.domain.periods import BoardCalendar, Period
from bot.domain.seasons import NoSeasonsError
from bot.errors import UserError
from bot.parsers.compound_periods import parse_compound_period
from bot.parsers.message.dates import DATE_PATTERN
from bot.parsers.periods import parse_start_nights
from bot.parsers.rankings import is_reserved_phrase
from bot.templates import Usage

END_WORDS = ("end", "close", "finish")
UNDO_WORDS = ("undo", "cancel", "delete", "remove", "reopen")
_QUOTES = '"“”'
# After `from`, any text is a date. Otherwise it must look like one, and unlike the names `Fun Friday` and `25/26`.
_START_PATTERN = re.compile(
    rf"""(?P<name> ["“].*["”] | .*? )
        (?: (?:^|,?\ ) (?:from|since|(?:starting|starts|beginning)(?:\ on|\ from)?) \ (?P<date>.+)
          | (?:^|,?\ ) on\ (?P<on_date>(?:next\ )?{DATE_PATTERN})
          | (?<=\S)(?<!\bon),?\ (?:-\ )?
            (?P<bare_date> today | tonight | tomorrow | next\ {DATE_PATTERN} | (?=.*\d)(?!\d\d/\d\d$){DATE_PATTERN})
        )?""",
    re.VERBOSE | re.IGNORECASE,
)
_END_PREFIX_PATTERN = re.compile(r"^(?:on|after) ", re.IGNORECASE)


def parse_start(text: str, tonight: str) -> tuple[str, str | None]:
    """Return the name, which may be empty, and the first night if `text` has one."""
    match = _START_PATTERN.fullmatch(text)
    assert match  # `name` matches any line
    name, date_text = _parse_name(match["name"], tonight), match["date"] or match["on_date"] or match["bare_date"]
    if not date_text:
        return name, None
    nights = parse_start_nights(date_text, tonight)
    if len(nights) != 1:
        advice = t"Give one date up to six months ahead, as in {Usage('season new Spring from 21 Jan')}."
        advice += t" If that is part of its name, quote the name."
        raise UserError(t"I cannot start a season from {date_text}.", advice)
    return name, nights[0]


def parse_end(text: str, tonight: str) -> str:
    """Return the last night. Empty `text` is tonight."""
    nights = parse_start_nights(_END_PREFIX_PATTERN.sub("", text), tonight) if text else [tonight]
    if len(nights) != 1:
        advice = t"Give one date, as in {Usage('season end 26 Feb')}, or {Usage('season end')} for tonight."
        raise UserError(t"I cannot end a season on {text}.", advice)
    return nights[0]


def parse_rename(text: str, calendar: BoardCalendar) -> tuple[Period, str]:
    """Parse `OLD to NEW`, or only a new name for the current season."""
    if not calendar.seasons:
        raise NoSeasonsError
    season, name = calendar.latest_season or calendar.seasons[0], text.removeprefix("to ")
    for separator in re.finditer(" to ", text, re.IGNORECASE):
        old_key = normalize_name(text[: separator.start()].strip(_QUOTES))
        if named := next((own for own in calendar.seasons if normalize_name(own.title) == old_key), None):
            season, name = named, text[separator.end() :]
            break
    else:
        if " to " in name and name[0] not in _QUOTES:
            advice = t"{Usage('season')} lists them. If `to` is part of the new name, quote the name."
            raise UserError(t"There is no season called {name.partition(' to ')[0]}.", advice)
    if not (name := _parse_name(name, calendar.tonight)):
        raise UserError("That takes a new name.", t"Try {Usage('season rename Winter League')}.")
    return season, name


def _parse_name(text: str, tonight: str) -> str:
    """Raises UserError if the name would shadow a ranking, a period or a subcommand."""
    name = parse_person(text.strip(_QUOTES)).name
    is_subcommand = name.casefold() in (*END_WORDS, *UNDO_WORDS, "rename")
    if name and (
        is_subcommand or is_reserved_phrase(name, tonight) or parse_compound_period(name, BoardCalendar(tonight))
    ):
        advice = t"Give the season another name, as in {Usage('season new Winter')}."
        raise UserError(t"{name} means something else to the leaderboard.", advice)
    return name

"""Parse the arguments of `!teams`."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import groupby, takewhile

from bot.client.context import Context
from bot.commands.bowler_arguments import parse_bowler
from bot.domain.people import MENTION_PATTERN, SELF_REFERENCES, Person, find_similar_name, normalize_name
from bot.domain.periods import BoardCalendar, Period, build_relative_periods
from bot.domain.teams import TeamsRequest, check_bowler_count
from bot.errors import UserError
from bot.services.names import load_known_names
from bot.services.periods import find_period, load_calendar
from bot.templates import Usage

_MAX_NAME_WORDS = 6
_QUOTES = '"“”'
_TOKEN_PATTERN = re.compile(rf"""[{_QUOTES}][^{_QUOTES}]+[{_QUOTES}]|[,\n]|[^\s,]+""")
_DELIMITERS = {",", "\n"}
_SIDE_WORDS = {"vs", "vs.", "v", "versus", "against"}
_EXCLUSION_WORDS = {"without", "except", "excluding", "minus", "but", "not", "no"}
_GROUP_WORDS = {"everyone", "everybody", "all", "us"}
_ADDITION_WORDS = {"and", "&", "+", "plus"}
_FILLER_WORDS = {*_ADDITION_WORDS, "with", "for", "of", "tonight", "today", "please", "teams", "2", "two"}
_KEYWORDS = _DELIMITERS | _SIDE_WORDS | _EXCLUSION_WORDS | _GROUP_WORDS | _FILLER_WORDS


async def parse_teams_request(ctx: Context, text: str) -> TeamsRequest:
    """Parse names, two sides or a period, and then any exclusions. A known name takes precedence over a keyword."""
    known_names = await ctx.database.read(load_known_names, ctx.board_id)
    known_names |= dict.fromkeys([normalize_name(ctx.actor.name), *SELF_REFERENCES], ctx.actor.person)
    calendar = await ctx.database.read(load_calendar, ctx.board_id, ctx.night)
    if not normalize_name(text).endswith(tuple(known_names)):
        text = text.rstrip("?!. ")
    words = _TOKEN_PATTERN.findall(MENTION_PATTERN.sub(r" \g<0> ", text))
    tokens = _join_known_names(words, known_names.keys())
    keys = ["" if normalize_name(token) in known_names else normalize_name(token) for token in tokens]
    end = next((index for index, key in enumerate(keys) if key in _EXCLUSION_WORDS), len(keys))
    side_starts = [0, *(index for index, key in enumerate(keys[:end]) if key in _SIDE_WORDS)]
    if len(side_starts) > 2:
        raise UserError("I compare only two sides.", t"Try {Usage('teams Ann Bo vs Cy Dave')}.")

    async def parse_people(start: int, stop: int, allows_newcomers: bool) -> list[Person]:
        names = _list_names(tokens[start:stop], keys[start:stop])
        check_bowler_count(len(names))
        for name in names:
            _check_name(name, known_names, allows_newcomers)
        return [await parse_bowler(ctx, name) for name in names]

    excluded = await parse_people(end, len(tokens), allows_newcomers=False)
    period_text = " ".join(key for key in keys[:end] if key not in _GROUP_WORDS)
    if period_text and all(keys[:end]) and (period := find_period(period_text, calendar)):
        return TeamsRequest([[]], period, excluded)
    bounds = zip(side_starts, [*side_starts[1:], end], strict=True)
    groups = [await parse_people(start, stop, allows_newcomers=True) for start, stop in bounds]
    return TeamsRequest(groups, _choose_period(keys[:end], groups, calendar), excluded)


def _choose_period(keys: Sequence[str], groups: Sequence[list[Person]], calendar: BoardCalendar) -> Period | None:
    """Return the period whose bowlers are included. `everyone` is the default period if tonight has no games."""
    tonight = build_relative_periods(calendar.tonight)["tonight"]
    leading_keys = set(takewhile(_KEYWORDS.__contains__, keys))
    name_count = sum(map(len, groups))  # "with Ann, Bo and Cy" is a complete list, unlike "with Gran"
    is_addition = _ADDITION_WORDS & leading_keys or ("with" in leading_keys and name_count == 1)
    if is_addition or _GROUP_WORDS.intersection(keys):
        return tonight if calendar.latest_night == calendar.tonight else calendar.default_period
    return None if any(groups) else tonight


def _join_known_names(words: list[str], name_keys: Set[str]) -> list[str]:
    """Join each longest run of `words` that is in `name_keys`."""
    runs = []
    while words:
        lengths = range(min(len(words), _MAX_NAME_WORDS), 1, -1)
        length = next((length for length in lengths if normalize_name(" ".join(words[:length])) in name_keys), 1)
        runs.append(" ".join(words[:length]))
        words = words[length:]
    return runs


def _list_names(tokens: Sequence[str], keys: Sequence[str]) -> list[str]:
    """Drop keywords. In a list with commas, a part with an unknown word is one name. A known name's key is empty."""
    is_delimited = not _DELIMITERS.isdisjoint(keys)
    names: list[str] = []
    for is_keyword, group in groupby(zip(tokens, keys, strict=True), lambda pair: pair[1] in _KEYWORDS):
        words, word_keys = zip(*group, strict=True)
        is_one_name = is_delimited and any(word_keys) and all(word[0].isalpha() for word in words)
        if not is_keyword:
            names += [" ".join(words)] if is_one_name else words
    return list(dict.fromkeys(names))


def _check_name(name: str, known_names: Mapping[str, Person], allows_newcomers: bool) -> None:
    """Raises UserError for an unknown `name`, unless it is quoted, or is capitalized and resembles no known name."""
    bare_name = name.strip(_QUOTES + "@:")
    if MENTION_PATTERN.fullmatch(name) or normalize_name(bare_name) in known_names:
        return
    if allows_newcomers and name[0] in _QUOTES:
        return
    if name.isdecimal():
        raise UserError(t"I make two sides, not {name}.", t"Give only names, as in {Usage('teams Ann Bo Cy Dave')}.")
    key, known_keys = normalize_name(bare_name), [own for own in known_names if own not in SELF_REFERENCES]
    prefix_keys = (own for own in known_keys if own.startswith(key) or key.startswith(own))  # Bo and Bobby
    similar_key = find_similar_name(key, known_keys) or next(prefix_keys, None)
    if allows_newcomers and not similar_key and bare_name[:1].isalpha() and not bare_name[0].islower():
        return
    advice = t"Did you mean {known_names[similar_key].name}? " if similar_key else t""
    if allows_newcomers:
        advice += t"For a newcomer, put the name in quotes."
    raise UserError(t"{name} has no games here.", advice)

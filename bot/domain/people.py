"""People, bowlers and their names."""

import difflib
import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

from bot.domain.identifiers import BowlerId, UserId
from bot.domain.snowflakes import Snowflake
from bot.errors import UserError

MAX_NAME_LENGTH = 32
MENTION_PATTERN = re.compile(r"<@!?([1-9][0-9]{0,17}|[1-8][0-9]{18})>")  # an ID fits in 63 bits
GUEST_SUFFIX = " (guest)"
UNKNOWN_NAME = "Unknown member"
SELF_REFERENCES = ("me", "my", "myself")
NAME_DELIMITERS = '`"“”>@ '
_APOSTROPHES = str.maketrans("‘’ʼ´", "''''")
_ZERO_WIDTH_JOINERS = "\u200c\u200d"  # not printable, but part of some scripts and emoji
_MIN_FUZZY_MATCH_LENGTH = 3
_MIN_SIMILARITY = 0.75


class Person(NamedTuple):
    """A name or a mention, before it is resolved on a board. A mention's name may be empty."""

    name: str
    user_id: UserId | None = None
    is_guest: bool = False  # a guest, even if a member has the same name
    is_by_name: bool = False  # a member found by searching the server, not by a mention

    @property
    def identity(self) -> int | str:
        return self.user_id or normalize_name(self.name)


class Actor(NamedTuple):
    """The user who sent a command or pressed a button."""

    user_id: UserId
    name: str
    is_moderator: bool
    event_id: Snowflake  # of the message or interaction
    is_backfilled: bool = False  # sent while the bot was offline

    @property
    def person(self) -> Person:
        return Person(self.name, self.user_id)


class Bowler(NamedTuple):
    """A member or guest stored on a board."""

    id: BowlerId
    name: str  # ends with GUEST_SUFFIX for a guest who has a member's name
    user_id: UserId | None  # None for a guest

    @property
    def person(self) -> Person:
        return Person(self.name, self.user_id)


type Participant = Bowler | Person  # a Person if the game is not on a board


class Namesakes(NamedTuple):
    guest: Bowler
    member: Bowler


def sanitize_text(text: str) -> str:
    """Return `text` on one line, without control characters."""
    visible = (char for char in text if char.isprintable() or char.isspace() or char in _ZERO_WIDTH_JOINERS)
    return " ".join("".join(visible).split())


def parse_person(text: str) -> Person:
    name = sanitize_text(text)
    if len(name) > MAX_NAME_LENGTH:
        raise UserError(t"{name} is too long for a name.", t"A name has up to {MAX_NAME_LENGTH} characters.")
    return Person(name)


def normalize_name(name: str) -> str:
    """Return the lookup key for `name`, which ignores case and Unicode form."""
    return unicodedata.normalize("NFKC", name.translate(_APOSTROPHES)).casefold()


def find_similar_name(name: str, keys: Collection[str]) -> str | None:
    """Return the key of which `name` is a typo or a prefix: `Dvae` or `Dav` for `dave`, `Dave` for `dave lee`."""
    target = normalize_name(name)
    if len(target) < _MIN_FUZZY_MATCH_LENGTH or target[-1].isdigit():  # Player 2 is not Player 1
        return None
    transposed = [key for key in keys if key[:1] == target[0] and sorted(key) == sorted(target)]
    prefixed = [key for key in keys if key.startswith(target) or target.startswith(f"{key} ")]
    matches = transposed or prefixed or difflib.get_close_matches(target, keys, n=1, cutoff=_MIN_SIMILARITY)
    return next(iter(matches), None)

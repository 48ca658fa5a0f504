"""Find a person's name in free text, for erasure."""

import re
from collections.abc import Iterable, Set

from bot.domain.people import normalize_name

_WORD_PATTERN = re.compile(r"[^\W_]+|[^\w\s]")
_MIN_PREFIX_LENGTH = 4  # a shorter name, such as Al, starts too many other words


def extract_words(texts: Iterable[str]) -> frozenset[str]:
    """Return the distinct normalized words, numbers and symbols."""
    return frozenset(word for text in set(texts) for word in _WORD_PATTERN.findall(normalize_name(text)))


def contains_name(words: Set[str], name: str) -> bool:
    return extract_words([name]) <= words


def is_named_after(team: str, names: Iterable[str]) -> bool:
    """Return True if `team` has a word of one of `names`, as in "Team Ann", or its plural, as in "The Zebedees"."""
    team_words = extract_words([team])
    for word in filter(str.isalnum, extract_words(names)):
        if word in team_words or (len(word) >= _MIN_PREFIX_LENGTH and any(own.startswith(word) for own in team_words)):
            return True
    return False

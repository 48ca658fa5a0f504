"""Match a query, which is a request in plain words, against the keyword table in `query.toml`."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files

from bot.domain.nights import MONTH_NUMBERS
from bot.domain.people import Person, find_similar_name, normalize_name
from bot.domain.periods import ROLLING_PERIOD_DAYS, BoardCalendar, Period
from bot.parsers.message import lexicon
from bot.parsers.message.dates import DATE_PATTERN, parse_nights
from bot.parsers.periods import parse_period

_MAX_PERIOD_WORDS = 7
_MIN_SEASON_WORD_LENGTH = 4
_MIN_NAME_LENGTH = 3
_AMBIGUOUS_PERIODS = ("all", "night", "the night", "may", "sat", "sun")  # usually ordinary words
_MONTHS = "|".join(MONTH_NUMBERS)
_COUNT_PATTERN = re.compile(r"\b(last|past) (\w+)(?: (month|year)s\b)?", re.IGNORECASE)
_SINCE_PATTERN = re.compile(rf"\bsince (?=(?:{_MONTHS})\b(?! [0-9]{{1,2}}(?![0-9])))", re.IGNORECASE)
_PREPOSITION_PATTERN = re.compile(r"^(?:(?:in|for|over|during|of|on|the) )+")
_DAY_PATTERN = re.compile(rf"(?<=\bon )the [0-9]+(?:st|nd|rd|th)\b(?! (?:of|{_MONTHS})\b)")
_WORD_PATTERN = re.compile(r"(?<![\w'’<@])([^\W\d]+)(['’]s)?(?![\w'’])")
_TABLE = tomllib.loads(files("bot.parsers").joinpath("query.toml").read_text(encoding="utf-8"))


def is_question(text: str) -> bool:
    if re.search("[?？¿❓]", text) or _has_keyword(_TABLE["question"], _normalize_words(text)):
        return True
    clauses = map(_normalize_words, re.split(r"[,.;:!\n]", text))
    return any(
        _has_keyword(f"^(?:(?:{_TABLE['interjection']}) )*(?:{_TABLE['question_start']})", part) for part in clauses
    )


def is_banter(text: str) -> bool:
    """`text` must be no question."""
    words = _normalize_words(text)
    return bool(text) and (not words or _has_keyword(_TABLE["statement"], words))


def normalize_query(text: str, known_names: Mapping[str, Person]) -> str:
    """Remove filler, restore the apostrophe in "bos", and spell periods as `parse_period` takes them."""
    name_words = {word for name in known_names for word in name.split()}

    def restore_apostrophe(match: re.Match[str]) -> str:
        key = normalize_name(match[0])
        is_possessive = key[:-1] in name_words and key not in name_words and not lexicon.is_vocabulary(key)
        return f"{match[0][:-1]}'s" if is_possessive else match[0]

    for pattern, replacement in _TABLE["substitutions"].items():
        text = _compile_keywords(pattern, re.IGNORECASE).sub(replacement, text)
    text = _SINCE_PATTERN.sub("since 1 ", _COUNT_PATTERN.sub(_normalize_count, text))
    return re.sub(r"\b\w+[sS]\b", restore_apostrophe, text)


def split_period(text: str, calendar: BoardCalendar) -> tuple[str, str]:
    """Return the words of `text` with a placeholder for the longest period, and that period's text."""
    text = _DAY_PATTERN.sub(lambda match: "".join(parse_nights(f"on {match[0]}", calendar.tonight)) or match[0], text)
    words = [word.strip("./-") for word in re.findall(r"[\w./-]+", re.sub("['’]", "", text))]
    titles = " ".join(season.title.casefold() for season in calendar.seasons)
    season_words = {"season", *(word for word in titles.split() if len(word) >= _MIN_SEASON_WORD_LENGTH)}
    for length in range(_MAX_PERIOD_WORDS, 0, -1):
        for start in range(len(words) - length + 1):
            span = words[start : start + length]
            phrase = " ".join(span)
            if not all(span) or phrase in _AMBIGUOUS_PERIODS or phrase.endswith(" all"):
                continue
            # `parse_period` accepts any prefix of a season's title, such as "win" for "Winter".
            if period := parse_period(phrase, calendar if season_words & {*span} else calendar._replace(seasons=[])):
                remainder = " ".join([*words[:start], _get_placeholder(period), *words[start + length :]])
                return remainder.replace("-", " "), _PREPOSITION_PATTERN.sub("", phrase)
    return " ".join(words).replace("-", " "), ""


def find_command_template(words: str, is_live: bool) -> str:
    """Return the command of the first rule that matches `words`, or an empty string."""
    for rule in _TABLE["rules"]:
        is_excluded = ("unless" in rule and _has_keyword(rule["unless"], words)) or (is_live and "unless_live" in rule)
        if not is_excluded and all(_has_keyword(keywords, words) for keywords in rule["keywords"]):
            return str(rule["command"])
    return ""


def format_roster(words: str, names: Iterable[str]) -> str:
    """Return the parts of `words` that `!teams` takes. `names` has an item for each NAME."""
    roster, remaining_names = " ".join(_compile_keywords(_TABLE["roster"]).findall(words)), iter(names)
    return re.sub("NAME|ME", lambda match: "me" if match[0] == "ME" else next(remaining_names), roster)


def find_chat_words(text: str, names: Iterable[str]) -> set[str]:
    """Return the words of `text` that are no name in `names`, date, label or scoring verb."""
    text = re.sub(rf"\b(?:{DATE_PATTERN})\b", " ", text, flags=re.IGNORECASE | re.VERBOSE)
    words = _compile_keywords(_TABLE["score_words"]).sub(" ", _normalize_words(text)).split()
    name_words = {word + suffix for word in _normalize_words(" ".join(names)).split() for suffix in ("", "s")}
    return {*words}.difference(name_words, lexicon.PEOPLE.self, lexicon.SYNTAX.score_verbs, lexicon.ORDINALS)


def find_unknown_names(text: str, known_names: Mapping[str, Person]) -> Iterator[re.Match[str]]:
    """Yield first names, and words outside the lexicon that are possessive, capitalized or similar to a known name."""
    for match in _WORD_PATTERN.finditer(text):
        key = normalize_name(match[1])
        if len(key) < _MIN_NAME_LENGTH or lexicon.is_vocabulary(key) or key in MONTH_NUMBERS | lexicon.WEEKDAYS:
            continue
        is_capitalized = match[1].istitle() and re.search(r"[^.?!] $", text[: match.start()])
        if key in lexicon.FIRST_NAMES or match[2] or is_capitalized or find_similar_name(key, known_names):
            yield match


def _compile_keywords(keywords: str, flags: re.RegexFlag = re.NOFLAG) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{keywords.replace('\n', '')})\b", flags)


def _has_keyword(keywords: str, text: str) -> bool:
    return bool(_compile_keywords(keywords).search(text))


def _normalize_words(text: str) -> str:
    return " ".join(re.findall(r"\w+", normalize_name(text).replace("'", "")))


def _normalize_count(match: re.Match[str]) -> str:
    """Convert "last three" to "last 3", and "last 2 months" to "last 60 days"."""
    count = str(lexicon.CARDINALS.get(match[2].casefold(), match[2]))
    if not count.isdecimal():
        return match[0]
    return f"last {int(count) * ROLLING_PERIOD_DAYS[match[3].lower()]} days" if match[3] else f"last {count}"


def _get_placeholder(period: Period) -> str:
    if period.game_limit:
        return "GAMES"
    return "NIGHT" if period.first_night == period.last_night and not period.season_id else "PERIOD"

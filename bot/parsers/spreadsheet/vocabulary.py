"""The word lists of vocabulary.toml."""

import tomllib
from importlib.resources import files

_LISTS = tomllib.loads(files(__package__).joinpath("vocabulary.toml").read_text("utf-8"))


def _get_words(*keys: str) -> frozenset[str]:
    return frozenset(word for key in keys for word in _LISTS[key].split())


BOWLER = _get_words("bowler")
SURNAME = _get_words("surname")
DATE = _get_words("date")
GAME = _get_words("game")
FRAME = _get_words("frame")
BALL = _get_words("ball")
SHEET = _get_words("sheet")
SCORE_RANKS = [frozenset(words.split()) for words in _LISTS["score_ranks"]]
SCORE = frozenset[str]().union(*SCORE_RANKS)
CERTAIN_SCORE = SCORE - SCORE_RANKS[-1]
RUNNING_TOTAL = SCORE | _get_words("running_total")
HANDICAP = _get_words("handicap")
FILLER = _get_words("filler")
AGGREGATE = _get_words("aggregate", "handicap")
SUMMARY_LABEL = _get_words("aggregate", "handicap", "team_row", "absence")
ABSENCE = _get_words("absence")
STATISTIC = _get_words("statistic")
METRIC = _get_words("metric", "aggregate", "statistic", "handicap", "running_total") - SCORE
VENUE = _get_words("venue")
NOTE = _get_words("note")
ATTRIBUTE = _get_words("attribute", "venue", "note")
SIDE = _get_words("side")
GROUP = _get_words("group", "side")
OTHER_BOWLER = _get_words("other_bowler")
ROW_TYPE = _get_words("row_type")
NAME = _get_words("name")
AMBIGUOUS_NAME = _get_words("ambiguous_name")
BLANK_MARKERS = _get_words("blank_marker")
DITTO_MARKS = _get_words("ditto")
MONTH_PREFIXES = {prefix: number for number, text in enumerate(_LISTS["months"], 1) for prefix in text.split()}
_HEADING_KEYS = {key for key, words in _LISTS.items() if isinstance(words, str)} - {"blank_marker", "ditto"}
KNOWN = SCORE | _get_words(*_HEADING_KEYS)

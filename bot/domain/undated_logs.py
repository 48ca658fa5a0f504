"""Recognize a log without dates when it is imported again.

Any two seasons share most of their totals, so logs are matched by the order of the totals.
"""

import operator
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.domain.identifiers import PostId

type Bigram = tuple[int | None, int]  # the previous total, and this one


class LoggedGame(NamedTuple):
    total: int
    log_id: PostId


def assign_log_ids(
    totals: Sequence[int], earlier_imports: Iterable[Sequence[LoggedGame]], new_log_id: PostId
) -> list[PostId]:
    """Return, for each of one bowler's `totals`, its log ID in an earlier import, or else `new_log_id`."""
    bigrams = _build_bigrams(totals)
    distinct_bigrams, total_counts = set(bigrams), Counter(totals)
    log_id_by_second: dict[Bigram, PostId] = {}
    log_id_by_first: dict[Bigram, PostId] = {}
    for games in earlier_imports:
        earlier_totals = [game.total for game in games]
        log_ids = [game.log_id for game in games]
        if len(earlier_totals) == len(totals):
            if Counter(earlier_totals) == total_counts:  # the same log, possibly sorted differently
                return _match_by_total(totals, games)
            if 2 * sum(map(operator.eq, earlier_totals, totals, strict=True)) >= len(totals):  # a corrected log
                return log_ids
        earlier_bigrams = _build_bigrams(earlier_totals)
        shared_count = len(distinct_bigrams.intersection(earlier_bigrams))
        if 2 * shared_count >= min(len(distinct_bigrams), len(set(earlier_bigrams))):
            log_id_by_second = dict(zip(earlier_bigrams, log_ids, strict=True)) | log_id_by_second
            log_id_by_first = dict(zip(earlier_bigrams[1:], log_ids, strict=False)) | log_id_by_first
    # A game that follows a corrected one is still matched by its successor.
    by_successor = [log_id_by_first.get(bigram) for bigram in bigrams[1:]] + [None]
    return [
        log_id_by_second.get(bigram) or log_id or new_log_id
        for bigram, log_id in zip(bigrams, by_successor, strict=True)
    ]


def _match_by_total(totals: Sequence[int], games: Sequence[LoggedGame]) -> list[PostId]:
    log_ids: dict[int, list[PostId]] = defaultdict(list)
    for game in reversed(games):
        log_ids[game.total].append(game.log_id)
    return [log_ids[total].pop() for total in totals]


def _build_bigrams(totals: Sequence[int]) -> list[Bigram]:
    return list(zip([None, *totals], totals, strict=False))

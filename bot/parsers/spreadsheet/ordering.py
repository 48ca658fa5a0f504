"""Order each bowler's games within a night, by game number or else by time."""

from collections import defaultdict
from collections.abc import Hashable
from datetime import datetime, timedelta

from bot.domain.entries import Entry
from bot.parsers.spreadsheet.dates import NOON_HOUR

_MAX_GAME_NUMBER = 99
_MAX_12_HOUR_SPAN = timedelta(hours=6)  # beyond it, as from 12:40 to 1:10, a 12-hour clock has probably wrapped


def sort_nights(entries: list[Entry], timestamps: list[datetime | None], trusts_numbers: bool) -> list[Entry]:
    """Distinct numbers are kept if `trusts_numbers` or most nights have a game 1. Otherwise they may span a season."""
    nights: dict[Hashable, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.night:
            nights[entry.person.identity, entry.night].append(index)
    numbered_nights = {entry.night for entry in entries if entry.number}
    first_game_nights = {entry.night for entry in entries if entry.number == 1}
    keeps_numbers = trusts_numbers or len(first_game_nights) > len(numbered_nights) / 2

    ordered = [entry if entry.number is None else entry._replace(number=None) for entry in entries]
    for indexes in nights.values():
        numbers = {index: number for index in indexes if (number := entries[index].number)}
        times = {index: timestamp for index in indexes if (timestamp := timestamps[index])}
        is_numbered = len(set(numbers.values())) == len(indexes)
        if is_numbered:
            source_indexes = sorted(indexes, key=numbers.__getitem__)
        elif len(times) == len(indexes) and not _may_have_wrapped(list(times.values())):
            source_indexes = sorted(indexes, key=times.__getitem__)
        else:
            continue
        for target_index, index in zip(indexes, source_indexes, strict=True):
            keeps_number = is_numbered and keeps_numbers and numbers[index] <= _MAX_GAME_NUMBER
            ordered[target_index] = entries[index] if keeps_number else entries[index]._replace(number=None)
    return ordered


def _may_have_wrapped(times: list[datetime]) -> bool:
    return all(0 < time.hour <= NOON_HOUR for time in times) and max(times) - min(times) > _MAX_12_HOUR_SPAN

"""The Fix form: a night as text, and the difference between what it showed and what was submitted."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from bot.domain.games import StoredGame
from bot.domain.identifiers import BowlerId
from bot.domain.scores import Score

MAX_FORM_LENGTH = 4000  # of a Discord text input
MAX_ADDED_GAMES = 100


class FormRow(NamedTuple):
    night: str
    name: str
    scores: tuple[Score | None, ...]  # by game number; None for a game that the bowler sat out


class FormCell(NamedTuple):
    bowler_id: BowlerId
    night: str
    game_number: int
    score: Score


class CellChange(NamedTuple):
    """An addition has no `old`, and a removal has no `new`."""

    old: StoredGame | None
    new: FormCell | None

    @property
    def is_renumbering(self) -> bool:
        return bool(self.old and self.new and _get_result(self.old) == _get_result(self.new) and self.keeps_sheet)

    @property
    def keeps_sheet(self) -> bool:
        return bool(self.old and self.new and self.new.score.sheet in (None, self.old.sheet))


def compute_changes(shown: Sequence[StoredGame], submitted: Sequence[FormCell]) -> list[CellChange]:
    """Pair each shown game with the submitted cell that it most likely became, and return the pairs that differ."""
    old_games, new_cells = list(shown), list(submitted)
    changes = []
    for get_key in (_get_cell_and_total, _get_result, _get_cell, _get_position_and_total, _get_bowler_and_total):
        changes += _pop_pairs(old_games, new_cells, get_key)
    changes += [CellChange(game, None) for game in old_games]
    changes += [CellChange(None, cell) for cell in new_cells]
    return _carry_sheets([change for change in changes if not _is_unchanged(change)])


def _pop_pairs(
    old_games: list[StoredGame], new_cells: list[FormCell], get_key: Callable[[StoredGame | FormCell], Hashable]
) -> list[CellChange]:
    cells_by_key: dict[Hashable, list[FormCell]] = defaultdict(list)
    for cell in new_cells:
        cells_by_key[get_key(cell)].append(cell)
    pairs = [CellChange(game, cells.pop(0)) for game in old_games if (cells := cells_by_key[get_key(game)])]
    paired = {item for pair in pairs for item in pair}
    old_games[:] = [game for game in old_games if game not in paired]
    new_cells[:] = [cell for cell in new_cells if cell not in paired]
    return pairs


def _is_unchanged(change: CellChange) -> bool:
    old, new = change
    return bool(old and new and change.is_renumbering and old.game_number == new.game_number)


def _carry_sheets(changes: list[CellChange]) -> list[CellChange]:
    """A sheet follows its total to another bowler or night."""
    replaced = [change.old for change in changes if change.old and change.old.sheet and not change.is_renumbering]
    carried = []
    for change in changes:
        new = change.new
        if new and not new.score.sheet and not change.is_renumbering:
            sources = [game for game in replaced if game.total == new.score.total]
            if sources:
                source = change.old if change.old in sources else sources[0]
                assert source
                replaced.remove(source)
                change = change._replace(new=new._replace(score=Score.from_stored(source.total, source.sheet)))
        carried.append(change)
    return carried


def _get_total(item: StoredGame | FormCell) -> int:
    return item.score.total if isinstance(item, FormCell) else item.total


def _get_cell(item: StoredGame | FormCell) -> Hashable:
    return item.bowler_id, item.night, item.game_number


def _get_cell_and_total(item: StoredGame | FormCell) -> Hashable:
    return _get_cell(item), _get_total(item)


def _get_result(item: StoredGame | FormCell) -> Hashable:
    return item.bowler_id, item.night, _get_total(item)


def _get_position_and_total(item: StoredGame | FormCell) -> Hashable:
    return item.night, item.game_number, _get_total(item)


def _get_bowler_and_total(item: StoredGame | FormCell) -> Hashable:
    return item.bowler_id, _get_total(item)

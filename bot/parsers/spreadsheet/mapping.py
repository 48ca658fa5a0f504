"""The role of each of a table's columns. Detection proposes it, the menus edit it, and extraction applies it."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bot.parsers.spreadsheet.columns import Column
from bot.parsers.spreadsheet.frames import FrameLayout
from bot.parsers.spreadsheet.vocabulary import SCORE, SIDE


class Role(Enum):
    BOWLER = auto()
    MEMBER_ID = auto()
    DATE = auto()
    GAME_NUMBER = auto()
    SCORE = auto()
    BOWLER_SCORES = auto()  # the heading names their bowler
    NIGHT_SCORES = auto()  # the heading is their date
    FRAMES = auto()
    FRAME_NUMBER = auto()  # where a game has a row for each frame or ball
    REPEATED = auto()  # scores that another column holds too
    IGNORED = auto()


SCORE_ROLES = (Role.SCORE, Role.BOWLER_SCORES, Role.NIGHT_SCORES)


class ScoreSlot(NamedTuple):
    """The columns that hold one of a row's games."""

    total: Column | None  # None if only frames are recorded
    bowler: Column | None  # None if the game is the importer's
    date: Column | None
    game_number: Column | None


class ColumnMapping(NamedTuple):
    roles: dict[Column, Role]  # of every column, in the table's order
    frame_layouts: Sequence[FrameLayout] = ()  # how the FRAMES columns are read
    is_export: bool = False  # every cell is literal: 0 is a game, `Total` is a name, and a blank date is undated
    owners: Sequence[tuple[Column, Column]] = ()  # scores with their own column of names: `Partner score`, `Partner`

    @property
    def has_bowlers(self) -> bool:
        return bool(self.get_columns(Role.BOWLER, Role.BOWLER_SCORES))

    @property
    def has_dates(self) -> bool:
        return bool(self.get_columns(Role.DATE, Role.NIGHT_SCORES))

    @property
    def score_candidates(self) -> list[Column]:
        columns = (
            [] if self.get_column(Role.FRAME_NUMBER) else self.get_columns(*SCORE_ROLES, Role.REPEATED, Role.IGNORED)
        )
        return [column for column in columns if column.could_hold_scores or self.roles[column] in SCORE_ROLES]

    def get_columns(self, *roles: Role) -> list[Column]:
        return [column for column, role in self.roles.items() if role in roles]

    def get_column(self, role: Role) -> Column | None:
        return next(iter(self.get_columns(role)), None)

    def assign_role(self, role: Role, columns: Sequence[Column]) -> ColumnMapping:
        return self._replace(roles=self.roles | dict.fromkeys(columns, role))

    def assign_key(self, role: Role, key: Column | None) -> ColumnMapping:
        """Give `role` to `key`, and to any counterparts, as in `Player 1, Score 1, Player 2, Score 2`."""
        totals = self.get_columns(*SCORE_ROLES)
        if key is None or key.index is None or not key.heading_text or len(totals) < 2:
            return self.assign_role(role, [key] if key else [])
        is_side = key.heading.has_only(SIDE)
        others = [
            column
            for column in self.get_columns(Role.IGNORED)
            if column.heading_text and (column.stem == key.stem or (is_side and column.heading.has_only(SIDE)))
            if column.index is not None and column.holds_text == key.holds_text and not column.could_hold_scores
        ]
        pairs = self.assign_role(role, [key, *others])._pair_columns(role)
        return self.assign_role(role, [key, *(pairs[total] for total in totals)])

    def list_slots(self) -> list[ScoreSlot]:
        """Pair each score column with its bowler, date and game number."""
        bowlers, dates, numbers = (self._pair_columns(role) for role in (Role.BOWLER, Role.DATE, Role.GAME_NUMBER))
        has_one_bowler_per_row = len(self.get_columns(Role.BOWLER)) < 2
        owners, slots = dict(self.owners), []
        for total in self.get_columns(*SCORE_ROLES):
            slot = ScoreSlot(total, owners.get(total) or bowlers.get(total), dates.get(total), numbers.get(total))
            if self.roles[total] is Role.BOWLER_SCORES and total not in owners:
                slot = slot._replace(bowler=_repeat_text(total.bowler_name or total.title, total))
            elif self.roles[total] is Role.NIGHT_SCORES:
                slot = slot._replace(date=_repeat_text(total.date_text, total))
            words, _, heading_numbers = total.heading  # `Score 2`, `2nd` and `Ann 2` are game numbers too
            is_numbered = (
                has_one_bowler_per_row and len(heading_numbers) == 1 and words <= SCORE and not slot.game_number
            )
            if total.game_number or is_numbered:
                slot = slot._replace(game_number=_repeat_text(str(heading_numbers[0]), total))
            slots.append(slot)
        return slots or [ScoreSlot(None, *map(self.get_column, (Role.BOWLER, Role.DATE, Role.GAME_NUMBER)))]

    def _pair_columns(self, role: Role) -> dict[Column, Column]:
        """Map each numeric column to the column with `role` that it belongs to, by position."""
        keys = self.get_columns(role)
        if len(keys) < 2:
            return dict.fromkeys(self.roles, keys[0]) if keys else {}
        # Ignored columns take part, so that deselecting one does not shift the others.
        columns = [column for column in self.roles if column in keys or column.could_hold_scores]
        if columns[-1] in keys and columns[0].stem == columns[-2].stem:  # Score 1, Player 1, Score 2, Player 2
            columns.reverse()
            keys.reverse()
        first_index = columns.index(keys[0])
        if columns[first_index : first_index + len(keys)] == keys:  # Player 1, Player 2, Score 1, Score 2
            totals = columns[first_index + len(keys) :]
            pairs = {total: keys[index % len(keys)] for index, total in enumerate(totals)}
        else:
            key = keys[0]
            pairs = {column: (key := column if column in keys else key) for column in columns}
        return dict.fromkeys(self.roles, keys[0]) | pairs


def _repeat_text(text: str, template: Column) -> Column:
    return Column(None, template.title, [text] * len(template.cells))

"""A table of bowlers, shared by a card, its alt text and its text fallback."""

from collections.abc import Sequence
from typing import NamedTuple


class Cell(NamedTuple):
    text: str
    is_best: bool = False  # in its column


class CardRow(NamedTuple):
    label: str  # a rank or a title; empty if unranked
    name: str
    cells: Sequence[Cell]  # the first is the figure that is ranked
    is_leader: bool = False
    movement: int | None = None  # ranks gained; None if there is no earlier rank

    @property
    def movement_text(self) -> str:
        return f"{'▲' if self.movement > 0 else '▼'}{abs(self.movement)}" if self.movement else ""


class CardSection(NamedTuple):
    heading: str
    rows: Sequence[CardRow]


class CardTable(NamedTuple):
    title: str
    subtitle: str
    headings: Sequence[str]  # one for each cell of a row
    sections: Sequence[CardSection]
    footnotes: Sequence[str] = ()

    @property
    def rows(self) -> list[CardRow]:
        return [row for section in self.sections for row in section.rows]

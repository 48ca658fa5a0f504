"""Stage 5: turn each bowler's figures into entries, and check their sums and limits."""

from itertools import groupby, pairwise, zip_longest
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.interpretations import DoubtKind
from bot.domain.limits import MAX_BOWLERS_PER_MESSAGE, check_message_game_count
from bot.domain.people import Person
from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.labels import LabelKey, Labels
from bot.parsers.message.lexicon import PEOPLE, SYNTAX
from bot.parsers.message.resolver import Row
from bot.parsers.message.sheets import InvalidSheetError, is_finished, parse_score
from bot.parsers.message.spans import FIGURES, Role, Span, select_spans
from scoring import SheetError
from scoring.rules import MAX_BALLS, PERFECT_SCORE


class Cell(NamedTuple):
    span: Span
    labels: Labels
    starts_game: bool  # a name or "then" precedes it, so it is not about the previous game


def build_entries(
    rows: list[Row], labels: dict[LabelKey, Labels], text: str, poster: Person, assumptions: Assumptions
) -> list[Entry]:
    """Raises UserError or InvalidSheetError."""
    builders: dict[int | str, _SeriesBuilder] = {}
    for row in rows:
        builder = builders.setdefault(row.person.identity, _SeriesBuilder(row.person, text, assumptions))
        for index, span in enumerate(select_spans(row.figures, FIGURES)):
            builder.cells.append(Cell(span, labels[row.person.identity, span.start], not index and _starts_game(row)))
    if len(builders) > MAX_BOWLERS_PER_MESSAGE:
        raise UserError("That is too many bowlers.", t"One message holds up to {MAX_BOWLERS_PER_MESSAGE}.")
    entries: list[Entry] = []
    for builder in builders.values():
        try:
            builder.build_entries(len(entries))
        except SheetError as error:
            raise InvalidSheetError(error, None if list(builders) == [poster.identity] else builder.person) from None
        entries += builder.entries
    for builder in builders.values():
        builder.check_sums(entries)
    return entries


def _starts_game(row: Row) -> bool:
    """Return True if a name or a word such as "then" introduces the row."""
    clause = row.clause
    is_share_of_clause = row.is_named and len(row.figures) < len(clause.figures)  # "Dave and Sue: 120 98"
    has_name = clause.owner or any(span.person and span.key not in PEOPLE.subject_pronouns for span in clause.lead)
    return is_share_of_clause or bool(has_name) or any(span.key in SYNTAX.sequence for span in clause.lead)


def _sum_totals(entries: list[Entry]) -> int:
    return sum(entry.score.total for entry in entries)


class _SeriesBuilder:
    """Converts one bowler's cells, in order."""

    def __init__(self, person: Person, text: str, assumptions: Assumptions) -> None:
        self.person = person
        self.cells: list[Cell] = []
        self.entries: list[Entry] = []
        self._text = text
        self._assumptions = assumptions
        self._sums: list[int] = []
        self._last_cell: Cell | None = None  # of the last game, unless a sum has followed it

    def build_entries(self, earlier_count: int) -> None:
        """`earlier_count` is the number of other bowlers' games. Raises SheetError or UserError."""
        index = 0
        while index < len(self.cells):
            if self.cells[index].span.role is Role.SHEET:
                index += self._add_sheet(self.cells[index : index + MAX_BALLS])
            else:
                self._add_number(self.cells[index], self.cells[index + 1 : index + 2])
                index += 1
            check_message_game_count(earlier_count + len(self.entries))
        # One handicap covers all the games, and several apply in order.
        handicaps = [cell.span.value for cell in self.cells if cell.span.role is Role.HANDICAP]
        for index, entry in enumerate(self.entries if handicaps else []):
            self.entries[index] = entry._replace(handicap=handicaps[min(index, len(handicaps) - 1)])

    def check_sums(self, all_entries: list[Entry]) -> None:
        """Each sum must be of games that belong together. Raises UserError if the bowler has nothing else."""
        valid_sums = self._compute_valid_sums(all_entries) if self._sums else set()
        for stated_sum in self._sums:
            if not self.entries:
                raise UserError(t"No game scores {stated_sum}.", t"Give each game's total, from 0 to {PERFECT_SCORE}.")
            if stated_sum not in valid_sums and len(self.entries) == 1:
                self._assumptions.add_doubt(DoubtKind.OMITTED_NUMBER, str(stated_sum))
            elif stated_sum not in valid_sums:
                self._assumptions.add_doubt(DoubtKind.WRONG_SUM, str(stated_sum), str(_sum_totals(self.entries)))

    def _compute_valid_sums(self, all_entries: list[Entry]) -> set[int]:
        """Return the sums of each series so far, night, side and game, with and without handicaps."""
        groups = [self.entries[: index + 1] for index in range(len(self.entries))]
        for own in self.entries:
            side = [entry for entry in all_entries if entry.side == own.side]
            rows = [list(row) for _, row in groupby(side, lambda entry: entry.person.identity)]
            groups += [all_entries, side, [entry for entry in side if entry.number == own.number]]
            groups += [list(filter(None, column)) for column in zip_longest(*rows)]
            groups.append([entry for entry in self.entries if entry.night == own.night])
        with_handicaps = {_sum_totals(group) + sum(entry.handicap or 0 for entry in group) for group in groups}
        return with_handicaps | set(map(_sum_totals, groups))

    def _add_sheet(self, cells: list[Cell]) -> int:
        """Join the pieces that only make a game together, and return how many cells that took."""
        sheet, cell_count = cells[0].span.text, 1
        for previous, cell in pairwise(cells):
            span, is_adjacent = cell.span, self._is_adjacent(previous, cell)
            is_frame = span.role is Role.NUMBER and (not span.is_total or (is_adjacent and cell is not cells[-1]))
            is_piece = is_frame or (span.role is Role.SHEET and not is_finished(span.text))
            if not is_piece or cell.labels != previous.labels or is_finished(sheet):
                break
            # On one line, a word between two pieces is a typo for the error to point at.
            sheet += self._text[previous.span.end : span.end] if is_adjacent else f"\n{span.text}"
            cell_count += 1
        score = parse_score(sheet)
        if self._last_cell and self.entries[-1].score.sheet is None and self._is_adjacent(self._last_cell, cells[0]):
            if not score.is_finished:  # 140 x2
                raise UserError(t"I cannot place {sheet} after a total.", "Put each game on a line of its own.")
            score, self._last_cell = score._replace(claimed=self.entries.pop().score.total), None
        self._add_game(cells[cell_count - 1], score)
        return cell_count

    def _add_number(self, cell: Cell, following: list[Cell]) -> None:
        """A number is a sheet's claimed total, a sum or a game."""
        span, number = cell.span, cell.span.value
        if span.role is Role.HANDICAP:
            return
        equals_sum = len(self.entries) > 1 and number == _sum_totals(self.entries)
        is_in_series = any(other.span.role is Role.NUMBER and self._is_adjacent(cell, other) for other in following)
        is_labelled = span.role in (Role.SUM, Role.CLAIM)
        could_be_claim = not equals_sum if is_labelled else not (cell.starts_game or is_in_series)
        is_next_game = not self.entries or bool(self._last_cell and self._last_cell.labels.number != cell.labels.number)
        if could_be_claim and self._follows_sheet(cell) and number <= PERFECT_SCORE:
            self.entries[-1] = self.entries[-1]._replace(score=self.entries[-1].score._replace(claimed=number))
        elif number > PERFECT_SCORE or (span.role is Role.SUM and (equals_sum or not is_next_game)):
            self._sums.append(number)
            self._last_cell = None
        elif not self._is_omitted(cell, equals_sum and not (cell.starts_game or is_next_game)):
            self._add_game(cell, Score(number))

    def _is_omitted(self, cell: Cell, may_be_sum: bool) -> bool:
        number = str(cell.span.value)
        if may_be_sum:
            return self._assumptions.accept_guess(DoubtKind.SUM_OR_GAME, number)
        is_after_sum = bool(self.entries) and self._last_cell is None and not cell.starts_game
        is_after_claim = self._last_cell and self.entries[-1].score.claimed and self._is_adjacent(self._last_cell, cell)
        is_stray = is_after_sum or is_after_claim or (bool(self.entries) and cell.span.role is Role.CLAIM)
        if is_stray and not self._assumptions.is_what_if:
            return self._assumptions.accept_guess(DoubtKind.OMITTED_NUMBER, number)
        if cell.span.role in (Role.SUM, Role.CLAIM):
            self._assumptions.add_doubt(DoubtKind.COUNTED_NUMBER, number)
        return False

    def _is_adjacent(self, previous: Cell, cell: Cell) -> bool:
        is_same_line = self._text.find("\n", previous.span.end, cell.span.start) < 0
        return is_same_line and not cell.starts_game and cell.labels == previous.labels

    def _follows_sheet(self, cell: Cell) -> bool:
        if self._last_cell is None or self._last_cell.labels != cell.labels:
            return False
        return self.entries[-1].score.sheet is not None and self.entries[-1].score.claimed is None

    def _add_game(self, cell: Cell, score: Score) -> None:
        entry = Entry(self.person, score, *cell.labels)
        if entry.number and self._last_cell and self._last_cell.labels == cell.labels:  # "game 2: 131 140"
            self._assumptions.add_doubt(DoubtKind.UNNAMED_ROW)
            entry = entry._replace(number=(self.entries[-1].number or entry.number) + 1)
        self.entries.append(entry)
        self._last_cell = cell

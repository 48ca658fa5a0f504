"""A span is a stretch of the message with a role. Stages 2 to 5 work on lists of them."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from bot.domain.people import Person
from bot.parsers.message.sheets import could_be_frame


class Role(StrEnum):
    WORD = auto()  # a word or phrase, which must be harmless where it stands
    NAME = auto()
    POSSIBLE_NAME = auto()  # a new guest, or a word
    NUMBER = auto()  # a total or a frame
    TOTAL = auto()
    MARKS = auto()  # a group that is not yet part of a sheet
    SHEET = auto()
    SUM = auto()
    CLAIM = auto()  # the screen's total for a sheet
    HANDICAP = auto()
    WRONG_TOTAL = auto()  # the 154 in "145 not 154"
    DETAIL = auto()  # explained, and no game: a lane, an average, a venue
    DATE = auto()
    GAME = auto()
    MISSED_GAME = auto()
    GAME_COUNT = auto()
    ORDINAL = auto()  # a game number or a rank
    TEAM = auto()
    DASH = auto()  # a miss, a skipped game or punctuation
    COLON = auto()
    SIGN = auto()
    COMMA = auto()
    STOP = auto()
    LINE = auto()


SCORES = frozenset([Role.NUMBER, Role.TOTAL, Role.MARKS, Role.SHEET])
FIGURES = SCORES | {Role.SUM, Role.CLAIM, Role.HANDICAP}
BREAKS = frozenset([Role.COMMA, Role.STOP, Role.LINE])
PAUSES = frozenset([Role.COLON, Role.DASH, Role.SIGN])


class Span(NamedTuple):
    role: Role
    start: int
    end: int
    text: str
    key: str  # `text` as the word lists spell it
    value: int = 0  # of a figure, a game number or a count; 1 if a possible name probably is one
    person: Person | None = None

    @property
    def is_textual(self) -> bool:
        return self.role is Role.WORD or self.role is Role.NAME

    @property
    def is_total(self) -> bool:
        """True for a number that cannot be a frame."""
        return self.role is Role.TOTAL or (self.role is Role.NUMBER and not could_be_frame(self.value))

    def with_role(self, role: Role) -> Span:
        return self._replace(role=role)


BOUNDARY = Span(Role.LINE, 0, 0, "", "")  # stands before and after every list


def build_span(role: Role, text: str, start: int, end: int, value: int = 0, person: Person | None = None) -> Span:
    content = text[start:end]
    return Span(role, start, end, content, content.lower().replace("’", "").replace("'", ""), value, person)


def get_span(spans: Sequence[Span], index: int) -> Span:
    return spans[index] if 0 <= index < len(spans) else BOUNDARY


def get_last(spans: Sequence[Span]) -> Span:
    return spans[-1] if spans else BOUNDARY


def select_spans(spans: Iterable[Span], roles: Container[Role]) -> list[Span]:
    return [span for span in spans if span.role in roles]


def skip_spans(spans: Sequence[Span], index: int, is_skipped: Callable[[Span], bool], step: int = 1) -> int:
    """Return the first index from `index` whose span is not skipped. It may be out of range."""
    while 0 <= index < len(spans) and is_skipped(spans[index]):
        index += step
    return index


def split_spans(spans: Iterable[Span], terminators: Container[Role]) -> Iterator[list[Span]]:
    """Each segment includes its terminator."""
    segment = []
    for span in spans:
        segment.append(span)
        if span.role in terminators:
            yield segment
            segment = []
    if segment:
        yield segment


def rewrite_spans(spans: Sequence[Span], match: Callable[[int], Span | None]) -> list[Span]:
    """Call `match` at each index. A span that it returns replaces all those that it covers."""
    result: list[Span] = []
    for index, span in enumerate(spans):
        if not result or span.start >= result[-1].end:
            result.append(match(index) or span)
    return result

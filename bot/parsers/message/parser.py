"""Run the stages of the message parser."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from bot.domain.entries import Entry
from bot.domain.interpretations import MAX_INTERPRETATIONS, Doubt, Intent, Interpretation, ParseResult
from bot.domain.people import Person
from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.message.accounting import check_leftovers
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.clauses import split_clauses
from bot.parsers.message.dates import require_nights
from bot.parsers.message.entities import find_entities
from bot.parsers.message.guests import choose_names
from bot.parsers.message.intent import extract_intent, is_dispute
from bot.parsers.message.labels import assign_labels
from bot.parsers.message.lexer import normalize_text, tokenize
from bot.parsers.message.lexicon import OBJECT_MARKERS, Harmlessness, get_harmlessness
from bot.parsers.message.names import Roster
from bot.parsers.message.resolver import assign_bowlers
from bot.parsers.message.selection import select_games
from bot.parsers.message.sheets import InvalidSheetError, try_parse_game
from bot.parsers.message.spans import BREAKS, Role, Span, select_spans
from bot.parsers.message.teams import mark_team_headings
from bot.parsers.message.validation import build_entries

_MAX_REVERSALS = 5
_PLAIN_TOTAL_PATTERN = re.compile(r"[12][0-9][0-9]")
_PLAIN_SHEET_PATTERN = re.compile(r"[-0-9X/ ]{12,64}")


class Caption(NamedTuple):
    """The text that accompanies a photo."""

    nights: list[str]  # that its first date can mean
    people: list[Person]  # empty unless it has nothing but names and dates


def parse_message(
    text: str, poster: Person, tonight: str, known_names: Mapping[str, Person], *, is_what_if: bool = False
) -> ParseResult:
    """Each bowler's entries are together and in order. `known_names` maps name keys to the board's bowlers.

    With `is_what_if`, nothing will be recorded: every number counts, and a lone 72 is a frame.
    Raises UserError or InvalidSheetError.
    """
    if score := _parse_plain_score(text):
        return ParseResult([Interpretation([Entry(poster, score, tonight)])], intent=Intent(is_unnamed=not score.sheet))
    roster, normalized = Roster(poster, known_names), normalize_text(text)
    spans, intent = extract_intent(find_entities(tokenize(normalized), normalized, roster), text)

    def build_interpretation(reversed_doubt: Doubt | None) -> tuple[list[Entry], Assumptions]:
        assumptions = Assumptions(reversed_doubt, is_what_if)
        return _resolve_spans(spans, normalized, roster, tonight, assumptions), assumptions

    entries, assumptions = build_interpretation(None)
    interpretations, doubts = [Interpretation(entries)], list(assumptions.doubts)
    for doubt in [] if is_what_if else assumptions.guesses[:_MAX_REVERSALS]:
        with suppress(InvalidSheetError, UserError):
            alternative, _ = build_interpretation(doubt)
            if _have_same_games(alternative, entries):
                doubts.remove(doubt)
            elif alternative and not any(_have_same_games(alternative, other.entries) for other in interpretations):
                interpretations.append(Interpretation(alternative, doubt))
    # An unfinished game is not recorded, so it needs no preview.
    if is_what_if or not any(entry.score.is_finished for option in interpretations for entry in option.entries):
        return ParseResult(interpretations[:1], intent=intent)
    return ParseResult([option for option in interpretations if option.entries][:MAX_INTERPRETATIONS], doubts, intent)


def parse_caption(text: str, poster: Person, tonight: str, known_names: Mapping[str, Person]) -> Caption:
    """Raises UserError for a date that matches no past night."""
    normalized = normalize_text(text)
    spans = find_entities(tokenize(normalized), normalized, Roster(poster, known_names), is_name_list=True)
    dates = select_spans(spans, [Role.DATE])
    is_name_list = all(span.person or _is_filler(span) for span in spans)
    people = [span.person for span in spans if span.person and is_name_list]
    return Caption(require_nights(dates[0].text, tonight) if dates else [], people)


def is_correcting_reply(text: str) -> bool:
    """Return True if a reply to the bot, without a command, has a score and no other words than a correction's."""
    with suppress(UserError):
        normalized = normalize_text(text)
        spans, intent = extract_intent(find_entities(tokenize(normalized), normalized, Roster(Person(""), {})), text)
        return is_dispute(spans, intent.kind.is_correction)
    return False


def _is_filler(span: Span) -> bool:
    is_link = get_harmlessness(span.key) is Harmlessness.LINK and span.key not in OBJECT_MARKERS
    return is_link or span.role in (Role.DATE, Role.DETAIL, *BREAKS)


def _parse_plain_score(text: str) -> Score | None:
    """A fast path for the commonest posts: one total, or one finished sheet."""
    if _PLAIN_TOTAL_PATTERN.fullmatch(text):
        return Score(int(text))
    game = try_parse_game(text) if _PLAIN_SHEET_PATTERN.fullmatch(text) and ("X" in text or "/" in text) else None
    return Score.from_game(game) if game and game.is_complete else None


def _resolve_spans(spans: list[Span], text: str, roster: Roster, tonight: str, assumptions: Assumptions) -> list[Entry]:
    spans = mark_team_headings(choose_names(spans, roster, assumptions), text)
    clauses = split_clauses(spans)
    rows = select_games(assign_bowlers(clauses, roster.poster, assumptions), spans, assumptions)
    if not rows:
        return []
    entries = build_entries(rows, assign_labels(rows, spans, tonight, assumptions), text, roster.poster, assumptions)
    check_leftovers(spans, clauses, entries, assumptions)
    return entries


def _have_same_games(entries: list[Entry], others: list[Entry]) -> bool:
    """Ignores whether tonight's date was stated."""
    return [entry._replace(is_dated=False) for entry in entries] == [entry._replace(is_dated=False) for entry in others]

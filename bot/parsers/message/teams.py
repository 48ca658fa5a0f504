"""Find team headings, and give each bowler a side."""

from bot.domain.people import MAX_NAME_LENGTH, sanitize_text
from bot.parsers.message import lexicon
from bot.parsers.message.lexicon import SYNTAX
from bot.parsers.message.resolver import Row
from bot.parsers.message.spans import Role, Span, build_span, get_span, rewrite_spans, select_spans, skip_spans

_MAX_TITLE_WORDS = 4


def mark_team_headings(spans: list[Span], text: str) -> list[Span]:
    """A heading is a few words and a colon or a line break, directly before a name. It takes two to make teams."""

    def match_heading(index: int) -> Span | None:
        if get_span(spans, index - 1).role is Role.WORD and spans[index - 1].key not in SYNTAX.versus:
            return None
        end = skip_spans(spans, index, lambda span: span.role is Role.WORD and span.key not in SYNTAX.versus)
        name_index = skip_spans(spans, end, lambda span: span.role in (Role.COLON, Role.LINE))
        is_title = 0 < end - index <= _MAX_TITLE_WORDS and all(map(_could_be_in_title, spans[index:end]))
        if is_title and name_index > end and get_span(spans, name_index).person:
            return build_span(Role.TEAM, text, spans[index].start, spans[end - 1].end)
        return None

    marked = rewrite_spans(spans, match_heading)
    headings = select_spans(marked, [Role.TEAM])
    first_name = next((span for span in spans if span.person), None)
    return marked if len(headings) > 1 and first_name and headings[0].start < first_name.start else spans


def assign_sides(rows: list[Row], spans: list[Span]) -> dict[int | str, tuple[int, str | None]]:
    """Return each bowler's side and team name. Sides take two headings or one `vs`, and several bowlers on one."""
    starts = {row.person.identity: row.figures[0].start for row in reversed(rows)}
    teams = {span.start: sanitize_text(span.text)[:MAX_NAME_LENGTH] for span in select_spans(spans, [Role.TEAM])}
    names = list(dict.fromkeys(teams.values()))
    versus = [span.start for span in spans if span.key in SYNTAX.versus and span.start < max(starts.values())]
    sides: dict[int, tuple[int, str | None]]  # by start offset
    if len(names) > 1 and min(teams) < min(starts.values()):
        sides = {start: (names.index(name) + 1, name) for start, name in teams.items()}
    elif len(versus) == 1:
        sides = {-1: (1, None), versus[0]: (2, None)}
    else:
        return {}
    result = {identity: sides[max(offset for offset in sides if offset < start)] for identity, start in starts.items()}
    return result if 1 < len(set(result.values())) < len(result) else {}


def _could_be_in_title(span: Span) -> bool:
    """A word that qualifies scores, such as "practice", makes no team name."""
    return bool(lexicon.get_harmlessness(span.key)) or not lexicon.is_vocabulary(span.key)

"""Stage 3: group spans into clauses, one for each run of figures."""

from typing import NamedTuple

from bot.parsers.message import lexicon
from bot.parsers.message.lexicon import INTENT, PEOPLE, SYNTAX, Harmlessness
from bot.parsers.message.spans import BREAKS, FIGURES, PAUSES, Role, Span, get_span, select_spans, skip_spans


class Clause(NamedTuple):
    lead: list[Span]  # everything since the previous clause's figures, or since its `owner`
    figures: list[Span]  # with the punctuation between them
    trail: list[Span]  # everything up to the next clause's figures
    owner: Span | None = None  # a name that follows its scores: `120 for Dave`
    is_last: bool = False

    @property
    def sentence_lead(self) -> list[Span]:
        """The part of `lead` in the figures' own sentence."""
        start = skip_spans(self.lead, len(self.lead) - 1, lambda span: span.role not in BREAKS, step=-1)
        return self.lead[start + 1 :]


def split_clauses(spans: list[Span]) -> list[Clause]:
    runs = _split_runs(spans)
    clauses: list[Clause] = []
    lead = runs[0].lead if runs else []
    for run, name in zip(runs, _find_trailing_names(runs), strict=True):
        clause = run._replace(lead=lead, is_last=run is runs[-1])
        has_subject = any(span.person and not _is_object(lead, span) for span in clause.sentence_lead)
        joints = [index for index, span in enumerate(run.figures) if span.role in (Role.COMMA, Role.WORD, Role.DASH)]
        lead = run.trail
        # "Dave 120 and 98 for Sue", or just "Dave 120 - 98 Sue"
        is_pair = len(runs) == 1 and len(select_spans(run.figures, FIGURES)) == 2
        if name and has_subject and joints and (is_pair or _has_preposition(run.trail, name)):
            clauses.append(clause._replace(figures=run.figures[: joints[-1]], trail=[]))
            clause, has_subject = clause._replace(lead=[], figures=run.figures[joints[-1] + 1 :]), False
        if name and not has_subject:
            clause, lead = clause._replace(owner=name), run.trail[run.trail.index(name) + 1 :]
        clauses.append(clause)
    return clauses


def is_object(spans: list[Span], index: int) -> bool:
    """Return True if a preposition or a verb precedes the name at `index`."""
    previous = get_span(spans, skip_spans(spans, index - 1, lambda span: span.key == "the", step=-1))
    return previous.key in lexicon.OBJECT_MARKERS and spans[index].key not in PEOPLE.subject_pronouns - {"my"}


def _is_object(spans: list[Span], name: Span) -> bool:
    return is_object(spans, spans.index(name))


def _split_runs(spans: list[Span]) -> list[Clause]:
    runs: list[Clause] = []
    gap: list[Span] = []  # the same list is one run's trail and the next one's lead
    for span in spans:
        if span.role not in FIGURES:
            gap.append(span)
        elif runs and all(map(_is_joint, gap)):
            runs[-1].figures.extend([*gap, span])
            gap.clear()
        else:
            lead, gap = gap, []
            runs.append(Clause(lead, [span], gap))
    return runs


def _is_joint(span: Span) -> bool:
    return span.role in PAUSES or span.role is Role.COMMA or span.key in SYNTAX.list_joints or span.key == "to"


def _find_trailing_names(runs: list[Clause]) -> list[Span | None]:
    """For each run, return a name that follows it and has no later score to take."""
    names: list[Span | None] = []
    for run in reversed(runs):
        trail = [span for span in run.trail if span.role not in PAUSES and span.key not in SYNTAX.units]
        first, second = get_span(trail, 0), get_span(trail, 1)
        if first.key in SYNTAX.owner_prepositions:
            is_possessor = second.key == "my" or second.text.endswith(("'s", "’s"))
            names.append(second if second.person and not is_possessor else None)
        elif first.key in INTENT.copulas and second.person and second.text.endswith(("'s", "’s")):
            names.append(second)
        elif not first.person or first.key in PEOPLE.subject_pronouns or get_span(run.trail, 1).role is Role.COLON:
            names.append(None)
        elif len(trail) == 1 and names:  # between two scores, it goes the same way as the next name
            names.append(first if names[-1] else None)
        else:
            is_aside = run is runs[-1] and lexicon.get_harmlessness(second.key) is Harmlessness.LINK
            is_closed = second.role in (*BREAKS, Role.DATE) or second.key in SYNTAX.list_joints
            names.append(first if is_aside or is_closed else None)
    return names[::-1]


def _has_preposition(trail: list[Span], name: Span) -> bool:
    return get_span(trail, trail.index(name) - 1).key in SYNTAX.owner_prepositions

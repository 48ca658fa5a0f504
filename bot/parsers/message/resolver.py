"""Stage 4: give each clause's figures a bowler."""

from typing import NamedTuple

from bot.domain.interpretations import DoubtKind
from bot.domain.people import Person
from bot.errors import UserError
from bot.parsers.message.accounting import list_unexplained
from bot.parsers.message.assumptions import Assumptions
from bot.parsers.message.clauses import Clause, is_object
from bot.parsers.message.lexicon import PEOPLE, SYNTAX, Harmlessness, get_harmlessness
from bot.parsers.message.spans import BREAKS, FIGURES, PAUSES, Role, Span, get_last, get_span, select_spans
from scoring.rules import PERFECT_SCORE


class Row(NamedTuple):
    """Consecutive figures of one bowler."""

    person: Person
    figures: list[Span]  # with the punctuation between and around them
    clause: Clause
    is_named: bool = True  # False if it continues the previous row, or is the poster's by default


def assign_bowlers(clauses: list[Clause], poster: Person, assumptions: Assumptions) -> list[Row]:
    """Figures go to the name after them, the names before them, the last ones named, or the poster.

    Raises UserError if names and scores do not pair up.
    """
    rows: list[Row] = []
    people = [poster]
    for clause in clauses:
        if match_rows := _pair_match(clause, poster):
            rows += match_rows
        elif clause.owner and _accept_owner(clause, clause.owner, len(clauses) == 1, assumptions):
            assert clause.owner.person
            rows.append(Row(clause.owner.person, clause.figures, clause))
            people = [poster]
        elif subjects := _find_subjects(clause, rows, poster, assumptions):
            people = subjects
            rows += _distribute_scores(clause, people, is_named=True)
        elif len(people) == 1 and rows and _is_footer(clause):
            rows += _convert_footer(clause, people[0], assumptions)
        else:
            people = _resolve_unnamed(clause, rows, people, assumptions)
            rows += _distribute_scores(clause, people, is_named=False)
    return rows


def _pair_match(clause: Clause, poster: Person) -> list[Row]:
    """In `Raj beat me 156-131` and `lost to Raj 156 to 131`, the winner has the higher score."""
    lead = [span for span in clause.sentence_lead if span.role not in PAUSES]
    verb, scores = get_span(lead, len(lead) - 2).key, select_spans(clause.figures, [Role.NUMBER])
    if verb not in SYNTAX.winning_verbs | SYNTAX.losing_verbs or not get_last(lead).person or len(scores) != 2:
        return []
    if len(lead) == 2 and len(clause.lead) == 2 and clause.lead[0].start:  # it follows the winner's own scores
        return []
    people = [poster, *(span.person for span in lead if span.person)][-2:]
    if people[0] == people[1]:
        raise _build_unpaired_error()
    scores.sort(key=lambda span: span.value, reverse=verb in SYNTAX.winning_verbs)
    return [Row(person, [score], clause) for person, score in zip(people, scores, strict=True)]


def _accept_owner(clause: Clause, owner: Span, is_only_clause: bool, assumptions: Assumptions) -> bool:
    """A mention straight after the only score may just call for that member's attention."""
    is_bare_mention = owner is clause.trail[0] and owner.text.startswith(("<", "@"))
    return not (is_only_clause and is_bare_mention) or _accept_subject(owner, assumptions)


def _accept_subject(name: Span, assumptions: Assumptions) -> bool:
    assert name.person
    return assumptions.accept_guess(DoubtKind.OWNER, name.person.name)


def _find_subjects(clause: Clause, rows: list[Row], poster: Person, assumptions: Assumptions) -> list[Person]:
    """Return the last name in the clause's lead that can own its figures, with any listed before it."""
    lead, start = clause.lead, len(clause.lead)
    for index, span in reversed(list(enumerate(lead))):
        if span.key in PEOPLE.third_person and span in clause.sentence_lead:
            earlier_spans = [*(name for row in rows for name in row.clause.lead), *lead[:index]]
            earlier = [name.person for name in earlier_spans if name.person]
            if others := list(dict.fromkeys(person for person in reversed(earlier) if person != poster)):
                if len(others) > 1:
                    assumptions.add_doubt(DoubtKind.UNKNOWN_WORD, span.text)
                return others[:1]
        if not span.person or index >= start:
            continue
        start, gap = _find_list_start(lead, index), lead[index + 1 :]
        is_company = get_span(lead, start - 1).key not in SYNTAX.other_prepositions and select_spans(gap, BREAKS)
        if is_object(lead, start) and (is_company or get_span(gap, 0).key in SYNTAX.conjunctions | {"with"}):
            continue  # "went with Dave and got 142"
        if span.key == "my" and is_object(lead, start):  # "beat my 150" may be about an old game
            assumptions.add_doubt(DoubtKind.UNKNOWN_WORD, lead[start - 1].text)
        if _is_plain_subject(clause, start, gap, follows_scores=bool(rows)) or _accept_subject(span, assumptions):
            return list(dict.fromkeys(name.person for name in lead[start : index + 1] if name.person))
    return []


def _is_plain_subject(clause: Clause, start: int, gap: list[Span], follows_scores: bool) -> bool:
    """`gap` lies between the names and the figures."""
    lead = clause.lead
    if is_object(lead, start):
        return follows_scores and start == 1 and not gap  # "Dave 120 beat Sue 98"
    if select_spans(gap, BREAKS) and lead[start].key not in PEOPLE.self:  # "Dave:\n120", but not "nice one Dave! 120"
        is_alone = get_span(lead, start - 1).role is not Role.WORD
        return is_alone and all(span.key in SYNTAX.score_verbs for span in select_spans(gap, [Role.WORD]))
    if lead[start].key in PEOPLE.self:
        earlier_indexes = range(len(lead) - len(clause.sentence_lead), start)  # "Dave got me with a 170"
        return not any(
            lead[index].person not in (None, lead[start].person) and not is_object(lead, index)
            for index in earlier_indexes
        )
    is_possessor = lead[start].text.endswith(("'s", "’s")) and get_span(gap, 0).role is Role.WORD
    if is_possessor and get_harmlessness(gap[0].key) < Harmlessness.LINK:  # "wore Dave's shoes and got 159"
        return False
    return set(gap).isdisjoint(list_unexplained(clause))


def _find_list_start(lead: list[Span], end: int) -> int:
    """A comma before a sentence, as in "played Dave, I got 142", does not make a list."""
    start = end
    commas_join = get_span(lead, end + 1).key not in SYNTAX.score_verbs
    for index, span in reversed(list(enumerate(lead[:end]))):
        if span.person and not (is_object(lead, index) and lead[end].key in PEOPLE.subject_pronouns):
            start = index
        elif span.key in SYNTAX.list_joints | SYNTAX.versus or span.text == "+":
            commas_join = True
        elif not (commas_join and span.role in (Role.COMMA, Role.DASH)):
            break
    return start


def _is_footer(clause: Clause) -> bool:
    """Match a line such as `Total 323 327` or `Handicap 88 88`, whose label is about each of its numbers."""
    is_labelled = clause.figures[0].role in (Role.SUM, Role.HANDICAP)
    return is_labelled and get_last(clause.lead).role is Role.LINE and len(select_spans(clause.figures, FIGURES)) > 1


def _convert_footer(clause: Clause, person: Person, assumptions: Assumptions) -> list[Row]:
    figures = select_spans(clause.figures, FIGURES)
    if figures[0].role is Role.SUM:
        return [Row(person, [span.with_role(Role.SUM) for span in figures], clause, is_named=False)]
    assumptions.add_doubt(DoubtKind.OMITTED_NUMBER, " ".join(str(span.value) for span in figures))
    return []


def _resolve_unnamed(clause: Clause, rows: list[Row], people: list[Person], assumptions: Assumptions) -> list[Person]:
    """After several bowlers' rows, figures without a name are a score for each of them, or more for the last."""
    everyone = list(dict.fromkeys(row.person for row in rows))
    scores = [span for span in select_spans(clause.figures, [Role.NUMBER, Role.TOTAL]) if span.value <= PERFECT_SCORE]
    if len(everyone) < 2 or len(people) > 1 or not scores or select_spans(clause.figures, [Role.SHEET]):
        return people
    if any(not row.is_named and row.person not in people for row in rows[1:]):  # every bowler's row goes on like this
        return people
    assumptions.add_doubt(DoubtKind.UNNAMED_ROW)
    is_qualified = bool(list_unexplained(clause))
    return everyone if len(select_spans(clause.figures, FIGURES)) == len(everyone) and not is_qualified else people


def _distribute_scores(clause: Clause, people: list[Person], is_named: bool) -> list[Row]:
    """One bowler takes all the figures. Several take one each."""
    if len(people) == len(clause.figures) == 1 and get_span(clause.trail, 0).key in SYNTAX.repeats:
        return [Row(people[0], clause.figures * 2, clause, is_named)]
    if len(people) == 1:
        dash_before, dash_after = (
            select_spans(clause.lead[-1:], [Role.DASH]),
            select_spans(clause.trail[:1], [Role.DASH]),
        )
        return [Row(people[0], [*dash_before, *clause.figures, *dash_after], clause, is_named)]
    figures = select_spans(clause.figures, FIGURES)
    if figures[0].role is Role.SUM:  # a table's last line
        figures = [span.with_role(Role.SUM) for span in figures]
    if len(figures) == 1 and any(span.key in SYNTAX.each for span in [*clause.lead, *clause.trail[:1]]):
        figures *= len(people)
    if len(figures) != len(people):
        raise _build_unpaired_error()
    return [Row(person, [figure], clause) for person, figure in zip(people, figures, strict=True)]


def _build_unpaired_error() -> UserError:
    advice = "Put each name before its own score, as in `Me 142 Dave 120`. A team's sum is no game."
    return UserError("I cannot tell what each bowler scored.", advice)

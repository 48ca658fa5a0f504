"""Parse the arguments of `!need` into a request and any games that were typed."""

import re

from bot.client.context import Context
from bot.commands.argument_text import MARK_PATTERN, NAME_MASK, NUMBER_PATTERN, ArgumentText, load_argument_text
from bot.commands.score_arguments import parse_what_if
from bot.domain.entries import Entry
from bot.domain.people import Person
from bot.domain.periods import ALL_TIME
from bot.domain.prospects import NeedRequest, TargetKind
from bot.domain.scores import Score
from bot.errors import UserError
from bot.parsers.message.sheets import could_be_frame
from bot.services.careers import load_stats
from scoring.rules import PERFECT_SCORE

_NAME = f"{NAME_MASK}+"
_TIE = r"(?P<tie>tie|catch|(?<=to )(?:match|equal))(?:\s+up)?(?:\s+with)?"
_BEAT = rf"\b(?:to\s+)?(?:{_TIE}|beat|(?<=to )(?:top|pass)|overtake|vs\b\.?|versus|against)"
_RIVAL_PATTERN = re.compile(rf"{_BEAT}(?!\w)", re.IGNORECASE)
_TOTAL_TO_BEAT_PATTERN = re.compile(
    rf"{_BEAT}\s+(?:an?\s+|(?:{_NAME}|\w+['’]s)\s+(?=[0-9]{{3}}|[0-9]+\W*\z))?(?P<total>[0-9]{{2,3}})(?![\w/-])",
    re.IGNORECASE,
)
_RECORD_TO_BEAT_PATTERN = re.compile(
    rf"{_BEAT}\s+(?P<name>{_NAME})\s+(?:personal\s+)?(?:(?P<average>average|avg)|best|pb|record|high)\b", re.IGNORECASE
)
_AVERAGE_PATTERN = re.compile(r"\b(?:averag(?:e|ing)|avg|ave)\b", re.IGNORECASE)
_AVERAGE_NOISE_PATTERN = re.compile(r"\bfrom\s+[0-9]+|\b[0-9]+\s+(?:more\s+)?games?\b", re.IGNORECASE)
_INCREASE_PATTERN = re.compile(
    r"\b(?:by\s+(?=[0-9])|up\s+(?=[0-9])|(?=[0-9]+\s+(?:pin|point)))([0-9]{1,2})\b", re.IGNORECASE
)
_MARGIN_PATTERN = re.compile(r"\bby\s+(?:at least\s+|(more than|over)\s+)?([0-9]{1,3})\b", re.IGNORECASE)
_KEEP_PATTERN = re.compile(r"\b(?:keep|hold|maintain|stay|not)\b", re.IGNORECASE)
_NIGHT_PATTERN = re.compile(r"\b(?:tonight|today|the night)\b", re.IGNORECASE)
_OVERALL_AVERAGE_PATTERN = re.compile(r"\b(?:my|raise|overall|(?<!tonight)['’]s av\w+)\b", re.IGNORECASE)
_PERIOD_PATTERN = re.compile(r"\b(?:season|week|month|year)\b", re.IGNORECASE)
_SERIES_PATTERN = re.compile(r"\bseries\b", re.IGNORECASE)
_GAME_LABEL_PATTERN = re.compile(r"\b(?:in|for)\s+(?:game|frame)\s+[0-9]+|\b[0-9]+(?:st|nd|rd|th)\b", re.IGNORECASE)
_CUED_TARGET_PATTERN = re.compile(
    r"\b(?:to\s+)?(?:for|get|make|reach|hit|break|to)\s+(?:an?\s+)?([0-9]{3}|(?<!for )[0-9]{2})(?![\w/-])",
    re.IGNORECASE,
)
_LEAD_IN_PATTERN = re.compile(r"\s*+(?:(?:for|to|get|make|reach|hit|an?)\s++)*", re.IGNORECASE)
_FRAME_LENGTH = len("72")
_PERFECT_GAME_PATTERN = re.compile(r"\bperfect\b", re.IGNORECASE)
_FRAMES = r"[\s:=]*+(?:(?:has|have|got|is on|am on|on)\s+)?(?:[-0-9]|x+(?![^\W\d]))"
_FRAMES_AFTER_NAME_PATTERN = re.compile(_FRAMES, re.IGNORECASE)
_RIVAL_FRAMES_PATTERN = re.compile(rf"(?:\s++(?!with\b)[^\W\d]++){{1,3}}{_FRAMES}", re.IGNORECASE)
_TOTALS_BEFORE_FRAMES_PATTERN = re.compile(r"\A(?:[12][0-9][0-9][ ,]+)+(?=[-0-9 ]*+[x/])", re.IGNORECASE)
_TARGET_TEMPLATES = {
    TargetKind.GAME: "{}",
    TargetKind.SERIES: "{} series",
    TargetKind.AVERAGE: "to average {}",
    TargetKind.AVERAGE_INCREASE: "to raise the average by {}",
    TargetKind.NIGHT_AVERAGE: "to average {} tonight",
}


async def parse_need_arguments(ctx: Context, text: str) -> tuple[NeedRequest, list[Entry]]:
    arguments = await load_argument_text(ctx, text)
    arguments.reject_misspelled_name()
    arguments.remove_matches(_GAME_LABEL_PATTERN)
    request, has_rival = await _take_rivals(ctx, arguments)
    if arguments.take_match(_AVERAGE_PATTERN):
        request = _take_average_target(arguments, text)
    else:
        is_series = bool(arguments.take_match(_SERIES_PATTERN))
        target = await _take_target(ctx, arguments) if request.target is None else request.target
        is_series = target is not None and (is_series or target > PERFECT_SCORE + (request.target is not None))
        request = request._replace(target=target, kind=TargetKind.SERIES if is_series else TargetKind.GAME)

    entries = await _parse_games(ctx, arguments.text) if arguments.has_scores else []
    if not entries:
        return _assign_names(ctx, arguments, request), []
    people = {entry.person for entry in entries}
    if has_rival and not request.rivals and len(people) == 1 and ctx.actor.person not in people:
        return request._replace(rival_entries=entries[-1:]), []  # `to beat Dad X 72 X`
    return request, entries


def format_need_request(request: NeedRequest, sender: Person) -> str:
    """Return arguments that parse to `request`."""
    parts = [request.person.name] if request.person and request.person != sender else []
    if request.kind is TargetKind.AVERAGE_INCREASE and not request.target:
        parts.append("to keep the average")
    elif request.target is not None:
        parts.append(_TARGET_TEMPLATES[request.kind].format(request.target))
    if request.rivals:
        rivals = " and ".join("me" if rival == sender else rival.name for rival in request.rivals)
        parts.append(f"to {'beat' if request.margin else 'tie'} {rivals}")
    return " ".join([*parts, f"by {request.margin}"] if request.margin > 1 else parts)


async def _take_rivals(ctx: Context, arguments: ArgumentText) -> tuple[NeedRequest, bool]:
    """Remove a phrase such as "to beat Cy" or "to beat 180". Also returns True if any frames may be a rival's."""
    rival_match = _RIVAL_PATTERN.search(arguments.masked)
    margin = 0 if rival_match and rival_match["tie"] else 1
    if (rival_match or not _AVERAGE_PATTERN.search(arguments.masked)) and (
        match := arguments.take_match(_MARGIN_PATTERN)
    ):
        margin = int(match[2]) + bool(match[1])
    if match := arguments.take_match(_TOTAL_TO_BEAT_PATTERN):
        return NeedRequest(target=await _take_target(ctx, arguments) or int(match["total"]) + margin), False
    if match := arguments.take_match(_RECORD_TO_BEAT_PATTERN):
        people = [name.person for name in arguments.names if name.start == match.start("name")]
        person = people[0] if people else ctx.actor.person
        career = (await ctx.database.read(load_stats, ctx.board_id, person, ALL_TIME)).career
        entry = Entry(career.bowler.person, Score(career.average if match["average"] else max(career.totals)), None)
        return NeedRequest(rival_entries=[entry], margin=margin), False
    match = arguments.take_match(_RIVAL_PATTERN)
    if match is None:
        return NeedRequest(margin=margin), False
    if not _RIVAL_FRAMES_PATTERN.match(arguments.masked, match.end()):
        arguments.require_name_at(match.end())
    rivals: list[Person] = []
    for name in arguments.names:
        has_frames = _FRAMES_AFTER_NAME_PATTERN.match(arguments.masked, name.end)
        is_subject = rivals and name.person == ctx.actor.person  # `to beat Cy, what do I need`
        if name.start >= match.end() and not has_frames and not is_subject:
            rivals.append(name.person)
            arguments.remove_span(name.start, name.end)
    return NeedRequest(rivals=list(dict.fromkeys(rivals)), margin=margin), True


def _take_average_target(arguments: ArgumentText, text: str) -> NeedRequest:
    if _PERIOD_PATTERN.search(arguments.masked):
        raise UserError("I aim only at the all-time average, or at tonight's.", "Leave out the period.")
    arguments.remove_matches(_AVERAGE_NOISE_PATTERN)
    if match := arguments.take_match(_INCREASE_PATTERN):
        return NeedRequest(int(match[1]), TargetKind.AVERAGE_INCREASE)
    if match := arguments.take_match(_CUED_TARGET_PATTERN) or arguments.take_match(NUMBER_PATTERN):
        is_for_night = _NIGHT_PATTERN.search(arguments.masked) and not _OVERALL_AVERAGE_PATTERN.search(text)
        return NeedRequest(int(match[1]), TargetKind.NIGHT_AVERAGE if is_for_night else TargetKind.AVERAGE)
    return NeedRequest(0 if _KEEP_PATTERN.search(arguments.masked) else 1, TargetKind.AVERAGE_INCREASE)


async def _take_target(ctx: Context, arguments: ArgumentText) -> int | None:
    """The target is the only score, or a number before all frames, or one after a word such as "for"."""
    match = NUMBER_PATTERN.search(arguments.masked)
    if match and not MARK_PATTERN.search(before := arguments.masked[: match.start()]):
        target, after = int(match[1]), arguments.masked[match.end() :]
        is_only_score = not MARK_PATTERN.search(after) and not any(map(str.isdigit, before + after))
        precedes_frames = len(match[1]) > _FRAME_LENGTH and MARK_PATTERN.match(after.lstrip())  # `Dave 200 X X`
        is_leading = bool(_LEAD_IN_PATTERN.fullmatch(before))
        if is_leading and await _is_own_first_frame(ctx, target, arguments.text[match.end() :]):
            return None
        if is_only_score or is_leading or precedes_frames:
            arguments.remove_span(0 if is_leading else match.start(), len(arguments.text) - len(after.lstrip(",:?")))
            return target
    if match := arguments.take_match(_CUED_TARGET_PATTERN):
        return int(match[1])
    return PERFECT_SCORE if arguments.take_match(_PERFECT_GAME_PATTERN) else None


async def _is_own_first_frame(ctx: Context, number: int, remainder: str) -> bool:
    """Return True if `number` starts the sender's sheet in a match, as in `81 9- Bo: X 72`."""
    if not could_be_frame(number) or not re.search(r"[0-9xX]", remainder):
        return False
    people = list(dict.fromkeys(entry.person for entry in await parse_what_if(ctx, remainder)))
    return len(people) > 1 and people[0] == ctx.actor.person


async def _parse_games(ctx: Context, text: str) -> list[Entry]:
    return await parse_what_if(ctx, _TOTALS_BEFORE_FRAMES_PATTERN.sub(r"\g<0>\nthen ", text.strip()))


def _assign_names(ctx: Context, arguments: ArgumentText, request: NeedRequest) -> NeedRequest:
    """The first remaining name is whose game it is. Without a target, the others are rivals."""
    people: list[Person] = [name.person for name in arguments.names if arguments.masked[name.start] == NAME_MASK]
    people = list(dict.fromkeys(people))
    if len(people) > 1 and request.target is not None and ctx.actor.person in people:
        people.remove(ctx.actor.person)  # `tell me if Dave can make 200`
    person = people[0] if people else None
    rivals = [*request.rivals, *(people[1:] if request.target is None else [])]
    return request._replace(person=person, rivals=[rival for rival in rivals if rival != (person or ctx.actor.person)])

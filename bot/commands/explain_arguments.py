"""Parse the arguments of `!explain` into typed games, or else a request for stored ones."""

import re

from bot.client.context import Context
from bot.commands.argument_text import MARK_PATTERN, NUMBER_PATTERN, load_argument_text
from bot.commands.score_arguments import parse_what_if
from bot.domain.entries import Entry
from bot.domain.people import Person
from bot.parsers.message.sheets import could_be_frame
from bot.services.game_lookup import LAST_GAME, ExplainRequest

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")
_CARDINALS = ("one", "two", "three", "four", "five", "six")
_GAME_NUMBERS = {"last": LAST_GAME, "latest": LAST_GAME} | {
    word: number for words in (_ORDINALS, _CARDINALS) for number, word in enumerate(words, start=1)
}
_GAME_PATTERN = re.compile(
    rf"""\b(?: (?:game|gm|g)\s*+(?:\#|no\.?|number)?\s*+([0-9]{{1,2}}|{"|".join(_CARDINALS)})
           | ([0-9]{{1,2}}(?=st|nd|rd|th)|{"|".join(_ORDINALS)}|last|latest)(?:st|nd|rd|th)?
             \s+(?:game|one|sheet) )\b""",
    re.IGNORECASE | re.VERBOSE,
)
_NON_SCORE_NUMBER_PATTERN = re.compile(
    r"\b(?:frame|by) [0-9]+|\b[0-9]+(?:st|nd|rd|th| (?:more )?(?:strikes|spares))\b", re.IGNORECASE
)
_CLAIM_PATTERN = re.compile(
    r"""\b(?:but\s+)?(?:(?:the\s+)?(?:screen|machine|monitor|board|computer|lane|alley|tv)\b[^0-9\n]{0,24}?
           | (?:said|says?|show(?:s|ed)?|counted|thought|expected|should(?:n['’]?t)?|not|isn['’]?t)\b[^0-9\n]{0,16}? )
        (?<![\w/-])([0-9]{2,3})(?![\w/-])""",
    re.IGNORECASE | re.VERBOSE,
)
_RIVAL_PATTERN = re.compile(
    r"\b(?:vs?\b\.?|versus\b|against\b|los[et]\s+to\b|beat\b|compared?\s+(?:to|with)\b)", re.IGNORECASE
)
_COMPARISON_PATTERN = re.compile(r"\b(?:lose|lost|loss|win|won|match|compare)\b", re.IGNORECASE)
_MAX_TOTAL_COUNT = 2  # as in "why 137 and not 150"


async def parse_explain_arguments(ctx: Context, text: str) -> tuple[ExplainRequest, list[Entry]]:
    arguments = await load_argument_text(ctx, text)
    arguments.reject_misspelled_name()
    game_match = _GAME_PATTERN.search(arguments.masked)
    arguments.remove_matches(_GAME_PATTERN)
    arguments.remove_matches(_NON_SCORE_NUMBER_PATTERN)
    has_marks = bool(MARK_PATTERN.search(arguments.masked))
    claim_match = arguments.take_match(_CLAIM_PATTERN)
    claimed_total = int(claim_match[1]) if claim_match else None
    totals = list(map(int, NUMBER_PATTERN.findall(arguments.masked)))
    are_frames = bool(totals) and not claim_match and all(map(could_be_frame, totals))
    if has_marks or are_frames or len(totals) > _MAX_TOTAL_COUNT or re.search(r"\d{5}", arguments.masked):
        if claim_match and not MARK_PATTERN.search(claim_match[0]):
            entries = await parse_what_if(ctx, text[: claim_match.start()] + text[claim_match.end() :])
            if len(entries) == 1 and entries[0].score.sheet:
                return ExplainRequest(claimed_total=claimed_total), entries
        if entries := await parse_what_if(ctx, text):
            return ExplainRequest(), entries
        totals = []

    people = list(dict.fromkeys(name.person for name in arguments.names))
    if rival_match := _RIVAL_PATTERN.search(arguments.masked):
        if not totals:
            arguments.require_name_at(rival_match.end())
        people = list(dict.fromkeys([ctx.actor.person, *people])) if len(people) == 1 else people
    game_number = None
    if game_match:
        word = (game_match[1] or game_match[2]).casefold()
        game_number = _GAME_NUMBERS.get(word) or int(word)
    is_comparison = len(people) > 1 or bool(rival_match or _COMPARISON_PATTERN.search(arguments.masked))
    return ExplainRequest(people, game_number, totals, claimed_total, is_comparison), []


def format_explain_request(request: ExplainRequest, sender: Person) -> str:
    """Return arguments that parse to `request`."""
    parts = [" vs ".join("me" if person == sender else person.name for person in request.people)]
    if request.game_number is not None:
        parts.append("last game" if request.game_number == LAST_GAME else f"game {request.game_number}")
    if request.is_comparison and len(request.people) < 2:
        parts.append("the match")
    parts += map(str, request.totals)
    if request.claimed_total is not None:
        parts.append(f"the screen said {request.claimed_total}")
    return ", ".join(filter(None, parts))

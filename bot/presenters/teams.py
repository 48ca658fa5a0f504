"""The reply to `!teams`."""

from collections.abc import Sequence

from bot.domain.teams import TeamMember, Teams
from bot.presenters.formatting import escape_markdown, format_count, format_decimal, format_list
from bot.presenters.reply import Reply
from scoring.stats import MIN_RANKED_GAMES, compute_exact_average


def present_teams(teams: Teams) -> Reply:
    members = [*teams.stronger, *teams.weaker]
    newcomers = [member for member in members if not member.game_count]
    if len(newcomers) == len(members):
        lines = [f"Side {letter}: {_format_names(side)}" for letter, side in zip("AB", teams, strict=True)]
        return Reply(["**Nobody has an average yet, so there are no pins to give**", *lines])
    headline = "The sides are level: no pins to give"
    if teams.pins_to_give:
        unit = "a game" if teams.is_even else "a bowler"
        headline = f"Side A gives side B {format_count(teams.pins_to_give, 'pin')} {unit}"
    blocks = [f"**{headline}**"]
    blocks += [f"Side {letter}: {_format_side(side, teams.is_even)}" for letter, side in zip("AB", teams, strict=True)]
    if not teams.is_even:
        blocks.append(f"It is {len(teams.stronger)} against {len(teams.weaker)}, so compare pins per bowler.")
    if newcomers:
        blocks.append(f"No average yet, so taken as the group's {newcomers[0].average}: {_format_names(newcomers)}.")
    if provisional := [member for member in members if 0 < member.game_count < MIN_RANKED_GAMES]:
        blocks.append(f"From fewer than {MIN_RANKED_GAMES} games: {_format_names(provisional)}.")
    return Reply(blocks)


def _format_side(side: Sequence[TeamMember], is_even: bool) -> str:
    terms = [f"{escape_markdown(member.name)} {member.average}" for member in side]
    averages = [member.average for member in side]
    if len(side) == 1:
        return terms[0]
    if is_even:
        return f"{' + '.join(terms)} = **{sum(averages):,}**"
    return f"{', '.join(terms)} · **{format_decimal(compute_exact_average(averages))}** a bowler"


def _format_names(members: Sequence[TeamMember]) -> str:
    return format_list([escape_markdown(member.name) for member in members], max_items=len(members))

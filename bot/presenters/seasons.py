"""Replies to `!season`."""

from collections.abc import Sequence

from bot.domain.nights import add_days
from bot.domain.pagination import ResultPage
from bot.domain.periods import Season
from bot.domain.results import Champions, SeasonCancellation, SeasonStart, SeasonUndoOptions
from bot.presenters.actions import CancelSeason, ConfirmCancelSeason, ReopenSeason, ShowSeasons
from bot.presenters.champions import build_champions_card, describe_season_dates, list_title_lines
from bot.presenters.formatting import escape_markdown, format_count, format_date, format_page_suffix
from bot.presenters.rendering import format_usage
from bot.presenters.reply import Choice, Reply, build_page_buttons

PAGE_SIZE = 3
SEASON_KEPT = Reply(["**The season stays.**"])


def present_started(start: SeasonStart, champions: Champions | None, tonight: str, prefix: str) -> Reply:
    """`champions` are those of the season that this closed."""
    season, replaced, previous = start.season, start.replaced, start.previous
    assert season.season_id and season.first_night
    name, previous_name = escape_markdown(season.title), escape_markdown(previous.title)
    buttons = [Choice("Undo the new season", CancelSeason(season.season_id))]
    if replaced and replaced.first_night == season.first_night:
        return present_renamed(replaced.name, season.title, prefix)
    blocks = [f"**{name} {_describe_event('start', season.first_night, tonight)}.**"]
    if replaced:
        blocks.append(f"Its start was {format_date(replaced.first_night)}.")
        buttons = []
    if not season.is_open:
        blocks.append(f"It runs until {format_date(season.last_night)}.")
    if start.moved_game_count:
        games_text, end_text = format_count(start.moved_game_count, "game"), format_date(previous.last_night)
        blocks.append(f"It takes {games_text} from {previous_name}, which now ends on {end_text}.")
    elif start.keeps_tonight:
        blocks.append(f"Tonight's games stay in {previous_name}.")
    elif previous.last_night > tonight:
        blocks.append(f"{previous_name} runs until {format_date(previous.last_night)}.")
    if champions and champions.holders:
        file, lines = build_champions_card(champions, is_over=True)
        return Reply([*blocks, f"Results of {previous_name}:", *lines], buttons, file=file)
    return Reply(blocks, buttons)


def present_renamed(old_name: str, name: str, prefix: str) -> Reply:
    if old_name == name:
        return Reply([f"**{escape_markdown(name)} has that name already.**"])
    advice = (
        f"{format_usage('season rename', prefix)} followed by “{escape_markdown(f'{name} to {old_name}')}” reverts it."
    )
    return Reply([f"**{escape_markdown(old_name)} is now called {escape_markdown(name)}.**", advice])


def present_undo_options(options: SeasonUndoOptions) -> Reply:
    buttons = []
    if (season := options.reopenable) and season.last_night:
        buttons.append(Choice(f"Reopen {season.name}", ReopenSeason(season.id, season.last_night)))
    if season := options.removable:
        buttons.append(Choice(f"Remove {season.name}", CancelSeason(season.id)))
    return Reply(["**What should I undo?** No game is erased."], buttons)


def present_ended(champions: Champions, tonight: str, prefix: str) -> Reply:
    season = champions.season
    assert season.season_id
    has_champions = champions.holders and season.last_night <= tonight
    file, lines = build_champions_card(champions, is_over=True) if has_champions else (None, [])
    reminder = "Tonight's games still count. " if season.last_night == tonight else ""
    blocks = [
        f"**{escape_markdown(season.title)} {_describe_event('end', season.last_night, tonight)}.**",
        *lines,
        f"{reminder}{format_usage('season new', prefix)} and a name starts the next.",
    ]
    return Reply(blocks, [Choice("Reopen the season", ReopenSeason(season.season_id, season.last_night))], file=file)


def present_reopened(season: Season) -> Reply:
    return Reply([f"**{escape_markdown(season.name)} goes on.**"])


def present_champions(champions: Champions, tonight: str) -> Reply:
    heading = f"**{escape_markdown(champions.season.title)}**, {describe_season_dates(champions.season)}"
    if not champions.holders:
        return Reply([heading, "No games."])
    file, lines = build_champions_card(champions, is_over=champions.season.last_night <= tonight)
    return Reply([heading, *lines], file=file)


def present_cancellation(result: SeasonCancellation) -> Reply:
    season, name = result.season, escape_markdown(result.season.title)
    if result.is_done:
        status = f"{escape_markdown(result.successor.title)} goes on." if result.successor else "No game is erased."
        return Reply([f"**{name} is undone.** {status}"])
    assert season.season_id
    question = f"**Undo {name}, which has {format_count(result.game_count, 'game')}?**"
    buttons = [
        Choice("Undo the season", ConfirmCancelSeason(season.season_id, is_confirmed=True)),
        Choice("Keep it", ConfirmCancelSeason(season.season_id, is_confirmed=False)),
    ]
    return Reply([question, "The games stay on the board, but its standings and titles go."], buttons)


def present_seasons(page_seasons: Sequence[Champions], page: ResultPage, tonight: str, prefix: str) -> Reply:
    if not page_seasons:
        example = format_usage("season new Winter", prefix)
        advice = f"Someone with Manage Messages can start one with {example}. It erases nothing."
        return Reply([f"**This channel has no seasons yet.** {advice}"])
    blocks = [f"**Seasons**{format_page_suffix(page.page_index, page.page_count)}"]
    for champions in page_seasons:
        season, lines = champions.season, list_title_lines(champions)
        status = ", leading" if lines and season.last_night > tonight else ""
        heading = f"\n**{escape_markdown(season.title)}**, {describe_season_dates(season)}{status}"
        blocks.append("\n".join([heading, *(lines or ["No games."])]))
    return Reply(blocks, build_page_buttons(page.page_index, page.page_count, ShowSeasons, "Newer", "Older"))


def _describe_event(verb: str, night: str, tonight: str) -> str:
    """`verb` must be regular, such as "start"."""
    if night < tonight:
        return f"{verb}ed on {format_date(night)}"
    phrases = {tonight: "tonight", add_days(tonight, 1): "tomorrow"}
    return f"{verb}s {phrases.get(night, f'on {format_date(night)}')}"

"""Describe a post's perfect and clean games, records, ranks and input notes."""

from bot.domain.people import Participant
from bot.domain.post_view import PostView
from bot.domain.scores import Score
from bot.presenters.formatting import escape_markdown, format_count, format_ordinal
from bot.presenters.links import describe_matched_members, describe_namesakes, describe_new_guests
from scoring.miscounts import explain_wrong_total
from scoring.rules import PERFECT_SCORE
from scoring.stats import SERIES_LENGTH


def describe_feat(score: Score) -> str | None:
    if score.total == PERFECT_SCORE:
        return "perfect game"
    return "clean game" if score.is_finished and score.tally.clean_games else None


def describe_input(score: Score) -> list[str]:
    """Return the check of the claimed total and the note on non-standard notation, where present."""
    return [note for note in (_describe_claimed_total(score), score.note) if note]


def _describe_claimed_total(score: Score) -> str | None:
    if score.game is None or score.claimed is None:
        return None
    if score.claimed == score.total:
        return f"{score.claimed} is right." if score.is_finished else f"{score.claimed} is right so far."
    if not score.is_finished:
        return f"{score.claimed} can be checked once the sheet is finished."
    cause = explain_wrong_total(score.game, score.claimed)
    mismatch = f"The frames make {score.total}, not {score.claimed}."
    return f"{mismatch} {cause} would give {score.claimed}." if cause else mismatch


def describe_record(view: PostView, bowler: Participant) -> str | None:
    """Return "channel record", "personal best" or None for the best game of `bowler` in the post."""
    if (total := get_best_total(view, bowler)) is None:
        return None
    if _is_channel_record(view, bowler, total):
        return "channel record"
    return "personal best" if total > view.best_totals.get(bowler, PERFECT_SCORE) else None


def describe_standing(view: PostView, bowler: Participant) -> str:
    """Describe any new best game, rank or best series of a post's only bowler."""
    total, previous_best, sentences = get_best_total(view, bowler), view.best_totals.get(bowler), []
    if total is None:
        return ""
    if previous_best is not None and total >= previous_best:
        sentences.append(f"Personal best, up from {previous_best}." if total > previous_best else "Equals their best.")
    if _is_channel_record(view, bowler, total):
        sentences.append("Channel record!")
    has_rivals = any(rival != bowler for rival in view.best_totals)
    if has_rivals and (previous_best is None or total > previous_best):
        sentences.append(f"{_describe_rank(view, bowler)}.")
    if view.series and view.series.previous_best is not None and view.series.pins > view.series.previous_best:
        sentences.append(f"Best series: {view.series.pins}, up from {view.series.previous_best}.")
    elif view.series and len(view.night_games or view.games) > SERIES_LENGTH:
        sentences.append(f"Best three in a row: {view.series.pins}.")
    return " ".join(sentences)


def get_best_total(view: PostView, bowler: Participant) -> int | None:
    return max((game.score.total for game in view.games if game.bowler == bowler and game.is_counted), default=None)


def _describe_rank(view: PostView, bowler: Participant) -> str:
    best_totals = _compute_current_bests(view)
    best_total = best_totals.pop(bowler)
    rivals_ahead = [rival for rival, total in best_totals.items() if total > best_total]
    rank_text = f"{format_ordinal(len(rivals_ahead) + 1)} in this channel"
    if tied_names := [rival.name for rival, total in best_totals.items() if total == best_total]:
        rivals = escape_markdown(tied_names[0]) if len(tied_names) == 1 else format_count(len(tied_names), "other")
        return f"{rank_text}, tied with {rivals}"
    nearest_rival = min(rivals_ahead or best_totals, key=lambda rival: abs(best_totals[rival] - best_total))
    margin = abs(best_totals[nearest_rival] - best_total)
    relation = "behind" if rivals_ahead else "ahead of"
    return f"{rank_text}, {margin} {relation} {escape_markdown(nearest_rival.name)}"


def describe_new_names(view: PostView) -> list[str]:
    namesakes = map(describe_namesakes, view.namesakes)
    return [describe_matched_members(view.changes.members_by_name), describe_new_guests(view.new_guests), *namesakes]


def _compute_current_bests(view: PostView) -> dict[Participant, int]:
    best_totals = dict(view.best_totals)
    for game in view.games:
        if game.is_counted:
            best_totals[game.bowler] = max(game.score.total, best_totals.get(game.bowler, 0))
    return best_totals


def _is_channel_record(view: PostView, bowler: Participant, total: int) -> bool:
    """Return False if the board has no earlier game to compare `total` with."""
    rival_totals = (game.score.total for game in view.games if game.is_counted and game.bowler != bowler)
    return bool(view.best_totals) and total > max([*view.best_totals.values(), *rival_totals])

"""Replies to `!need`: what it takes to reach a target or win a match, and the chance of it."""

import math
from collections.abc import Mapping, Sequence

from bot.domain.contests import group_by_bowler
from bot.domain.people import Participant, Person
from bot.domain.post_view import PostedGame
from bot.domain.prospects import MatchProspects, NeedRequest, Position, TargetKind, compute_prospects
from bot.domain.scores import Score
from bot.errors import UserError
from bot.presenters.formatting import escape_markdown, format_count, format_list, format_sum
from bot.presenters.odds import describe_chance, format_probability
from bot.presenters.reply import Reply
from bot.templates import Usage
from scoring import Game, easiest_finish
from scoring.odds import BowlerRecord, compute_target_probability
from scoring.rules import PERFECT_SCORE
from scoring.stats import SERIES_LENGTH, compute_average, compute_tally, find_best_series

_MAX_LISTED_CONTENDERS = 3
_MIN_SHOWN_TIE_PROBABILITY = 0.005
_AVERAGE_GAME_COUNTS = (10, 30, 100, 300, 1000)  # over which to spread an increase that one series cannot make


def present_need(request: NeedRequest, position: Position) -> Reply:
    if request.target is not None:
        blocks = _describe_targets(request.target, request.kind, position)
        if position.rival_games:
            blocks.append(_describe_rival(max(position.rival_games, key=lambda game: game.score.maximum)))
    else:
        games = [group[-1] for group in group_by_bowler(position.games).values()]
        has_fixed_target = position.rival_games and all(game.score.is_finished for game in position.rival_games)
        if has_fixed_target and len(games) == 1:
            blocks = [_describe_rival_target(games[0], position, request.margin)]
        elif request.margin > 1:
            raise UserError("A margin needs a rival who has finished.", t"Give a total, as in {Usage('need 200')}.")
        else:
            blocks = _describe_match(games + position.rival_games, position.records)
    if position.ignored_total is not None:
        blocks.append(f"-# This assumes that the {position.ignored_total} posted since was another game.")
    return Reply(blocks)


def _describe_match(games: Sequence[PostedGame], records: Mapping[Participant, BowlerRecord]) -> list[str]:
    all_prospects = compute_prospects(games, records)
    contenders = [escape_markdown(item.game.bowler.name) for item in all_prospects if not item.is_eliminated]
    is_over = all(item.game.score.is_finished for item in all_prospects if not item.is_eliminated)
    if all_prospects[0].has_won:
        headline = f"{contenders[0]} has it won"
    else:
        headline = f"{format_list(contenders, _MAX_LISTED_CONTENDERS)} {'tied' if is_over else 'are still in it'}"
    blocks = [f"**{headline}**", *(_describe_prospects(item, is_over) for item in all_prospects)]
    return blocks if is_over or all_prospects[0].has_won else [*blocks, _describe_odds_basis(all_prospects, records)]


def _describe_prospects(prospects: MatchProspects, is_over: bool) -> str:
    score, chance, outlook = prospects.game.score, format_probability(prospects.win_probability), ""
    if prospects.has_won:
        chance, outlook = "100%", " Nobody can match that."
    elif prospects.is_eliminated:
        chance, outlook = "0%", " Shut out."
    elif prospects.can_only_tie:
        chance, outlook = ("tied", "") if is_over else ("0%", " A tie at best.")
    elif prospects.finish and score.game:
        finish_text = _describe_finish(score.game, prospects.finish)
        outlook = f" Sure of winning on {prospects.clinching_total}, which takes {finish_text}"
    progress = f"finished on {score.total}" if score.is_finished else f"has {score.total}, can reach {score.maximum}"
    return f"**{escape_markdown(prospects.game.bowler.name)}** {chance} · {progress}.{outlook}"


def _describe_odds_basis(all_prospects: Sequence[MatchProspects], records: Mapping[Participant, BowlerRecord]) -> str:
    bowlers = [item.game.bowler for item in all_prospects if not item.game.score.is_finished]
    averages = [
        f"{escape_markdown(bowler.name)} {compute_average(*records[bowler])}"
        for bowler in bowlers
        if records[bowler].game_count
    ]
    basis = f"the frames so far and averages: {format_list(averages)}" if averages else "the frames so far"
    tie_probability = 1 - sum(item.win_probability for item in all_prospects)
    tie_text = f" A tie: {format_probability(tie_probability)}." if tie_probability > _MIN_SHOWN_TIE_PROBABILITY else ""
    return f"-# Chances of winning, from {basis}.{tie_text}"


def _describe_rival(game: PostedGame) -> str:
    name, score = escape_markdown(game.bowler.name), game.score
    progress = f"finished on {score.total}" if score.is_finished else f"has {score.total} and can reach {score.maximum}"
    if score.maximum == PERFECT_SCORE:
        return f"{name} {progress}."
    return f"{name} {progress}, so {score.maximum + 1} is sure to win."


def _describe_rival_target(game: PostedGame, position: Position, margin: int) -> str:
    leader = max(position.rival_games, key=lambda rival: rival.score.total)
    verb, suffix = "Beating" if margin else "Matching", f" by {margin}" if margin > 1 else ""
    goal = f"{verb} {escape_markdown(leader.bowler.name)}'s {leader.score.total}{suffix}"
    answer = _describe_game_target(leader.score.total + margin, game.score, position.records[game.bowler], goal)
    return _prefix_name(game.bowler, answer, bowler_count=1)


def _describe_targets(target: int, kind: TargetKind, position: Position) -> list[str]:
    games_by_bowler, blocks = group_by_bowler(position.games), []
    for bowler, games in games_by_bowler.items():
        scores, record = [game.score for game in games], position.records[bowler]
        if kind in (TargetKind.AVERAGE, TargetKind.AVERAGE_INCREASE):
            answer = _describe_average_target(target, kind, scores[-1], record)
        elif kind is TargetKind.NIGHT_AVERAGE:
            length = max(SERIES_LENGTH, sum(score.is_finished for score in scores) + 1)
            answer = _describe_series_target(target * length, scores, record, length)
            answer += f"\n-# {target * length} over {length} games tonight averages {target}."
        elif kind is TargetKind.SERIES or (len(scores) > 1 and scores[-1].is_finished):
            answer = _describe_series_target(target, scores, record)
        else:
            answer = _describe_game_target(target, scores[-1], record)
        blocks.append(_prefix_name(bowler, answer, len(games_by_bowler)))
    return blocks


def _prefix_name(bowler: Participant, answer: str, bowler_count: int) -> str:
    return answer if bowler_count == 1 and isinstance(bowler, Person) else f"{escape_markdown(bowler.name)}: {answer}"


def _describe_average_target(target: int, kind: TargetKind, score: Score, record: BowlerRecord) -> str:
    if not record.game_count:
        raise UserError("There is no average to raise yet.", "It starts with the first finished game.")
    average = compute_average(*record)
    target += average if kind is TargetKind.AVERAGE_INCREASE else 0
    if target > PERFECT_SCORE or (target == PERFECT_SCORE > average):
        return f"**An average of {target} is out of reach.**"
    deficit = target * record.game_count - record.pins
    score = Score.from_game(Game(())) if score.is_finished else score
    game_pins, series_pins = target + deficit, SERIES_LENGTH * target + deficit
    which_game = "this game" if score.sheet else "the next game"
    effect = (
        f"raises the average from {average} to {target}" if deficit > 0 else f"keeps the average at {target} or more"
    )
    if game_pins <= score.total:
        return f"**The average stays at {target} or more,** whatever {which_game} brings. It is {average} now."
    series_text = f"{series_pins} series, {math.ceil(series_pins / SERIES_LENGTH)} a game"
    if score.game and game_pins <= score.maximum:
        chance = format_probability(compute_target_probability(score.game, record, game_pins))
        lines = [f"**{game_pins} in {which_game} {effect}.** Chance: {chance}."]
        if score.sheet and (finish := easiest_finish(score.game, game_pins)):
            lines.append(f"The easiest way is {_describe_finish(score.game, finish)}")
        return "\n".join([*lines, f"Or bowl a {series_text}."])
    if score.game and series_pins <= score.maximum + (SERIES_LENGTH - 1) * PERFECT_SCORE:
        chance = format_probability(compute_target_probability(score.game, record, series_pins, SERIES_LENGTH - 1))
        headline = f"**A {series_text}, {effect}.** Chance: {chance}."
    else:
        headline = f"**No one series {effect}.** That takes {deficit:,} pins above {target}, over any number of games."
    paces = [
        f"{count:,} games at {pace}"
        for count in _AVERAGE_GAME_COUNTS
        if target < (pace := target + math.ceil(deficit / count)) <= PERFECT_SCORE
    ]
    return f"{headline}\n{format_list(paces[:2], conjunction='or')} would do it." if paces else headline


def _describe_series_target(
    target: int, scores: Sequence[Score], record: BowlerRecord, length: int = SERIES_LENGTH
) -> str:
    """A series is `length` consecutive games, so only the latest totals count towards an unmet `target`."""
    live_score = None if scores[-1].is_finished else scores[-1]
    totals = [score.total for score in scores if score.is_finished]
    series_total = sum(totals) if len(totals) < length else find_best_series(totals) or 0
    if series_total >= target:
        return f"**{target} is made,** with {series_total}."
    is_over = len(totals) >= length and live_score is None
    recent_totals = totals[-(length - 1) :]
    pins_needed, remaining_game_count = target - sum(recent_totals), length - len(recent_totals)
    context_suffix = f" after {format_sum(recent_totals)}" if recent_totals else ""
    max_next_total = live_score.maximum if live_score else PERFECT_SCORE
    max_remaining_pins = max_next_total + PERFECT_SCORE * (remaining_game_count - 1)
    if is_over:
        extra_game_note = f" Another game would need {pins_needed}." if pins_needed <= max_remaining_pins else ""
        return f"**{target} was missed by {target - series_total}:** the series is {series_total}.{extra_game_note}"
    if pins_needed > max_remaining_pins:
        max_series_total = sum(recent_totals) + max_remaining_pins
        return f"**{target} is out of reach{context_suffix}.** The maximum is {max_series_total}."
    next_score = live_score or Score.from_game(Game(()))
    chance = _describe_target_chance(pins_needed, next_score, record, remaining_game_count - 1)
    if remaining_game_count > 1:
        game_count_text = format_count(remaining_game_count, "game")
        pins_per_game = math.ceil(pins_needed / remaining_game_count)
        headline = f"**{target} takes {pins_needed} over {game_count_text}{context_suffix}:** {pins_per_game} a game."
        live_note = f"\nThe first is the live game, which has {next_score.total} and can reach {next_score.maximum}."
        return headline + chance + (live_note if next_score.sheet else "")
    headline = f"**{target} takes {pins_needed} in the last game,**{context_suffix}."
    return f"{headline}\n{_describe_game_target(pins_needed, live_score, record)}" if live_score else headline + chance


def _describe_game_target(target: int, score: Score, record: BowlerRecord, goal: str = "") -> str:
    """`goal` replaces `target` as the subject of the headline."""
    if score.total >= target:
        return f"**{goal or target} is already certain.** Even with no more pins, it is {score.total}."
    finish = easiest_finish(score.game, target) if score.game else None
    if score.game is None or finish is None:
        return f"**{goal or target} is out of reach.** The maximum is {score.maximum}."
    headline = f"**{goal} takes {target}.**" if goal else f"**{target} is on.**"
    chance = _describe_target_chance(target, score, record)
    return f"{headline}{chance}\nThe easiest way is {_describe_finish(score.game, finish)}"


def _describe_target_chance(target: int, score: Score, record: BowlerRecord, extra_game_count: int = 0) -> str:
    """Return a sentence with a leading space, or "" if `target` is already reached."""
    if score.game is None or score.total >= target:
        return ""
    return f" {describe_chance(compute_target_probability(score.game, record, target, extra_game_count), record)}"


def _describe_finish(game: Game, finish: Game) -> str:
    """Summarize the balls that `finish` adds to `game`, then list their marks."""
    current_tally, final_tally = compute_tally(game), compute_tally(finish)
    mark_counts = [
        (final_tally.strikes - current_tally.strikes, "strike"),
        (final_tally.spares - current_tally.spares, "spare"),
    ]
    pins = format_count(sum(ball.pins for ball in finish.balls[len(game.balls) :]), "pin")
    required_marks = format_list([format_count(count, noun) for count, noun in mark_counts if count])
    summary = f"{required_marks}, {pins} in all" if required_marks else f"{pins}, with no strike or spare"
    remaining_marks = str(finish).removeprefix(str(game)).strip()
    return f"{summary}:\n`{remaining_marks}` from frame {game.next_turn.frame} makes {finish.total}."

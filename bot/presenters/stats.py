"""Replies to `!stats` and `!versus`."""

from fractions import Fraction
from functools import partial

from bot.domain.careers import count_single_pin_spares
from bot.domain.people import GUEST_SUFFIX
from bot.domain.rankings import Ranking
from bot.domain.results import BowlerStats, Comparison
from bot.presenters.abbreviation import abbreviate_names
from bot.presenters.formatting import (
    escape_markdown,
    format_code_block,
    format_count,
    format_date,
    format_decimal,
    format_percent,
)
from bot.presenters.images.chart import draw_chart
from bot.presenters.links import build_join_button
from bot.presenters.odds import describe_next_game
from bot.presenters.periods import HANDICAP_BASIS_NOTE, format_period_suffix, present_empty_period
from bot.presenters.rankings import format_figure
from bot.presenters.reply import File, Reply
from bot.presenters.tables import PHONE_COLUMNS, escape_code_block
from scoring.odds import BowlerRecord
from scoring.stats import HeadToHead, compute_exact_average, compute_handicap, find_high_series

type MetricValue = int | str | None

_MIN_CHART_GAMES = 3
_PERCENT_WIDTH = len("100%")
_VERSUS_VALUE_WIDTH = 8
_VERSUS_LABEL_WIDTH = PHONE_COLUMNS - 2 * _VERSUS_VALUE_WIDTH


def present_stats(stats: BowlerStats) -> Reply:
    period, career, games, tally = stats
    if not games:
        return present_empty_period(career.bowler, period)
    name, totals, ratios = career.bowler.name, career.totals, _compute_ratios(stats)
    rows = []
    for label, value in _compute_metrics(stats).items():
        if value is not None:
            ratio = ratios.get(label)
            text = f"{ratio[0]}/{ratio[1]} {value:>{_PERCENT_WIDTH}}" if ratio else str(value)
            rows.append(label + text.rjust(PHONE_COLUMNS - len(label)))
    blocks = [
        f"**{escape_markdown(name)} averages {career.average}{format_period_suffix(period)}**",
        format_code_block("\n".join(rows)),
    ]
    if form := career.compute_recent_form():
        change = form.average - career.average
        comparison = f"{abs(change)} {'above' if change > 0 else 'below'}" if change else "level with"
        blocks.append(f"Form: {form.average} over the last {form.game_count} games, {comparison} that average.")
    blocks.append(_describe_handicap_basis(stats))
    if 0 < tally.sheets < len(totals):
        blocks.append(f"Frame figures come from the {format_count(tally.sheets, 'game')} with a sheet.")
    if len(totals) < _MIN_CHART_GAMES:
        return Reply(blocks)
    range_text = f"{format_count(len(totals), 'game')} from {min(totals)} to {max(totals)}"
    alt_text = f"{name}'s scores over time: {range_text}, averaging {career.average}."
    chart = partial(draw_chart, name, totals, format_date(games[0].night), format_date(games[-1].night))
    return Reply(blocks, file=File("scores.png", chart, alt_text))


def present_versus(comparison: Comparison) -> Reply:
    first, second = comparison.first, comparison.second
    for stats in (first, second):
        if not stats.games:
            return present_empty_period(stats.career.bowler, stats.period)
    names = [escape_markdown(stats.career.bowler.name) for stats in (first, second)]
    first_metrics, second_metrics = _compute_metrics(first), _compute_metrics(second)
    averages = [compute_exact_average(stats.career.totals) for stats in (first, second)]
    for metrics, average in zip((first_metrics, second_metrics), averages, strict=True):
        metrics["Average"] = format_figure(Ranking.AVERAGE, average, averages)
    rows = [_format_versus_row("", *_list_column_headings(first, second))]
    rows += [
        _format_versus_row(label, first_metrics[label], second_metrics[label])
        for label in first_metrics
        if {first_metrics[label], second_metrics[label]} != {None}
    ]
    headline = f"{names[0]} and {names[1]} average the same"
    if lead := Fraction(first.career.average - second.career.average) or averages[0] - averages[1]:
        leader, trailer = names if lead > 0 else names[::-1]
        headline = f"{leader} averages {format_decimal(abs(lead))} more than {trailer}"
    blocks = [
        f"**{headline}{format_period_suffix(first.period)}**",
        format_code_block("\n".join(rows)),
        # A game limit can cut a night short, which would change who won it.
        "" if first.period.game_limit else _describe_record("Nights together", comparison.night_record, names),
        _describe_record("Game by game", comparison.game_record, names),
        describe_next_game(
            first.career.bowler.name,
            BowlerRecord(*first.career.lifetime),
            second.career.bowler.name,
            BowlerRecord(*second.career.lifetime),
        ),
    ]
    if difference := second.career.handicap - first.career.handicap:
        giver, receiver = names if difference > 0 else names[::-1]
        blocks.append(f"For a fair game, {giver} gives {receiver} {format_count(abs(difference), 'pin')}.")
    blocks.append(_describe_handicap_basis(first, second))
    return Reply(blocks, [build_join_button(pair) for pair in comparison.namesakes])


def _describe_handicap_basis(*all_stats: BowlerStats) -> str:
    """Return a note if a handicap does not follow from the average beside it."""
    is_derivable = all(stats.career.handicap == compute_handicap(stats.career.average) for stats in all_stats)
    return "" if is_derivable else HANDICAP_BASIS_NOTE


def _describe_record(label: str, record: HeadToHead, names: list[str]) -> str:
    tie_suffix = f", tied {record.tied}" if record.tied else ""
    return f"{label}: {names[0]} won {record.won}, {names[1]} won {record.lost}{tie_suffix}." if any(record) else ""


def _list_column_headings(*all_stats: BowlerStats) -> list[str]:
    names = [escape_code_block(stats.career.bowler.name) for stats in all_stats]
    names = ["guest" if name.endswith(GUEST_SUFFIX) else name for name in names]
    headings = abbreviate_names(dict.fromkeys(names, _VERSUS_VALUE_WIDTH - 1))
    return [headings[name] for name in names]


def _format_versus_row(label: str, *values: MetricValue) -> str:
    cells = ["-" if value is None else str(value) for value in values]
    return label.ljust(_VERSUS_LABEL_WIDTH) + "".join(cell.rjust(_VERSUS_VALUE_WIDTH) for cell in cells)


def _compute_ratios(stats: BowlerStats) -> dict[str, tuple[int, int]]:
    """Return successes and attempts by label."""
    tally = stats.tally
    return {
        "Strikes": (tally.strikes, tally.racks),
        "Spares": (tally.spares, tally.spare_chances),
        "Single pins": count_single_pin_spares(game.sheet for game in stats.games if game.sheet),
        "Splits made": (tally.splits_converted, tally.splits),
    }


def _compute_metrics(stats: BowlerStats) -> dict[str, MetricValue]:
    """Return each metric by label, with None where `stats` has no data for it."""
    career, tally, series = stats.career, stats.tally, find_high_series(stats.career.nights)
    return {
        "Games": len(career.totals),
        "Average": career.average,
        "High game": max(career.totals),
        "High series": series[0] if series else None,
        "Handicap": career.handicap,
        **{label: format_percent(*ratio) for label, ratio in _compute_ratios(stats).items()},
        "First ball": f"{tally.first_ball_pins / tally.racks:.2f}" if tally.sheets else None,
        "Clean games": tally.clean_games if tally.sheets else None,
        "Strike run": tally.longest_run if tally.sheets else None,
    }

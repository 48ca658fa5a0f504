"""Format probabilities."""

from bot.presenters.formatting import escape_markdown, format_count
from scoring.odds import BowlerRecord, compute_next_game_probabilities
from scoring.stats import compute_average


def format_probability(probability: float) -> str:
    """Format the probability of an uncertain event as a whole percentage, which is never 0% or 100%."""
    percent = round(100 * probability)
    return {0: "<1%", 100: ">99%"}.get(percent, f"{percent}%")


def describe_chance(probability: float, record: BowlerRecord) -> str:
    if not record.game_count:
        return f"Chance: {format_probability(probability)}, with no average to go on."
    average, game_count = compute_average(*record), format_count(record.game_count, "game")
    return f"Chance: {format_probability(probability)}, averaging {average} over {game_count}."


def describe_next_game(first_name: str, first: BowlerRecord, second_name: str, second: BowlerRecord) -> str:
    """Return a sentence such as "Chance to win the next game: Ann 68%, Dave 31%". The names are unescaped."""
    first_chance, second_chance = map(format_probability, compute_next_game_probabilities(first, second))
    first_name, second_name = escape_markdown(first_name), escape_markdown(second_name)
    return f"Chance to win the next game: {first_name} {first_chance}, {second_name} {second_chance}."

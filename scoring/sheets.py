"""Entry points for parsing and scoring: try the fast path, then the full parser."""

from scoring import notation, steps
from scoring.errors import UnfinishedSheetError
from scoring.game import Game
from scoring.notation import Sheet


def parse(sheet: Sheet) -> Game:
    """Parse `sheet`, given as text or a list of throws (pin counts or marks).

    The returned game is legal and has at least one ball, but may be incomplete.

    Raises:
        UnreadableSheetError: `sheet` is empty, too long, of the wrong type, or contains an invalid mark.
        ImpossibleSheetError: `sheet` violates the rules, such as a frame of 11 pins.
        AmbiguousSheetError: `sheet` has two interpretations, such as the `10` in `72 10 81`.
    """
    balls = steps.look_up_balls(sheet)
    return Game(balls) if balls else notation.parse_sheet(sheet)


def score(sheet: Sheet) -> int:
    """Return the final score, 0 to 300, of `sheet`: a complete game as text or a list of throws.

    Raises:
        UnreadableSheetError: `sheet` is empty, too long, of the wrong type, or contains an invalid mark.
        ImpossibleSheetError: `sheet` violates the rules.
        AmbiguousSheetError: `sheet` has two interpretations.
        UnfinishedSheetError: `sheet` is legal but incomplete.
    """
    total = steps.look_up_score(sheet)
    return require_complete(notation.parse_sheet(sheet)).total if total is None else total


def require_complete(game: Game) -> Game:
    """Return `game`. Raises UnfinishedSheetError if it is incomplete."""
    if not game.is_complete:
        frame = game.next_turn.frame
        advice = f"It has {game.total} so far, and can reach {game.maximum}."
        raise UnfinishedSheetError(f"The game is not finished: frame {frame} is still to be bowled.", advice, frame)
    return game

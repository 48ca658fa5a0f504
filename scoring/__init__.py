"""Ten-pin bowling rules, notation and statistics. Standard library only, no I/O.

>>> score("X -/ X 5- 8/ 9- X 81 1- 4/X")
137
"""

from scoring.errors import (
    AmbiguousSheetError,
    ImpossibleSheetError,
    SheetError,
    UnfinishedSheetError,
    UnreadableSheetError,
)
from scoring.finish import easiest_finish
from scoring.game import Ball, Frame, Game
from scoring.sheets import parse, score

__all__ = [
    "AmbiguousSheetError",
    "Ball",
    "Frame",
    "Game",
    "ImpossibleSheetError",
    "SheetError",
    "UnfinishedSheetError",
    "UnreadableSheetError",
    "easiest_finish",
    "parse",
    "score",
]

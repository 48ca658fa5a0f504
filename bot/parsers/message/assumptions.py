"""The doubts that arise while one interpretation is built."""

from bot.domain.interpretations import Doubt, DoubtKind


class Assumptions:
    def __init__(self, reversed_doubt: Doubt | None, is_what_if: bool) -> None:
        self._reversed_doubt = reversed_doubt
        self.is_what_if = is_what_if
        self.doubts: list[Doubt] = []
        self.guesses: list[Doubt] = []  # the doubts that have a second interpretation

    def add_doubt(self, kind: DoubtKind, subject: str = "", alternative: str = "") -> None:
        if (doubt := Doubt(kind, subject, alternative)) not in self.doubts:
            self.doubts.append(doubt)

    def accept_guess(self, kind: DoubtKind, subject: str = "", alternative: str = "") -> bool:
        """Record a guess, and return False if this interpretation is the one that reverses it."""
        if (doubt := Doubt(kind, subject, alternative)) not in self.doubts:
            self.doubts.append(doubt)
            self.guesses.append(doubt)
        return doubt != self._reversed_doubt

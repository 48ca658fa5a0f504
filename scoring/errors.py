"""Exceptions raised for invalid sheets."""


class SheetError(ValueError):
    """An invalid sheet. The message is `cause` followed by `advice`, both worded for bowlers.

    `frame` is the invalid frame's number, and `span` the (start, end) offsets of the error in `text`.
    Each is None if it does not apply.
    """

    def __init__(
        self,
        cause: str,
        advice: str = "",
        frame: int | None = None,
        text: str = "",
        span: tuple[int, int] | None = None,
    ) -> None:
        super().__init__(f"{cause} {advice}".strip())
        self.cause = cause
        self.advice = advice
        self.frame = frame
        self.text = text
        self.span = span


class UnreadableSheetError(SheetError):
    """The sheet is empty, too long, of the wrong type, or contains a token that is not a mark."""


class ImpossibleSheetError(SheetError):
    """The sheet violates the rules of ten-pin bowling."""


class AmbiguousSheetError(SheetError):
    """The sheet has two interpretations with different scores."""


class UnfinishedSheetError(SheetError):
    """A final score was requested for an incomplete game."""

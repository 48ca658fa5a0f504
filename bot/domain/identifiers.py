"""Identifier types, so that mypy rejects one passed in place of another."""

from typing import NewType

BoardId = NewType("BoardId", int)  # the Discord ID of the board's channel
BowlerId = NewType("BowlerId", int)
GameId = NewType("GameId", int)
PostId = NewType("PostId", int)  # the Discord ID of the message or interaction
UserId = NewType("UserId", int)  # a Discord user's ID

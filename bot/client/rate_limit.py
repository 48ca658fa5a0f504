"""Limit how many commands one user may send."""

import time
from enum import Enum, auto

from discord.ext.commands import CooldownMapping

_MAX_COMMANDS = 20
_WINDOW_SECONDS = 10


class Admission(Enum):
    ALLOW = auto()
    WARN = auto()
    IGNORE = auto()


class RateLimiter:
    """Allows _MAX_COMMANDS per user per window, then one warning."""

    def __init__(self) -> None:
        self._commands = CooldownMapping[int].from_cooldown(_MAX_COMMANDS, _WINDOW_SECONDS, int)
        self._warnings = CooldownMapping[int].from_cooldown(1, _WINDOW_SECONDS, int)

    def admit_command(self, user_id: int) -> Admission:
        now = time.monotonic()
        if self._commands.update_rate_limit(user_id, now) is None:
            return Admission.ALLOW
        return Admission.WARN if self._warnings.update_rate_limit(user_id, now) is None else Admission.IGNORE

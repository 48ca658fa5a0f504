"""Handlers, one feature per module. Importing a module registers its commands and actions."""

from bot.commands import (
    counting,  # noqa: F401
    erasure,  # noqa: F401
    explain,  # noqa: F401
    export,  # noqa: F401
    fix,  # noqa: F401
    help,  # noqa: F401
    history,  # noqa: F401
    imports,  # noqa: F401
    leaderboard,  # noqa: F401
    links,  # noqa: F401
    need,  # noqa: F401
    night,  # noqa: F401
    score,  # noqa: F401
    season,  # noqa: F401
    stats,  # noqa: F401
    teams,  # noqa: F401
    undo,  # noqa: F401
)

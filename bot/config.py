"""Settings, from the environment or from `.env` in the working directory."""

import io
import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from dotenv.parser import parse_stream

from bot.errors import HostError
from bot.parsers.encoding import decode_text

_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")


@dataclass(frozen=True)
class Settings:
    database_path: Path
    token: str = field(default="", repr=False)
    timezone: ZoneInfo | None = None  # None is the host's
    prefix: str = "!"
    log_level: int = logging.INFO
    backup_path: Path | None = None  # None is a directory beside the database

    @property
    def backup_directory(self) -> Path:
        return self.backup_path or self.database_path.with_name("backups")


def load_settings() -> Settings:
    values = _load_dotenv(Path(".env")) | _drop_blank_values(os.environ)
    data_directory = Path(values.get("RAILWAY_VOLUME_MOUNT_PATH", "data"))
    database = values.get("DATABASE_PATH", str(data_directory / "pinfall.db"))
    for name in ("DATABASE_PATH", "BACKUP_PATH"):
        if not values.get(name, "").isprintable():
            raise HostError(f"{name} has a backslash inside double quotes; take the quotes away.")
    prefix = values.get("COMMAND_PREFIX", "!")
    if not re.fullmatch(r"[^\s`]{1,8}", prefix):
        raise HostError("COMMAND_PREFIX must be 1 to 8 characters, with no space or backtick.")
    level = values.get("LOG_LEVEL", "INFO").upper()
    if level not in _LOG_LEVELS:
        raise HostError(f"LOG_LEVEL must be one of {', '.join(_LOG_LEVELS)}.")
    return Settings(
        _resolve_path(database),
        values.get("DISCORD_TOKEN", "").removeprefix("Bot "),
        _parse_timezone(values["TIMEZONE"]) if "TIMEZONE" in values else None,
        prefix,
        logging.getLevelNamesMapping()[level],
        _resolve_path(values["BACKUP_PATH"]) if "BACKUP_PATH" in values else None,
    )


def _resolve_path(text: str) -> Path:
    return Path(text).expanduser().resolve()


def _drop_blank_values(values: Mapping[str, str]) -> dict[str, str]:
    return {key.upper(): value.strip() for key, value in values.items() if value.strip()}


def _load_dotenv(path: Path) -> dict[str, str]:
    try:
        text = decode_text(path.read_bytes()) if path.exists() else ""
    except OSError as error:
        raise HostError(f"Cannot read {path.resolve()}: {error.strerror}.") from None
    if text is None:
        raise HostError(f"{path.resolve()} is not a text file.")
    values = {}
    for line in parse_stream(io.StringIO(text, newline=None)):
        # Skipping a line could select another database. Its text is not shown, since it may be the token.
        if line.error or (line.key and line.value is None):
            raw_text = line.original.string  # includes any preceding blank lines
            line_number = line.original.line + raw_text[: len(raw_text) - len(raw_text.lstrip())].count("\n")
            raise HostError(f"Line {line_number} of {path.resolve()} is not of the form NAME=value.")
        if line.key and line.value:
            values[line.key] = line.value
    return _drop_blank_values(values)


def _parse_timezone(name: str) -> ZoneInfo:
    zones = {zone.casefold(): zone for zone in available_timezones()}
    try:
        return ZoneInfo(zones[name.casefold().replace(" ", "_")])
    except KeyError:
        raise HostError("TIMEZONE is not a known zone; use a name such as America/Chicago or Europe/London.") from None

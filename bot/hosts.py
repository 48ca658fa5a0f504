"""Refuse to start where the database would be on an ephemeral disk."""

import os
import tempfile
from pathlib import Path

from bot.errors import HostError

_EPHEMERAL_HOSTS = {
    "RAILWAY_PROJECT_ID": (
        "Railway",
        "attach a volume to the service, and leave DATABASE_PATH unset or set it to a file there",
    ),
    "FLY_APP_NAME": (
        "Fly",
        "create a volume, add it under [mounts] in fly.toml, and set DATABASE_PATH to a file there",
    ),
    "DYNO": (
        "Heroku or Dokku",
        "Heroku has no lasting disk; on Dokku, add a volume with storage:mount and set DATABASE_PATH to a file there",
    ),
    "PINFALL_IN_CONTAINER": (
        "Removing this container",
        "mount a volume at /app/data, or set DATABASE_PATH to a file on one",
    ),
}


def require_persistent_disk(database_path: Path) -> None:
    for variable, (host, advice) in _EPHEMERAL_HOSTS.items():
        if os.environ.get(variable) and not _is_on_volume(database_path):
            raise HostError(f"{host} would wipe {database_path} and every game in it: {advice}.")


def _is_on_volume(database_path: Path) -> bool:
    existing = next(path for path in (database_path, *database_path.parents) if os.path.exists(path))  # noqa: PTH110 (never raises)
    ephemeral_paths = (Path.cwd(), Path(__file__).parent, Path(tempfile.gettempdir()), Path(database_path.anchor))
    return existing.stat().st_dev not in {directory.stat().st_dev for directory in ephemeral_paths}

import os
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot import config
from bot.domain.nights import get_night
from bot.errors import HostError
from bot.hosts import require_persistent_disk

DOTENV_TEXT = "# Für Zoë\nDISCORD_TOKEN=abc.def\nexport TIMEZONE = 'america/new york'\nCOMMAND_PREFIX=?\n"


@pytest.fixture(autouse=True)
def isolate_environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_dotenv_loads_in_any_encoding_and_environment_overrides_it(tmp_path, encoding):
    Path(".env").write_text(DOTENV_TEXT, encoding, newline="\r\n")
    os.environ["COMMAND_PREFIX"] = "$"
    assert config.load_settings() == config.Settings(
        tmp_path / "data/pinfall.db", "abc.def", ZoneInfo("America/New_York"), "$"
    )


def test_env_example_matches_defaults():
    defaults = config.load_settings()
    Path(".env").write_bytes((Path(__file__).parents[2] / ".env.example").read_bytes())
    assert config.load_settings() == defaults


@pytest.mark.parametrize(
    ("line", "expected_error"),
    [
        ("LOG_LEVEL=loud", "LOG_LEVEL"),
        ("COMMAND_PREFIX=a b", "COMMAND_PREFIX"),
        ("secret", "Line 1"),
        ('DATABASE_PATH="C:\\new.db"', "quotes"),
    ],
)
def test_invalid_setting_error_names_cause(line, expected_error):
    Path(".env").write_text(line)
    with pytest.raises(HostError, match=expected_error):
        config.load_settings()


def test_night_ends_at_5_am_local_time_across_dst_change():
    timestamps = [datetime(2026, 3, 8, hour, 30, tzinfo=UTC) for hour in (8, 9)]
    assert [get_night(timestamp, ZoneInfo("America/New_York")) for timestamp in timestamps] == [
        "2026-03-07",
        "2026-03-08",
    ]


@pytest.mark.parametrize("variable", ["DYNO", "RAILWAY_PROJECT_ID", "FLY_APP_NAME", "PINFALL_IN_CONTAINER"])
def test_ephemeral_disk_is_rejected(variable):
    database_path = config.load_settings().database_path
    require_persistent_disk(database_path)
    os.environ[variable] = "1"
    with pytest.raises(HostError, match=r"volume.*DATABASE_PATH"):
        require_persistent_disk(database_path)


@pytest.mark.skipif(not os.path.ismount("/dev/shm"), reason="needs a second device")
def test_railway_volume_is_default_database_directory():
    os.environ |= {"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/dev/shm"}
    database_path = config.load_settings().database_path
    assert database_path == Path("/dev/shm/pinfall.db")
    require_persistent_disk(database_path)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_invalid_line_number_includes_blank_lines(newline):
    Path(".env").write_text("DISCORD_TOKEN=abc\n\n\nnot a setting\n", newline=newline)
    with pytest.raises(HostError, match="Line 4 of"):
        config.load_settings()

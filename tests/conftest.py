import pytest
import simcord
from hypothesis import HealthCheck, settings

from tests.support.bot_harness import BotHarness

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def database_path(tmp_path):
    return tmp_path / "pinfall.db"


@pytest.fixture
async def harness(database_path, caplog, monkeypatch):
    """Yield a started `BotHarness`. Teardown checks errors against `expected_errors` and `expected_failures`."""
    monkeypatch.setattr("bot.database.connection.DEFER_SECONDS", 0)
    harness = BotHarness(database_path)
    env = simcord.Env(harness.bot, settle_timeout=30)
    await env.start()
    await harness.populate_guild(env)
    yield harness
    await env.shutdown()
    assert len(env.errors) == harness.expected_errors, env.errors
    harness.bot.database.close()
    assert [
        record.getMessage() for record in caplog.get_records("call") if record.exc_info
    ] == harness.expected_failures

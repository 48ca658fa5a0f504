import sys

import pytest

from tests.support.loopback import TOKEN, run_loopback_server


@pytest.fixture
async def server(tmp_path):
    """Yield a LoopbackServer, then assert that no process logged a traceback or TOKEN."""
    if sys.platform == "win32":
        pytest.skip("these tests require POSIX signals")
    async with run_loopback_server(tmp_path) as server:
        yield server
    for process in server.processes:
        assert "Traceback" not in process.log and TOKEN not in process.log, process.log

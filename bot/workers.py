"""Parse untrusted files in a subprocess, which has a timeout and a memory limit.

ProcessPoolExecutor leaves a resource tracker process running after its workers exit, and passes them the token.
"""

import asyncio
import os
import pickle
import signal
import subprocess
import sys
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from threading import Timer
from typing import Any

from bot.errors import UserError, WorkerError, WorkerTimeoutError

IDLE_TIMEOUT_SECONDS = 120
MAX_MEMORY_BYTES = 2 * 2**30
# These libraries otherwise reserve memory for every visible CPU, which exceeds MAX_MEMORY_BYTES on a large host.
_THREAD_LIMITS = {"OPENBLAS_NUM_THREADS": "1", "OPENCV_FOR_THREADS_NUM": "2"}
# glibc otherwise raises these limits as large blocks are freed, and then keeps such blocks resident.
_ALLOCATOR_LIMITS = {"MALLOC_MMAP_THRESHOLD_": str(4 * 2**20), "MALLOC_TRIM_THRESHOLD_": str(8 * 2**20)}
_LARGE_RESULT_BYTES = 2**20
_NICENESS = 10  # commands take priority


class Worker:
    """Runs one job at a time. The process starts on first use, exits when idle, and is killed on a timeout."""

    def __init__(self, timeout_seconds: float) -> None:
        self.timeout_seconds = timeout_seconds
        self.job_count = 0  # queued or running
        self._executor = ThreadPoolExecutor(1, "worker")  # only this thread starts or stops the process
        self._process: subprocess.Popen[bytes] | None = None
        self._idle_timer: asyncio.TimerHandle | None = None

    async def run[R](self, job: Callable[[], R]) -> R:
        """`job` and its result are pickled. Raises the job's UserError, or WorkerError."""
        loop = asyncio.get_running_loop()
        self.job_count += 1
        try:
            result: R = await loop.run_in_executor(self._executor, self._execute_job, job)
        finally:
            self.job_count -= 1
            if self._idle_timer:
                self._idle_timer.cancel()
            self._idle_timer = loop.call_later(IDLE_TIMEOUT_SECONDS, self._executor.submit, self._stop_process)
        if isinstance(result, UserError | WorkerError):
            raise result
        return result

    def kill_process(self) -> None:
        """Abort the running job, so that shutdown does not wait for it."""
        if process := self._process:
            process.kill()

    def _execute_job(self, job: Callable[[], Any]) -> Any:
        if self._process is None or self._process.poll() is not None:
            self._stop_process()
            self._process = _start_process()
        assert self._process.stdin and self._process.stdout
        timer = Timer(self.timeout_seconds, self._process.kill)
        deadline = time.monotonic() + self.timeout_seconds
        timer.start()
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            pickled_result = pickle.load(self._process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            self._stop_process()
            if time.monotonic() >= deadline:
                return WorkerTimeoutError(f"the worker job exceeded timeout_seconds={self.timeout_seconds}")
            return WorkerError("the worker process exited during a job")
        finally:
            timer.cancel()
        if len(pickled_result) > _LARGE_RESULT_BYTES:  # release the worker's memory before this process grows
            self._stop_process()
        return pickle.loads(pickled_result)

    def _stop_process(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


def _start_process() -> subprocess.Popen[bytes]:
    environment = {name: value for name, value in os.environ.items() if name.upper() != "DISCORD_TOKEN"}
    environment |= _THREAD_LIMITS | _ALLOCATOR_LIMITS
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    command = [sys.executable, "-m", "bot.workers"]
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment, start_new_session=True
    )


def _serve_jobs() -> None:
    signal.signal(
        signal.SIGTERM, signal.SIG_IGN
    )  # a service manager may signal every process; the parent stops this one
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
        os.nice(_NICENESS)
    results = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # anything that a library prints goes to the log
    with suppress(EOFError, BrokenPipeError):  # the parent has exited
        while True:
            pickle.dump(_run_job(pickle.load(sys.stdin.buffer)), results)
            results.flush()


def _run_job(job: Callable[[], Any]) -> bytes:
    try:
        return pickle.dumps(job())
    except UserError as error:
        return pickle.dumps(error)
    except Exception:
        return pickle.dumps(WorkerError(traceback.format_exc()))


# Separate, so that a photo does not wait behind a large workbook.
SPREADSHEET_WORKER = Worker(timeout_seconds=60)
PHOTO_WORKER = Worker(timeout_seconds=40)
ALL_WORKERS = (SPREADSHEET_WORKER, PHOTO_WORKER)

if __name__ == "__main__":
    _serve_jobs()

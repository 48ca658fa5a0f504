"""`make bench`. It requires Linux, and takes under four minutes."""

import asyncio
import tempfile
from pathlib import Path

from tests.benchmarks import library, process
from tests.benchmarks.report import print_header

print_header()
library.run_benchmarks()
# Use the checkout's file system: the system's temporary directory may be a tmpfs, where fsync is a no-op.
with tempfile.TemporaryDirectory(prefix="bench-", dir=".") as working_directory:
    asyncio.run(process.run_benchmarks(Path(working_directory).resolve()))

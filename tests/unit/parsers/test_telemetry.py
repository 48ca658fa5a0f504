"""onnxruntime sends telemetry unless ORT_DISABLE_TELEMETRY=1 is set before its import."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bot.parsers import photo

PROJECT_ROOT = Path(__file__).parents[3]
# Prints the variable when the import is attempted, and exits before the library loads.
IMPORT_PROBE = """
import os, sys

def report_import(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(report_import)
"""


@pytest.mark.skipif(not photo.is_installed(), reason="requires the photo extra")
@pytest.mark.parametrize("inherited_environment", [{}, {"ORT_DISABLE_TELEMETRY": "0"}])
@pytest.mark.parametrize(
    "entry_point",
    ["from bot.cli import main; main(['read', 'README.md'])", "from bot.parsers import photo; photo.parse_photo(b'')"],
)
def test_telemetry_is_disabled_before_onnxruntime_is_imported(entry_point, inherited_environment):
    environment = {
        name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"
    } | inherited_environment
    command = [sys.executable, "-c", IMPORT_PROBE + entry_point]
    assert subprocess.check_output(command, env=environment, cwd=PROJECT_ROOT, text=True).strip() == "1"


def test_only_one_module_imports_onnxruntime():
    import_pattern = re.compile(
        r"""(?:^\s*(?:import|from) |importorskip\(["'])(?:onnxruntime|rapidocr)\b""", re.MULTILINE
    )
    paths = [*PROJECT_ROOT.glob("bot/**/*.py"), *PROJECT_ROOT.glob("tests/**/*.py")]
    assert [path.name for path in paths if import_pattern.search(path.read_text(encoding="utf-8"))] == ["inference.py"]

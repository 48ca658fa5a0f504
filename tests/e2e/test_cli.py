import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.games import G137, G140

PROJECT_ROOT = Path(__file__).parents[2]


def run_pinfall(*arguments, stdin=b"", interpreter_flags=()):
    result = subprocess.run(
        [sys.executable, *interpreter_flags, "-m", "bot", *arguments],
        input=stdin,
        capture_output=True,
        cwd=PROJECT_ROOT,
        timeout=60,
    )
    return result.returncode, result.stdout.decode(), result.stderr.decode()


def test_score_prints_table_without_importing_discord():
    exit_code, stdout, import_log = run_pinfall("score", G137, interpreter_flags=["-X", "importtime"])
    assert exit_code == 0 and "│ 88│107│116│117│  137│" in stdout and stdout.endswith("Total: 137\n")
    assert "scoring" in import_log and "discord" not in import_log


def test_score_accepts_unquoted_sheet_with_leading_miss():
    assert "Total: 0" in run_pinfall("score", *["--"] * 10)[1]
    assert "So far: 30" in run_pinfall("score", "-/ X")[1]
    assert "So far: 30" in run_pinfall("score", "--", "-/ X")[1]


def test_invalid_sheet_exits_with_error():
    exit_code, stdout, stderr = run_pinfall("score", "X 65")
    assert (exit_code, stdout) == (1, "") and stderr.endswith("X 65\n  ^^\n")


def test_score_reads_sheets_from_stdin():
    exit_code, stdout, stderr = run_pinfall("score", stdin=f"{G137}\r\n\r\nX 65\r\n{G140}\r\n".encode("utf-16"))
    assert (exit_code, stdout) == (1, "137\n140\n") and stderr.startswith("Line 3: Frame 2 has 11 pins")


def test_playground_runs_example_then_reads_commands():
    lines = [
        f"!score @Cy {G140}",
        "edit !score @Cy 141",
        "as Cy",
        "press Don't count it",
        *["/help"] * 25,
        "/leaderboard high",
        "wait 24",
        "!score 150",
        "!score 160",
        "reply 2 !undo",
    ]
    exit_code, stdout, stderr = run_pinfall("try", stdin="\n".join(lines).encode())
    assert (exit_code, stderr) == (0, "")
    for expected_text in (
        "Bo bowled 137",
        "Cy bowled 141 (was 140)",
        "Not counted",
        "Bo leads with 137",
        "Off the board: Cy's 150",
    ):
        assert expected_text in stdout


@pytest.mark.skipif(not find_spec("av"), reason="requires simcord's preview extra")
def test_playground_serves_html_with_browser_flag():
    with subprocess.Popen(
        [sys.executable, "-m", "bot", "try", "--browser"], stdout=subprocess.PIPE, text=True, cwd=PROJECT_ROOT
    ) as server:
        try:
            url = server.stdout.readline().split()[1]
            assert url.startswith("http://127.0.0.1:")
            assert b"<html" in build_opener(ProxyHandler({})).open(url, timeout=10).read()
        finally:
            server.terminate()

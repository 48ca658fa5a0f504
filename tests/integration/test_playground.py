"""The terminal playground."""

import io

from bot.playground import run_playground


async def test_terminal_shows_a_cards_figures_and_still_exports_a_file(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("!score Me: 150 160 170\n!export\n!standings\n/averages\n"))
    await run_playground(in_browser=False)
    output = capsys.readouterr().out
    assert "1 Ann" in output and "Hcp" in output and "Average Games" in output
    assert output.count("(attached: ") == 1 and ".csv)" in output

from hypothesis import given
from hypothesis import strategies as st

from bot.domain.night_form import FormRow
from bot.domain.scores import Score
from bot.parsers.form import format_form, parse_form
from tests.support.games import G90, G137, G140

TONIGHT = "2026-01-01"
SHEETS = {G137: 137, G140: 140, G90: 90, " ".join(["81"] * 10): 90, " ".join(["--"] * 10): 0}

score_strategy = st.one_of(
    st.none(),
    st.integers(0, 300).map(Score),
    st.sampled_from([Score.from_stored(total, sheet) for sheet, total in SHEETS.items()]),
)
row_strategy = st.builds(
    FormRow,
    st.sampled_from([TONIGHT, "2025-03-04", "1999-12-31"]),
    st.sampled_from(["Ann", "Uncle Bob", "R2D2", "May 5", "X", "李", "Dr: No", "Ann (2)"]),
    st.lists(score_strategy, max_size=12).map(tuple),
)


@given(st.lists(row_strategy, max_size=6))
def test_format_and_parse_round_trip(rows):
    assert parse_form(format_form(rows), TONIGHT, TONIGHT) == rows

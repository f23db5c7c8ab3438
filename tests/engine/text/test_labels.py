import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.text.labels import LONGEST, after_bare_details, without_details, write_label


@given(st.text("ab 1,()[]", min_size=1, max_size=90).map(str.strip).filter(bool), st.text("a ·,[]%", max_size=200))
def test_any_details_fit_and_come_off_whole(name, details):
    label = write_label(name, details)
    assert len(label) <= LONGEST
    assert without_details(label) == name
    assert without_details(f"{label}, more") == f"{name}, more"


@pytest.mark.parametrize(
    ("text", "details", "rest"),
    [
        ("11 · 33% very difficult", "12 · 34%", " very difficult"),
        (">99% +5", "", " +5"),
        ("Alex", "Alex", ""),
        ("Alex, Ren", "Alex", ", Ren"),
        ("Alex Ren", "Alex", None),
        ("Alexa, Ren", "Alex", None),
        ("1d8 + 3", "1d8", None),
    ],
)
def test_details_with_no_brackets_come_off_only_where_their_end_is_certain(text, details, rest):
    assert after_bare_details(text, details) == rest

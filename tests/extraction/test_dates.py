import pytest
from hypothesis import given
from hypothesis import strategies as st

from thingraph.extraction.dates import iso_date


@given(
    day=st.dates().filter(lambda day: day.year >= 1000),
    spelling=st.sampled_from(["%d %B %Y", "%B %d, %Y", "%b. %d, %Y", "%Y-%m-%d", "%Y/%m/%d", "%A, %d %b %Y"]),
    case=st.sampled_from([str, str.upper, str.lower]),
)
def test_usual_spellings_give_one_value(day, spelling, case):
    assert iso_date(case(day.strftime(spelling))) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1867", "1867"),
        ("May 2004", "2004-05"),
        ("the 3rd of March 1999", "1999-03-03"),
        ("25/12/2020", "2020-12-25"),
        ("12/25/2020", "2020-12-25"),
        ("03/04/2020", None),
        ("30 February 2001", None),
        ("44 BC", None),
        ("March 3", None),
        ("1990s", None),
    ],
)
def test_a_value_is_as_precise_as_its_text_and_never_guessed(text, value):
    assert iso_date(text) == value

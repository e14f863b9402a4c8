"""Numbers as people type them on the board."""

import pytest

from fermi_edu.errors import UserError
from fermi_edu.workshop.board.typed import number

SPELLINGS = {
    1200: [
        "1200",
        " 1,200 ",
        "1 200",
        "1\u202f200",
        "1'200",
        "1.2e3",
        "1.2 K",
        "1,2 thousand",
        "1.2×10^3",
        "1200 km/h",
    ],
    1e6: ["1 million", "1,000,000", "1.000.000", "10,00,000", "10^6", "10**6", "1 * 10 ** 6"],
    1234.5: ["1,234.5", "1.234,5", "1234,5"],
    1.836: ["1.836", "1.8360"],
    0.5: ["0,500", "0.500", ".5"],
}


@pytest.mark.parametrize(("value", "texts"), SPELLINGS.items())
def test_every_spelling_gives_the_same_number(value, texts):
    assert [number(text, "It", "km/h") for text in texts] == [value] * len(texts)


@pytest.mark.parametrize(
    "text", ["", "0", "-3", "nan", "inf", "1e999", "5 m", "5 mph", "km/h", "1,2,3", "1.2.3", "3-4", None, True]
)
def test_what_is_no_positive_number_in_the_unit_is_refused(text):
    with pytest.raises(UserError, match="It must be"):
        number(text, "It", "km/h")


def test_a_larger_unit_is_not_taken_for_thousands_of_the_right_one():
    assert number("5k m²", "It", "m²") == 5000
    with pytest.raises(UserError, match="in m²"):
        number("5 km²", "It", "m²")


def test_a_dot_that_may_mark_thousands_is_asked_about():
    with pytest.raises(UserError, match=r"could mean 6\.3 or 6300"):
        number("6.300", "It")

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from simulator.basics.errors import InputError
from simulator.basics.values import as_bool, as_float, as_int, normal_key, shown


@pytest.mark.parametrize(
    "four", [4, 4.0, "4", " 4.0 ", "+4", "'4'", np.int8(4), np.float32(4), Decimal(4), Fraction(4)]
)
def test_spellings_of_a_whole_number(four):
    assert as_int(four, "x") == 4
    assert type(as_int(four, "x")) is int


@pytest.mark.parametrize("value", ["0.7", "0,7", "70%", "70 %", ".7", "7e-1", np.float32(0.7)])
def test_spellings_of_a_typed_decimal(value):
    assert as_float(value, "x", typed=True) == 0.7


@pytest.mark.parametrize("text", ["0,7", "70%"])
def test_commas_and_percentages_are_only_for_the_command_line(text):
    with pytest.raises(InputError, match=r"Write 0\.7"):
        as_float(text, "x")


@pytest.mark.parametrize("read", [as_int, as_float])
@pytest.mark.parametrize(
    "value",
    [
        *(True, np.True_, None, [4], 1j, "", "four", "4²", "nan", "1e999", "1e99999999", "4,"),
        *(float("nan"), float("inf"), Fraction(10**400, 3), Decimal("1e999999")),
        pytest.param(10**5000, id="huge"),
    ],
)
def test_what_is_no_usable_number(read, value):
    with pytest.raises(InputError, match="the pull"):
        read(value, "the pull", typed=True)


@pytest.mark.parametrize("value", [4.5, "4,5", "400%", "4.0000000000000000000000000000000001"])
def test_a_whole_number_is_never_rounded(value):
    with pytest.raises(InputError, match="whole number"):
        as_int(value, "x", typed=True)


@pytest.mark.parametrize(
    ("read", "text"), [(as_int, "1,000"), (as_int, "1.000"), (as_float, "1,000")]
)
def test_a_thousand_or_one_is_not_guessed(read, text):
    with pytest.raises(InputError, match=r"could mean 1000 or 1\."):
        read(text, "x", typed=True)


def test_three_decimals_that_are_clear():
    assert as_float("0,125", "x", typed=True) == 0.125
    assert as_float("1.125", "x") == 1.125


def test_switches():
    assert all(as_bool(value, "x") is True for value in (True, np.True_, "TRUE", " yes", 1))
    assert all(as_bool(value, "x") is False for value in (False, np.False_, "False", "off", 0))
    for value in (2, "", "maybe", None, [True]):
        with pytest.raises(InputError, match="true or false"):
            as_bool(value, "x")


def test_keys_lose_case_hyphens_and_spaces():
    assert normal_key(" Deck . Steal-Crew ") == "deck.steal_crew"


def test_shown_text_is_short_and_inert():
    assert shown("a\x1b[2J\nb") == r'"a\x1b[2J\nb"'
    assert len(shown("x" * 10**6)) < 80

import pytest

from tests.samples import MIKA, character


def test_a_misspelt_field_is_an_error_and_not_a_lost_change():
    with pytest.raises(TypeError, match="wonds"):
        character(MIKA).sheet.but(wonds=3)

import model
import pytest
from num import twice


@pytest.mark.parametrize("n", [0, 2, 3])
def test_twice(n):
    assert twice(n) == model.twice(n)

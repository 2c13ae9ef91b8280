import pytest
from shop import Cart


@pytest.fixture
def cart():
    made = Cart()
    yield made
    assert made.total() >= 0

import pytest
from shop import Size, price


@pytest.mark.parametrize("size", list(Size))
@pytest.mark.parametrize("count", [0, 1, 9])
def test_plain(size, count):
    assert price(size, count) == {"SMALL": 1, "LARGE": 3}[size.name] * count


def test_discount(subtests):
    for count, expected in [(10, 8), (11, 9)]:
        with subtests.test(count=count):
            assert price(Size.SMALL, count) == expected


def test_negative():
    with pytest.raises(ValueError, match="negative"):
        price(Size.SMALL, -1)


@pytest.mark.xfail(strict=True)
def test_free():
    assert price(Size.SMALL, 1) == 0


class TestCart:
    def test_prints(self, cart, capsys):
        cart.add(Size.LARGE)
        assert capsys.readouterr().out == "1 in the cart\n"

    @pytest.mark.hidden
    def test_total(self, cart):
        cart.add(Size.LARGE)
        assert cart.total() == pytest.approx(3)

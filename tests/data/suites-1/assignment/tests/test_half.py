from calc import half


def test_odd():
    assert half(3) == 1.5

from duplicates import repeated, unique


def test_unique():
    assert unique([1, 1, 2]) == [1, 2]


def test_unique_sorts():
    assert unique([2, 1]) == [1, 2]


def test_repeated():
    repeated([1, 1])

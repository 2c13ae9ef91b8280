from duplicates import repeated, unique


def test_unique_keeps_the_first_of_each() -> None:
    assert unique([3, 1, 3, 2, 1]) == [3, 1, 2]


def test_repeated_names_each_once() -> None:
    assert repeated([5, 4, 4, 6, 5, 5]) == [4, 5]

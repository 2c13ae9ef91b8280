def unique(items: list[object]) -> list[object]:
    raise NotImplementedError


def repeated(items: list[object]) -> list[object]:
    raise NotImplementedError

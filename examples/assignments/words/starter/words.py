def count_words(text: str) -> dict[str, int]:
    raise NotImplementedError


def commonest(text: str) -> str:
    raise NotImplementedError

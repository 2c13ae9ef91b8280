def unique(items):
    raise NotImplementedError


def repeated(items):
    raise NotImplementedError

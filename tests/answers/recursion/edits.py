def slips(name, *changes):
    """WRONG samples, from (mistake, right source, old text, new text, old text, ...)."""
    return [(name, mistake, edited(source, *texts)) for mistake, source, *texts in changes]


def edited(source, *texts):
    for old, new in zip(texts[::2], texts[1::2], strict=True):
        assert old in source, old
        source = source.replace(old, new)
    return source

"""Which fonts draw a text. matplotlib's own lacks Chinese, Japanese, Thai and other scripts."""

from functools import cache, lru_cache

from matplotlib.font_manager import FontEntry, fontManager, get_font

USUAL_FAMILY = "DejaVu Sans"


def families_for(text: str) -> list[str]:
    """The usual font, and then an installed one for each letter of `text` that it lacks.

    >>> families_for("naïve ≥ 3")
    ['DejaVu Sans']
    """
    others = () if text.isascii() else map(_family_with, text)
    return list(dict.fromkeys([USUAL_FAMILY, *others]))


@lru_cache(4096)
def _family_with(letter: str) -> str:
    having = (font.name for font in _fonts() if get_font(font.fname).get_char_index(ord(letter)))
    return next(having, USUAL_FAMILY)


@cache
def _fonts() -> list[FontEntry]:
    """The plain faces, likeliest first. "Last Resort" has only a box for each letter."""
    plain = [font for font in fontManager.ttflist if (font.style, font.weight) == ("normal", 400)]
    return sorted(
        (font for font in plain if "Last Resort" not in font.name),
        key=lambda font: (font.name != USUAL_FAMILY, "Sans" not in font.name, font.name),
    )

"""Fonts for users' labels in scripts that matplotlib's own font lacks."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

FONT = "DejaVu Sans"  # comes with matplotlib, so it is the same everywhere
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH", "HALFWIDTH")


def fonts_for(texts: Iterable[str]) -> tuple[list[str], str]:
    """The installed families that draw these texts, and the letters that none of them has."""
    letters = {letter for text in texts for letter in text if letter > "ÿ" and letter.isprintable()}
    return _fonts_for(frozenset(letters)) if letters else ([FONT], "")


@cache
def _fonts_for(letters: frozenset[str]) -> tuple[list[str], str]:
    from matplotlib import font_manager

    # Not from matplotlib's own list, which lacks the fonts that were installed after it was made.
    families: list[str] = []
    lacking = set(letters)
    for path in (font_manager.findfont(FONT), *sorted(font_manager.findSystemFonts())):
        with suppress(OSError, RuntimeError, NotImplementedError):  # a font that cannot be scaled
            font = font_manager.get_font(path)
            found = {letter for letter in lacking if font.get_char_index(ord(letter))}
            if not families or (found and "last" not in font.family_name.lower()):
                font_manager.fontManager.addfont(path)
                families.append(font.family_name)
                lacking -= found
        if not lacking:
            break
    return families, "".join(sorted(lacking))


def font_notes(texts: Iterable[str]) -> list[str]:
    """For the screen: the font to install, if figures cannot show these labels."""
    if not (lacking := fonts_for(texts)[1]):
        return []
    scripts = {unicodedata.name(letter, "SYMBOLS").split()[0] for letter in lacking}
    names = {"CJK" if script.startswith(_EAST_ASIAN) else script.title() for script in scripts}
    fonts = " and ".join(f"Noto Sans {name}" for name in sorted(names))
    return [
        f"No installed font has the letters {lacking[:10]}, so figures show boxes for them. "
        f"Install a font such as {fonts}, then delete the figures and run again."
    ]

"""Case and width folding that keeps every character at its offset."""

import unicodedata
from functools import lru_cache

_LOOK_ALIKES = {"’": "'", "‘": "'", "‐": "-", "‑": "-", "−": "-", "。": ".", "、": ",", "ς": "σ", "ı": "i"}


def fold(text: str) -> str:
    """Lower-case `text` and strip accents and full-width forms, one character for one."""
    return text.lower() if text.isascii() else "".join(map(_fold_character, text))


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    base, *rest = list(unicodedata.normalize("NFKD", character))
    is_accented = base.isascii() and all(map(unicodedata.combining, rest))
    folded = (base if not rest or is_accented else character).lower()[0]
    return _LOOK_ALIKES.get(folded, folded)

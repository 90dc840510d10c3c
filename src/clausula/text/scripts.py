"""Scripts that are written without spaces between words."""

import re

# Thai, Lao, Tibetan, Burmese, Khmer, Chinese and Japanese, with their marks.
_UNSPACED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uff9f]")


def is_unspaced(character: str) -> bool:
    """Whether a character belongs to a script that is written without spaces."""
    return character >= "\u0e00" and _UNSPACED.match(character) is not None

"""What to listen for: a transcript's words as tokens with pronunciations."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from clausula.records.audio import FRAME_STEP
from clausula.records.words import Word
from clausula.speech.align.cue_times import Expected
from clausula.speech.align.pronunciation import Pronunciation, is_listed, is_note, pronunciations
from clausula.speech.align.spelling import is_spoken, sounds_of
from clausula.text.language import ENGLISH, UNKNOWN
from clausula.text.scripts import characters, is_unspaced

# Shorter words of any language are often in the English dictionary.
_TELLING = re.compile("[a-zà-ɏ]{4,}")


class Token(NamedTuple):
    """A word to look for, or a syllable of an unspaced script, and the frames between which it is expected."""

    pronunciations: tuple[Pronunciation, ...]
    is_broad: bool
    """Whether its pronunciations are broad sounds guessed from the letters, in place of English phones."""
    earliest: float
    latest: float
    words: tuple[int, ...]
    """The positions of the words that it is part of. There are several where a syllable came a sign a word."""


def checked_languages(forms: Sequence[str], guessed: Sequence[str]) -> list[str]:
    """Guessed languages, corrected where the English dictionary plainly disagrees.

    A few words of a small language may be taken for English, and English that is mostly fillers for something else.
    """
    long_words = [(language, form) for form, language in zip(forms, guessed, strict=True) if _TELLING.fullmatch(form)]
    totals = Counter(language for language, _ in long_words)
    listed = Counter(language for language, form in long_words if is_listed(form))
    corrected = {code: ENGLISH for code, total in totals.items() if total >= 10 and listed[code] >= 0.9 * total}
    if totals[ENGLISH] >= 3 and 2 * listed[ENGLISH] < totals[ENGLISH]:
        corrected[ENGLISH] = UNKNOWN
    return [corrected.get(language, language) for language in guessed]


def tokens_of(words: Sequence[Word], languages: Sequence[str], lane: Sequence[Expected]) -> Iterator[Token]:
    """The tokens of some words in spoken order. Marks and notes make none."""
    for text, owners in _pieces(words, lane):
        language = languages[owners[0].position]
        phones = pronunciations(text) if language == ENGLISH and len(owners) == 1 else ()
        if readings := phones or sounds_of(text, language):
            earliest, latest = owners[0].earliest / FRAME_STEP, owners[-1].latest / FRAME_STEP
            yield Token(readings, not phones, earliest, latest, tuple(owner.position for owner in owners))


def _pieces(words: Sequence[Word], lane: Sequence[Expected]) -> Iterator[tuple[str, list[Expected]]]:
    """Each spaced word, and each syllable of unspaced text however it was cut, with the words that it comes from."""
    for lacks_spaces, run in groupby(lane, lambda word: _lacks_spaces(words[word.position].text)):
        if not lacks_spaces:
            yield from ((words[word.position].text, [word]) for word in run)
            continue
        signs = [(sign, word) for word in run for sign in words[word.position].text]
        unread = iter(signs)
        for syllable in characters("".join(sign for sign, _ in signs)):
            if owners := dict.fromkeys(word for sign, word in islice(unread, len(syllable)) if is_spoken(sign)):
                yield syllable, list(owners)


def _lacks_spaces(text: str) -> bool:
    return not text.isascii() and any(map(is_unspaced, text)) and not is_note(text)

"""Words in any script to the broad sounds that their letters suggest, by the rules in spelling.toml."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from anyascii import anyascii

from clausula.speech.align.broad_sounds import SOUNDS
from clausula.speech.align.pronunciation import Pronunciation, is_never_said

_ANY_LANGUAGE = "any"
_UNKNOWN_SIGN, _SYLLABLE = "X", "CV"
_SYLLABLES_PER_SIGN = (2, 1, 3)
_SPOKEN_SYMBOLS = "%‰$€£¥₹°&+=@"
_END_OF_LATIN = "\u0250"


@lru_cache(maxsize=1 << 14)
def sounds_of(text: str, language: str) -> tuple[Pronunciation, ...]:
    """The ways a word may sound, roughly: "schön" in German is ʃ, ə, n. Marks and notes such as "[music]" have none.

    The language may be a wrong guess, so a word in Latin letters may also be read without its rules. A digit, or a sign
    whose sound is unknown, stands for one to three syllables of any kind.
    """
    if is_never_said(text):
        return ()
    letters = "".join(filter(is_spoken, unicodedata.normalize("NFC", text).lower()))
    readings = [_read(letters, (language, _ANY_LANGUAGE))]
    if all(letter < _END_OF_LATIN for letter in letters):
        readings.append(_read(letters, (_ANY_LANGUAGE,)))
    spelled = (each.replace(_UNKNOWN_SIGN, _SYLLABLE * count) for each in readings for count in _SYLLABLES_PER_SIGN)
    return tuple(tuple(sounds) for sounds in dict.fromkeys(spelled) if sounds)


def is_spoken(character: str) -> bool:
    """Whether a character is a letter, an accent, a digit or a symbol that is read aloud."""
    return unicodedata.category(character)[0] in "LMN" or character in _SPOKEN_SYMBOLS


def _read(letters: str, tables: tuple[str, ...]) -> str:
    written = _rewritten(letters, tables, "written")
    romanised = "".join(letter if _is_sound(letter) else anyascii(letter).lower() for letter in written)
    sounds = "".join(filter(_is_sound, _rewritten(romanised, tables, "romanised")))
    return sounds or _UNKNOWN_SIGN * any(map(str.isalnum, letters))


def _is_sound(letter: str) -> bool:
    return letter in SOUNDS or letter == _UNKNOWN_SIGN


def _rewritten(text: str, tables: tuple[str, ...], stage: str) -> str:
    for table in tables:
        for pattern, replacement in _rules(table, stage):
            text = pattern.sub(replacement, text)
    return text


@cache
def _rules(table: str, stage: str) -> list[tuple[re.Pattern[str], str]]:
    rules = (rule.partition(">") for rule in _tables().get(table, {}).get(stage, "").split())
    return [(re.compile(pattern), replacement) for pattern, _, replacement in rules]


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

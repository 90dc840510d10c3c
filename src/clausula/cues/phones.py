"""What kind of sound a phone label names, in ARPAbet or IPA, and how long such sounds last."""

import re
import unicodedata
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from clausula.runtime.arrays import Floats, Indices

_ARPABET = re.compile(r"([A-Z]{1,3})([012]?)(?:_[BEIS])?")
# No IPA label is spelled like these, whatever its case. "Y" is a consonant in ARPAbet and "y" a vowel in IPA.
_ONLY_ARPABET = frozenset({"AH", "AX", "EH", "ER", "IH", "IY", "UH", "UW", "AA", "DH", "HH", "SH", "NG"})
_ARPABET_SHORT = frozenset({"AH", "AX", "AXR", "EH", "IH", "IX", "UH", "EL", "EM", "EN"})
_IPA_VOWELS = frozenset("aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")
_IPA_OFFGLIDES = frozenset("jwː")
_SYLLABIC, _NOT_SYLLABIC = "\u0329", "\u032f"

# Round figures for conversational speech, which count only until a recording has a few of each phone.
_CONSONANT, _SHORT_VOWEL, _LONG_VOWEL = 0.075, 0.07, 0.115
_USUAL_VARIATION = 0.5
_PRIOR_COUNT = 5


class PhoneKind(NamedTuple):
    """`name` has no stress mark. In IPA the mark may stand on a consonant, and then belongs to the next vowel."""

    name: str
    is_vowel: bool
    is_stressed: bool
    usual: float


def phone_kinds(labels: Collection[str]) -> dict[str, PhoneKind]:
    """The kind of each of one recording's labels."""
    matches = {label: _ARPABET.fullmatch(label.strip().upper()) for label in labels}
    is_arpabet = any(match and (match[1] in _ONLY_ARPABET or label.isupper()) for label, match in matches.items())
    return {label: _arpabet(match) if match and is_arpabet else _ipa(label) for label, match in matches.items()}


def normalised_durations(durations: Floats, phones: Indices, usual: Floats) -> Floats:
    """Z-scores among the same phone's other durations. `phones` numbers the phones, and `usual` is each one's prior.

    The mean and the variance lean on the prior, scaled to this recording's rate, as if it were _PRIOR_COUNT phones.
    """
    prior = usual * (durations.sum() + _PRIOR_COUNT * _CONSONANT) / (usual.sum() + _PRIOR_COUNT * _CONSONANT)

    def pooled(values: Floats, expected: Floats) -> Floats:
        others = np.bincount(phones, values)[phones] - values
        return np.asarray((others + _PRIOR_COUNT * expected) / (np.bincount(phones)[phones] - 1 + _PRIOR_COUNT))

    mean = pooled(durations, prior)
    variance = pooled(durations**2, prior**2 * (1 + _USUAL_VARIATION**2)) - mean**2
    return np.asarray((durations - mean) / np.sqrt(np.maximum(variance, 1e-4)))


def _arpabet(match: re.Match[str]) -> PhoneKind:
    name, is_vowel = match[1], match[1][0] in "AEIOU"
    usual = _CONSONANT if not is_vowel else _SHORT_VOWEL if name in _ARPABET_SHORT else _LONG_VOWEL
    return PhoneKind(name, is_vowel, match[2] == "1", usual)


def _ipa(label: str) -> PhoneKind:
    name = unicodedata.normalize("NFD", label).strip("ˈˌ'. ")
    vowels = sum(letter in _IPA_VOWELS for letter in name)
    is_vowel = vowels > name.count(_NOT_SYLLABIC) or _SYLLABIC in name
    is_long = vowels > 1 or name[-1:] in _IPA_OFFGLIDES
    usual = _CONSONANT if not is_vowel else _LONG_VOWEL if is_long else _SHORT_VOWEL
    return PhoneKind(name, is_vowel, "ˈ" in label or "'" in label, usual)

"""Speech sounds of any language, each heard as a mixture of the English phones that come near it."""

from functools import cache

import numpy as np

from clausula.runtime.arrays import Flags, Samples
from clausula.speech.align.acoustics import STATES, acoustic_model

_VOWELS = "AA AE AH AO EH ER EY IH IY OW UH UW"

# A letter covers what it commonly stands for anywhere, so c, j and x are broader than the rest.
LETTER_SOUNDS = {
    "a": "AA AH AE AY AW",
    "e": "EH EY IH AH",
    "i": "IY IH Y EY",
    "o": "OW AO AA UH",
    "u": "UW UH OW W",
    "ə": "AH IH UH ER",
    "ü": "UW IY IH",
    "b": "B V",
    "c": "K S CH",
    "d": "D DH",
    "f": "F V TH",
    "g": "G NG",
    "h": "HH",
    "j": "JH Y ZH HH",
    "k": "K G",
    "l": "L D N",
    "m": "M N",
    "n": "N NG M",
    "p": "P B",
    "q": "K G CH",
    "r": "R D ER L",
    "s": "S Z SH",
    "t": "T D DH TH",
    "v": "V W B",
    "w": "W UW V",
    "x": "HH K S SH",
    "y": "Y IY",
    "z": "Z S ZH",
    "ŋ": "NG N M",
    "ʃ": "SH S",
    "ʒ": "ZH SH Z",
    "ʧ": "CH SH T",
    "ʤ": "JH CH ZH",
    "χ": "HH K SH F",
    "ʁ": "R HH G L",
}
UNWRITTEN_VOWEL = "A"
"""A vowel that may not be said at all, so it need last only one frame."""
SOUNDS = {**LETTER_SOUNDS, "V": _VOWELS, UNWRITTEN_VOWEL: _VOWELS, "C": "B CH D G HH JH K M N R S SH T W Y Z"}
"""V is any vowel, and C any consonant."""

EVEN_FRAMES = 200
"""The states' shares of the speech start out even, with the weight of this many frames."""

_NUMBERS = {sound: number for number, sound in enumerate(SOUNDS)}
COLUMNS = STATES * len(SOUNDS)


def columns_of(sound: str) -> range:
    """A sound's states, in order, as columns of `broad_scores`."""
    first = STATES * _NUMBERS[sound]
    return range(first + 1, first + 2) if sound == UNWRITTEN_VOWEL else range(first, first + STATES)


def broad_scores(phone_scores: Samples, is_speech: Flags) -> Samples:
    """Log likelihoods of shape (frames, COLUMNS), from those of the states of the English phones with no context.

    A voice, a language or a noise makes some states fit well throughout, so each is divided by its share of the speech.
    """
    best = phone_scores.max(axis=1, keepdims=True)
    likelihoods = np.exp(phone_scores - best)
    speech = likelihoods[is_speech]
    counts = (speech / speech.sum(axis=1, keepdims=True)).sum(axis=0) + EVEN_FRAMES / speech.shape[1]
    return np.asarray(best + np.log(likelihoods * (counts.mean() / counts) @ _mixtures() + 1e-30))


@cache
def _mixtures() -> Samples:
    members = np.array([[phone in near.split() for near in SOUNDS.values()] for phone in acoustic_model().phones])
    return np.kron(members / members.sum(axis=0), np.eye(STATES)).astype(np.float32)

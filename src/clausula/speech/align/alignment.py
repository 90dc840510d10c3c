"""Word and phone times for an English transcript."""

from collections.abc import Sequence
from math import inf
from tempfile import TemporaryFile
from typing import NamedTuple

from clausula.records.audio import FRAME_STEP, Audio
from clausula.records.errors import ClausulaError
from clausula.records.words import Phone, Word
from clausula.speech.align.anchors import ANCHOR_EVIDENCE, anchors, duration, follow
from clausula.speech.align.cepstra import Cepstra
from clausula.speech.align.cue_times import Expected, is_timed, lanes
from clausula.speech.align.decoding import Decoder, Placement, Token
from clausula.speech.align.gaps import filled
from clausula.speech.align.pronunciation import pronunciations

LEAST_SUPPORT = 0.2
"""A transcript belongs to a recording if anchors make up this share of either."""
CUE_SUPPORT = 0.8
"""Cue times are dropped if they gather less than this share of the support that the bare words do."""
WORD_EVIDENCE, FRAME_EVIDENCE = 10.0, 0.08
"""What an anchor needs for each word or frame, where the transcript or the sound is too short to make a full one."""


class _Fit(NamedTuple):
    placements: dict[int, Placement]
    """By the position of their word."""
    support: float


def align(words: Sequence[Word], audio: Audio) -> tuple[Word, ...]:
    """The same words with the times at which they are spoken, and their ARPAbet phones.

    Untimed words must be in spoken order. Times that words already have, such as the edges of subtitle cues, guide the
    search and are replaced. A word that is not found in the audio comes back with no times and no phones.

    Raises `ClausulaError` if the transcript does not belong to the audio.
    """
    if not words:
        return ()
    if not any(pronunciations(word.text) for word in words):
        raise ClausulaError("the transcript has no English words to align")
    with TemporaryFile() as scratch:
        cepstra = Cepstra(audio, scratch)
        ordered = lanes(words)
        fit = _fit(words, ordered, cepstra)
        if fit.support < CUE_SUPPORT and is_timed(words):
            # Subtitles made for another cut or frame rate have the right words at the wrong times.
            bare = _fit(words, [[Expected(word.position, 0.0, inf) for word in lane] for lane in ordered], cepstra)
            fit = bare if fit.support < CUE_SUPPORT * bare.support else fit
    if fit.support < LEAST_SUPPORT:
        raise ClausulaError(
            f"the transcript does not match the speech in {audio.name}: are they the same recording, and in English?"
        )
    return tuple(_timed(word, fit.placements.get(position)) for position, word in enumerate(words))


def _fit(words: Sequence[Word], ordered: Sequence[Sequence[Expected]], cepstra: Cepstra) -> _Fit:
    placed: dict[int, Placement] = {}
    trusted: list[Placement] = []
    sought = 0
    least_evidence = min(ANCHOR_EVIDENCE, WORD_EVIDENCE * len(words), FRAME_EVIDENCE * cepstra.frames)
    for lane in ordered:
        tokens = {
            position: Token(sounds, earliest / FRAME_STEP, latest / FRAME_STEP)
            for position, earliest, latest in lane
            if (sounds := pronunciations(words[position].text))
        }
        decoder, positions = Decoder(list(tokens.values()), cepstra), list(tokens)
        placements = list(filled(decoder, follow(decoder)))
        placed |= {positions[placement.position]: placement for placement in placements}
        trusted += anchors(placements, least_evidence)
        sought += len(tokens)
    return _Fit(placed, max(len(trusted) / sought, duration(trusted) / max(cepstra.frames, 1)))


def _timed(word: Word, placement: Placement | None) -> Word:
    if placement is None:
        return word._replace(start=None, end=None, phones=())
    edges = [round(frame * FRAME_STEP, 3) for frame in placement.edges]
    return word._replace(start=edges[0], end=edges[-1], phones=tuple(map(Phone, placement.phones, edges, edges[1:])))

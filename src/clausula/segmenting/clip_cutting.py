"""Cutting clips out of a recording as WAV files, in one pass over its sound."""

import wave
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clausula.cues.evidence import Evidence
from clausula.formats.files import safe_names
from clausula.records.audio import Audio
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording
from clausula.records.units import Unit
from clausula.records.words import Word
from clausula.runtime.arrays import Samples
from clausula.segmenting.clip_spans import Limits, Span, clip_spans

# Recognisers place their last words a little past the end of the sound.
_OVERRUN = 2.0
_SPEAKER_LETTERS = 12


@dataclass(frozen=True)
class Clip:
    """`first` and `stop` count samples, and `channels` picks from the source's."""

    name: str
    span: Span
    first: int
    stop: int
    channels: slice


def plan_clips(units: Sequence[Unit], audio: Audio, stem: str, limits: Limits) -> Iterator[Clip]:
    """The clips of these units, named as STEM_0001_SPEAKER.wav is."""
    spans, rate = clip_spans(units, limits), audio.native_rate()
    digits = max(4, len(str(len(spans))))
    for number, (span, channels) in enumerate(zip(spans, _own_channels(spans, audio), strict=True), 1):
        speaker = "" if span.speaker is None else "_" + safe_names([span.speaker])[0][:_SPEAKER_LETTERS]
        first = round(span.start * rate)
        stop = first + int(min(round(span.end * rate) - first, limits.most * rate))
        yield Clip(f"{stem}_{number:0{digits}}{speaker}.wav", span, first, stop, channels)


def _own_channels(spans: Sequence[Span], audio: Audio) -> list[slice]:
    """Its speaker's channel for each span of a call with a voice on each, and otherwise all channels."""
    if len({span.speaker for span in spans}) > 1 and len(next(audio.blocks(), ())) == 2:
        words = tuple(Word("", span.start, span.end, span.speaker) for span in spans)
        evidence = Evidence(Recording(words, audio=audio))
        if evidence.sound is not None and len(evidence.sound.channels) == 2:
            return [slice(channel, channel + 1) for channel in evidence.channels.tolist()]
    return [slice(None)] * len(spans)


def cut_clips(audio: Audio, clips: Sequence[Clip], folder: Path) -> list[Clip]:
    """Write the clips, and return those that hold any sound, shortened to what they hold."""
    rate = audio.native_rate()
    waiting = deque(sorted((clip for clip in clips if clip.stop > clip.first), key=lambda clip: clip.first))
    writing: list[tuple[Clip, wave.Wave_write]] = []
    position = 0
    try:
        for block in audio.blocks(rate):
            reached = position + block.shape[1]
            with blame(folder.parent):
                writing = [each for each in writing if _append(*each, block, position)]
                while waiting and waiting[0].first < reached:
                    clip = waiting.popleft()
                    file = wave.open(str(folder / clip.name), "wb")  # noqa: SIM115
                    file.setparams((len(block[clip.channels]), 2, rate, 0, "NONE", ""))
                    if _append(clip, file, block, position):
                        writing.append((clip, file))
            position = reached
    finally:
        with blame(folder.parent):
            for _, file in writing:
                file.close()
    if waiting and waiting[-1].first > position + _OVERRUN * rate:
        raise ClausulaError(
            f"{audio.name}: the sound ends at {position / rate:.1f} s but the units go on until "
            f"{waiting[-1].span.end:.1f} s; it is cut short, or belongs to another transcript"
        )
    return [replace(clip, stop=min(clip.stop, position)) for clip in clips if min(clip.stop, position) > clip.first]


def is_cut_from(path: Path, audio: Audio, start: float) -> bool:
    """Whether a WAV file holds the very samples that `audio` has from `start` seconds on."""
    with suppress(OSError, EOFError, ValueError, wave.Error), wave.open(str(path)) as file:
        held = np.frombuffer(file.readframes(file.getnframes()), np.int16)[:: file.getnchannels()]
        first, position, parts = round(start * audio.native_rate()), 0, []
        for block in audio.blocks(audio.native_rate()):
            parts.append(_as_integers(block[:, max(first - position, 0) : first + len(held) - position]))
            if (position := position + block.shape[1]) >= first + len(held):
                return bool(held.any()) and any(np.array_equal(held, each) for each in np.concatenate(parts, axis=1))
    return False


def _append(clip: Clip, file: wave.Wave_write, block: Samples, position: int) -> bool:
    """Write the clip's part of a block that starts at `position`, and say whether there is more to come."""
    samples = block[clip.channels, max(clip.first - position, 0) : clip.stop - position]
    file.writeframesraw(_as_integers(samples.T).tobytes())
    if clip.stop > position + block.shape[1]:
        return True
    file.close()
    return False


def _as_integers(samples: Samples) -> NDArray[np.int16]:
    return np.asarray(np.clip(np.rint(samples * 32768), -32768, 32767), np.int16)

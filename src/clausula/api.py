"""The functions that users call."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.typing import ArrayLike

from clausula.detectors.registry import load_model
from clausula.formats.audio import AudioArray
from clausula.records.recording import Punctuation
from clausula.records.words import UnitKind
from clausula.segmenting.result import Result
from clausula.segmenting.sources import AudioSource, FilePath, Reading, Source, load
from clausula.segmenting.steps import Settings, segment_loaded

if TYPE_CHECKING:
    from clausula.signal.pitch.tracker import Pitch


def segment(
    source: Source | None = None,
    audio: AudioSource | None = None,
    *,
    text: str | None = None,
    sample_rate: float | None = None,
    units: UnitKind | None = None,
    model: FilePath = "default",
    punctuation: Punctuation | None = None,
    threshold: float | None = None,
    adapt: bool = False,
    language: str | None = None,
    tiers: Sequence[str] = (),
    speakers: FilePath | None = None,
    gestures: FilePath | Sequence[FilePath] = (),
    gesture_tiers: Sequence[str] = (),
    transcribe: str | None = None,
    encoding: str | None = None,
) -> Result:
    """Find the sentences or dialog acts in speech.

    Args:
        source: A transcript or audio file, a recogniser's result as a dict, a list of words, or an array of samples.
            A string is always a path. A word is a string, a `(text, start, end, speaker)` tuple or its first items,
            or a dict or object with `word` or `text` and perhaps `start`, `end` and `speaker`. Times are in seconds.
        audio: The words' sound: an audio or video file, or an array of samples.
        text: Plain text, in place of `source`.
        sample_rate: The rate of an array of samples, in Hz.
        units: "sentences" or "acts"; by default, the model's first kind.
        model: A shipped model's name, or a file made by `clausula train`.
        punctuation: Whether to "keep", "weigh" or "ignore" the input's own sentence marks. By default a recogniser's
            are weighed and all others kept.
        threshold: The probability at which a unit ends. Lower finds more, and shorter, units.
        adapt: Re-estimate from the input itself how often units end.
        language: The language of the words, such as "en" or "fr", in place of the file's or a guess.
        tiers: Which tiers of a TextGrid or ELAN file hold the words.
        speakers: An RTTM file that says who speaks when.
        gestures: Files of gestures or of hand positions.
        gesture_tiers: Which of their tiers hold the gestures.
        transcribe: A Whisper model's name or folder, with which to recognise audio that has no transcript.
        encoding: The transcript file's encoding, such as "cp1251", where it cannot be told from the bytes.

    Raises:
        ClausulaError: The input cannot be used. The message says why, in one line.
    """
    detector = load_model(model)
    if adapt:
        from clausula.detectors.papers.adaptation import adapted

        detector = adapted(detector)
    settings = Settings(detector, units, punctuation, threshold)
    reading = Reading(
        tiers=_several(tiers),
        language=language,
        speakers=None if speakers is None else Path(speakers),
        gestures=tuple(map(Path, _several(gestures))),
        gesture_tiers=_several(gesture_tiers),
        transcribe=transcribe,
        encoding=encoding,
    )
    return segment_loaded(load(source, audio, reading, text=text, sample_rate=sample_rate), settings)


def _several(names: FilePath | Sequence[FilePath]) -> tuple[str, ...]:
    return (os.fspath(names),) if isinstance(names, str | os.PathLike) else tuple(os.fspath(name) for name in names)


def track_pitch(samples: ArrayLike, sample_rate: float, *, floor: float = 60.0, ceiling: float = 500.0) -> "Pitch":
    """The pitch of speech every 10 ms, between `floor` and `ceiling` Hz: `times` in seconds, `hz` NaN where unvoiced.

    `samples` are floats or integers, at any scale. Several channels are mixed.
    """
    from clausula.signal.pitch.tracker import PitchTracker

    audio = AudioArray.of(samples, sample_rate)
    tracker = PitchTracker(sample_rate, floor=floor, ceiling=ceiling)
    for block in audio.blocks(audio.rate):
        tracker.push(block[0] if len(block) == 1 else block.mean(axis=0))
    return tracker.finish()

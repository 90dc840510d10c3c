"""Each unit's audio as a WAV file, with a manifest."""

import json
import math
import tempfile
import wave
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from clausula.cues.evidence import Evidence
from clausula.formats.audio import AudioFile
from clausula.formats.files import refuse_overwrite, safe_names, write_text
from clausula.records.audio import Audio
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording, Segmentation
from clausula.records.words import Word
from clausula.runtime.arrays import Samples
from clausula.segmenting.clip_spans import Limits, Span, clip_spans

MANIFEST = "manifest.jsonl"
_KEYS = ("file", "source", "start", "end", "duration", "speaker", "text")
# Recognisers place their last words a little past the end of the sound.
_OVERRUN = 2.0
_SPEAKER_LETTERS = 12


@dataclass(frozen=True)
class _Clip:
    """`first` and `stop` count samples, and `channels` picks from the source's."""

    name: str
    span: Span
    first: int
    stop: int
    channels: slice


def save_clips(
    segmentations: Sequence[Segmentation],
    folder: Path,
    *,
    min_duration: float | None = None,
    max_duration: float | None = None,
    inputs: Iterable[Path] = (),
) -> list[Path]:
    """Write the clips and MANIFEST, and return the clips' paths.

    They take the place of the same source's earlier clips. If the sound cannot be read, nothing changes.
    """
    limits = Limits(min_duration or 0.0, math.inf if max_duration is None else max_duration)
    sources = [_audio_of(segmentation) for segmentation in segmentations]
    inputs = [*inputs, *(audio.path for audio in sources if isinstance(audio, AudioFile))]
    stems = safe_names(
        segmentation.recording.name or Path(audio.name).stem
        for segmentation, audio in zip(segmentations, sources, strict=True)
    )
    plans = [list(_plan(*each, limits)) for each in zip(segmentations, sources, stems, strict=True)]
    listed, own = _earlier_clips(folder, inputs), {Path(audio.name).resolve() for audio in sources}
    earlier = {name for name, entry in listed.items() if Path(str(entry["source"])).resolve() in own}
    others = [entry for name, entry in listed.items() if name not in earlier]
    for path in (folder / clip.name for clips in plans for clip in clips if clip.name not in earlier):
        if path.exists() or path.is_symlink():
            raise ClausulaError(
                f"{path}: is in the way, and is not an earlier clip of this recording; choose another folder"
            )

    with blame(folder):
        folder.mkdir(parents=True, exist_ok=True)
        staging = tempfile.TemporaryDirectory(prefix=".clausula-partial-", dir=folder)
    with staging as name:
        entries = [
            entry for audio, clips in zip(sources, plans, strict=True) for entry in _cut(audio, clips, Path(name))
        ]
        paths = [folder / str(entry["file"]) for entry in entries]
        # In this order, whatever an interruption leaves behind is listed in the manifest.
        with blame(folder):
            for stale in earlier:
                (folder / stale).unlink(missing_ok=True)
        write_text(
            folder / MANIFEST, "".join(json.dumps(entry, ensure_ascii=False) + "\n" for entry in others + entries)
        )
        with blame(folder):
            for path in paths:
                Path(name, path.name).replace(path)
    return paths


def _audio_of(segmentation: Segmentation) -> Audio:
    if segmentation.recording.audio is None:
        raise ClausulaError("clips need audio, and times for any words; give the recording with its transcript")
    return segmentation.recording.audio


def _plan(segmentation: Segmentation, audio: Audio, stem: str, limits: Limits) -> Iterator[_Clip]:
    spans, rate = clip_spans(segmentation.units, limits), audio.native_rate()
    digits = max(4, len(str(len(spans))))
    for number, (span, channels) in enumerate(zip(spans, _own_channels(spans, audio), strict=True), 1):
        speaker = "" if span.speaker is None else "_" + safe_names([span.speaker])[0][:_SPEAKER_LETTERS]
        first = round(span.start * rate)
        stop = first + int(min(round(span.end * rate) - first, limits.most * rate))
        yield _Clip(f"{stem}_{number:0{digits}}{speaker}.wav", span, first, stop, channels)


def _own_channels(spans: Sequence[Span], audio: Audio) -> list[slice]:
    """Its speaker's channel for each span of a call with a voice on each, and otherwise all channels."""
    if len({span.speaker for span in spans}) > 1 and len(next(audio.blocks(), ())) == 2:
        words = tuple(Word("", span.start, span.end, span.speaker) for span in spans)
        evidence = Evidence(Recording(words, audio=audio))
        if evidence.sound is not None and len(evidence.sound.channels) == 2:
            return [slice(channel, channel + 1) for channel in evidence.channels.tolist()]
    return [slice(None)] * len(spans)


def _earlier_clips(folder: Path, inputs: Sequence[Path]) -> dict[str, dict[str, object]]:
    """The folder's manifest, by file name. No other file is ever replaced or removed."""
    manifest = folder / MANIFEST
    with blame(folder):
        if folder.exists() and not folder.is_dir():
            raise ClausulaError("is a file, not a folder")
    refuse_overwrite(manifest, inputs)
    names: dict[str, dict[str, object]] = {}
    with blame(manifest):
        for line in filter(bytes.strip, manifest.read_bytes().splitlines() if manifest.exists() else ()):
            name = None
            with suppress(ValueError, TypeError):
                entry = json.loads(line)
                name = entry["file"] if set(entry) == set(_KEYS) else None
            if not (isinstance(name, str) and name.endswith(".wav") and Path(name).name == name):
                raise ClausulaError("is not a manifest of Clausula's clips, or has been edited; choose another folder")
            names[name] = entry
    for source in inputs:
        if source.resolve().name in names:
            refuse_overwrite(folder / source.resolve().name, [source])
    return names


def _cut(audio: Audio, clips: Sequence[_Clip], folder: Path) -> Iterator[dict[str, object]]:
    """Write the clips in one pass over the sound, and give the manifest's entry for each that holds any."""
    rate = audio.native_rate()
    waiting = deque(sorted((clip for clip in clips if clip.stop > clip.first), key=lambda clip: clip.first))
    writing: list[tuple[_Clip, wave.Wave_write]] = []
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
    for clip in (replace(clip, stop=min(clip.stop, position)) for clip in clips):
        if clip.stop > clip.first:
            times = (round(samples / rate, 6) for samples in (clip.first, clip.stop, clip.stop - clip.first))
            yield dict(zip(_KEYS, (clip.name, audio.name, *times, clip.span.speaker, clip.span.text), strict=True))


def _append(clip: _Clip, file: wave.Wave_write, block: Samples, position: int) -> bool:
    """Write the clip's part of a block that starts at `position`, and say whether there is more to come."""
    samples = block[clip.channels, max(clip.first - position, 0) : clip.stop - position]
    file.writeframesraw(np.clip(np.rint(samples.T * 32768), -32768, 32767).astype(np.int16).tobytes())
    if clip.stop > position + block.shape[1]:
        return True
    file.close()
    return False

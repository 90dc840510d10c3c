"""A recording's sound, small enough to go inside a page: the audio itself, its waveform and its pitch."""

import io
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from clausula.records.audio import FRAME_STEP, SAMPLE_RATE, Audio, Track
from clausula.runtime.arrays import Samples

# Opus is half the size, but MP3 is the format that every browser plays, and at a constant rate it seeks exactly.
_BIT_RATE = 32_000
_FAST_ENCODING = {"compression_level": "7"}
_FRAME = round(FRAME_STEP * SAMPLE_RATE)
LOWEST_HZ, STEPS_PER_OCTAVE = 40.0, 60


def as_mp3(audio: Audio) -> bytes:
    import av

    buffer = io.BytesIO()
    with av.open(buffer, "w", format="mp3") as container:
        stream = container.add_stream("libmp3lame", rate=SAMPLE_RATE, options=_FAST_ENCODING)
        assert isinstance(stream, av.AudioStream)
        stream.codec_context.layout, stream.codec_context.bit_rate = "mono", _BIT_RATE
        for samples in _mono(audio):
            frame = av.AudioFrame.from_ndarray(np.clip(samples, -1, 1)[None], "fltp", "mono")
            frame.sample_rate = SAMPLE_RATE
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return buffer.getvalue()


def waveform(audio: Audio) -> NDArray[np.uint8]:
    """The peak of each frame, on a scale that a few loud bangs do not flatten."""
    peaks, rest = [np.zeros(0, np.float32)], np.zeros(0, np.float32)
    for block in _mono(audio):
        samples = np.concatenate([rest, np.abs(block)])
        whole = len(samples) // _FRAME * _FRAME
        peaks.append(samples[:whole].reshape(-1, _FRAME).max(axis=1))
        rest = samples[whole:]
    heights = np.concatenate(peaks)
    full = max(float(np.quantile(heights, 0.999)), 1e-3) if len(heights) else 1.0
    return np.asarray(255 * np.minimum(heights / full, 1) ** 0.75, dtype=np.uint8)


def pitch_steps(pitch: Track) -> NDArray[np.uint8]:
    """Each frame's height above `LOWEST_HZ`, or 0 where it is unvoiced."""
    steps = np.clip(np.round(STEPS_PER_OCTAVE * np.log2(pitch.values / LOWEST_HZ)), 1, 255)
    return np.asarray(np.nan_to_num(steps), dtype=np.uint8)


def _mono(audio: Audio) -> Iterator[Samples]:
    return (block.mean(axis=0) for block in audio.blocks() if block.size)

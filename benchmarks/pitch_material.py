"""Recordings with a reference pitch, ways to spoil them, and the score."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from clausula.formats.audio import AudioFile
from clausula.records.audio import FRAME_STEP, SAMPLE_RATE
from clausula.runtime.arrays import Flags, Floats, Samples

FDA_STEP = 0.015
GROSS_ERROR = 0.2
VOWEL_FORMANTS = [(270, 2290, 3010), (530, 1840, 2480), (730, 1090, 2440), (570, 840, 2410), (300, 870, 2240)]


@dataclass(frozen=True, eq=False)
class Case:
    """Mono samples at 16 kHz, and the true pitch at `times`, NaN where unvoiced."""

    samples: Samples
    times: Floats
    hz: Floats


@dataclass(frozen=True)
class Voice:
    lowest: float
    highest: float
    jitter: float
    formant_scale: float


VOICES = {
    "glides": Voice(75, 320, jitter=0.005, formant_scale=1.0),
    "creak": Voice(62, 85, jitter=0.04, formant_scale=1.0),
    "child": Voice(240, 490, jitter=0.005, formant_scale=1.35),
}


def read_mono(path: Path) -> Samples:
    return np.concatenate([block.mean(axis=0) for block in AudioFile(path).blocks()])


def read_fda(path: Path) -> Case:
    hz = np.loadtxt(path.with_suffix(".f0ref"))
    return Case(read_mono(path), FDA_STEP * np.arange(len(hz)), np.where(hz > 0, hz, np.nan))


def synthesise(voice: Voice, rng: np.random.Generator, syllables: int = 20) -> Case:
    """Gliding vowels between hisses and pauses."""
    sounds, pitches = [], []
    for _ in range(syllables):
        gap = np.diff(rng.normal(size=int(rng.uniform(0.06, 0.3) * SAMPLE_RATE))) * rng.choice([0.0, 0.01])
        vowel, hz = _vowel(voice, rng)
        sounds += [gap, vowel]
        pitches += [np.full(len(gap), np.nan), hz]
    sound = np.concatenate(sounds)
    hz = np.concatenate(pitches)[:: round(FRAME_STEP * SAMPLE_RATE)]
    return Case((sound + rng.normal(0, 3e-4, len(sound))).astype(np.float32), FRAME_STEP * np.arange(len(hz)), hz)


def _vowel(voice: Voice, rng: np.random.Generator) -> tuple[Floats, Floats]:
    seconds = np.arange(int(rng.uniform(0.12, 0.4) * SAMPLE_RATE)) / SAMPLE_RATE
    first = np.exp(rng.uniform(np.log(voice.lowest), np.log(voice.highest)))
    last = np.clip(first * 2 ** (rng.uniform(-2.5, 2.5) * seconds[-1]), voice.lowest, voice.highest)
    hz = np.geomspace(first, last, len(seconds))
    cycle = (np.cumsum(hz) / SAMPLE_RATE).astype(int)
    jitter, shimmer = rng.normal(0, voice.jitter, (2, cycle[-1] + 1))[:, cycle]
    phase = 2 * np.pi * np.cumsum(hz * (1 + jitter)) / SAMPLE_RATE
    harmonics = np.arange(1, int(0.45 * SAMPLE_RATE / hz.max()))
    source = harmonics ** -rng.uniform(0.7, 1.6) @ np.cos(np.outer(harmonics, phase)) * (1 + 3 * shimmer)
    source += rng.normal(0, 0.03, len(source))
    frequency = np.fft.rfftfreq(len(source), 1 / SAMPLE_RATE)
    spectrum = np.fft.rfft(source)
    for formant in voice.formant_scale * rng.choice(VOWEL_FORMANTS):
        spectrum /= 1 - (frequency / formant) ** 2 + 1j * frequency * (60 + 0.04 * formant) / formant**2
    vowel = np.fft.irfft(spectrum, len(source)) * np.minimum(1, np.minimum(seconds, seconds[::-1]) / 0.015)
    return vowel / vowel.std() * 0.05 * 10 ** rng.uniform(-0.6, 0), hz


def white_noise(samples: Samples, rng: np.random.Generator) -> Floats:
    return _mix(samples, rng.normal(size=len(samples)), snr=10)


def pink_noise(samples: Samples, rng: np.random.Generator) -> Floats:
    noise = _filter(rng.normal(size=len(samples)), lambda hz: np.maximum(hz, 20) ** -0.5)
    return _mix(samples, noise, snr=10)


def mains_hum(samples: Samples, rng: np.random.Generator) -> Floats:
    phase = 2 * np.pi * rng.choice([50, 60]) * np.arange(len(samples)) / SAMPLE_RATE
    harmonics = np.arange(1, 7)[:, None]
    weights = rng.uniform(0.3, 1, harmonics.shape) / harmonics
    return _mix(samples, (weights * np.sin(harmonics * phase + rng.uniform(0, 7, harmonics.shape))).sum(0), snr=15)


def telephone(samples: Samples, rng: np.random.Generator) -> Floats:
    return _filter(samples, lambda hz: np.interp(hz, [200, 300, 3400, 3600], [0, 1, 1, 0]))


def clipping(samples: Samples, rng: np.random.Generator) -> Floats:
    limit = 0.1 * np.abs(samples).max()
    return np.clip(samples, -limit, limit).astype(np.float64)


SPOILERS = {
    "white noise at 10 dB": white_noise,
    "pink noise at 10 dB": pink_noise,
    "mains hum at 15 dB": mains_hum,
    "telephone band": telephone,
    "clipped at a tenth of the peak": clipping,
}


def spoil(cases: Iterable[Case], how: Callable[[Samples, np.random.Generator], Floats]) -> list[Case]:
    rng = np.random.default_rng(0)
    return [replace(case, samples=how(case.samples, rng).astype(np.float32)) for case in cases]


def _mix(samples: Samples, noise: Floats, snr: float) -> Floats:
    return samples + noise * samples.std() / noise.std() * 10 ** (-snr / 20)


def _filter(samples: Samples | Floats, gain: Callable[[Floats], Floats]) -> Floats:
    return np.fft.irfft(np.fft.rfft(samples) * gain(np.fft.rfftfreq(len(samples), 1 / SAMPLE_RATE)), len(samples))


def pitch_at(times: Floats, track_times: Floats, track_hz: Floats) -> Floats:
    """Read a track at other times: between two voiced frames by a straight line, elsewhere from the nearest."""
    position = np.interp(times, track_times, np.arange(len(track_times)))
    between = np.interp(times, track_times, track_hz)
    return np.where(np.isnan(between), track_hz[np.rint(position).astype(int)], between)


def wrong_frames(truth: Floats, found: Floats) -> Flags:
    return (np.isnan(truth) != np.isnan(found)) | (np.abs(found / truth - 1) > GROSS_ERROR)

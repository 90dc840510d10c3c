"""Other languages, never named to the aligner: Multi-CAST's narratives, and synthetic speech in many scripts."""

import argparse
import re
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.alignment.trials import (
    Joined,
    Reference,
    Trial,
    noisy,
    opening,
    report,
    report_end_to_end,
    report_scores,
    shifted,
    trial_of,
    unsaid,
)
from clausula.corpora.clips import narratives, read_multicast
from clausula.formats.audio import AudioArray
from clausula.records.words import Word

LANGUAGES = ("arta", "matukar", "nafsan")
TUNED_ON = ("arta-alisiya", "matukar-fishing", "nafsan-lelep")
"""The first recording of each language. Multi-CAST has no splits, so settings were chosen on these."""
EARLY = {"matukar-kadagoi": 1.1}
"""Seconds by which a recording's utterance times run early. Unshifted, they bear no relation to the loudness."""
SPOILED_SECONDS, CLIP_SECONDS = 100, 25

VOICES = {code: code for code in "ar bn de el es fa fi fr he hi hu it ko nl pl pt ru ta tr vi".split()}  # noqa: SIM905
VOICES["zh"] = "cmn-latn-pinyin"
SENTENCES, ESPEAK_RATE, WAV_HEADER = 8, 22_050, 44


def narrative(corpora: Path, name: str) -> Trial:
    recording = read_multicast(corpora / "multicast", name)
    references, utterance = [], []
    for word in recording.words:
        utterance.append(word)
        if word.end is not None:
            references += in_utterance([each.text for each in utterance], utterance[0].start, word.end)
            utterance = []
    return trial_of(references, recording.audio)


def in_utterance(texts: Sequence[str], start: float, end: float) -> list[Reference]:
    return [Reference(Word(text, start, end), any(map(str.isalnum, text)), is_utterance=True) for text in texts]


def all_narratives(options: argparse.Namespace) -> dict[str, Trial]:
    """With their utterance times corrected."""
    trials = {name: narrative(options.corpora, name) for name in narratives(options.corpora / "multicast")}
    return {
        name: replace(each, references=shifted(each.references, EARLY.get(name, 0))) for name, each in trials.items()
    }


def multicast(options: argparse.Namespace) -> None:
    trials = all_narratives(options)
    for language in LANGUAGES:
        own = [name for name in trials if name.startswith(language)]
        report(f"{language}, tuned on", [trials[name] for name in own if name in TUNED_ON])
        report(f"{language}, the rest", [trials[name] for name in own if name not in TUNED_ON])
    for name in EARLY:
        report(f"{name}, times uncorrected", [narrative(options.corpora, name)])


def spoiled(options: argparse.Namespace) -> None:
    """The start of each narrative that was not tuned on. Wrong text comes from the one before, in the same language."""
    random = np.random.default_rng(0)
    whole = all_narratives(options)
    names = list(whole)
    trials = [opening(whole[name], SPOILED_SECONDS) for name in names if name not in TUNED_ON]
    others = [opening(whole[before], SPOILED_SECONDS) for before, name in pairwise(names) if name not in TUNED_ON]
    pairs = list(zip(trials, others, strict=True))

    def introduced(trial: Trial, other: Trial) -> Trial:
        audio = Joined([other.audio, trial.audio])
        return Trial(shifted(trial.references, other.seconds), audio, other.seconds + trial.seconds)

    def abridged(trial: Trial) -> Trial:
        return replace(trial, references=[entry for entry in trial.references if not 30 < entry.word.start < 60])

    def padded(trial: Trial, other: Trial) -> Trial:
        extra = [entry._replace(counted=False) for entry in unsaid(other)[:60]]
        return replace(trial, references=[*trial.references[:40], *extra, *trial.references[40:]])

    def swapped(trial: Trial, other: Trial) -> Trial:
        return replace(trial, references=unsaid(other))

    clips = [(opening(trial, CLIP_SECONDS), opening(other, CLIP_SECONDS)) for trial, other in pairs]
    report("after another narrative, untranscribed", [introduced(*pair) for pair in pairs])
    report("30 s not transcribed", [abridged(trial) for trial in trials])
    report("60 unsaid words: the said ones", [padded(*pair) for pair in pairs])
    report("white noise at 10 dB", [noisy(trial, random) for trial in trials])
    report("another narrative's transcript", [swapped(*pair) for pair in pairs])
    report("short clips", [clip for clip, _ in clips])
    report("short clips, another's transcript", [swapped(*pair) for pair in clips])
    report_scores("scores", trials)


def long_recording(options: argparse.Namespace) -> None:
    report_end_to_end("narratives end to end", all_narratives(options).values(), options.hours)


def synthetic(options: argparse.Namespace) -> None:
    """Sentences read by espeak-ng, which must be installed. Such speech is far more regular than a person's."""
    true, wrong = [], []
    for language, voice in VOICES.items():
        said, other = (sentences(options.corpora, language)[first:][:SENTENCES] for first in (100, 150))
        split = list if language == "zh" else str.split
        sounds = [spoken(sentence, voice) for sentence in said]
        edges = np.cumsum([0, *map(len, sounds)]) / ESPEAK_RATE
        utterances = map(in_utterance, map(split, said), edges, edges[1:])
        audio = AudioArray.of(np.concatenate(sounds), ESPEAK_RATE)
        true.append(Trial([entry for utterance in utterances for entry in utterance], audio, edges[-1]))
        wrong.append(replace(true[-1], references=[Reference(Word(text)) for text in split(" ".join(other))]))
        report(language, true[-1:])
    report("other sentences' transcript", wrong)


def sentences(corpora: Path, language: str) -> list[str]:
    path = max((corpora / "languages" / "train" / language).iterdir(), key=lambda path: path.stat().st_size)
    shortest = 15 if language == "zh" else 45
    pieces = re.split(r"\n|(?<=[.?!।]) |(?<=。)", path.read_text("utf-8")[:200_000])
    return [piece for piece in pieces if shortest < len(piece) < 2 * shortest]


def spoken(sentence: str, voice: str) -> np.ndarray:
    """With no pause at the end, which would give the sentence's edges away."""
    command = ["espeak-ng", "-v", voice, "-z", "--stdout"]
    wav = subprocess.run(command, input=sentence.encode(), capture_output=True, check=True).stdout
    return np.frombuffer(wav[WAV_HEADER:], "<i2")

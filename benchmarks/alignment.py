"""Accuracy, speed and memory of forced alignment.

    OPENBLAS_NUM_THREADS=1 python -m benchmarks.alignment CORPORA [--split test] [--case interviews] [--hours 1]

Speed is seconds of sound for each second of this process's CPU time, decoding included. A word is right if its midpoint
is within 100 ms of the reference. The interviews' reference is model-made, so only words it scores 0.5 or more count.
"""

import argparse
import csv
import re
import resource
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from clausula.formats.audio import AudioArray, AudioFile
from clausula.records.audio import SAMPLE_RATE, Audio
from clausula.records.errors import ClausulaError
from clausula.records.words import Word, spread_over
from clausula.runtime.arrays import Samples
from clausula.speech.align.alignment import align

TOLERANCE = 0.1
LEAST_SCORE = 0.5
PEER_WORDS, PEER_MARGIN = 30, 0.15
SPOILED_SECONDS = 180


class Reference(NamedTuple):
    word: Word
    counted: bool = True


@dataclass(frozen=True)
class Trial:
    references: Sequence[Reference]
    audio: Audio
    seconds: float
    given: Sequence[Word] = ()
    """What the aligner is told, if it is more than the bare words."""


@dataclass(frozen=True)
class Joined:
    """Recordings end to end."""

    parts: Sequence[Audio]
    name: str = "joined"

    def blocks(self, rate: int = SAMPLE_RATE) -> Iterator[Samples]:
        return (block for part in self.parts for block in part.blocks(rate))

    def native_rate(self) -> int:
        return SAMPLE_RATE


def trial_of(references: Sequence[Reference], audio: Audio) -> Trial:
    return Trial(references, audio, sum(block.shape[1] for block in audio.blocks()) / SAMPLE_RATE)


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def timed_word(text: str, row: dict[str, str]) -> Word:
    return Word(text, *(float(row[edge]) if row[edge] else None for edge in ("start", "end")), row["speaker"])


def interviews(corpora: Path, split: str) -> Iterator[Trial]:
    folder = corpora / "interviews"
    for name in (folder / "splits" / f"{split}.txt").read_text().split():
        rows = table(folder / "aligned" / f"{name}.tsv")
        references = [Reference(timed_word(row["word"], row), float(row["score"] or 0) >= LEAST_SCORE) for row in rows]
        yield trial_of(references, AudioFile(next((folder / "audio").glob(f"{name}.*"))))


def samples_of(audio: Audio) -> Samples:
    return np.concatenate([block.mean(axis=0) for block in audio.blocks()])


def shifted(references: Sequence[Reference], seconds: float) -> list[Reference]:
    return [
        Reference(word if word.start is None else word._replace(start=word.start + seconds, end=word.end + seconds), ok)
        for word, ok in references
    ]


def by_clausula(trial: Trial) -> Sequence[Word]:
    return align(trial.given or [Word(word.text, speaker=word.speaker) for word, _ in trial.references], trial.audio)


def by_pocketsphinx(trial: Trial) -> Sequence[Word]:
    """Its own aligner, on stretches cut at the reference's times and without the words that its dictionary lacks."""
    from pocketsphinx import Decoder

    decoder = Decoder(lm=None, loglevel="FATAL")
    samples = (samples_of(trial.audio).clip(-1, 1) * 32767).astype("<i2")
    words = [word for word, _ in trial.references]
    spellings = [re.sub(r"[^a-z']", "", word.text.lower().replace("’", "'")) for word in words]
    known = [at for at, word in enumerate(words) if word.start is not None and decoder.lookup_word(spellings[at])]
    aligned = [Word(word.text) for word in words]
    for first in range(0, len(known), PEER_WORDS):
        stretch = known[first : first + PEER_WORDS]
        start, end = max(words[stretch[0]].start - PEER_MARGIN, 0), words[stretch[-1]].end + PEER_MARGIN
        decoder.set_align_text(" ".join(spellings[at] for at in stretch))
        decoder.start_utt()
        decoder.process_raw(samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)].tobytes(), full_utt=True)
        decoder.end_utt()
        heard = [segment for segment in decoder.seg() or () if segment.word[0] not in "<[("]
        for at, segment in zip(stretch, heard, strict=False):
            aligned[at] = Word(words[at].text, start + segment.start_frame / 100, start + (segment.end_frame + 1) / 100)
    return aligned


def report(label: str, trials: Sequence[Trial], aligner: Callable[[Trial], Sequence[Word]] = by_clausula) -> None:
    placed, right, refused = [], [], 0
    began = time.process_time()
    for trial in trials:
        try:
            aligned = aligner(trial)
        except ClausulaError:
            aligned, refused = [Word("")] * len(trial.references), refused + 1
        for word, (truth, counted) in zip(aligned, trial.references, strict=True):
            if counted:
                placed.append(word.start is not None)
            if counted and truth.start is not None:
                right.append(placed[-1] and abs(word.start + word.end - truth.start - truth.end) / 2 < TOLERANCE + 1e-6)
    seconds = sum(trial.seconds for trial in trials)
    print(
        f"{label:40} {seconds / 60:5.0f} min {len(placed):6} words  placed {np.mean(placed):6.1%}  "
        f"right {f'{np.mean(right):.1%}' if right else '-':>6}  refused {refused}/{len(trials)}  "
        f"{seconds / (time.process_time() - began):4.0f} x real time",
        flush=True,
    )


def against_peer(options: argparse.Namespace) -> None:
    trials = list(interviews(options.corpora, options.split))
    report("Clausula, whole files", trials)
    report("PocketSphinx, ready-cut stretches", trials, by_pocketsphinx)


def spoiled(options: argparse.Namespace) -> None:
    """The first minutes of each interview, with something wrong in the text or the sound."""
    random = np.random.default_rng(0)
    trials = [
        Trial(
            [entry for entry in trial.references if entry.word.end is not None and entry.word.end < SPOILED_SECONDS],
            AudioArray.of(samples_of(trial.audio)[: SPOILED_SECONDS * SAMPLE_RATE], SAMPLE_RATE),
            SPOILED_SECONDS,
        )
        for trial in interviews(options.corpora, options.split)
    ]
    strangers = [[Reference(Word(word.text)) for word, _ in trial.references] for trial in trials[1:] + trials[:1]]

    def keeping(trial: Trial, wanted: Callable[[float], bool]) -> Trial:
        return replace(trial, references=[entry for entry in trial.references if wanted(entry.word.start)])

    def padded(trial: Trial, stranger: Sequence[Reference], count_unsaid: bool) -> Trial:
        said = [Reference(word, counted and not count_unsaid) for word, counted in trial.references]
        unsaid = [Reference(word, count_unsaid) for word, _ in stranger[-200:]]
        return replace(trial, references=said[:150] + unsaid + said[150:])

    def noisy(trial: Trial) -> Trial:
        samples = samples_of(trial.audio)
        noise = random.normal(0, samples.std() / 10**0.5, len(samples))
        return replace(trial, audio=AudioArray.of(samples + noise, SAMPLE_RATE))

    def subtitled(trial: Trial, delay: float) -> Trial:
        given = []
        for speaker, turn in groupby((word for word, _ in trial.references), lambda word: word.speaker):
            words = list(turn)
            for cue in (words[first : first + 9] for first in range(0, len(words), 9)):
                start, end = np.add([cue[0].start, cue[-1].end], delay + random.uniform(-0.3, 0.3, 2))
                given += spread_over(" ".join(word.text for word in cue), start, end, speaker)
        return replace(trial, given=given)

    pairs = list(zip(trials, strangers, strict=True))
    report("unspoiled", trials)
    report("cues, each edge off by up to 0.3 s", [subtitled(trial, 0) for trial in trials])
    report("cues 20 s late", [subtitled(trial, 20) for trial in trials])
    report("second minute not transcribed", [keeping(trial, lambda at: not 60 < at < 120) for trial in trials])
    report("only 30 s transcribed", [keeping(trial, lambda at: 120 < at < 150) for trial in trials])
    report("200 unsaid words: the said ones", [padded(*pair, count_unsaid=False) for pair in pairs])
    report("200 unsaid words: the unsaid ones", [padded(*pair, count_unsaid=True) for pair in pairs])
    report("white noise at 10 dB", [noisy(trial) for trial in trials])
    report("another interview's transcript", [replace(trial, references=stranger) for trial, stranger in pairs])


def other_corpora(options: argparse.Namespace) -> None:
    passage = (options.corpora / "accents" / "reading-passage.txt").read_text().split()
    readings = sorted((options.corpora / "accents").glob("*.mp3"))
    report("accents", [trial_of([Reference(Word(text)) for text in passage], AudioFile(path)) for path in readings])

    chapters = []
    for path in sorted((options.corpora / "librispeech").glob("*/words.tsv")):
        rows = table(path)
        cuts = [AudioFile(next(path.parent.glob(f"{cut}.*"))) for cut in dict.fromkeys(row["utt"] for row in rows)]
        chapters.append(trial_of([Reference(Word(row["word"])) for row in rows], Joined(cuts)))
    report("librispeech, cuts joined by chapter", chapters)

    untimed, in_utterances = [], []
    for path in sorted((options.corpora / "ami-clips").glob("*.opus")):
        words = [
            timed_word(row["token"], row) for row in table(path.with_suffix(".words.tsv")) if row["is_punct"] == "0"
        ]
        utterances: list[list[Word]] = []
        for word in sorted(words, key=lambda word: (word.speaker, word.start)):
            if (
                not utterances
                or utterances[-1][-1].speaker != word.speaker
                or word.start > utterances[-1][-1].end + 0.3
            ):
                utterances.append([])
            utterances[-1].append(word)
        utterances.sort(key=lambda utterance: utterance[0].start)
        untimed.append(trial_of([Reference(word) for utterance in utterances for word in utterance], AudioFile(path)))
        cues = [spread_over(" ".join(w.text for w in u), u[0].start, u[-1].end, u[0].speaker) for u in utterances]
        in_utterances.append(replace(untimed[-1], given=[word for cue in cues for word in cue]))
    report("ami-clips, untimed", untimed)
    report("ami-clips, timed utterances", in_utterances)


def long_recording(options: argparse.Namespace) -> None:
    references, parts, seconds = [], [], 0.0
    for trial in cycle(interviews(options.corpora, options.split)):
        references += shifted(trial.references, seconds)
        parts.append(trial.audio)
        seconds += trial.seconds
        if seconds >= 3600 * options.hours:
            break
    report("interviews end to end", [Trial(references, Joined(parts), seconds)])
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


CASES = {"interviews": against_peer, "spoiled": spoiled, "others": other_corpora, "long": long_recording}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--split", choices=["train", "dev", "test"], default="test")
    parser.add_argument("--case", choices=CASES, default="interviews")
    parser.add_argument("--hours", type=float, default=1.0, help="length of the long recording")
    arguments = parser.parse_args()
    CASES[arguments.case](arguments)

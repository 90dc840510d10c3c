"""English: interviews, read speech and meetings."""

import argparse
import csv
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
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
    samples_of,
    trial_of,
    unsaid,
)
from clausula.formats.audio import AudioFile
from clausula.records.audio import SAMPLE_RATE
from clausula.records.words import Word, spread_over

LEAST_SCORE = 0.5
PEER_WORDS, PEER_MARGIN = 30, 0.15
SPOILED_SECONDS = 180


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


def by_pocketsphinx(trial: Trial) -> Sequence[Word]:
    """Its own aligner, on stretches cut at the reference's times and without the words that its dictionary lacks."""
    from pocketsphinx import Decoder

    decoder = Decoder(lm=None, loglevel="FATAL")
    samples = (samples_of(trial.audio).clip(-1, 1) * 32767).astype("<i2")
    words = [word for word, *_ in trial.references]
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


def against_peer(options: argparse.Namespace) -> None:
    trials = list(interviews(options.corpora, options.split))
    report("Clausula, whole files", trials)
    report("PocketSphinx, ready-cut stretches", trials, by_pocketsphinx)


def spoiled(options: argparse.Namespace) -> None:
    """The first minutes of each interview, with something wrong in the text or the sound."""
    random = np.random.default_rng(0)
    trials = [opening(trial, SPOILED_SECONDS) for trial in interviews(options.corpora, options.split)]
    strangers = [unsaid(trial) for trial in trials[1:] + trials[:1]]

    def keeping(trial: Trial, wanted: Callable[[float], bool]) -> Trial:
        return replace(trial, references=[entry for entry in trial.references if wanted(entry.word.start)])

    def padded(trial: Trial, stranger: Sequence[Reference], count_unsaid: bool) -> Trial:
        said = [Reference(word, counted and not count_unsaid) for word, counted, _ in trial.references]
        extra = [Reference(word, count_unsaid) for word, *_ in stranger[-200:]]
        return replace(trial, references=said[:150] + extra + said[150:])

    def subtitled(trial: Trial, delay: float) -> Trial:
        given = []
        for speaker, turn in groupby((word for word, *_ in trial.references), lambda word: word.speaker):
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
    report("white noise at 10 dB", [noisy(trial, random) for trial in trials])
    report("another interview's transcript", [replace(trial, references=stranger) for trial, stranger in pairs])
    report_scores("scores", trials)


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


def meetings(options: argparse.Namespace) -> None:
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
    pairs = zip(untimed, untimed[2:] + untimed[:2], strict=True)
    report("ami-clips, another clip's transcript", [replace(trial, references=unsaid(other)) for trial, other in pairs])


def long_recording(options: argparse.Namespace) -> None:
    report_end_to_end("interviews end to end", interviews(options.corpora, options.split), options.hours)

"""Tables to learn from: speech that the tagger has not seen, in the many forms in which users have it."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from zlib import crc32

import numpy as np

from clausula.corpora.catalogue import CORPORA
from clausula.cues.evidence import Evidence
from clausula.detectors.default.fusion_table import fusion_cues
from clausula.detectors.default.sound_alone import as_stretches, stretch_cues
from clausula.detectors.default.tagging import tag_words
from clausula.evaluation.conditions import retimed
from clausula.evaluation.cuts import TOLERANCE
from clausula.evaluation.matching import pair_gaps, transfer_labels
from clausula.records.recording import Recording
from clausula.records.timeline import Timeline
from clausula.text.language import ENGLISH
from recipes.fusion.spoiling import Spoiled, spoiled_versions
from recipes.fusion.whisper_words import heard_by_whisper
from recipes.tagger.roughening import keep_cue_edges

TRAINING_READERS = ("19", "26", "27")
"""LibriSpeech's other seven readers are held out."""

# Whose words, which version of the audio if any, and what else is so.
FORMS = (
    ("whisper", "clean", "marks", "no marks"),
    ("whisper", "noisy", "marks"),
    ("whisper", "brisk", "marks", "no marks"),
    ("whisper", "brisk", "marks", "speakers"),
    ("whisper", None, "marks"),
    ("whisper", None, "marks", "cues"),
    ("wav2vec2", "clean", "no marks"),
    ("wav2vec2", "noisy", "no marks"),
    ("reference", "clean", "no marks", "speakers"),
    ("reference", "brisk", "no marks"),
)


@dataclass(frozen=True)
class Example:
    """`counts` flags the gaps whose answer, in `endings`, can be trusted."""

    corpus: str
    split: str
    name: str
    form: str
    cues: dict[str, np.ndarray]
    endings: np.ndarray
    counts: np.ndarray

    @property
    def ends(self) -> np.ndarray:
        return self.endings != ""


def all_examples(root: Path, work: Path, whisper: str) -> list[Example]:
    """Each recording's tables are kept in `work`, so a rerun goes on where it stopped."""
    examples = []
    for corpus, split in (("interviews", "train"), ("interviews", "dev"), ("librispeech", "test")):
        for reference in CORPORA[corpus].read(root, split, work):
            if corpus == "librispeech" and CORPORA[corpus].person(reference.name) not in TRAINING_READERS:
                continue
            path = work / f"{reference.name}.examples"
            if not path.exists():
                made = _examples(corpus, "dev" if split == "dev" else "train", reference, root, work, whisper)
                path.with_suffix(".partial").write_bytes(pickle.dumps(list(made)))
                path.with_suffix(".partial").replace(path)
                print(f"measured {reference.name}", flush=True)
            examples += pickle.loads(path.read_bytes())
    return examples


def _examples(corpus: str, split: str, reference: Recording, root: Path, work: Path, whisper: str) -> Iterator[Example]:
    rng = np.random.default_rng(crc32(reference.name.encode()))
    unscored = CORPORA[corpus].unscored(root / CORPORA[corpus].folder, reference.name)
    # Old books put colons and semicolons where a transcriber might well end the sentence.
    unscored |= {position for position, word in enumerate(reference.words) if word.text.endswith((";", ":"))}
    versions = spoiled_versions(reference.audio, rng)
    transcripts = {"reference": reference}
    if corpus == "interviews":
        transcripts["whisper"] = CORPORA[corpus].heard_by("whisper-base", root, reference)
        transcripts["wav2vec2"] = CORPORA[corpus].heard_by("wav2vec2", root, reference)
    else:
        transcripts["whisper"] = heard_by_whisper(reference, whisper, work)

    for source, version, *traits in (form for form in FORMS if form[0] in transcripts):
        words = transfer_labels(reference.words, transcripts[source].words)
        counts = _trusted(reference, words, unscored)
        recording = _with_speakers(Recording(words), reference if "speakers" in traits else None)
        recording = recording.in_language(ENGLISH)
        if "cues" in traits:
            recording = keep_cue_edges(_closed_by_own_marks(recording), rng)
        evidence = _heard(recording, versions[version]) if version else Evidence(recording)
        heads = tag_words(evidence)
        counts[[stream[-1] for stream in evidence.given.streams]] = False
        endings = np.array([word.closes or "" for word in words])
        for marks in (trait for trait in traits if trait.endswith("marks")):
            form = ", ".join([source, version or "no audio", marks, *(t for t in traits if not t.endswith("marks"))])
            cues = fusion_cues(evidence, heads, weigh_marks=marks == "marks")
            yield Example(corpus, split, reference.name, form, _compact(cues), endings, counts)

    for version, spoiled in versions.items():
        stretches = as_stretches(spoiled.sound)
        ends, counts = _stretch_answers(_heard(reference, spoiled), stretches, unscored)
        cues = _compact(stretch_cues(stretches))
        yield Example(corpus, split, reference.name, f"sound, {version}", cues, np.where(ends, "untyped", ""), counts)


def _heard(recording: Recording, spoiled: Spoiled) -> Evidence:
    timeline = Timeline.of(recording.words)
    return Evidence(retimed(recording, spoiled.clock(timeline.start), spoiled.clock(timeline.end)), spoiled.sound)


def _compact(cues: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name: column.astype(np.float32) for name, column in cues.items()}


def _trusted(reference: Recording, words, unscored: frozenset[int]) -> np.ndarray:
    """Inside a long stretch of misheard words, nobody can say which gap ends the sentence."""
    counts = np.zeros(len(words), dtype=bool)
    for gaps, own in pair_gaps(reference.words, words):
        counts[own] = bool(gaps) and unscored.isdisjoint(gaps)
    return counts


def _with_speakers(recording: Recording, reference: Recording | None) -> Recording:
    """Each word with the speaker of the reference's nearest word, as a diariser would give it; or with none."""
    speakers = [None] * len(recording.words)
    if reference is not None:
        known, own = (Timeline.of(each.words).filled() for each in (reference, recording))
        nearest = np.interp(own.end - 0.05, (known.start + known.end) / 2, np.arange(len(known.start))).round()
        speakers = [reference.words[int(position)].speaker for position in nearest]
    words = (word._replace(speaker=speaker) for word, speaker in zip(recording.words, speakers, strict=True))
    return replace(recording, words=tuple(words))


def _closed_by_own_marks(recording: Recording) -> Recording:
    """A recogniser's subtitles break at its own marks, and know nothing of the answers."""
    marks = Evidence(recording).marks
    return replace(recording, words=tuple(w._replace(closes=m) for w, m in zip(recording.words, marks, strict=True)))


def _stretch_answers(
    reference: Evidence, stretches: Evidence, unscored: frozenset[int]
) -> tuple[np.ndarray, np.ndarray]:
    """Of the breaks that lie in a gap between sentences, the longest ends the sentence."""
    words, found = reference.given.filled(), stretches.given
    cuts, pauses = (found.end[:-1] + found.start[1:]) / 2, found.start[1:] - found.end[:-1]
    ends, counts = np.zeros(len(found.start), dtype=bool), np.arange(len(found.start)) < len(cuts)
    for position, word in enumerate(reference.recording.words[:-1]):
        if word.closes or position in unscored:
            low, high = sorted((words.end[position], words.start[position + 1]))
            inside = np.flatnonzero((cuts >= low - TOLERANCE) & (cuts <= high + TOLERANCE) & ~ends[:-1])
            if position in unscored:
                counts[inside] = False
            elif len(inside):
                ends[inside[np.argmax(pauses[inside])]] = True
    return ends, counts

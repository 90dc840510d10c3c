"""Labelled recordings from users' own files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from clausula.batch.folders import RecordingFiles, find_recordings
from clausula.corpora.labels import as_reference
from clausula.formats.gestures import with_gestures
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording
from clausula.segmenting.sources import Reading, load, sort_files
from clausula.segmenting.timing import with_word_times
from clausula.text.marks import TOO_LONG_FOR_A_SENTENCE


def labelled_recordings(
    paths: Iterable[Path], tiers: Sequence[str] = (), gesture_tiers: Sequence[str] = ()
) -> list[Recording]:
    """The recordings in these files and folders, with their units as the words' `closes`.

    Files that share a stem are one recording, and STEM.gestures.* holds its gestures. Untimed words are aligned.
    """
    paths = list(paths)
    found = find_recordings(paths)
    recordings = [recording for files in found for recording in read_labelled(files, tiers, gesture_tiers)]
    if not recordings:
        raise ClausulaError(f"{', '.join(map(str, paths))}: found no transcript with words")
    return recordings


def read_labelled(files: RecordingFiles, tiers: Sequence[str], gesture_tiers: Sequence[str]) -> Iterator[Recording]:
    """Of several transcripts with one stem, the first that marks its units is read."""
    if files.transcript is None:
        return
    others = (path for path in files.passed_over if sort_files([path])[0])
    for transcript in chain([files.transcript], others):
        loaded = load(transcript, files.audio, Reading(tuple(tiers))).transcript.recordings
        recordings = [as_reference(recording) for recording in loaded if recording.words]
        if all(map(_is_labelled, recordings)):
            break
    else:
        raise ClausulaError(f"{files.transcript}: has no boundaries: it marks no units and has no sentence marks")
    for recording in recordings:
        recording = replace(recording, name=files.name if len(loaded) == 1 else f"{files.name}/{recording.name}")
        for path in files.extras:
            if ".gestures." in path.name.lower():
                recording = with_gestures(recording, path, gesture_tiers)
        with blame(transcript):
            recording = with_word_times(recording)
        yield recording


def _is_labelled(recording: Recording) -> bool:
    """A few words with no mark are one unit."""
    return len(recording.words) < TOO_LONG_FOR_A_SENTENCE or any(word.closes for word in recording.words)

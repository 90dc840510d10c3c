"""What each command does with one recording's files, alone or as part of a batch."""

from dataclasses import dataclass, replace
from pathlib import Path

from clausula.batch.folders import RecordingFiles
from clausula.detectors.registry import load_model
from clausula.formats.files import refuse_overwrite, write_text
from clausula.formats.tables import word_table
from clausula.formats.tiered import elan, textgrid
from clausula.records.errors import ClausulaError, blame_first
from clausula.records.recording import Punctuation
from clausula.records.words import UnitKind
from clausula.segmenting.result import Layout, Result
from clausula.segmenting.sources import Loaded, Reading, load
from clausula.segmenting.steps import Settings, segment_loaded
from clausula.segmenting.timing import aligned

_WORD_WRITERS = {".TextGrid": textgrid.write_words, ".eaf": elan.write_words, ".csv": word_table.write}


@dataclass(frozen=True, kw_only=True)
class _Job(Reading):
    ending: str

    def reading(self, files: RecordingFiles) -> Reading:
        """A recording's own diarisation and gestures are used where the options name none."""
        gestures = tuple(path for path in files.extras if ".gestures." in path.name.lower())
        return Reading(
            self.tiers,
            self.language,
            self.speakers or next((path for path in files.extras if path not in gestures), None),
            self.gestures or gestures,
            self.gesture_tiers,
            self.transcribe,
            self.encoding,
        )

    def loaded(self, files: RecordingFiles) -> Loaded:
        return load(files.transcript, files.audio, self.reading(files))


@dataclass(frozen=True, kw_only=True)
class SegmentJob(_Job):
    """In a batch, each recording's clips get a folder of their own under `clips`."""

    model: str
    units: UnitKind | None
    punctuation: Punctuation | None
    threshold: float | None
    adapt: bool
    layout: Layout
    clips: Path | None
    min_duration: float | None
    max_duration: float | None

    def result(self, files: RecordingFiles) -> Result:
        detector = load_model(self.model)
        if self.adapt:
            from clausula.detectors.papers.adaptation import adapted

            detector = adapted(detector)
        return segment_loaded(self.loaded(files), Settings(detector, self.units, self.punctuation, self.threshold))

    def save_clips(self, result: Result, folder: Path) -> list[Path]:
        return result.save_clips(folder, min_duration=self.min_duration, max_duration=self.max_duration)

    def __call__(self, files: RecordingFiles, target: Path, /) -> list[Path]:
        # A recording that has its transcript needs no recogniser.
        result = (replace(self, transcribe=None) if files.transcript else self).result(files)
        written = result.save(target, self.ending, **self.layout)
        return written + (self.save_clips(result, self.clips / files.name) if self.clips else [])


@dataclass(frozen=True, kw_only=True)
class AlignJob(_Job):
    def text(self, files: RecordingFiles) -> str:
        """Word and phone tiers or a table of words, or for other formats the aligned words in their units."""
        loaded = self.loaded(files)
        with blame_first(loaded.paths):
            if files.transcript is None and not self.transcribe:
                raise ClausulaError("aligning needs a transcript and its audio")
            if len(loaded.transcript.recordings) > 1:
                raise ClausulaError("holds several recordings, and only one can be aligned at a time")
            recording = aligned(loaded.transcript.recordings[0])
        if self.ending in _WORD_WRITERS:
            return _WORD_WRITERS[self.ending](recording)
        loaded = replace(loaded, transcript=replace(loaded.transcript, recordings=(recording,)))
        return segment_loaded(loaded, Settings(load_model("default"), punctuation="keep")).render(self.ending)

    def __call__(self, files: RecordingFiles, target: Path, /) -> list[Path]:
        refuse_overwrite(target, files.paths)
        write_text(target, self.text(files))
        return [target]


@dataclass(frozen=True, kw_only=True)
class FeaturesJob(_Job):
    def text(self, files: RecordingFiles) -> str:
        from clausula.segmenting.features import features_csv

        with blame_first(files.paths):
            return features_csv(self.loaded(files).transcript.recordings)

    def __call__(self, files: RecordingFiles, target: Path, /) -> list[Path]:
        from clausula.segmenting.features import save_features

        loaded = self.loaded(files)
        with blame_first((*loaded.paths, target)):
            save_features(loaded.transcript.recordings, target, loaded.paths)
        return [target]

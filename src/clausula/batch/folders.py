"""Which files in a folder are recordings, and which of them belong together."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from clausula.batch.ledger import Ledger
from clausula.formats.audio import AudioFile
from clausula.formats.document import Document, holds_text
from clausula.formats.reading import READERS
from clausula.records.errors import ClausulaError, blame
from clausula.segmenting.sources import Reading

# Where several files say the same thing, the earliest ending is taken: word times before cue times, lossless sound
# before lossy. A file with one of these endings counts even if it is damaged, so that it is reported.
_TRANSCRIPT_ENDINGS = (
    *(".json", ".textgrid", ".eaf", ".ctm", ".csv", ".json3", ".jsonl"),
    *(".vtt", ".srt", ".stm", ".tsv", ".txt", ".rttm"),
)
_SOUND_ENDINGS = (
    *(".wav", ".flac", ".aiff", ".aif", ".sph", ".m4a", ".opus", ".ogg", ".mp3", ".aac", ".wma"),
    *(".mp4", ".mov", ".mkv", ".webm", ".avi"),
)
_PAPERWORK = re.compile(r"(?:read_?me|licen[cs]e|copying|changelog|(?:md5|sha\d+)sums?)(?:\.\w+)?|.+\.info\.json", re.I)
_GESTURES = re.compile(r"(.+)\.gestures\..+", re.I)
_LANGUAGE_TAG = re.compile(r"\.[a-z]{2}(?:-\w+)*")
_LARGEST_STRANGER = 64 << 20


@dataclass(frozen=True)
class RecordingFiles:
    """`name` is the path within the folder given, with forward slashes and no ending.

    `extras` are STEM.gestures.* files and a diarisation, STEM.rttm. `passed_over` are poorer files of the same stem.
    """

    name: str
    transcript: Path | None = None
    audio: Path | None = None
    extras: tuple[Path, ...] = ()
    passed_over: tuple[Path, ...] = ()

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files to read."""
        return tuple(path for path in (self.transcript, self.audio, *self.extras) if path is not None)

    def completing(self, reading: Reading) -> Reading:
        """`reading`, with this recording's own diarisation and gestures where it names none."""
        gestures = tuple(path for path in self.extras if _GESTURES.fullmatch(path.name))
        diarisation = next((path for path in self.extras if path not in gestures), None)
        return replace(reading, speakers=reading.speakers or diarisation, gestures=reading.gestures or gestures)


def find_recordings(paths: Iterable[Path], output: Path | None = None) -> list[RecordingFiles]:
    """The recordings among these files and in these folders, at any depth. Files of one folder pair by stem.

    What a batch writes to the folder `output` is not input. Names from several folders begin with their folder's.
    """
    given = list(dict.fromkeys(map(Path, paths)))
    for path in given:
        with blame(path):
            path.stat()
    if len(given) == 2 and all(map(Path.is_file, given)) and _is_sound(given[0]) != _is_sound(given[1]):
        # One transcript and one audio file are one recording, whatever their names.
        transcript, audio = sorted(given, key=_is_sound)
        return [RecordingFiles(_stem(transcript), transcript, audio)]
    folders = list({path.resolve(): path for path in given if path.is_dir()}.items())
    is_output = _output_test(output, [resolved for resolved, _ in folders])
    found = _paired([path for path in given if not path.is_dir()], "", are_named=True)
    common = Path(os.path.commonpath([resolved for resolved, _ in folders])) if folders else Path()
    visited: set[Path] = set()
    for resolved, folder in folders:
        for within, files in _walk(folder, resolved.relative_to(common), is_output, visited):
            found += _paired(files, "".join(f"{part}/" for part in within.parts), are_named=False)
    return sorted(found, key=lambda recording: recording.name)


def _output_test(output: Path | None, folders: list[Path]) -> Callable[[Path], bool]:
    if output is None:
        return lambda path: False
    ledger, resolved = Ledger(output), output.resolve()
    return lambda path: path.resolve() == resolved and resolved not in folders if path.is_dir() else ledger.wrote(path)


def _walk(
    folder: Path, within: Path, is_output: Callable[[Path], bool], visited: set[Path]
) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder's files. Links are followed, but to no folder twice."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    with blame(folder):
        entries = [path for path in sorted(folder.iterdir()) if not path.name.startswith((".", "~$"))]
        entries = [path for path in entries if not is_output(path)]
        # A link to nothing stays, to be reported.
        files = [path for path in entries if path.is_file() or not path.exists()]
    yield within, files
    for path in sorted(filter(Path.is_dir, entries), key=Path.is_symlink):
        if os.access(path, os.R_OK | os.X_OK) or path.name != "lost+found":
            yield from _walk(path, within / path.name, is_output, visited)


def _paired(files: list[Path], prefix: str, *, are_named: bool) -> list[RecordingFiles]:
    """Files that the user named are never taken for strangers, and pair across folders where that is unambiguous."""
    sounds: dict[str, list[Path]] = {}
    texts: dict[str, list[Path]] = {}
    gestures: dict[str, list[Path]] = {}
    for path in files:
        if match := _GESTURES.fullmatch(path.name):
            gestures.setdefault(match[1], []).append(path)
        elif _is_sound(path):
            sounds.setdefault(path.stem, []).append(path)
        elif are_named or _is_transcript(path):
            texts.setdefault(_stem(path), []).append(path)
    # Subtitles are named by language, as talk.en.vtt is beside talk.mp4.
    lenders = {
        stem: base
        for stem in texts.keys() - sounds.keys()
        if (base := os.path.splitext(stem)[0]) in sounds and _LANGUAGE_TAG.fullmatch(stem[len(base) :])  # noqa: PTH122
    }
    recordings = []
    for stem in texts.keys() | (sounds.keys() - lenders.values()):
        base = lenders.get(stem, stem)
        groups = texts.get(stem, []), sounds.get(base, [])
        parts = [groups]
        if any(len({path.parent for path in group}) > 1 for group in groups):
            homes = dict.fromkeys(path.parent for group in groups for path in group)
            parts = [(_within(groups[0], home), _within(groups[1], home)) for home in homes]
        recordings += [_recording(prefix + stem, *part, gestures.get(stem) or gestures.get(base, [])) for part in parts]
    return recordings


def _within(paths: list[Path], folder: Path) -> list[Path]:
    return [path for path in paths if path.parent == folder]


def _recording(name: str, texts: list[Path], sounds: list[Path], gestures: list[Path]) -> RecordingFiles:
    texts = sorted(texts, key=lambda path: _rank(path, _TRANSCRIPT_ENDINGS))
    sounds = sorted(sounds, key=lambda path: _rank(path, _SOUND_ENDINGS))
    diarisation = [path for path in texts[1:] if path.suffix.lower() == ".rttm"]
    texts = [path for path in texts if path not in diarisation]
    if len(texts) > 1 and texts[0].suffix.lower() == ".json" and _holds_no_transcript(texts[0]):
        texts.append(texts.pop(0))
    transcript, audio = next(iter(texts), None), next(iter(sounds), None)
    return RecordingFiles(name, transcript, audio, (*gestures, *diarisation), (*texts[1:], *sounds[1:]))


def _rank(path: Path, endings: tuple[str, ...]) -> float:
    ending = path.suffix.lower()
    return endings.index(ending) if ending in endings else len(endings) - 1.5


def _stem(path: Path) -> str:
    """whisper.cpp names its transcript of talk.wav talk.wav.json."""
    inner = Path(path.stem)
    return inner.stem if has_sound_ending(inner) else path.stem


def has_sound_ending(path: Path) -> bool:
    return path.suffix.lower() in _SOUND_ENDINGS


def _is_sound(path: Path) -> bool:
    if has_sound_ending(path):
        return True
    try:
        return not holds_text(path) and AudioFile(path).native_rate() > 0
    except (ClausulaError, OSError):
        return False


def _is_transcript(path: Path) -> bool:
    """Any text reads as plain text, so a file with a strange ending must be in a stricter format."""
    if _PAPERWORK.fullmatch(path.name):
        return False
    if path.suffix.lower() in _TRANSCRIPT_ENDINGS:
        return True
    try:
        return path.stat().st_size <= _LARGEST_STRANGER and holds_text(path) and _is_structured(path)
    except (ClausulaError, OSError):
        return False


def _holds_no_transcript(path: Path) -> bool:
    """True of sound JSON about something else, such as a recording's metadata. A damaged file is to be reported."""
    try:
        return not _is_structured(path)
    except (ClausulaError, OSError):
        return False


def _is_structured(path: Path) -> bool:
    document = Document.read(path)
    return any(reader.recognises(document) for reader in READERS if reader.name != "plain text")

"""The table of output formats, each chosen by a file's ending."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from clausula.formats import native, terminal, timed_lines
from clausula.formats.captions import srt, webvtt
from clausula.formats.captions.subtitles import CueLimits
from clausula.formats.files import encoded, refuse_overwrite, safe_names, write_text
from clausula.formats.ledger import Ledger, digest_of
from clausula.formats.nist import rttm
from clausula.formats.tables import unit_table, word_table
from clausula.formats.tiered import elan, textgrid
from clausula.records.errors import ClausulaError, blame
from clausula.records.recording import Recording, Segmentation


@dataclass(frozen=True)
class Output:
    """What a writer is asked for. `path` is where the text will go, or None if it goes to no file."""

    segmentations: Sequence[Segmentation]
    path: Path | None = None
    inputs: Sequence[Path] = ()
    limits: CueLimits | None = None
    unit_tier: str | None = None
    type_tier: str | None = None

    @property
    def tier_names(self) -> dict[str, str | None]:
        return {"unit_tier": self.unit_tier, "type_tier": self.type_tier}

    @property
    def stem(self) -> str:
        """What to call a recording that has no name."""
        return next((path.stem for path in (*self.inputs, self.path) if path), "recording")


@dataclass(frozen=True)
class Writer:
    """A format with `one_timeline` is written one recording at a time.

    `write_words` is for a format that can hold timed words with no units, as `align` writes them.
    """

    ending: str
    write: Callable[[Output], str]
    one_timeline: bool = False
    needs_times: bool = False
    write_words: Callable[[Recording], str] | None = None


def _timeline(ending: str, write: Callable[[Output], str], words: Callable[[Recording], str] | None = None) -> Writer:
    return Writer(ending, write, one_timeline=True, needs_times=True, write_words=words)


def _page(output: Output) -> str:
    from clausula.report.transcript import write

    return write(output.segmentations, output.path)


WRITERS: Mapping[str, Writer] = {
    "json": Writer(".json", lambda output: native.write(output.segmentations)),
    "jsonl": Writer(".jsonl", lambda output: native.write_lines(output.segmentations)),
    "csv": Writer(".csv", lambda output: unit_table.write(output.segmentations), write_words=word_table.write),
    "txt": Writer(".txt", lambda output: terminal.write_prose(output.segmentations)),
    "lines": Writer(".lines", lambda output: terminal.write(output.segmentations)),
    "srt": _timeline(".srt", lambda output: srt.write(output.segmentations, output.limits)),
    "vtt": _timeline(".vtt", lambda output: webvtt.write(output.segmentations, output.limits)),
    "textgrid": _timeline(
        ".TextGrid", lambda output: textgrid.write(output.segmentations, **output.tier_names), textgrid.write_words
    ),
    "elan": _timeline(".eaf", lambda output: elan.write(output.segmentations, **output.tier_names), elan.write_words),
    "rttm": Writer(".rttm", lambda output: rttm.write(output.segmentations, output.stem), needs_times=True),
    "audacity": _timeline(".labels", lambda output: timed_lines.write_labels(output.segmentations)),
    "html": Writer(".html", _page, one_timeline=True),
}
_OTHER_NAMES = {"text": "txt", "webvtt": "vtt", "ndjson": "jsonl"}


def writer_for(format: str | None, path: Path | None = None) -> Writer:
    """The format with this name or ending, or else the one that the path's ending names."""
    name = (format or (path.suffix if path else "")).lower().lstrip(".")
    by_ending = {writer.ending[1:].lower(): writer for writer in WRITERS.values()}
    if writer := WRITERS.get(_OTHER_NAMES.get(name, name)) or by_ending.get(name):
        return writer
    cause = f"{name!r} is not an output format" if name else "has no ending to choose a format by"
    raise ClausulaError(f"{'' if format else f'{path}: '}{cause}; the formats are {', '.join(WRITERS)}")


def render(
    segmentations: Sequence[Segmentation],
    format: str,
    inputs: Sequence[Path] = (),
    *,
    limits: CueLimits | None = None,
    unit_tier: str | None = None,
    type_tier: str | None = None,
) -> str:
    writer = writer_for(format)
    if writer.one_timeline and len(segmentations) > 1:
        raise ClausulaError(f"{format} holds one recording and there are {len(segmentations)}; save them to files")
    return _text(writer, Output(segmentations, None, inputs, limits, unit_tier, type_tier))


def save(
    segmentations: Sequence[Segmentation],
    path: Path,
    format: str | None,
    inputs: Sequence[Path],
    *,
    limits: CueLimits | None = None,
    unit_tier: str | None = None,
    type_tier: str | None = None,
    overwrite: bool = False,
) -> list[Path]:
    """Write `path`, or a file beside it for each recording where the format holds only one, and return the files."""
    writer = writer_for(format, path)
    parts = {path: segmentations}
    if writer.one_timeline and len(segmentations) > 1:
        names = safe_names(segmentation.recording.name for segmentation in segmentations)
        parts = {path.with_stem(f"{path.stem}.{name}"): [each] for name, each in zip(names, segmentations, strict=True)}
    # Whatever can be refused is refused before the first file is touched.
    texts = {}
    for target, part in parts.items():
        refuse_overwrite(target, inputs)
        with blame(target):
            texts[target] = _text(writer, Output(part, target, inputs, limits, unit_tier, type_tier))
    if path in texts:
        write_text(path, texts[path])
    else:
        _write_beside(path, texts, overwrite=overwrite)
    return list(texts)


def _write_beside(path: Path, texts: Mapping[Path, str], *, overwrite: bool) -> None:
    """The user named only `path`, so any of these files that holds someone's work is kept, and reported at the end."""
    ledger = Ledger(path.parent)
    digests = {target: digest_of([encoded(text)]) for target, text in texts.items()}
    kept = [target for target in texts if not overwrite and ledger.must_keep(target, digests[target])]
    written = {target: value for target, value in digests.items() if target not in kept}
    ledger.record(path, None, written)
    for target in written:
        write_text(target, texts[target])
    if kept:
        raise ledger.refusal(kept)


def _text(writer: Writer, output: Output) -> str:
    units = (unit for segmentation in output.segmentations for unit in segmentation.units)
    if writer.needs_times and any(unit.start is None or unit.end is None for unit in units):
        raise ClausulaError(f"{writer.ending} needs times and the words have none; give their audio too")
    return writer.write(output)

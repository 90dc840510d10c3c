"""What the commands that read recordings have in common."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clausula.cli.batch import add_batch_options
from clausula.cli.display import UsageError, say
from clausula.cli.options import add_reading_options
from clausula.cli.progress import progress_bar
from clausula.records.errors import ClausulaError

if TYPE_CHECKING:
    from clausula.batch.folders import RecordingFiles
    from clausula.batch.jobs import FeaturesJob


def add_recording_options(parser: argparse.ArgumentParser, formats: str) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="FILE", help="a transcript, its audio or video, or both; or a folder")
    add("-o", "--output", type=Path, metavar="PATH", help="where to write; the ending picks the format")
    add("--to", metavar="FORMAT", help=f"the output format: {formats}")
    group = parser.add_argument_group("reading")
    add_reading_options(group)
    group.add_argument(
        "--encoding", metavar="NAME", help="the transcript's encoding, such as cp1251 (default: a guess)"
    )
    group.add_argument("--speakers", type=Path, metavar="FILE.rttm", help="who speaks when")
    group.add_argument(
        "--gestures", action="append", default=[], type=Path, metavar="FILE", help="gestures or hand positions"
    )
    group.add_argument(
        "--gesture-tier", action="append", default=[], dest="gesture_tiers", metavar="NAME", help="a tier of gestures"
    )
    group.add_argument(
        "--transcribe",
        nargs="?",
        const="small",
        metavar="MODEL",
        help="recognise the audio with Whisper (default: small); put it after the files",
    )
    add_batch_options(parser)


def reading_options(options: argparse.Namespace) -> dict[str, Any]:
    several = {name: tuple(getattr(options, name)) for name in ("tiers", "gestures", "gesture_tiers")}
    return several | {name: getattr(options, name) for name in ("language", "speakers", "transcribe", "encoding")}


def chosen_ending(options: argparse.Namespace, default: str, *, batch: bool) -> str:
    """The format's ending: from --to, or else from the output file's name, or else the default."""
    from clausula.segmenting.outputs import writer_for

    try:
        return writer_for(options.to or (default if batch or not options.output else None), options.output).ending
    except ClausulaError as error:
        raise UsageError(error) from error


def one_recording(options: argparse.Namespace) -> "RecordingFiles":
    from clausula.batch.folders import RecordingFiles
    from clausula.segmenting.sources import sort_files

    return RecordingFiles(options.inputs[0].stem, *sort_files(options.inputs))


def protect_inputs(options: argparse.Namespace) -> None:
    """Refuse before any slow work what would be refused after it."""
    from clausula.formats.files import refuse_overwrite

    if options.output:
        refuse_overwrite(options.output, [*options.inputs, *options.gestures, *filter(None, [options.speakers])])


def run_text_job(options: argparse.Namespace, job: "FeaturesJob") -> int:
    """One recording, to the output file or the terminal."""
    protect_inputs(options)
    files = one_recording(options)
    with progress_bar():
        outcome = job(files, options.output) if options.output else job.text(files)
    if isinstance(outcome, str):
        show(outcome)
    else:
        say(f"wrote {options.output}")
    return 0


def show(text: str) -> None:
    sys.stdout.write(text)
    sys.stdout.flush()

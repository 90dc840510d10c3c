"""Write the pause, duration, pitch, energy, turn and gesture features of every gap between words.

examples:
  clausula features talk.TextGrid talk.wav -o features.csv
  clausula features recordings/ -o features/ --to parquet
"""

import argparse

from clausula.cli.batch import is_batch, run_batch_command
from clausula.cli.display import UsageError
from clausula.cli.recordings import add_recording_options, reading_options, run_text_job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_recording_options(parser, "csv or parquet")


def run(options: argparse.Namespace) -> int:
    from clausula.batch.jobs import FeaturesJob

    batch = is_batch(options)
    named = options.output.suffix.lower() if options.output and not batch else None
    ending = f".{options.to.lower()}" if options.to else ".csv" if named is None else named
    if ending not in (".csv", ".parquet") or named not in (None, ending):
        raise UsageError("features are written as csv or parquet, to a file with that ending")
    if ending == ".parquet" and not options.output:
        raise UsageError("parquet needs a file to write to: add -o FILE.parquet")
    job = FeaturesJob(ending=ending, **reading_options(options))
    return run_batch_command(options, job) if batch else run_text_job(options, job)

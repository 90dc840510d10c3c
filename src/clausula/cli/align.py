"""Give the words of an English transcript their times and phones.

examples:
  clausula align talk.txt talk.mp3                   a table of timed words on the terminal
  clausula align talk.txt talk.mp3 -o talk.TextGrid  word and phone tiers
"""

import argparse

from clausula.cli.batch import is_batch, run_batch_command
from clausula.cli.recordings import add_recording_options, chosen_ending, reading_options, run_text_job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_recording_options(parser, "textgrid, elan, json (these three hold phones too), csv, or any that segment writes")


def run(options: argparse.Namespace) -> int:
    from clausula.batch.jobs import AlignJob

    batch = is_batch(options)
    ending = chosen_ending(options, "textgrid" if batch else "csv", batch=batch)
    job = AlignJob(ending=ending, **reading_options(options))
    return run_batch_command(options, job) if batch else run_text_job(options, job)

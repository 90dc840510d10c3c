"""Show how boundaries are marked in corpora: one HTML page, and its numbers as CSV.

examples:
  clausula compare interviews librispeech --data corpora/ -o styles.html   # also writes styles.csv
  clausula compare lectures/ chats/                                        # folders of your own labelled files
"""

import argparse
from pathlib import Path

import clausula
from clausula.cli.corpus_options import add_corpus_options, corpus_arguments
from clausula.cli.display import say, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="CORPUS", help="a corpus's name, or a labelled folder or file")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("comparison.html"), metavar="FILE", help="(default: comparison.html)"
    )
    parser.add_argument("--csv", type=Path, metavar="FILE", help="for the numbers (default: beside the page)")
    add_corpus_options(parser, "(default: all)")


def run(options: argparse.Namespace) -> None:
    from clausula.api.comparing import numbers_path
    from clausula.corpora.catalogue import CORPORA
    from clausula.pipeline.labelled_speech import files_among

    # Refuse before any slow work the names that would be refused after it.
    inputs = files_among(Path(name) for name in options.inputs if name not in CORPORA)
    numbers = numbers_path(options.output, options.csv, inputs)
    report = clausula.compare(*options.inputs, progress=say, **corpus_arguments(options))
    report.save(options.output, options.csv)
    print(table(report.best_features, {"D": ".3f"}), end="")
    say(f"wrote {options.output} and {numbers}")

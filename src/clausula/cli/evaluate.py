"""Score results against a reference, or models on labelled speech.

examples:
  clausula evaluate reference.json result.json              # or two folders, or several results
  clausula evaluate labelled/ --model default --model pause # your own files, side by side
  clausula evaluate --corpus mrda --data corpora/ --split dev --model boost
  clausula evaluate --corpus interviews --data corpora/ --words whisper-base --model default --model marks
  clausula evaluate labelled/ --method boost --folds 10 --repeats 3 --ablate
  clausula evaluate --corpus librispeech --data corpora/ --method boost --train interviews --normalise --adapt
"""

import argparse
from pathlib import Path

import clausula
from clausula.cli.corpus_options import add_corpus_options, corpus_arguments, method_arguments, protect
from clausula.cli.display import say
from clausula.cli.options import add_unit_options

_PASSED_ON = (
    *("corpus", "model", "words", "condition", "adapt", "units", "punctuation", "threshold"),
    *("method", "folds", "repeats", "by", "train", "ablate", "normalise"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", type=Path, metavar="PATH", help="a reference and results, or labelled files and folders"
    )
    parser.add_argument("--corpus", metavar="NAME", help="mrda, ami, earnings22, interviews, librispeech, ...")
    parser.add_argument("--to", choices=("table", "json", "csv"), help="(default: by the output's ending, or a table)")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE")
    parser.add_argument("--totals", action="store_true", help="leave out the rows for single recordings")
    add_corpus_options(parser, "(default: test, or all with --folds)")

    group = parser.add_argument_group("models")
    group.add_argument(
        "--model",
        action="append",
        default=[],
        metavar="NAME|PATH",
        help="a model, or marks, pause or pause:SECONDS; repeatable",
    )
    group.add_argument("--words", metavar="RECOGNISER", help="give models a recogniser's words, or 'none'")
    group.add_argument(
        "--condition",
        action="append",
        default=[],
        choices=("pauses-absorbed", "starts-only", "no-times", "no-speakers", "no-audio"),
        help="roughen the input; repeatable",
    )
    group.add_argument("--adapt", action="store_true", help="also score with the prior re-estimated on the test")
    add_unit_options(parser)

    group = parser.add_argument_group("training")
    group.add_argument(
        "--method", action="append", default=[], metavar="NAME", help="train hmm, maxent or boost; repeatable"
    )
    group.add_argument("--folds", type=int, metavar="K", help="cross-validate")
    group.add_argument("--repeats", type=int, metavar="N", help="with other folds each time")
    group.add_argument(
        "--by",
        choices=("recording", "speaker"),
        default="recording",
        help="what stays together in a fold and in the bootstrap (default: recording)",
    )
    group.add_argument("--train", metavar="CORPUS|DIR", help="learn from this (default: the corpus's train split)")
    group.add_argument("--families", default="", metavar="A,B", help="use only these features, such as lexical,pause")
    group.add_argument(
        "--set", action="append", default=[], metavar="NAME=VALUE", help="a setting of the method; repeatable"
    )
    group.add_argument("--ablate", action="store_true", help="also train with each family alone, and without it")
    group.add_argument("--normalise", action="store_true", help="also train on features ranked within each speaker")
    group.add_argument("--seed", type=int, default=0)


def run(options: argparse.Namespace) -> None:
    method = method_arguments(options)
    protect([options.output], [*options.inputs, *options.model])
    # With a model or a method, every input is labelled speech. Otherwise those after the first are results.
    count = len(options.inputs) if options.model or options.method else 1
    arguments = {name: getattr(options, name) for name in _PASSED_ON} | method | corpus_arguments(options)
    scores = clausula.evaluate(options.inputs[:count], *options.inputs[count:], progress=say, **arguments)
    if options.output:
        scores.save(options.output, options.to, totals=options.totals)
    else:
        print(scores.render(options.to or "table", totals=options.totals), end="")

"""Train a model on a corpus, or on your own labelled files.

examples:
  clausula train labelled/ -o mine.model                    # fit the default model to your files
  clausula train --method boost --corpus mrda --data corpora/ -o boost.model
  clausula train --method hmm labelled/ --set trees=1 --write-arpa words.arpa -o hmm.model
  clausula train --method maxent labelled/ --from hmm -o maxent.model
  clausula train --method hmm --from hmm --set mapw=0 -o words-only.model

settings:
  hmm     lmw, mapw, gesture_share, audio_weight, order, cutoff, trees, depth, leaf_cost, fallbacks
  maxent  those of hmm, and folds, variance, posteriors
  boost   rounds, rate, cutoff, fallbacks
"""

import argparse
from pathlib import Path

import clausula
from clausula.cli.corpus_options import add_corpus_options, corpus_arguments, method_arguments, protect
from clausula.cli.display import UsageError, say, table
from clausula.records.errors import ClausulaError
from clausula.records.words import UNIT_KINDS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", nargs="*", type=Path, metavar="PATH", help="labelled or punctuated transcripts, audio, or folders"
    )
    parser.add_argument("--corpus", metavar="NAME", help="mrda, ami, ami-hand, ami-head, interviews, ...")
    parser.add_argument("--method", choices=("default", "hmm", "maxent", "boost"), default="default")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL")
    parser.add_argument("--units", choices=UNIT_KINDS, help="what the labels mark (default: what the input says)")
    add_corpus_options(parser, "(default: train)")

    group = parser.add_argument_group("the method")
    group.add_argument("--families", default="", metavar="A,B", help="use only these features, such as lexical,pause")
    group.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting; repeatable")
    group.add_argument("--seed", type=int, default=0)

    group = parser.add_argument_group("hmm and maxent")
    group.add_argument("--arpa", type=Path, metavar="FILE", help="use this language model instead of learning one")
    group.add_argument("--write-arpa", type=Path, metavar="FILE", help="also write the language model")
    group.add_argument(
        "--from", dest="base", metavar="NAME|PATH", help="a trained hmm: to give other weights, or to build maxent on"
    )


def run(options: argparse.Namespace) -> None:
    method = method_arguments(options)
    if options.write_arpa:
        _check_write_arpa(options, method["families"])
    protect((options.output, options.write_arpa), [*options.inputs, options.arpa, options.base])
    model = clausula.train(
        options.inputs,
        corpus=options.corpus,
        method=options.method,
        units=options.units,
        arpa=options.arpa,
        base=options.base,
        progress=say,
        **method,
        **corpus_arguments(options),
    )
    model.save(options.output)
    say(f"wrote {options.output}; use it with --model")
    if options.write_arpa:
        model.save_arpa(options.write_arpa)
        say(f"wrote {options.write_arpa}")
    if options.method == "boost":
        print(table([use._asdict() for use in model.features_used()], {"share": ".1%"}), end="")


def _check_write_arpa(options: argparse.Namespace, families: list[str]) -> None:
    """Refuse before training what `save_arpa` would refuse after it."""
    if options.method not in ("hmm", "maxent"):
        raise UsageError("--arpa, --write-arpa and --from need --method hmm or maxent")
    if options.write_arpa.resolve() == options.output.resolve():
        raise UsageError("-o and --write-arpa name the same file")
    if families and "lexical" not in families:
        raise ClausulaError("there is no language model to write if the families leave out lexical")

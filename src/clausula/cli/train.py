"""Train a model on a corpus, or on your own labelled files.

examples:
  clausula train labelled/ -o mine.model                    # adapt the default model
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
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from clausula.cli.corpus_options import add_corpus_options
from clausula.cli.display import UsageError, say, table
from clausula.records.errors import ClausulaError
from clausula.records.words import UNIT_KINDS, UnitKind

if TYPE_CHECKING:
    from clausula.cues.evidence import Evidence
    from clausula.detectors.protocol import Trainable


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
    group.add_argument("--families", metavar="A,B", help="use only these features, such as lexical,pause")
    group.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="a setting; repeatable")
    group.add_argument("--seed", type=int, default=0)

    group = parser.add_argument_group("hmm and maxent")
    group.add_argument("--arpa", type=Path, metavar="FILE", help="use this language model instead of learning one")
    group.add_argument("--write-arpa", type=Path, metavar="FILE", help="also write the language model")
    group.add_argument(
        "--from", dest="base", metavar="NAME|PATH", help="a trained hmm: to give other weights, or to build maxent on"
    )


def run(options: argparse.Namespace) -> None:
    _check(options)
    from clausula.formats.files import refuse_overwrite
    from clausula.pipeline.material import files_among

    inputs = [*files_among(options.inputs), *map(Path, filter(None, (options.arpa, options.base)))]
    for path in filter(None, (options.output, options.write_arpa)):
        refuse_overwrite(path, inputs)
        if path.is_dir():
            raise ClausulaError(f"{path}: is a folder, not a file")
    settings = {name.strip(): value for name, value in (setting.split("=", 1) for setting in options.set)}
    model = _trained(options, settings) if options.inputs or options.corpus else _reweighted(options.base, settings)
    model.store().save(options.output)
    say(f"wrote {options.output}; use it with --model")
    if options.write_arpa:
        _write_language_model(model, options.write_arpa)
    if options.method == "boost":
        _report_features(model)


def _check(options: argparse.Namespace) -> None:
    has_data = bool(options.inputs or options.corpus)
    only_reweights = options.method == "hmm" and options.base
    for is_wrong, message in (
        (options.inputs and options.corpus, "give labelled files or --corpus, not both"),
        (not has_data and not only_reweights, "give labelled files or folders, or --corpus"),
        (
            only_reweights and (has_data or options.families or options.units),
            "--method hmm --from only changes a model's weights, and takes no data, --families or --units",
        ),
        (
            options.method not in ("hmm", "maxent") and (options.arpa or options.write_arpa or options.base),
            "--arpa, --write-arpa and --from need --method hmm or maxent",
        ),
        (options.arpa and options.base, "give --arpa or --from, not both"),
        (
            options.write_arpa and options.write_arpa.resolve() == options.output.resolve(),
            "-o and --write-arpa name the same file",
        ),
        (options.split and not options.corpus, "--split needs --corpus"),
        (options.seed < 0, "--seed must not be negative"),
        (any("=" not in setting for setting in options.set), "--set takes NAME=VALUE"),
    ):
        if is_wrong:
            raise UsageError(message)


def _trained(options: argparse.Namespace, settings: dict[str, str]) -> "Trainable":
    from clausula.detectors.papers.gaps import LEXICAL, features_of
    from clausula.detectors.papers.settings import SETTINGS, with_options
    from clausula.detectors.protocol import Training
    from clausula.detectors.registry import trainable

    settings |= {name: str(value) for name, value in (("arpa", options.arpa), ("hmm", options.base)) if value}
    families = tuple(options.families.replace(",", " ").split()) if options.families else None
    if options.write_arpa and families and LEXICAL not in families:
        raise ClausulaError("there is no language model to write if the families leave out lexical")
    if options.method in SETTINGS:
        # A typing mistake is reported before the slow reading of a corpus.
        with_options(SETTINGS[options.method], settings, options.method)
        features_of(families)
    examples, kind = _examples(options)
    return trainable(options.method).fit(examples, Training(kind, families, settings, options.seed, say))


def _examples(options: argparse.Namespace) -> tuple[list["Evidence"], UnitKind]:
    from clausula.pipeline.material import Material
    from clausula.records.units import labelled_spans

    source = options.corpus or tuple(map(Path, options.inputs))
    material = Material(source, options.data, None, (), options.cache, options.tiers, options.gesture_tiers)
    say(f"reading {material.name}")
    trials = material.trials(options.split or "train")
    kinds = {trial.reference.kind or "sentences" for trial in trials}
    if options.corpus and options.units not in (None, *kinds):
        raise ClausulaError(f"{options.corpus} marks {kinds.pop()}, not {options.units}")
    if len(kinds) > 1 and not options.units:
        raise ClausulaError("some files mark sentences and some acts; to take them as one kind, give --units")
    kind: UnitKind = options.units or kinds.pop()
    words = sum(len(trial.reference.words) for trial in trials)
    units = sum(len(labelled_spans(trial.reference.words)) for trial in trials)
    say(f"{words:,} words and {units:,} {kind} in {len(trials):,} recording{'s' * (len(trials) > 1)}")
    examples = []
    for number, trial in enumerate(trials, 1):
        if trial.given.audio is not None:
            say(f"listening to {trial.reference.name} ({number} of {len(trials)})")
        examples.append(trial.example())
    return examples, kind


def _reweighted(name: str, settings: Mapping[str, str]) -> "Trainable":
    from clausula.detectors.papers.hmm import load_hmm

    return load_hmm(name).weighted(**settings)


def _write_language_model(model: "Trainable", path: Path) -> None:
    from clausula.detectors.papers.arpa import write_arpa

    language_model = getattr(getattr(model, "hmm", model), "language_model", None)
    if language_model is None:
        raise ClausulaError(f"{path}: not written, as the model has no language model")
    write_arpa(language_model, path)
    say(f"wrote {path}")


def _report_features(model: "Trainable") -> None:
    from clausula.detectors.papers.boost import BoostedModel

    if isinstance(model, BoostedModel):
        print(table([use._asdict() for use in model.features_used()], {"share": ".1%"}), end="")

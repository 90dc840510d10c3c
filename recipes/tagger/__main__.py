"""Rebuild the English tagger: python -m recipes.tagger CORPORA WORK. Run it again to resume."""

import argparse
import multiprocessing
from pathlib import Path

import numpy as np
import torch

from clausula.detectors.storage import SHIPPED
from recipes.hub import revisions
from recipes.tagger.examples import Examples, edition, whole
from recipes.tagger.export import export
from recipes.tagger.network import Network
from recipes.tagger.sources import Source, dev_sources, training_sources
from recipes.tagger.training import Dataset, Schedule, progress_scores, score_all, train

TEACHER_PASSES = 3
_sources: list[Source] = []


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("work", type=Path, help="a folder for examples and checkpoints")
    parser.add_argument("--student", default="sentence-transformers/all-MiniLM-L6-v2", help="the encoder that ships")
    parser.add_argument("--teacher", default="FacebookAI/roberta-large", help="the encoder it learns from, or 'none'")
    parser.add_argument("--editions", type=int, default=12, help="differently roughened copies of the data")
    parser.add_argument("--passes", type=int, default=60, help="the student's passes over one edition each")
    parser.add_argument("--output", type=Path, default=SHIPPED / "english.onnx", help="where to write the model")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def write_edition(path: Path, seed: int) -> None:
    edition(_sources, seed).save(path)


def prepare_editions(options: argparse.Namespace) -> list[Path]:
    paths = [options.work / f"edition-{number}.npz" for number in range(options.editions)]
    missing = [(path, 1000 * options.seed + number) for number, path in enumerate(paths) if not path.exists()]
    if missing:
        # Forked workers share the corpora instead of each reading them.
        _sources[:] = training_sources(options.corpora).values()
        with multiprocessing.get_context("fork").Pool() as pool:
            pool.starmap(write_edition, missing, chunksize=1)
        _sources.clear()
    return paths


def prepare_dev(options: argparse.Namespace) -> dict[str, Examples]:
    folder = options.work / "dev"
    if not folder.exists():
        partial = options.work / "dev.partial"
        partial.mkdir(exist_ok=True)
        for name, source in dev_sources(options.corpora).items():
            whole(source).save(partial / f"{name}.npz")
        partial.rename(folder)
    return {path.stem: Examples.load(path) for path in sorted(folder.iterdir())}


def linear_schedule(passes: int, windows_per_batch: int, encoder_rate: float, head_rate: float) -> Schedule:
    return Schedule(passes, windows_per_batch, encoder_rate, head_rate, warm_up=0.05 * passes, decay=0.95 * passes)


def main() -> None:
    options = parse_arguments()
    options.work.mkdir(parents=True, exist_ok=True)
    editions, dev = prepare_editions(options), prepare_dev(options)

    def fit(network: Network, schedule: Schedule, name: str, *, taught: bool) -> None:
        checks = {case: Dataset(examples, network) for case, examples in dev.items()}

        def dataset_for(number: int) -> Dataset:
            path = editions[number % len(editions)]
            return Dataset(Examples.load(path), network, np.load(path.with_suffix(".teacher.npy")) if taught else None)

        def report() -> str:
            scores = {
                case: progress_scores(network, dataset, by_type=case == "mrda") for case, dataset in checks.items()
            }
            return ", ".join(f"{case} {score}" for case, score in scores.items())

        train(network, dataset_for, schedule, options.seed, options.work / f"{name}.pt", report)

    taught = options.teacher != "none"
    if unlabelled := [path for path in editions if taught and not path.with_suffix(".teacher.npy").exists()]:
        torch.manual_seed(options.seed)
        teacher = Network(options.teacher, pooled=False, recurrent=256, dropout=0.1)
        fit(teacher, linear_schedule(TEACHER_PASSES, 48, 2.5e-5, 4e-4), "teacher", taught=False)
        for path in unlabelled:
            np.save(path.with_suffix(".partial.npy"), score_all(teacher, Dataset(Examples.load(path), teacher)))
            path.with_suffix(".partial.npy").replace(path.with_suffix(".teacher.npy"))
            print(f"the teacher has labelled {path.stem}", flush=True)
        del teacher

    torch.manual_seed(options.seed)
    student = Network(options.student, pooled=True, recurrent=128, dropout=0.1)
    fit(
        student,
        linear_schedule(options.passes, *((128, 4e-4) if taught else (64, 3e-4)), 1.5e-3),
        "student",
        taught=taught,
    )
    export(student, options.output, ["en"], revisions(options.student, *[options.teacher] * taught))


if __name__ == "__main__":
    main()

"""What `evaluate` and `compare` work on: a corpus by name, or a user's labelled files."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clausula.batch.folders import find_recordings
from clausula.corpora.catalogue import CORPORA
from clausula.evaluation.distributions import Sample
from clausula.pipeline.training import labelled_recordings
from clausula.pipeline.trials import NO_WORDS, Trial, corpus_trials, trial_of
from clausula.records.errors import ClausulaError


@dataclass(frozen=True)
class Material:
    """`source` is the name of a corpus under `root`, or files and folders, which have no splits."""

    source: str | tuple[Path, ...]
    root: Path = Path()
    words: str | None = None
    conditions: Sequence[str] = ()
    cache: Path | None = None
    tiers: Sequence[str] = ()
    gesture_tiers: Sequence[str] = ()

    @property
    def name(self) -> str:
        return self.source if isinstance(self.source, str) else ", ".join(path.resolve().name for path in self.source)

    def at(self, name: str) -> "Material":
        """The same options for a corpus's name or a path. A name wins, so a folder called ami is given as ./ami."""
        if name not in CORPORA and not Path(name).exists():
            raise ClausulaError(f"{name}: is no folder or file, and no corpus; the corpora are {', '.join(CORPORA)}")
        return replace(self, source=name if name in CORPORA else (Path(name),))

    def trials(self, split: str) -> list[Trial]:
        if isinstance(self.source, str):
            found = corpus_trials(
                self.source, self.root, split, words=self.words, conditions=self.conditions, cache=self.cache
            )
            if not (trials := list(found)):
                raise ClausulaError(f"{self.source} has no recordings in the split {split!r}")
            return trials
        if self.words not in (None, NO_WORDS):
            raise ClausulaError("only a corpus has recognisers' words; to score your own, give them as results")
        recordings = labelled_recordings(self.source, self.tiers, self.gesture_tiers)
        for recording in recordings:
            if not any(word.closes for word in recording.words):
                raise ClausulaError(f"{recording.name}: has no units or sentence marks to score against")
        return [trial_of(each, wordless=self.words == NO_WORDS, conditions=self.conditions) for each in recordings]

    def sample(self, name: str, split: str) -> Sample:
        """Every transition's features. Each recording is let go once it is measured."""
        waiting = self.trials(split)[::-1]
        return Sample.of(name, (waiting.pop().example() for _ in range(len(waiting))))

    def has_split(self, split: str) -> bool:
        return isinstance(self.source, str) and bool(CORPORA[self.source].listing(self.root, split))

    def tuning_trials(self) -> list[Trial]:
        """The dev split, where there is one that has the words asked for."""
        if not isinstance(self.source, str):
            return []
        corpus = CORPORA[self.source]
        names, pattern = corpus.listing(self.root, "dev"), corpus.recognised.get(self.words or "")
        if not names or (pattern and not (self.root / corpus.folder / pattern.format(names[0])).exists()):
            return []
        return self.trials("dev")


def files_among(paths: Iterable[Path]) -> list[Path]:
    """These files, and those of the recordings in these folders. A path that does not exist is passed over."""
    return [
        file for files in find_recordings(filter(Path.exists, paths)) for file in (*files.paths, *files.passed_over)
    ]

"""What `train` returns."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clausula.detectors.protocol import Trainable
from clausula.formats.files import refuse_overwrite
from clausula.records.errors import ClausulaError
from clausula.segmenting.sources import FilePath
from clausula.segmenting.type_checks import type_checked

if TYPE_CHECKING:
    from clausula.detectors.papers.boost import FeatureUse


@dataclass(frozen=True, eq=False)
class Model:
    """A trained model, to pass as `model=` or to save. It has a `name`, and the `kinds` of unit that it finds."""

    detector: Trainable
    inputs: tuple[Path, ...] = ()

    @type_checked
    def save(self, path: FilePath) -> None:
        """Write the model as one file, which `model=` and `--model` take. A training file is never written over."""
        refuse_overwrite(Path(path), self.inputs)
        self.detector.store().save(Path(path))

    @type_checked
    def save_arpa(self, path: FilePath) -> None:
        """Write the language model of an hmm or maxent model in the ARPA format, compressed if the path ends in .gz."""
        from clausula.detectors.papers.arpa import write_arpa

        language_model = getattr(getattr(self.detector, "hmm", self.detector), "language_model", None)
        if language_model is None:
            raise ClausulaError(f"{path}: not written, as the model has no language model")
        refuse_overwrite(Path(path), self.inputs)
        write_arpa(language_model, Path(path))

    def features_used(self) -> "list[FeatureUse]":
        """The features that a boost model chose, the most useful first, with their rounds and share of the gain."""
        from clausula.detectors.papers.boost import BoostedModel

        if not isinstance(self.detector, BoostedModel):
            raise ClausulaError("only a boost model lists the features that it uses")
        return self.detector.features_used()

    def __getattr__(self, name: str) -> Any:
        """A model stands in for its detector wherever one is taken."""
        # Unpickling asks for attributes before there is a detector.
        return getattr(object.__getattribute__(self, "detector"), name)

    def __repr__(self) -> str:
        return f"<Model: {self.detector.name}, finds {' and '.join(self.detector.kinds)}>"

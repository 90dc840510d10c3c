"""What `evaluate` returns."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from clausula.evaluation.standings import Figures
from clausula.formats.files import refuse_overwrite, write_text
from clausula.pipeline.tables import csv_text, table
from clausula.records.errors import ClausulaError
from clausula.segmenting.sources import FilePath
from clausula.segmenting.type_checks import type_checked

ScoreFormat = Literal["table", "json", "csv"]

# The columns that only a total has.
_SUMMARY = ("f1_low", "f1_high", "chance", "error_reduction", "better", "worse", "p")


@dataclass(frozen=True)
class Scores:
    """Scores in per cent, None where undefined. `rows` has a dict for each model and recording, and for each total.

    `f1` and its like are the total of the one model that was scored. Of several, pick one: `scores["boost"].f1`.
    """

    rows: list[Figures]
    inputs: tuple[Path, ...] = ()

    @property
    def totals(self) -> list[Figures]:
        """One row for each model, which also has its confidence interval, chance level and sign test."""
        return _totals(self.rows)

    @property
    def models(self) -> list[str]:
        """The names of the models or results that were scored, in order."""
        return [str(row["model"]) for row in self.totals]

    @property
    def f1(self) -> float | None:
        """The harmonic mean of precision and recall."""
        return self._total("f1")

    @property
    def precision(self) -> float | None:
        """The share of the boundaries found that are right."""
        return self._total("precision")

    @property
    def recall(self) -> float | None:
        """The share of the reference's boundaries that were found."""
        return self._total("recall")

    @property
    def nist(self) -> float | None:
        """False and missed boundaries, over the reference's units."""
        return self._total("nist")

    @property
    def dser(self) -> float | None:
        """The share of the reference's units that were not found exactly."""
        return self._total("dser")

    def __getitem__(self, model: str) -> "Scores":
        if model not in self.models:
            raise ClausulaError(f"no model named {model!r} was scored, only {', '.join(map(repr, self.models))}")
        return replace(self, rows=[row for row in self.rows if row["model"] == model])

    @type_checked
    def render(self, format: ScoreFormat = "table", *, totals: bool = False) -> str:
        """What `clausula evaluate` prints. `totals` leaves out the rows for single recordings."""
        rows = self.totals if totals else self.rows
        if format == "json":
            return json.dumps(rows, indent=1) + "\n"
        return csv_text(rows) if format == "csv" else _tables(rows)

    @type_checked
    def save(self, path: FilePath, format: ScoreFormat | None = None, *, totals: bool = False) -> None:
        """Write what `render` gives: by default JSON or CSV if the path ends so, and otherwise the table."""
        by_ending: dict[str, ScoreFormat] = {".json": "json", ".csv": "csv"}
        refuse_overwrite(Path(path), self.inputs)
        text = self.render(format or by_ending.get(Path(path).suffix.lower(), "table"), totals=totals)
        write_text(Path(path), text)

    def __repr__(self) -> str:
        return self.render(totals=True).rstrip()

    def _total(self, name: str) -> float | None:
        if len(self.totals) > 1:
            raise ClausulaError(f"several models were scored; pick one, as in scores[{self.models[0]!r}].{name}")
        value = self.totals[0][name]
        return None if value is None else float(value)


def _totals(rows: Sequence[Figures]) -> list[Figures]:
    """A recording may itself be named "total", so totals are known by their columns."""
    return [row for row in rows if "chance" in row]


def _tables(rows: Sequence[Figures]) -> str:
    """The scores, and under them each total's interval, chance level and sign test."""
    totals = _totals(rows)
    hidden = (*_SUMMARY, "model") if len(totals) == 1 else _SUMMARY
    scores = table([{name: value for name, value in row.items() if name not in hidden} for row in rows])
    summary = table([{name: row.get(name) for name in ("model", "f1", *_SUMMARY)} for row in totals], {"p": ".2g"})
    return f"{scores}\n{summary}"

"""A large encoder's vocabulary made small enough to ship: fewer pieces, in lower case, at four bits a number."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

LEVELS = 16
# Of all even steps, this one loses least of a normal variable in 16 levels.
STEP = 0.3352
ODDS_STEP = 1 / 32


@dataclass(frozen=True)
class Vocabulary:
    """`codes` has two numbers a byte, and `odds` what each piece said of the marks around it in the training text."""

    tokenizer: str
    codes: np.ndarray
    row_scales: np.ndarray
    column_scales: np.ndarray
    centre: np.ndarray
    odds: np.ndarray

    @classmethod
    def of(cls, tokenizer: str, embeddings: np.ndarray, log_odds: np.ndarray) -> "Vocabulary":
        centre, column_scales = embeddings.mean(axis=0), embeddings.std(axis=0)
        standard = (embeddings - centre) / column_scales
        row_scales = STEP * np.sqrt(np.square(standard).mean(axis=1, keepdims=True))
        levels = np.floor(standard / row_scales + LEVELS / 2).clip(0, LEVELS - 1).astype(np.uint8)
        high, low = np.split(levels, 2, axis=1)
        odds = (log_odds / ODDS_STEP).round().clip(-127, 127).astype(np.int8)
        return cls(tokenizer, high * LEVELS + low, row_scales, column_scales, centre, odds)

    def save(self, path: Path) -> None:
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, **vars(self))
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        arrays = dict(np.load(path))
        return cls(**arrays | {"tokenizer": str(arrays["tokenizer"])})


class CompactEmbedding(nn.Module):
    """The pretrained vectors stay fixed. Only the way in which a piece's odds move its vector is learnt."""

    def __init__(self, vocabulary: Vocabulary):
        super().__init__()
        for name in ("codes", "row_scales", "column_scales", "centre", "odds"):
            self.register_buffer(name, torch.from_numpy(getattr(vocabulary, name)), persistent=False)
        self.from_odds = nn.Linear(vocabulary.odds.shape[1], len(vocabulary.centre), bias=False)
        nn.init.normal_(self.from_odds.weight, std=0.05)

    def forward(self, pieces: Tensor) -> Tensor:
        pieces = pieces.long()
        codes = self.codes[pieces].float()
        high = (codes / LEVELS).floor()
        levels = torch.cat([high, codes - LEVELS * high], -1) - (LEVELS - 1) / 2
        standard = levels * self.row_scales[pieces] + self.from_odds(self.odds[pieces].float() * ODDS_STEP)
        return standard * self.column_scales + self.centre

"""The training loop, which a rerun resumes, and scoring every example."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from clausula.cues.context import CUE_SCALES
from clausula.cues.pieces import NO_PIECE, word_pieces
from recipes.tagger.examples import HEADS, UNLABELLED, Examples
from recipes.tagger.network import HEAD_SIZES, Network

WINDOW, MARGIN = 128, 12
SHORT_BATCH_EVERY = 10
SHORT_WINDOWS = (1, 2, 3, 5, 8, 12, 20, 32, 64)
LABEL_WEIGHTS = {"acts": 1.0, "ami_acts": 0.5, "sentences": 1.0, "comma": 0.3, "case": 0.2}
TEACHER_WEIGHTS = {"acts": 0.7, "ami_acts": 0.0, "sentences": 1.0, "comma": 0.25, "case": 0.15}
LABELS_BESIDE_TEACHER = 0.3
CHECKPOINT_SECONDS = 300
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
HAS_BFLOAT16 = DEVICE.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
# cuDNN's masked attention gives gradients that are not numbers.
torch.backends.cuda.enable_cudnn_sdp(False)


@dataclass(frozen=True)
class Schedule:
    """The rates rise over the first `warm_up` passes and fall over the last `decay`.

    A step adds up the gradients of `batches_per_step` batches.
    """

    passes: int
    windows_per_batch: int
    encoder_rate: float
    head_rate: float
    warm_up: float
    decay: float
    batches_per_step: int = 1

    def share_of_rate(self, passes_done: float) -> float:
        return min(passes_done / self.warm_up, 1, (self.passes - passes_done) / self.decay)


class Dataset:
    """Examples as one network's inputs. `teacher` has a teacher's scores for each word, NaN where it gave none."""

    def __init__(self, examples: Examples, network: Network, teacher: np.ndarray | None = None):
        pieces = word_pieces(
            examples.texts(), network.tokenizer, network.unknown_piece, join_unspaced=not network.pooled
        )
        self.pieces, self.cues, self.labels = (
            torch.from_numpy(array).to(DEVICE) for array in (pieces, examples.cues, examples.labels)
        )
        self.teacher = None if teacher is None else torch.from_numpy(teacher).to(DEVICE)
        self.stream_starts = np.flatnonzero(examples.cues[:, list(CUE_SCALES).index("is_first")])
        self.pieces_before = np.append(0, np.cumsum((pieces != NO_PIECE).sum(axis=1)))

    def __len__(self) -> int:
        return len(self.pieces)

    def by_length(self, starts: np.ndarray) -> np.ndarray:
        """Windows in the order of how many pieces they hold, so that a batch of neighbours needs little padding."""
        lengths = self.pieces_before[np.minimum(starts + WINDOW, len(self))] - self.pieces_before[starts]
        return starts[np.argsort(lengths, kind="stable")]

    def scores(self, network: Network, rows: Tensor) -> Tensor:
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=HAS_BFLOAT16):
            return network(self.pieces[rows], self.cues[rows].float()).float()

    def loss(self, network: Network, rows: Tensor) -> Tensor:
        scores = self.scores(network, rows).flatten(0, 1).split(HEAD_SIZES, -1)
        labels = self.labels[rows].flatten(0, 1).long().unbind(-1)
        loss = sum(
            LABEL_WEIGHTS[head] * cross_entropy(score, label, ignore_index=UNLABELLED, reduction="none")
            for head, score, label in zip(HEADS, scores, labels, strict=True)
        )
        if self.teacher is None:
            return loss.mean()
        teacher = self.teacher[rows].flatten(0, 1).float()
        taught = sum(
            TEACHER_WEIGHTS[head] * cross_entropy(score, target.softmax(-1), reduction="none")
            for head, score, target in zip(HEADS, scores, teacher.nan_to_num().split(HEAD_SIZES, -1), strict=True)
        )
        return torch.where(teacher[:, 0].isnan(), loss, LABELS_BESIDE_TEACHER * loss + taught).mean()


def windows(starts: np.ndarray, length: int, total: int) -> Tensor:
    length = min(length, total)
    return torch.from_numpy(np.minimum(starts, total - length)[:, None] + np.arange(length)).to(DEVICE)


def batches(dataset: Dataset, size: int, rng: np.random.Generator) -> list[Tensor]:
    """Every word once in long windows, and now and then a batch of short ones, as short inputs will be."""
    starts = dataset.by_length(np.arange(rng.integers(WINDOW), len(dataset), WINDOW))
    groups = np.array_split(starts, max(len(starts) // size, 1))
    rows = []
    for number, group in enumerate(rng.permutation(len(groups)), 1):
        rows.append(windows(groups[group], WINDOW, len(dataset)))
        if number % SHORT_BATCH_EVERY == 0:
            length = int(rng.choice(SHORT_WINDOWS))
            count = min(size * WINDOW // length, 8 * size) // 2
            short = np.concatenate([rng.choice(dataset.stream_starts, count), rng.integers(len(dataset), size=count)])
            rows.append(windows(short, length, len(dataset)))
    return rows


def train(
    network: Network,
    dataset_for: Callable[[int], Dataset],
    schedule: Schedule,
    seed: int,
    path: Path,
    report: Callable[[], str],
) -> None:
    """Train until `path` holds the finished network. Every step has its own seed, so resuming changes nothing."""
    network.to(DEVICE)
    if path.exists():
        network.load_state_dict(torch.load(path, DEVICE))
        return
    encoder = list(network.encoder.parameters())
    rest = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    optimiser = torch.optim.AdamW([{"params": encoder}, {"params": rest}], betas=(0.9, 0.98), fused=True)
    checkpoint, done = path.with_suffix(".checkpoint"), (0, -1)
    if checkpoint.exists():
        weights, state, done = torch.load(checkpoint, DEVICE)
        network.load_state_dict(weights)
        optimiser.load_state_dict(state)

    saved = began = time.monotonic()
    for number in range(done[0], schedule.passes):
        dataset = dataset_for(number)
        rows = batches(dataset, schedule.windows_per_batch, np.random.default_rng([seed, number]))
        firsts = range(0, len(rows), schedule.batches_per_step)
        network.train()
        for step, first in enumerate(firsts):
            if (number, step) <= done:
                continue
            torch.manual_seed(hash((seed, number, step)) % 2**31)
            share = schedule.share_of_rate(number + (step + 0.5) / len(firsts))
            for group, rate in zip(optimiser.param_groups, (schedule.encoder_rate, schedule.head_rate), strict=True):
                group["lr"] = rate * share
            for batch in rows[first : first + schedule.batches_per_step]:
                (dataset.loss(network, batch) / schedule.batches_per_step).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            if time.monotonic() - saved > CHECKPOINT_SECONDS:
                save((network.state_dict(), optimiser.state_dict(), (number, step)), checkpoint)
                saved = time.monotonic()
        print(f"{path.stem} pass {number + 1}, {time.monotonic() - began:.0f} s: {report()}", flush=True)
    save(network.state_dict(), path)
    checkpoint.unlink(missing_ok=True)


def save(state: object, path: Path) -> None:
    torch.save(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


@torch.inference_mode()
def score_all(network: Network, dataset: Dataset) -> np.ndarray:
    """The network's scores for every word, each from a window that has it away from the edges."""
    network.eval()
    scores = torch.zeros(len(dataset), sum(HEAD_SIZES), dtype=torch.float16, device=DEVICE)
    starts = dataset.by_length(np.arange(0, len(dataset), WINDOW - 2 * MARGIN))
    for batch in np.array_split(starts, len(starts) // (192 if DEVICE.type == "cuda" else 8) + 1):
        rows = windows(batch, WINDOW, len(dataset))
        is_inner = (rows - rows[:, :1] >= MARGIN) & (rows[:, -1:] - rows >= MARGIN)
        is_kept = is_inner | (rows < MARGIN) | (rows >= len(dataset) - MARGIN)
        scores[rows[is_kept]] = dataset.scores(network, rows)[is_kept].half()
    return scores.cpu().numpy()


def progress_scores(network: Network, dataset: Dataset, *, by_type: bool = False, threshold: float = 0.5) -> str:
    """F1 for whichever head the dataset has labels for. It only shows how training goes."""
    labels = dataset.labels.cpu().numpy()
    head = int(np.argmax(labels[0] != UNLABELLED))
    scores = torch.from_numpy(score_all(network, dataset)).float().split(HEAD_SIZES, -1)[head].softmax(-1).numpy()
    found, true = np.where(scores[:, 0] < 1 - threshold, 1 + scores[:, 1:].argmax(1), 0), labels[:, head]
    pairs = [(found > 0, true > 0), *((found == number, true == number) for number in range(1, 6) if by_type)]
    return "/".join(f"{200 * (one & other).sum() / (one.sum() + other.sum()):.2f}" for one, other in pairs)

"""The speed of a text segmenter shaped like SaT's small model: three layers of xlm-roberta-base, in float32."""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from clausula.detectors.default.tagger import overlapping_windows
from clausula.runtime.cores import usable_cores

ENCODER = "FacebookAI/xlm-roberta-base"
WINDOW = 128


def export(path: Path) -> None:
    """The weights are random, which makes no difference to the time."""
    import torch
    from transformers import AutoConfig, AutoModelForTokenClassification

    config = AutoConfig.from_pretrained(ENCODER, num_hidden_layers=3, return_dict=False)
    model = AutoModelForTokenClassification.from_config(config, attn_implementation="eager").eval()
    example = (torch.full((1, WINDOW), 5),)
    torch.onnx.export(model, example, path, input_names=["ids"], dynamic_axes={"ids": {1: "tokens"}}, dynamo=False)


def peer_words_a_second(words: list[str]) -> float:
    """With the tagger's own windows and threads. Only the network is timed, not tokenising or decoding."""
    os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import onnxruntime
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(ENCODER)
    windows = overlapping_windows(np.arange(len(words)), WINDOW)
    inputs = [{"ids": np.array([tokenizer(" ".join(words[row] for row in rows)).input_ids])} for rows, _ in windows]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        export(Path(folder, "peer.onnx"))
        session = onnxruntime.InferenceSession(Path(folder, "peer.onnx"), options)
    session.run(None, inputs[0])
    began = time.perf_counter()
    with ThreadPoolExecutor(usable_cores()) as pool:
        list(pool.map(lambda window: session.run(None, window), inputs))
    return len(words) / (time.perf_counter() - began)

"""The trained student as one int8 ONNX file that carries its own tokenizer."""

import hashlib
import json
import re
import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from clausula.cues.context import CUE_SCALES
from clausula.cues.pieces import PIECES_PER_WORD
from clausula.detectors.default import tagger
from recipes.tagger.examples import HEADS
from recipes.tagger.network import HEAD_SIZES, Network
from recipes.tagger.training import WINDOW

# The small layers at either end lose accuracy in int8 and take no time in float.
DELICATE = re.compile("/(timing|heads|compact|piece_counts)")


class OneWindow(nn.Module):
    """One window a run, so that int8 scaling, and with it the result, never depends on other windows."""

    def __init__(self, network: Network):
        super().__init__()
        self.network = network

    def forward(self, pieces: Tensor, cues: Tensor) -> Tensor:
        scores = dict(zip(HEADS, self.network(pieces[None], cues[None])[0].split(HEAD_SIZES, -1), strict=True))
        return torch.cat([scores[head].softmax(-1) for head in tagger.HEADS], -1)


def export(network: Network, path: Path, languages: list[str], sources: dict[str, str]) -> None:
    """`sources` has the hub revision of each pretrained model that the network started or learnt from."""
    network.cpu().encoder.set_attn_implementation("eager")
    example = (torch.ones(WINDOW, PIECES_PER_WORD, dtype=torch.int32), torch.zeros(WINDOW, len(CUE_SCALES)))
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder) / "float.onnx"
        torch.onnx.export(
            OneWindow(network).eval(),
            example,
            exact,
            input_names=["pieces", "cues"],
            output_names=["probabilities"],
            dynamic_axes={name: {0: "words"} for name in ("pieces", "cues", "probabilities")},
            opset_version=17,
            dynamo=False,
        )
        delicate = [node.name for node in onnx.load(exact).graph.node if DELICATE.search(node.name)]
        # Seven-bit weights cannot overflow on processors without VNNI, so results agree between machines.
        quantize_dynamic(
            exact, path, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8, nodes_to_exclude=delicate
        )
    model = onnx.load(path)
    for node in model.graph.node:
        node.doc_string = ""
    description = {
        "heads": tagger.HEADS,
        "cues": list(CUE_SCALES),
        "window": WINDOW,
        "unknown_piece": network.unknown_piece,
        "joins_unspaced": not network.pooled,
        "languages": languages,
        "sources": sources,
        "checksum": hashlib.sha256(model.graph.SerializeToString()).hexdigest(),
    }
    onnx.helper.set_model_props(model, {"tagger": json.dumps(description), "tokenizer": network.tokenizer.to_str()})
    onnx.save(model, path)

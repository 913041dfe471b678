#!/usr/bin/env python3
"""Exports models from PyTorch, with random weights, and compares `espalier opt` with onnxslim on them.

A model passes if the result agrees with the original at two input sizes, has no more nodes than onnxslim leaves, and
is no slower than the original in ONNX Runtime. Needs torch, torchvision, transformers, onnxruntime and onnxslim.

    utils/check_exported_models.py build/release/bin/espalier --cache build/exported
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import onnxslim
import torch
import torchvision
import transformers

# Two timings of one model differ by about this much.
TIMING_NOISE = 1.03


@dataclass
class Architecture:
    build: Callable[[], Any]
    sizes: tuple[tuple[int, ...], tuple[int, ...]]
    opset: int
    takes_tokens: bool = False

    def example(self, size: tuple[int, ...]) -> Any:
        return torch.randint(3, 90, size) if self.takes_tokens else torch.randn(size)


def transformer(name: str, **settings: Any) -> Callable[[], Any]:
    return lambda: transformers.AutoModel.from_config(transformers.AutoConfig.for_model(name, **settings))


IMAGES = ((2, 3, 64, 96), (3, 3, 128, 64))
TOKENS = ((2, 12), (3, 40))
SMALL = {"hidden_size": 128, "intermediate_size": 256, "num_attention_heads": 4, "num_hidden_layers": 3}
ARCHITECTURES = {
    "convnext": Architecture(transformer("convnext", hidden_sizes=[16, 32, 64, 128]), IMAGES, 16),
    "efficientnet": Architecture(torchvision.models.efficientnet_b0, IMAGES, 13),
    "shufflenet": Architecture(torchvision.models.shufflenet_v2_x1_0, IMAGES, 17),
    "segformer": Architecture(transformer("segformer"), IMAGES, 17),
    "wav2vec2": Architecture(transformer("wav2vec2", conv_dim=[32] * 7, **SMALL), ((2, 4000), (3, 9000)), 17),
    "deberta": Architecture(
        transformer("deberta-v2", vocab_size=96, relative_attention=True, pos_att_type=["c2p", "p2c"], **SMALL),
        TOKENS,
        17,
        takes_tokens=True,
    ),
}


class FirstOutput(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, x: Any) -> Any:
        result = self.model(x)
        return result if isinstance(result, torch.Tensor) else result[0]


def export(architecture: Architecture, path: Path) -> None:
    model = FirstOutput(architecture.build()).eval()
    for weight in model.parameters():
        weight.data += 0.02 * torch.randn_like(weight)
    small, large = architecture.sizes
    axes = {axis: f"size{axis}" for axis, size in enumerate(small) if size != large[axis]}
    example = (architecture.example(small),)
    torch.onnx.export(
        model,
        example,
        path,
        input_names=["x"],
        dynamic_axes={"x": axes},
        opset_version=architecture.opset,
        do_constant_folding=False,
        dynamo=False,
    )


def count_nodes(path: Path) -> int:
    return sum(node.op_type != "Constant" for node in onnx.load(path).graph.node)


def open_session(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def time_ratio(sessions: list[Any], feeds: dict[str, Any]) -> float:
    """The best time of the second session over that of the first, run in turn."""
    best = [float("inf")] * 2
    for _ in range(40):
        for index, session in enumerate(sessions):
            start = time.thread_time()
            session.run(None, feeds)
            best[index] = min(best[index], time.thread_time() - start)
    return best[1] / best[0]


def check(name: str, espalier: str, cache: Path) -> bool:
    architecture = ARCHITECTURES[name]
    original, ours, slim = (cache / f"{name}{suffix}.onnx" for suffix in ("", "-espalier", "-onnxslim"))
    if not slim.exists():
        export(architecture, original)
        onnx.save(onnxslim.slim(onnx.load(original)), slim)
    subprocess.run([espalier, "opt", original, "-o", ours], check=True, capture_output=True)
    onnx.checker.check_model(ours, full_check=True)

    sessions, error = [open_session(original), open_session(ours)], 0.0
    for size in architecture.sizes:
        feeds = {"x": architecture.example(size).numpy()}
        want, got = (session.run(None, feeds)[0] for session in sessions)
        error = max(error, float(np.abs(got - want).max() / np.abs(want).max()) if got.shape == want.shape else 1)
    ratio = time_ratio(sessions, feeds)
    before, peer, after = map(count_nodes, (original, slim, ours))
    print(f"{name:13} {architecture.opset:5} {before:7} {peer:8} {after:8} {error:9.1e} {ratio:6.2f}", flush=True)
    return error < 1e-4 and after <= peer and ratio <= TIMING_NOISE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("espalier")
    parser.add_argument("names", nargs="*", default=list(ARCHITECTURES))
    parser.add_argument("--cache", type=Path, required=True, help="where the exported models are kept")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    print("model         opset  before onnxslim espalier     error   time")
    passed = [check(name, options.espalier, options.cache) for name in options.names]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())

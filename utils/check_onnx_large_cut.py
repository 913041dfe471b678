#!/usr/bin/env python3
"""Cuts a generated ONNX model with 6 GB of external weights, and checks the result and the peak memory.

The weights are a sparse file, but the result needs 5 GB in the temporary folder. Needs the onnx package and GNU time.

    utils/check_onnx_large_cut.py build/release/bin/espalier
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import onnx
from onnx import helper

WIDTH = 16384
LAYERS = 6
LAYER_BYTES = 4 * WIDTH * WIDTH
MOST_MEGABYTES = 200


def mark(layer: int) -> bytes:
    """The first and last bytes of a layer's weights."""
    return f"layer {layer:2}".encode()


def make_model(folder: Path) -> Path:
    weights = []
    with open(folder / "weights.bin", "wb") as file:
        for layer in range(LAYERS):
            for offset in (0, LAYER_BYTES - len(mark(layer))):
                file.seek(layer * LAYER_BYTES + offset)
                file.write(mark(layer))
            tensor = onnx.TensorProto(name=f"w{layer}", data_type=onnx.TensorProto.FLOAT, dims=[WIDTH, WIDTH])
            tensor.data_location = onnx.TensorProto.EXTERNAL
            for key, value in {"location": "weights.bin", "offset": layer * LAYER_BYTES, "length": LAYER_BYTES}.items():
                tensor.external_data.add(key=key, value=str(value))
            weights.append(tensor)

    nodes = [helper.make_node("MatMul", [f"h{layer}", f"w{layer}"], [f"h{layer + 1}"]) for layer in range(LAYERS)]
    shape: list[str | int] = ["batch", WIDTH]
    values = [helper.make_tensor_value_info(f"h{n}", onnx.TensorProto.FLOAT, shape) for n in range(LAYERS + 1)]
    graph = helper.make_graph(nodes, "large", values[:1], values[-1:], weights, value_info=values[1:-1])
    path = folder / "model.onnx"
    path.write_bytes(helper.make_model(graph).SerializeToString())
    return path


def has_weights(path: Path, layers: range) -> bool:
    tensors = onnx.load(path, load_external_data=False).graph.initializer
    if [tensor.name for tensor in tensors] != [f"w{layer}" for layer in layers]:
        return False
    for layer in layers:
        place = {entry.key: entry.value for entry in tensors[layer - layers.start].external_data}
        with open(path.parent / place["location"], "rb") as file:
            for offset in (0, int(place["length"]) - len(mark(layer))):
                file.seek(int(place["offset"]) + offset)
                if file.read(len(mark(layer))) != mark(layer):
                    return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("espalier", type=Path)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        out, usage = folder / "cut" / "out.onnx", folder / "usage"
        cut = [options.espalier, "opt", make_model(folder), "-o", out, "--feed", "h1"]
        # A direct child would start out with this process's peak.
        subprocess.run(["time", "-f", "%M %e", "-o", usage, *cut, "--passes", "prune{drop-inputs=true}"], check=True)
        kilobytes, seconds = map(float, usage.read_text().split())
        onnx.checker.check_model(out)
        right = has_weights(out, range(1, LAYERS))
    print(f"peak memory {kilobytes / 1024:.0f} MB, {seconds} s, weights {'right' if right else 'WRONG'}")
    return 0 if right and kilobytes < MOST_MEGABYTES * 1024 else 1


if __name__ == "__main__":
    sys.exit(main())

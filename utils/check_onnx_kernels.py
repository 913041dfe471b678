#!/usr/bin/env python3
"""Checks the kernels and shape rules against the onnx package's backend node tests.

Each test is used in three ways:

    folded     Its inputs become constants. An output that `default` turns into a constant must be the expected one.
    inferred   Its integer inputs become constants and its outputs lose their types. What `analyze shapes` says about
               an output must be true of the expected one.
    rewritten  The same, with the other inputs of dynamic size. If ONNX Runtime runs that model, it must give the same
               results after `default`, which records every shape that it infers.

    utils/check_onnx_kernels.py build/release/bin/espalier
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import numpy_helper


class Wrong(Exception):
    """Espalier contradicts a test."""


def compare(got: Any, want: Any) -> None:
    if (got.dtype, got.shape) != (want.dtype, want.shape):
        raise Wrong(f"{got.dtype}{got.shape}, expected {want.dtype}{want.shape}")
    if "float" in want.dtype.name:
        # The expected values were computed in the tensor's own type, one rounding after another.
        tolerance = 1e-5 if want.dtype.itemsize > 2 else 1e-2
        same = np.allclose(got.astype(float), want.astype(float), 10 * tolerance, tolerance, equal_nan=True)
    else:
        same = np.array_equal(got, want)
    if not same:
        raise Wrong("other values")


def run_model(path: Path, feeds: dict[str, Any]) -> list[Any]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"]).run(None, feeds)


class NodeTest:
    def __init__(self, folder: Path, espalier: str, scratch: Path) -> None:
        self.folder, self.espalier = folder, espalier
        self.before, self.after = scratch / "before.onnx", scratch / "after.onnx"
        self.model = onnx.load(folder / "model.onnx")

    def has_only_tensors(self) -> bool:
        return all(value.type.HasField("tensor_type") for value in [*self.model.graph.input, *self.model.graph.output])

    def tensors(self, role: str) -> dict[str, Any]:
        return {
            value.name: numpy_helper.to_array(onnx.load_tensor(self.folder / f"test_data_set_0/{role}_{index}.pb"))
            for index, value in enumerate(getattr(self.model.graph, role))
        }

    def with_constants(self, all_inputs: bool) -> tuple[onnx.ModelProto, dict[str, Any]]:
        """A copy of the model, and the values of the inputs that remain."""
        model, feeds = onnx.ModelProto(), {}
        model.CopyFrom(self.model)
        model.ir_version = max(model.ir_version, 4)
        del model.graph.input[:]
        for value, array in zip(self.model.graph.input, self.tensors("input").values(), strict=True):
            if all_inputs or array.dtype.kind == "i" or array.ndim < 2:
                model.graph.initializer.append(numpy_helper.from_array(array, value.name))
            else:
                model.graph.input.append(value)
                feeds[value.name] = array
        return model, feeds

    def call(self, *arguments: object) -> str:
        done = subprocess.run([self.espalier, *map(str, arguments)], capture_output=True, text=True, check=False)
        if done.returncode:
            raise Wrong(f"status {done.returncode}: {done.stderr.strip()}")
        return done.stdout

    def folded(self) -> bool:
        model = self.with_constants(True)[0]
        # A node that gives several of the model's outputs is never replaced.
        outputs = [value.name for value in model.graph.output]
        for node in list(model.graph.node):
            for index, name in enumerate(node.output):
                if len(node.output) > 1 and name in outputs:
                    node.output[index] += "/inner"
                    model.graph.node.append(onnx.helper.make_node("Identity", [node.output[index]], [name]))
        onnx.save(model, self.before)
        self.call("opt", self.before, "-o", self.after)
        graph = onnx.load(self.after).graph
        constants = {tensor.name: tensor for tensor in graph.initializer}
        for name, want in self.tensors("output").items():
            if name in constants:
                compare(numpy_helper.to_array(constants[name]), want)
        return not graph.node

    def inferred(self) -> bool:
        model = self.with_constants(False)[0]
        for value in model.graph.output:
            value.ClearField("type")
        onnx.save(model, self.before)
        values = json.loads(self.call("analyze", "shapes", self.before, "--json"))["graphs"][0]["values"]
        facts = {value["name"]: value for value in values}
        complete = True
        for name, want in self.tensors("output").items():
            element, shape = facts[name]["type"], facts[name]["shape"]
            if element not in ("unknown", "string" if want.dtype == object else want.dtype.name):
                raise Wrong(f"{name} is {element}, expected {want.dtype}")
            if shape is not None and (
                len(shape) != want.ndim
                or any(isinstance(size, int) and size != real for size, real in zip(shape, want.shape, strict=True))
            ):
                raise Wrong(f"{name} is {shape}, expected {want.shape}")
            complete &= shape == list(want.shape)
        return complete

    def rewritten(self) -> bool:
        model, feeds = self.with_constants(False)
        for value in [*model.graph.input, *model.graph.output]:
            for dim in value.type.tensor_type.shape.dim:
                dim.Clear()
        onnx.save(model, self.before)
        self.call("opt", self.before, "-o", self.after)
        try:
            expected = run_model(self.before, feeds)
        except Exception:  # The runtime lacks many ops and types, and has no base class for its errors.
            return False
        if not any(word in self.folder.name for word in ("bernoulli", "training_dropout")):
            for got, want in zip(run_model(self.after, feeds), expected, strict=True):
                compare(got, want)
        return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("espalier")
    parser.add_argument("--match", default="", help="only the tests with this in their name")
    parser.add_argument("--verbose", action="store_true", help="list the tests that are left alone")
    options = parser.parse_args()

    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in sorted((Path(onnx.__file__).parent / "backend/test/data/node").iterdir()):
            test = NodeTest(folder, options.espalier, Path(scratch))
            if options.match not in folder.name or not test.has_only_tensors():
                continue
            counts["tests"] += 1
            for check in (test.folded, test.inferred, test.rewritten):
                try:
                    succeeded = check()
                    counts[check.__name__] += succeeded
                    if options.verbose and not succeeded:
                        print(f"{folder.name}: not {check.__name__}")
                except Exception as error:
                    counts["wrong"] += 1
                    print(f"{folder.name}, {check.__name__}: WRONG: {error}")
    print(", ".join(f"{counts[what]} {what}" for what in ("tests", "folded", "inferred", "rewritten", "wrong")))
    return 0 if counts["folded"] and not counts["wrong"] else 1


if __name__ == "__main__":
    sys.exit(main())

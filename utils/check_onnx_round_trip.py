#!/usr/bin/env python3
"""Checks that every model in the onnx package's backend test data survives a round trip.

With `--passes ''` the file must stay the same, byte for byte. After espalier-reencode, which makes the writer encode
every node, attribute, tensor and type anew, it must parse to the same message, up to how tensors list their values.

    cmake --build build/release --target espalier espalier-reencode
    utils/check_onnx_round_trip.py build/release/bin
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import onnx
from onnx import numpy_helper


def normalize(message: Any) -> None:
    """Gives each tensor raw data, and clears the names that are set but empty."""
    if isinstance(message, onnx.TensorProto):
        if message.data_type != onnx.TensorProto.STRING:
            raw = numpy_helper.from_array(numpy_helper.to_array(message)).raw_data
            for name in ("float_data", "int32_data", "int64_data", "double_data", "uint64_data"):
                message.ClearField(name)
            message.raw_data = raw
    for field, value in message.ListFields():
        if field.message_type:
            for child in value if field.is_repeated else [value]:
                normalize(child)
        elif value == "" and not field.containing_oneof:
            message.ClearField(field.name)


def same_bytes(original: Path, written: Path) -> bool:
    return original.read_bytes() == written.read_bytes()


def same_message(original: Path, written: Path) -> bool:
    models = [onnx.load(path) for path in (original, written)]
    for model in models:
        normalize(model)
    return models[0].SerializeToString() == models[1].SerializeToString()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("bin", type=Path, help="the folder with espalier and espalier-reencode")
    parser.add_argument("--models", type=Path, default=Path(onnx.__file__).parent / "backend/test/data")
    options = parser.parse_args()

    models = sorted(options.models.rglob("*.onnx"))
    passed = {"copied": 0, "re-encoded": 0}
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "out.onnx"
        for model in models:
            for way, command, same in (
                ("copied", [options.bin / "espalier", "opt", model, "-o", out, "--passes", ""], same_bytes),
                ("re-encoded", [options.bin / "espalier-reencode", model, out], same_message),
            ):
                run = subprocess.run(command, capture_output=True, text=True, check=False)
                if run.returncode == 0 and same(model, out):
                    passed[way] += 1
                else:
                    print(f"{model}, {way}: {run.stderr.strip() if run.returncode else 'it changed'}")
    for way, count in passed.items():
        print(f"{way}: {count} of {len(models)} unchanged")
    return 0 if models and set(passed.values()) == {len(models)} else 1


if __name__ == "__main__":
    sys.exit(main())

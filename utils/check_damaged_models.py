#!/usr/bin/env python3
"""Cuts each model in a folder short at 50 places, changes 50 single bytes, and runs `espalier opt` on each result.

Each run must end with status 0 or 1, within 5 seconds and 2 GB of address space. The damage is the same every time.

    utils/check_damaged_models.py build/release/bin/espalier models
"""

from __future__ import annotations

import argparse
import collections
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

PLACES = 50
MOST_SECONDS = 5
MOST_BYTES = 2 << 30


def is_model(path: Path) -> bool:
    if path.suffix == ".txt":
        return path.name.startswith("ge_")
    if path.name == "fingerprint.pb":
        return False
    return path.name == "model.json" or path.suffix in (".pb", ".pbtxt", ".onnx", ".esp")


def damaged(data: bytes) -> Iterator[tuple[str, bytes]]:
    generator = random.Random(len(data))
    for place in range(PLACES):
        end = len(data) * place // PLACES
        yield f"cut at {end}", data[:end]
    for _ in range(PLACES):
        at = generator.randrange(len(data))
        byte = data[at] ^ generator.randrange(1, 256)
        yield f"byte {at} set to {byte}", data[:at] + bytes([byte]) + data[at + 1 :]


def choose_outputs(espalier: Path, model: Path) -> list[str]:
    """The flags without which `default` would stop at once, on a model that declares no outputs."""
    info = subprocess.run([espalier, "info", model, "--json"], capture_output=True, check=False)
    summary = json.loads(info.stdout) if info.returncode == 0 else {}
    return [f"--target={name}" for names in (summary.get("ends") or {}).values() for name in names]


def run(command: list[str | Path]) -> str:
    try:
        limited: list[str | Path] = ["prlimit", f"--as={MOST_BYTES}", *command]
        status = subprocess.run(limited, capture_output=True, timeout=MOST_SECONDS, check=False).returncode
    except subprocess.TimeoutExpired:
        return "timeout"
    return f"status {status}" if status >= 0 else f"signal {-status}"


def check(espalier: Path, model: Path) -> Iterator[tuple[str, str, float]]:
    """Gives each damage, how its run ended, and the seconds that it took."""
    flags = choose_outputs(espalier, model)
    with tempfile.TemporaryDirectory() as name:
        # A model reads only files within its folder, so links to its weights would not do.
        copy, out = Path(name, "in", model.name), Path(name, "out", model.name)
        shutil.copytree(
            model.parent,
            copy.parent,
            copy_function=shutil.copyfile,
            ignore=lambda folder, names: [other for other in names if is_model(Path(folder, other))],
        )
        copy.parent.chmod(0o700)
        for damage, data in damaged(model.read_bytes()):
            copy.write_bytes(data)
            start = time.monotonic()
            ending = run([espalier, "opt", copy, "-o", out, *flags])
            yield damage, ending, time.monotonic() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("espalier", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()

    models = [path for path in sorted(options.folder.rglob("*")) if is_model(path) and path.stat().st_size > 0]
    endings: collections.Counter[str] = collections.Counter()
    slowest = 0.0
    passed = bool(models)
    for model in models:
        for damage, ending, seconds in check(options.espalier.resolve(), model):
            endings[ending] += 1
            slowest = max(slowest, seconds)
            if ending not in ("status 0", "status 1"):
                print(f"{model}, {damage}: {ending}", flush=True)
                passed = False
    print(f"{len(models)} models, slowest run {slowest:.2f} s")
    for ending, count in sorted(endings.items()):
        print(f"{count:8} {ending}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

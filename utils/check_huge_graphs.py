#!/usr/bin/env python3
"""Runs `default` on GraphDefs of ten million nodes with a stack of 1 MB, and prints the time and the peak memory.

Needs GNU time, and 2 GB in the temporary folder.

    utils/check_huge_graphs.py build/release/bin/espalier
"""

from __future__ import annotations

import argparse
import struct
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

STACK_BYTES = 1 << 20
LOOP_DEPTH = 10_000


def field(number: int, payload: bytes) -> bytes:
    header = [number << 3 | 2]
    size = len(payload)
    while size >= 0x80:
        header.append(size & 0x7F | 0x80)
        size >>= 7
    return bytes([*header, size]) + payload


def attribute(name: bytes, value: bytes) -> bytes:
    return field(5, field(1, name) + field(2, value))


FLOAT = b"\x30\x01"
OF_FLOATS = attribute(b"T", FLOAT)


def node(name: str, op: str, inputs: list[str], attributes: bytes = OF_FLOATS) -> bytes:
    reads = b"".join([field(3, source.encode()) for source in inputs])
    return field(1, field(1, name.encode()) + field(2, op.encode()) + reads + attributes)


def add_all(name: str, inputs: list[str]) -> bytes:
    count = len(inputs)
    varint = bytes([count >> shift & 0x7F | 0x80 for shift in range(0, 28, 7)] + [count >> 28])
    return node(name, "AddN", inputs, OF_FLOATS + attribute(b"N", b"\x18" + varint))


def link(source: str, prefix: str, count: int) -> Iterator[bytes]:
    """A chain from `source` to the node `prefix`. Every fourth link can be removed."""
    for left in reversed(range(count)):
        name = f"{prefix}_{left}" if left else prefix
        yield node(name, "Identity" if left % 4 == 3 else "Tanh", [source])
        source = name


def chain(count: int) -> Iterator[bytes]:
    return link("x", "y", count)


def fan_out(count: int) -> Iterator[bytes]:
    """Every node reads the input, and one node reads them all. Most are duplicates."""
    names = [f"n{index}" for index in range(count)]
    for index, name in enumerate(names):
        slope = attribute(b"alpha", b"\x25" + struct.pack("<f", index // 2))
        yield node(name, "LeakyRelu", ["x"], OF_FLOATS + slope)
    yield add_all("y", names)


def nested_loops(count: int) -> Iterator[bytes]:
    value = "x"
    for level in range(LOOP_DEPTH):
        frame = attribute(b"frame_name", field(2, f"frame{level}".encode()))
        yield node(f"enter{level}", "Enter", [value], OF_FLOATS + frame)
        yield node(f"merge{level}", "Merge", [f"enter{level}", f"next{level}"], OF_FLOATS + attribute(b"N", b"\x18\2"))
        yield node(f"test{level}", "IsFinite", [f"merge{level}"])
        yield node(f"condition{level}", "LoopCond", [f"test{level}"], b"")
        yield node(f"switch{level}", "Switch", [f"merge{level}", f"condition{level}"])
        value = f"body{level}"
        yield from link(f"switch{level}:1", value, max(count // LOOP_DEPTH - 7, 1))
    for level in reversed(range(LOOP_DEPTH)):
        yield node(f"next{level}", "NextIteration", [value])
        value = f"exit{level}" if level else "y"
        yield node(value, "Exit", [f"switch{level}"])


def main() -> int:
    topologies = {"chain": chain, "fan-out": fan_out, "nested-loops": nested_loops}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("espalier", type=Path)
    parser.add_argument("--nodes", type=int, default=10_000_000)
    parser.add_argument("--topology", choices=topologies, action="append")
    options = parser.parse_args()

    passed = True
    for topology in options.topology or topologies:
        with tempfile.TemporaryDirectory() as folder:
            model, out, usage = (Path(folder, name) for name in ("in.pb", "out.pb", "usage"))
            with model.open("wb") as file:
                file.write(node("x", "Placeholder", [], attribute(b"dtype", FLOAT)))
                file.writelines(topologies[topology](options.nodes))
            job = ["prlimit", f"--stack={STACK_BYTES}", options.espalier, "opt", model, "-o", out, "--fetch", "y"]
            status = subprocess.run(["time", "-q", "-f", "%e %U %S %M", "-o", usage, *job], check=False).returncode
            wall, user, system, kilobytes = map(float, usage.read_text().split())
        print(f"{topology}: status {status}, {wall} s, {user + system:.1f} s of CPU, {kilobytes / 1024:.0f} MB")
        passed &= status == 0
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

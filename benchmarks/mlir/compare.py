#!/usr/bin/env python3
"""Times the pattern driver beside MLIR's canonicalizer, on one graph written in both languages.

    benchmarks/mlir/compare.py build/release/bin/espalier-canonicalize

Needs mlir-opt (Debian: mlir-19-tools). Fails unless both leave the same expression.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

# A name, an op and two operands.
Operation = tuple[str, str, str, str]

MLIR_OPS = {"Add": "addi", "Sub": "subi", "Mul": "muli"}
CONSTANTS = range(4)
BLOCK_SIZE = 8

# The steps of a block, each on the result of the one before. Two products that stay close the block.
IDENTITIES = [("Add", "c0"), ("Mul", "c1"), ("Add", "y"), ("Sub", "y")]
WORKLOADS = {
    # Every rewrite forwards an existing value.
    "identities": [*IDENTITIES, ("Mul", "c1"), ("Add", "c0")],
    # One rewrite in four builds an operation and a constant.
    "constants": [*IDENTITIES, ("Add", "c2"), ("Add", "c3")],
}


def make_operations(workload: str, count: int) -> Iterator[Operation]:
    last = "x"
    for block in range(count // BLOCK_SIZE):
        for index, (op, operand) in enumerate([*WORKLOADS[workload], ("Mul", "y"), ("Mul", last)]):
            name = f"v{block * BLOCK_SIZE + index}"
            yield name, op, last, operand
            last = name


def to_espalier(operations: list[Operation]) -> str:
    lines = ["espalier 1", "x = Data()", "y = Data()"]
    lines += [f"c{value} = Const() {{value = int32[]({value})}}" for value in CONSTANTS]
    lines += [f"{name} = {op}({left}, {right})" for name, op, left, right in operations]
    return "\n".join([*lines, f"out = NetOutput({operations[-1][0]})"])


def to_mlir(operations: list[Operation]) -> str:
    lines = ["func.func @main(%x: i32, %y: i32) -> i32 {"]
    lines += [f"%c{value} = arith.constant {value} : i32" for value in CONSTANTS]
    lines += [f"%{name} = arith.{MLIR_OPS[op]} %{left}, %{right} : i32" for name, op, left, right in operations]
    return "\n".join([*lines, f"return %{operations[-1][0]} : i32", "}"])


def fingerprint(leaves: dict[str, str], operations: list[Operation], result: str) -> tuple[int, int]:
    """The number of operations, and a hash of the expression that ignores names and the order of definitions."""
    hashes = {name: hash(meaning) for name, meaning in leaves.items()}
    definitions = {name: (op, left, right) for name, op, left, right in operations}
    pending = [result]
    while pending:
        op, *operands = definitions[pending[-1]]
        if missing := [operand for operand in operands if operand not in hashes]:
            pending += missing
        else:
            hashes[pending.pop()] = hash((op, *(hashes[operand] for operand in operands)))
    return len(operations), hashes[result]


def read_espalier(text: str) -> tuple[int, int]:
    leaves = {"x": "x", "y": "y", **dict(re.findall(r"(\w+) = Const\(\) \{value = int32\[\]\((\d+)\)", text))}
    found = re.findall(r"(\w+) = (\w+)\((\w+), (\w+)\)", text)
    operations = [(name, MLIR_OPS[op], left, right) for name, op, left, right in found]
    return fingerprint(leaves, operations, re.findall(r"NetOutput\((\w+)\)", text)[0])


def read_mlir(text: str) -> tuple[int, int]:
    leaves = {"arg0": "x", "arg1": "y", **dict(re.findall(r"%(\w+) = arith.constant (\d+)", text))}
    operations = re.findall(r"%(\w+) = arith\.(\w+) %(\w+), %(\w+)", text)
    return fingerprint(leaves, operations, re.findall(r"return %(\w+)", text)[0])


def run(command: list[str], time_pattern: str) -> tuple[float, str]:
    """The seconds that the command reports, and its output."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")
    times = re.findall(time_pattern, done.stderr)
    if done.returncode != 0 or not times:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return float(times[0]), done.stdout


def compare(workload: str, args: argparse.Namespace) -> float:
    """Prints the times, and returns the speed-up."""
    operations = list(make_operations(workload, args.nodes))
    # Without the verifier, whose time MLIR would count as the pass's.
    mlir_flags = ["--canonicalize", "--mlir-timing", "--mlir-disable-threading", "--verify-each=false"]
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        graph, module = Path(folder, "graph.esp"), Path(folder, "graph.mlir")
        graph.write_text(to_espalier(operations))
        module.write_text(to_mlir(operations))
        for _ in range(args.runs):
            ours.append(run([args.program, str(graph)], r"\S+"))
            theirs.append(run([args.mlir_opt, *mlir_flags, str(module)], r"([\d.]+) \([ \d.]+%\) +Canonicalizer"))

    (our_time, our_text), (their_time, their_text) = min(ours), min(theirs)
    our_result, their_result = read_espalier(our_text), read_mlir(their_text)
    if our_result != their_result:
        sys.exit(f"the results differ: espalier leaves {our_result[0]} operations, MLIR {their_result[0]}")
    speedup = their_time / our_time
    print(f"{workload}: both rewrite {len(operations)} operations into the same {our_result[0]}")
    print(f"  espalier {our_time * 1000:.0f} ms, MLIR {their_time * 1000:.0f} ms: {speedup:.1f} times as fast")
    return speedup


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", help="the path of espalier-canonicalize")
    parser.add_argument("--mlir-opt", default="mlir-opt-19")
    parser.add_argument("--workload", choices=WORKLOADS, help="run only this one")
    parser.add_argument("--nodes", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3, help="the best of these counts")
    parser.add_argument("--need", type=float, default=0, help="fail below this speed-up")
    args = parser.parse_args()
    if args.nodes < BLOCK_SIZE or args.runs < 1:
        parser.error(f"give at least {BLOCK_SIZE} nodes and one run")

    speedups = [compare(workload, args) for workload in ([args.workload] if args.workload else WORKLOADS)]
    if min(speedups) < args.need:
        sys.exit(f"a speed-up is less than {args.need}")


if __name__ == "__main__":
    main()

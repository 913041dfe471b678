#!/usr/bin/env python3
"""Prints what info, find, draw --around, diff and why cost, as multiples of opt.

    benchmarks/inspection_cost.py build/release/bin/espalier MODEL...

`why` is set against the default pipeline, and the others against `opt --passes ''`. `diff` compares a model with
its optimized self. The first input is what `find`, `draw` and `why` look for. A model that declares no outputs is
cut at the first that `info` suggests.
"""

import argparse
import json
import resource
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BASELINES = {"info": "copy", "find": "copy", "draw": "copy", "diff": "copy", "why": "opt"}


class Seconds(NamedTuple):
    wall: float
    cpu: float


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(espalier: str, arguments: list[str]) -> Seconds:
    wall, cpu = time.perf_counter(), cpu_of_children()
    result = subprocess.run([espalier, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    spent = Seconds(time.perf_counter() - wall, cpu_of_children() - cpu)
    if result.returncode not in ((0, 1) if arguments[0] == "diff" else (0,)):
        raise SystemExit(f"espalier {' '.join(arguments)} failed:\n{result.stderr}")
    return spent


def measure(espalier: str, model: Path, folder: Path, runs: int) -> dict[str, Seconds]:
    """The least times of each command. They take turns, so that a busy spell hits all alike."""
    summary = json.loads(subprocess.check_output([espalier, "info", "--json", model]))
    node = summary["inputs"][0]["name"]
    cut = [f"--fetch={summary['outputs'][0]['name']}"] if summary.get("ends") else []
    name = model.resolve().name
    optimized, scratch = folder / "optimized" / name, folder / "scratch"
    run(espalier, ["opt", str(model), "-o", str(optimized), *cut])

    options = {
        "copy": ("opt", ["-o", str(scratch / name), "--passes", ""]),
        "opt": ("opt", ["-o", str(scratch / name), *cut]),
        "info": ("info", []),
        "find": ("find", ["--", node]),
        "draw": ("draw", ["-o", str(scratch / "picture.svg"), f"--around={node}"]),
        "diff": ("diff", [str(optimized)]),
        "why": ("why", [*cut, "--", node]),
    }
    samples: dict[str, list[Seconds]] = {job: [] for job in options}
    for _ in range(runs):
        for job, (command, rest) in options.items():
            scratch.mkdir()
            samples[job].append(run(espalier, [command, str(model), *rest]))
            shutil.rmtree(scratch)
    return {job: Seconds(*map(min, zip(*times, strict=True))) for job, times in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("espalier", help="the binary to time")
    parser.add_argument("models", nargs="+", type=Path, metavar="model")
    parser.add_argument("--runs", type=int, default=5, help="the fastest of these counts (default: 5)")
    arguments = parser.parse_args()

    print(f"{'model':28}{'time':6}{'copy ms':>9}{'opt ms':>9}", *(f"{job:>6}" for job in BASELINES))
    for model in arguments.models:
        with tempfile.TemporaryDirectory() as folder:
            least = measure(arguments.espalier, model, Path(folder), arguments.runs)
        for clock in Seconds._fields:
            spent = {job: getattr(seconds, clock) for job, seconds in least.items()}
            print(
                f"{model.name:28}{clock:6}{spent['copy'] * 1e3:9.0f}{spent['opt'] * 1e3:9.0f}",
                *(f"{spent[job] / spent[baseline]:6.2f}" for job, baseline in BASELINES.items()),
                flush=True,
            )


if __name__ == "__main__":
    main()

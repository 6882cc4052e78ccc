#!/usr/bin/env python3
"""Repeat the published table of b_min against block size with `mxhw analyze`, and print it as Markdown.

The exit status is 1 if GPT-2 does not give its published row, or if a proved property fails on any model.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fetch_model import FetchError, fetch

SCRIPTS = Path(__file__).resolve().parent
SAMPLE_TEXT = SCRIPTS.parent / "LICENSE"
BLOCK_SIZES = [1, 2, 4, 8, 16, 32, 64, 128, 256]

Json = dict[str, Any]


@dataclass(frozen=True)
class Published:
    """A row of gHashTag/trinity-fpga's research/block, with the checkpoint that it most likely measured."""

    name: str
    b_min: list[int]
    tensors: int
    blocks: int
    activations: str | None = None


GPT2 = Published("openai-community/gpt2", [5, 5, 5, 4, 4, 4, 4, 4, 4], 48, 2_654_208)
PUBLISHED = [
    GPT2,
    Published("HuggingFaceTB/SmolLM2-135M", [5, 5, 4, 4, 3, 3, 3, 3, 3], 210, 3_317_760),
    Published("Qwen/Qwen2.5-0.5B", [5, 5, 4, 4, 4, 4, 3, 3, 3], 168, 11_182_080),
    Published("EleutherAI/pythia-160m", [5, 5, 4, 4, 4, 3, 3, 3, 3], 48, 2_654_208),
    Published(
        "facebook/opt-125m",
        [5, 5, 4, 4, 4, 4, 4, 4, 4],
        72,
        2_654_208,
        activations="12 of 72 layers over 4 bits; decoder.layers.7.fc2, S = 30; bottom tail",
    ),
]
# The published activations are wide because of OPT's ReLU. This model is not in the table, but has one too.
RELU_MODEL = "google-t5/t5-small"


@dataclass(frozen=True)
class Measured:
    revision: str
    by_block_size: list[Json]
    at_32: Json  # with each width's errors
    activations: Json

    def row(self) -> list[int]:
        return [result["b_min"] for result in self.by_block_size] + [
            len(self.at_32["tensors"]),
            self.at_32["blocks"],
        ]

    def bound_holds(self) -> list[bool]:
        tensors = [tensor for result in self.by_block_size for tensor in result["tensors"]]
        return [t["R"] < t["S"] < t["R"] + 2 for t in tensors if t["R"] is not None]

    def is_lossless(self, scale_bits: int) -> bool:
        width = self.at_32["widths"][scale_bits - 1]
        return bool(width["truncated"] == 0 and width["differing_values"] == 0)


def analyze(program: Path, path: Path, *options: str) -> list[Json]:
    output = subprocess.run(
        [program, "analyze", path, "--json", *options], check=True, stdout=subprocess.PIPE
    )
    return list(json.loads(output.stdout)["results"])


def analyze_activations(program: Path, model: Path) -> Json:
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder, "activations.safetensors")
        script = SCRIPTS / "capture_activations.py"
        environment = os.environ | {"PYTHONPATH": str(program.parent / "python")}
        subprocess.run(
            [sys.executable, script, model, SAMPLE_TEXT, "-o", capture], check=True, env=environment
        )
        return analyze(program, capture)[0]


def try_to_fetch(name: str) -> Path | None:
    print(f"Measuring {name}", file=sys.stderr)
    try:
        return fetch(name)
    except FetchError as error:
        print(error, file=sys.stderr)
        return None


def measure(program: Path, published: Published) -> Measured | None:
    model = try_to_fetch(published.name)
    if model is None:
        return None
    return Measured(
        revision=model.name,
        by_block_size=analyze(program, model, "--block-size", ",".join(map(str, BLOCK_SIZES))),
        at_32=analyze(program, model, "--errors")[0],
        activations=analyze_activations(program, model),
    )


def published_row(published: Published) -> list[int]:
    return [*published.b_min, published.tensors, published.blocks]


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    rows = [header] + [row + [""] * (len(header) - len(row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    print(f"{title}\n")
    for row in rows:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |")
    print()


def b_min_rows(published: Published, measured: Measured | None) -> list[list[str]]:
    theirs = published_row(published)
    ours = ["not run"]
    if measured:
        ours = ["mxhw"] + [
            f"{a:,}" + ("" if a == b else " (!)") for a, b in zip(measured.row(), theirs, strict=True)
        ]
    return [[published.name, "published", *(f"{number:,}" for number in theirs)], ["", *ours]]


def check_cells(measured: Measured | None) -> list[str]:
    if not measured:
        return ["not run"]
    holds = measured.bound_holds()
    four_bits = measured.at_32["widths"][4 - 1]
    widest = max(measured.at_32["tensors"], key=lambda tensor: tensor["R"] or 0)
    return [
        measured.revision,
        f"{sum(holds):,} of {len(holds):,}",
        f"R = {widest['R']:.2f}, S = {widest['S']}",
        f"{four_bits['truncated']:,}",
        f"{four_bits['differing_values']:,}",
    ]


def activation_summary(result: Json) -> str:
    wide = [layer for layer in result["tensors"] if layer["b_min"] > 4]
    widest = max(result["tensors"], key=lambda layer: layer["S"])
    return (
        f"{len(wide)} of {len(result['tensors'])} layers over 4 bits; {widest['name']}, S = {widest['S']}; "
        f"{widest['tail']} tail"
    )


def activation_cells(result: Json) -> list[str]:
    growth = result["growth"]
    spans = ", ".join(f"{step['S']} at {step['tokens']:,}" for step in growth[:-1:4] + growth[-1:])
    return ["mxhw", activation_summary(result), str(result["b_min"]), spans]


def measure_relu_row(program: Path) -> list[str]:
    model = try_to_fetch(RELU_MODEL)
    if model is None:
        return [RELU_MODEL, "not run"]
    return [f"{RELU_MODEL} at {model.name[:7]}", *activation_cells(analyze_activations(program, model))]


def activation_rows(published: Published, measured: Measured | None) -> list[list[str]]:
    ours = activation_cells(measured.activations) if measured else ["not run"]
    if published.activations is None:
        return [[published.name, *ours]]
    return [[published.name, "published", published.activations], ["", *ours]]


def print_report(results: list[tuple[Published, Measured | None]], relu_row: list[str]) -> None:
    print_table(
        "b_min of the weights. (!) marks a difference from the published figure.",
        ["Model", "Source", *(f"K={size}" for size in BLOCK_SIZES), "Tensors", "Blocks at K=32"],
        [row for result in results for row in b_min_rows(*result)],
    )
    print_table(
        "The bound over every tensor and K. At K=32, the greatest R, and 4 scale bits against E8M0.",
        ["Model", "Revision", "R < S < R + 2", "Greatest R", "Blocks truncated", "Values that differ"],
        [[published.name, *check_cells(measured)] for published, measured in results],
    )
    print_table(
        "Inputs of the linear layers at K=32, ours on the text of LICENSE. Each span is a lower bound.",
        ["Model", "Source", "Layers; the widest; its longer tail", "b_min", "Widest S, by tokens"],
        [row for result in results for row in activation_rows(*result)] + [relu_row],
    )


def failures(published: Published, measured: Measured | None) -> list[str]:
    found = []
    if published == GPT2 and not (
        measured and measured.row() == published_row(GPT2) and measured.is_lossless(4)
    ):
        found.append("did not give its published figures")
    if measured and not all(measured.bound_holds()):
        found.append("breaks the bound R < S < R + 2")
    if measured and not measured.is_lossless(measured.at_32["b_min"]):
        found.append("differs from E8M0 at its b_min")
    return [f"{published.name} {failure}" for failure in found]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--program", type=Path, default=SCRIPTS.parent / "build" / "mxhw", help="the mxhw to run"
    )
    program = parser.parse_args().program
    try:
        results = [(published, measure(program, published)) for published in PUBLISHED]
        relu_row = measure_relu_row(program)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"replicate.py: {error}", file=sys.stderr)
        return 2
    print_report(results, relu_row)
    failed = [failure for result in results for failure in failures(*result)]
    for failure in failed:
        print(f"replicate.py: {failure}", file=sys.stderr)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

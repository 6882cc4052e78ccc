#!/usr/bin/env python3
"""Print GPT-2's perplexity under each kind of scale, as Markdown, beside that of an independent emulation.

The emulation was written in NumPy, and summed in FP32. Its figures are for the first 2,048 tokens of
WikiText-2's test split, in windows of 512. The exit status is 1 if a row is outside its tolerance.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

MODEL = "openai-community/gpt2"
FP32_PERPLEXITY = 31.145
TIGHT = 0.005
# One flipped 4-bit activation changes every layer after it, so two faithful emulations differ by percents.
LOOSE = 0.06


class Row(NamedTuple):
    weights: str
    activations: str
    options: str
    expected: float


WEIGHTS_ONLY = [
    Row("MXFP4", "FP32", "--format mxfp4", 34.054),
    Row("4 scale bits", "FP32", "--scale-bits 4", 34.054),
    Row("3 scale bits", "FP32", "--scale-bits 3", 33.99),
    Row("2 scale bits", "FP32", "--scale-bits 2", 58.08),
]
BOTH = [
    Row("MXFP4", "the same", "--format mxfp4", 73.5),
    Row("MXFP4, `even`", "the same", "--scale-rule even", 78.6),
    Row("E4M1", "the same", "--scale-bits 5 --scale-mantissa 1", 72.4),
    Row("E4M2", "the same", "--scale-bits 6 --scale-mantissa 2", 48.0),
    Row("E4M4", "the same", "--scale-mantissa 4", 41.9),
    Row("E4M4, rounded up", "the same", "--scale-mantissa 4 --scale-rule ceil", 48.0),
    Row("E5M3", "the same", "--scale-mantissa 3", 46.9),
    Row("MXFP4, `even`", "E4M4", "--scale-rule even --scale-mantissa-b 4", 49.4),
    Row("MXFP4, `even`, K = 16", "the same", "--scale-rule even --block-size 16", 71.1),
    Row("NVFP4", "the same", "--format nvfp4", 35.8),
    Row("E4M4, K = 16", "the same", "--scale-mantissa 4 --block-size 16", 34.9),
    Row("MXFP4", "MXFP8 E4M3", "--format-b mxfp8", 35.7),
    Row("MXFP6 E2M3", "the same", "--format mxfp6_e2m3", 31.9),
]


def evaluate(arguments: argparse.Namespace, rows: list[Row], *options: str) -> Any:
    command = [arguments.program, "eval", MODEL, f"--text={arguments.text}", "--tokens=2048", "--context=512"]
    configs = [f"--config={row.options} --in-type fp32" for row in rows]
    output = subprocess.run([*command, *configs, *options, "--json"], check=True, stdout=subprocess.PIPE)
    return json.loads(output.stdout)


def print_row(row: Row, result: dict[str, Any], tolerance: float) -> bool:
    """Says whether the row is within its tolerance."""
    agrees = bool(abs(result["perplexity"] / row.expected - 1) <= tolerance)
    spread = f" ± {result['perplexity_error']:.1f}" if row.options else ""
    cells = [
        row.weights,
        row.activations,
        f"`{row.options}`" if row.options else "",
        f"{result.get('bits_per_weight', 32):.3g}",
        f"{result['perplexity']:.2f}{spread}",
        f"{result['kl']:.3f}" if row.options else "",
        f"{row.expected}{'' if agrees else ' (!)'}",
    ]
    print(f"| {' | '.join(cells)} |", flush=True)
    return agrees


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="WikiText-2's test split")
    parser.add_argument("--program", default="mxhw", help="the mxhw to run")
    arguments = parser.parse_args()
    try:
        weights_only = evaluate(arguments, WEIGHTS_ONLY, "--weights-only")
        both = evaluate(arguments, BOTH)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"eval_table.py: {error}", file=sys.stderr)
        return 2
    print("| Weights | Activations | `--config` | Bits a weight | Perplexity | KL | NumPy |")
    print("|---|---|---|--:|--:|--:|--:|")
    agreements = [print_row(Row("FP32", "FP32", "", FP32_PERPLEXITY), both["reference"], TIGHT)]
    for rows, evaluation, tolerance in ((WEIGHTS_ONLY, weights_only, TIGHT), (BOTH, both, LOOSE)):
        agreements += [print_row(*pair, tolerance) for pair in zip(rows, evaluation["results"], strict=True)]
    if not all(agreements):
        print("eval_table.py: the rows marked (!) are outside their tolerance", file=sys.stderr)
    return 0 if all(agreements) else 1


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Tune two small models for five arithmetics, and print each one's KL and loss as Markdown."""

import argparse
import subprocess
from pathlib import Path

from tuning_runs import kl_and_loss, parse_arguments, write_calibration

MODELS = ("HuggingFaceTB/SmolLM2-135M", "openai-community/gpt2")
INT4 = "--format mxint4 --scale-mantissa 4"
DESIGNS = {
    "mxfp4": ("MXFP4", "--format mxfp4"),
    "e4m4": ("E2M1, E4M4", "--scale-mantissa 4"),
    "int4": ("INT4, E4M4", INT4),
    "int4-k16": ("INT4, E4M4, K = 16", f"{INT4} --block-size 16"),
    "int4-int6": ("INT4 by INT6, E4M4", f"{INT4} --format-b mxint6"),
}


def cells_of(model: str, arguments: argparse.Namespace, calibration: Path) -> list[str]:
    folders = {
        arguments.output / Path(model).name / key: f"{options} --rotate"
        for key, (_, options) in DESIGNS.items()
    }
    (first, options), *others = folders.items()
    command = [arguments.program, "tune", model, "--text", calibration, *options.split(), "-o", first]
    subprocess.run(
        [*command, *(f"--also={each}={words}" for each, words in others)],
        check=True,
        stdout=subprocess.DEVNULL,
    )
    return [kl_and_loss(arguments.program, arguments.text, folder) for folder in folders]


def main() -> None:
    arguments = parse_arguments(__doc__)
    calibration = write_calibration(arguments.text, arguments.output)
    columns = [cells_of(model, arguments, calibration) for model in MODELS]
    print("| Design |" + "".join(f" KL, {Path(model).name} | Loss |" for model in MODELS))
    print("|---|" + "--:|--:|" * len(MODELS))
    for (name, _), *cells in zip(DESIGNS.values(), *columns, strict=True):
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

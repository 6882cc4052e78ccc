#!/usr/bin/env python3
"""Tune two small models for five arithmetics, and print each one's KL and loss as Markdown."""

import argparse
import json
import subprocess
from pathlib import Path

MODELS = ("HuggingFaceTB/SmolLM2-135M", "openai-community/gpt2")
INT4 = "--format mxint4 --scale-mantissa 4"
DESIGNS = {
    "mxfp4": ("MXFP4", "--format mxfp4"),
    "e4m4": ("E2M1, E4M4", "--scale-mantissa 4"),
    "int4": ("INT4, E4M4", INT4),
    "int4-k16": ("INT4, E4M4, K = 16", f"{INT4} --block-size 16"),
    "int4-int6": ("INT4 by INT6, E4M4", f"{INT4} --format-b mxint6"),
}
CALIBRATION_CHARACTERS = 65536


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
    cells = []
    for folder in folders:
        report = json.loads(
            subprocess.check_output([arguments.program, "eval", folder, "--text", arguments.text, "--json"])
        )
        (result,), reference = report["results"], report["reference"]["perplexity"]
        loss, error = result["perplexity"] / reference - 1, result["perplexity_error"] / reference
        cells.append(f"{result['kl']:.3f} | {loss:.1%} ± {100 * error:.1f}")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="its start is the test, and its end the calibration")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder for the tuned folders")
    parser.add_argument("--program", default="mxhw", help="the mxhw to run")
    arguments = parser.parse_args()
    arguments.output.mkdir(parents=True, exist_ok=True)
    calibration = arguments.output / "calibration.txt"
    calibration.write_text(arguments.text.read_text("utf-8")[-CALIBRATION_CHARACTERS:], "utf-8")
    columns = [cells_of(model, arguments, calibration) for model in MODELS]
    print("| Design |" + "".join(f" KL, {Path(model).name} | Loss |" for model in MODELS))
    print("|---|" + "--:|--:|" * len(MODELS))
    for (name, _), *cells in zip(DESIGNS.values(), *columns, strict=True):
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()

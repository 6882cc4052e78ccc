"""What the scripts that measure tuning share, so that their figures are taken alike."""

import argparse
import json
import subprocess
from pathlib import Path

CALIBRATION_CHARACTERS = 65536


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("text", type=Path, help="its start is the test, and its end the calibration")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder for the tuned models")
    parser.add_argument("--program", default="mxhw", help="the mxhw to run")
    return parser.parse_args()


def write_calibration(text: Path, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    calibration = folder / "calibration.txt"
    calibration.write_text(text.read_text("utf-8")[-CALIBRATION_CHARACTERS:], "utf-8")
    return calibration


def kl_and_loss(program: str, text: Path, *words: str | Path) -> str:
    """Two cells of a Markdown row, from `mxhw eval` with these words."""
    report = json.loads(subprocess.check_output([program, "eval", *words, "--text", text, "--json"]))
    (result,), reference = report["results"], report["reference"]["perplexity"]
    loss, error = result["perplexity"] / reference - 1, result["perplexity_error"] / reference
    return f"{result['kl']:.3f} | {loss:.1%} ± {100 * error:.1f}"

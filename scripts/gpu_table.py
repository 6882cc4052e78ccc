#!/usr/bin/env python3
"""Print how often each accumulator gives a GPU's bits in GPT-2's layers, and GPT-2's perplexity under it.

The bits are compared on equal operands: each layer's weights, and its inputs in the FP32 model.
"""

import argparse
import dataclasses
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors.numpy import load_file

import mxhw

MODEL = "openai-community/gpt2"
FORMATS = ("mxfp4", "nvfp4", "mxfp8_e4m3")
CONFIGS = [
    mxhw.Config(format=name, acc=acc)
    for name in FORMATS
    for acc in ("blackwell", "fp32", "exact", "truncate")
]
COMPARED_TOKENS = 128

Layer = tuple[NDArray[np.float32], NDArray[np.float32]]


def real_layers(text: Path) -> list[Layer]:
    """The weights and the inputs of the linear layers in GPT-2's blocks."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "inputs.safetensors")
        capture = Path(__file__).with_name("capture_activations.py")
        subprocess.run(
            [sys.executable, capture, MODEL, text, f"--tokens={COMPARED_TOKENS}", "-o", path], check=True
        )
        inputs = load_file(path)
    weights = load_file(hf_hub_download(MODEL, "model.safetensors"))
    return [(weights[f"{name}.weight"].T, values) for name, values in inputs.items()]


def equal_shares(layers: list[Layer], configs: list[mxhw.Config]) -> list[float]:
    """For configurations that differ only in the accumulator, the GPU's among them."""
    gpu = dataclasses.replace(configs[0], acc="blackwell")
    equal = np.zeros(len(configs))
    results = 0
    for weights, inputs in layers:
        operands = mxhw.encode(gpu, weights), mxhw.encode(gpu, inputs)
        bits = {config: mxhw.matmul(config, *operands)[0].view(np.uint32) for config in configs}
        equal += [np.sum(bits[config] == bits[gpu]) for config in configs]
        results += bits[gpu].size
    return [float(count / results) for count in equal]


def evaluate(program: str, text: Path) -> Any:
    configs = [f"--config=--format {config.format} --acc {config.acc}" for config in CONFIGS]
    command = [program, "eval", MODEL, f"--text={text}", "--tokens=2048", *configs, "--json"]
    return json.loads(subprocess.check_output(command))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="WikiText-2's test split")
    parser.add_argument("--program", default="mxhw", help="the mxhw to run")
    arguments = parser.parse_args()
    try:
        layers = real_layers(arguments.text)
        evaluation = evaluate(arguments.program, arguments.text)
    except (OSError, subprocess.CalledProcessError) as error:
        print(f"gpu_table.py: {error}", file=sys.stderr)
        return 2
    shares = []
    for name in FORMATS:
        print(f"Comparing the bits in {name}", file=sys.stderr)
        shares += equal_shares(layers, [config for config in CONFIGS if config.format == name])
    print("| Format | `--acc` | Results with the GPU's bits | Perplexity | KL |\n|---|---|--:|--:|--:|")
    for config, share, result in zip(CONFIGS, shares, evaluation["results"], strict=True):
        perplexity = f"{result['perplexity']:.2f} ± {result['perplexity_error']:.1f}"
        print(f"| `{config.format}` | `{config.acc}` | {share:.3%} | {perplexity} | {result['kl']:.3f} |")
    print(f"\nThe FP32 model's perplexity is {evaluation['reference']['perplexity']:.2f}.")
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""Runs the first MLP of GPT-2 through the engine's RTL, on its real input. The host does the GELU.

Usage: engine_mlp.py PROGRAM [OPTIONS OF THE ENGINE]
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL = "openai-community/gpt2"
TEXT = "A block of small numbers shares one scale, and most of the bits of that scale are idle."
TOKENS = 16
USUAL_OPTIONS = ["--rows", "4", "--cols", "4", "--acc", "exact", "--scale-mantissa", "4"]

Array = NDArray[np.float32]


def through_rtl(command: list[str], name: str, layer: Any, tokens: Array) -> Array:
    """The layer's output, a row for each token. `mxhw sim` fails unless the RTL equals the model."""
    with tempfile.TemporaryDirectory() as folder:
        files = {"weights": layer.weight.numpy().T, "activations": tokens, "bias": layer.bias.numpy()}
        options = [f"--{key}={folder}/{key}.npy" for key in (*files, "results")]
        for key, values in files.items():
            np.save(Path(folder) / key, np.ascontiguousarray(values))
        job = json.loads(
            subprocess.run([*command, *options, "--json"], check=True, stdout=subprocess.PIPE).stdout
        )
        output: Array = np.load(Path(folder) / "results.npy").T
    print(
        f"{name}, {output.shape[1]}x{len(tokens)}x{tokens.shape[1]}: the RTL equals the model, "
        f"in {job['cycles']:,} cycles, {job['busy_percent']:.1f}% busy, reading {job['bytes_read']:,} bytes"
    )
    return output


def main() -> None:
    command = [sys.argv[1], "sim", "engine", *(sys.argv[2:] or USUAL_OPTIONS)]
    torch.set_grad_enabled(False)
    model = AutoModelForCausalLM.from_pretrained(MODEL).requires_grad_(False)
    mlp = model.transformer.h[0].mlp
    seen: list[Array] = []
    mlp.register_forward_hook(
        lambda _, inputs, output: seen.extend([inputs[0][0].numpy(), output[0].numpy()])
    )
    model(AutoTokenizer.from_pretrained(MODEL)(TEXT, return_tensors="pt").input_ids[:, :TOKENS])
    tokens, reference = seen

    hidden = mlp.act(torch.from_numpy(through_rtl(command, "c_fc", mlp.c_fc, tokens))).numpy()
    output = through_rtl(command, "c_proj", mlp.c_proj, hidden)
    sqnr = 20 * np.log10(np.linalg.norm(reference) / np.linalg.norm(output - reference))
    print(f"Against FP32, the MLP's output has an SQNR of {sqnr:.1f} dB")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Print the quality of llm-compressor's GPTQ in NVFP4 beside that of `mxhw tune`, on the same tokens."""

import contextlib
import subprocess
import sys
from pathlib import Path

from tuning_runs import kl_and_loss, parse_arguments, write_calibration

MODEL = "HuggingFaceTB/SmolLM2-135M"
WINDOWS, CONTEXT = 16, 512


def run_llm_compressor(text: str, folder: Path) -> None:
    import torch
    from datasets import Dataset
    from llmcompressor import oneshot
    from llmcompressor.modifiers.gptq import GPTQModifier
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    tokens = torch.tensor(tokenizer(text).input_ids[: WINDOWS * CONTEXT]).view(WINDOWS, CONTEXT)
    data = Dataset.from_dict(
        {"input_ids": tokens.tolist(), "attention_mask": torch.ones_like(tokens).tolist()}
    )
    recipe = GPTQModifier(targets="Linear", scheme="NVFP4", ignore=["lm_head"])
    oneshot(model=model, dataset=data, recipe=recipe, max_seq_length=CONTEXT, num_calibration_samples=WINDOWS)
    model.save_pretrained(folder, save_compressed=True)
    tokenizer.save_pretrained(folder)


def main() -> None:
    arguments = parse_arguments(__doc__)
    folder = arguments.output
    calibration = write_calibration(arguments.text, folder)
    with contextlib.redirect_stdout(sys.stderr):
        run_llm_compressor(calibration.read_text("utf-8"), folder / "theirs")
    tune = [arguments.program, "tune", MODEL, "--text", calibration, "--format=nvfp4"]
    subprocess.run(
        [*tune, "--no-offset", "--no-gain", "-o", folder / "weights"], check=True, stdout=sys.stderr
    )
    subprocess.run([*tune, "-o", folder / "all"], check=True, stdout=sys.stderr)

    print("| Tuned by | KL | Loss |\n|---|--:|--:|")
    for name, words in {
        "llm-compressor's GPTQ": [folder / "theirs", "--original", MODEL],
        "`mxhw tune --no-offset --no-gain`": [folder / "weights"],
        "`mxhw tune`": [folder / "all"],
    }.items():
        print(f"| {name} | {kl_and_loss(arguments.program, arguments.text, *words)} |", flush=True)


if __name__ == "__main__":
    main()

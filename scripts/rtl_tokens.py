"""Run compiled models on engine-int4's Verilog, and print how they compare with the model and the report."""

import json
import subprocess
from pathlib import Path
from typing import Any

import transformers
from tuning_runs import parse_arguments, write_calibration

SMOLLM2, GPT2 = "HuggingFaceTB/SmolLM2-135M", "openai-community/gpt2"


def first_layer(folder: Path) -> Path:
    transformers.AutoModelForCausalLM.from_pretrained(SMOLLM2, num_hidden_layers=1).save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(SMOLLM2).save_pretrained(folder)
    return folder


def main() -> None:
    arguments = parse_arguments(__doc__)
    calibration, compiled = write_calibration(arguments.text, arguments.output), arguments.output / "compiled"

    def mxhw(*words: str | Path) -> Any:
        return json.loads(subprocess.check_output([arguments.program, *words, "--json"]))

    def compile_model(*words: str | Path) -> Any:
        return mxhw("compile", *words, "--preset=engine-int4", "--text", calibration, "-o", compiled)

    def tokens(prompt: str, count: int, *words: str) -> Any:
        return mxhw("run", compiled, f"--prompt={prompt}", f"--tokens={count}", *words)["tokens"]

    print("| Model | Tokens | With the same logits | Cycles of the RTL | Cycles of the model |")
    print("|---|--:|--:|--:|--:|")
    for name in (SMOLLM2, GPT2):
        compile_model(name)
        rtl, model = (tokens("The sun is", 2, *words) for words in (["--rtl"], []))
        same = sum(
            one["logits_sha256"] == other["logits_sha256"] for one, other in zip(rtl, model, strict=True)
        )
        cycles = (f"{sum(token['cycles'] for token in each):,}" for each in (rtl, model))
        print(f"| {Path(name).name} | {len(rtl)} | {same} | {' | '.join(cycles)} |")

    report = compile_model(first_layer(arguments.output / "layer"), "--exclude=lm_head")
    print("\n| One decoder layer of SmolLM2-135M | Cycles of the RTL | Cycles in the report |\n|---|--:|--:|")
    for phase, length, count, planned in (
        ("A prompt of 128 tokens", 128, 1, 128 * report["prefill"]["cycles"]),
        ("A token after 512 others", 512, 2, report["decode"]["cycles"]),
    ):
        print(f"| {phase} | {tokens(' the' * length, count, '--rtl')[-1]['cycles']:,} | {planned:,.0f} |")


if __name__ == "__main__":
    main()
